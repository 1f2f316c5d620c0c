"""A value given to the wrong fact, and a comma in a number, are each named as such."""

import pytest

from confidence import Facilitator, InputError, RuleError
from confidence.domain.vocabulary import ASSESSED
from confidence.rulebase.loading.loader import load_text


def problems(rule):
    with pytest.raises(RuleError) as raised:
        load_text(
            f"extends: default\nfacts: {{plan: [free, paid]}}\nrules:\n- {{id: r, presses: pause, {rule}}}"
        )
    return raised.value.problems


@pytest.mark.parametrize(
    ("when", "help"),
    [
        ("phase: looping", "looping is a value of progress."),
        ("phase: [exploring, Too broad]", "too_broad is a value of conversation."),
        ("evidence: {is: stalled, for_turns: 2}", "stalled is a value of progress."),
        ("progress: {was: paid}", "paid is a value of plan."),
        ("plan: reopened", "reopened is a value of sufficiency."),
        ("phase: pause", "pause is a value of last_behaviour."),
        ("last_behaviour: looping", "looping is a value of progress."),
    ],
)
def test_in_a_rule(when, help):
    assert [each.help for each in problems(f"when: {{{when}}}")] == [help]


@pytest.mark.parametrize("value", sorted(set(ASSESSED["progress"]) - set(ASSESSED["phase"])))
def test_in_a_typed_state(value):
    with pytest.raises(InputError, match=f"{value} is a value of progress"):
        Facilitator().readiness({"phase": value})


def test_in_what_a_case_expects(cli, write):
    ran = cli(
        "test", write("a.cases.yaml", "rules: default\ncases:\n- {state: {}, expect: {phase: looping}}")
    )
    assert "looping is a value of progress" in ran.out + ran.err


@pytest.mark.parametrize(
    ("number", "help"),
    [
        ("0,5", "not a comma"),
        ("0,500", "not a comma"),
        ("4,000", "as in 4000"),
        ("1,000,000", "as in 1000000"),
    ],
)
def test_a_comma_inside_braces(number, help):
    (problem,) = problems(f"weight: {number}, when: always")
    assert f"not '{number}'" in problem.message
    assert help in problem.help


def test_a_comma_in_a_sample_size(cli, write):
    ran = cli(
        "check",
        write("e.yaml", "name: e\nplanned_sample_size: 4,000\narms: {a: {weight: .5}, b: {weight: .5}}"),
    )
    assert "Leave out the comma, as in 4000" in ran.out + ran.err
