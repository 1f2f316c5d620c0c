"""What an adapter declares, and the helpers that adapters share."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ...errors import InputError
from ...support.wording import repair_surrogates
from ..model import Call, Message, Role

Keys = Mapping[Any, Any]
Path = tuple[str | int, ...]


@dataclass(slots=True)
class RawResult:
    """A tool's result, with its content still to be read."""

    call_id: object
    content: object
    failed: bool = False


@dataclass(frozen=True, slots=True)
class Adapter:
    """What one shape has beyond `role` and a `content` of text. Parts and items go by their `type`."""

    calls: Mapping[str, Callable[[Keys], Call]] = field(default_factory=dict)  # parts that call a tool
    results: Mapping[str, Callable[[Keys], RawResult]] = field(default_factory=dict)  # and that answer
    plain_parts: tuple[str, ...] = ()  # text and media: these tell a tool's parts from its own data
    items: Mapping[str, Role] = field(default_factory=dict)  # parts that stand alone, with no `role`
    # Reads a message's keys other than `content`: adds calls to the message, and gives any more text.
    read_keys: Callable[[Keys, Message], list[str]] | None = None


def call_part(part: Keys) -> Call:
    """Gateways that translate between providers leave one's keys under the other's type."""
    arguments = part.get("input", part.get("arguments"))
    return make_call(part.get("call_id") or part.get("id"), part.get("name"), arguments)


def result_part(part: Keys) -> RawResult:
    call_id = part.get("tool_use_id") or part.get("call_id")
    return RawResult(call_id, part.get("content", part.get("output")), part.get("is_error") in (True, "true"))


def make_call(id: object, name: object, arguments: object) -> Call:
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):  # a model may loop on broken JSON, too
            arguments = json.loads(arguments)
    if isinstance(arguments, str):
        text = arguments
    else:
        text = "" if arguments in (None, {}) else as_json(arguments, ("tool_calls",))
    tool = repair_surrogates(str(name or "tool"))
    return Call(str(id or ""), tool, f"{tool}({repair_surrogates(text)})")


def as_json(value: object, path: Path) -> str:
    try:
        return json.dumps(value, sort_keys=True, ensure_ascii=False, default=str)
    except (TypeError, ValueError, RecursionError):
        raise InputError("cannot be written as JSON", path) from None
