"""Claude Code's session logs, and its `--output-format stream-json`.

A reply is written a block to a line, each with the whole reply's `usage`. The harness writes as the user,
too. Records name their parents, but parallel tool calls also fork, so only a second prompt in one place is a
rewind.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..source import Omissions
from .record import Record, Said, without_tags

NAME = "Claude Code"
_OWN_KEYS = frozenset(
    {"sessionId", "parentUuid", "leafUuid", "snapshot", "parent_tool_use_id", "isSidechain"}
)
_ADDED = re.compile(
    r"<(system-reminder|local-command-\w+|command-message|ide_\w+|task-notification|[\w-]+-hook|bash-\w+)>"
)
_COMMAND = re.compile(
    r"<command-name>([^<]*)</command-name>\s*(?:<command-args>(.*)</command-args>)?", re.DOTALL
)
_INTERRUPTED = re.compile(r"\[Request interrupted by user[^\]]{0,30}\]")
_NOT_SAID = ("isMeta", "isCompactSummary", "isApiErrorMessage", "isSynthetic")


@dataclass(slots=True)
class _Entry:
    id: str
    parent: str  # the nearest message before it, with bookkeeping passed over
    aside: str  # the sub-agent, if it is one's
    prompt: bool
    said: Said | None


def recognises(keys: Mapping[str, Any]) -> bool:
    if not isinstance(keys.get("type"), str) or (
        "content" in keys and keys["type"] not in ("system", "queue-operation")
    ):
        return False
    wrapped = keys["type"] in ("user", "assistant") and isinstance(keys.get("message"), Mapping)
    return wrapped or not _OWN_KEYS.isdisjoint(keys) or (keys["type"] == "system" and "subtype" in keys)


def messages(records: Iterable[Record], holder: Record, omissions: Omissions) -> Iterator[Said]:
    entries = list(_entries(records, omissions))
    has_main = any(entry.said and not entry.aside for entry in entries)
    rewound = _rewound(entries)
    for entry in entries:
        if entry.said is None:
            continue
        if entry.aside and has_main:  # its task and its answer are in the main conversation, as a tool's
            omissions.skipped["sub-agent message"] += 1
        elif entry.id in rewound:
            omissions.skipped["replaced message"] += 1
        else:
            entry.said.conversation = "/".join(filter(None, (entry.said.conversation, entry.aside)))
            yield entry.said


def _entries(records: Iterable[Record], omissions: Omissions) -> Iterator[_Entry]:
    nearest: dict[str, str] = {}
    counted: dict[str, dict[str, Any]] = {}
    sessions: dict[str, str] = {}
    session = ""
    for record in records:
        id, parent = record.text("uuid"), nearest.get(record.text("parentUuid"), "")
        if id in nearest:
            continue  # resuming a session writes its history again
        own = record.text("sessionId", "session_id")
        # A resumed session has a new id, and carries on from a record of the old one.
        session = sessions.setdefault(own, session if parent and session else own) if own else session
        message = _message(record, omissions)
        if id:
            nearest[id] = id if message or record.word("type") == "user" else parent
        if message and message["role"] == "assistant" and (reply := record.child("message").text("id")):
            counted.get(reply, {}).pop("usage", None)
            counted[reply] = message
        aside = record.text("parent_tool_use_id") or (
            record.get("isSidechain") and (record.text("agentId") or "agent")
        )
        prompt = bool(message and record.word("type") == "user" and not _has_results(message))
        yield _Entry(id, parent, aside or "", prompt, message and Said(record.path, message, session))  # type: ignore[arg-type]


def _has_results(message: dict[str, Any]) -> bool:
    return any(part.get("type") == "tool_result" for part in message["content"])


def _rewound(entries: list[_Entry]) -> set[str]:
    latest = {
        entry.parent: entry.id for entry in entries if entry.prompt and entry.parent and not entry.aside
    }
    gone: set[str] = set()
    for entry in entries:
        replaced = entry.prompt and not entry.aside and latest.get(entry.parent, entry.id) != entry.id
        if entry.id and (replaced or entry.parent in gone):
            gone.add(entry.id)
    return gone


def _message(record: Record, omissions: Omissions) -> dict[str, Any] | None:
    kind = record.word("type")
    if kind == "attachment" and record.child("attachment").get("type") == "queued_command":
        kind, inner, parts = (
            "user",
            record,
            record.child("attachment").parts("prompt"),
        )  # typed while it worked
    elif kind in ("user", "assistant"):
        inner = record.child("message")
        parts = inner.parts("content")
    else:
        if isinstance(record.get("message"), Mapping):
            omissions.unread[f"'{kind}' record"] += 1
        return None
    content = [kept for part in parts if (kept := _spoken(part) if kind == "user" else dict(part.keys))]
    if any(map(record.get, _NOT_SAID)) or inner.get("model") == "<synthetic>" or (parts and not content):
        omissions.skipped["harness message"] += 1
        return None
    return {"role": kind, "content": content, "at": record.get("timestamp"), "usage": inner.get("usage")}


def _spoken(part: Record) -> dict[str, Any] | None:
    """A part of a user's message, less what the harness put in it."""
    if part.get("type") == "tool_result":
        content = part.get("content")
        if isinstance(content, list):
            return {**part.keys, "content": [*filter(None, map(_spoken, part.parts("content")))]}
        return {
            **part.keys,
            "content": without_tags(content, _ADDED) if isinstance(content, str) else content,
        }
    if part.get("type") != "text":
        return dict(part.keys)
    text = without_tags(part.text("text"), _ADDED)
    if command := _COMMAND.fullmatch(text.strip()):  # /clear is said to the harness; /review X, to the model
        text = f"{command[1]} {command[2]}" if (command[2] or "").strip() else ""
    return {"type": "text", "text": text} if text.strip() and not _INTERRUPTED.fullmatch(text) else None
