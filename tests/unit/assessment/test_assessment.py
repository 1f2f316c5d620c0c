"""Each value of each dimension, from turns that a facilitator would describe that way."""

import copy
import pickle
import random
from itertools import pairwise

import pytest
from support import generators

from confidence import Facilitator
from confidence.domain.vocabulary import DIMENSIONS

FACILITATOR = Facilitator()


def run(turns, **opening):
    conversation = FACILITATOR.start(**opening)
    return [conversation.step(turn) for turn in turns]


def values(turns, dimension):
    return [getattr(decision.assessment, dimension).value for decision in run(turns)]


def found(*ids, **fields):
    return {"findings": [{"id": id, "text": f"finding {id}", **fields} for id in ids]}


def firm(*ids, **fields):
    return found(*ids, kind="observation", status="supported", sources=["log", "meter"], **fields)


def asked(*ids, **fields):
    return {"unknowns": [{"id": id, **fields} for id in ids]}


def answered(*ids):
    return asked(*ids, status="resolved")


def talk(*pairs):
    return [{"question": question, "answer": answer} for question, answer in pairs]


SPREAD = [found("a", area="pump"), found("b", area="tank"), found("c", area="pipe"), found("d", area="roof")]
FOCUS = [*SPREAD, *[found(f"p{n}", area="pump") for n in range(4)]]
SCRUTINY = [*SPREAD, *[firm(id) for id in "abcd"]]
DRAWN = [*SCRUTINY, *[found(f"k{n}", kind="connection", rests_on=["a", "b", "c"]) for n in range(3)]]
CONCLUDED = [*DRAWN, found("z", kind="conclusion", status="supported", rests_on=["k0"])]
FIVE_OPEN = [asked(*"uvwxy")]
SAME_AGAIN = talk(("Why does it stop?", "The pump overheats at night.")) * 4

EXAMPLES = {
    ("phase", "orienting"): [found("a")],
    ("phase", "exploring"): SPREAD,
    ("phase", "focusing"): FOCUS,
    ("phase", "deepening"): SCRUTINY,
    ("phase", "synthesising"): DRAWN,
    ("phase", "concluding"): CONCLUDED,
    ("progress", "accelerating"): [*FIVE_OPEN, found("a"), answered("u"), answered("v"), answered("w", "x")],
    ("progress", "steady"): SPREAD,
    ("progress", "stalled"): [
        *SPREAD,
        *talk(("Why?", "Hard to say."), ("When did it start?", "No idea."), ("And the tank?", "Hm.")),
    ],
    ("progress", "looping"): SAME_AGAIN,
    ("progress", "spiralling"): [found("a"), *[asked(f"u{n}", f"v{n}", area=f"area {n}") for n in range(4)]],
    ("evidence", "weak"): [found("a"), found("b", kind="assumption"), found("c")],
    ("evidence", "mixed"): [firm("a", "b"), found("c", "d")],
    ("evidence", "strong"): [firm("a", "b", "c")],
    ("evidence", "contradictory"): [
        firm("a", "b") | {"contradictions": [{"id": "x", "between": ["a", "b"]}]}
    ],
    ("understanding", "growing"): [
        found("a"),
        *[
            {"findings": [{"id": f"f{n}"}, {"id": f"k{n}", "kind": "connection", "rests_on": ["a", f"f{n}"]}]}
            for n in range(3)
        ],
    ],
    ("understanding", "static"): SPREAD,
    ("understanding", "confused"): [found(*"abc"), *[found(id, status="weakened") for id in "abc"]],
    ("understanding", "consolidating"): SCRUTINY,
    ("uncertainty", "increasing"): [asked("u"), asked("v"), asked("w", "x")],
    ("uncertainty", "reducing"): [*FIVE_OPEN, answered("u"), answered("v")],
    ("uncertainty", "stable"): [*FIVE_OPEN, *SPREAD],
    ("uncertainty", "asymmetric"): [
        {"unknowns": [{"id": "u", "area": "pump"}, {"id": "v", "area": "tank", "importance": "critical"}]},
        answered("u"),
        firm("a", area="pump"),
    ],
    ("conversation", "healthy"): talk(
        ("When does the pump stop?", "The pump stops soon after midnight."),
        ("What does the meter read then?", "The meter reads about half of normal pressure."),
    ),
    ("conversation", "repetitive"): SAME_AGAIN,
    ("conversation", "too_broad"): [
        found("z"),
        {"findings": [{"id": area, "area": area} for area in "abcd"]},
    ],
    ("conversation", "too_narrow"): [
        asked("u", area="tank"),
        *[found(f"p{n}", area="pump") for n in range(5)],
    ],
    ("conversation", "overloaded"): talk(("Which pump? Since when? Who fitted it? Is it insured?", "Um.")),
    ("conversation", "under_informed"): talk(("What is the static head?", "What do you mean?")),
}


