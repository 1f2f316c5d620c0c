"""Measures a reply's words. It is the same whether they came as messages or in a host's own turn."""

from __future__ import annotations

from ..domain.narrative import Turn
from ..domain.text import TextFeatures
from ..language import tool_calls
from ..language.cues.builtin import Hearing
from ..language.sentences import Sentence, Utterance
from ..language.words import LONGEST_WORD, NOT, fingerprint, terms
from ..support.wording import normalise_name

_TEMPLATE_WORDS = 40  # a longer question is not a form being filled in
_STATEMENT_TERMS = 3  # a sentence with fewer is not what a message ends on
_TAKEN_UP = 2  # the question's terms in an answer that is fully to the point
_ATTACHMENTS = 100  # of one reply, that are remembered
_OPEN = frozenset({"invitation", "offers_more", "greeting"})
_SUBJECT = 2  # the terms that a sentence needs to be about anything in particular
_NOTICE = 10  # the fewest words of a harness's reminder to an agent
_FIRST_PERSON = frozenset({"i", "im", "ive", "me", "my", "we", "our"})

_PLAIN_ENDING, _BARE_THANKS = 0.9, 0.7
_AFTERWORD = 3  # the terms beside a thank-you, other than pleasantries, with which the talk goes on
_BEFORE_THANKS = 7  # or this many, where the thank-you comes last
_PLEASANTRIES = frozenset(
    terms(
        """good great nice fine perfect awesome wonderful excellent lovely brilliant cool kind
        help helpful useful day today time information info service support assistance appreciate glad lot sir
        madam right need not nothing wow really big""".split()  # noqa: SIM905
    )
)
_GOES_ON = frozenset({"also", "but", "need", "want", "looking", "like", "please"})

# How far each cue, when certain, shows a conversation going badly or well.
_FRICTION = {"frustrated": 1.0, "wants_human": 0.9, "said_before": 0.5, "confused": 0.45, "no_change": 0.4}
_GOODWILL = {"agrees": 0.7, "closing": 1.0, "resolved": 1.0}
_OBJECTING, _SAYING_NO = 0.6, 0.3
_FACILITATOR_FRICTION = {"misheard": 0.25, "unable": 0.2}
_NEGATIVE = 0.08  # a "not" of any kind


def by_tool(turn: Turn) -> bool:
    if turn.tool is not None:
        return turn.tool
    return normalise_name(turn.speaker or "") == "tool" or tool_calls.is_call(turn.question)


def _attached(turn: Turn) -> str:
    return "".join([f"\0{digest}" for digest in turn.attachments]) if turn.attachments else ""


def of_reply(turn: Turn, prompt: Utterance, answer: Utterance, hearing: Hearing) -> TextFeatures:
    text = TextFeatures(
        terms=answer.terms,
        ending=_ending(answer),
        words=answer.words,
        questions=answer.questions,
        said=frozenset(hearing.heard),
        signs=answer.signs,
        yes_or_no=answer.yes_or_no,
        unread=hearing.unread,
    )
    if prompt.words:
        _add_prompt(text, prompt)
    if "new_topic" in answer.signs:
        text.topic_shifts = sum(["new_topic" in sentence.signs for sentence in answer.sentences])
    if turn.attachments:
        text.attachments = frozenset(map(fingerprint, turn.attachments[-_ATTACHMENTS:]))
    if answer.words or prompt.words or turn.attachments:
        # Between people, times and ids are content, so nothing is masked.
        text.exchange = fingerprint(f"{turn.question}\0{(turn.answer or '').lower()}{_attached(turn)}")
    text.impersonal = answer.words >= _NOTICE and _FIRST_PERSON.isdisjoint(answer.each_word())
    text.responsive = _responsiveness(text, answer)
    text.objects = _objects(text)
    text.winds_up = _winds_up(text, answer)
    text.friction = _friction(text, hearing)
    text.goodwill = max([weight * hearing.likelihood(cue) for cue, weight in _GOODWILL.items()])
    return text


