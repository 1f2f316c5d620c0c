"""What a host sends, checked and put into the form in which it is stored and compared."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from ..domain.decision import Decision, completed
from ..domain.narrative import Turn, parse_turn
from ..errors import InputError
from ..messages.adapters.pydantic_ai import without_instructions
from ..messages.model import Message
from ..messages.parse import is_message, parse_message
from ..messages.plain_data import is_object, plain
from ..messages.to_openai import to_openai
from ..messages.transcript import parse_id

LONGEST_ID = 500  # at four bytes each, as many characters as PostgreSQL can index
LARGEST_COUNT = 2**31 - 1
_BOTH = '{"given":'  # no turn has this key
_DEEPEST = 100
_CONTROL = re.compile("[\x00-\x1f\x7f]")


@dataclass(slots=True)
class Payload:
    step: Turn | Message
    text: str

    def repeats(self, stored: str) -> bool:
        """Whether it means the same as what was stored, however either was spelt."""
        if stored == self.text:
            return True
        if isinstance(self.step, Message):
            return parse_message(json.loads(stored)) == self.step
        return same(as_given(stored), self.text)


@cache
def _adapter() -> TypeAdapter[Decision]:
    return TypeAdapter(Decision)


def decision_from(data: Mapping[str, Any]) -> Decision:
    return _adapter().validate_python(completed(data))


def decision_from_text(text: str) -> Decision:
    return decision_from(json.loads(text))


def delivered(decision: Mapping[str, Any]) -> bool:
    """Whether a stored decision's advice was given, as it is not in an experiment's holdout."""
    return bool(decision.get("experiment", {}).get("deliver", True))


def same(one: str, other: str) -> bool:
    return json.dumps(json.loads(one), sort_keys=True) == json.dumps(json.loads(other), sort_keys=True)


def stored_id(id: object, field: str = "id") -> str:
    if isinstance(id, str) and not 0 < len(id) <= LONGEST_ID:
        raise InputError(f"must be 1 to {LONGEST_ID} characters long", (field,))
    try:
        text = parse_id(id)
    except InputError as error:
        raise InputError(error.cause, (field,)) from None
    if _CONTROL.search(text):
        raise InputError("must not hold control characters", (field,))
    return text


def as_whole(value: object) -> object:
    """1.0 as 1, since some languages have no other kind of number."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def count(value: object, field: str, least: int, most: int = LARGEST_COUNT) -> int:
    value = as_whole(value)
    if not isinstance(value, int) or isinstance(value, bool) or not least <= value <= most:
        upwards = "up" if most == LARGEST_COUNT else f"to {most:,}"
        raise InputError(f"must be a whole number from {least} {upwards}", (field,))
    return value


def as_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False, default=plain)


def of_turn(data: Turn | Mapping[str, Any]) -> Payload:
    turn = checked_turn(data)
    return Payload(turn, as_json(turn))


def checked_turn(data: Turn | Mapping[str, Any]) -> Turn:
    try:
        turn = parse_turn(data)
    except InputError as error:
        if isinstance(data, Mapping) and is_message(data):
            raise InputError("this is a chat message, not a turn: send it as messages", error.path) from None
        raise
    _refuse_infinite_facts(turn)
    return turn


def both(given: str, read: Turn) -> str:
    """How a host's turn is stored if a reader added to it. Repeats need the one, and the record the other."""
    return f'{_BOTH}{given},"read":{as_json(read)}}}'


def as_given(content: str) -> str:
    return as_json(json.loads(content)["given"]) if content.startswith(_BOTH) else content


def as_read(content: str) -> Turn:
    data = json.loads(content)
    return parse_turn(data["read"] if content.startswith(_BOTH) else data)


def opening(goal: object, facts: object) -> str:
    return of_turn({"goal": goal, "facts": facts}).text


def _refuse_infinite_facts(turn: Turn) -> None:
    for name, value in (turn.facts or {}).items():
        if isinstance(value, float) and value - value != 0:
            raise InputError("must be a finite number", ("facts", name))


def of_message(data: object) -> Payload:
    """A library's own object is stored as the JSON data that it was read as."""
    message = parse_message(data)
    if message.role == "system" and not message.following:
        # Its words decide nothing, are the host's own business, and change whenever guidance is added.
        message = replace(message, text="", name="", attachments=())
        [data] = to_openai(message)
    try:
        text = as_json(without_instructions(plain(data) if is_object(data) else data))
    except (TypeError, ValueError, RecursionError):
        raise InputError("cannot be written as JSON: look for a number that is not finite") from None
    if text.count("[") + text.count("{") > _DEEPEST and _too_deep(json.loads(text)):
        raise InputError(f"is over the limit of {_DEEPEST} levels of nesting")
    return Payload(message, text)


def _too_deep(value: object) -> bool:
    level = [value]
    for _ in range(_DEEPEST):
        nested = [each for each in level if isinstance(each, dict | list)]
        level = [inner for each in nested for inner in (each.values() if isinstance(each, dict) else each)]
    return bool(level)
