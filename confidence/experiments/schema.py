"""The experiment file as pydantic models, from which the schema that editors use is generated.

As with rule files, loading does not go through these.
"""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from ..rulebase.schema import Closed, Word
from .definition import MOST_ARMS, MOST_METRICS, Direction, Kind


class Strategy(BaseModel):
    """A selector's or reader's name, beside its own parameters."""

    model_config = ConfigDict(extra="allow")
    name: str


class Arm(Closed):
    weight: float = Field(0, ge=0, le=1, description="Its share of the traffic. The weights add up to 1.")
    rules: str = Field("default", description="A bundled pack, or a path from this file.")
    strategy: str | Strategy = "priority"
    reader: str | Strategy = Field("text", description="What reads its conversations. Not for a shadow arm.")
    deliver: bool = Field(True, description="False makes a holdout: the host does as it did before.")
    shadow: bool = Field(False, description="Log what it would choose in the other arms' conversations.")


class Metric(Closed):
    type: Kind
    missing: bool | float | Literal["yes", "no"] | None = Field(
        None, description="What a unit without a report counts as."
    )
    per_unit: Literal["mean", "sum"] = Field("mean", description="How a unit's numbers are combined.")
    description: str | None = None


class Aim(Closed):
    metric: str
    direction: Direction | None = Field(
        None, description="The better way. Built-in metrics have a usual one."
    )


class ExperimentFile(Closed):
    """An A/B test of rule packs and selection strategies."""

    format: Literal[1] = 1
    name: Word = Field(description="Also the seed of the assignment.")
    description: str | None = None
    arms: dict[str, Arm] = Field(min_length=2, max_length=MOST_ARMS, description="The first is the control.")
    coverage: float = Field(1, ge=0, le=1, description="The share of all traffic that takes part.")
    metrics: dict[str, Kind | Metric] | None = Field(
        None, max_length=MOST_METRICS, description="The outcomes that the host reports."
    )
    primary: str | Aim = Field("reached_sufficiency", description="The metric that decides.")
    guardrails: str | Aim | list[str | Aim] | None = Field(None, description="Metrics that must not worsen.")
    planned_sample_size: int | None = Field(None, ge=10, description="Units in all arms together.")
    outcome_window: str | None = Field(None, description="How long a unit is followed, as in `2 days`.")
