"""Amazon Bedrock's Converse API: each block of `content` has one key, which says what it is."""

from __future__ import annotations

from collections.abc import Mapping

from ..builder import Builder, Keys
from ..plain_data import as_text
from .adapter import Adapter, call_part, payload, reply_in, search_result, skipped, text_file

_FAILED = {"success": False, "error": True}  # it has no default, so either is the host's own word


def _json(value: object, builder: Builder) -> None:
    builder.say(as_text(value))


def _file(file: object, builder: Builder) -> bool:
    source = file.get("source") if isinstance(file, Mapping) else None
    if isinstance(source, Mapping) and source.get("content"):
        builder.read(source["content"])
        return True
    return (isinstance(source, Mapping) and text_file(source.get("text"), builder)) or builder.attach(file)


def _result(result: Keys, builder: Builder) -> None:
    content = payload(result, builder, "content")
    failed = _FAILED.get(str(result.get("status")))
    builder.result(result.get("toolUseId"), content, failed, parts=isinstance(content, list | tuple))


def _guarded(held: Keys, builder: Builder) -> None:
    builder.read([held.get("text") or held])


def _cited(held: Keys, builder: Builder) -> None:
    builder.read(held.get("content"))


ADAPTER = Adapter(
    tag=None,
    content={
        "json": _json,
        "searchResult": search_result,
        **dict.fromkeys(("image", "document", "video", "audio"), _file),
    },
    parts={
        "toolUse": call_part,
        "toolResult": _result,
        "guardContent": _guarded,
        "citationsContent": _cited,
        **dict.fromkeys(("reasoningContent", "cachePoint", "toolAddition", "toolRemoval"), skipped),
    },
    unwrap=lambda keys: reply_in(keys, [keys.get("output")], "message") if "stopreason" in keys else None,
)
