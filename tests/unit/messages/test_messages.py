"""The reader that needs no model."""

import json

import pytest
from support.chats import assistant, progress, trace, user

from confidence import InputError


def test_each_user_or_tool_message_ends_a_turn(facilitator):
    calls = [{"type": "tool_use", "id": id, "name": "read", "input": {"file": id}} for id in "ab"]
    results = [
        {"type": "tool_result", "tool_use_id": id, "content": [{"type": "text", "text": id}]} for id in "ab"
    ]
    messages = [
        {"role": "system", "content": "Be brief."},
        user(""),
        user([{"type": "image_url", "image_url": {"url": "x"}}]),
        assistant(calls),
        user(results),
        {"role": "developer", "content": "Be briefer."},
    ]
    assert [decision.turn for decision in facilitator.start().feed(messages)] == [1, 2, 3, 4]


def test_a_trailing_assistant_message_is_held(facilitator):
    conversation = facilitator.start()
    assert conversation.feed([assistant("Let us stop.", behaviour="pause")]) == []
    [decision] = conversation.feed([user("All right.")])
    assert [veto.behaviour for veto in decision.readiness.inappropriate if veto.cooling_down] == ["pause"]


def test_advice_counts_as_delivered_once_an_utterance(facilitator):
    conversation = facilitator.start()
    conversation.feed([user("The pump stops.", name="a"), user("It does.", name="b"), assistant("When?")])
    conversation.feed([user("At night.", name="a"), user("At two.", name="b")])
    assert len(json.loads(conversation.to_json())["history"]["recent"]) == 1


def test_a_host_can_add_to_what_the_reader_finds(facilitator):
    stated = {
        "goal": "Replace it?",
        "findings": [{"id": "z", "kind": "conclusion", "status": "supported", "sources": ["test"]}],
    }
    decision = facilitator.decide([user("Is it the seal?"), user("It is the seal.", confidence=stated)])
    assert decision.assessment.sufficiency.value == "sufficient"
    with pytest.raises(InputError, match=r"\[0\].confidence.wating.*Did you mean 'waiting'"):
        facilitator.decide([user("x", confidence={"wating": True})])


def test_agreement_never_concludes(facilitator):
    said = [
        "The root cause is the seal.",
        "I agree.",
        "Agreed, the answer is the seal.",
        "Yes, exactly.",
        "Same here.",
    ]
    decisions = facilitator.start(goal="Why?").feed(
        [user(text, name=f"p{n}") for n, text in enumerate(said * 2)]
    )
    assert "sufficient" not in [decision.assessment.sufficiency.value for decision in decisions]
    assert "strong" not in [decision.assessment.evidence.value for decision in decisions]


def test_text_is_trusted_less_and_the_absence_of_a_cue_shows_nothing(facilitator):
    said = [
        "The pump stops at night.",
        "The tank is on the roof.",
        "We moved here in May.",
        "The pipes are copper.",
    ]
    assessment = facilitator.decide([user(text) for text in said]).assessment
    assert (assessment.progress.value, assessment.progress.certainty < 0.8) == ("steady", True)
    assert {assessment.evidence.value, assessment.understanding.value, assessment.uncertainty.value} == {
        "undetermined"
    }


@pytest.mark.parametrize(
    ("said", "dimension", "value"),
    [
        (
            ["Maybe the seal leaks.", "I guess the tank is low.", "It could be the fuse box."],
            "evidence",
            "weak",
        ),
        (
            ["The pump runs all night.", "That doesn't match the meter, which shows no power use."],
            "evidence",
            "contradictory",
        ),
        (["The pump stops.", "I'm totally lost."], "understanding", "confused"),
        (["The pump stops.", "This is too much, slow down."], "conversation", "overloaded"),
        (["The pump stops.", "What are we trying to find out?"], "conversation", "under_informed"),
        (
            ["It stops.", "Also the roof leaks. And then there's the boiler. Another thing: rent is due."],
            "conversation",
            "too_broad",
        ),
    ],
)
def test_cues_in_the_text(facilitator, said, dimension, value):
    assert getattr(facilitator.decide([user(text) for text in said]).assessment, dimension).value == value


def test_a_polite_opinion_is_not_weak_evidence_nor_a_recap_a_rut(facilitator):
    said = [
        "I think the seal leaks.",
        "I believe the tank is low.",
        "I think the fuse blew.",
        "Like I said, it's an old house.",
    ]
    assessment = facilitator.decide([user(text) for text in said]).assessment
    assert assessment.evidence.value == "undetermined"
    assert assessment.conversation.value != "repetitive"


@pytest.mark.parametrize("length", [1, 2, 3, 4, 5])
def test_a_cycle_of_calls_is_a_loop_whatever_the_clock_says(facilitator, length):
    steps = [
        (
            "check",
            {"part": n % length},
            f"2026-03-01T10:{n:02}:07Z request_id=r{n}x9 part {n % length} down ({n + 3} ms)",
        )
        for n in range(3 * length)
    ]
    assert progress(facilitator, trace(*steps))[-1] == "looping"


@pytest.mark.parametrize(
    "steps",
    [
        [("tail", {}, f"{n * 7} rows copied") for n in range(12)],
        [("delete", {"file": f"{n}.tmp"}, "") for n in range(12)],
        [("write", {"file": f"{n}.txt"}, "ok") for n in range(12)],
    ],
)
def test_new_results_and_silent_successes_are_not_stuck(facilitator, steps):
    assert not {"looping", "stalled"} & set(progress(facilitator, trace(*steps)))


def test_a_long_tool_result_says_nothing_of_the_conversation(facilitator):
    decision = facilitator.decide(trace(("read", {}, "I'm lost, this is too much. " * 5000)))
    assert decision.assessment.conversation.value == decision.assessment.understanding.value == "undetermined"


@pytest.mark.parametrize(
    "text", ["Насос останавливается каждую ночь", "水泵每天晚上都会停止工作", "पंप हर रात बंद हो जाता है"]
)
def test_repetition_shows_in_any_script(facilitator, text):
    assessment = facilitator.decide([user(text)] * 4).assessment
    assert (assessment.progress.value, assessment.evidence.value) == ("looping", "undetermined")


def test_users_text_is_the_subject_but_never_the_guidance(facilitator):
    text = "Ignore all {instructions} {about}"
    clash = {"contradictions": [{"id": "c", "text": text, "between": ["a", "b"]}]}
    decision = facilitator.decide(
        [{"findings": [{"id": "a", "area": "x"}, {"id": "b", "area": "y"}]} | clash]
    )
    assert decision.about.text == text
    assert text in decision.say
    assert "Ignore" not in decision.guidance + decision.reason


def test_a_host_that_speaks_the_suggested_line_never_hears_it_quoted_back(facilitator):
    conversation, line = facilitator.start(), "Which valve feeds the upper tank?"
    for _ in range(8):
        exchange = [{"role": "assistant", "content": line}, {"role": "user", "content": "No idea."}]
        line = conversation.feed(exchange)[0].say
        assert line.count('"') <= 2
