"""What an adapter declares, and the readers of parts that several shapes share."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...support import limits
from ...support.wording import closest
from .. import attachments
from ..builder import Builder, Keys, PartReader, flag, quoted
from ..model import WARNINGS_KEY

Readers = Mapping[str, PartReader]
_ASKED = ("messages", "contents", "input")  # a log has these beside a response, and is a conversation
_KEPT_FROM_A_RESPONSE = ("usage", "usage_metadata", "usagemetadata", "at", "behaviour", "confidence")


@dataclass(frozen=True, slots=True)
class Adapter:
    """What one shape has beyond `role` and a `content` of text.

    Parts go by the value of their `tag`, in which `*` stands for any start or end. Without a tag, they go
    by their own keys, and a reader is given what its key holds.
    """

    tag: str | None = "type"
    content: Readers = field(default_factory=dict)  # text and files, which a tool's result may hold too
    parts: Readers = field(default_factory=dict)  # any other part of a message
    items: Readers = field(default_factory=dict)  # parts that may also stand alone, with no `role`
    # A message with no `role` as one that has, or None if it is not of this shape.
    unwrap: Callable[[Keys], Keys | None] | None = None
    # Keys beside the content, in lower case. A reader is given the whole message, once.
    keys: Mapping[str, Callable[[Keys, Builder], None]] = field(default_factory=dict)


def first(part: Keys, *keys: str) -> object:
    for key in keys:
        if part.get(key) is not None:
            return part[key]
    return None


def payload(part: Keys, builder: Builder, *keys: str) -> Any:
    """A call's arguments or a result's content. They may be absent, but not under a misspelt key."""
    found = first(part, *keys)
    if found is None and part.keys().isdisjoint(keys):
        for key in [key for key in part if part[key] and closest(str(key), keys)]:
            builder.unread(f"A part's `{quoted(key)}`")
    return found


def without(part: Keys, *keys: str) -> Keys:
    return {key: value for key, value in part.items() if key not in keys and value not in (None, [])}


def reply_in(response: Keys, replies: Any, key: str) -> Keys | None:
    """A provider's whole response as its message, which the first of `replies` has under `key`."""
    if not (isinstance(replies, list | tuple) and replies and isinstance(replies[0], Mapping)):
        return None
    if not isinstance(message := replies[0].get(key), Mapping) or any(map(response.get, _ASKED)):
        return None
    kept = {name: response[name] for name in _KEPT_FROM_A_RESPONSE if name in response}
    if len(replies) > 1:
        kept[WARNINGS_KEY] = ["A response has several replies, and only the first was read."]
    return {**kept, **message, "role": "assistant"}


def skipped(part: object, builder: Builder) -> None:
    """Private reasoning, and bookkeeping: nothing that anyone said or did."""


def text_part(part: Keys, builder: Builder) -> bool:
    text = first(part, "text", "content", "refusal")
    if isinstance(text, Mapping):  # as OpenAI's Assistants have it
        text = text.get("value", text)
    if builder.in_result and not isinstance(text, str | int | float):
        return False
    builder.say(text)
    return text is not None or not without(part, "type", "part_kind", "id", "index")


def file_part(part: Keys, builder: Builder) -> bool:
    if isinstance(transcript := part.get("transcript"), str) and transcript:
        builder.say(transcript)
        return True
    if part.get("source_type") == "text":
        return text_file(part.get("text"), builder)
    return (not builder.in_result or attachments.is_only_a_file(part)) and builder.attach(part)


def text_file(text: object, builder: Builder) -> bool:
    """A file that is given as text is read as if it were pasted."""
    if not isinstance(text, str):
        return False
    if limits.too_long(text * 2):  # it leaves room for the rest of the message
        builder.unread("The text of a file of over half a megabyte")
        return builder.attach(text)
    builder.say(text)
    return True


def search_result(part: Keys, builder: Builder) -> bool:
    if not isinstance(part.get("content"), list) or not isinstance(part.get("source"), str):
        return False
    builder.read([str(part.get("title") or ""), part["source"], *part["content"]])
    return True


def call_part(part: Keys, builder: Builder) -> None:
    """Gateways that translate between providers leave one's keys under the other's type."""
    id = part.get("call_id") or first(part, "callId", "toolCallId", "toolUseId", "tool_call_id", "id")
    name = first(part, "name", "toolName", "tool_name")
    builder.call(id, name, payload(part, builder, "input", "arguments", "args"))


def result_part(part: Keys, builder: Builder) -> None:
    id = part.get("tool_use_id") or first(part, "call_id", "callId", "tool_call_id")
    content = payload(part, builder, "content", "output")
    builder.result(id, None if content == [] else content, failed(part), part.get("name"))


def failed(part: Keys) -> bool | None:
    """A `status` of success is not believed, as it is the default of libraries that catch no error."""
    if part.get("status") in ("error", "failed"):
        return True
    stated = part.get("is_error", part.get("isError", part.get("iserror")))
    return None if stated is None else flag(stated)
