"""The built-in cues, on made-up messages."""

import re

import pytest
from support.chats import assistant, user
from support.manual import text

from confidence.domain.vocabulary import CUES
from confidence.language import sentences
from confidence.language.cues import builtin, learned

DOCUMENTED = dict(re.findall(r'^\| `(\w+)` \| .* \| "(.*)" \|$', text("cues.md"), re.MULTILINE))


def heard(reply, before=""):
    return builtin.hear(sentences.read(reply), sentences.read(before, facilitator=True)).heard


@pytest.mark.parametrize("cue", CUES)
def test_the_documented_example_is_heard_and_traced_to_its_words(cue):
    words = heard(DOCUMENTED[cue])[cue]
    assert words and sentences.words(words)[0] in sentences.words(DOCUMENTED[cue])


@pytest.mark.parametrize(
    ("before", "reply", "has", "lacks"),
    [
        ("Is the light on?", "no", "observes", "disagrees"),
        ("Can you see a green tick?", "Yes.", "observes", "agrees"),
        ("Is that correct?", "No.", "disagrees", "observes"),
        ("Do you want a window seat?", "no thanks", "disagrees", "observes"),
        ("Did that help?", "No.", "no_change", "resolved"),
        ("Did that help?", "Yes!", "resolved", "no_change"),
        ("Does Friday work for you?", "Yes.", "agrees", "resolved"),
        ("Anything else?", "Nope.", "closing", "no_change"),
        ("Try another browser.", "It won't let me in.", "no_change", "resolved"),
        ("What is the matter?", "It won't let me in.", None, "no_change"),
        ("Check the MX record.", "What is an MX record?", "confused", None),
        ("Now fold in the flour.", "How do I fold it in?", "confused", None),
        ("We offer a premium plan.", "What does that cost?", "asks", "confused"),
        ("", "I don't want to speak to an agent.", None, "wants_human"),
        ("", "I'm not frustrated, only curious.", None, "frustrated"),
        ("Restart it.", "I'll tell you if that fixed it.", None, "resolved"),
        ("", "The servers were overloaded.", None, "overloaded"),
        ("", "The packets were lost.", None, "confused"),
        ("", "We're lost.", "confused", None),
        ("", "I need it fixed now.", None, "resolved"),
        ("Each box holds six.", "Got it.", None, "resolved"),
        ("Try the other cable.", "same", "no_change", "agrees"),
        ("", "same", "agrees", "no_change"),
        ("We can do Friday.", "That wouldn't be great.", None, "agrees"),
        ("Try again.", "It is not printing now.", None, "resolved"),
        ("Shall I transfer you?", "I don't need a real person.", None, "wants_human"),
        ("Tap the cog.", "Where is it?", "confused", None),
        ("Your order left on Monday.", "Where is it?", "asks", "confused"),
        ("", "Where is it", "asks", "confused"),
        ("What did you think of the play?", "It was stupid and I hated it.", None, "frustrated"),
        ("Do you like jazz?", "You are a useless bot.", "frustrated", None),
        ("Which floor?", "I don't care which floor.", None, "frustrated"),
        ("It can't be refunded.", "I am very disappointed.", "frustrated", None),
        ("It can't be refunded.", "I'm not at all happy with that.", "frustrated", "agrees"),
        ("What is the code?", "No idea.", "unsure", "disagrees"),
        ("", "Thank you so much. You have been very helpful.", "closing", "frustrated"),
    ],
)
def test_what_a_message_answers_and_denies_counts(before, reply, has, lacks):
    cues = heard(reply, before)
    assert has is None or has in cues
    assert lacks not in cues


def test_the_words_of_a_pasted_log_are_not_the_speakers():
    log = "\n".join(f"2026-03-01 10:00:0{n} ERROR this is ridiculous, I'm lost" for n in range(4))
    assert list(heard(f"Here:\n{log}")) == ["observes"]


@pytest.mark.parametrize(
    "reply", ["No entiendo nada, estoy perdido.", "Ich habe das Kabel nicht", "我不明白你的意思"]
)
def test_other_languages_give_no_cue_and_are_never_healthy(facilitator, reply):
    messages = [user("Hello, my phone is dead."), assistant("Since when?"), user(reply)]
    decision = facilitator.decide(messages)
    assert (list(decision.said), decision.assessment.conversation.value) == ([], "undetermined")


def test_a_name_is_not_another_language(facilitator):
    messages = [user("I need a table for two."), assistant("Under what name?"), user("Ben")]
    assert facilitator.decide(messages).assessment.conversation.value == "healthy"


def test_a_host_may_state_cues_and_they_act_as_heard_ones(facilitator):
    decision = facilitator.decide([{"answer": "Es demasiado.", "said": "overloaded"}])
    assert (list(decision.said), decision.assessment.conversation.value) == (["overloaded"], "overloaded")


def test_the_weights_are_small_and_a_long_sentence_cannot_overflow_them():
    assert learned.FILE.stat().st_size < 2 * 1024 * 1024
    (sentence,) = sentences.read(" ".join(f"useless ridiculous stupid w{n}" for n in range(500))).sentences
    most = len(learned.features(sentence, first=True)) * 128
    assert most < learned.EVEN
    assert all(abs(score - learned.EVEN) <= most for score in learned.bundled().scores(sentence, first=True))
