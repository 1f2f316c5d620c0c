"""Goes through all the states, or through a sample of them where they are too many."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import log, prod

from ...rulebase.conditions import Condition
from ...rulebase.model import RuleSet
from ...rulebase.state import State
from .axes import axes
from .search import Origin
from .space import Layout, Space, grid, sample, settled
from .symbolic_priority import Outcome, SymbolicPriority

SAMPLE = 20_000  # a share is then within 0.7 of a point, 19 times in 20
_WORK = 300_000_000  # the states that are gone through one by one; those that no test tells apart count once
_NARROWEST = 100_000  # a smaller set of states is no quicker to work on


@dataclass(frozen=True, slots=True)
class Part:
    """What each rule set selects with the outer axes in one way, which stands for `times` ways."""

    outer: dict[str, int]
    times: int
    selections: list[dict[Outcome, int]]


class Census:
    def __init__(self, rule_sets: Sequence[RuleSet], also: Sequence[Condition] = ()):
        self._rule_sets, self._also = rule_sets, also
        every = axes(rule_sets, also)
        self.states = prod(len(axis.cases) for axis in every)
        size = sum(len(rules.rules) for rules in rule_sets)
        self._lay(grid(every, size))
        self.whole = self._choosers[0]  # never a sample, so it can be searched
        if self._too_much():
            # An axis whose cases are mostly alike wastes bits, so those that tests tell apart go first.
            told_apart = {axis: log(len(self._groups(axis.key))) / log(len(axis.cases) + 1) for axis in every}
            self._lay(grid(sorted(every, key=lambda axis: -told_apart[axis]), size))
        self.sampled = self._too_much()
        if self.sampled:
            self._lay(sample(every, SAMPLE))
        self.counted = SAMPLE if self.sampled else self.states

    def _lay(self, layout: Layout) -> None:
        spaces = [Space(layout, rules, self._also) for rules in self._rule_sets]
        self._choosers = [SymbolicPriority(space) for space in spaces]
        self._alike = {key: self._groups(key) for key in layout.outer}

    def _groups(self, key: str) -> list[list[int]]:
        """An axis's cases, with those together that no test tells apart."""
        spaces = [chooser.space for chooser in self._choosers]
        masks = [space.passing(test)[1] for space in spaces for test in space.tests.get(key, ())]
        groups: dict[tuple[int, ...], list[int]] = {}
        for case in range(len(spaces[0].layout.axes[key].cases)):
            groups.setdefault(tuple([mask >> case & 1 for mask in masks]), []).append(case)
        return list(groups.values())

    def _too_much(self) -> bool:
        bits = self._choosers[0].space.full.bit_length()
        return prod(map(len, self._alike.values())) * max(bits, _NARROWEST) > _WORK

    def parts(self) -> Iterator[Part]:
        for groups in product(*self._alike.values()):
            outer = {key: group[0] for key, group in zip(self._alike, groups, strict=True)}
            selections = [chooser.selections(settled(chooser.space, outer)) for chooser in self._choosers]
            yield Part(outer, prod(map(len, groups)), selections)

    @cached_property
    def origin(self) -> Origin:
        """The state in which nothing is known, from which examples are described."""
        return Origin([chooser.space for chooser in self._choosers], State())
