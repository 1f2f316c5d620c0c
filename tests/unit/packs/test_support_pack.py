"""The support pack on made-up chats, as a support lead would read its decisions."""

import json
from pathlib import Path

import pytest

from confidence import Facilitator
from confidence.runtime.session import Session

FILE = Path(__file__).with_name("support-chats.jsonl")


@pytest.fixture(scope="module")
def chats():
    support = Facilitator("support")
    conversations = map(json.loads, FILE.read_text(encoding="utf-8").splitlines())
    return {each["id"]: support.start().feed(each["messages"]) for each in conversations}


def behaviours(decisions):
    return [decision.behaviour for decision in decisions]


def test_anger_is_recognised_and_a_person_is_fetched_once_asked_for(chats):
    assert behaviours(chats["angry"]) == ["answer", *["recognise_frustration"] * 2, *["hand_over"] * 3]
    assert [each.action for each in chats["angry"]] == ["continue"] * 3 + ["hand_over"] * 3


def test_one_problem_in_four_wordings_is_stuck(chats):
    assert chats["rephrase"][3].assessment.progress.value == "stalled"


def test_a_solved_problem_is_confirmed_and_then_closed(chats):
    assert behaviours(chats["solved"]) == ["answer", "answer", "confirm_solved", "close", "close"]
    assert chats["solved"][-1].action == "stop"


def test_a_confused_customer_gets_simpler_explanations(chats):
    assert set(behaviours(chats["confused"])[1:]) == {"explain_simply"}


def test_a_bot_that_repeats_itself_is_noticed_before_the_customer_says_so(chats):
    assert [each.assessment.conversation.value for each in chats["bot-repeats"][2:5]] == ["repetitive"] * 3
    assert chats["bot-repeats"][3].behaviour == "try_another_approach"


def test_words_that_cannot_be_read_are_never_healthy(chats):
    assert {each.assessment.conversation.value for each in chats["spanish"]} == {"undetermined"}


@pytest.mark.parametrize("id", ["topic-change", "long-paste"])
def test_a_chat_that_is_moving_gets_no_advice(chats, id):
    assert {each.advice for each in chats[id]} == {""}
    assert {each.assessment.progress.value for each in chats[id][1:]} == {"steady"}


def test_failed_remedies_lead_to_another_approach_and_then_a_person(chats):
    assert list(dict.fromkeys(behaviours(chats["still-broken"]))) == [
        "answer",
        "try_another_approach",
        "hand_over",
    ]


def test_a_fault_in_one_conversation_does_not_lose_the_others(cli, monkeypatch):
    advance = Session.advance
    monkeypatch.setattr(
        Session, "advance", lambda self, *more: 1 / 0 if self.state.id == "solved" else advance(self, *more)
    )
    monkeypatch.delenv("CONFIDENCE_TRACEBACK")
    ran = cli("run", FILE, "--json")
    assert ran.status == 70
    assert "'solved': a fault in confidence itself" in ran.err
    assert len({line["conversation_id"] for line in ran.lines}) == 8
