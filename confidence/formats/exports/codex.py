"""Codex's rollout files, and the events of `codex exec --json`.

A rollout has the Responses API's items, which are read, and events for the screen, which repeat them. The
earliest have the items bare.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from ..source import Omissions
from .record import Record, Said, tool_call, tool_result, without_tags

NAME = "Codex"
_WRAPPERS = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
_EXEC_EVENTS = ("thread.started", "turn.started", "item.started", "item.completed")
_BOOKKEEPING = ("reasoning", "ghost_snapshot", "compaction", "compaction_summary", "todo_list")
_ADDED = re.compile(
    r"<(environment_context|user_instructions|INSTRUCTIONS|turn_aborted|skill|subagent_notification"
    r"|user_shell_command|user_action|recommended_plugins)>"
)
_HEADING = re.compile(r"^# AGENTS\.md instructions.*|^</?image(?: name=[^>]*)?>$")
_REQUEST = "## My request for Codex:"  # an editor lists its open files above this
# A command's output comes under lines that differ on every run, and would hide a repeat.
_PREAMBLE = re.compile(
    r"(?:(?:Chunk ID|Wall time|Exit code|Process exited with|Original token count|Total output lines"
    r"|Process running with|Script completed)\b.*\n){1,6}Output:\n?"
)
_EXIT_CODE = re.compile(r"(?:Exit code:|exited with code) (-?\d{1,10})")
_RUNNING = re.compile(r"Process running with.*\n")


def recognises(keys: Mapping[str, Any]) -> bool:
    kind = keys.get("type")
    earliest = "record_type" in keys or (kind is None and {"id", "timestamp", "instructions"} <= keys.keys())
    return (kind in _WRAPPERS and "payload" in keys) or kind in _EXEC_EVENTS or earliest


def messages(records: Iterable[Record], holder: Record, omissions: Omissions) -> Iterator[Said]:
    said: list[Said] = []
    shown: list[Said] = []
    session, total = "", None
    for record in records:
        kind = record.text("type")
        payload = record.child("payload") if kind in _WRAPPERS else record
        event, found = payload.text("type") if kind == "event_msg" else "", []
        if kind in ("session_meta", "thread.started", ""):
            session = payload.text("id", "thread_id") or session
        elif kind == "item.completed":
            found = _exec_item(record.child("item"), omissions)
        elif kind == "turn.completed":
            _charge(said, record.get("usage"))
        elif event == "token_count" and payload.child("info").get("total_token_usage") != total:
            total = payload.child("info").get("total_token_usage") or total  # it is sent again unchanged
            _charge(said, payload.child("info").get("last_token_usage"))
        elif event == "thread_rolled_back":
            omissions.skipped["replaced message"] += _roll_back(said, payload.get("num_turns"))
        elif event in ("user_message", "agent_message"):
            role = "user" if event == "user_message" else "assistant"
            message = {"role": role, "content": payload.text("message"), "at": record.get("timestamp")}
            shown.append(Said(record.path, message, session))
        elif kind == "response_item" or not (kind in _WRAPPERS or "." in kind or "payload" in record.keys):
            found = _item(payload, omissions)
        said += [Said(record.path, each | {"at": record.get("timestamp")}, session) for each in found]
    return iter(said or shown)


def _charge(said: list[Said], usage: object) -> None:
    """As a message of its own, which ends no turn, so that the count goes to the next one that does."""
    if usage and said:
        last = len(said) - 1
        while last and said[last].message.get("role") == "tool":
            last -= 1
        said.insert(
            last + 1, Said(said[last].path, {"role": "system", "usage": usage}, said[last].conversation)
        )


def _roll_back(said: list[Said], turns: object) -> int:
    prompts = [at for at, each in enumerate(said) if each.message.get("role") == "user"]
    start = prompts[-turns:][0] if prompts and isinstance(turns, int) and turns > 0 else len(said)
    gone = len([each for each in said[start:] if each.message.get("role") != "system"])
    del said[start:]
    return gone


def _item(item: Record, omissions: Omissions) -> list[dict[str, Any]]:
    kind, id = item.text("type"), item.text("call_id", "id")
    if kind == "message" and item.get("role") == "user":
        content = [kept for part in item.parts("content") if (kept := _spoken(part))]
        omissions.skipped["harness message"] += not content
        return [{"role": "user", "content": content}] if content else []
    if kind == "message":
        return (
            [{"role": item.get("role"), "content": item.get("content")}]
            if item.get("role") == "assistant"
            else []
        )
    if kind.endswith("_output"):
        output, failed = _output(item.get("output") if "output" in item.keys else item.get("tools"))
        return [tool_result(id, output, failed=failed)]
    if kind.endswith("_call"):
        return [dict(item.keys)]
    omissions.unread[f"'{kind}' item"] += kind not in _BOOKKEEPING
    return []


def _spoken(part: Record) -> Mapping[str, Any] | None:
    if "text" not in part.keys:
        return part.keys
    text = _HEADING.sub("", without_tags(part.text("text"), _ADDED)).rpartition(_REQUEST)[2].strip()
    return {"type": "text", "text": text} if text else None


def _output(output: object) -> tuple[object, bool | None]:
    """What a tool gave, and whether it failed."""
    if isinstance(output, Mapping) and "content" in output:
        return output["content"], True if output.get("success") is False else None
    if not isinstance(output, str):
        return output, None
    if preamble := _PREAMBLE.match(output):
        code, running = _EXIT_CODE.search(preamble[0]), _RUNNING.search(preamble[0])
        return (running[0] if running else "") + output[preamble.end() :], int(code[1]) != 0 if code else None
    if output.startswith('{"output"'):
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            wrapped = json.loads(output)
            return wrapped["output"], wrapped["metadata"]["exit_code"] != 0
    return output, None


def _exec_item(item: Record, omissions: Omissions) -> list[dict[str, Any]]:
    kind, id = item.text("type", "item_type"), item.text("id")
    failed = item.get("status") == "failed" or bool(item.get("exit_code"))
    if kind in ("agent_message", "assistant_message"):
        return [{"role": "assistant", "content": item.text("text")}]
    if kind == "command_execution":
        call, result = tool_call(id, "shell", {"command": item.get("command")}), item.get("aggregated_output")
    elif kind == "mcp_tool_call":
        call = tool_call(id, item.text("tool"), item.get("arguments"))
        result = item.child("error").get("message") or item.child("result").get("content")
    elif kind == "file_change":
        call, result = tool_call(id, "apply_patch", {"changes": item.get("changes")}), item.get("status")
    elif kind == "web_search":
        return [{"type": "web_search_call", "id": id, "action": {"query": item.get("query")}}]
    else:
        omissions.unread[f"'{kind}' item"] += kind not in _BOOKKEEPING
        return []
    return [call, tool_result(id, result, failed=failed)]
