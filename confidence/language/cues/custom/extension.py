"""Makes a built-in cue that an author's words gave count as one that the built-in phrases gave."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from ....domain.vocabulary import CUES
from ...sentences import Utterance, terms_of
from ...words import words
from ..builtin import Hearing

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
