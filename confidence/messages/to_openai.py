"""Writes a Message in OpenAI's chat shape, so that reading it again gives the same decisions."""

from __future__ import annotations

import json
from typing import Any

from ..domain.narrative import keys_of
from .adapters.adapter import make_call
from .model import WARNINGS_KEY, Call, Message


def to_openai(message: Message) -> list[dict[str, Any]]:
    """It may take several, since that shape has a message for each result."""
    stated = keys_of(message.stated)
    shared = {"name": message.name, "at": message.at and message.at.isoformat()}
    once = {"behaviour": message.behaviour, "tokens": message.tokens, WARNINGS_KEY: message.warnings}
    if not (message.results and message.turns):
        calls = [_call(call) for call in message.calls]
        rest = _given(shared | once | {"tool_calls": calls, "confidence": stated})
        return [{"role": message.role, "content": message.text, **rest}]
    written = []
    for index, result in enumerate(message.results, 1):
        text = "\n".join(filter(None, (result.text, message.text if index == len(message.results) else "")))
        rest = _given({"tool_call_id": result.call_id} | shared | once | {"confidence": stated})
        written.append({"role": "tool", "content": text, **rest})
        once, stated = {}, {key: stated[key] for key in stated if key not in ("delivered", "tokens")}
    return written


def _given(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value or value == 0}


def _call(call: Call) -> dict[str, Any]:
    arguments = call.text[len(call.name) + 1 : -1]
    if make_call(call.id, call.name, arguments) != call:  # text that only looks like JSON
        arguments = json.dumps(arguments, ensure_ascii=False)
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}}
