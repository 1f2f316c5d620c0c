"""What a decision records of the experiment that it was made in."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any

from ..domain.decision import Decision


@dataclass(slots=True)
class Shadow:
    """What a shadow arm would have chosen. It was not delivered."""

    behaviour: str
    companion: str | None
    propensity: float | None
    rules_revision: str


@dataclass(slots=True)
class Exposure:
    """`arm` is null outside the experiment. Where `deliver` is false, the host does as it did before."""

    name: str
    arm: str | None
    definition_hash: str
    unit: str
    deliver: bool
    stuck: bool  # by the control's thresholds, as `share_stuck` counts it
    shadow: dict[str, Shadow] = field(default_factory=dict)


@dataclass(slots=True)
class ExperimentDecision(Decision):
    """`experiment` is null only for a decision that was stored while no experiment ran."""

    experiment: Exposure | None = None

    def to_dict(self) -> dict[str, Any]:
        return Decision.to_dict(self) | {"experiment": asdict(self.experiment) if self.experiment else None}
