"""Rasa's trackers, and the events that its broker publishes.

Each session is a conversation. `rewind` makes the bot forget a message, as after a fallback, but the user
still said it and was still answered, so it stays.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...messages.attachments import with_files
from ..source import Omissions
from .record import Record, Said

NAME = "Rasa"
_ROLES = {"user": "user", "bot": "assistant", "agent": "assistant"}
_NEW_SESSION = ("session_started", "restart")
_TRIGGERS = ("/session_start", "/restart", "EXTERNAL: ")


def recognises(keys: Mapping[str, Any]) -> bool:
    return keys.get("event") in (*_ROLES, *_NEW_SESSION, "action", "slot") and "role" not in keys


def messages(records: Iterable[Record], holder: Record, omissions: Omissions) -> Iterator[Said]:
    earlier: Counter[str] = Counter()
    talking: set[str] = set()
    for record in records:
        event, sender = (
            record.word("event"),
            record.text("sender_id") or holder.text("sender_id", "conversation_id"),
        )
        if event in _NEW_SESSION and sender in talking:
            talking.remove(sender)
            earlier[sender] += 1
        if event not in _ROLES:
            omissions.unread[f"'{event}' event"] += bool(record.get("text"))
            continue
        if event == "user" and record.text("text").startswith(_TRIGGERS):
            omissions.skipped["service line"] += 1
            continue
        if event == "user":
            talking.add(sender)
            intent = record.child("parse_data").child("intent").text("name")
            content: Any = record.text("text") or f"/{intent}"
        else:
            content = _reply(record, omissions)
        id = f"{sender or 'session'}/{earlier[sender] + 1}" if earlier[sender] else sender
        yield Said(
            record.path, {"role": _ROLES[event], "content": content, "at": record.get("timestamp")}, id
        )


def _reply(record: Record, omissions: Omissions) -> Any:
    data = record.child("data") if record.get("event") == "bot" else Record({}, record.path)
    choices = [
        each.text("title") for key in ("buttons", "quick_replies", "elements") for each in data.children(key)
    ]
    for key in ("custom", "attachment"):
        omissions.unread[f"'{key}' payload"] += bool(data.get(key))
    return with_files(
        "\n".join(filter(None, [record.text("text"), *choices])), filter(None, [data.text("image")])
    )
