"""A linear model that scores a sentence for every built-in cue at once.

Its features are a sentence's words, pairs of words and signs, each known only by a 32-bit hash.
`benchmarks/train_cues.py` writes `weights.bin`: a header, the hashes, and then a byte for each hash and cue.

All of a feature's weights are packed into one integer, 16 bits each, so that one sum scores all the cues.
"""

from __future__ import annotations

import struct
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from zlib import crc32

from ...domain.vocabulary import CUES
from ..sentences import Sentence
from ..words import NEGATIONS, WordCache

FILE = Path(__file__).with_name("weights.bin")
HEADER = struct.Struct("<4sHI")  # the mark, the format and the number of features
MARK, FORMAT = b"cues", 1
SCALE = 12  # a stored weight is this many times the log-odds that it adds
ZERO = 128  # and is stored with this added
_MOST_WORDS = 40  # of a longer sentence, the start and end are read; that also keeps sums within 16 bits
_NEGATED_WORDS = 4
_LONG = (3, 8, 16)  # numbers of words that part sentences by length
_LANES = struct.Struct(f"<{len(CUES)}H")
_MIDDLE = 1 << 15
_EACH_LANE = int.from_bytes(_LANES.pack(*[1] * len(CUES)), "little")
_ALL_EVEN = _MIDDLE * _EACH_LANE
_MIXER, _MASK = 0x9E3779B1, 0xFFFFFFFF


def _hash(word: str) -> int:
    return crc32(b"0" if word[0].isdigit() else word.encode("utf-8", "replace"))


hashed = WordCache(_hash).__getitem__
_of_sign = WordCache(lambda sign: _hash(f"<{sign}>")).__getitem__
_START, _END, _QUESTION, _EXCLAMATION, _NEGATED = map(hashed, ("^", "$", "?", "!", "<negated>"))
LENGTHS = [hashed(f"<length {sum(count > each for each in _LONG)}>") for count in range(_MOST_WORDS + 1)]


def features(sentence: Sentence, *, first: bool) -> set[int]:
    """`first` says that the sentence opens its message. Every sentence has one of `LENGTHS`: the bias."""
    words, text = sentence.words, sentence.text
    if len(words) > _MOST_WORDS:
        words = words[: _MOST_WORDS // 2] + words[-_MOST_WORDS // 2 :]
    codes = [_START, *map(hashed, words), _END]
    if negated := not NEGATIONS.isdisjoint(words):
        _mark_negated(words, codes)
    found = {(one * _MIXER + other) & _MASK for one, other in zip(codes, codes[1:])}  # noqa: B905, RUF007
    found.update(codes[1:-1])
    found.add(LENGTHS[len(words)])
    if sentence.signs:
        found.update(map(_of_sign, sentence.signs))
    if negated:
        found.add(hashed("<negation>"))
        found.update([hashed(f"<not {match.sign}>") for match in sentence.matches if match.denied])
    if sentence.asks:
        found.add(_QUESTION)
    if text[-1] == "!":
        found.add(_EXCLAMATION)
    if text.isupper() and len(text) > _LONG[0]:
        found.add(hashed("<shouted>"))
    if not first:
        found.add(hashed("<later>"))
    return found


def _mark_negated(words: list[str], codes: list[int]) -> None:
    """The words just after a negation are other features: "not happy with that" is no "happy with that"."""
    reach = 0
    for at, word in enumerate(words, 1):
        if word in NEGATIONS:
            reach = at + _NEGATED_WORDS
        elif at <= reach:
            codes[at] ^= _NEGATED


class Model:
    def __init__(self, data: bytes):
        mark, version, count = HEADER.unpack_from(data)
        if (mark, version) != (MARK, FORMAT):
            raise ValueError("these are not cue weights of a known format")
        hashes = struct.unpack_from(f"<{count}I", data, HEADER.size)
        wide = bytearray(count * _LANES.size)
        wide[::2] = data[-count * len(CUES) :]
        rows = struct.iter_unpack(f"{_LANES.size}s", wide)
        zero = ZERO * _EACH_LANE
        self._weights = {
            code: int.from_bytes(row, "little") - zero for code, (row,) in zip(hashes, rows, strict=True)
        }

    def scores(self, sentence: Sentence, *, first: bool) -> Sequence[int]:
        """One for each of CUES. They can be compared as they are; `log_odds` gives their meaning."""
        total = sum(filter(None, map(self._weights.get, features(sentence, first=first))), _ALL_EVEN)
        return _LANES.unpack(total.to_bytes(_LANES.size, "little"))

    def known(self, words: list[str]) -> int:
        """How many of the words it has met in training, which was all in English."""
        return sum(map(self._weights.__contains__, map(hashed, words)))


EVEN = _MIDDLE  # the score at which a cue is as likely as not


def log_odds(score: int) -> float:
    return (score - EVEN) / SCALE


@cache
def bundled() -> Model:
    return Model(FILE.read_bytes())
