"""Every value of every dimension from made-up plain chat, and what must never be read into it."""

from random import Random

import pytest
from support.chats import assistant, progress, user

from confidence import Facilitator
from confidence.domain.vocabulary import DIMENSIONS


def chat(opening, *rest):
    """The user opens, and then the two take turns."""
    return [user(opening), *[(user if n % 2 else assistant)(text) for n, text in enumerate(rest)]]


BOOKING = chat(
    "I need a table.",
    *(
        "For which day is it?",
        "Friday evening",
        "How many guests are coming?",
        "Six adults",
        "Which part of town?",
        "Near the harbour",
    ),
)
HEDGING = chat(
    "The pump stops.",
    *(
        "Why?",
        "Maybe the seal leaks.",
        "Or?",
        "I guess the tank is low.",
        "And?",
        "It could be the fuse box.",
    ),
)
CHECKING = chat(
    "The pump stops.",
    *(
        "Go on.",
        "I checked the meter and it reads zero volts.",
        "Go on.",
        "The log shows a trip at midnight.",
    ),
    *("Go on.", "I measured the cable and found a break."),
)
FAILING = chat(
    "My scanner is dead.",
    *(
        "Restart it.",
        "That didn't help.",
        "Try another cable.",
        "Still nothing.",
        "Update the driver.",
        "No luck.",
    ),
)
UNANSWERED = chat(
    "My claim was refused.",
    *("What is your policy number?", "No idea.", "When was the accident?", "I can't remember."),
    *("Who was driving?", "I don't know."),
)
SAME = chat("The pump overheats at night.", *("Why does it stop?", "The pump overheats at night.") * 3)
CONFIRMING = chat(
    "I want a flight to Lisbon.",
    *("A flight to Lisbon, is that right?", "Yes.", "Please confirm the early one.", "Yes please."),
)
EXAMPLES = {
    ("phase", "orienting"): chat("My pump is broken."),
    ("phase", "exploring"): BOOKING,
    ("phase", "focusing"): chat(
        "The pump loses pressure at night when the tank valve opens and the cellar is cold.",
        *("Go on.", "The tank valve sticks at night.", "Go on.", "The cold cellar pump valve rattles."),
        *(
            "Go on.",
            "Pressure in the tank opens the valve early.",
            "Go on.",
            "The pump loses pressure when it sticks.",
        ),
    ),
    ("phase", "deepening"): FAILING,
    ("phase", "synthesising"): [
        *CHECKING,
        *chat(
            "So the root cause is the cable break.",
            "Go on.",
            "In summary, a damaged cable trips the breaker.",
            "Go on.",
            "Our conclusion is that rodents chewed it.",
        ),
    ],
    ("phase", "concluding"): [*BOOKING, assistant("Booked."), user("Thanks, bye.")],
    ("progress", "accelerating"): chat(
        "I want a flight to Lisbon.",
        *("Lisbon it is. What is your travel date?", "Third of March"),
        *("Third of March. What is your cabin?", "Business class"),
        *("Business class. What is your airline?", "Any budget carrier"),
        *("A budget carrier. What is your seat preference?", "By the aisle"),
    ),
    ("progress", "steady"): BOOKING,
    ("progress", "stalled"): FAILING,
    ("progress", "looping"): SAME,
    ("progress", "spiralling"): [
        user(text)
        for text in (
            "The pump stops.",
            "Also, why does the boiler whistle? By the way, who insures the garage?",
            "Another thing: when was the chimney swept?",
            "Also, is the staircase rotten? Separately, where do the gutters drain?",
        )
    ],
    ("evidence", "weak"): HEDGING,
    ("evidence", "mixed"): [*CHECKING[:5], *HEDGING[1:5]],
    ("evidence", "strong"): CHECKING,
    ("evidence", "contradictory"): chat(
        "Where is my parcel?",
        "Your parcel was delivered on Monday.",
        "That's not true. No parcel came on Monday.",
    ),
    ("understanding", "growing"): BOOKING
    + chat("", "Near the harbour we have a bistro. At what time?", "Around eight")[1:],
    ("understanding", "static"): SAME,
    ("understanding", "confused"): chat("My mail bounces.", "Set the SPF record.", "You've lost me."),
    ("understanding", "consolidating"): CONFIRMING,
    ("uncertainty", "increasing"): UNANSWERED,
    ("uncertainty", "reducing"): BOOKING,
    ("uncertainty", "stable"): [
        *UNANSWERED[:3],
        *BOOKING[1:3],
        assistant("Noted."),
        user("It was raining hard."),
    ],
    ("uncertainty", "asymmetric"): [*UNANSWERED[:3], *BOOKING[1:]],
    ("conversation", "healthy"): BOOKING,
    ("conversation", "repetitive"): SAME,
    ("conversation", "too_broad"): chat(
        "It stops.", "When?", "Also the roof leaks. And then there's the boiler. Another thing: rent is due."
    ),
    ("conversation", "too_narrow"): chat("It stops.", "Could it be the tank?", "It can only be the seal."),
    ("conversation", "overloaded"): chat(
        "It stops.", "Bleed it and reset it.", "One thing at a time, please."
    ),
    ("conversation", "under_informed"): chat("It stops.", "Check the impeller.", "What is an impeller?"),
}