def _ending(answer: Utterance) -> frozenset[str]:
    if answer.pasted:
        return frozenset(answer.pasted.terms)
    for sentence in reversed(answer.sentences):
        if not sentence.asks and len(sentence.terms) >= _STATEMENT_TERMS:
            return sentence.terms
    return frozenset()


def _add_prompt(text: TextFeatures, prompt: Utterance) -> None:
    text.prompt, text.prompt_signs = prompt.terms, prompt.signs
    text.prompt_words, text.prompt_questions = prompt.words, prompt.questions
    if prompt.words <= _TEMPLATE_WORDS:
        text.prompt_frame = frozenset(prompt.each_word())
        if max(map(len, text.prompt_frame)) > LONGEST_WORD:
            text.prompt_frame = frozenset([word[:LONGEST_WORD] for word in text.prompt_frame])
    text.prompt_open = "misheard" not in prompt.signs and all(map(_only_invites, prompt.sentences))


def _only_invites(sentence: Sentence) -> bool:
    return not sentence.signs.isdisjoint(_OPEN) or len(sentence.terms) < _SUBJECT - sentence.asks


def _responsiveness(text: TextFeatures, answer: Utterance) -> float | None:
    """Taking up the question's words shows an answer. Not doing so shows nothing: people use others."""
    if not text.prompt_words or not answer.sentences:
        return None
    if text.gives_no_answer or "new_topic" in answer.sentences[0].signs:
        return 0.0
    if "agrees" in text.said or (text.yes_or_no and text.prompt_questions):
        return 1.0
    taken_up = len(text.prompt & text.terms)
    return min(1.0, taken_up / min(len(text.prompt), _TAKEN_UP)) if taken_up else None


def _objects(text: TextFeatures) -> bool:
    """A no that answers a question or turns down an offer is no objection."""
    if "disagrees" not in text.said:
        return False
    if "dispute" in text.signs or "conflict" in text.signs or "checks" in text.prompt_signs:
        return True
    if (
        text.prompt_questions
        or "correction" in text.signs
        or not text.said.isdisjoint(("closing", "no_change"))
    ):
        return False
    # After a facilitator's statement, a plain no may only turn it down or change the subject.
    return not text.prompt_words or len(text.terms & text.prompt) >= _TAKEN_UP or not text.terms


def _winds_up(text: TextFeatures, answer: Utterance) -> float:
    said, signs = text.said, text.signs
    if "closing" not in said and "resolved" not in said:
        return 0.0
    if text.questions or "new_topic" in signs or ("go_on" in signs and "resolved" not in said):
        return 0.0
    if not said.isdisjoint(("no_change", "wants_human", "confused")):
        return 0.0
    if "farewell" in signs or "winding_up" in signs:
        return _PLAIN_ENDING
    goes_on = not _GOES_ON.isdisjoint(answer.each_word())
    if "resolved" in said:
        return 0.0 if goes_on else _PLAIN_ENDING
    signs_off = "thanks" in answer.sentences[-1].signs and "agrees" not in said if answer.sentences else False
    if goes_on or len(text.terms - _PLEASANTRIES) >= (_BEFORE_THANKS if signs_off else _AFTERWORD):
        return 0.0
    if "offers_more" in text.prompt_signs:
        return _PLAIN_ENDING
    return 0.0 if text.prompt_questions else _BARE_THANKS  # there, "thanks" only goes with an answer


def _friction(text: TextFeatures, hearing: Hearing) -> float:
    ease = 1.0
    for cue, weight in _FRICTION.items():
        ease *= 1 - weight * hearing.likelihood(cue)
    if not text.winds_up:
        ease *= 1 - (_OBJECTING if text.objects else _SAYING_NO) * hearing.likelihood("disagrees")
    if NOT in text.terms:
        ease *= 1 - _NEGATIVE
    for sign in text.prompt_signs.intersection(_FACILITATOR_FRICTION):
        ease *= 1 - _FACILITATOR_FRICTION[sign]
    return round(1 - ease, 3)
