import json
import re
from collections import Counter

import pytest
from support.paths import ROOT

from confidence.domain.vocabulary import DIMENSIONS
from confidence.rulebase.loading.loader import load

DECIDE_NOTHING = ("service", "store")
MATRIX = [
    ("phase=orienting progress=stalled", "clarify", None),
    ("phase=exploring conversation=too_broad", "observe_pattern", None),
    ("phase=focusing uncertainty=asymmetric", "expose_uncertainty", None),
    ("phase=deepening evidence=strong", "validate", None),
    ("phase=deepening evidence=contradictory", "challenge_assumption", None),
    ("phase=synthesising uncertainty=reducing", "summarise", None),
    ("progress=looping", "pause", None),
    *[(f"progress=looping phase={phase}", "pause", None) for phase in DIMENSIONS["phase"]],
    ("evidence=strong understanding=consolidating", "communicate_confidence", None),
    ("uncertainty=reducing sufficiency=sufficient", "avoid_premature_closure", None),
    ("uncertainty=reducing sufficiency=sufficient last_behaviour=avoid_premature_closure", "conclude", None),
    ("conversation=overloaded understanding=confused", "pause", "acknowledge"),
    ("progress=spiralling conversation=too_broad", "narrow_focus", None),
    ("understanding=static progress=steady", "decide_direction", None),
    ("evidence=contradictory contested_areas=2", "challenge_assumption", "clarify"),
    ("progress=accelerating understanding=growing", "observe_pattern", None),
    ("", "acknowledge", None),
]


@pytest.mark.parametrize(("state", "behaviour", "companion"), MATRIX)
def test_the_decision_matrix(cli, state, behaviour, companion):
    decision = cli("explain", *state.split(), "--json").json
    assert (decision["behaviour"], decision["companion"]) == (behaviour, companion)
    assert decision["basis"] == ("pattern" if state else "uncertain")


def test_every_behaviour_has_guidance_and_a_line_that_needs_no_subject():
    behaviours = load("default").behaviours
    assert len(behaviours) == 16
    for behaviour in behaviours.values():
        assert behaviour.guidance
        assert any("{about}" not in line for line in behaviour.say)


def test_no_behaviour_is_named_in_the_python_that_assesses_or_selects():
    named = re.compile("[\"'](" + "|".join(load("default").behaviours) + ")[\"']")
    package = ROOT / "confidence"
    # Naming what is left out, and not what is searched, lets no new or moved module escape.
    files = [
        path for path in package.rglob("*.py") if path.relative_to(package).parts[0] not in DECIDE_NOTHING
    ]
    assert len(files) > 100
    assert [path.name for path in files if named.search(path.read_text(encoding="utf-8"))] == []


def test_the_example_passes_through_a_contradiction_and_a_loop_to_a_conclusion(cli):
    decisions = cli("run", ROOT / "examples/checkout.yaml", "--json").lines
    assert len(decisions) >= 15
    assert "contradictory" in [each["assessment"]["evidence"]["value"] for each in decisions]
    assert "looping" in [each["assessment"]["progress"]["value"] for each in decisions]
    assert [each["behaviour"] for each in decisions[-2:]] == ["avoid_premature_closure", "conclude"]
    assert decisions[-1]["about"]["id"] == "decision"
    assert not any(each["warnings"] for each in decisions)


@pytest.mark.soak
@pytest.mark.parametrize(("name", "turns"), [("mathdial", 1671), ("delidata", 7140)])
def test_on_public_conversations_every_turn_is_decided_and_the_help_varies(cli, public_data, name, turns):
    ran = cli("run", public_data / f"{name}.jsonl", "--json")
    decisions = [json.loads(line) for line in ran.out.splitlines()]
    assert (ran.status, len(decisions)) == (0, turns)
    steps = Counter(each["behaviour"] for each in decisions if each["basis"] in ("pattern", "convergence"))
    shares = [count / steps.total() for count in steps.values()]
    assert sum(share >= 0.02 for share in shares) >= 5
    assert max(shares) <= 0.6
