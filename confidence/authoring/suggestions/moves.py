"""The edits that might bring about one expectation at one turn. Trying them is left to the search."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...domain.readiness import Pressure
from ...domain.vocabulary import ASSESSED, NOTHING_DELIVERED, UNDETERMINED
from ...rulebase.conditions import (
    All,
    AnyOf,
    Condition,
    Test,
    in_words,
    joined,
    supporting_dimensions,
    tests,
)
from ...rulebase.model import WEIGHT_PLACES, Rule, RuleSet
from ...rulebase.state import Heard, Run, State, Value
from ...support.wording import clipped, counted, normalise_name
from ..testing.loader import Expectation
from .edits import Edit, Example
from .new_rules import NewRules, on_one_signal
from .recording import Moment

_MARGIN = 0.1  # by which one weight is put above another
_LIGHT = 1.0  # the weight of a pattern that has no rival
_LONGEST_EXAMPLE = 300  # characters


class Moves:
    def __init__(
        self,
        rules: RuleSet,
        taken_ids: set[str],
        moment: Moment,
        expected: Expectation,
        settled: Sequence[State],
    ):
        """`settled` are the states of the author's cases that pass."""
        self._settled = settled
        self._rules, self._moment, self._expected = rules, moment, expected
        self._new = NewRules(rules, moment.inputs.state, taken_ids)
        self._state, self._decision = moment.inputs.state, moment.decision
        self._readiness = moment.decision.readiness
        self._matched = [rule for rule in rules.rules if self._holds(rule.when)]

    def all(self) -> Iterator[Edit]:
        key, values, negated = self._expected.key, self._expected.values, self._expected.negated
        chosen = self._decision.behaviour
        if key == "said":
            named = self._decision.said if values == (NOTHING_DELIVERED,) else values
            yield from self._examples(named, is_one=negated == (values == (NOTHING_DELIVERED,)))
        elif key == "matched":
            for rule in [self._rules.by_id[id] for id in values if id in self._rules.by_id]:
                yield from self._narrowed(rule) if negated else self._widened(rule)
        elif key == "companion":
            for rule in self._pressing(chosen)[:1]:
                other = None if negated or values[0] in (NOTHING_DELIVERED, *rule.presses) else values[0]
                words = f"Give '{rule.id}' {f'the companion {other}' if other else 'no companion'}."
                yield Edit("effect", words, replace(rule, companion=other))
        elif key in ("inappropriate", "available"):
            for name in values:
                yield from self._unblocking(name) if negated == (key != "available") else self._vetoing(name)
        elif key in ("behaviour", "pressed_for") and negated:
            for name in values if key == "pressed_for" else [chosen]:
                yield from self._weakening(name)
                yield from self._vetoing(name) if key == "behaviour" else ()
        elif key in ("behaviour", "pressed_for"):
            for name in values:
                yield from self._favouring(name)
        elif key == "action":
            for name, behaviour in self._rules.behaviours.items():
                if behaviour.action in values and not negated and behaviour.action != "continue":
                    yield from self._favouring(name)
            yield from self._weakening(chosen)
            yield from self._vetoing(chosen)
        elif key in ("basis", "steps_in"):
            yield from self._weakening(chosen)
            yield from self._strengthening(chosen)
            yield from self._new.for_behaviour(chosen, self._above_rivals(chosen))
            yield from self._vetoing(chosen)

    def _holds(self, condition: Condition) -> bool:
        return supporting_dimensions(condition, self._state) is not None

    def _pressure(self, name: str) -> Pressure | None:
        return next((each for each in self._readiness.pressed_for if each.behaviour == name), None)

    def _pressing(self, name: str) -> list[Rule]:
        return sorted([rule for rule in self._matched if name in rule.presses], key=lambda rule: -rule.weight)

    def _above_rivals(self, name: str) -> float:
        """The weight at which a pattern for `name` wins here."""
        eligible = set(self._readiness.eligible) - {name}
        rivals = [rule.weight for rule in self._matched if eligible & set(rule.presses)]
        return round(max(rivals) + _MARGIN, WEIGHT_PLACES) if rivals else _LIGHT

    def _favouring(self, name: str) -> Iterator[Edit]:
        if self._expected.key != "pressed_for" and name not in self._readiness.eligible:
            yield from self._unblocking(name)
            return
        chosen = self._decision.behaviour
        yield from self._strengthening(name)
        yield from self._weakening(chosen, beneath=self._pressure(name))
        for rule in self._pressing(chosen)[:1]:
            instead = tuple(dict.fromkeys(name if each == chosen else each for each in rule.presses))
            changed = replace(
                rule, presses=instead, companion=None if rule.companion == name else rule.companion
            )
            yield Edit("effect", f"Have '{rule.id}' press for {name} in place of {chosen}.", changed)
        yield from self._new.for_behaviour(name, self._above_rivals(name))
        if self._pressure(name) or name in self._readiness.stable:
            yield from self._vetoing(chosen)

    def _strengthening(self, name: str) -> Iterator[Edit]:
        above = self._above_rivals(name)
        votes = {each.behaviour: each.strength for each in self._readiness.supported}
        votes |= {
            each.behaviour: each.strength for each in self._readiness.pressed_for if each.basis != "pattern"
        }
        lead = votes.get(self._decision.behaviour, 0.0) - votes.get(name, 0.0)
        for rule in self._rules.rules:
            if rule not in self._matched:
                for edit in self._widened(rule) if name in rule.presses + rule.supports else ():
                    yield edit
                    if name in rule.presses and rule.weight < above and isinstance(edit.result, Rule):
                        words = f"{edit.words} Raise its weight from {rule.weight:g} to {above:g}."
                        yield replace(edit, words=words, result=replace(edit.result, weight=above))
            elif name in rule.presses:
                yield from _reweighted(rule, max(above, rule.weight))
            elif name in rule.supports:
                yield from _reweighted(rule, rule.weight + max(lead, 0) + _MARGIN)
            elif rule.supports:
                words = f"Have '{rule.id}' vote for {name} too."
                yield Edit("effect", words, replace(rule, supports=(*rule.supports, name)))

    def _weakening(self, name: str, beneath: Pressure | None = None) -> Iterator[Edit]:
        own = self._pressure(name)
        rivals = [each for each in self._readiness.pressed_for if each.behaviour != name]
        rival = beneath or next(iter(rivals), None)
        for rule in self._matched:
            if name in rule.presses:
                if rival and rival.basis == "pattern":
                    yield from _reweighted(rule, min(rule.weight, rival.strength - _MARGIN))
                yield from self._narrowed(rule)
            elif name in rule.supports:
                if own and rival and own.basis == rival.basis == "convergence":
                    yield from _reweighted(rule, rule.weight - (own.strength - rival.strength) - _MARGIN)
                if others := tuple(each for each in rule.supports if each != name):
                    yield Edit(
                        "effect",
                        f"Have '{rule.id}' no longer vote for {name}.",
                        replace(rule, supports=others),
                    )

    def _unblocking(self, name: str) -> Iterator[Edit]:
        """One obstacle at a time."""
        behaviour, phase = self._rules.behaviours[name], str(Value("phase").of(self._state))
        edits: list[Edit] = []
        if name not in self._readiness.available:
            if phase != UNDETERMINED:
                wider = replace(behaviour, phases=(*behaviour.phases, phase))
                edits.append(
                    Edit("behaviour", f"Make {name} available when the phase is {phase} too.", wider, 1)
                )
            else:
                words = f"Make {name} available in every phase, and when the phase is not known."
                edits.append(Edit("behaviour", words, replace(behaviour, phases=()), 1))
        elif self._holds(behaviour.cooling):
            since = self._state.now - self._state.deliveries[normalise_name(name)][-1]
            words = f"Shorten the cooldown of {name} from {counted(behaviour.cooldown, 'turn')} to {since}."
            edits.append(Edit("behaviour", words, replace(behaviour, cooldown=since)))
        elif rule := next((each for each in self._matched if name in each.forbids), None):
            edits += self._narrowed(rule)
            if others := tuple(each for each in rule.forbids if each != name):
                edits.append(
                    Edit(
                        "effect", f"Have '{rule.id}' no longer forbid {name}.", replace(rule, forbids=others)
                    )
                )
        yield from (replace(edit, unblocks=True) for edit in edits)

    def _vetoing(self, name: str) -> Iterator[Edit]:
        for rule in self._matched:
            if rule.forbids and name not in rule.forbids:
                yield Edit(
                    "effect",
                    f"Have '{rule.id}' forbid {name} too.",
                    replace(rule, forbids=(*rule.forbids, name)),
                )
        yield from self._new.for_behaviour(name, None)

    def _examples(self, cues: Iterable[str], *, is_one: bool) -> Iterator[Edit]:
        text = " ".join(self._moment.text.split())
        for cue in cues if 0 < len(text) <= _LONGEST_EXAMPLE else ():
            if (cue in self._decision.said) != is_one:
                verb = "is" if is_one else "is not"
                # Any words at all would pass the case, so only the author can say whether it is true.
                words = f'If "{clipped(text, 80)}" {verb} an example of {cue}, teach the cue that.'
                yield Edit("example", words, Example(cue, text, is_one), int(is_one))

    def _widened(self, rule: Rule) -> Iterator[Edit]:
        """Of a rule that misses by one condition."""
        parts = _parts(rule.when)
        missed = [part for part in parts if not self._holds(part)]
        if len(missed) != 1:
            return
        for test in tests(missed[0]):
            if test.is_heard_now and isinstance(test.quantity, Heard):
                yield from self._examples(sorted(test.quantity.cues), is_one=not test.negated)
        if isinstance(missed[0], Test) and (wider := self._admitting(missed[0])):
            yield from _with_condition(rule, missed[0], wider)
        if len(parts) > 1:
            yield from _with_condition(rule, missed[0], None)

    def _admitting(self, test: Test) -> Test | None:
        quantity, found = test.quantity, test.quantity.of(self._state)
        if found == UNDETERMINED or test.negated:
            return None
        if test.values:
            return replace(test, values=test.values | {found})
        if isinstance(found, str) or not found:
            return None
        if test.least is not None and found < test.least:
            plain = isinstance(quantity, Run) and found == 1 and quantity.values
            return Test(Value(quantity.fact), frozenset(plain)) if plain else replace(test, least=found)
        return replace(test, most=found)

    def _narrowed(self, rule: Rule) -> Iterator[Edit]:
        """So that it no longer matches here."""
        for part in _parts(rule.when):
            if isinstance(part, Test) and part.is_heard_now and isinstance(part.quantity, Heard):
                yield from self._examples(sorted(part.quantity.cues), is_one=part.negated)
            elif isinstance(part, Test) and (narrower := self._excluding(part)):
                yield from _with_condition(rule, part, narrower)
        yield from self._bounded(rule)
        tested = {test.quantity.fact for test in tests(rule.when)}
        for feature in self._new.features if not rule.supports else ():  # an exception would cast a vote
            if feature.quantity.fact not in tested or isinstance(feature.quantity, Heard):
                exception: Condition = replace(feature, negated=True)
                if isinstance(
                    feature.quantity, Value | Run
                ):  # a fact that is not known must not stop the rule
                    unknown = Test(Value(feature.quantity.fact), frozenset([UNDETERMINED]))
                    exception = AnyOf((exception, unknown))
                words = f"Make an exception to '{rule.id}': not when {in_words(feature)}."
                yield Edit("condition", words, replace(rule, when=joined(All, [rule.when, exception])), 1)

    def _bounded(self, rule: Rule) -> Iterator[Edit]:
        """By a number that sets this case apart from those in which the rule is right to match."""
        right = [state for state in self._settled if supporting_dimensions(rule.when, state) is not None]
        for name in self._rules.host_facts:
            here, there = Value(name).of(self._state), [Value(name).of(state) for state in right]
            numbers = [each for each in there if not isinstance(each, str)]
            if isinstance(here, str) or not numbers or min(numbers) <= here <= max(numbers):
                continue
            ranges = _ranges_of(name, rule)
            old = ranges[0] if ranges else Test(Value(name))
            new = replace(old, least=min(numbers)) if here < min(numbers) else replace(old, most=max(numbers))
            if ranges:
                yield from _with_condition(rule, old, new)
            else:
                words = f"In '{rule.id}', add the condition \"{in_words(new)}\"."
                yield Edit("condition", words, replace(rule, when=joined(All, [rule.when, new])), 1)

    def _excluding(self, test: Test) -> Test | None:
        quantity, found = test.quantity, test.quantity.of(self._state)
        if test.negated or found == UNDETERMINED:
            return None
        if len(test.values) > 1:
            return replace(test, values=test.values - {found})
        if isinstance(quantity, Value) and quantity.fact in ASSESSED:
            run = Run(quantity.fact, frozenset([str(found)]))
            return Test(run, least=int(run.of(self._state)) + 1)
        if isinstance(found, int) and test.least is not None and test.most is None:
            return replace(test, least=found + 1)
        return None


