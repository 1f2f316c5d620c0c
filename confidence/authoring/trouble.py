"""How badly a conversation went, judged from its decisions alone.

A turn's trouble comes from its signs: the scores of the values that mean trouble, and the cues that do. A
conversation's lies between that of its worst stretch and that of its average turn. Its length does not enter.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import prod
from typing import NamedTuple

from ..domain.decision import Decision
from ..support.wording import counted


class _Sign(NamedTuple):
    weight: float  # a turn's trouble where this is its only sign, and is certain
    words: str


# By dimension. Its values overlap, so only its strongest counts.
_VALUES = {
    "progress": {
        "looping": _Sign(0.9, "going round in circles"),
        "stalled": _Sign(0.6, "getting nowhere"),
        "spiralling": _Sign(0.4, "widening without settling anything"),
    },
    "understanding": {"confused": _Sign(0.4, "confused")},
    "evidence": {"contradictory": _Sign(0.2, "findings in conflict")},
    "conversation": {
        "repetitive": _Sign(0.5, "repeating itself"),
        "overloaded": _Sign(0.5, "too much to take in"),
        "under_informed": _Sign(0.3, "lacking the context to answer"),
    },
}
_CUES = {
    "wants_human": _Sign(0.7, "asked for a person"),
    "frustrated": _Sign(0.7, "frustrated"),
    "said_before": _Sign(0.4, "had to say it again"),
    "no_change": _Sign(0.3, "a remedy changed nothing"),
}
_HANDED_OVER = _Sign(0.6, "the rules would hand over")
_FADE = 0.6  # how much of a stretch's trouble lasts into the next turn
_WORST_SHARE = 0.5  # what the worst stretch counts for, against the average turn
_REASONS = 3


def _signs(decision: Decision) -> Iterator[tuple[_Sign, float, bool]]:
    """Each with its strength, and whether it is plain enough to be named."""
    for dimension, signs in _VALUES.items():
        reading = getattr(decision.assessment, dimension)
        strengths = {value: sign.weight * reading.scores[value] for value, sign in signs.items()}
        value = reading.value if reading.value in signs else max(strengths, key=strengths.__getitem__)
        yield signs[value], max(strengths.values()), value == reading.value
    yield from ((_CUES[cue], _CUES[cue].weight, True) for cue in decision.said if cue in _CUES)
    if decision.action == "hand_over":
        yield _HANDED_OVER, _HANDED_OVER.weight, True


@dataclass(slots=True)
class _Seen:
    first: int
    turns: int = 0
    strength: float = 0.0


@dataclass(slots=True)
class Trouble:
    """Takes a conversation's decisions one by one, and keeps none."""

    _turns: int = 0
    _total: float = 0.0
    _stretch: float = 0.0
    _worst: float = 0.0
    _first_answered: int | None = None
    _seen: dict[str, _Seen] = field(default_factory=dict)

    def add(self, decision: Decision) -> None:
        signs = list(_signs(decision))
        level = 1 - prod([1 - strength for _, strength, _ in signs])
        self._turns += 1
        self._total += level
        self._stretch = _FADE * self._stretch + (1 - _FADE) * level
        self._worst = max(self._worst, self._stretch)
        for sign, strength, plain in signs:
            if plain:
                seen = self._seen.setdefault(sign.words, _Seen(decision.turn))
                seen.turns += 1
                seen.strength += strength
                if decision.steps_in and self._first_answered is None:
                    self._first_answered = decision.turn

    @property
    def score(self) -> float:
        average = self._total / self._turns if self._turns else 0.0
        return round(_WORST_SHARE * self._worst + (1 - _WORST_SHARE) * average, 3)

    @property
    def first_turn(self) -> int | None:
        """The first troubled turn on which the rules stepped in or, if they never did, the first of all."""
        return self._first_answered or min([seen.first for seen in self._seen.values()], default=None)

    @property
    def why(self) -> str:
        """The strongest signs and, if it began before any of those, the sign that it began with."""
        signs, start = sorted(self._seen.items(), key=lambda item: -item[1].strength), self.first_turn or 0
        named = signs[:_REASONS]
        if named and all(seen.first > start for _, seen in named):
            named.append(
                max((each for each in signs if each[1].first <= start), key=lambda each: each[1].first)
            )
        reasons = [
            f"{words} (turn {seen.first})"
            if seen.turns == 1
            else f"{words} ({counted(seen.turns, 'turn')}, from turn {seen.first})"
            for words, seen in named
        ]
        return ", ".join(reasons) or "no plain sign of trouble"
