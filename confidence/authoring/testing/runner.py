"""Runs cases, and notes which rules they exercise."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ...domain.decision import Decision
from ...domain.vocabulary import ASSESSED, NOTHING_DELIVERED, UNDETERMINED
from ...errors import Problem
from ...readers.protocol import TurnReader
from ...rulebase.conditions import Test, supporting_dimensions
from ...rulebase.engines.evaluator import Evaluator
from ...rulebase.model import RuleSet
from ...rulebase.state import State, Value
from ...runtime.decide import DecisionInput, decide, typed_input
from ...runtime.policy import Policy
from ...runtime.session import Session
from ...support.wording import listed
from ..explain import (
    failures,
    found_instead,
    heard_in_words,
    hindrances,
    nearly_heard_in_words,
    unmatched_for,
    unmet_in_words,
)
from .loader import Case, Expectation, Suite

_NEAREST = 3  # rules that did not match, or behaviours, named for one failure
_SAID = {
    "available": "available",
    "pressed_for": "pressed for",
    "inappropriate": "inappropriate",
    "stable": "stable",
}


@dataclass(slots=True)
class Result:
    name: str
    failures: list[Problem] = field(default_factory=list)
    exercised: set[str] = field(default_factory=set)  # the rules that matched where something was expected

    def to_dict(self) -> dict[str, Any]:
        failures = [failure.to_dict() for failure in self.failures]
        return {"name": self.name, "passed": not failures, "failures": failures}


def run(suite: Suite, engine: str | None = None) -> list[Result]:
    evaluator = Evaluator(suite.rules, engine)
    return [run_case(case, evaluator) for case in suite.cases]


def run_case(case: Case, evaluator: Evaluator) -> Result:
    result, rules = Result(case.name), evaluator.rules
    by_turn: dict[int, list[Expectation]] = {}
    for expectation in case.expectations:
        by_turn.setdefault(expectation.turn, []).append(expectation)
    for turn, (inputs, decision) in _decided(case, evaluator):
        if turn not in by_turn:
            continue
        result.exercised |= {
            rule.id for rule in rules.rules if supporting_dimensions(rule.when, inputs.state) is not None
        }
        for expectation in by_turn[turn]:
            if fault := _fault(expectation, inputs, decision, rules, case.reader):
                node = expectation.place.node
                message = f"{case.name}: {f'at turn {turn}, ' if turn else ''}{fault[0]}"
                problem = expectation.place.source.problem(
                    node.line, node.column, "failed", message, fault[1]
                )
                result.failures.append(problem)
    return result


def is_met(expected: Expectation, inputs: DecisionInput, decision: Decision, rules: RuleSet) -> bool:
    return not _unmet(expected, inputs, decision, rules)


def _decided(case: Case, evaluator: Evaluator) -> Iterator[tuple[int, tuple[DecisionInput, Decision]]]:
    given = case.given
    if isinstance(given, State):
        inputs = typed_input(given, evaluator.rules)
        yield 0, (inputs, decide(inputs, evaluator, case.strategy))
        return
    session, policy = Session.of(given), Policy(evaluator, case.strategy, case.reader)
    yield 0, session.opening(policy)[1:]
    for number, decided in enumerate(session.run(given.steps, policy, recorded=True), 1):
        yield number, decided[1:]


def _found(key: str, inputs: DecisionInput, decision: Decision) -> list[str]:
    """What there is under a key of `expect`, other than `matched`."""
    if key == "said":
        return decision.said or [NOTHING_DELIVERED]
    if key in _SAID:
        return [getattr(each, "behaviour", each) for each in getattr(decision.readiness, key)]
    actual = inputs.state.values.get(key, UNDETERMINED) if key in ASSESSED else getattr(decision, key)
    return [str(actual).lower() if key == "steps_in" else str(actual or NOTHING_DELIVERED)]


def _unmet(expected: Expectation, inputs: DecisionInput, decision: Decision, rules: RuleSet) -> list[str]:
    """The values that are not as expected."""
    key, values = expected.key, expected.values
    if key == "matched":
        found = [id for id in values if supporting_dimensions(rules.by_id[id].when, inputs.state) is not None]
    else:
        found = _found(key, inputs, decision)
    if key in ("matched", "said", *_SAID):  # each must be so; of the rest, any one
        return [value for value in values if (value in found) == expected.negated]
    return list(values) if (found[0] in values) == expected.negated else []


def _fault(
    expected: Expectation, inputs: DecisionInput, decision: Decision, rules: RuleSet, reader: TurnReader
) -> tuple[str, str] | None:
    """What went wrong, and what may explain it."""
    if not (wrong := _unmet(expected, inputs, decision, rules)):
        return None
    key, no = expected.key, " not" if expected.negated else ""
    if key == "matched":
        why = [_unmatched(id, failures(rules.by_id[id].when, inputs, rules)) for id in wrong if not no]
        return f"expected {listed(wrong)}{no} to match", "\n".join(why)
    found, heard = _found(key, inputs, decision), heard_in_words(inputs, rules, reader)
    if key == "said":
        wanted = "no cue" if wrong == [NOTHING_DELIVERED] else listed(wrong)
        near = [nearly_heard_in_words(*each) for each in inputs.near_misses().items() if each[0] in wrong]
        why = [f"Heard: {heard or 'nothing'}.", *[f"Nearly heard: {listed(near)}."] * bool(near)]
        return f"expected {wanted}{no} to be heard", " ".join(why)
    if key in _SAID:
        why = [f"{_SAID[key].capitalize()}: {listed(dict.fromkeys(found)) or 'nothing'}."]
        why += _against(wrong[:1] if key == "pressed_for" and not no else [], inputs, decision, rules)
        return f"expected {listed(wrong)}{no} to be {_SAID[key]}", "\n".join(why)
    wanted = (
        f"expected{'' if key in (*ASSESSED, 'steps_in') else ' the'} {key}{no} to be {listed(wrong, 'or')}"
    )
    if key in ASSESSED:
        return f"{wanted}, but {found_instead(Test(Value(key)), inputs, rules)}", ""
    pressing = [each.rules for each in decision.readiness.pressed_for if each.behaviour == decision.behaviour]
    ids = f" [{', '.join(pressing[0])}]" if pressing else ""
    why = [*[f"Heard: {heard}."] * bool(heard), f"Why {decision.behaviour}: {decision.reason}{ids}"]
    why += _against(_meeting(expected, rules), inputs, decision, rules)
    return f"{wanted}, but it is {found[0]}", "\n".join(why)


def _meeting(expected: Expectation, rules: RuleSet) -> list[str]:
    """The behaviours that would have met it, the author's own first."""
    if expected.negated or expected.key not in ("behaviour", "action"):
        return []
    if expected.key == "behaviour":
        return list(expected.values[:1])
    acting = [each for each in rules.behaviours.values() if each.action in {*expected.values} - {"continue"}]
    return [each.name for each in sorted(acting, key=lambda each: not rules.is_own(each))][:_NEAREST]


def _against(names: list[str], inputs: DecisionInput, decision: Decision, rules: RuleSet) -> Iterator[str]:
    for name in names:
        if reasons := [reason["text"] for reason in hindrances(name, inputs, decision, rules)]:
            yield f"Why not {name}: {' '.join(reasons)}"
        unmatched = unmatched_for(name, inputs, rules)
        own = [each for each in unmatched if rules.is_own(rules.by_id[each["id"]])]
        # A pack's rules that missed are beside the point once some rule has called for the behaviour.
        called_for = any(each.behaviour == name for each in decision.readiness.pressed_for)
        for rule in (own or ([] if called_for else unmatched))[:_NEAREST]:
            yield f"  {_unmatched(rule['id'], rule['failed'])}"


def _unmatched(id: str, failed: list[dict[str, str]]) -> str:
    return f"'{id}' {unmet_in_words(failed)}."


def unexercised(rules: RuleSet, exercised: set[str]) -> tuple[list[str], int]:
    """The rules that no case exercised: the author's own by name, and a count of a bundled pack's."""
    missed = [rule for rule in rules.rules if rule.id not in exercised]
    own = [rule.id for rule in missed if rules.is_own(rule)]
    return own, len(missed) - len(own)
