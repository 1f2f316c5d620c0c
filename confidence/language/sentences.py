"""One message, split into sentences, each with its terms, cues and sources."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from . import stopwords
from .cues import phrases as cues
from .words import FUNCTION_WORDS, NEGATIONS, NOT, terms, words

# A full stop ends a sentence only before a space, so 3.5 and example.org stay whole.
_BREAK = re.compile(r"(?<=[.!?؟।])\s+|(?<=[。！？])|\n")
_ASCII_BREAK = re.compile(r"\s(?:(?<=[.!?]\s)\s*|(?<=\n))")  # the same, and much quicker
_QUESTION_END = re.compile(r"[?？؟]\W{0,6}$")
_ASKS = frozenset({"what", "whats", "why", "how", "which", "who", "where", "when"})
_ASKING_VERBS = frozenset({"is", "are", "was", "do", "does", "did", "can", "could", "would", "should"})
_HOST = re.compile(r"https?://([\w.-]{1,200})")
_YES_OR_NO = frozenset({"yes", "yeah", "yep", "yup", "no", "nope"}) | stopwords.YES_OR_NO
_SECOND_HAND = frozenset({"hedge", "reports"})
_ARTICLES = frozenset({"the", "our", "my", "a", "an", "their", "your"})
_NONE: frozenset[str] = frozenset()
_OWN_CHECK = "own check"
# A message's terms are remembered for some turns, so a huge one is known by its first and last.
_MOST_TERMS = 400
_MOST_SENTENCES = 200  # likewise; holding them all would slow the garbage collector more with each


@dataclass(slots=True)
class Sentence:
    text: str
    terms: frozenset[str]
    cues: frozenset[str]
    sources: list[str]
    asks: bool


@dataclass(slots=True)
class Utterance:
    """Shared between the reader and the assessment through a cache, so never changed."""

    sentences: list[Sentence]
    terms: frozenset[str]
    cues: frozenset[str]
    words: int
    questions: int
    yes_or_no: bool


def read(text: str | None) -> Utterance:
    return _read_short(text or "") if not text or len(text) < 4000 else _read(text)


def _read(text: str) -> Utterance:
    sentences: list[Sentence] = []
    every_term: list[str] = []
    every_cue: set[str] = set()
    length = questions = 0
    yes_or_no = False
    for piece in (_ASCII_BREAK if text.isascii() else _BREAK).split(text):
        if not (found := words(piece)):
            continue
        yes_or_no = yes_or_no or (not sentences and found[0] in _YES_OR_NO)
        asks = bool(_QUESTION_END.search(piece[-8:])) or (
            len(found) > 2 and found[0] in _ASKS and found[1] in _ASKING_VERBS
        )
        spans = cues.find(found)
        content = found
        sources = _HOST.findall(piece) if "://" in piece else []
        if spans:
            content = found.copy()
            for cue, start, end in spans:
                content[start:end] = ["the"] * len(content[start:end])  # a cue's words are not its subject
                if source := _source(cue, found, start, end):
                    sources.append(source)
        own = terms(content if stopwords.WORDS.isdisjoint(found) else stopwords.anglicised(content, found))
        if len(own) == 1 and own[0] == NOT:
            own = []
        names = frozenset([span[0] for span in spans]) if spans else _NONE
        if "closing" in names and (asks or not names.isdisjoint(_SECOND_HAND)):
            names -= {"closing"}
        sentences.append(Sentence(piece.strip(), _sample(own), names, sources, asks))
        if len(sentences) > 2 * _MOST_SENTENCES:
            del sentences[_MOST_SENTENCES // 2 : -_MOST_SENTENCES // 2]
        every_term += own
        every_cue |= names
        length += len(found)
        questions += asks
    if "no_change" in every_cue:
        every_cue.discard("closing")
    return Utterance(sentences, _sample(every_term), frozenset(every_cue), length, questions, yes_or_no)


_read_short = lru_cache(maxsize=32)(_read)


def _sample(found: list[str]) -> frozenset[str]:
    if len(found) > _MOST_TERMS and len(distinct := list(dict.fromkeys(found))) > _MOST_TERMS:
        return frozenset(distinct[: _MOST_TERMS // 2] + distinct[-_MOST_TERMS // 2 :])
    return frozenset(found)


def _source(cue: str, found: list[str], start: int, end: int) -> str | None:
    """What a sentence cites: `logs` in "the logs show" and in "I checked the logs"."""
    if cue == "reports" and start:
        before = found[start - 1]
        return None if before in FUNCTION_WORDS or before in NEGATIONS else before[:40]
    if cue == "consulted":
        named = [word for word in found[end : end + 2] if word not in _ARTICLES]
        return named[0][:40] if named and named[0] not in FUNCTION_WORDS else _OWN_CHECK
    return None
