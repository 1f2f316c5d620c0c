"""Slack: a day of a channel from an export, or a page of `conversations.history`, which is newest first.

A thread is a conversation of its own. People are ids, and their names are wherever the file happens to give
them.
"""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...messages.attachments import with_files
from ..source import Omissions
from .record import Record, Said

NAME = "Slack"
# How the subtypes start that nobody said. Slack adds others, and those are read.
_SERVICE = (
    *(
        "channel_",
        "group_",
        "message_",
        "bot_add",
        "bot_remove",
        "bot_enable",
        "bot_disable",
        "pinned_",
        "unpinned_",
    ),
    *(
        "tombstone",
        "huddle_",
        "sh_room_",
        "reminder_",
        "app_conversation_",
        "assistant_app_",
        "ekm_",
        "joiner_",
    ),
    *("tabbed_canvas_", "document_comment_"),
)
_NO_PREVIEW = "This content can't be displayed."
_TIME = re.compile(r"\d{1,12}(?:\.\d{1,9})?")
_LINK = re.compile(r"<([@#!]?)([^<>|\s]{1,2000})(?:\|([^<>]{0,2000}))?>")
_ENTITY = re.compile(r"&(?:amp|lt|gt);")
_WORDS = ("pretext", "title", "text", "value")
_DEEPEST_BLOCK = 12


def recognises(keys: Mapping[str, Any]) -> bool:
    said = keys.get("type") == "message" or ("user" in keys and "text" in keys)
    return said and "role" not in keys and bool(_TIME.fullmatch(str(keys.get("ts"))))


def messages(records: Iterable[Record], holder: Record, omissions: Omissions) -> Iterator[Said]:
    names: dict[str, str] = {}
    posts: dict[tuple[str, str], Said] = {}
    for record in records:
        subtype = record.text("subtype")
        if subtype == "message_changed":
            inner = record.child("message") if record.get("message") else record
            time = record.child("original").text("ts") or inner.text("ts")
            post = _post(inner, time, names)
            posts.setdefault((post.speaker, time), post).message["content"] = post.message["content"]
        elif not subtype.startswith(_SERVICE):
            post = _post(record, record.text("ts"), names)
            posts.setdefault((post.speaker, record.text("ts")), post)
        else:
            if subtype == "message_deleted":
                gone = record.child("original" if record.get("original") else "previous_message")
                posts.pop((gone.text("user"), gone.text("ts")), None)
            omissions.skipped["service line"] += 1
    namesakes = Counter(names.values())
    names = {id: name if namesakes[name] == 1 else f"{name} ({id})" for id, name in names.items()}
    replies = Counter([post.conversation for post in posts.values()])
    for post in sorted(posts.values(), key=lambda post: post.message["at"] or 0):
        post.speaker = names.get(post.speaker, post.speaker)
        post.conversation = post.conversation if replies[post.conversation] > 1 else ""
        text = _plain(post.message["content"], names)
        post.message["content"] = with_files(text, post.message.pop("files"))
        if post.message["content"]:
            yield post
        else:
            omissions.unread["message part"] += 1


def _post(record: Record, time: str, names: dict[str, str]) -> Said:
    who = record.text("user", "username", "bot_id") or record.child("comment").text("user") or "Unknown"
    name = record.child("user_profile").text("real_name", "display_name", "name")
    if name := name or record.child("bot_profile").text("name") or record.text("user_name", "username"):
        names[who] = name
    files = [
        file.text("id", "name") for file in [*record.children("files"), record.child("file")] if file.keys
    ]
    message = {"content": _text(record), "files": files, "at": float(time) if _TIME.fullmatch(time) else None}
    bot = bool(record.get("bot_id")) or record.get("subtype") == "bot_message"
    return Said(record.path, message, record.text("thread_ts"), who, bot)


def _text(record: Record) -> str:
    """A person's blocks repeat their `text`. An app's `text` may be no more than the notification."""
    blocks = [
        block
        for block in record.children("blocks")
        if block.get("type") != "rich_text" or not record.get("text")
    ]
    pieces = [record.text("text"), *_words([block.keys for block in blocks], 0)]
    for attachment in record.children("attachments"):
        # One with an address is the preview of a link, unless it is a message that has been forwarded.
        if attachment.get("is_share") or not attachment.text("from_url", "original_url"):
            pieces += list(_words(attachment.keys, 0)) or [attachment.text("fallback")]
    pieces += [
        file.text("plain_text", "preview") for file in record.children("files")
    ]  # a snippet or an email
    return "\n".join(piece for piece in dict.fromkeys(pieces) if piece and piece != _NO_PREVIEW)


def _words(value: object, depth: int) -> Iterator[str]:
    if depth > _DEEPEST_BLOCK:
        return
    if isinstance(value, list):
        for each in value:
            yield from _words(each, depth + 1)
    elif isinstance(value, Mapping):
        for key in (*_WORDS, *sorted(value.keys() - {*_WORDS})):
            if not isinstance(each := value.get(key), str):
                yield from _words(each, depth + 1)
            elif key in _WORDS and not (key == "value" and "type" in value):  # a button's value is not shown
                yield each


def _plain(text: str, names: Mapping[str, str]) -> str:
    def shown(link: re.Match[str]) -> str:
        sign, target, label = link.groups()
        if not sign:
            return target if not label else label if label in target else f"{label} ({target})"
        return f"{'#' if sign == '#' else '@'}{(label or names.get(target, target)).lstrip('@')}"

    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _LINK.sub(shown, text))
