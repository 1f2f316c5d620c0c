"""Pairs chat messages into exchanges, for every reader.

The facilitator's messages are held until a reply arrives. Each user message or tool result then ends one.
"""

from __future__ import annotations

from datetime import datetime
from typing import Any

from ..domain.measures import parse_time
from ..domain.narrative import Turn
from ..domain.vocabulary import NOTHING_DELIVERED
from ..messages.model import Message, Result
from ..support import limits
from .memory import OpenCall, ReaderMemory
from .protocol import SPOKEN, Exchange, keys_of, overlaid

_OPEN_CALLS = 1000  # calls that never got a result are forgotten beyond this
_WARNINGS = 20  # on one turn


def pair(message: Message, memory: ReaderMemory, turns_so_far: int) -> list[Exchange]:
    """The exchanges that `message` ends. The message has been checked, so this cannot fail."""
    stated = keys_of(message.stated)
    at = stated.pop("at", message.at)
    if (tokens := stated.pop("tokens", message.tokens)) is not None:
        memory.tokens = min((memory.tokens or 0) + tokens, limits.LARGEST_NUMBER)
    if message.warnings:
        memory.warnings = [*dict.fromkeys(memory.warnings + message.warnings)][:_WARNINGS]
    if at:
        memory.at = parse_time(at).isoformat()
    if not message.turns:
        _hold(message, stated, memory)
        return []
    results: list[Result | None] = [*message.results] or [None]
    exchanges = []
    for index, result in enumerate(results, 1):
        held = _within_limit("\n".join(memory.held))
        if result is None:
            turn = _reply(message, held, memory)
        else:
            turn = _result(result, message, held, memory, last=index == len(results))
        own = overlaid(memory.stated, stated)
        if index > 1:
            own.pop("delivered", None)
        if spoken := {key: own[key] for key in SPOKEN if key in own}:  # a host may state these too
            turn = turn.model_copy(update=spoken)
        exchanges.append(
            Exchange(turns_so_far + index, turn, True, held if result else "", own, warnings=memory.warnings)
        )
        memory.spoken, memory.held, memory.behaviour, memory.stated = False, [], None, {}
        memory.tokens, memory.warnings = None, []
    memory.at = None
    return exchanges


def _hold(message: Message, stated: dict[str, Any], memory: ReaderMemory) -> None:
    memory.stated = overlaid(memory.stated, stated)
    if message.role != "assistant":
        return
    memory.spoken = memory.spoken or bool(message.text.strip() or message.calls)
    memory.behaviour = message.behaviour or memory.behaviour
    if message.text.strip():
        memory.held.append(message.text)
    memory.calls += [OpenCall(call, stated.get("waiting")) for call in message.calls]
    del memory.calls[:-_OPEN_CALLS]


def _within_limit(text: str) -> str:
    """Several messages joined may pass the limit that each is under. The latest words are kept."""
    if not limits.too_long(text):
        return text
    return text.encode()[-limits.MESSAGE_BYTES :].decode(errors="ignore")


def _time(memory: ReaderMemory) -> datetime | None:
    """The reply's time or, if it gave none, that of the last message before it that did."""
    return parse_time(memory.at) if memory.at else None


def _reply(message: Message, held: str, memory: ReaderMemory) -> Turn:
    return Turn(
        question=held or None,
        answer=message.text,
        speaker=message.name or None,
        tool=False,
        delivered=memory.behaviour,
        at=_time(memory),
        tokens=memory.tokens,
    )


def _result(result: Result, message: Message, held: str, memory: ReaderMemory, *, last: bool) -> Turn:
    opened = _matching_call(result, message.name, memory.calls)
    return Turn(
        question=opened.call.text if opened else held or None,
        answer=_within_limit("\n".join(filter(None, (result.text, message.text if last else "")))),
        speaker=opened.call.name if opened else message.name or "tool",
        tool=True,
        # Every result has a call for its question, but the agent spoke only once for all of them.
        delivered=memory.behaviour or (None if memory.spoken else NOTHING_DELIVERED),
        waiting=opened.waiting if opened else None,
        at=_time(memory),
        tokens=memory.tokens,
    )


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
