"""Chat messages in the OpenAI and Anthropic shapes, checked and reduced to one plain form."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from ..domain.narrative import Turn, parse_turn
from ..errors import InputError
from ..support import limits
from ..support.wording import clipped, normalise_name, repair_surrogates, suggest

Role = Literal["assistant", "user", "tool", "system"]
ROLES: dict[str, Role] = {
    **dict.fromkeys(("assistant", "ai", "model", "bot", "gpt", "facilitator"), "assistant"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("tool", "function"), "tool"),
    **dict.fromkeys(("system", "developer"), "system"),
}
_CALL_PARTS = ("tool_use", "function_call")
_RESULT_PARTS = ("tool_result", "function_call_output")


@dataclass(slots=True)
class Call:
    id: str
    name: str
    text: str  # `name(arguments)`, with the arguments in one fixed order


@dataclass(slots=True)
class Result:
    call_id: str
    text: str


@dataclass(slots=True)
class Message:
    role: Role
    text: str = ""
    name: str = ""
    calls: list[Call] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    behaviour: str | None = None
    stated: Turn | None = None  # the host's own turn keys, from `confidence`

    @property
    def turns(self) -> int:
        """How many turns it ends."""
        return max(1, len(self.results)) if self.role in ("user", "tool") else 0


def is_message(data: Mapping[Any, Any]) -> bool:
    keys = folded(data)
    return "role" in keys or "content" in keys or keys.get("type") in (*_CALL_PARTS, *_RESULT_PARTS)


def parse_message(data: object) -> Message:
    """Keys that are not ours are ignored, since exports carry many."""
    if not isinstance(data, Mapping):
        dump = getattr(data, "model_dump", None)  # the providers' SDKs return pydantic objects
        if not callable(dump):
            raise InputError("a message must be a set of keys and values, with `role` and `content`")
        data = dump()
    assert isinstance(data, Mapping)
    keys = folded(data)
    message = Message(_role(keys), name=_word(keys, "name") or "")
    bare_part = keys.get("role") is None  # OpenAI's Responses API lists calls and results beside messages
    texts = _read_parts([keys] if bare_part else keys.get("content"), message, ("content",))
    if isinstance(keys.get("refusal"), str):
        texts.append(keys["refusal"])
    message.text = repair_surrogates("\n".join(texts))
    _read_calls(keys, message)
    if message.role == "tool" and not message.results:
        message.results.append(Result(_word(keys, "tool_call_id") or "", message.text))
        message.text = ""
    pieces = [message.text, *[call.text for call in message.calls], *[each.text for each in message.results]]
    if limits.too_long("".join(pieces)):
        raise InputError("is over the limit of 1 MB for one message", ("content",))
    if message.role == "assistant":
        message.behaviour = _word(keys, "behaviour") or _word(keys, "behavior")
    stated = keys.get("confidence")
    if isinstance(stated, Mapping | Turn):
        try:
            message.stated = parse_turn(stated)
        except InputError as error:
            raise error.under("confidence") from None
    elif not _is_score(stated):
        raise InputError("must be a set of turn keys, such as `waiting` or `findings`", ("confidence",))
    return message


def _is_score(value: object) -> bool:
    """Speech and intent exports have a numeric `confidence` of their own, which is not ours."""
    try:
        return value is None or (not isinstance(value, bool) and float(value) >= 0)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return False


def folded(data: Mapping[Any, Any]) -> Mapping[Any, Any]:
    return {key.lower() if isinstance(key, str) else key: value for key, value in data.items()}


def _role(keys: Mapping[Any, Any]) -> Role:
    role = keys.get("role")
    if role is None and keys.get("type") in (*_CALL_PARTS, *_RESULT_PARTS):
        return "assistant" if keys["type"] in _CALL_PARTS else "tool"
    if not isinstance(role, str):
        raise InputError("is needed: user, assistant, tool or system", ("role",))
    if known := ROLES.get(role) or ROLES.get(normalise_name(role)):
        return known
    help = suggest(role, ("user", "assistant", "tool", "system", "developer"))
    raise InputError(f"'{clipped(role)}' is not a known role. {help}", ("role",))


def _word(keys: Mapping[Any, Any], key: str) -> str | None:
    value = keys.get(key)
    if value is None:
        return None
    if not isinstance(value, str | int) or isinstance(value, bool):
        raise InputError("must be text", (key,))
    return repair_surrogates(str(value).strip()[:1000]) or None


def _read_parts(content: object, message: Message, path: tuple[str | int, ...]) -> list[str]:
    """The text of `content`. Calls and results in it go to `message`; images and the like say nothing."""
    if content is None:
        return []
    if isinstance(content, str | int | float):
        return [str(content)]
    if isinstance(content, Mapping) and "type" in content:
        content = [content]
    if message.role == "tool" and not _is_parts(content):
        return [_as_json(content, path)]  # a structured result
    if not isinstance(content, list | tuple):
        raise InputError("must be text, or a list of content parts", path)
    texts: list[str] = []
    for index, part in enumerate(content):
        if callable(dump := getattr(part, "model_dump", None)):
            part = dump()
        if isinstance(part, str):
            texts.append(part)
        elif not isinstance(part, Mapping):
            raise InputError("must be text, or a content part with a `type`", (*path, index))
        elif part.get("type") in _CALL_PARTS:
            arguments = part.get("input", part.get("arguments"))
            message.calls.append(_call(part.get("call_id") or part.get("id"), part.get("name"), arguments))
        elif part.get("type") in _RESULT_PARTS and len(path) == 1:
            inner = _read_parts(part.get("content", part.get("output")), Message("tool"), (*path, index))
            failed = part.get("is_error") in (True, "true")
            text = repair_surrogates(("Error: " if failed else "") + "\n".join(inner))
            message.results.append(Result(str(part.get("tool_use_id") or part.get("call_id") or ""), text))
        elif isinstance(text := part.get("text", part.get("refusal", "")), str | int | float):
            texts += [str(text)] if text != "" else []
        elif text is not None:
            raise InputError("must be text", (*path, index, "text"))
    return texts


def _is_parts(content: object) -> bool:
    kinds = ("text", "input_text", "output_text", "image", "image_url", "document", *_RESULT_PARTS)
    return isinstance(content, list | tuple) and all(
        isinstance(part, Mapping) and part.get("type") in kinds for part in content
    )


def _read_calls(keys: Mapping[Any, Any], message: Message) -> None:
    calls = keys.get("tool_calls") or ([keys["function_call"]] if keys.get("function_call") else [])
    if not isinstance(calls, list | tuple):
        raise InputError("must be a list", ("tool_calls",))
    for index, call in enumerate(calls):
        function = (call.get("function") or call.get("custom") or call) if isinstance(call, Mapping) else None
        if not isinstance(function, Mapping):
            raise InputError(
                "must be a tool call, with a function's name and arguments", ("tool_calls", index)
            )
        arguments = function.get("arguments", function.get("args", function.get("input")))
        message.calls.append(_call(call.get("id"), function.get("name"), arguments))


def _call(id: object, name: object, arguments: object) -> Call:
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):  # a model may loop on broken JSON, too
            arguments = json.loads(arguments)
    if isinstance(arguments, str):
        text = arguments
    else:
        text = "" if arguments in (None, {}) else _as_json(arguments, ("tool_calls",))
    tool = repair_surrogates(str(name or "tool"))
    return Call(str(id or ""), tool, f"{tool}({repair_surrogates(text)})")


def _as_json(value: object, path: tuple[str | int, ...]) -> str:
    try:
        return json.dumps(value, sort_keys=True, ensure_ascii=False, default=str)
    except (TypeError, ValueError, RecursionError):
        raise InputError("cannot be written as JSON", path) from None
