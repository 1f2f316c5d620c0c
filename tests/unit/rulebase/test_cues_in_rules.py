"""The facts `said` and `answered_by`, and an author's facts of the same names."""

import pytest

from confidence import Facilitator, InputError, RuleError
from confidence.authoring.check import check
from confidence.authoring.explain import explain_state
from confidence.rulebase import export
from confidence.rulebase.engines import durable_matcher
from confidence.rulebase.loading.loader import load, load_text

ENGINES = ["builtin", *["durable"] * durable_matcher.AVAILABLE]
BASE = """\
behaviours:
  answer: {guidance: Answer., stable: true}
  escalate: {guidance: Fetch a person., action: hand_over}
  soothe: {guidance: Be kind.}
rules:
"""


def rule(when, id="r", presses="escalate"):
    return f"  - {{id: {id}, when: {when}, presses: {presses}}}\n"


def escalations(when, said, engine=None):
    conversation = Facilitator(load_text(BASE + rule(when)), engine=engine).start()
    return [int(conversation.step({"said": each.split()}).action == "hand_over") for each in said]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("{said: frustrated}", [1, 0, 1, 0, 0, 1]),
        ("{said: [Frustrated, wants human]}", [1, 0, 1, 1, 0, 1]),
        ("{not: {said: [frustrated, wants_human]}}", [0, 1, 0, 0, 1, 0]),
        ("{all: [{said: frustrated}, {said: asks}]}", [0, 0, 1, 0, 0, 0]),
        ("{said: {cue: frustrated, at_least: 2, within_turns: 3}}", [0, 0, 1, 0, 0, 0]),
        ("{said: {cue: frustrated, at_least: 3}}", [0, 0, 0, 0, 0, 1]),
        ("{said: {cue: wants_human}}", [0, 0, 0, 1, 1, 1]),
        ("{said: {cue: [asks, wants_human], at_most: 0, within_turns: 2}}", [1, 1, 0, 0, 0, 1]),
        ("{said: {cue: [asks, frustrated], at_least: 3}}", [0, 0, 0, 0, 0, 1]),  # turns are counted
        ("{builtin.said: asks}", [0, 0, 1, 0, 0, 0]),
    ],
)
def test_cues_are_tested_and_counted(when, expected, engine):
    said = ["frustrated", "", "frustrated asks", "wants_human", "", "frustrated"]
    assert escalations(when, said, engine) == expected
    rules = load_text(BASE + rule(when))
    assert export.revision(load_text(export.to_yaml(rules))) == export.revision(rules)


def test_counts_outlive_saving():
    facilitator = Facilitator(load_text(BASE + rule("{said: {cue: frustrated, at_least: 2}}")))
    conversation = facilitator.start()
    assert conversation.step({"answer": "This is useless."}).action == "continue"
    assert facilitator.resume(conversation.to_json()).step({"said": "frustrated"}).action == "hand_over"


def test_who_answered():
    conversation = Facilitator(load_text(BASE + rule("{answered_by: user}"))).start()
    turns = [{"answer": "Hello"}, {"question": "ls()", "answer": "a.txt"}, {"goal": "Why?"}]
    assert [conversation.step(turn).steps_in for turn in turns] == [True, False, False]


def test_an_unknown_cue_is_refused_in_rules_and_warned_of_in_a_turn():
    with pytest.raises(RuleError) as raised:
        load_text(BASE + rule("{said: frustated}"))
    (problem,) = raised.value.problems
    assert (problem.code, problem.help) == ("unknown-cue", "Did you mean 'frustrated'?")
    assert "do not declare the cue 'cross'" in Facilitator().start().step({"said": "cross"}).warnings[0]


