"""Text is read once, and alike however it came."""

from random import Random

import pytest
from support import generators
from support.chats import assistant, user

from confidence.language.words import terms


def test_forms_of_a_word_are_one_term():
    assert len(set(terms(["use", "used", "using", "uses"]))) == 1
    assert len(set(terms(["connect", "connection", "connected"]))) == 1


def repetition(decision):
    progress, conversation = decision.assessment.progress.signals, decision.assessment.conversation.signals
    return progress["recurrence"], progress["new_information"], dict(conversation)


@pytest.mark.parametrize("seed", range(10))
def test_the_same_words_measure_the_same_as_messages_and_as_turns(facilitator, seed):
    rng = Random(seed)
    sayings = [*generators.SAYINGS[:6], "It took 40 minutes.", "It took 12 minutes.", "I'm lost."]
    exchanges = [(rng.choice(["Why?", "What else?"]), rng.choice(sayings)) for _ in range(12)]
    by_messages, by_turns = facilitator.start("a"), facilitator.start("a")
    for question, answer in exchanges:
        [fed] = by_messages.feed([assistant(question), user(answer)])
        assert repetition(fed) == repetition(by_turns.step({"question": question, "answer": answer}))


def test_a_persons_durations_are_content(facilitator):
    turns = [{"question": "How long now?", "answer": f"It took {minutes} minutes"} for minutes in (40, 12, 3)]
    assert facilitator.decide(turns).assessment.progress.value == "steady"
