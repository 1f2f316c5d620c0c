"""Pydantic AI: a request or a response, whose parts say who spoke. A request may hold several replies."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..builder import Builder, Keys
from .adapter import Adapter, call_part, file_part, first, payload, skipped, text_part

_ROLES = {"request": "system", "response": "assistant"}  # a request's parts give it any other role
_FAILURES = ("failed", "denied", "interrupted", "retried")  # `success` is only the default
_INSTRUCTIONS = ("system-prompt", "instruction", "instruction-delta", "instruction-baseline")
_SKIPPED = (
    "thinking",
    "compaction",
    "tool-availability-delta",
    "capability-load-delta",
    "model-settings-delta",
)
_FILES = ("binary", "image-url", "audio-url", "video-url", "document-url", "uploaded-file")


def _unwrap(keys: Keys) -> Keys | None:
    kind = keys.get("kind")
    if not (isinstance(kind, str) and kind in _ROLES and isinstance(keys.get("parts"), list | tuple)):
        return None
    times = [part.get("timestamp") for part in keys["parts"] if isinstance(part, Mapping)]
    at = first(keys, "at", "timestamp") or next(filter(None, reversed(times)), None)
    return {**keys, "role": _ROLES[kind], "at": at}


def without_instructions(data: Any) -> Any:
    """A request with only what the conversation itself holds."""
    if (
        not isinstance(data, Mapping)
        or data.get("kind") != "request"
        or not isinstance(data.get("parts"), list)
    ):
        return data
    parts = [
        part
        for part in data["parts"]
        if not isinstance(part, Mapping) or part.get("part_kind") not in _INSTRUCTIONS
    ]
    return {**data, "parts": parts, "instructions": None}


def _prompt(part: Keys, builder: Builder) -> None:
    builder.begin("user")
    builder.read(payload(part, builder, "content"), ("content",))
    builder.role = "system"


def _return(part: Keys, builder: Builder) -> None:
    failed = True if part.get("outcome") in _FAILURES else None
    builder.result(part.get("tool_call_id"), payload(part, builder, "content"), failed, part.get("tool_name"))


def _retry(part: Keys, builder: Builder) -> None:
    """With no tool named, it is the model's answer that failed a check, so it must match no call."""
    id = part.get("tool_call_id") if part.get("tool_name") else "retry"
    builder.result(id, payload(part, builder, "content"), True, part.get("tool_name"))


def _speech(part: Keys, builder: Builder) -> None:
    heard = [part["transcript"]] if part.get("transcript") else [part["audio"]] if part.get("audio") else []
    if part.get("speaker") == "user":
        _prompt({"content": heard}, builder)
    else:
        builder.read(heard)


def _capability(part: Keys, builder: Builder) -> bool:
    """What the application adds is a system prompt in effect, unless it came from a user or a tool."""
    source = part.get("source")
    return not (isinstance(source, Mapping) and source.get("source_kind") in ("user", "tool_result", "tool"))


ADAPTER = Adapter(
    tag="part_kind",
    parts={
        "user-prompt": _prompt,
        "text": text_part,
        "file": file_part,
        "speech": _speech,
        "capability": _capability,
        **dict.fromkeys(("tool-call", "builtin-tool-call"), call_part),
        **dict.fromkeys(("tool-return", "builtin-tool-return"), _return),
        **dict.fromkeys(("retry-prompt", "retry-feedback"), _retry),
        **dict.fromkeys((*_INSTRUCTIONS, *_SKIPPED), skipped),
    },
    unwrap=_unwrap,
)
# What a prompt or a tool's return holds.
CONTENT = Adapter(
    tag="kind",
    content={
        **dict.fromkeys(("text-content", "structured-content"), text_part),
        **dict.fromkeys(_FILES, file_part),
    },
    parts={"cache-point": skipped},
)
