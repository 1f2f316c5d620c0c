"""Finds a state that meets a goal, near to a given one, or proves that there is none.

The laid-out axes are searched all at once. On the outer ones it tries the plainest cases first. If they
fail, and a bound says that others might not, it splits on one test that is to blame and tries both ways.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from ...domain.vocabulary import NOTHING_DELIVERED, UNDETERMINED
from ...rulebase.conditions import Test
from ...rulebase.model import RuleSet
from ...rulebase.state import State, Value, plain
from ...rulebase.typed_state import Timeline, heard_by_turn, timeline_of, written
from . import CUE_AXIS, TooHard
from .axes import DELIVERED, axes, axis_of, put
from .delivery_solver import realise
from .space import Each, Formula, NoneOf, Space, View, grid, union
from .symbolic_priority import SymbolicPriority

Changes = dict[str, Timeline]  # by fact
_EFFORT = 2_000  # splits for one question


class Goal(Protocol):
    def states(self, view: View) -> int:
        """Where the goal is met; or may be, if the view leaves tests open."""

    def wishes(self, view: View, state: int) -> list[tuple[Formula, bool]]:
        """Formulas, and how each would have to come out, for a state that fails the goal to meet it."""


@dataclass(frozen=True, slots=True)
class Holds:
    holding: tuple[Formula, ...]
    failing: tuple[Formula, ...] = ()

    def states(self, view: View) -> int:
        found = view.work_out(Each(self.holding), possibly=True)
        return found and found & view.work_out(NoneOf(self.failing), possibly=True)

    def wishes(self, view: View, state: int) -> list[tuple[Formula, bool]]:
        return [(each, True) for each in self.holding] + [(each, False) for each in self.failing]


@dataclass(frozen=True, slots=True)
class Selects:
    chooser: SymbolicPriority
    behaviour: str

    def states(self, view: View) -> int:
        taken = self.chooser.selections(view, self.behaviour)
        return union(states for (name, _), states in taken.items() if name == self.behaviour)

    def wishes(self, view: View, state: int) -> list[tuple[Formula, bool]]:
        winner = next(name for (name, _), states in self.chooser.selections(view).items() if states & state)
        own = [(each, True) for each in self.chooser.helping(self.behaviour)]
        return own + [(each, False) for each in self.chooser.helping(winner)]


@dataclass(slots=True)
class _Branch:
    """What has been settled on the outer axes, and the plainest cases that agree with it."""

    allowed: dict[str, int] = field(default_factory=dict)  # cases, as a bit mask
    wanted: dict[Test, bool] = field(default_factory=dict)  # of deliveries
    history: Timeline | None = None  # None while the origin's own deliveries will do


class Origin:
    """A state from which distance is counted, in facts that differ."""

    def __init__(self, spaces: Sequence[Space], state: State):
        self.state = state
        self._layout = layout = spaces[0].layout
        self.cases = {}
        for key, axis in layout.axes.items():
            alike = (1 << len(axis.cases)) - 1
            for space in spaces if key != DELIVERED else ():
                for test in space.tests.get(key, ()):
                    passing = space.passing(test)[1]
                    alike &= passing if test.accepts(test.quantity.of(state)) else ~passing
            value = str(plain(Value(axis.name).of(state)))
            same = sum([1 << at for at, case in enumerate(axis.cases) if case and case[-1][0] == value])
            self.cases[key] = _lowest(alike & same or alike)
        self._within = [layout.full]  # the states with at most so many laid-out facts changed
        self._plain = []  # for each axis, the states in which it is unchanged or changed to a plain value
        for key, column in layout.columns.items():
            kept = column[self.cases[key]]
            fewer, same_or_fewer = [0, *self._within], [*self._within, layout.full]
            self._within = [a | b & kept for a, b in zip(fewer, same_or_fewer, strict=True)]
            simple = [
                len(c) == 1 and c[0][1] == 1 and c[0][0] != UNDETERMINED for c in layout.axes[key].cases
            ]
            self._plain.append(union([kept, *[s for s, good in zip(column, simple, strict=True) if good]]))

    def within(self, distance: int) -> int:
        return self._within[min(distance, len(self._within) - 1)]

    def nearest(self, states: int, outer: dict[str, int]) -> Changes:
        """The changes that lead to the nearest of `states`, with the outer axes as given."""
        states = next(near for each in self._within if (near := states & each))
        for simple in self._plain:
            states = states & simple or states
        cases = self._layout.cases_at(1 << _lowest(states)) | outer
        changed = [key for key in self._layout.axes if cases.get(key, self.cases[key]) != self.cases[key]]
        return {self._layout.axes[key].name: self._layout.axes[key].cases[cases[key]] for key in changed}


class Search:
    def __init__(self, space: Space, start: State):
        self._space = space
        self._origin = Origin([space], start)
        self._root = _Branch()
        self._root_views = self._views(self._root)  # most questions end here, so their work is shared

    def smallest(self, goal: Goal) -> Changes | None:
        """The fewest changes of facts that meet a goal."""
        found = self.find(goal)
        while found and (nearer := self.find(goal, len(found) - 1)) is not None:
            found = nearer
        return found

    def find(self, goal: Goal, most: int | None = None) -> Changes | None:
        """Some changes, and not over `most`, that meet a goal."""
        waiting = [self._root]
        for _ in range(_EFFORT):
            if not waiting:
                return None
            branch = waiting.pop()
            outer = self._outer_cases(branch)
            spent = len(outer) + (branch.history is not None)
            if most is not None and spent > most:
                continue
            near = self._space.full if most is None else self._origin.within(most - spent)
            plainest, open_view = self._root_views if branch is self._root else self._views(branch)
            if found := goal.states(plainest) & near:
                changes = self._origin.nearest(found, outer)
                return changes if branch.history is None else changes | {DELIVERED: branch.history}
            if possible := goal.states(open_view) & near:
                state = 1 << _lowest(possible)
                blamed = (_blame(*wish, state, plainest, open_view) for wish in goal.wishes(plainest, state))
                test = next(filter(None, blamed))
                as_it_is = bool(plainest.answer(test))
                waiting += filter(
                    None, [self._split(branch, test, answer) for answer in (as_it_is, not as_it_is)]
                )
        raise TooHard

    def _outer_cases(self, branch: _Branch) -> dict[str, int]:
        """Those that differ from the origin's."""
        own = self._origin.cases
        # Case 0 is `undetermined`, which is the last that anyone wants to be told to change to.
        return {key: _lowest(c & ~1 or c) for key, c in branch.allowed.items() if not c >> own[key] & 1}

    def _views(self, branch: _Branch) -> tuple[View, View]:
        space, cases = self._space, self._origin.cases | self._outer_cases(branch)
        history = self._origin.state
        if branch.history is not None:
            history = put(State(), DELIVERED, branch.history, space.rules)

        def plainest(test: Test) -> bool:
            key, passing = space.passing(test)
            return (
                test.accepts(test.quantity.of(history))
                if key == DELIVERED
                else bool(passing >> cases[key] & 1)
            )

        def so_far(test: Test) -> bool | None:
            key, passing = space.passing(test)
            if key == DELIVERED:
                return branch.wanted.get(test)
            allowed = self._allowed(branch, key)
            return False if not allowed & passing else None if allowed & ~passing else True

        return View(space, plainest, exact=True), View(space, so_far, exact=False)

    def _allowed(self, branch: _Branch, key: str) -> int:
        return branch.allowed.get(key) or (1 << len(self._space.layout.axes[key].cases)) - 1

    def _split(self, branch: _Branch, test: Test, answer: bool) -> _Branch | None:
        if (key := axis_of(test, self._space.layout.shared)) != DELIVERED:
            passing = self._space.passing(test)[1]
            allowed = self._allowed(branch, key) & (passing if answer else ~passing)
            return _Branch(branch.allowed | {key: allowed}, branch.wanted, branch.history)
        wanted = branch.wanted | {test: answer}
        if all(each.accepts(each.quantity.of(self._origin.state)) == want for each, want in wanted.items()):
            return _Branch(branch.allowed, wanted)
        history = realise(wanted, self._space.rules.behaviours)
        return None if history is None else _Branch(branch.allowed, wanted, history)


