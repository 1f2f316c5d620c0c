"""The narrative's items as they stand now, each with the turn at which it last changed."""

from __future__ import annotations

from dataclasses import dataclass

from ...domain.narrative import (
    ContradictionStatus,
    CouldChange,
    FindingKind,
    FindingStatus,
    Importance,
    UnknownStatus,
)

# Severity, not only count: one critical unknown outweighs many that cannot change the decision.
_WEIGHTS = {"critical": 2.0, "material": 1.0, "peripheral": 0.25}


@dataclass(slots=True)
class HeldFinding:
    id: str
    text: str = ""
    kind: FindingKind = "claim"
    status: FindingStatus = "provisional"
    sources: tuple[str, ...] = ()
    area: str = ""
    rests_on: tuple[str, ...] = ()
    inferred: bool = False
    turn: int = 0
    goal: int = 0  # which of the conversation's goals it last changed under
    depth: int = 0  # the longest chain of findings beneath it

    @property
    def fallen(self) -> bool:
        return self.status in ("contradicted", "withdrawn")

    @property
    def untested(self) -> bool:
        return self.kind == "assumption" and self.status in ("provisional", "weakened")

    @property
    def connects(self) -> bool:
        return self.kind in ("connection", "conclusion") or bool(self.rests_on)

    @property
    def grade(self) -> str:
        """How much weight it can bear: `firm`, `thin` (one leg to stand on), `shaky`, or `gone`."""
        if self.status == "withdrawn":
            return "gone"
        if self.untested or self.status in ("weakened", "contradicted"):
            return "shaky"
        legs = len(self.sources) + bool(self.rests_on) + (self.status == "supported")
        return "firm" if legs > 1 else "thin" if legs else "shaky"


@dataclass(slots=True)
class HeldUnknown:
    id: str
    text: str = ""
    status: UnknownStatus = "open"
    importance: Importance = "material"
    area: str = ""
    could_change: CouldChange | None = None
    inferred: bool = False
    turn: int = 0

    @property
    def weight(self) -> float:
        return _WEIGHTS[self.importance]

    @property
    def remains(self) -> bool:
        return self.status in ("open", "needs_observation")


@dataclass(slots=True)
class HeldContradiction:
    id: str
    text: str = ""
    between: tuple[str, ...] = ()
    status: ContradictionStatus = "open"
    inferred: bool = False
    turn: int = 0
