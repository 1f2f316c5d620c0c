"""Reduces a state to the distinctions that the rules make.

Each quantity that some condition measures has its values sorted into classes that no test tells apart. A
state is then a short tuple of small numbers: the key of the cache, and all that durable-rules is sent.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from math import inf, nextafter

from ...domain.vocabulary import UNDETERMINED
from ..conditions import Condition, Test, ordered, tests
from ..state import Count, Heard, Measured, Quantity, State, Value


def above(number: float) -> float:
    """The next number up. A fact that takes decimals has all its bounds as floats."""
    return nextafter(number, inf) if isinstance(number, float) else number + 1


class Classes:
    """The classes of one quantity. Class 0 is `undetermined`."""

    def __init__(self, quantity: Quantity, its_tests: Iterable[Test]):
        self.quantity = quantity
        words: set[Measured] = set()
        cuts: set[float] = set()  # where a stretch of numbers starts
        for test in its_tests:
            for value in test.values:
                if isinstance(value, str):
                    words.add(value)
                else:
                    cuts |= {value, above(value)}
            cuts |= {
                cut
                for cut in (test.least, None if test.most is None else above(test.most))
                if cut is not None
            }
        self.cuts = sorted(cuts)
        # Class 1 is every word that no test names, or every number below the first cut.
        rest: Measured = self.cuts[0] - 1 if self.cuts else ""
        self.examples: list[Measured] = [UNDETERMINED, rest, *self.cuts, *ordered(words - {UNDETERMINED})]
        self.of_word: dict[Measured, int] = {
            value: index for index, value in enumerate(self.examples) if isinstance(value, str)
        }

    def of(self, value: Measured) -> int:
        return self.of_word.get(value, 1) if isinstance(value, str) else 1 + bisect_right(self.cuts, value)

    def passing(self, test: Test) -> int:
        """The classes that pass a test, as a bit mask."""
        if test.values:
            mask = sum({1 << self.of(value) for value in test.values})
        else:
            first = 1 if test.least is None else self.of(test.least)
            last = len(self.examples) - 1 if test.most is None else self.of(test.most)
            mask = max(0, (2 << last) - (1 << first))
        return ((1 << len(self.examples)) - 2) & ~mask if test.negated else mask


class Classifier:
    def __init__(self, conditions: Iterable[Condition]):
        by_quantity: dict[Quantity, list[Test]] = {}
        for condition in conditions:
            for test in tests(condition):
                by_quantity.setdefault(test.quantity, []).append(test)
        self.classes = [Classes(quantity, its_tests) for quantity, its_tests in by_quantity.items()]
        self.position = {quantity: index for index, quantity in enumerate(by_quantity)}
        # This runs on every turn. Most quantities are a fact's word, or count what was never delivered.
        self._blank = [each.of(each.quantity.of(State())) for each in self.classes]
        self._words: list[tuple[int, str, dict[Measured, int]]] = []
        self._counts: dict[str, list[tuple[int, Classes]]] = {}
        self._heard: dict[str, dict[str, list[tuple[int, Classes, float]]]] = {}
        self._others: list[tuple[int, Classes]] = []
        for at, each in enumerate(self.classes):
            if isinstance(each.quantity, Count):
                for behaviour in each.quantity.folded:
                    self._counts.setdefault(behaviour, []).append((at, each))
            elif isinstance(each.quantity, Heard):
                by_cue = self._heard.setdefault(each.quantity.built_in, {})
                for cue in each.quantity.folded:
                    by_cue.setdefault(cue, []).append((at, each, each.quantity.within or inf))
            elif isinstance(each.quantity, Value) and not each.cuts:
                self._words.append((at, each.quantity.fact, each.of_word))
            else:
                self._others.append((at, each))

    def key(self, state: State) -> tuple[int, ...]:
        key, values = self._blank.copy(), state.values
        for at, fact, of_word in self._words:
            key[at] = of_word.get(values.get(fact, UNDETERMINED), 1)
        for at, each in self._others:
            key[at] = each.of(each.quantity.of(state))
        for behaviour in state.deliveries.keys() & self._counts.keys():
            for at, each in self._counts[behaviour]:
                key[at] = each.of(each.quantity.of(state))
        for fact, by_cue in self._heard.items():
            for cue, turns in state.heard.get(fact, {}).items():
                for at, each, within in by_cue.get(cue, ()):
                    if turns and state.now - turns[-1] < within:
                        key[at] = each.of(each.quantity.of(state))
        return tuple(key)