def test_there_is_an_example_of_every_value():
    assert set(EXAMPLES) == {(dimension, value) for dimension, each in DIMENSIONS.items() for value in each}


@pytest.mark.parametrize(("dimension", "value"), EXAMPLES)
def test_every_value_is_reached_and_traced(dimension, value):
    reading = getattr(run(EXAMPLES[dimension, value])[-1].assessment, dimension)
    assert reading.value == value
    assert reading.certainty >= 0.4
    assert any(signal.get("ids") or signal.get("turns") for signal in reading.signals.values())


def test_an_empty_first_turn_is_orienting_and_nothing_else_is_known():
    assessment = run([{}])[0].to_dict()["assessment"]
    assert assessment.pop("phase")["value"] == "orienting"
    assert {reading["value"] for reading in assessment.values()} == {"undetermined"}


def test_phase_moves_back_when_a_conclusion_falls_or_the_goal_changes():
    assert values([*CONCLUDED, found("k0", status="contradicted")], "phase")[-1] != "concluding"
    assert values([{"goal": "Repair?"}, *SCRUTINY, {"goal": "Sell the house?"}], "phase")[-1] == "orienting"


def test_phase_does_not_flicker():
    alternating = [
        *SPREAD,
        *[turn for n in range(10) for turn in (firm(f"x{n}", area=f"a{n}"), asked(f"u{n}"))],
    ]
    phases = values(alternating, "phase")
    assert not any(a == c != b for a, b, c in zip(phases, phases[1:], phases[2:], strict=False))


def test_a_long_productive_conversation_is_never_stuck():
    decisions = run(
        [found(f"f{n}") | {"question": "What else?", "answer": f"Reading {n}."} for n in range(300)]
    )
    assert (
        max(max(d.assessment.progress.scores[value] for value in ("looping", "stalled")) for d in decisions)
        < 0.2
    )


def test_the_same_question_about_ten_items_is_not_a_loop():
    names = "alder birch cedar damson elm fir gorse hazel ivy juniper".split()  # noqa: SIM905
    batch = talk(
        *[
            (f"What is the state of server {name}?", f"Server {name} has {7 * n + 3} errors.")
            for n, name in enumerate(names)
        ]
    )
    assert not {"looping", "stalled"} & set(values(batch, "progress"))


def test_waiting_is_neither_stalled_nor_looping():
    polling = [{"question": "Is the build done?", "answer": "Still running.", "waiting": True}] * 6
    assert not {"looping", "stalled"} & set(values([*SPREAD, *polling], "progress"))
    assert "repetitive" not in values(polling, "conversation")


def test_a_cycle_is_a_loop_and_clears_with_progress():
    cycle = talk(("Is it the pump?", "The pump looks fine."), ("Is it the tank?", "The tank is full.")) * 3
    progress = values([*cycle, found("a") | {"answer": "A fuse has blown."}, found("b")], "progress")
    assert progress[5] == "looping"
    assert "looping" not in progress[6:]


