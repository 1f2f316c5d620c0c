"""Conditions as sets of states.

As many axes as fit are *laid out*: each combination of their cases is one bit. The others are *outer*. A
`View` settles some or all of the tests on outer axes, and gives each formula as a set of the bits.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from random import Random

from ...rulebase.conditions import All, AnyOf, Condition, Test
from ...rulebase.model import RuleSet
from ...rulebase.state import State
from ...rulebase.typed_state import TOGETHER
from . import CUE_AXIS
from .axes import DELIVERED, Axis, axis_of, put, tests_by_axis

_BITS = 1 << 19  # in one set: 64 KB, on which an operation takes a few microseconds
_BITS_IN_ALL = 1 << 30  # with a set for each rule


@dataclass(frozen=True, slots=True, eq=False)
class Each:
    parts: tuple[Formula, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Some:
    parts: tuple[Formula, ...]


@dataclass(frozen=True, slots=True, eq=False)
class NoneOf:
    """Unlike a rule's `not`, this holds wherever its parts do not, undetermined facts or no."""

    parts: tuple[Formula, ...]


Formula = Condition | Each | Some | NoneOf


@dataclass(frozen=True)
class Layout:
    axes: dict[str, Axis]  # by normalised name
    columns: dict[str, list[int]]  # for each axis that is laid out: the states with each of its cases
    full: int

    @cached_property
    def shared(self) -> dict[str, str]:
        """As `shared_axes` gave it, when the axes were made."""
        parts = [(key, *key.partition(CUE_AXIS)) for key in self.axes if CUE_AXIS in key]
        return {fact + mark + cue: key for key, fact, mark, cues in parts for cue in cues.split(TOGETHER)}

    @property
    def outer(self) -> list[str]:
        return [key for key in self.axes if key not in self.columns]

    def cases_at(self, bit: int) -> dict[str, int]:
        """The case of each laid-out axis in one state, which is given as a set."""
        return {
            key: next(index for index, states in enumerate(column) if states & bit)
            for key, column in self.columns.items()
        }


def grid(axes: Sequence[Axis], rules: int) -> Layout:
    size, strides = 1, {}
    for axis in axes:
        if axis.name != DELIVERED and size * len(axis.cases) <= min(_BITS, _BITS_IN_ALL // (rules + 1)):
            strides[axis] = size
            size *= len(axis.cases)
    full, columns = (1 << size) - 1, {}
    for axis, stride in strides.items():
        first, length = (1 << stride) - 1, stride * len(axis.cases)
        while length < size:
            first |= first << length
            length *= 2
        columns[axis.key] = [(first & full) << index * stride for index in range(len(axis.cases))]
    return Layout({axis.key: axis for axis in axes}, columns, full)


def sample(axes: Sequence[Axis], size: int) -> Layout:
    """Each bit is a state drawn at random, the same on every run. No axis is outer."""
    random, columns = Random(0), {}
    for axis in axes:
        marks = [bytearray(size // 8 + 1) for _ in axis.cases]
        for bit, case in enumerate(random.choices(marks, k=size)):
            case[bit >> 3] |= 1 << (bit & 7)
        columns[axis.key] = [int.from_bytes(case, "little") for case in marks]
    return Layout({axis.key: axis for axis in axes}, columns, (1 << size) - 1)


class Space:
    """A layout as one rule set reads it. Formulas are remembered by identity, and kept alive for that."""

    def __init__(self, layout: Layout, rules: RuleSet, also: Iterable[Condition] = ()):
        self.layout = layout
        self.rules = rules
        self.tests = tests_by_axis((*rules.conditions, *also), layout.shared)
        self.full = layout.full
        self._states: dict[str, list[State]] = {}
        self._passing: dict[Test, tuple[str, int]] = {}
        self._outer: dict[int, tuple[Formula, frozenset[Test]]] = {}
        self.settled: dict[object, int] = {}  # the sets that are the same in every view

    def passing(self, test: Test) -> tuple[str, int]:
        """A test's axis, and the cases that pass it, as a bit mask."""
        if (found := self._passing.get(test)) is None:
            key = axis_of(test, self.layout.shared)
            if key not in self._states:
                axis = self.layout.axes[key]
                self._states[key] = [put(State(), axis.name, case, self.rules) for case in axis.cases]
            passed = [test.accepts(test.quantity.of(state)) for state in self._states[key]]
            found = self._passing[test] = key, sum([passes << index for index, passes in enumerate(passed)])
        return found

    def laid_out(self, test: Test) -> int:
        if (found := self.settled.get(test)) is None:
            key, cases = self.passing(test)
            column = self.layout.columns[key]
            found = self.settled[test] = union(each for at, each in enumerate(column) if cases >> at & 1)
        return found

    def outer_tests(self, formula: Formula) -> frozenset[Test]:
        if (found := self._outer.get(id(formula))) is None:
            if isinstance(formula, Test):
                tests = frozenset(
                    [] if axis_of(formula, self.layout.shared) in self.layout.columns else [formula]
                )
            else:
                tests = frozenset().union(*map(self.outer_tests, formula.parts))
            found = self._outer[id(formula)] = formula, tests
        return found[1]

    def some(self, parts: Iterable[Formula]) -> Formula:
        """Any of `parts`, grouped so that a new view has as little as possible to work out again."""
        groups: dict[frozenset[Test], list[Formula]] = {}
        for part in parts:
            groups.setdefault(self.outer_tests(part), []).append(part)
        merged = [group[0] if len(group) == 1 else Some(tuple(group)) for group in groups.values()]
        return merged[0] if len(merged) == 1 else Some(tuple(merged))


class View:
    """`answer` settles a test on an outer axis, or leaves it open with None."""

    def __init__(self, space: Space, answer: Callable[[Test], bool | None], *, exact: bool):
        self.space = space
        self.answer = answer
        self._sure: dict[object, int] = {}
        self._possible = self._sure if exact else {}

    def where(self, formula: Formula, *, possibly: bool = False) -> int:
        """Where a formula holds however the open tests come out; with `possibly`, where it may."""
        space = self.space
        outer = space.outer_tests(formula)
        if isinstance(formula, Test):
            if not outer:
                return space.laid_out(formula)
            answer = self.answer(formula)
            return space.full if (possibly if answer is None else answer) else 0
        known = space.settled if not outer else self._possible if possibly else self._sure
        if (found := known.get(id(formula))) is None:
            found = known[id(formula)] = self.work_out(formula, possibly=possibly)
        return found

    def work_out(self, formula: All | AnyOf | Each | Some | NoneOf, *, possibly: bool = False) -> int:
        """As `where`, for a formula that is asked about once and not worth remembering."""
        full = self.space.full
        if isinstance(formula, NoneOf):
            found = union(self.where(part, possibly=not possibly) for part in formula.parts)
            return full if not found else 0 if found is full else full ^ found
        if isinstance(formula, AnyOf | Some):
            return union(self.where(part, possibly=possibly) for part in formula.parts)
        found = full
        for part in formula.parts:
            if (states := self.where(part, possibly=possibly)) is not full:
                found = states if found is full else found & states
            if not found:
                break
        return found


def settled(space: Space, cases: dict[str, int]) -> View:
    """The view in which each outer axis has one of its cases."""

    def answer(test: Test) -> bool:
        key, passing = space.passing(test)
        return bool(passing >> cases[key] & 1)

    return View(space, answer, exact=True)


def union(sets: Iterable[int]) -> int:
    return reduce(or_, [states for states in sets if states] or [0])
