"""An experiment as its file declares it."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

from ..errors import Problem
from ..messages.transcript import parse_id
from ..rulebase.model import RuleSet
from .assignment import Assignment, Range, bucket, choose, ranges

FORMAT = 1
MOST_ARMS = 20
MOST_METRICS = 100
TEXT_READER: Mapping[str, Any] = {"name": "text"}

Kind = Literal["yes_no", "number"]
Direction = Literal["increase", "decrease"]


@dataclass(frozen=True, slots=True)
class Metric:
    name: str
    kind: Kind | None = None  # None: whichever the reports turn out to be
    missing: float | None = None  # what a unit without a report counts as, if the file says
    per_unit: Literal["mean", "sum"] = "mean"
    description: str = ""


@dataclass(frozen=True, slots=True)
class Aim:
    """A metric, and the way in which it is better for it to move."""

    metric: str
    direction: Direction


BUILT_IN = {
    metric.name: metric
    for metric in (
        Metric("reached_sufficiency", "yes_no", description="Enough came to be known to make the decision."),
        Metric("turns_taken", "number", description="Turns in a conversation."),
        Metric("share_stuck", "number", description="The share of turns that were stalled or looping."),
    )
}
USUAL_DIRECTION: dict[str, Direction] = {
    "reached_sufficiency": "increase",
    "turns_taken": "decrease",
    "share_stuck": "decrease",
}


@dataclass(frozen=True, slots=True)
class Arm:
    name: str
    weight: float
    reference: str  # its rules, as the file names them
    path: Path
    rules: RuleSet
    strategy: Mapping[str, Any]  # `name`, and any parameters
    deliver: bool = True
    shadow: bool = False
    reader: Mapping[str, Any] = field(default_factory=lambda: TEXT_READER)


@dataclass(frozen=True, eq=False)
class Definition:
    name: str
    arms: tuple[Arm, ...]
    description: str = ""
    coverage: float = 1.0
    metrics: Mapping[str, Metric] | None = None  # None: hosts may report under any name
    primary: Aim = field(default_factory=lambda: Aim("reached_sufficiency", "increase"))
    guardrails: tuple[Aim, ...] = ()
    planned: int | None = None
    window: float | None = None  # seconds
    warnings: tuple[Problem, ...] = ()

    @property
    def control(self) -> Arm:
        return self.arms[0]

    @cached_property
    def _ranges(self) -> list[Range]:
        return ranges([arm.weight for arm in self.arms], self.coverage)

    def assign(self, id: str | int) -> Assignment:
        id = parse_id(id)
        at = bucket(self.name, id)
        index = choose(at, self._ranges)
        return Assignment(id, at, None if index is None else self.arms[index].name)

    @cached_property
    def meaning(self) -> dict[str, Any]:
        """What is hashed and stored. The rules have revisions of their own, as they reload by themselves.

        A key added here must be left out where a file does not use it, or every running experiment changes.
        """
        return {
            "format": 1,  # of this record, not of the file
            "name": self.name,
            "coverage": self.coverage,
            "arms": [
                {
                    "name": arm.name,
                    "weight": arm.weight,
                    "rules": arm.reference,
                    "strategy": arm.strategy["name"],
                    "parameters": _digest(arm.strategy),  # they may hold a key, which no store should
                    "deliver": arm.deliver,
                    "shadow": arm.shadow,
                }
                | _reading(arm)
                for arm in self.arms
            ],
            "metrics": {
                name: [metric.kind, metric.missing, metric.per_unit]
                for name, metric in (self.metrics or {}).items()
            },
            "primary": [self.primary.metric, self.primary.direction],
            "guardrails": sorted([aim.metric, aim.direction] for aim in self.guardrails),
            "planned_sample_size": self.planned,
            "outcome_window": self.window,
        }

    @cached_property
    def hash(self) -> str:
        return _digest(self.meaning)


def _reading(arm: Arm) -> dict[str, Any]:
    """Nothing for the default reader, so that a file that names none keeps the hash that it has had."""
    if arm.reader == TEXT_READER:
        return {}
    return {
        "reader": arm.reader["name"],
        "parameters": _digest({"strategy": arm.strategy, "reader": arm.reader}),
    }


def _digest(data: Mapping[str, Any]) -> str:
    return sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]
