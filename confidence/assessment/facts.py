"""The facts, beside the assessed values, that are computed from a conversation for the rules to test."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..domain.text import ReadTurn
from .tracking.ledger import Ledger


@dataclass(slots=True)
class Counters:
    """What those facts need to remember. `runtime.state_format` says how it is saved."""

    said: list[str] = field(default_factory=list)  # on the latest turn
    answered_by: str | None = None

    def count(self, read: ReadTurn) -> None:
        turn = read.turn
        self.said = sorted(read.text.said)
        answered = turn.answer is not None or turn.tool is not None or self.said
        self.answered_by = "tool" if read.tool else "user" if answered else None


def of(turn: int, counters: Counters, ledger: Ledger) -> dict[str, str | int]:
    """A fact that is left out is undetermined."""
    facts: dict[str, str | int | None] = {
        "turn": turn,
        "open_unknowns": ledger.open_unknowns,
        "contested_areas": ledger.contested_areas,
        "answered_by": counters.answered_by,
    }
    return {name: value for name, value in facts.items() if value is not None}
