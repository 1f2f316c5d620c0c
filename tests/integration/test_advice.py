"""`said`, `steps_in`, `advice` and `action` on decisions."""

import json

import pytest

from confidence import Facilitator
from confidence.experiments import Experiment
from confidence.service.mcp import _advice
from confidence.store import Store
from confidence.store.payloads import decision_from

RULES = """
    behaviours:
      answer: {guidance: Answer., stable: true}
      chat: {guidance: Chat., stable: true}
      soothe: {guidance: Be kind.}
      escalate: {guidance: Fetch a person., action: hand_over}
    rules:
      - {id: person, when: {said: wants_human}, presses: escalate, companion: soothe}
      - {id: brisk, when: {said: closing}, forbids: soothe, because: They are leaving.}
"""
KEYS = ("said", "steps_in", "advice", "action")
CALM, ANGRY = {"answer": "The pump is blue."}, {"answer": "Let me speak to a human."}
STEPPED_IN = [["wants_human"], True, "Fetch a person. Also: Be kind.", "hand_over"]


@pytest.fixture
def rules(write):
    return write("rules.yaml", RULES)


def keys(decision):
    data = decision if isinstance(decision, dict) else decision.to_dict()
    return [data[key] for key in KEYS]


def test_advice_is_empty_until_it_steps_in(rules, cli, write, tmp_path):
    conversation = Facilitator(rules).start()
    calm, angry = conversation.step(CALM), conversation.step(ANGRY)
    assert (calm.steps_in, calm.advice, calm.action, calm.guidance) == (False, "", "continue", "Answer.")
    assert keys(angry) == STEPPED_IN
    file = write("chat.json", json.dumps({"turns": [CALM, ANGRY]}))
    assert keys(cli("run", file, "--rules", rules, "--json").lines[1]) == STEPPED_IN
    assert "heard wants_human" in cli("run", file, "--rules", rules).out
    assert "human" in cli("explain", file, "--rules", rules, "--json").json["heard"]["wants_human"]
    with Store(tmp_path / "db", Facilitator(rules)) as store:
        assert [keys(store.step("c", 1, ANGRY)) for _ in range(2)] == [STEPPED_IN] * 2
        assert store.explain("c", 1)["reproduced"]
    assert keys(advice := _advice(json.dumps(angry.to_dict()))) == STEPPED_IN
    assert advice["stop"]


def test_a_decision_stored_without_them_gains_them(rules):
    decision = Facilitator(rules).start().step(ANGRY)
    old = {key: value for key, value in decision.to_dict().items() if key not in KEYS}
    assert keys(decision_from(old)) == [[], True, decision.guidance, "continue"]


def test_a_holdout_gets_no_advice_and_no_action(rules, write, tmp_path):
    arms = """
        name: e
        arms:
          held: {weight: 0.5, rules: rules.yaml, deliver: false}
          b: {weight: 0.5, rules: rules.yaml}
    """
    with Experiment(write("e.yaml", arms), tmp_path / "db") as experiment:
        seen = {each.arm: keys(each.step(ANGRY)) for each in map(experiment.start, range(12))}
    assert seen == {"held": [["wants_human"], False, "", "continue"], "b": STEPPED_IN}


def test_the_fallback_does_not_change_for_variety(rules):
    conversation = Facilitator(rules).start()
    assert {conversation.step({"question": "And?"} | CALM).behaviour for _ in range(5)} == {"answer"}


def test_a_vetoed_companion_is_warned_of(rules):
    decision = Facilitator(rules).start().step({"said": ["wants_human", "closing"]})
    assert (decision.companion, decision.advice) == (None, "Fetch a person.")
    assert decision.warnings == ["The companion soothe is left out, as 'brisk' forbids it. They are leaving."]