@pytest.mark.parametrize(
    ("dimension", "value"), [(d, value) for d, each in DIMENSIONS.items() for value in each]
)
def test_every_value_is_reached_from_chat(facilitator, dimension, value):
    reading = getattr(facilitator.decide(EXAMPLES[dimension, value]).assessment, dimension)
    assert reading.value == value
    assert any(signal.get("ids") or signal.get("turns") for signal in reading.signals.values())


@pytest.mark.parametrize("messages", [BOOKING, CHECKING, CONFIRMING, EXAMPLES["phase", "concluding"]])
@pytest.mark.parametrize("pack", ["default", "support"])
def test_chat_that_is_going_well_gets_no_advice_before_its_end(pack, messages):
    decisions = Facilitator(pack).start().feed(messages)
    assert {each.advice for each in decisions if "closing" not in each.said} == {""}


@pytest.mark.parametrize("messages", [SAME, FAILING, UNANSWERED])
def test_one_observation_never_counts_as_two_dimensions(facilitator, messages):
    assessment = facilitator.decide(messages).assessment
    assert assessment.progress.certainty >= 0.4
    for dimension in ("understanding", "uncertainty", "evidence"):
        assert getattr(assessment, dimension).certainty < 0.4


def test_dimensions_in_conflict_lose_certainty(facilitator):
    firm = [{"id": id, "status": "supported", "sources": ["log", id]} for id in "abc"]
    calm = facilitator.decide([{"findings": firm, "answer": "That is all of it."}]).assessment
    lost = facilitator.decide([{"findings": firm, "answer": "I'm lost."}]).assessment
    assert (lost.evidence.value, lost.understanding.value) == ("strong", "confused")
    assert lost.evidence.scores == calm.evidence.scores
    assert lost.evidence.certainty < calm.evidence.certainty


def test_a_value_that_flips_back_loses_certainty(facilitator):
    def last(*replies):
        turns = [{"question": f"Step {n}?", "answer": each} for n, each in enumerate(("It leaks.", *replies))]
        return facilitator.decide(turns).assessment.conversation

    flipping = last("What do you mean?", "This is too much.", "What do you mean?")
    settled = last("What do you mean?", "What does that mean?", "What do you mean?")
    assert flipping.value == settled.value == "under_informed"
    assert flipping.certainty < settled.certainty


STEPS = [f"Could you try step {n}?" for n in (1, 2, 3)]
CHAPTERS = [
    "Wiring the motor.",
    "Pressure valves and gauges.",
    "Winter jobs.",
    "Ordering seals.",
    "Warranty claims.",
]


