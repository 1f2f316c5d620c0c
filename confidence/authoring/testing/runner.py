"""Runs cases, and notes which rules they exercise."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ...domain.decision import Decision
from ...domain.vocabulary import ASSESSED, NOTHING_DELIVERED, UNDETERMINED
from ...errors import Problem
from ...rulebase.conditions import Test, supporting_dimensions
from ...rulebase.engines.evaluator import Evaluator
from ...rulebase.model import RuleSet
from ...rulebase.state import State, Value
from ...runtime.decide import DecisionInput, decide, typed_input
from ...runtime.policy import Policy
from ...runtime.session import Session
from ...support.wording import listed
from ..explain import failures, found_instead, heard_in_words, hindrances, nearly_heard_in_words
from .loader import Case, Expectation, Suite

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
        matched = {
            rule.id for rule in rules.rules if supporting_dimensions(rule.when, inputs.state) is not None
        }
        result.exercised |= matched
        for expectation in by_turn[turn]:
            if fault := _fault(expectation, inputs, decision, matched, rules):
                node = expectation.place.node
                message = f"{case.name}: {f'at turn {turn}, ' if turn else ''}{fault[0]}"
                problem = expectation.place.source.problem(
                    node.line, node.column, "failed", message, fault[1]
                )
                result.failures.append(problem)
    return result


def is_met(expected: Expectation, inputs: DecisionInput, decision: Decision, rules: RuleSet) -> bool:
    named = [rules.by_id[id] for id in expected.values] if expected.key == "matched" else []
    matched = {rule.id for rule in named if supporting_dimensions(rule.when, inputs.state) is not None}
    return _fault(expected, inputs, decision, matched, rules) is None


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


def _fault(
    expected: Expectation, inputs: DecisionInput, decision: Decision, matched: set[str], rules: RuleSet
) -> tuple[str, str] | None:
    """What went wrong, and what may explain it."""
    key, values, no = expected.key, expected.values, " not" if expected.negated else ""
    if key == "matched":
        if wrong := [id for id in values if (id in matched) == expected.negated]:
            seen = [each["found"] for id in wrong for each in failures(rules.by_id[id].when, inputs, rules)]
            why = f"{listed(dict.fromkeys(seen))}.".capitalize() if seen else ""
            return f"expected {listed(wrong)}{no} to match", why
        return None
    if key == "said":
        heard = decision.said or [NOTHING_DELIVERED]
        if wrong := [cue for cue in values if (cue in heard) == expected.negated]:
            wanted = "no cue" if wrong == [NOTHING_DELIVERED] else listed(wrong)
            near = [nearly_heard_in_words(*each) for each in inputs.near_misses().items() if each[0] in wrong]
            why = f"Heard: {heard_in_words(inputs, rules) or 'nothing'}."
            return f"expected {wanted}{no} to be heard", why + f" Nearly heard: {listed(near)}." * bool(near)
        return None
    if key in _SAID:
        signal = [getattr(each, "behaviour", each) for each in getattr(decision.readiness, key)]
        if wrong := [name for name in values if (name in signal) == expected.negated]:
            why = f"{_SAID[key].capitalize()}: {listed(dict.fromkeys(signal)) or 'nothing'}."
            if wrong[0] not in signal and key == "pressed_for":
                why += f" {_against(wrong[0], inputs, decision, rules)}"
            return f"expected {listed(wrong)}{no} to be {_SAID[key]}", why
        return None
    actual = inputs.state.values.get(key, UNDETERMINED) if key in ASSESSED else getattr(decision, key)
    actual = str(actual).lower() if key == "steps_in" else actual
    if ((actual or NOTHING_DELIVERED) in values) != expected.negated:
        return None
    wanted = (
        f"expected{'' if key in (*ASSESSED, 'steps_in') else ' the'} {key}{no} to be {listed(values, 'or')}"
    )
    if key in ASSESSED:
        return f"{wanted}, but {found_instead(Test(Value(key)), inputs, rules)}", ""
    why = f"Why {decision.behaviour}: {decision.reason}"
    if key == "behaviour" and not expected.negated:
        why += f"\n{_against(values[0], inputs, decision, rules)}"
    return f"{wanted}, but it is {actual or NOTHING_DELIVERED}", why


def _against(name: str, inputs: DecisionInput, decision: Decision, rules: RuleSet) -> str:
    reasons = [reason["text"] for reason in hindrances(name, inputs, decision, rules)]
    return f"Why not {name}: {' '.join(reasons)}" if reasons else ""


def unexercised(rules: RuleSet, exercised: set[str]) -> tuple[list[str], int]:
    """The rules that no case exercised: the author's own by name, and a count of a bundled pack's."""
    missed = [rule for rule in rules.rules if rule.id not in exercised]
    own = [rule.id for rule in missed if rules.is_own(rule)]
    return own, len(missed) - len(own)
