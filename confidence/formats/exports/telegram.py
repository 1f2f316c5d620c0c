"""Telegram Desktop's `result.json`, of one chat or of a whole account."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...messages.attachments import with_files
from ..source import Omissions
from .record import Record, Said

NAME = "Telegram"
_NOT_INCLUDED = "("  # "(File not included. Change data exporting settings to download.)"


def recognises(keys: Mapping[str, Any]) -> bool:
    typed = keys.get("type") in ("message", "service") and ("from" in keys or "actor" in keys)
    return "date" in keys and (typed or "date_unixtime" in keys)


def messages(records: Iterable[Record], holder: Record, omissions: Omissions) -> Iterator[Said]:
    owners: dict[str, str] = {}
    for record in records:
        if record.word("type") == "service":
            omissions.skipped["service line"] += 1
            continue
        id = record.text("from_id")
        name = record.text("from") or id or "Deleted Account"
        if owners.setdefault(name, id) != id:
            name = f"{name} ({id})"
        text = "".join(map(_words, record.parts("text") or record.parts("text_entities")))
        file = record.text("photo", "file") if not record.get("sticker_emoji") else ""
        if file.startswith(_NOT_INCLUDED):
            file = record.text("file_name")
            omissions.unread["omitted attachment"] += not file
        elif not (text or file or _other_words(record)):
            omissions.unread["message part"] += 1
        if content := with_files(
            "\n".join(filter(None, (text, *_other_words(record)))), filter(None, [file])
        ):
            # `date` is in the zone of the computer that made the export.
            message = {"content": content, "at": record.text("date_unixtime", "date")}
            bot = holder.get("type") == "bot_chat" and id == f"user{holder.text('id')}"
            yield Said(record.path, message, speaker=name, bot=bot)


def _words(entity: Record) -> str:
    link = entity.text("href")
    return f"{entity.text('text')} ({link})" if link else entity.text("text")


def _other_words(record: Record) -> list[str]:
    poll = record.child("poll")
    found = [
        record.text("sticker_emoji"),
        record.text("place_name"),
        record.text("address"),
        poll.text("question"),
    ]
    found += [answer.text("text") for answer in poll.children("answers")]
    for key in ("contact_information", "location_information"):
        details = record.child(key)
        found.append(" ".join(filter(None, map(details.text, sorted(details.keys)))))
    return list(filter(None, found))
