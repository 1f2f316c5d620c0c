"""Text to words, and words to the terms by which two texts are compared. It works in any script."""

from __future__ import annotations

import re
import threading
import unicodedata
from collections.abc import Callable, Sequence, Set
from hashlib import blake2b
from typing import TypeVar

from Stemmer import Stemmer

from ..support.cache import BoundedCache

_Value = TypeVar("_Value")

_ASCII_WORD = re.compile(r"\d+(?:[.,:]\d+)+|\w+", re.ASCII)
# These scripts put no spaces between words, so overlapping pairs of characters stand in for them.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# `\w` leaves out the vowel signs of Indic, Hebrew and Arabic writing, which would cut words to pieces.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_ANY_WORD = re.compile(rf"([{UNSPACED}]+)|(\d+(?:[.,:]\d+)+|(?:[^\W{UNSPACED}]+|[{_MARKS}]+)+)")
_THOUSANDS = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,40}[A-Za-z]")
LONGEST_WORD = 40
_REMEMBERED = 32_768
_STEMMER = Stemmer("english", 0)  # Snowball, without a cache of its own
_STEMMING = threading.Lock()  # a stemmer has state, and serves one thread at a time

FUNCTION_WORDS = frozenset(
    """a about above after again ah all also am an and any anything are as at be because been before being
    below between both but by can could did do does doing done down each either else even ever few for from
    get gets getting got had has have having he her here hers hes him his hm hmm how however i if ill im in
    into is it its itself ive just let lets like many may me mine more most much must my myself now of off oh
    on once only onto or other our ours out over own please quite rather really s same shall she shes should
    since so some something still such than that thats the their theirs them then there theres these they
    theyre thing things this those though through to too uh um under until up us very was we well were weve
    what whats when where whether which while who whom whose why will with would yet you your youre yours
    youve actually basically honestly simply definitely anyway ok okay yes yeah yep yup no nope sure
    alright""".split()  # noqa: SIM905 (a list of this many words is unreadable)
)
NEGATIONS = frozenset(
    """not never cannot cant dont doesnt didnt isnt arent wasnt werent wont wouldnt couldnt shouldnt
    hasnt havent hadnt""".split()  # noqa: SIM905
)
NOT = "not"


class WordCache(BoundedCache[str, _Value]):
    """What a function gives for each word. Every word said is looked up, so a hit must be quick."""

    __slots__ = ("_function",)

    def __init__(self, function: Callable[[str], _Value]):
        super().__init__(_REMEMBERED)
        self._function = function

    def __missing__(self, word: str) -> _Value:
        value = self._function(word)
        return self.keep(word, value) if len(word) <= LONGEST_WORD else value


def uncoloured(text: str) -> str:
    """Text without a terminal's colour codes, which pasted output and tool results often have."""
    return _COLOUR.sub("", text) if "\x1b" in text else text


def words(text: str) -> list[str]:
    """Lower-case words without apostrophes, so that `don't` and `dont` are one."""
    text = uncoloured(text)
    if text.isascii():
        return _ASCII_WORD.findall(_without_apostrophes(text.lower()))
    # Normalising is quadratic in a run of combining marks, so it is done a piece at a time.
    pieces = (unicodedata.normalize("NFKC", text[at : at + 500]) for at in range(0, len(text), 500))
    found: list[str] = []
    for unspaced, word in _ANY_WORD.findall(
        _without_apostrophes("".join(pieces).casefold().replace("’", "'"))
    ):
        if word:
            found.append(word)
        else:
            found += [unspaced[at : at + 2] for at in range(max(1, len(unspaced) - 1))]
    return found


def _without_apostrophes(text: str) -> str:
    return text.replace("we're", "we are").replace("'", "")  # "were" is another word


def terms(found: Sequence[str]) -> list[str]:
    """The stems of the words that carry content."""
    return list(filter(None, map(_TERMS.__getitem__, found)))


def _term(word: str) -> str:
    if len(word) > LONGEST_WORD:
        return fingerprint(word)
    if word in FUNCTION_WORDS:
        return ""
    if word in NEGATIONS:
        return NOT  # kept, because "it works" and "it doesn't work" are different things to say
    if word[0].isdigit():
        return word.replace(",", "") if _THOUSANDS.fullmatch(word) else word
    return stem(word)


_TERMS = WordCache(_term)


def stem(word: str) -> str:
    with _STEMMING:
        return str(_STEMMER.stemWord(word))


def overlap(first: Set[object], second: Set[object]) -> float:
    """The share of two texts' terms that they have in common (the Dice coefficient)."""
    return 2 * len(first & second) / (len(first) + len(second)) if first and second else 0.0


def fingerprint(text: str) -> str:
    """A short stand-in for text, the same in every process."""
    return blake2b(text.encode("utf-8", "replace"), digest_size=8).hexdigest()
