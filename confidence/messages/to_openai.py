"""Writes a Message in OpenAI's chat shape, so that reading it again gives the same decisions."""

from __future__ import annotations

import json
from typing import Any

from ..domain.narrative import keys_of
from .attachments import with_files
from .builder import make_call
from .model import WARNINGS_KEY, Call, Message

_NOTHING = {"role": "assistant", "content": ""}  # all that is left of reasoning, and the like


def to_openai(message: Message) -> list[dict[str, Any]]:
    """It may take several, since that shape has a message for each result, or none."""
    return [each for piece in message.pieces for each in _written(piece) if each != _NOTHING]


def _written(message: Message) -> list[dict[str, Any]]:
    stated = keys_of(message.stated)
    at = message.at and message.at.isoformat()
    once = {"behaviour": message.behaviour, "tokens": message.tokens, WARNINGS_KEY: message.warnings}
    if not message.results:
        calls = [_call(call) for call in message.calls]
        rest = _given({"name": message.name, "tool_calls": calls, "at": at, **once, "confidence": stated})
        return [{"role": message.role, "content": with_files(message.text, message.attachments), **rest}]
    written = []
    for result in message.whole_results():
        about = {"tool_call_id": result.call_id, "name": result.name, "is_error": result.failed}
        rest = _given({**about, "at": at, **once, "confidence": stated})
        written.append({"role": "tool", "content": with_files(result.text, result.attachments), **rest})
        once, stated = {}, {key: stated[key] for key in stated if key not in ("delivered", "tokens")}
    return written


def _given(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value or value == 0}


def _call(call: Call) -> dict[str, Any]:
    arguments = call.text[len(call.name) + 1 : -1]
    if make_call(call.id, call.name, arguments) != call:  # text that only looks like JSON
        arguments = json.dumps(arguments, ensure_ascii=False)
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}}
