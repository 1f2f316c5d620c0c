"""The cases that each fact can be in, as far as some rules can tell them apart.

A case is a timeline, as it would be typed: `looping`, `stalled:3`, `pause,none`. Every value of a dimension,
of sufficiency and of a host's listed fact is a case. Numbers, pasts and deliveries add a case only where a
test would notice. A cue is one more fact, with its past; cues that a rule counts together share one.
Facts are taken to be independent of each other, as they are in `explain`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from ...domain.vocabulary import ASSESSED, COUNTS, NOTHING_DELIVERED, UNDETERMINED
from ...rulebase.conditions import Condition, Test, branches, tests
from ...rulebase.model import RuleSet
from ...rulebase.state import Count, Heard, Previous, Run, State, plain
from ...rulebase.typed_state import TOGETHER, Timeline, add_heard, set_deliveries, set_timeline
from ...support.wording import normalise_name
from . import CUE_AXIS, TooHard, cue_cases
from .delivery_solver import is_of_deliveries, realise

DELIVERED = "delivered"
_PASTS = 20_000  # tried for one fact


@dataclass(frozen=True, eq=False)
class Axis:
    key: str  # its name, normalised
    name: str
    cases: Sequence[Timeline]


def axis_of(test: Test, shared: Mapping[str, str]) -> str:
    """The normalised name of the axis that decides a test. `shared` is what `shared_axes` gives."""
    if isinstance(test.quantity, Heard):
        own = test.quantity.built_in + CUE_AXIS + test.quantity.folded[0]
        return shared.get(own, own)
    return DELIVERED if is_of_deliveries(test) else normalise_name(test.quantity.fact)


def shared_axes(conditions: Iterable[Condition]) -> dict[str, str]:
    """For each cue that is counted together with others: the axis of them all, by the one it would have."""
    groups: dict[str, frozenset[str]] = {}
    for quantity in {test.quantity for condition in conditions for test in tests(condition)}:
        if isinstance(quantity, Heard) and len(quantity.folded) > 1:
            group = frozenset(quantity.folded).union(*[groups.get(cue, ()) for cue in quantity.folded])
            groups |= dict.fromkeys(group, group)
    return {f"said{CUE_AXIS}{cue}": f"said{CUE_AXIS}{TOGETHER.join(sorted(g))}" for cue, g in groups.items()}


def put(state: State, name: str, case: Timeline, rules: RuleSet) -> State:
    """Gives a state one case. What these rules do not declare they ignore, as they would from a host."""
    if name == DELIVERED:
        state.deliveries = {}
        state.values.pop("last_behaviour", None)
        set_deliveries(state, case)
        if last := state.values.get("last_behaviour"):
            state.values["last_behaviour"] = rules.behaviour_names.get(
                normalise_name(str(last)), UNDETERMINED
            )
    elif CUE_AXIS in name:
        fact, _, cues = name.partition(CUE_AXIS)
        for cue in cues.split(TOGETHER):
            state.heard.get(fact, {}).pop(cue, None)
        add_heard(state, fact, case)
    elif own := rules.fact_names.get(normalise_name(name)):
        state.values.pop(own, None)
        set_timeline(state, rules.facts[own], case)
    return state


def tests_by_axis(conditions: Iterable[Condition], shared: Mapping[str, str]) -> dict[str, list[Test]]:
    grouped: dict[str, list[Test]] = {}
    for test in dict.fromkeys(test for condition in conditions for test in tests(condition)):
        grouped.setdefault(axis_of(test, shared), []).append(test)
    return grouped


def axes(rule_sets: Sequence[RuleSet], also: Iterable[Condition] = ()) -> list[Axis]:
    """The axes of one rule set, or those that two have between them. `also` adds tests to the first."""
    conditions = [[*rules.conditions, *(() if index else also)] for index, rules in enumerate(rule_sets)]
    shared = shared_axes(chain(*conditions))
    grouped = [tests_by_axis(each, shared) for each in conditions]
    found = []
    for key in dict.fromkeys(
        [*ASSESSED, *sorted({key for each in grouped for key in each} - {DELIVERED}), DELIVERED]
    ):
        fact = _Fact(
            key, [(rules, each.get(key, [])) for rules, each in zip(rule_sets, grouped, strict=True)]
        )
        found.append(Axis(key, fact.name, fact.cases()))
    return found


class _Fact:
    def __init__(self, key: str, askers: list[tuple[RuleSet, list[Test]]]):
        self._askers = askers
        self._tests = [test for _, its_tests in askers for test in its_tests]
        self._declared = [
            rules.facts[rules.fact_names[key]] for rules, _ in askers if key in rules.fact_names
        ]
        self.name = self._declared[-1].name if self._declared else key

    def cases(self) -> list[Timeline]:
        if CUE_AXIS in self.name:
            return self._unlike(cue_cases.timelines(self._tests))
        if self.name == DELIVERED:
            return self.histories()
        if self.name in ASSESSED:
            return self.pasts((UNDETERMINED, *ASSESSED[self.name]))
        if any(isinstance(test.quantity, Previous | Run) for test in self._tests):
            return self.pasts(list(dict.fromkeys([UNDETERMINED, *self._words(), *self._numbers()])))
        return self.values()

    def _answers(self, case: Timeline) -> tuple[bool, ...]:
        answers = []
        for rules, its_tests in self._askers:
            state = put(State(), self.name, case, rules)
            answers += [test.accepts(test.quantity.of(state)) for test in its_tests]
        return tuple(answers)

    def _unlike(self, cases: Iterable[Timeline]) -> list[Timeline]:
        first: dict[tuple[bool, ...], Timeline] = {}
        for case in dict.fromkeys(cases):
            first.setdefault(self._answers(case), case)
        return list(first.values())

    def _words(self) -> Iterable[str]:
        return {normalise_name(value): value for fact in self._declared for value in fact.values}.values()

    def _numbers(self) -> list[str]:
        """One from each stretch that a test tells from the next."""
        numeric = [fact for fact in self._declared if fact.numeric]
        bounded = [test.quantity if isinstance(test.quantity, Run) else test for test in self._tests]
        named = {
            n for each in bounded for n in (*each.values, each.least, each.most) if isinstance(n, int | float)
        }
        edges = sorted(named) if numeric else []
        between = [
            (low + high) / 2 for low, high in pairwise(edges) if any(f.kind == "number" for f in numeric)
        ]
        numbers = [
            *[edge - 1 for edge in edges[:1]],
            *sorted({*edges, *[edge + 1 for edge in edges]}),
            0,
            *between,
        ]
        return [str(plain(n)) for n in numbers if any(fact.read(n) is not None for fact in numeric)]

    def values(self) -> list[Timeline]:
        unknown: Timeline = ((UNDETERMINED, 1),)
        numbers: list[Timeline] = [((number, 1),) for number in self._numbers()]
        if self.name in COUNTS:  # a conversation always has these
            return self._unlike([*numbers, unknown])
        return [unknown, *[((word, 1),) for word in self._words()], *self._unlike(numbers)]

    def pasts(self, values: Sequence[str]) -> list[Timeline]:
        """Grows timelines back from the present, keeping one of each sort at each length."""
        runs = {test.quantity for test in self._tests if isinstance(test.quantity, Run)}
        ends = {int(test.least or 1) for test in self._tests if isinstance(test.quantity, Run)}
        ends |= {2 for test in self._tests if isinstance(test.quantity, Previous | Run)}
        growing: list[Timeline] = [((value, 1),) for value in values]
        cases = {(case[-1][0], self._answers(case)): case for case in growing}
        effort = _PASTS
        for step, turns in enumerate(_steps(sorted(ends), len(values))):
            longer: dict[object, Timeline] = {}
            for case in growing:
                if step and not _unbroken(case, runs):
                    continue
                oldest, lasted = case[0]
                for value in dict.fromkeys((oldest, *values)):
                    same = value == oldest
                    grown = ((value, turns + lasted * same), *case[same:])
                    sort = (case[-1][0], self._answers(grown))
                    cases.setdefault(sort, grown)
                    longer.setdefault((sort, _unbroken(grown, runs)), grown)
                if (effort := effort - len(values)) < 0:
                    raise TooHard
            growing = list(longer.values())
        return list(cases.values())

    def histories(self) -> list[Timeline]:
        """Nothing delivered; any one behaviour, at any time; and whatever more some condition asks for.

        These are for counting states. A search goes through every possible history.
        """
        names = {
            normalise_name(name): name for rules, _ in self._askers for name in rules.behaviours
        }.values()
        cases: list[Timeline] = [(), *[((name, 1),) for name in names]]
        for test in self._tests:
            if isinstance(count := test.quantity, Count) and count.within:
                cases += [((name, 1), (NOTHING_DELIVERED, count.within)) for name in sorted(count.behaviours)]
        for rules, its_tests in self._askers:
            asked: list[tuple[Test, ...]] = [(test,) for test in its_tests]
            asked += [tuple(filter(is_of_deliveries, each)) for c in rules.conditions for each in branches(c)]
            for together in dict.fromkeys(asked):
                cases.append(realise(dict.fromkeys(together, True), rules.behaviours) or ())
        return self._unlike(cases)


def _steps(ends: list[int], values: int) -> Iterator[int]:
    """Lengths by which to grow from one turn: to each end, in as many steps as there could be values."""
    for start, end in pairwise([1, *ends]):
        single = min(end - start, values) - 1
        yield from [1] * single
        yield end - start - single


def _unbroken(case: Timeline, runs: set[Run]) -> frozenset[Run]:
    return frozenset([run for run in runs if all(run.covers(value) for value, _ in case)])
