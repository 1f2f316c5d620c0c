"""Records with a speaker's name and their words, under any of the keys that a table may have for headings."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...errors import InputError
from ...messages.model import ROLES
from ..columns import HEADINGS, compact
from ..conversation_ids import ConversationIds
from ..source import Omissions
from ..times import Clock
from ..unread_columns import UnreadColumns
from .record import Record, Said

NAME = "any tool that gives a speaker and a text"
_COLUMNS = ("speaker", "role", "text", "time", "behaviour", "tokens")


def _key(keys: Mapping[str, Any], column: str) -> str:
    spelt = {compact(key): key for key, value in keys.items() if value is not None}
    return next((spelt[word] for word in HEADINGS[column] if word in spelt), "")


def recognises(keys: Mapping[str, Any]) -> bool:
    speaker, text = _key(keys, "speaker"), _key(keys, "text")
    # With `name` or a role for its `type`, it is a framework's message.
    framework = (compact(speaker), compact(text)) == ("name", "content") or str(keys.get("type")) in ROLES
    return bool(speaker and text) and isinstance(keys[text], str) and not (framework or _key(keys, "role"))


def messages(records: Iterable[Record], holder: Record, omissions: Omissions) -> Iterator[Said]:
    ids, clock, others, said = ConversationIds(), Clock(), UnreadColumns("key"), []
    for record in records:
        spelt = {column: _key(record.keys, column) for column in _COLUMNS}
        read = {*spelt.values(), "confidence"}
        others.observe({key: value for key, value in record.keys.items() if key not in read})
        key = spelt["speaker"] or spelt["role"]
        nested = isinstance(record.get(key), Mapping)
        speaker = (
            record.child(key).text("name", "displayName", "username", "id") if nested else record.text(key)
        )
        if not speaker:
            raise InputError("this message has no speaker", record.path)
        if not (text := record.text(spelt["text"])):
            omissions.unread["textless message"] += 1
            continue
        time = record.get(spelt["time"])
        message = {"content": text, "at": str(time) if isinstance(time, str | int | float) else ""}
        message |= {key: record.get(spelt.get(key, key)) for key in ("behaviour", "tokens", "confidence")}
        clock.observe(message["at"])
        said.append(Said(record.path, message, ids.of(record.keys), speaker))
    clock.settle(omissions.assumed.append)
    omissions.assumed += others.remarks(has_ids=any(each.conversation for each in said))
    for each in said:
        each.message["at"] = clock.at(each.message["at"])
        yield each
