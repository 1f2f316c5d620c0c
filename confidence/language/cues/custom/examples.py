"""Hears cues by their likeness to examples.

A passage has the cue that it is most like, if it reaches that cue's threshold, and is no nearer to one of
its `not_examples` than to any example. It has a second only by what the first does not account for.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from heapq import nlargest

from ....domain.declarations import Cue
from ...words import words
from .similarity import Passage, Similarity

_BREAK = re.compile(r"(?<=[.!?؟।])\s+|(?<=[。！？])|\n\s*")
_EDGE = 2000  # characters: of a longer message, the start and the end are read
_SENTENCES = 12  # likewise
_READ_WHOLE = 3  # up to this many sentences may make one request between them
_NEARLY = 0.8  # of a threshold
_SECOND_CUE = 1.25  # of its threshold, since a passage seldom does two things


def sentences_of(text: str) -> list[Passage]:
    if len(text) > 2 * _EDGE:
        text = f"{text[:_EDGE]}\n{text[-_EDGE:]}"
    found = [Passage(each.strip(), own) for each in _BREAK.split(text) if (own := words(each))]
    del found[_SENTENCES // 2 : -_SENTENCES // 2]
    return found


def passages(text: str) -> list[Passage]:
    found = sentences_of(text)
    if 1 < len(found) <= _READ_WHOLE:
        found.append(Passage(text.strip()[:_EDGE], [word for each in found for word in each.words]))
    return found


class Examples:
    def __init__(self, cues: Sequence[Cue], similarity: Similarity):
        self.cues, self.similarity = cues, similarity
        self._word_for_word: dict[tuple[str, ...], list[int]] = {}
        for at, cue in enumerate(cues):
            for example in cue.examples:
                self._word_for_word.setdefault(tuple(words(example)), []).append(at)

    def hear(self, text: str) -> dict[str, str]:
        """Each cue, with the passage that has it."""
        heard: dict[str, str] = {}
        for passage in passages(text):
            for at in self._word_for_word.get(tuple(passage.words)) or self._like(passage):
                if not self._is_excepted(passage, self.cues[at]):
                    heard.setdefault(self.cues[at].name, passage.text)
        return heard

    def _like(self, passage: Passage) -> Iterator[int]:
        scores, thresholds = self.similarity.scores(passage), self.similarity.thresholds
        best = max(scores)
        if best < thresholds[first := scores.index(best)]:
            return
        yield first
        scores[first] = 0.0
        second = scores.index(runner_up := max(scores))
        needed = _SECOND_CUE * thresholds[second]
        if runner_up >= needed and runner_up - best * self.similarity.between(first, second) >= needed:
            yield second

    def _is_excepted(self, passage: Passage, cue: Cue) -> bool:
        nearest = self.similarity.nearest
        return bool(cue.not_examples) and nearest(passage.text, cue.not_examples) >= nearest(
            passage.text, cue.examples
        )

    def near_misses(self, text: str) -> Iterator[tuple[str, str, str]]:
        """Each is a cue, a passage, and why it falls short. The cue may be heard in another passage."""
        for passage in passages(text):
            scores = self.similarity.scores(passage)
            likest = nlargest(2, range(len(scores)), key=scores.__getitem__)
            for at in likest:
                cue, share = self.cues[at], scores[at] / self.similarity.thresholds[at]
                if share >= 1 and self._is_excepted(passage, cue):
                    yield cue.name, passage.text, "it is more like one of its not_examples"
                elif share >= 1 and at != likest[0]:
                    yield cue.name, passage.text, f"it is more like {self.cues[likest[0]].name}"
                elif _NEARLY <= share < 1 and at == likest[0]:
                    yield (
                        cue.name,
                        passage.text,
                        f"it is {int(share * 100)}% as like the examples as it must be",
                    )
