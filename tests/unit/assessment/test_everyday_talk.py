"""Made-up chats and traces of the kinds in which words mislead: what changes is not always progress."""

import json

import pytest
from support.chats import assistant, progress, trace, user

from confidence import Facilitator


def chat(opening, *exchanges):
    return [user(opening), *[each for said, reply in exchanges for each in (assistant(said), user(reply))]]


def behaviours(facilitator, messages):
    return [decision.behaviour for decision in facilitator.start().feed(messages)]


FIXES = ["Restart it.", "Try another cable.", "Update the driver.", "Use the rear socket.", "Reinstall it."]


def test_fixes_that_change_nothing_are_a_stall_and_the_remedy_changes(facilitator):
    replies = ["That didn't help.", "Still not scanning.", "Same error.", "No luck.", "Nothing changed."]
    messages = chat("My scanner is dead.", *zip(FIXES, replies, strict=True))
    assert progress(facilitator, messages)[3:] == ["stalled"] * 3
    assert "decide_direction" in behaviours(facilitator, messages)


def test_failed_fixes_that_each_teach_something_are_progress(facilitator):
    replies = [
        "That didn't help, but the lamp now flashes orange twice before the motor clicks.",
        "Same error, although Windows lists an unknown device under imaging with code 43.",
        "Still not scanning. The vendor page says firmware 2.1 dropped support for USB hubs.",
    ]
    assert (
        progress(facilitator, chat("My scanner is dead.", *zip(FIXES, replies, strict=False)))[-1] == "steady"
    )


def test_a_facilitator_that_recites_one_line_is_in_a_loop_however_the_protest_is_worded(facilitator):
    replies = ["Mine is a month late.", "Where is it?", "Useless.", "Get me a person."]
    messages = chat(
        "My parcel is missing.", *[("Parcels arrive within five days.", each) for each in replies]
    )
    last = facilitator.decide(messages).assessment
    assert (last.progress.value, last.conversation.value) == ("looping", "repetitive")


def test_one_open_question_that_keeps_getting_answers_is_not(facilitator):
    replies = ["Smoke.", "A loud bang.", "The lights dimmed.", "Burnt plastic."]
    messages = chat("The oven died.", *[("What else did you notice that evening?", each) for each in replies])
    assert set(progress(facilitator, messages)[1:]) == {"steady"}


@pytest.mark.parametrize(
    ("reply", "confused", "overloaded"),
    [
        ("Sorry, I'm completely lost.", True, False),
        ("I am still a little bit confused", True, False),
        ("I'm confused at this point.", True, False),
        ("I feel utterly overwhelmed.", False, True),
        ("I can't keep up with all this.", False, True),
        ("I'm not really confused.", False, False),
        ("I'm confused in the mornings and I can't keep up with my work.", False, False),
        ("I feel overwhelmed at work.", False, False),
    ],
)
def test_a_state_of_mind_counts_in_any_degree_but_only_here(facilitator, reply, confused, overloaded):
    decision = facilitator.decide(chat("I need some advice.", ("Tell me how things are.", reply)))
    assert (decision.assessment.understanding.value == "confused") == confused
    assert (decision.assessment.conversation.value == "overloaded") == overloaded
    assert (decision.behaviour == "pause") == overloaded


@pytest.mark.parametrize(
    ("reply", "concluding"),
    [
        ("That fixed it.", True),
        ("Thanks, that's solved.", True),
        ("I thought that fixed it, but it came back.", False),
        ("My neighbour said it works now.", False),
        ("So is the problem solved?", False),
    ],
)
def test_only_a_first_hand_ending_winds_up(facilitator, reply, concluding):
    messages = chat(
        "The wifi is slow upstairs.",
        ("Where is the router?", "In the cellar, behind the boiler."),
        ("Which channel?", "Channel six, like eleven other flats."),
        ("Any cables?", "One runs to the hall."),
        ("Move it there.", reply),
    )
    assert (facilitator.decide(messages).assessment.phase.value == "concluding") == concluding


@pytest.mark.parametrize(
    ("reply", "sufficiency"),
    [
        ("No, nothing.", "sufficient"),
        ("No. How long will the repair take?", "sufficient"),
        ("I'm not convinced. The other tank has no valve.", "reopened"),
        ("That doesn't add up.", "reopened"),
        ("We changed it, and it's still not holding.", "reopened"),
    ],
)
def test_an_objection_holds_off_closure_and_a_question_does_not(facilitator, reply, sufficiency):
    found = {
        "id": "c",
        "text": "It is the valve",
        "kind": "conclusion",
        "status": "supported",
        "sources": ["a"],
    }
    messages = [user("Done.", confidence={"findings": [found]}), assistant("Any doubts?"), user(reply)]
    decision = facilitator.decide(messages, goal="Why does it leak?")
    assert decision.assessment.sufficiency.value == sufficiency
    assert (decision.behaviour == "conclude") == (sufficiency == "sufficient")


@pytest.mark.parametrize(
    ("first", "again"),
    [
        ("Meine Heizung wird nicht warm.", "Aber die Heizung ist immer noch nicht warm!"),
        ("Mon four ne chauffe pas.", "Mais le four ne chauffe toujours pas du tout."),
        ("La impresora pierde tinta.", "Pero es que mi impresora todavía pierde la tinta."),
    ],
)
def test_little_words_of_other_languages_do_not_hide_a_repeat(facilitator, first, again):
    assert facilitator.decide(chat(first, ("?", again))).assessment.conversation.value == "repetitive"


def test_english_words_that_are_little_ones_elsewhere_are_still_content(facilitator):
    messages = chat("It was the son.", ("Who else?", "It was the van."), ("And?", "It was the hat."))
    assert facilitator.decide(messages).assessment.progress.signals["new_information"]["value"] == 1


@pytest.mark.parametrize("edits", [1, 2, 3])
def test_an_agent_whose_edits_never_move_a_failure_is_handed_over(edits):
    steps = []
    for attempt in range(9):
        steps += [("edit", {"attempt": attempt, "part": part}, "Saved.") for part in range(edits)]
        steps.append(("test", {}, "FAILED test_total: TypeError"))
    chosen = behaviours(Facilitator("agent"), trace(*steps))
    assert chosen.index("step_back") < chosen.index("hand_over")


def test_pages_of_new_ids_are_results_and_the_same_page_is_not(facilitator):
    def page(number):
        ids = [f"{number * 9 + each:08x}-1c2d-4e5f-8a9b-0c1d2e3f4a5b" for each in range(4)]
        return "next_page", {}, json.dumps({"ids": ids}, indent=2)

    assert set(progress(facilitator, trace(*map(page, range(6))))[1:]) == {"steady"}
    assert progress(facilitator, trace(*[page(1)] * 4))[-1] == "looping"