def _blame(formula: Formula, wish: bool, state: int, plainest: View, open_view: View) -> Test | None:
    """An open test that keeps a formula from coming out as wished, in one state."""
    if bool(plainest.where(formula) & state) == wish:
        return None
    if bool(open_view.where(formula, possibly=wish) & state) != wish:
        return None
    if isinstance(formula, Test):
        return formula
    wish ^= isinstance(formula, NoneOf)
    return next(filter(None, (_blame(part, wish, state, plainest, open_view) for part in formula.parts)))


def _lowest(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def as_typed(changes: Changes, rules: RuleSet, origin: State | None = None) -> dict[str, str]:
    """All cues are typed as one fact, so those of `origin` that do not change are typed too."""
    typed, state = {}, origin.copy() if origin else State()
    for name, case in changes.items():
        fact, mark, _ = name.partition(CUE_AXIS)
        if mark:
            fact, case = rules.built_in(fact), timeline_of(heard_by_turn(put(state, name, case, rules), fact))
        typed[fact] = written(case) or NOTHING_DELIVERED
    return typed


def nearest_selecting(behaviour: str, state: State, rules: RuleSet) -> Changes | None:
    """The fewest changes to a state after which `priority` selects a behaviour."""
    space = Space(grid(axes([rules]), len(rules.rules)), rules)
    return Search(space, state).smallest(Selects(SymbolicPriority(space), behaviour))
