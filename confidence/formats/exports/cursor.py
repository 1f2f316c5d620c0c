"""Cursor's agent transcripts, and its command's `--output-format stream-json`.

A transcript has the calls that were made, and seldom their results.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...messages.adapters.adapter import without
from ..source import Omissions
from .record import Record, Said, tool_call, tool_result, without_tags

NAME = "Cursor"
_QUERY = re.compile(r"<user_query>(.*)</user_query>", re.DOTALL)  # the rest is what the editor added
_ADDED = re.compile(r"<(timestamp|system_reminder|user_info|attached_files|open_and_recently_viewed_files)>")
_INCIDENTAL = ("toolCallId", "executionTime", "localExecutionTimeMs")


def recognises(keys: Mapping[str, Any]) -> bool:
    if "role" in keys:
        return isinstance(message := keys.get("message"), Mapping) and "content" in message
    opening = keys.get("subtype") == "init" and "apiKeySource" in keys and "tools" not in keys
    return opening or (keys.get("type") == "tool_call" and "tool_call" in keys)


def messages(records: Iterable[Record], holder: Record, omissions: Omissions) -> Iterator[Said]:
    unanswered, session = 0, ""
    for record in records:
        session = record.text("session_id") or session
        if record.get("type") == "tool_call":
            found = _tool(record) if record.get("subtype") == "completed" else []
        elif isinstance(record.get("message"), Mapping) or "role" in record.keys:
            inner = record.child("message") if "message" in record.keys else record
            role, parts = record.text("role") or inner.text("role"), inner.parts("content")
            kinds = [part.get("type") for part in parts]
            unanswered += kinds.count("tool_use") - kinds.count("tool_result")
            content = [kept for part in parts if (kept := _spoken(part) if role == "user" else part.keys)]
            omissions.skipped["harness message"] += bool(parts and not content)
            found = [{"role": role, "content": content, "usage": inner.get("usage")}] if content else []
        else:
            continue
        for message in found:
            yield Said(
                record.path, message | {"at": record.get("timestamp") or record.get("timestamp_ms")}, session
            )
    omissions.skipped["resultless tool call"] += max(unanswered, 0)


def _spoken(part: Record) -> Mapping[str, Any] | None:
    if part.get("type") != "text":
        return part.keys
    text = typed(part.text("text"))
    return {"type": "text", "text": text} if text else None


def typed(text: str) -> str:
    """What the user wrote of a message."""
    query = _QUERY.match(text, max(text.find("<user_query>"), 0))
    return (query[1] if query else without_tags(text, _ADDED)).strip()


def _tool(record: Record) -> list[dict[str, Any]]:
    """`{"readToolCall": {"args": ..., "result": {"success": ...}}}`"""
    id, calls = record.text("call_id"), record.child("tool_call")
    kind = next((key for key, value in calls.keys.items() if isinstance(value, Mapping)), "tool")
    call = calls.child(kind)
    result = {key: _lasting(value) for key, value in call.child("result").keys.items()}
    arguments = _lasting(call.get("args") or call.get("arguments"))
    return [
        tool_call(id, call.text("name") or kind.removesuffix("ToolCall"), arguments),
        tool_result(id, result.get("success", result), failed="success" not in result if result else None),
    ]


def _lasting(data: object) -> object:
    """Without what differs on every call, and would hide a repeat."""
    return without(data, *_INCIDENTAL) if isinstance(data, Mapping) else data
