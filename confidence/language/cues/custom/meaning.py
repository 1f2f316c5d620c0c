"""How alike texts are in meaning, by sentence embeddings. Spelling has a share, as it knows rare words."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import median
from typing import Any

import numpy as np

from .similarity import Embed, Passage
from .spelling import Spelling

_BY_SPELLING = 0.3
# A cue's threshold: this much, and shares of what its examples score without and with their own help.
_BASE, _OF_HELD_OUT, _OF_OWN_HELP = 0.13, 0.5, 0.15
_LOWEST_THRESHOLD = 0.36  # ordinary talk reaches a lower one by chance


def _unit(vectors: Any) -> Any:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), np.finfo(np.float32).eps)


def _blend(by_meaning: Any, by_spelling: Any) -> Any:
    return (1 - _BY_SPELLING) * by_meaning + _BY_SPELLING * by_spelling


class Meaning:
    def __init__(self, examples: Sequence[Sequence[str]], embed: Embed, spelling: Spelling):
        self._embed, self._spelling = embed, spelling
        self._authors: dict[Sequence[str], Any] = {}  # the vectors of each list of an author's texts
        self._centres = _unit(np.array([self._vectors(own).sum(axis=0) for own in examples]))
        self.thresholds = [self._threshold(at, self._vectors(own)) for at, own in enumerate(examples)]

    def _vectors(self, texts: Sequence[str]) -> Any:
        if texts not in self._authors:
            self._authors[texts] = np.array(self._embed(texts))
        return self._authors[texts]

    def _threshold(self, at: int, vectors: Any) -> float:
        held_out = np.median((vectors * _unit(vectors.sum(axis=0) - vectors)).sum(axis=1))
        own_help = np.median(vectors @ self._centres[at]) - held_out
        threshold = float(
            _BASE
            + _OF_HELD_OUT * _blend(held_out, median(self._spelling.held_out[at]))
            + _OF_OWN_HELP * _blend(own_help, self._spelling.own_help[at])
        )
        return max(threshold, _LOWEST_THRESHOLD)

    def scores(self, passage: Passage) -> list[float]:
        by_meaning = self._centres @ self._embed([passage.text])[0]
        return list(_blend(by_meaning, np.array(self._spelling.scores(passage))).tolist())

    def between(self, first: int, second: int) -> float:
        return float(
            _blend(self._centres[first] @ self._centres[second], self._spelling.between(first, second))
        )

    def nearest(self, text: str, others: Sequence[str]) -> float:
        by_meaning = (self._vectors(others) @ self._embed([text])[0]).max()
        return float(_blend(by_meaning, self._spelling.nearest(text, others)))
