"""The tutor and agent packs, and the made-up examples of `benchmarks/invented.py`."""

import runpy
from itertools import product

import pytest
from support.paths import ROOT

from confidence import Facilitator
from confidence.authoring.explain import explain_state
from confidence.rulebase.loading.loader import load

invented = runpy.run_path(str(ROOT / "benchmarks" / "invented.py"))


@pytest.fixture(scope="module")
def agent():
    return Facilitator("agent")


def behaviours(cli, example, pack):
    return [
        line["behaviour"] for line in cli("run", ROOT / "examples" / example, "--rules", pack, "--json").lines
    ]


def test_the_tutor_asks_then_hints_then_tells(cli):
    chosen = behaviours(cli, "tutoring.txt", "tutor")
    assert chosen.index("clarify") < chosen.index("narrow_focus") < chosen.index("give_information")
    assert chosen[-1] != "give_information"
    rules = load("tutor")
    assert sum(map(rules.is_own, rules.rules)) <= 25


def test_the_agent_breaks_its_loop_and_stops_once_it_knows_enough(cli):
    chosen = behaviours(cli, "agent-trace.jsonl", "agent")
    assert [name for name in dict.fromkeys(chosen) if name != "carry_on"] == ["break_loop", "stop_and_report"]


@pytest.mark.parametrize("kind", [None, *invented["NOISES"]])
def test_the_agent_pack_steps_in_on_every_turn_of_a_loop(agent, kind):
    for length in range(1, 6):
        # A loop is a whole cycle of repeats. After the edit in the longer ones, checks may be run once more.
        first = {1: 3, 2: 4, 3: 6, 4: 11, 5: 13}[length]
        for decision in agent.start().feed(invented["loop"](length, kind))[first:]:
            assert (decision.assessment.progress.value, decision.basis) == ("looping", "pattern")


def test_no_history_leaves_a_looping_agent_to_carry_on(agent):
    for delivered in product(load("agent").behaviours, repeat=3):
        facts = {"progress": "looping:4", "delivered": list(delivered)}
        assert explain_state(agent, facts)["behaviour"] in ("break_loop", "step_back", "hand_over")


@pytest.mark.parametrize("kind", invented["PRODUCTIVE"])
def test_a_productive_agent_is_left_alone(agent, kind):
    for decision in agent.start().feed(invented["productive"](kind)):
        assert decision.assessment.progress.value not in ("looping", "stalled")
        assert decision.behaviour == "carry_on"


@pytest.mark.parametrize(("first", "reworded", "new"), invented["REWORDINGS"])
def test_rewording_scores_above_new_content_and_only_for_the_same_speaker(facilitator, first, reworded, new):
    score = invented["repetitive"]
    assert score(facilitator, first, reworded) > score(facilitator, first, new) + 0.1
    assert score(facilitator, first, reworded, speaker="c") == 0


def test_what_needs_english_is_undetermined_in_another_language(facilitator):
    said = ["Vielleicht ist die Pumpe defekt.", "Das Protokoll zeigt wenig Druck.", "Ich verstehe das nicht."]
    assessment = facilitator.decide([{"role": "user", "content": text} for text in said]).assessment
    assert assessment.progress.value == "steady"
    assert {assessment.evidence.value, assessment.understanding.value} == {"undetermined"}