def exchanges(prompts, replies):
    return chat(
        "I need help with my pump.", *[each for pair in zip(prompts, replies, strict=False) for each in pair]
    )


@pytest.mark.parametrize(
    ("prompts", "replies", "stuck"),
    [
        (STEPS, ["The pump stops every night."] * 3, True),
        (STEPS, ["Done, next step please"] * 3, False),
        (CHAPTERS, ["continue"] * 5, False),
        (CHAPTERS, ["ok"] * 5, False),
        (CHAPTERS[:1] * 5, ["continue"] * 5, True),
        (
            ["What date would you like?"] * 4,
            ["next Friday", "14 March", "2027-03-14", "the fourteenth"],
            True,
        ),
        (
            ["Sorry, I didn't get that."] * 4,
            ["move my delivery", "change the day", "reschedule it", "come later"],
            True,
        ),
        (["What else?"] * 4, ["Smoke.", "A loud bang.", "The lights dimmed.", "Burnt plastic."], False),
        (["OK, added to the list."] * 4, ["Milk.", "Two lemons.", "Rye bread.", "Washing powder."], False),
        (
            [f"Is server {name} up?" for name in ("ash", "elm", "fir", "oak")],
            ["It is up and running fine."] * 4,
            False,
        ),
    ],
)
def test_the_facilitators_side_counts_too(facilitator, prompts, replies, stuck):
    assert bool({"looping", "stalled"} & set(progress(facilitator, exchanges(prompts, replies)))) == stuck


@pytest.mark.parametrize(("codes", "stuck"), [((413, 401, 200), False), ((413, 413, 413), True)])
def test_pasted_logs_are_compared_where_it_matters(facilitator, codes, stuck):
    def log(day, code):
        lines = [f"2026-03-0{day} 10:00:{n:02} INFO worker checked file report_{n}.xlsx" for n in range(30)]
        return "\n".join([*lines, f"2026-03-0{day} 10:01:00 INFO upload gave {code}"])

    messages = exchanges(
        ["Paste the log.", "Now enable chunks.", "Now sign in again."], map(log, (1, 2, 3), codes)
    )
    assert (progress(facilitator, messages)[-1] == "looping") == stuck


def test_a_question_that_opens_a_subject_may_go_unanswered(facilitator):
    decision = facilitator.decide([assistant("What is it, by the way?"), user("I don't know")])
    assert decision.turn == 1


PIECES = (
    *("what is it", "by the way", "I don't know", "no", "yes", "thanks", "that fixed it", "still nothing"),
    *("actually", "are you sure", "I disagree", "the log shows", "a leak", "the pump", "maybe", "because"),
    *("so the answer is", "also", "anything else", "try again", '"quoted?"', "that's right", "I can't help"),
    *("sorry", "how do I", "42", "¿qué es eso", "水泵", "```", "ERROR x", "I need", "your name"),
)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.soak
def test_any_chat_is_decided_and_resumes_to_the_same(facilitator, seed):
    rng = Random(seed)

    def said():
        pieces = [
            rng.choice(PIECES) + rng.choice(["", "", ".", "?", ",", "\n"]) for _ in range(rng.randint(0, 4))
        ]
        return " ".join(pieces)

    names = rng.choice([[None], ["a", "b"]])
    messages = [
        assistant(said()) if rng.random() < 0.45 else user(said(), name=rng.choice(names)) for _ in range(120)
    ]
    whole = facilitator.start("a").feed(messages)
    first = facilitator.start("a")
    parts = first.feed(messages[:60]) + facilitator.resume(first.to_json()).feed(messages[60:])
    assert [each.to_dict() for each in parts] == [each.to_dict() for each in whole]
    for decision in whole:
        assert not any("names" in warning for warning in decision.warnings)
        for dimension in DIMENSIONS:
            reading = getattr(decision.assessment, dimension)
            assert all(0 <= score <= 1 for score in (*reading.scores.values(), reading.certainty))
