"""Everything that decides a turn, taken together so that a reload cannot split it."""

from __future__ import annotations

from dataclasses import dataclass

from ..readers.protocol import TurnReader
from ..rulebase.engines.evaluator import Evaluator
from ..rulebase.model import RuleSet
from ..selection.strategy import Strategy


@dataclass(frozen=True, slots=True)
class Policy:
    evaluator: Evaluator
    strategy: Strategy
    reader: TurnReader

    @property
    def rules(self) -> RuleSet:
        return self.evaluator.rules