def test_typed_cues_and_why_not():
    when = "{said: {cue: frustrated, at_least: 2, within_turns: 3}}"
    facilitator = Facilitator(load_text(BASE + rule(when)))
    assert explain_state(facilitator, {"said": "frustrated,none,asks+frustrated"})["action"] == "hand_over"
    assert explain_state(facilitator, {"said": ["frustrated", "asks"]})["said"] == ["asks", "frustrated"]
    why_not = explain_state(facilitator, {"said": "asks+frustrated"}, "escalate")["why_not"]
    assert why_not["unmatched"][0]["failed"][0]["found"] == "frustrated was heard 1 time"
    assert why_not["smallest_change"]["facts"] == {"said": "frustrated,asks+frustrated"}
    with pytest.raises(InputError, match="Did you mean 'asks'"):
        facilitator.readiness({"said": "ask"})


def test_check_takes_a_cue_as_signal_enough_and_finds_what_cannot_be(write):
    never = "{all: [{said: asks}, {said: {cue: asks, at_most: 0}}]}"
    path = write("r.yaml", BASE + rule("{said: asks}", presses="soothe") + rule(never, "never"))
    assert [problem.code for problem in check(path).problems] == ["never-selected", "never-matches"]


def test_an_authors_fact_shadows_the_built_in_one_in_their_rules_alone(write):
    write("base.yaml", BASE + rule("{said: frustrated}", "inherited", "soothe"))
    own = "extends: base.yaml\nfacts: {Said: [frustrated, calm]}\nrules:\n" + rule("{said: calm}")
    rules = load(write("own.yaml", own))
    assert [problem.code for problem in rules.warnings] == ["shadowed-fact"]
    flat = load_text(export.to_yaml(rules))
    assert export.revision(flat) == export.revision(rules)
    for facilitator in map(Facilitator, (rules, flat)):
        turns = [{"facts": {"said": "frustrated"}}, {"said": "frustrated"}, {"facts": {"said": "calm"}}]
        conversation = facilitator.start()
        assert [conversation.step(turn).behaviour for turn in turns] == ["answer", "soothe", "escalate"]
        assert explain_state(facilitator, {"builtin.said": "frustrated"})["behaviour"] == "soothe"
        assert explain_state(facilitator, {}, "soothe")["why_not"]["smallest_change"]["facts"] == {
            "builtin.said": "frustrated"
        }


@pytest.mark.parametrize("flattened", [False, True])
def test_facts_of_format_1_keep_their_meaning_over_a_pack_that_uses_the_built_in_ones(flattened):
    text = (
        "extends: support\nfacts: {said: boolean, tool: [saw], tokens: integer, answered_by: [ann]}\nrules:\n"
    )
    rules = load_text(
        text + "  - {id: own, when: {said: yes, tool: saw, tokens: 3}, presses: close, weight: 99}"
    )
    assert rules.warnings == ()
    facilitator = Facilitator(load_text(export.to_yaml(rules)) if flattened else rules)
    turn = {"answer": "Let me speak to a human.", "tokens": 500}
    assert facilitator.decide([turn]).behaviour == "hand_over"
    decision = facilitator.decide([turn], facts={"said": True, "tool": "saw", "tokens": 3})
    assert (decision.readiness.pressed_for[0].rules[0], decision.warnings) == ("own", [])


def test_a_base_file_still_sees_a_fact_that_only_its_extender_declares(write):
    write("base.yaml", BASE + rule("{said: sorry}"))
    facilitator = Facilitator(write("own.yaml", "extends: base.yaml\nfacts: {said: [sorry]}"))
    assert facilitator.start().step({"facts": {"said": "sorry"}}).behaviour == "escalate"


def test_cases_may_expect_cues_and_actions(cli, write):
    write("r.yaml", BASE + rule("{said: wants_human}"))
    cases = """
        cases:
          - state: {said: [wants_human, asks]}
            expect: {action: hand_over, steps_in: true, said: asks}
          - conversation: [{role: user, content: I want to speak to a human}]
            expect: {said: closing}
          - state: {}
            expect: {said: none, steps_in: no, not: {said: asks}}
    """
    ran = cli("test", write("r.cases.yaml", cases))
    assert ran.status == 1
    assert ran.out.count("expected") == 1
    assert "expected closing to be heard" in ran.out
    assert 'wants_human ("' in ran.out
