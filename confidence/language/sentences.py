"""One message, split into sentences, each with its words, terms, signs and sources."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from operator import attrgetter

from . import pasted, stopwords
from .phrases import english
from .phrases.matcher import Match, Matcher
from .words import FUNCTION_WORDS, LONGEST_WORD, NEGATIONS, NOT, terms, words

# A full stop ends a sentence only before a space, so 3.5 and example.org stay whole.
_BREAK = re.compile(r"(?<=[.!?؟।])\s+|(?<=[。！？])|\n")
_ASCII_BREAK = re.compile(r"\s(?:(?<=[.!?]\s)\s*|(?<=\n))")  # the same, and much quicker
_QUESTION_END = re.compile(r"[?？؟]\W{0,6}$")
_QUESTION_WORDS = frozenset({"what", "why", "how", "which", "who", "where", "when"})
_ASKING_VERBS = frozenset(
    {"is", "are", "was", "were", "do", "does", "did", "can", "could", "would", "should", "will", "has"}
)
_SUBJECTS = frozenset({"i", "you", "u", "we", "there", "they"})
_HOST = re.compile(r"https?://([\w.-]{1,200})")
_YES_OR_NO = frozenset({"yes", "yeah", "yep", "yup", "no", "nope"}) | stopwords.YES_OR_NO
_ARTICLES = frozenset({"the", "our", "my", "a", "an", "their", "your"})
_NONE: frozenset[str] = frozenset()
_WORDS = attrgetter("words")
_OWN_CHECK = "own check"
# A message's terms are remembered for some turns, so a huge one is known by its first and last.
_MOST_TERMS = 400
_MOST_SENTENCES = 200  # likewise; holding them all would slow the garbage collector more with each
_CACHED, _LONGEST_CACHED = 128, 2000  # messages, and their characters: bots say the same lines often
_MATCHERS = {False: Matcher(english.USER), True: Matcher(english.FACILITATOR)}


@dataclass(slots=True)
class Sentence:
    text: str
    words: list[str]
    terms: frozenset[str]
    matches: list[Match]
    signs: frozenset[str]
    sources: list[str]
    asks: bool
    foreign: bool


@dataclass(slots=True)
class Utterance:
    """Shared through a cache, so never changed."""

    sentences: list[Sentence]
    terms: frozenset[str]
    signs: frozenset[str]
    words: int
    questions: int
    yes_or_no: bool
    pasted: pasted.Pasted | None = None

    def each_word(self) -> Iterator[str]:
        return chain.from_iterable(map(_WORDS, self.sentences))


def read(text: str | None, *, facilitator: bool = False) -> Utterance:
    text = text or ""
    return _read_short(text, facilitator) if len(text) < _LONGEST_CACHED else _read(text, facilitator)


def terms_of(text: str) -> frozenset[str]:
    """For text that is only to be compared."""
    return _sample(terms(words(text)))


def _read(text: str, facilitator: bool) -> Utterance:
    text, output = (text, None) if facilitator else pasted.split(text)
    sentences: list[Sentence] = []
    every_term: list[str] = []
    every_sign: set[str] = set()
    length = questions = 0
    for piece in (_ASCII_BREAK if text.isascii() else _BREAK).split(text):
        if found := words(piece):
            sentence, own = _sentence(piece.strip(), found, _MATCHERS[facilitator])
            sentences.append(sentence)
            if len(sentences) > 2 * _MOST_SENTENCES:
                del sentences[_MOST_SENTENCES // 2 : -_MOST_SENTENCES // 2]
            every_term += own
            every_sign |= sentence.signs
            length += len(found)
            questions += sentence.asks
    if output:
        every_term += output.terms
        length += output.lines
    # Most messages are one sentence, whose sets then serve for both.
    alone = sentences[0] if len(sentences) == 1 and not output else None
    found_terms, signs = (alone.terms, alone.signs) if alone else (_sample(every_term), frozenset(every_sign))
    yes_or_no = bool(sentences) and sentences[0].words[0] in _YES_OR_NO
    return Utterance(sentences, found_terms, signs, length, questions, yes_or_no, output)


_read_short = lru_cache(maxsize=_CACHED)(_read)


def _sentence(text: str, found: list[str], matcher: Matcher) -> tuple[Sentence, list[str]]:
    """With its terms in their order."""
    foreign = stopwords.is_foreign(found)
    matches = [] if foreign else matcher.find(found)
    sources = _HOST.findall(text) if "://" in text else []
    content, signs = found, _NONE
    if matches:
        content = found.copy()
        for sign, start, end, denied in matches:
            if not denied and sign not in english.TOPICAL:
                content[start:end] = ["the"] * len(content[start:end])  # a sign's words are not its subject
                if source := _source(sign, found, start, end):
                    sources.append(source)
        signs = frozenset([match.sign for match in matches if not match.denied])
    own = terms(stopwords.anglicised(content) if foreign else content)
    if len(own) == 1 and own[0] == NOT:
        own = []
    return Sentence(text, found, _sample(own), matches, signs, sources, _asks(text, found), foreign), own


def _asks(text: str, found: list[str]) -> bool:
    """By its question mark, or in chat without one, by its opening."""
    if not text[-1].isalnum() and _QUESTION_END.search(text[-8:]):
        return True
    if len(found) <= 2:
        return False
    first, second = found[:2]
    inverted = first in _ASKING_VERBS and second in _SUBJECTS and text[-1] != "!"
    return inverted or first == "whats" or (first in _QUESTION_WORDS and second in _ASKING_VERBS)


def _sample(found: list[str]) -> frozenset[str]:
    if len(found) > _MOST_TERMS and len(distinct := list(dict.fromkeys(found))) > _MOST_TERMS:
        return frozenset(distinct[: _MOST_TERMS // 2] + distinct[-_MOST_TERMS // 2 :])
    return frozenset(found)


def _source(sign: str, found: list[str], start: int, end: int) -> str | None:
    """What a sentence cites: `logs` in "the logs show" and in "I checked the logs"."""
    if sign == "reports" and start:
        before = found[start - 1]
        return None if before in FUNCTION_WORDS or before in NEGATIONS else before[:LONGEST_WORD]
    if sign == "consulted":
        named = [word for word in found[end : end + 2] if word not in _ARTICLES]
        return named[0][:LONGEST_WORD] if named and named[0] not in FUNCTION_WORDS else _OWN_CHECK
    return None