def test_the_remedy_for_a_loop_does_not_loop():
    behaviours = [decision.behaviour for decision in run(SAME_AGAIN * 5)]
    assert "pause" in behaviours
    assert ("pause", "pause") not in pairwise(behaviours)
    assert len(set(behaviours[behaviours.index("pause") :])) >= 3


CONCLUSION = {
    "findings": [
        *firm("a")["findings"],
        {"id": "z", "kind": "conclusion", "status": "supported", "rests_on": ["a"]},
    ]
}


@pytest.mark.parametrize(
    ("turns", "value"),
    [
        ([{}], "insufficient"),
        ([CONCLUSION], "sufficient"),
        ([CONCLUSION | asked("u", importance="peripheral")], "sufficient"),
        ([CONCLUSION | asked("u")], "insufficient"),
        ([CONCLUSION | {"flags": ["verification_failed"]}], "insufficient"),
        ([CONCLUSION | asked("u", status="needs_observation")], "awaiting_observation"),
        ([asked("u", status="needs_observation") | {"flags": ["consumer_missing"]}], "insufficient"),
        ([found("z", kind="conclusion", status="supported")], "insufficient"),
        ([found("z", kind="conclusion", sources=["log"])], "insufficient"),
        ([CONCLUSION, asked("u", importance="critical")], "reopened"),
        ([CONCLUSION, asked("u"), answered("u")], "sufficient"),
        ([CONCLUSION, found("a", rests_on=["b"]), found("b", status="withdrawn")], "reopened"),
        ([CONCLUSION, found("a", rests_on=["z"])], "sufficient"),
        ([CONCLUSION, {"goal": "Something else?"}], "insufficient"),
        ([CONCLUSION, {"goal": "Something else?"} | CONCLUSION], "insufficient"),
    ],
)
def test_sufficiency(turns, value):
    sufficiency = run(turns, goal="Replace the pump?")[-1].assessment.sufficiency
    assert sufficiency.value == value
    assert bool(sufficiency.missing) == (value != "sufficient")


def test_sufficiency_needs_a_goal():
    assert values([CONCLUSION], "sufficiency") == ["undetermined"]


def test_what_is_missing_says_what_it_could_change():
    turn = asked("u", text="Who owns it?", could_change="ownership") | {"next_check": "Ring the landlord"}
    sufficiency = run([turn], goal="Repair?")[0].assessment.sufficiency
    assert sufficiency.missing[0] == {
        "kind": "unknown",
        "id": "u",
        "text": "Who owns it?",
        "could_change": "ownership",
    }
    assert sufficiency.next_check == "Ring the landlord"


def test_with_only_peripheral_unknowns_left_closure_is_offered_and_then_made():
    turns = [
        CONCLUSION | asked("u", importance="peripheral"),
        {"question": "Anything else?", "answer": "No."},
    ]
    assert [each.behaviour for each in run(turns, goal="Replace?")] == ["avoid_premature_closure", "conclude"]


def test_thresholds_are_settings(write):
    patient = Facilitator(write("p.yaml", "extends: default\nthresholds: {progress: {loop_turns: 6}}"))
    assert FACILITATOR.decide(SAME_AGAIN).assessment.progress.value == "looping"
    assert patient.decide(SAME_AGAIN).assessment.progress.value != "looping"


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.soak
def test_signals_are_the_same_whenever_they_are_looked_at(seed):
    rng = random.Random(seed)
    turns, messages = generators.turns(rng, 20), generators.messages(rng, 10)

    def decisions():
        conversation = Facilitator().start("a")
        yield from map(conversation.step, turns)
        for message in messages:
            yield from conversation.feed([message])

    at_once = [copy.deepcopy(decision.to_dict()) for decision in decisions()]
    afterwards = pickle.loads(pickle.dumps(list(decisions())))
    assert [decision.to_dict() for decision in afterwards] == at_once
