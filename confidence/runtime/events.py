"""One event a decision, for telemetry.

A decision is announced once, when it is given to a host: by a Conversation, by `Facilitator.decide`, or by
the store after its commit. Replayed turns, repeats, lost races, shadow arms and audits announce nothing.
Listeners serve the whole process, and are called in the thread and context that asked for the decision.
"""

from __future__ import annotations

from collections.abc import Callable
from time import time_ns
from typing import Literal, NamedTuple

from ..domain.decision import Decision
from . import tracing

Source = Literal["conversation", "decide", "store"]


class DecisionEvent(NamedTuple):
    """`decision` is the host's own, and may hold an id and a user's words: a listener picks what is safe."""

    decision: Decision
    source: Source
    started_ns: int  # since the epoch, as spans count it
    ended_ns: int


listeners: list[Callable[[DecisionEvent], object]] = []


def _trace(event: DecisionEvent) -> None:
    tracing.record(*event)


class PendingEvents:
    """Times one call's decisions as they are made, and holds them until the call has succeeded."""

    def __init__(self, source: Source):
        self._source = source
        # A copy, since another thread may add or remove one.
        self._listeners = (*listeners, _trace) if tracing.is_set_up() else tuple(listeners)
        self._pending: list[tuple[Callable[[], Decision], int, int]] = []
        self._since = time_ns()

    def add(self, decision: Decision) -> Decision:
        if self._listeners:
            self.add_later(lambda: decision)
        return decision

    def add_later(self, decision: Callable[[], Decision]) -> None:
        """For a caller that holds its decisions in a smaller form."""
        if self._listeners:
            started, self._since = self._since, time_ns()
            self._pending.append((decision, started, self._since))

    def announce(self) -> None:
        for decision, started, ended in self._pending:
            event = DecisionEvent(decision(), self._source, started, ended)
            for listener in self._listeners:
                try:
                    listener(event)
                except Exception as error:
                    import logging

                    # Its message is left out, as it may quote what someone said.
                    logging.getLogger("confidence").error("%r failed: %s", listener, type(error).__name__)
