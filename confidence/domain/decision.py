"""The answer for one turn, with everything that led to it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from .assessment import About, Assessment
from .readiness import Readiness

Basis = Literal["pattern", "convergence", "steady", "blocked", "uncertain"]
Action = Literal["continue", "stop", "hand_over"]
STEPPING_IN = ("pattern", "convergence")


@dataclass(slots=True)
class Decision:
    """`advice` is for a prompt: the `guidance` where it steps in, and otherwise empty.

    Neither holds a user's text. `say` is a line for the user, and may.
    """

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
    _: KW_ONLY
    said: list[str] = field(default_factory=list)
    steps_in: bool = False
    advice: str = ""
    action: Action = "continue"

    def to_dict(self) -> dict[str, Any]:
        return {
            "conversation_id": self.conversation_id,
            "turn": self.turn,
            "behaviour": self.behaviour,
            "companion": self.companion,
            "basis": self.basis,
            "reason": self.reason,
            "said": list(self.said),
            "steps_in": self.steps_in,
            "advice": self.advice,
            "action": self.action,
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


def completed(stored: Mapping[str, Any]) -> dict[str, Any]:
    """A stored decision, with the keys that the version which stored it did not have."""
    steps_in = stored["basis"] in STEPPING_IN and stored.get("experiment", {}).get("deliver", True)
    advice = stored["guidance"] if steps_in else ""
    return {"said": [], "steps_in": steps_in, "advice": advice, "action": "continue", **stored}
