"""Finds a history of deliveries on which given tests come out as wanted, or shows that none can exist.

Tests on deliveries are not independent, since a turn holds one delivery at most. The windows that they
name cut the past into stretches, and only the number of each behaviour in each stretch matters; apart from
the latest delivery, which `last_behaviour` can see.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, pairwise
from math import inf

from ...domain.vocabulary import NOTHING_DELIVERED
from ...rulebase.conditions import Test
from ...rulebase.state import Count, State
from ...rulebase.typed_state import Timeline, set_deliveries
from . import TooHard

Placed = tuple[tuple[int, str], ...]  # deliveries, as a stretch (0 is the latest) and a behaviour
_EFFORT = 20_000  # histories tried for one question


def is_of_deliveries(test: Test) -> bool:
    return test.quantity.fact in ("delivered", "last_behaviour")


def realise(wanted: Mapping[Test, bool], behaviours: Iterable[str]) -> Timeline | None:
    puzzle = _Solver(wanted)
    found = puzzle.grown(())
    if found is None or puzzle.in_order(found):
        return found
    for latest, more in puzzle.endings(behaviours):
        if (found := puzzle.grown(latest, more=more)) is not None:
            return found
    return None


class _Solver:
    def __init__(self, wanted: Mapping[Test, bool]):
        counts = [(t.quantity, t, want) for t, want in wanted.items() if isinstance(t.quantity, Count)]
        self._order = {test: want for test, want in wanted.items() if not isinstance(test.quantity, Count)}
        self._ends = sorted({count.within for count, _, _ in counts if count.within})
        self._room = [end - start for start, end in pairwise([0, *self._ends, inf])]
        # Short windows first: they have the least room. Each goes with the number of stretches in it.
        self._counts = [
            (count.behaviours, bisect_left(self._ends, count.within or inf) + 1, test, want)
            for count, test, want in sorted(counts, key=lambda each: each[0].within or inf)
        ]
        self._effort = _EFFORT

    def in_order(self, timeline: Timeline) -> bool:
        state = State()
        set_deliveries(state, timeline)
        return all(test.accepts(test.quantity.of(state)) == want for test, want in self._order.items())

    def endings(self, behaviours: Iterable[str]) -> Iterator[tuple[Placed, bool]]:
        """The ways in which a history may end, latest first, and whether anything may come before."""
        named = [names for names, *_ in self._counts] + [test.values for test in self._order]
        unlike = {tuple([name in names for names in named]): name for name in reversed(list(behaviours))}
        if self.in_order([]):
            yield (), False
        for name in unlike.values():
            if self.in_order([(name, 1)]):
                yield from ((((stretch, name),), True) for stretch in range(len(self._room)))

    def grown(self, latest: Placed, *, more: bool = True) -> Timeline | None:
        """Adds earlier deliveries to `latest`, one at a time, each to mend a count that is too low."""
        first = latest[-1][0] if latest else 0
        waiting: list[Placed] = [()]
        tried = set()
        while waiting:
            if (earlier := waiting.pop()) in tried:
                continue
            tried.add(earlier)
            self._effort -= 1
            if self._effort < 0:
                raise TooHard
            additions = self._additions(latest + earlier, first)
            if additions is None:
                return self._timeline(latest + earlier)
            if more:
                waiting += [tuple(sorted((*earlier, added))) for added in reversed(additions)]
        return None

    def _additions(self, placed: Placed, first: int) -> list[tuple[int, str]] | None:
        """The deliveries that would help the first unmet test: None if all are met, none if one cannot be."""
        room = self._room.copy()
        for stretch, _ in placed:
            room[stretch] -= 1
        if min(room) < 0:
            return []
        additions = None
        for names, reach, test, want in self._counts:
            count = sum([stretch < reach and name in names for stretch, name in placed])
            if test.accepts(count) == want:
                continue
            turning_points = (test.least or 0, (test.most or 0) + 1)
            enough = [n for n in turning_points if n > count and test.accepts(n) == want]
            if not enough or min(enough) - count > sum(room[first:reach]):
                return []
            if additions is None:
                additions = [(at, name) for at in range(first, reach) if room[at] for name in sorted(names)]
        return additions

    def _timeline(self, placed: Placed) -> Timeline:
        backwards: list[tuple[str, int]] = []
        turns = 0
        for (stretch, name), alike in groupby(placed):
            if stretch and turns < (start := self._ends[stretch - 1]):
                backwards.append((NOTHING_DELIVERED, start - turns))
                turns = start
            backwards.append((name, len(list(alike))))
            turns += backwards[-1][1]
        return tuple(reversed(backwards))
