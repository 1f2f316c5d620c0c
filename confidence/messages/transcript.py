"""A whole conversation as a host or a file gives it, checked before any of it is run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from ..domain.narrative import FactValue, Turn, parse_turn
from ..errors import InputError, KeyPath
from ..support import limits
from ..support.wording import clipped, closest, repair_surrogates
from .model import Message
from .parse import folded, is_message, parse_message
from .plain_data import is_object

Step = Turn | Message
_Parsed = TypeVar("_Parsed")
_BODIES = ("turns", "messages")
_OTHER_BODIES = ("conversations", "conversation", "contents", "input")  # ShareGPT's, Gemini's and OpenAI's


@dataclass(slots=True)
class Transcript:
    id: str | None = None
    goal: str | None = None
    facts: Mapping[str, FactValue] | None = None
    steps: list[Step] = field(default_factory=list)


def is_conversation(data: object) -> bool:
    return isinstance(data, Mapping) and any(key in _BODIES for key in _renamed(folded(data)))


def _renamed(keys: Mapping[Any, Any]) -> Mapping[Any, Any]:
    """With its messages under `messages`, if it has them under another shape's name for them."""
    if keys.keys().isdisjoint(_BODIES) and not keys.keys().isdisjoint(_OTHER_BODIES) and not is_message(keys):
        for name in _OTHER_BODIES:
            listed = keys.get(name)
            if isinstance(listed, list | tuple) and listed and _is_step_a_message(listed[0]):
                return {**keys, "messages": listed}
    return keys


def _is_step_a_message(data: object) -> bool:
    return is_message(data) if isinstance(data, Mapping) else is_object(data) and not isinstance(data, Turn)


def parse_id(id: object) -> str:
    if not isinstance(id, str | int) or isinstance(id, bool) or not 0 < len(str(id)) <= 1000:
        raise InputError("must be text of 1 to 1,000 characters, or a whole number", ("id",))
    return repair_surrogates(str(id))


def parse_step(data: object) -> Step:
    """A turn or a message, whichever it is."""
    if isinstance(data, Turn) or (isinstance(data, Mapping) and not is_message(data)):
        if isinstance(data, Mapping) and isinstance(kind := data.get("type"), str):
            if "id" in data or "call_id" in data:
                return parse_message(data)  # an item of a type that is new to us, which it will report
            raise InputError(
                f"'{clipped(kind)}' is not a known type of message, and there is no `role`", ("type",)
            )
        return parse_turn(data)
    return parse_message(data)


def parse_each(items: object, parse: Callable[[Any], _Parsed]) -> list[_Parsed]:
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise InputError("must be a list")
    parsed = []
    for index, item in enumerate(items):
        try:
            parsed.append(parse(item))
        except InputError as error:
            raise error.under(index) from None
    return parsed


def turns_in(steps: Iterable[Step]) -> int:
    return sum([1 if isinstance(step, Turn) else step.turns for step in steps])


def check_length(turns: int) -> None:
    if turns > limits.TURNS:
        raise InputError(f"the conversation is over the limit of {limits.TURNS:,} turns")


class Unchecked(NamedTuple):
    """A conversation whose id, goal and facts have been checked, and whose steps have not."""

    opening: Transcript
    parse: Callable[[Any], Step]  # for each item
    items: object
    path: KeyPath = ()


def parse_transcript(data: object) -> Transcript:
    """`{"id": ..., "turns" or "messages": [...]}`, or a bare list of messages or turns."""
    transcript, parse, items, path = unchecked(data)
    try:
        transcript.steps = parse_each(items, parse)
    except InputError as error:
        raise error.under(*path) from None
    check_length(turns_in(transcript.steps))
    return transcript


def unchecked(data: object) -> Unchecked:
    if isinstance(data, Mapping):
        return _conversation(_renamed(folded(data)))
    if isinstance(data, str | bytes) or not isinstance(data, Iterable):
        raise InputError("a conversation must be a list of messages or turns, or have `messages` or `turns`")
    return Unchecked(Transcript(), parse_step, data)


def _conversation(keys: Mapping[Any, Any]) -> Unchecked:
    # Some exports also count their turns, under that name.
    bodies = [key for key in _BODIES if keys.get(key) is not None]
    if len(bodies) == 2:
        bodies = [key for key in bodies if isinstance(keys[key], list | tuple) and keys[key]] or bodies[1:]
    if len(bodies) == 2:
        raise InputError("a conversation has `turns` or `messages`, not both")
    if not bodies:
        slip = next((key for key in keys if isinstance(key, str) and closest(key, _BODIES)), None)
        help = f" Is '{slip}' meant to be one of them?" if slip and slip not in _BODIES else ""
        raise InputError(f"a conversation needs a list of `turns` or `messages`.{help}")
    id, goal, facts = keys.get("id"), keys.get("goal"), keys.get("facts")
    if goal is not None or facts is not None:
        opening = parse_turn({"goal": goal, "facts": facts})
        goal, facts = opening.goal, opening.facts
    transcript = Transcript(None if id in (None, "") else parse_id(id), goal, facts)
    return Unchecked(
        transcript, parse_turn if bodies == ["turns"] else parse_message, keys[bodies[0]], (bodies[0],)
    )
