"""How alike texts are in their spelling: the cosine of their runs of letters. It works in any language.

A cue's centre is the sum of its examples. A word's scores for all the cues are packed into one integer and
remembered, so a message costs one addition a word, however many cues and examples there are.
"""

from __future__ import annotations

import struct
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from math import hypot, log, sqrt
from pathlib import Path
from statistics import median

from ... import stopwords
from ...words import FUNCTION_WORDS, LONGEST_WORD, NEGATIONS, words
from .similarity import Passage

Vector = dict[str, float]

_RUNS = (3, 4, 5)  # letters
_MOST_WORDS = 200  # of one text
_REMEMBERED = 8192  # words
_UNIT, _WEIGHT_STEPS = 1 << 11, 1 << 8  # the precision of packed scores, which keeps sums within 32 bits
_SHARED_RUN = 0.7  # a run that n examples have weighs n to this power, so that no one word takes a cue over
_UNSEEN_CUES = 3  # added to every count of cues, so that rarity among a few is not made much of

# A cue's threshold: this much, and shares of what its examples score without and with their own help.
_BASE, _OF_HELD_OUT, _OF_OWN_HELP = 0.07, 0.4, 0.2
# Examples that have little in common would set one that everyday words reach by chance.
_LOWEST_THRESHOLD = 0.225

# Two texts that share only everyday words are not alike, so a word weighs less the more messages have it.
EVERYDAY_WORDS = Path(__file__).with_name("everyday_words.tsv")  # `benchmarks/train_cues.py` writes it
EVERYDAY = 0.0005  # the share of messages from which a word is in that file
_LIGHTEST = 0.3
_FUNCTION_WORD, _OF_A_FUNCTION_WORD = 0.6, 0.8  # the most that one starts from, and the share that it keeps


@cache
def _weights() -> dict[str, float]:
    lines = map(str.split, EVERYDAY_WORDS.read_text("utf-8").splitlines())
    weights = {word: max(_LIGHTEST, log(float(share)) / log(EVERYDAY)) for word, share in lines}
    for word in FUNCTION_WORDS | NEGATIONS | stopwords.WORDS:
        weights[word] = min(weights.get(word, 1.0), _FUNCTION_WORD) * _OF_A_FUNCTION_WORD
    return weights


@lru_cache(maxsize=_REMEMBERED)
def _runs(word: str) -> tuple[tuple[str, ...], float]:
    """Its runs of letters, and the weight of each: a long word counts for no more than a short one."""
    marked = f" {word[:LONGEST_WORD]} "
    runs = dict.fromkeys([marked[at : at + n] for n in _RUNS for at in range(len(marked) - n + 1)] + [marked])
    return tuple(runs), _weights().get(word, 1.0) / sqrt(len(runs))


def _unit(vector: Vector) -> Vector:
    length = hypot(*vector.values())
    return {run: weight / length for run, weight in vector.items()}


def _dot(first: Vector, second: Vector) -> float:
    return sum([weight * second[run] for run, weight in first.items() if run in second])


class Spelling:
    def __init__(self, examples: Sequence[Sequence[str]]):
        """`examples` holds each cue's."""
        having: Counter[str] = Counter()
        for own in examples:
            having.update(
                {run for word in {w for text in own for w in words(text)} for run in _runs(word)[0]}
            )
        by_count = [
            1 + log((len(examples) + _UNSEEN_CUES) / (n + _UNSEEN_CUES)) for n in range(1, len(examples) + 1)
        ]
        self._rarest = max(by_count, default=1.0)
        self._rarity = {run: by_count[count - 1] for run, count in having.items()}
        self._vector = lru_cache(maxsize=_REMEMBERED // 8)(self._vector_of)
        self._word = lru_cache(maxsize=_REMEMBERED)(self._score_word)
        self._to_every_cue = cache(self._compare_cue)
        self._lanes = struct.Struct(f"<{len(examples)}I")
        self._packed: defaultdict[str, int] = defaultdict(int)
        self._centres: list[Vector] = []
        self.held_out: list[list[float]] = []  # what each example scores against its cue's others
        self.own_help: list[float] = []  # how much more one typically scores, being among them
        self.thresholds: list[float] = []
        for lane, own in enumerate(examples):
            self._add_cue(lane, [self._vector_of(text) for text in own])

    def _add_cue(self, lane: int, vectors: list[Vector]) -> None:
        sums: defaultdict[str, float] = defaultdict(float)
        counts: Counter[str] = Counter()
        for vector in vectors:
            counts.update(vector.keys())
            for run, weight in vector.items():
                sums[run] += weight
        damping = [0.0] + [n ** (_SHARED_RUN - 1) for n in range(1, len(vectors) + 1)]
        whole = {run: weight * damping[counts[run]] for run, weight in sums.items()}
        squared, centre, held_out = hypot(*whole.values()) ** 2, _unit(whole), []
        for vector in vectors:
            without = {run: (sums[run] - weight) * damping[counts[run] - 1] for run, weight in vector.items()}
            rest = squared + sum([weight**2 - whole[run] ** 2 for run, weight in without.items()])
            held_out.append(_dot(vector, without) / sqrt(max(rest, 1 / _UNIT)))
        own_help = median([_dot(vector, centre) for vector in vectors]) - median(held_out)
        self.held_out.append(held_out)
        self.own_help.append(own_help)
        threshold = _BASE + _OF_HELD_OUT * median(held_out) + _OF_OWN_HELP * own_help
        self.thresholds.append(max(threshold, _LOWEST_THRESHOLD))
        self._centres.append(centre)
        for run, weight in centre.items():
            self._packed[run] += round(weight * self._rarity[run] * _UNIT) << 32 * lane

    def _vector_of(self, text: str) -> Vector:
        vector: defaultdict[str, float] = defaultdict(float)
        for word in dict.fromkeys(words(text)[:_MOST_WORDS]):
            runs, weight = _runs(word)
            for run in runs:
                vector[run] += weight * self._rarity.get(run, self._rarest)
        return _unit(vector)

    def _score_word(self, word: str) -> tuple[int, float]:
        """Its packed scores, and its squared length."""
        runs, weight = _runs(word)
        packed = sum([self._packed[run] for run in runs if run in self._packed])
        length = weight * hypot(*[self._rarity.get(run, self._rarest) for run in runs])
        return packed * round(weight * _WEIGHT_STEPS), length**2

    def scores(self, passage: Passage) -> list[float]:
        packed, squared = 0, 0.0
        for word in dict.fromkeys(passage.words[:_MOST_WORDS]):
            scores, length = self._word(word)
            packed += scores
            squared += length
        return self._unpacked(packed, squared and 1 / (sqrt(squared) * _UNIT * _WEIGHT_STEPS))

    def between(self, first: int, second: int) -> float:
        return self._to_every_cue(first)[second]

    def _compare_cue(self, at: int) -> list[float]:
        steps = _WEIGHT_STEPS**2  # a centre has many small weights
        centre, rarity = self._centres[at].items(), self._rarity
        packed = sum([self._packed[run] * round(weight / rarity[run] * steps) for run, weight in centre])
        return self._unpacked(packed, 1 / (_UNIT * steps))

    def _unpacked(self, packed: int, scale: float) -> list[float]:
        return [lane * scale for lane in self._lanes.unpack(packed.to_bytes(self._lanes.size, "little"))]

    def nearest(self, text: str, others: Sequence[str]) -> float:
        vector = self._vector_of(text)
        return max([_dot(vector, self._vector(other)) for other in others], default=0.0)
