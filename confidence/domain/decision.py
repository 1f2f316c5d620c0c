"""The answer for one turn, with everything that led to it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from .assessment import About, Assessment
from .readiness import Readiness

Basis = Literal["pattern", "convergence", "steady", "blocked", "uncertain"]


@dataclass(slots=True)
class Decision:
    """`guidance` is for the facilitator and holds no user's text. `say` is a line for the user, and may."""

    conversation_id: str
    turn: int
    behaviour: str
    companion: str | None
    basis: Basis
    reason: str
    guidance: str
    say: str | None
    about: About | None
    warnings: list[str]
    strategy: str
    propensity: float | None
    rules_revision: str
    engine: str
    assessment: Assessment
    readiness: Readiness

    def to_dict(self) -> dict[str, Any]:
        return {
            "conversation_id": self.conversation_id,
            "turn": self.turn,
            "behaviour": self.behaviour,
            "companion": self.companion,
            "basis": self.basis,
            "reason": self.reason,
            "guidance": self.guidance,
            "say": self.say,
            "about": {"id": self.about.id, "text": self.about.text} if self.about else None,
            "warnings": list(self.warnings),
            "strategy": self.strategy,
            "propensity": self.propensity,
            "rules_revision": self.rules_revision,
            "engine": self.engine,
            "assessment": self.assessment.to_dict(),
            "readiness": self.readiness.to_dict(),
        }
