"""New patterns and vetoes, made from what holds in one state."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations, count

from ...domain.vocabulary import ASSESSED, DIMENSIONS, UNDETERMINED
from ...rulebase.conditions import (
    All,
    Condition,
    Test,
    branches,
    in_words,
    joined,
    supporting_dimensions,
    tests,
)
from ...rulebase.model import Rule, RuleSet
from ...rulebase.state import Count, Heard, Previous, Run, State, Value
from ...support.wording import listed, normalise_name
from .edits import Edit

_MOST_CONDITIONS = 3  # in a new rule, unless it memorises
_MOST_FEATURES = 10  # of a state, that are combined
_MOST_OWN = 3  # of the author's facts, that are combined beyond those
# These say how far a conversation has got, and nothing of how it is going.
_CLOCKS = ("turn", "minutes", "tokens", "tool_calls")


class NewRules:
    def __init__(self, rules: RuleSet, state: State, taken_ids: set[str]):
        self._rules, self._state = rules, state
        self._taken = taken_ids | set(map(normalise_name, rules.by_id))

    @cached_property
    def features(self) -> list[Test]:
        """What holds here, as tests."""
        found, state = [], self._state
        for name, fact in self._rules.facts.items():
            value = Value(name).of(state)
            if fact.kind == "several":
                heard = [Test(Heard(name, frozenset([each]), 1), least=1) for each in fact.values]
                found += [test for test in heard if supporting_dimensions(test, state) is not None]
            elif not isinstance(value, str):
                if value > 0 and (name not in _CLOCKS or name in self._rules.host_facts):
                    found.append(Test(Value(name), least=value))
            elif value != UNDETERMINED and (name, value) != ("answered_by", "user"):
                found.append(Test(Value(name), frozenset([value])))
        return found

    @cached_property
    def _pasts(self) -> list[Test]:
        """How long each value has held, and what was delivered of late."""
        found = []
        for name in ASSESSED:
            if (value := str(Value(name).of(self._state))) != UNDETERMINED:
                run = Run(name, frozenset([value]))
                if (turns := int(run.of(self._state))) > 1:
                    found.append(Test(run, least=turns))
                elif (before := Previous(name).of(self._state)) != UNDETERMINED:
                    found.append(Test(Previous(name), frozenset([before])))
        for name in self._rules.behaviours:
            if (times := int((delivered := Count(frozenset([name]), None)).of(self._state))) > 1:
                found.append(Test(delivered, least=times))
        return found

    def _ceilings(self) -> list[Test]:
        """An author's own number may matter for being small, as the days since a purchase do."""
        values = {
            name: Value(name).of(self._state) for name, f in self._rules.host_facts.items() if f.numeric
        }
        known = [
            Test(Value(name), most=value) for name, value in values.items() if not isinstance(value, str)
        ]
        return known[:_MOST_OWN]

    def for_behaviour(self, name: str, weight: float | None) -> Iterator[Edit]:
        """Patterns of that weight or, without one, vetoes."""
        features = self.features
        own = [test for test in features if test.quantity.fact in self._rules.host_facts]
        # A few of the author's own are always tried, since a policy is often about nothing else.
        usable = dict.fromkeys(
            [*(features + self._pasts)[:_MOST_FEATURES], *own[:_MOST_OWN], *self._ceilings()]
        )
        everything = {test.quantity.fact for test in features}
        for size in range(1, _MOST_CONDITIONS + 1):
            for chosen in combinations(usable, size):
                facts = [test.quantity.fact for test in chosen if not isinstance(test.quantity, Heard)]
                if len(set(facts)) == len(facts):
                    whole = size >= len(features) > 1 and {t.quantity.fact for t in chosen} >= everything
                    yield self._new_rule(name, chosen, weight, memorises=whole)
        unknown = [
            Test(Value(each), frozenset([UNDETERMINED])) for each in ASSESSED if each not in everything
        ]
        turn = Value("turn").of(self._state)
        clock = [Test(Value("turn"), frozenset([turn]))] * (turn != UNDETERMINED)
        for exact in (features, features + unknown, features + unknown + self._pasts + clock):
            if len(exact) > 1 or (exact and exact[0] not in usable):
                yield self._new_rule(name, exact, weight, memorises=True)

    def _new_rule(
        self, name: str, conditions: Iterable[Test], weight: float | None, *, memorises: bool
    ) -> Edit:
        when = joined(All, conditions)
        size, said = len(list(tests(when))), in_words(when)
        about = "for-one-case" if memorises else "when-" + "-and-".join(map(_slug, tests(when)))
        stem = f"{'no-' * (weight is None)}{name}-{about}".replace("_", "-").replace(" ", "-")
        ids = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        id = next(each for each in ids if normalise_name(each) not in self._taken)
        because = f"{said[0].upper()}{said[1:]}.".replace("_", " ")
        if weight is None:
            rule = Rule(id, when, forbids=(name,), because=because)
            return Edit("veto", f"Add a veto: forbid {name} when {said}.", rule, size, memorises)
        rule = Rule(
            id, when, presses=(name,), weight=weight, because=because, single_signal=on_one_signal(when)
        )
        words = f"Add a rule: press for {name} when {said}, with weight {weight:g}."
        return Edit("rule", words, rule, size, memorises)


def _slug(test: Test) -> str:
    quantity = test.quantity
    if isinstance(quantity, Count):
        return f"{listed(quantity.behaviours)}-recurs"
    if isinstance(quantity, Heard):
        return listed(quantity.cues)
    values = quantity.values if isinstance(quantity, Run) else test.values
    word = str(next(iter(values), quantity.fact))
    prefix = "after-" if isinstance(quantity, Previous) or quantity.fact == "last_behaviour" else ""
    return (
        f"{prefix}{word}" if prefix or quantity.fact in ASSESSED or not values else f"{quantity.fact}-{word}"
    )


def on_one_signal(when: Condition) -> bool:
    tested = [{test.quantity.fact for test in branch if not test.negated} for branch in branches(when)]
    return any(len(facts) == 1 and facts <= DIMENSIONS.keys() for facts in tested)
