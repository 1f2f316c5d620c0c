"""What a dimension is given to look at."""

from __future__ import annotations

from dataclasses import dataclass, field

from .ledger import Ledger
from .memory import NO_CHANGES, Ids, Memory, TurnRecord


class Window:
    """Some turns in a row, with their movements put together. `ItemChanges` says what each kind is."""

    facts: Ids = ()
    insights: Ids = ()
    syntheses: Ids = ()
    details: Ids = ()  # the insights that go deeper into one finding
    firmed: Ids = ()
    setbacks: Ids = ()
    withdrawn: Ids = ()
    opened: Ids = ()
    reopened: Ids = ()
    closed: Ids = ()
    sharpened: Ids = ()
    clashes: Ids = ()
    reconciled: Ids = ()
    areas: Ids = ()

    def __init__(self, window: list[TurnRecord]):
        self.window = window
        advance = settled = 0.0
        for seen in window:
            advance += seen.advance
            if (moved := seen.changes) is NO_CHANGES:
                continue
            settled += moved.settled
            self.facts += moved.facts
            self.opened += moved.opened
            self.closed += moved.closed
            if moved.firmed or moved.areas:
                self.firmed += moved.firmed
                self.areas += moved.areas
            if moved.insights:
                self.insights += moved.insights
                self.syntheses += moved.syntheses
                drawn_together = set(moved.syntheses)
                self.details += tuple(
                    [id for id in moved.insights if moved.depth and id not in drawn_together]
                )
            if moved.setbacks or moved.withdrawn or moved.clashes or moved.reconciled:
                self.setbacks += moved.setbacks
                self.withdrawn += moved.withdrawn
                self.clashes += moved.clashes
                self.reconciled += moved.reconciled
            if moved.reopened or moved.sharpened:
                self.reopened += moved.reopened
                self.sharpened += moved.sharpened
        self.advance = advance / (len(window) or 1)  # both a turn
        self.settled = settled / (len(window) or 1)

    @property
    def turns(self) -> list[int]:
        return [seen.turn for seen in self.window]


@dataclass(slots=True)
class View:
    memory: Memory
    ledger: Ledger
    now: TurnRecord
    active: list[TurnRecord]  # the remembered turns, without asides
    _windows: dict[int, Window] = field(default_factory=dict)

    def lately(self, turns: int) -> Window:
        """The last few active turns. Dimensions whose windows are of one length share the work."""
        if (found := self._windows.get(turns)) is None:
            found = self._windows[turns] = Window(self.active[-turns:])
        return found

    def trust(self, text_trust: float) -> float:
        return text_trust if self.now.from_text else 1.0
