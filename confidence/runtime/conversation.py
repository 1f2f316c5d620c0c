"""One conversation in progress."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ..domain.decision import Decision
from ..domain.narrative import Turn, parse_turn
from ..errors import InputError
from ..messages.parse import as_list, is_message, parse_message
from ..messages.transcript import Step, check_length, parse_each, turns_in
from ..support.threads import in_thread
from . import state_format
from .events import PendingEvents
from .peek import peek
from .policy import Policy
from .session import Session


class Conversation:
    """Made by `Facilitator.start` and `Facilitator.resume`. Calls from several threads take turns."""

    def __init__(self, session: Session, in_force: Callable[[], Policy]):
        self._session = session
        self._in_force = in_force
        self._lock = threading.RLock()

    @property
    def id(self) -> str:
        return self._session.state.id

    @property
    def turn(self) -> int:
        """How many turns it has had."""
        return self._session.turn

    def step(self, turn: Turn | Mapping[str, Any]) -> Decision:
        """Take one turn and decide. A turn that is refused changes nothing."""
        return self._advance([_checked(turn)])[0]

    def peek(self, turn: Turn | Mapping[str, Any]) -> Decision:
        """The decision that a turn would get. It changes nothing.

        With only `at`, it asks about a silence. With a tool call and no result, it asks about that call.
        """
        with self._lock:
            return peek(self._session, _checked(turn), self._in_force())[1]

    def feed(self, messages: Iterable[Any]) -> list[Decision]:
        """Take new chat messages, and give a decision for each turn that they end.

        A trailing assistant message is held for the next call. If one message is refused, none is taken.
        """
        return self._advance(parse_each(as_list(messages), parse_message))

    async def astep(self, turn: Turn | Mapping[str, Any]) -> Decision:
        return await in_thread(self.step, turn)

    async def apeek(self, turn: Turn | Mapping[str, Any]) -> Decision:
        return await in_thread(self.peek, turn)

    async def afeed(self, messages: Iterable[Any]) -> list[Decision]:
        return await in_thread(self.feed, messages)

    def to_json(self) -> str:
        """Everything that `Facilitator.resume` needs. The text is opaque, and later versions will read it."""
        with self._lock:
            return state_format.to_json(self._session.state)

    def _advance(self, steps: Iterable[Step]) -> list[Decision]:
        with self._lock:
            check_length(self.turn + turns_in(steps))
            events = PendingEvents("conversation")
            decisions = [events.add(each.decision) for each in self._session.run(steps, self._in_force())]
        events.announce()
        return decisions


def _checked(turn: Turn | Mapping[str, Any]) -> Turn:
    try:
        return parse_turn(turn)
    except InputError:
        if isinstance(turn, Mapping) and is_message(turn):
            raise InputError("this is a chat message, not a turn: pass messages to feed()") from None
        raise
