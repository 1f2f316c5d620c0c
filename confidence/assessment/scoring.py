"""From measurements to graded scores, and from scores to a value with a certainty."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..domain.assessment import Reading, Signal, Traced
from ..domain.thresholds import Common
from ..domain.vocabulary import DIMENSIONS, UNDETERMINED

# The score of a measurement that has just reached its threshold. It is the default `min_score`.
AT_THRESHOLD = 0.6
TREND_TURNS = 3  # two points make a line; a trend needs a third
HALF = 0.5  # what a sign is worth when something stands against it
_TRACED = 8  # the latest ids that a signal names


def ramp(measured: float, none: float, full: float) -> float:
    """0 up to `none`, 1 from `full`, and a straight line between."""
    return 0.0 if measured <= none else 1.0 if measured >= full else (measured - none) / (full - none)


def threshold_score(measured: float, threshold: float, full: float | None = None) -> float:
    """A score that is AT_THRESHOLD at the threshold and 1 at `full`, by default twice the threshold."""
    if measured < threshold:
        return AT_THRESHOLD * measured / threshold if measured > 0 else 0.0
    return AT_THRESHOLD + (1 - AT_THRESHOLD) * ramp(measured, threshold, full or 2 * threshold)


def noisy_or(*scores: float) -> float:
    """Separate grounds for one value: each closes a share of the doubt that the others leave."""
    doubt = 1.0
    for score in scores:
        doubt *= 1 - score
    return 1 - doubt


def yield_to(score: float, *more_telling: float) -> float:
    """A score that gives way once a more specific description of the same turns holds."""
    if score and (rival := max(more_telling)) >= AT_THRESHOLD:
        return min(score, 1 - rival)
    return score


def damped(score: float, doubt: float) -> float:
    """A score that loses up to half of itself to a doubt of 0 to 1."""
    return score * (1 - HALF * doubt)


def mean(values: Sequence[float]) -> float:
    return sum(values) / len(values) if values else 0.0


def rounded(value: float) -> float:
    """To three places. `round` takes several times as long, and this runs dozens of times a turn."""
    return value if type(value) is int else (value * 1000 + 0.5) // 1 / 1000


def of_turns(value: float, turns: list[int]) -> Signal:
    return {"value": value and rounded(value), "turns": turns}


def of_items(value: float, ids: Sequence[str]) -> Signal:
    return {"value": value and rounded(value), "ids": list(ids[-_TRACED:])}


def nothing_known(dimension: str, signals: Traced | None = None) -> Reading:
    return Reading(
        UNDETERMINED, 0.0, dict.fromkeys(DIMENSIONS[dimension], 0.0), {} if signals is None else signals
    )


def pick_value(
    scores: dict[str, float],
    signals: Traced,
    settings: Common,
    trust: float,
    opposites: Mapping[str, tuple[str, ...]],
) -> Reading:
    """The highest score wins, unless it is too low or a value that says the opposite is too close."""
    value, best = round_and_find_best(scores)
    if best >= settings.min_score:
        rival = max(map(scores.__getitem__, opposites[value])) if value in opposites else 0.0
        if best - rival >= settings.min_lead:
            certainty = damped(trust * best, ramp(rival, HALF * best, best)) if rival else trust * best
            return Reading(value, rounded(certainty), scores, signals)
    return Reading(UNDETERMINED, 0.0, scores, signals)


def round_and_find_best(scores: dict[str, float]) -> tuple[str, float]:
    """Rounds the scores in place, and gives the first of the highest."""
    found, best = UNDETERMINED, 0.0
    for value, score in scores.items():
        if score:
            scores[value] = score = (score * 1000 + 0.5) // 1 / 1000  # as `rounded` does
            if score > best:
                found, best = value, score
    return found, best
