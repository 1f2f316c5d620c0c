"""Finds an author's phrases: as whole words in any case, and not after a negation in the same clause.

A phrase is only text. Its punctuation need not be there, but a symbol must ("C++", "$100", an emoji). Words
of five letters or more match with or without their accents, which people leave out.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from ....domain.declarations import Cue
from ... import stopwords
from ...words import NEGATIONS, UNSPACED, stem, words

_CLAUSE_END = re.compile(r"([.!?؟।]+(?=\s|$)|[。！？]|\n\s*\n)|[,;:](?!\d)|[，、；：()—–]|\s-+\s")
_SYMBOL = re.compile(r"[^\w\s.,;:!?¡¿؟।。，、！？'’‘\"“”«»…‐–—-]")
_IN_UNSPACED_SCRIPT = re.compile(f"[{UNSPACED}]")
_UNSPACED_NEGATION = re.compile("(?:[不没沒别別勿]|ไม่)(?:想|要|用|会|會|是|有|需要|打算|ต้องการ|อยาก|ได้)?$")
_LATIN_ACCENT = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_UNACCENTED_FROM = 5  # letters: shorter words often differ by an accent alone, as sí and si do
_NEGATIONS = NEGATIONS | stopwords.NEGATIONS | {"no", "without", "sin", "sans", "sem", "senza", "ohne", "ne"}
_NEGATIONS_AFTER = frozenset({"nicht", "niet", "pas"})
# A negation reaches past these to the phrase: "I don't really want you to cancel my order".
_REACHED_PAST = """a an the any my to be been have had want wanted wanting need needed wish plan planning
    intend going gonna trying looking asking ask asked for you me really very too that so even ever yet at
    all like longer actually quiero queremos necesito voy veux souhaite voglio quero preciso möchte wil
    хочу"""
_CONJUNCTIONS = {"pero", "mais", "aber", "maar", "ma", "mas", "но", "y", "et", "und", "и"}
_BETWEEN = (stopwords.WORDS - _CONJUNCTIONS).union(_REACHED_PAST.split())
_REACH = 6  # words
_SUPPOSING = frozenset({"if", "unless"})
_SUBJECT = 2  # the words that may stand between one of those and a negation: "if you do not"
_MOST_TRIED = 1000  # places in one text at which a phrase without spaces occurs
_ENDS = ""  # in a branch of the tree: the phrases that end there

_Branch = dict[str, Any]


class Found(NamedTuple):
    cue: str
    phrase: str
    negated: bool


class _Phrase(NamedTuple):
    cue: str
    text: str
    literal: str  # what must be there letter for letter, if anything must
    spans_sentences: bool


@lru_cache(maxsize=4096)
def _unaccented(word: str) -> str:
    return unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", word)))


def _words(text: str) -> list[str]:
    found = words(text)
    if text.isascii():
        return found
    return [_unaccented(word) if _UNACCENTED_FROM <= len(word) <= 100 else word for word in found]


def _literal(text: str) -> str:
    pieces = (unicodedata.normalize("NFKC", text[at : at + 500]) for at in range(0, len(text), 500))
    return " ".join("".join(pieces).casefold().replace("’", "'").replace("\ufe0f", "").split())


class Phrases:
    def __init__(self, cues: Iterable[Cue]):
        self._tree: _Branch = {}
        self._unspaced: list[_Phrase] = []  # these have no words to go by
        self._all = [(cue.name, text) for cue in cues for text in cue.phrases]
        for cue, text in self._all:
            own = _words(text)
            if not own or _IN_UNSPACED_SCRIPT.search(text):
                self._unspaced.append(_Phrase(cue, text, _literal(text), True))
                continue
            branch = self._tree
            for word in own:
                branch = branch.setdefault(word, {})
            symbolic = any(not unicodedata.category(each).startswith("M") for each in _SYMBOL.findall(text))
            spans = _Clauses(text).sentences[-1] > 0
            branch.setdefault(_ENDS, []).append(_Phrase(cue, text, _literal(text) if symbolic else "", spans))

    def find(self, text: str) -> Iterator[Found]:
        if self._unspaced:
            yield from self._find_unspaced(_literal(text))
        if not self._tree or next(self._places(_words(text)), None) is None:
            return  # as nearly always
        clauses, literal = _Clauses(text), ""
        for start, end, phrase in self._places(clauses.words):
            literal = literal or (phrase.literal and _literal(text))
            in_one = clauses.sentences[start] == clauses.sentences[end - 1]
            if (in_one or phrase.spans_sentences) and phrase.literal in literal:
                yield Found(phrase.cue, phrase.text, clauses.negated(start, end))

    def _places(self, found: list[str]) -> Iterator[tuple[int, int, _Phrase]]:
        tree = self._tree
        for start in [at for at, word in enumerate(found) if word in tree]:
            branch, end = tree, start
            while end < len(found) and found[end] in branch:
                branch, end = branch[found[end]], end + 1
                for phrase in branch.get(_ENDS, ()):
                    yield start, end, phrase

    def _find_unspaced(self, text: str) -> Iterator[Found]:
        for phrase in self._unspaced:
            at = -1
            for _ in range(_MOST_TRIED):
                if (at := text.find(phrase.literal, at + 1)) < 0:
                    break
                negated = bool(_UNSPACED_NEGATION.search(text[max(0, at - _REACH * 2) : at]))
                yield Found(phrase.cue, phrase.text, negated)

    def near_misses(self, text: str) -> Iterator[tuple[str, str, str]]:
        """Each is a cue, some words, and why they fall short."""
        found = list(dict.fromkeys(self.find(text)))
        yield from ((each.cue, each.phrase, "it follows a negation") for each in found if each.negated)
        said = _words(text)
        stems, exact = list(map(stem, said)), {each.phrase for each in found}
        for at, first in enumerate(stems):
            for cue, phrase, own in self._by_first_stem.get(first, ()):
                used = said[at : at + len(own)]
                if stems[at : at + len(own)] == own and phrase not in exact and used != _words(phrase):
                    yield cue, " ".join(used), f"it is another form of the phrase '{phrase}'"

    @cached_property
    def _by_first_stem(self) -> dict[str, list[tuple[str, str, list[str]]]]:
        found: dict[str, list[tuple[str, str, list[str]]]] = {}
        for cue, phrase in self._all:
            if own := list(map(stem, _words(phrase))):
                found.setdefault(own[0], []).append((cue, phrase, own))
        return found


class _Clauses:
    """A text's words, each with the number of its clause and of its sentence."""

    def __init__(self, text: str):
        self.words: list[str] = []
        self.clauses: list[int] = []
        self.sentences: list[int] = []
        parts, sentence = _CLAUSE_END.split(text), 0
        for clause, (part, full_stop) in enumerate(zip(parts[::2], [*parts[1::2], None], strict=True)):
            own = _words(part)
            self.words += own
            self.clauses += [clause] * len(own)
            self.sentences += [sentence] * len(own)
            sentence += bool(full_stop and self.words)

    def _supposed(self, at: int) -> bool:
        """ "If you don't refund me" denies nothing."""
        start = max(0, at - _SUBJECT - 1)
        return any(
            self.words[each] in _SUPPOSING and self.clauses[each] == self.clauses[at]
            for each in range(start, at)
        )

    def negated(self, start: int, end: int) -> bool:
        """A phrase with a negation of its own is only made stronger by another: "no, no funciona"."""
        words, clauses = self.words, self.clauses
        if not _NEGATIONS.isdisjoint(words[start:end]):
            return False
        if end < len(words) and clauses[end] == clauses[end - 1] and words[end] in _NEGATIONS_AFTER:
            return True
        for at in reversed(range(max(0, start - _REACH), start)):
            if clauses[at] != clauses[start] or words[at] in _NEGATIONS or words[at] not in _BETWEEN:
                return clauses[at] == clauses[start] and words[at] in _NEGATIONS and not self._supposed(at)
        return False
