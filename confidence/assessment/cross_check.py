"""Lowers the certainty of values that the other dimensions, or the last turns, give cause to doubt.

There are three causes. Two values may *conflict*, and then neither is as sure as it looked alone. Values may
*change rapidly*: many at once, or one back and forth. And two may rest on the *same observation*, such as one
repeated sentence. Then the second keeps too little certainty for rules to count it, or one observation would
pass for two dimensions agreeing.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from itertools import compress
from operator import attrgetter, ne

from ..domain.assessment import Assessment
from ..domain.vocabulary import DIMENSIONS, UNDETERMINED
from .scoring import HALF, rounded
from .tracking.window import View

_IN_CONFLICT, _CHANGING = 0.85, 0.9  # the share of its certainty that a value keeps
_MANY_CHANGES = 3
_REMEMBERED = 3  # this turn and the two before it
_VALUES = attrgetter(*[f"{dimension}.value" for dimension in DIMENSIONS])

_CONFLICTS = (
    ("progress", {"looping", "stalled"}, "understanding", {"growing"}),
    ("progress", {"looping", "stalled"}, "uncertainty", {"reducing"}),
    ("progress", {"looping", "spiralling"}, "conversation", {"healthy"}),
    ("progress", {"accelerating"}, "understanding", {"confused", "static"}),
    ("progress", {"accelerating"}, "uncertainty", {"increasing"}),
    ("evidence", {"strong"}, "understanding", {"confused"}),
    ("evidence", {"contradictory"}, "understanding", {"consolidating"}),
    ("understanding", {"consolidating"}, "uncertainty", {"increasing"}),
    ("understanding", {"confused"}, "uncertainty", {"reducing"}),
    ("phase", {"concluding"}, "uncertainty", {"increasing"}),
)


def _always(view: View) -> bool:
    return True


def _only_own_words_repeat(view: View) -> bool:
    now = view.now
    return not (
        now.recited
        or now.overlap.prompt_echo >= HALF
        or "said_before" in now.text.said
        or "recap" in now.text.signs
    )


def _only_the_facilitator_repeats(view: View) -> bool:
    return view.now.recited and view.now.overlap.echo < HALF and "said_before" not in view.now.text.said


def _one_side_repeats(view: View) -> bool:
    return _only_own_words_repeat(view) or _only_the_facilitator_repeats(view)


def _nobody_is_lost(view: View) -> bool:
    return not view.now.text.is_lost


def _a_remedy_failed(view: View) -> bool:
    return "no_change" in view.now.text.said


# In chat: a value, another that the same observation would give, and whether that is what happened.
_SAME_OBSERVATION: tuple[tuple[str, set[str], str, set[str], Callable[[View], bool]], ...] = (
    ("progress", {"looping"}, "conversation", {"repetitive"}, _one_side_repeats),
    ("progress", {"looping", "stalled"}, "understanding", {"static"}, _always),
    ("conversation", {"repetitive"}, "understanding", {"static"}, _always),
    ("progress", {"looping", "stalled"}, "uncertainty", {"increasing"}, _always),
    ("progress", {"stalled"}, "evidence", {"weak"}, _a_remedy_failed),
    ("evidence", {"weak"}, "understanding", {"static"}, _a_remedy_failed),
    ("evidence", {"weak", "contradictory"}, "understanding", {"confused"}, _nobody_is_lost),
    ("evidence", {"strong"}, "understanding", {"consolidating"}, _always),
    ("conversation", {"under_informed"}, "understanding", {"confused"}, _nobody_is_lost),
    ("conversation", {"under_informed"}, "uncertainty", {"increasing"}, _always),
    ("conversation", {"under_informed"}, "evidence", {"weak"}, _always),
    ("uncertainty", {"reducing"}, "progress", {"accelerating"}, _always),
)


def apply(assessment: Assessment, view: View) -> None:
    values = _VALUES(assessment)
    conflicting, shared = _pairs(values)
    kept = dict.fromkeys(conflicting, _IN_CONFLICT)
    for dimension in _changing(values, view):
        kept[dimension] = kept.get(dimension, 1.0) * _CHANGING
    for dimension, happened in shared if view.now.from_text else ():
        if happened(view):
            kept[dimension] = HALF
    for dimension, share in kept.items():
        reading = getattr(assessment, dimension)
        reading.certainty = rounded(reading.certainty * share)


@lru_cache(maxsize=1024)
def _pairs(values: tuple[str, ...]) -> tuple[list[str], list[tuple[str, Callable[[View], bool]]]]:
    of = dict(zip(DIMENSIONS, values, strict=True))
    conflicting = [
        each for a, these, b, those in _CONFLICTS if of[a] in these and of[b] in those for each in (a, b)
    ]
    shared = [
        (b, happened)
        for a, these, b, those, happened in _SAME_OBSERVATION
        if of[a] in these and of[b] in those
    ]
    return conflicting, shared


def _changing(values: tuple[str, ...], view: View) -> list[str]:
    memory, turn = view.memory.phase, view.now.turn
    past = [each for each in memory.recent_values if turn - _REMEMBERED < each[0] < turn]
    memory.recent_values = (*past, (turn, values))
    by_turn = dict(past)
    last, before = by_turn.get(turn - 1, values), by_turn.get(turn - 2, ())
    changed, back_again = [], []
    for at, dimension in compress(enumerate(DIMENSIONS), map(ne, values, last)):
        if UNDETERMINED not in (values[at], last[at]):
            changed.append(dimension)
            if values[at] in before[at : at + 1]:
                back_again.append(dimension)
    return changed if len(changed) >= _MANY_CHANGES else back_again
