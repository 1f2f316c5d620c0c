"""What `priority` selects, in every state at once. Property tests hold it to the real selector.

A number that differs from state to state is a list of sets, one for each binary digit, lowest first. Sums
and comparisons then cost a few operations a digit, however many different weights there are.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise, zip_longest
from math import gcd

from ...domain.vocabulary import DIMENSIONS
from ...rulebase.conditions import All, AnyOf, Condition, Test, branches, tests
from ...rulebase.model import WEIGHT_PLACES, Rule
from ...support.cache import BoundedCache
from .space import Each, Formula, NoneOf, Space, View, union

Number = list[int]
Outcome = tuple[str, str | None]  # a behaviour and its companion
_TALLIES = 512  # remembered


@dataclass(frozen=True, slots=True)
class Pattern:
    """The rules of one weight that press for one behaviour, with one companion."""

    weight: float
    behaviour: str
    companion: str | None
    rules: tuple[Rule, ...]
    when: Formula


def by_dimension(condition: Condition) -> dict[str, Condition]:
    """For each dimension, where a condition holds and speaks for it."""
    spoken = {test.speaks_for for test in tests(condition)}
    ways = branches(condition)
    found = {}
    for dimension in filter(spoken.__contains__, DIMENSIONS):
        own = [way for way in ways if any(test.speaks_for == dimension for test in way)]
        found[dimension] = condition if len(own) == len(ways) else AnyOf(tuple(map(All, own)))
    return found


class SymbolicPriority:
    def __init__(self, space: Space):
        self.space = space
        rules = space.rules
        self.vetoes: dict[str, list[Rule]] = {name: [] for name in rules.behaviours}
        for rule in rules.rules:
            for name in rule.forbids:
                self.vetoes[name].append(rule)
        self.eligible: dict[str, Formula] = {}
        for name, each in rules.behaviours.items():
            forbidden = space.some(rule.when for rule in self.vetoes[name])
            self.eligible[name] = Each(
                (NoneOf((each.cooling,)), each.availability, each.requires, NoneOf((forbidden,)))
            )
        self.patterns = self._patterns()
        self._stable = [name for name, behaviour in rules.behaviours.items() if behaviour.stable]
        self._votes = self._ballots()
        self._depends = {
            name: tuple(frozenset().union(*[space.outer_tests(when) for each in votes for _, when in each]))
            for name, votes in self._votes.items()
        }
        self._tallies: BoundedCache[object, tuple[Number, int]] = BoundedCache(_TALLIES)

    def _patterns(self) -> list[Pattern]:
        """In order of precedence."""
        order = {name: index for index, name in enumerate(self.space.rules.behaviours)}
        pressed = [(rule, name) for rule in self.space.rules.rules for name in rule.presses]
        pressed.sort(key=lambda pair: (-pair[0].weight, order[pair[1]], not pair[0].companion, pair[0].id))
        patterns = []
        for alike, pairs in groupby(pressed, lambda pair: (pair[0].weight, pair[1], pair[0].companion)):
            rules = tuple([rule for rule, _ in pairs])
            patterns.append(Pattern(*alike, rules, self.space.some(rule.when for rule in rules)))
        return patterns

    def _ballots(self) -> dict[str, list[list[tuple[int, Formula]]]]:
        """For each behaviour and each dimension: whole weights, heaviest first, and where each is cast."""
        supporting = [rule for rule in self.space.rules.rules if rule.supports]
        whole = [round(rule.weight * 10**WEIGHT_PLACES) for rule in supporting]
        unit = gcd(*whole)
        cast: dict[str, dict[str, dict[int, list[Formula]]]] = {
            name: {} for name in self.space.rules.behaviours
        }
        for rule, weight in zip(supporting, whole, strict=True):
            for dimension, when in by_dimension(rule.when).items():
                for name in rule.supports:
                    cast[name].setdefault(dimension, {}).setdefault(weight // unit, []).append(when)
        return {
            name: [
                [(w, self.space.some(each[w])) for w in sorted(each, reverse=True)] for each in votes.values()
            ]
            for name, votes in cast.items()
        }

    def helping(self, behaviour: str) -> Iterator[Formula]:
        """The formulas that can only improve a behaviour's signals by holding."""
        yield self.eligible[behaviour]
        yield from (pattern.when for pattern in self.patterns if pattern.behaviour == behaviour)
        yield from (when for votes in self._votes[behaviour] for _, when in votes)

    def selections(self, view: View, favoured: str | None = None) -> dict[Outcome, int]:
        """The states that each outcome takes.

        Open tests go the way of the `favoured` behaviour and against all others, so its states are then an
        upper bound.
        """
        taken: dict[Outcome, int] = {}
        left = self.space.full
        eligible = {name: view.where(each, possibly=name == favoured) for name, each in self.eligible.items()}

        def take(outcome: Outcome, states: int) -> None:
            nonlocal left
            if states:
                taken[outcome] = taken[outcome] | states if outcome in taken else states
                left ^= states

        for pattern in self.patterns:
            name = pattern.behaviour
            if eligible[name] and (states := view.where(pattern.when, possibly=name == favoured) & left):
                states &= eligible[name]
                accompanied = states & eligible[pattern.companion] if pattern.companion else 0
                take((name, pattern.companion), accompanied)
                take((name, None), states ^ accompanied)
        tallies = {
            name: self._tally(name, view, name == favoured) for name in eligible if eligible[name] and left
        }
        converging = {name: eligible[name] & enough & left for name, (_, enough) in tallies.items()}
        for tier in (converging, {name: eligible[name] for name in self._stable}):
            running = {name: still for name, states in tier.items() if (still := states & left)}
            for name, states in _strongest(running, {name: tallies[name][0] for name in running}).items():
                take((name, None), states & left)
        return taken

    def _tally(self, name: str, view: View, possibly: bool) -> tuple[Number, int]:
        """The strength of a behaviour's votes, and where enough dimensions agree."""
        depends: tuple[Test, ...] = self._depends[name]
        key = (name, possibly and bool(depends), tuple(map(view.answer, depends)))
        if (found := self._tallies.get(key)) is None:
            strength: Number = []
            agreeing = [self.space.full] + [0] * self.space.rules.needed(name)  # at least so many
            for votes in self._votes[name]:
                heaviest, spoken = [0] * votes[0][0].bit_length(), 0
                for weight, when in votes:
                    before, spoken = spoken, spoken | view.where(when, possibly=possibly)
                    if new := spoken ^ before:
                        heaviest = [s | new if weight >> digit & 1 else s for digit, s in enumerate(heaviest)]
                strength = _sum(strength, heaviest)
                agreeing[1:] = [more | fewer & spoken for fewer, more in pairwise(agreeing)]
            found = self._tallies.keep(key, (strength, agreeing[-1]))
        return found


def _sum(first: Number, second: Number) -> Number:
    digits, carry = [], 0
    for a, b in zip_longest(first, second, fillvalue=0):
        odd = a ^ b
        digits.append(odd ^ carry)
        carry = a & b | odd & carry
    return [*digits, carry] if carry else digits


def _strongest(running: dict[str, int], strengths: dict[str, Number]) -> dict[str, int]:
    """Narrows each runner's states to those where no other is stronger."""
    for digit in reversed(range(max(map(len, strengths.values()), default=0))):
        high = {
            name: s & strengths[name][digit] for name, s in running.items() if digit < len(strengths[name])
        }
        if anyone := union(high.values()):
            narrowed = {
                name: states ^ states & anyone ^ high.get(name, 0) for name, states in running.items()
            }
            running = {name: states for name, states in narrowed.items() if states}
    return running