def _parts(condition: Condition) -> tuple[Condition, ...]:
    return condition.parts if isinstance(condition, All) else (condition,)


def _ranges_of(fact: str, rule: Rule) -> list[Test]:
    own = [part for part in _parts(rule.when) if isinstance(part, Test) and part.quantity == Value(fact)]
    return [test for test in own if not (test.values or test.negated)]


def _reweighted(rule: Rule, weight: float) -> Iterator[Edit]:
    weight = round(weight, WEIGHT_PLACES)
    if weight != rule.weight and weight >= _MARGIN:
        verb = "Raise" if weight > rule.weight else "Lower"
        words = f"{verb} the weight of '{rule.id}' from {rule.weight:g} to {weight:g}."
        yield Edit("weight", words, replace(rule, weight=weight))


def _with_condition(rule: Rule, old: Condition, new: Condition | None) -> Iterator[Edit]:
    when = joined(All, filter(None, [new if part is old else part for part in _parts(rule.when)]))
    speaks = any(test.speaks_for for test in tests(when)) or not any(
        test.speaks_for for test in tests(rule.when)
    )
    if speaks and (rule.single_signal or not rule.presses or not on_one_signal(when)):
        change = (
            f'change "{in_words(old)}" to "{in_words(new)}"'
            if new
            else f'drop the condition "{in_words(old)}"'
        )
        yield Edit("condition", f"In '{rule.id}', {change}.", replace(rule, when=when), 1)
