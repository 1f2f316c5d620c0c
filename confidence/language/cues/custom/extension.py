"""Makes what an author teaches a built-in cue count as if the built-in phrases had given it, or had not."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from ....domain.vocabulary import CUES
from ...phrases.english import CUE_OF
from ...sentences import Utterance, terms_of
from ...words import words
from ..builtin import Hearing
from .hearer import SpeakerCues

# The sign that each cue's plainest built-in phrases have.
_SIGNS = {
    "agrees": "confirmation",
    "disagrees": "declining",
    "unsure": "hedge",
    "confused": "confusion",
    "overloaded": "overload",
    "frustrated": "anger",
    "gives_reason": "reason",
    "observes": "consulted",
    "closing": "thanks",
}
_AFTERWORD = 3  # with fewer terms beside it, a closing phrase ends the conversation


def join(taught: Mapping[str, str], answer: Utterance, hearing: Hearing) -> Utterance:
    """Adds to `hearing`, and gives the answer with the signs that it then has."""
    extended = {cue: said for cue, said in taught.items() if cue in CUES}
    hearing.heard |= {cue: said for cue, said in taught.items() if cue not in CUES}
    for cue, said in extended.items():
        answer = _add(cue, said, answer, hearing)
    if extended:
        hearing.unread = False
        if "no_change" in hearing.heard:
            hearing.heard.pop("resolved", None)
    return answer


def take_exceptions(cues: SpeakerCues, text: str, answer: Utterance, hearing: Hearing) -> Utterance:
    """Takes from `hearing` what `not_examples` deny, and gives the answer without the signs of that."""
    for name in cues.with_exceptions.keys() & hearing.heard.keys():
        both = zip(answer.sentences, hearing.by_sentence, strict=True)
        if cues.excepts(cues.with_exceptions[name], text, [each.text for each, own in both if name in own]):
            answer = _remove(name, answer, hearing)
    return answer


def _remove(cue: str, answer: Utterance, hearing: Hearing) -> Utterance:
    del hearing.heard[cue]
    for own in hearing.by_sentence:
        own.discard(cue)
    signs, asking = {sign for sign, given in CUE_OF.items() if given == cue}, cue != "asks"
    sentences = [
        replace(each, signs=each.signs - signs, asks=each.asks and asking) for each in answer.sentences
    ]
    return replace(
        answer, sentences=sentences, signs=answer.signs - signs, questions=answer.questions * asking
    )


def _add(cue: str, said: str, answer: Utterance, hearing: Hearing) -> Utterance:
    if not answer.sentences:
        hearing.heard.setdefault(cue, said)
        return answer
    sentences, own = list(answer.sentences), set(words(said))
    at = max(range(len(sentences)), key=lambda each: len(own.intersection(sentences[each].words)))
    sentence, spent = sentences[at], terms_of(said)  # a sign's words are not its subject
    if cue == "resolved" and sentence.asks:
        return answer
    signs = {_SIGNS.get(cue, cue)}
    if cue == "closing" and len(answer.terms - spent) < _AFTERWORD:
        signs.add("winding_up")
    sentences[at] = replace(
        sentence,
        terms=sentence.terms - spent,
        signs=sentence.signs | signs,
        asks=sentence.asks or cue == "asks",
    )
    hearing.by_sentence[at].add(cue)
    hearing.heard.setdefault(cue, said)
    questions = max(answer.questions, cue == "asks")
    return replace(
        answer,
        sentences=sentences,
        terms=answer.terms - spent,
        signs=answer.signs | signs,
        questions=questions,
    )
