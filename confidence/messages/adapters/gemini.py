"""Gemini: a message has `parts`, which have no type. Keys are in camel case, except in Python."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..builder import Builder, Keys, PartReader
from ..plain_data import as_text
from .adapter import Adapter, first, payload, reply_in

_CODE = "code_execution"
_SUCCEEDED = {"OUTCOME_OK": True, "OUTCOME_FAILED": False, "OUTCOME_DEADLINE_EXCEEDED": False}


def is_reasoning(part: Keys) -> bool:
    return bool(part.get("thought")) and not (part.get("function_call") or part.get("functionCall"))


def _text(text: object, builder: Builder) -> None:
    builder.say(text)


def _file(file: object, builder: Builder) -> bool:
    return builder.attach(file)


def _name(held: Keys) -> object:
    return first(held, "name", "tool_name", "toolName", "tool_type", "toolType")


def _call(call: Keys, builder: Builder) -> None:
    builder.call(call.get("id"), _name(call), payload(call, builder, "args", "partial_args", "partialArgs"))


def _response(held: Keys, builder: Builder) -> None:
    """A response must be an object, so a tool's text comes under a key that says nothing."""
    response: Any = payload(held, builder, "response")
    failed = None
    if isinstance(response, Mapping):
        failed = True if response.get("error") else None
        if len(response) == 1 and response.keys() <= {"output", "result", "content", "error"}:
            [response] = response.values()
    if files := held.get("parts"):
        builder.result(held.get("id"), [as_text(response or ""), *files], failed, _name(held), parts=True)
    else:
        builder.result(held.get("id"), response, failed, _name(held))


def _code(code: Keys, builder: Builder) -> None:
    builder.call(code.get("id"), _CODE, {"code": code.get("code")})


def _code_result(result: Keys, builder: Builder) -> None:
    succeeded = _SUCCEEDED.get(str(result.get("outcome")))
    builder.result(
        result.get("id"), result.get("output"), None if succeeded is None else not succeeded, _CODE
    )


def _transcription(held: Keys, builder: Builder) -> None:
    builder.say(held.get("text"))


def _unwrap(keys: Keys) -> Keys | None:
    """A role may be left out, and is then the user's."""
    if isinstance(keys.get("parts"), list | tuple) and "kind" not in keys:
        return {**keys, "role": "user"}
    return reply_in(keys, keys.get("candidates"), "content")


def _in_both_cases(**readers: PartReader) -> dict[str, PartReader]:
    camel = {key[0] + key.title().replace("_", "")[1:]: read for key, read in readers.items()}
    return readers | camel


ADAPTER = Adapter(
    tag=None,
    content=_in_both_cases(text=_text, inline_data=_file, file_data=_file),
    parts=_in_both_cases(
        function_call=_call,
        function_response=_response,
        tool_call=_call,
        tool_response=_response,
        executable_code=_code,
        code_execution_result=_code_result,
        audio_transcription=_transcription,
    ),
    unwrap=_unwrap,
)
