"""Pairs chat messages into exchanges, for every reader.

The facilitator's messages are held until a reply arrives. Each user message or tool result then ends one.
"""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime
from itertools import takewhile
from typing import Any

from ..domain.measures import parse_time
from ..domain.narrative import Turn
from ..domain.vocabulary import NOTHING_DELIVERED
from ..language.logged_tools import action_in
from ..messages.model import Message, Result
from ..support import limits
from ..support.wording import clipped
from .memory import OpenCall, ReaderMemory
from .protocol import ITEMS, SPOKEN, Exchange, keys_of, overlaid

_OPEN_CALLS = 1000  # calls that never got a result are forgotten beyond this
_WARNINGS = 20  # on one turn
_CUT = "Messages that belong to one turn came to over 1 MB, so only the last 1 MB was read."


def pair(message: Message, memory: ReaderMemory, turns_so_far: int) -> list[Exchange]:
    """The exchanges that `message` ends. The message has been checked, so this cannot fail."""
    exchanges: list[Exchange] = []
    for piece in message.pieces:
        stated = keys_of(piece.stated) if piece.stated else {}
        _hold_measures(piece, stated, memory)
        if piece.is_reply:
            exchanges += _ended(piece, stated, memory, turns_so_far + len(exchanges))
        else:
            _hold(piece, stated, memory)
    return exchanges


def unread(steps: Iterable[Turn | Message]) -> list[str]:
    """Each warning that a conversation's messages give, even those after its last turn."""
    pieces = [piece for step in steps if isinstance(step, Message) for piece in step.pieces]
    found = [warning for piece in pieces for warning in piece.warnings]
    memory = ReaderMemory()
    for piece in pieces if any(piece.calls for piece in pieces) else ():
        if piece.role == "assistant":
            _hold_calls(piece, None, memory)
        for result in piece.whole_results():
            _matching_call(result, memory.calls)
        if piece.is_reply and not piece.results:
            found += _unanswered(memory.calls)
    return [*dict.fromkeys(found)]


def _ended(message: Message, stated: dict[str, Any], memory: ReaderMemory, before: int) -> list[Exchange]:
    results: list[Result | None] = [*message.whole_results()] if message.results else [None]
    exchanges = []
    for index, result in enumerate(results, 1):
        held = _within_limit("\n".join(memory.held), memory)
        turn = _result(result, held, memory) if result else _reply(message, held, memory)
        own, narration = overlaid(_held_keys(memory), stated), held if result else ""
        if (
            not result
            and "tool" not in own
            and (logged := action_in(held, message.text, as_before=memory.logs_tools))
        ):
            narration, memory.logs_tools = logged[0], True
            turn = turn.model_copy(
                update={"question": logged[1], "speaker": turn.speaker or "tool", "tool": True}
            )
        if index > 1:
            own.pop("delivered", None)
        if own and (spoken := {key: own[key] for key in SPOKEN if key in own}):  # a host may state these too
            turn = turn.model_copy(update=spoken)
        exchanges.append(Exchange(before + index, turn, True, narration, own, warnings=memory.warnings))
        memory.spoken, memory.held, memory.behaviour, memory.stated = False, [], None, {}
        memory.items, memory.tokens, memory.warnings = {}, None, []
    memory.at = None
    return exchanges


def _held_keys(memory: ReaderMemory) -> dict[str, Any]:
    """The turn keys that wait for the next turn."""
    if not memory.items:
        return memory.stated
    return overlaid(memory.stated, {kind: [*items.values()] for kind, items in memory.items.items()})


def _hold_measures(message: Message, stated: dict[str, Any], memory: ReaderMemory) -> None:
    if at := stated.pop("at", message.at):
        memory.at = parse_time(at).isoformat()
    if (tokens := stated.pop("tokens", message.tokens)) is not None:
        memory.tokens = min((memory.tokens or 0) + tokens, limits.LARGEST_NUMBER)
    if message.warnings:
        _warn(message.warnings, memory)


def _hold(message: Message, stated: dict[str, Any], memory: ReaderMemory) -> None:
    """What is held is added to in place, so that a message costs the same however many came before it."""
    for key, value in stated.items():
        if key in ITEMS:
            items = memory.items.setdefault(key, {})
            for item in value:
                items.setdefault(item["id"], {}).update(item)
        elif key == "facts":
            memory.stated.setdefault(key, {}).update(value)
        else:
            memory.stated[key] = value
    if message.role != "assistant":
        return
    memory.spoken = memory.spoken or bool(message.text.strip() or message.calls or message.attachments)
    memory.behaviour = message.behaviour or memory.behaviour
    if message.text.strip():
        memory.held.append(message.text)
    if message.calls:
        _hold_calls(message, stated.get("waiting"), memory)


def _hold_calls(message: Message, waiting: bool | None, memory: ReaderMemory) -> None:
    """A call that waited for approval is given again with its result, and is still one call."""
    known = {(each.call.id, each.call.text) for each in memory.calls if each.call.id}
    memory.calls += [OpenCall(call, waiting) for call in message.calls if (call.id, call.text) not in known]
    del memory.calls[:-_OPEN_CALLS]


def _warn(warnings: list[str], memory: ReaderMemory) -> None:
    memory.warnings = [*dict.fromkeys(memory.warnings + warnings)][:_WARNINGS]


def _within_limit(text: str, memory: ReaderMemory) -> str:
    """Several messages joined may pass the limit that each is under. The latest words are kept."""
    if not limits.too_long(text):
        return text
    _warn([_CUT], memory)
    return text.encode()[-limits.MESSAGE_BYTES :].decode(errors="ignore")


def _time(memory: ReaderMemory) -> datetime | None:
    """The reply's time or, if it gave none, that of the last message before it that did."""
    return parse_time(memory.at) if memory.at else None


def _reply(message: Message, held: str, memory: ReaderMemory) -> Turn:
    if memory.calls:
        _warn(_unanswered(memory.calls), memory)
    return Turn(
        question=held or None,
        answer=message.text,
        speaker=message.name or None,
        tool=False,
        attachments=[*message.attachments] or None,
        delivered=memory.behaviour,
        at=_time(memory),
        tokens=memory.tokens,
    )


def _unanswered(calls: list[OpenCall]) -> list[str]:
    """Each is reported once, and stays open in case its result is only late."""
    new = [*takewhile(lambda each: not each.reported, reversed(calls))][::-1]
    for each in new:
        each.reported = True
    return [f"A call to '{clipped(each.call.name)}' has no result, so it was not read." for each in new]


def _result(result: Result, held: str, memory: ReaderMemory) -> Turn:
    opened = _matching_call(result, memory.calls)
    return Turn(
        question=opened.call.text if opened else held or None,
        answer=_within_limit(result.text, memory),
        speaker=opened.call.name if opened else result.name or "tool",
        tool=True,
        failed=result.failed,
        attachments=[*result.attachments] or None,
        # Every result has a call for its question, but the agent spoke only once for all of them.
        delivered=memory.behaviour or (None if memory.spoken else NOTHING_DELIVERED),
        waiting=opened.waiting if opened else None,
        at=_time(memory),
        tokens=memory.tokens,
    )


def _matching_call(result: Result, calls: list[OpenCall]) -> OpenCall | None:
    """By id; where there are no ids, the oldest call of that name, or else the oldest."""
    for matches in (
        lambda call: result.call_id and call.id == result.call_id,
        lambda call: not (result.call_id and call.id) and call.name == result.name,
        lambda call: not (result.call_id and call.id),
    ):
        for index, opened in enumerate(calls):
            if matches(opened.call):
                return calls.pop(index)
    return None
