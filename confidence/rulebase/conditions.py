"""Conditions as data, with every `not` pushed down to the single tests.

That form gives the three-valued logic for free: an undetermined fact fails a test and its negation alike.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, product
from math import prod

from ..domain.vocabulary import DIMENSIONS, UNDETERMINED
from ..support.wording import counted, listed
from .state import Count, Heard, Measured, Previous, Quantity, Run, State, plain, within


@dataclass(frozen=True, slots=True)
class Test:
    """A quantity is one of `values`, or is a number within the bounds."""

    __test__ = False  # not one for pytest to collect

    quantity: Quantity
    values: frozenset[Measured] = frozenset()
    least: float | None = None
    most: float | None = None
    negated: bool = False

    def accepts(self, value: Measured) -> bool:
        if value == UNDETERMINED:
            return value in self.values and not self.negated
        if self.values or isinstance(value, str):
            return (value in self.values) != self.negated
        return within(value, self.least, self.most) != self.negated

    @property
    def is_heard_now(self) -> bool:
        """Whether it is the plain `said: CUE`."""
        counts = isinstance(self.quantity, Heard) and self.quantity.within == 1
        return counts and (self.least, self.most) == (1, None)

    @property
    def speaks_for(self) -> str | None:
        return self.quantity.fact if self.quantity.fact in DIMENSIONS and not self.negated else None


@dataclass(frozen=True, slots=True)
class All:
    parts: tuple[Condition, ...]


@dataclass(frozen=True, slots=True)
class AnyOf:
    parts: tuple[Condition, ...]


Condition = Test | All | AnyOf
ALWAYS = All(())
NEVER = AnyOf(())


def joined(kind: type[All] | type[AnyOf], parts: Iterable[Condition]) -> Condition:
    """`parts` under one `all` or `any`, without needless nesting."""
    flat = tuple(chain.from_iterable(part.parts if isinstance(part, kind) else (part,) for part in parts))
    return flat[0] if len(flat) == 1 else kind(flat)


def tests(condition: Condition) -> Iterator[Test]:
    if isinstance(condition, Test):
        yield condition
    else:
        for part in condition.parts:
            yield from tests(part)


def supporting_dimensions(condition: Condition, state: State) -> frozenset[str] | None:
    """The dimensions that a condition speaks for where it holds; None where it does not."""
    if isinstance(condition, Test):
        if not condition.accepts(condition.quantity.of(state)):
            return None
        return frozenset([condition.quantity.fact] if condition.speaks_for else [])
    held = []
    for part in condition.parts:
        if (spoken := supporting_dimensions(part, state)) is not None:
            held.append(spoken)
        elif isinstance(condition, All):
            return None
    return frozenset().union(*held) if held or isinstance(condition, All) else None


def expanded_size(condition: Condition) -> tuple[int, int]:
    """How many branches there are, and the tests in the longest, found without expanding them."""
    if isinstance(condition, Test):
        return 1, 1
    sizes = [expanded_size(part) for part in condition.parts]
    if isinstance(condition, AnyOf):
        return sum([count for count, _ in sizes]), max([length for _, length in sizes], default=0)
    return prod([count for count, _ in sizes]), sum([length for _, length in sizes])


def branches(condition: Condition) -> list[tuple[Test, ...]]:
    """The ways in which a condition can hold, each a list of tests that must all pass."""
    if isinstance(condition, Test):
        return [(condition,)]
    if isinstance(condition, AnyOf):
        return [branch for part in condition.parts for branch in branches(part)]
    return [tuple(chain.from_iterable(chosen)) for chosen in product(*map(branches, condition.parts))]


def ordered(values: Iterable[Measured]) -> list[Measured]:
    return sorted(map(plain, values), key=lambda value: (isinstance(value, str), value))


def in_words(condition: Condition, nested: bool = False) -> str:
    """`progress is stalled or looping and phase is not orienting`."""
    if isinstance(condition, Test):
        return _test_in_words(condition)
    if not condition.parts:
        return "always" if isinstance(condition, All) else "never"
    words = (" and " if isinstance(condition, All) else ", or ").join(
        in_words(part, nested=True) for part in condition.parts
    )
    return f"({words})" if nested else words


def verb_of(quantity: Count | Heard) -> str:
    if isinstance(quantity, Count):
        return "delivered"
    return "heard" if quantity.built_in == "said" else "flagged"


def _wanted_in_words(wanted: Test | Run) -> str:
    bounds = [
        f"{words} {plain(n)}"
        for words, n in (("at least", wanted.least), ("at most", wanted.most))
        if n is not None
    ]
    return listed(map(str, ordered(wanted.values)), "or") if wanted.values else listed(bounds)


def _test_in_words(test: Test) -> str:
    quantity, no = test.quantity, " not" if test.negated else ""
    wanted = _wanted_in_words(test)
    if isinstance(quantity, Run):
        turns = counted(int(test.least or 1), "turn")
        return f"{quantity.fact} has{no} been {_wanted_in_words(quantity)} for {turns}"
    if isinstance(quantity, Heard) and test.is_heard_now:
        return f"{listed(sorted(quantity.cues), 'or')} is{no} {verb_of(quantity)}"
    if isinstance(quantity, Count | Heard):
        names, verb = quantity.behaviours if isinstance(quantity, Count) else quantity.cues, verb_of(quantity)
        lately = f" in the last {counted(quantity.within, 'turn')}" if quantity.within else ""
        often = f"{no} {verb} {wanted} times"
        if (test.least, test.most) in ((1, None), (None, 0)):
            often = f"{' not' if test.negated == bool(test.least) else ''} {verb}"
        return f"{listed(sorted(names), 'or')} was{often}{lately}"
    if isinstance(quantity, Previous):
        return f"{quantity.fact} was{no} {wanted} the turn before"
    return f"{quantity.fact} is{no} {wanted}"
