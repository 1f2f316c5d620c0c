"""Turns chat messages into narrative turns, without a model.

The facilitator's messages are held until a reply arrives. Each user message or tool result then ends a
turn, whose items are guessed from its text and overlaid with whatever the host stated itself.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ..domain.narrative import Turn
from ..domain.vocabulary import NOTHING_DELIVERED
from ..language import tool_output
from ..messages.model import Call, Message, Result
from ..support import limits
from .heuristic import Guesser, Notes

_ITEMS = ("findings", "unknowns", "contradictions")
_OPEN_CALLS = 1000  # calls that never got a result are forgotten beyond this


@dataclass(slots=True)
class OpenCall:
    call: Call
    waiting: bool | None = None


@dataclass(slots=True)
class ReaderMemory:
    """Saved with a conversation; see `assessment.memory` for how it may change."""

    spoken: bool = False  # the facilitator has spoken since the last turn
    said: list[str] = field(default_factory=list)
    behaviour: str | None = None
    stated: dict[str, Any] = field(default_factory=dict)  # turn keys that wait for the next turn
    calls: list[OpenCall] = field(default_factory=list)
    notes: Notes = field(default_factory=Notes)


def read(message: Message, memory: ReaderMemory, turns_so_far: int) -> list[Turn]:
    """The turns that `message` ends. The message has been checked, so this cannot fail."""
    stated = message.stated.model_dump(exclude_none=True) if message.stated else {}
    if message.stated and message.stated.facts:
        stated["facts"] = dict(message.stated.facts)  # a null here means something
    if not message.turns:
        _hold(message, stated, memory)
        return []
    results: list[Result | None] = [*message.results] or [None]
    turns = []
    for index, result in enumerate(results):
        guesser = Guesser(memory.notes, turns_so_far + index + 1)
        if result is None:
            turn = _reply(message, memory, guesser)
        else:
            turn = _result(result, message, memory, guesser, last=index == len(results) - 1)
        own = _overlaid(memory.stated, stated)
        if index:
            own.pop("delivered", None)
        guesser.defer_to(own.get("findings", ()))
        for kind in _ITEMS:
            if kind in own:
                own[kind] = [{"inferred": bool(own.get("inferred")), **item} for item in own[kind]]
        turns.append(Turn.model_validate(_overlaid(turn | guesser.finish(), own)))
        memory.spoken, memory.said, memory.behaviour, memory.stated = False, [], None, {}
    return turns


def _hold(message: Message, stated: dict[str, Any], memory: ReaderMemory) -> None:
    memory.stated = _overlaid(memory.stated, stated)
    if message.role != "assistant":
        return
    memory.spoken = memory.spoken or bool(message.text.strip() or message.calls)
    memory.behaviour = message.behaviour or memory.behaviour
    if message.text.strip():
        memory.said.append(message.text)
    memory.calls += [OpenCall(call, stated.get("waiting")) for call in message.calls]
    del memory.calls[:-_OPEN_CALLS]


def _within_limit(text: str) -> str:
    """Several messages joined may pass the limit that each is under. The latest words are kept."""
    if not limits.too_long(text):
        return text
    return text.encode()[-limits.MESSAGE_BYTES :].decode(errors="ignore")


def _reply(message: Message, memory: ReaderMemory, guesser: Guesser) -> dict[str, Any]:
    question = _within_limit("\n".join(memory.said)) or None
    guesser.read_reply(question, message.text, message.name)
    return {
        "question": question,
        "answer": message.text,
        "speaker": message.name or None,
        "tool": False,
        "delivered": memory.behaviour,
        "inferred": True,
    }


def _result(
    result: Result, message: Message, memory: ReaderMemory, guesser: Guesser, *, last: bool
) -> dict[str, Any]:
    opened = _matching_call(result, message.name, memory.calls)
    name = opened.call.name if opened else message.name or "tool"
    narration = _within_limit("\n".join(memory.said))
    call = opened.call.text if opened else narration or None
    guesser.read_result(narration, call or name, result.text, name, failed=tool_output.failed(result.text))
    return {
        "question": call,
        "answer": _within_limit("\n".join(filter(None, (result.text, message.text if last else "")))),
        "speaker": name,
        "tool": True,
        # Every result has a call for its question, but the agent spoke only once for all of them.
        "delivered": memory.behaviour or (None if memory.spoken else NOTHING_DELIVERED),
        "waiting": opened.waiting if opened else None,
        "inferred": True,
    }


def _matching_call(result: Result, name: str, calls: list[OpenCall]) -> OpenCall | None:
    """By id; where there are no ids, the oldest call of that name, or else the oldest."""
    for matches in (
        lambda call: result.call_id and call.id == result.call_id,
        lambda call: not (result.call_id and call.id) and call.name == name,
        lambda call: not (result.call_id and call.id),
    ):
        for index, opened in enumerate(calls):
            if matches(opened.call):
                return calls.pop(index)
    return None


def _overlaid(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    """Turn keys merged: items by id, facts by name, and anything else replaced."""
    merged = below | above
    if "facts" in below and "facts" in above:
        merged["facts"] = below["facts"] | above["facts"]
    for kind in _ITEMS:
        if kind in below and kind in above:
            items = {item["id"]: item for item in below[kind]}
            for item in above[kind]:
                items[item["id"]] = items.get(item["id"], {}) | item
            merged[kind] = list(items.values())
    return merged
