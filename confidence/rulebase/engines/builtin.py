"""The engine that needs nothing installed."""

from __future__ import annotations

from collections.abc import Sequence

from ..conditions import supporting_dimensions
from ..model import RuleSet
from ..state import State
from .protocol import Matches, marks


class Builtin:
    """Evaluates each condition as it was written."""

    def __init__(self, rules: RuleSet):
        self._conditions = rules.conditions
        self._needed = [rules.needed(name) for name in rules.behaviours]

    def match(self, state: State, key: tuple[int, ...]) -> Matches:
        spoken = (supporting_dimensions(condition, state) for condition in self._conditions)
        return sum([marks(index, each) for index, each in enumerate(spoken) if each is not None])

    def converge(self, agreeing: Sequence[int]) -> list[int]:
        return [index for index, needed in enumerate(self._needed) if agreeing[index] >= needed]
