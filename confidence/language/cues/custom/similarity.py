"""What `examples` needs of a way to compare texts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

Embed = Callable[[Sequence[str]], Sequence[Any]]  # a unit vector for each text


class Passage(NamedTuple):
    text: str
    words: list[str]


class Similarity(Protocol):
    """It is made from each cue's examples. Cues go by their places, and scores are cosines."""

    thresholds: list[float]

    def scores(self, passage: Passage) -> list[float]:
        """How like each cue it is."""

    def between(self, first: int, second: int) -> float:
        """How alike two cues are."""

    def nearest(self, text: str, others: Sequence[str]) -> float:
        """How like it the likest of an author's texts is."""
