"""Whether an agent is stuck, from what `tracking.tool_results` found in each of its steps.

It is *looping* when it goes round a whole cycle of repeats, or makes more repeats in a row than a second look
at a few things would explain. It is *stalled* when attempt after attempt ends alike, when it is getting
nowhere and makes a call that it has just seen fail, when most of its recent steps have come to nothing, or
when it has polled past the supervisor's patience.
"""

from __future__ import annotations

from itertools import pairwise

from ...domain.thresholds import Progress
from ..scoring import AT_THRESHOLD, threshold_score
from ..tracking.memory import TurnRecord
from ..tracking.tool_results import NEAR_REPEAT

_SECOND_LOOKS = 2  # how many more repeats it takes when they do not make a cycle
_BEYOND_DOUBT = 2  # how far past its threshold a count is certain
_SHORT_OF_A_LOOP = 0.55  # the highest score of steps that are not yet a loop
_BY_REPEATS = 0.2  # the share of that which repeats earn; the rest is for being like the last steps
_LATELY = 8  # the steps among which those that came to nothing are counted
_GETTING_NOWHERE = 0.58  # the share of `stalled_turns` that fruitless steps must add up to
_JUST_SEEN = 2  # turns
_CHANT = 4  # the times that one sentence is said, with nothing done in between, in a loop


def looping(active: list[TurnRecord], settings: Progress) -> float:
    steps = [seen for seen in active if seen.tool or seen.advance]
    run: list[TurnRecord] = []
    for seen in reversed(steps):
        if not seen.tool or seen.recurrence < NEAR_REPEAT:
            break
        run.append(seen)
    needed = settings.loop_turns + (0 if _is_a_cycle(run, steps) else _SECOND_LOOKS)
    repeats = sum([seen.recurrence for seen in run])
    if repeats < needed:
        return _SHORT_OF_A_LOOP * (_BY_REPEATS * repeats / needed + (1 - _BY_REPEATS) * steps[-1].resemblance)
    return threshold_score(repeats + 1, needed, needed + _BEYOND_DOUBT)


def _is_a_cycle(run: list[TurnRecord], steps: list[TurnRecord]) -> bool:
    """The latest repeats, newest first, go over just as many steps that came right before them."""
    length = sum([seen.turn > run[0].recurs for seen in steps]) if run else 0
    if not 0 < length <= len(run):
        return False
    start = steps[-2 * length :][0].turn
    return all(seen.recurs >= start for seen in run[:length])


def stalled(active: list[TurnRecord], settings: Progress) -> float:
    now, needed = active[-1], settings.stalled_turns
    score = 0.0 if now.advance else threshold_score(round(now.setbacks, 3), needed, needed + _BEYOND_DOUBT)
    if now.text.failure and _a_retry_has_worked(active):
        return score
    if now.text.failure and _flounders(active, needed + _SECOND_LOOKS):
        score = max(score, AT_THRESHOLD)
    if now.recurrence == 1 and now.turn - now.recurs <= (_JUST_SEEN if _is_set_back(now) else 1):
        return max(score, threshold_score(_wasted(active), _GETTING_NOWHERE * needed, needed + _BEYOND_DOUBT))
    return score  # varied attempts often come good


def _is_set_back(seen: TurnRecord) -> bool:
    return bool(seen.text.failure or (seen.text.step and seen.text.step.nothing))


def _a_retry_has_worked(active: list[TurnRecord]) -> bool:
    """Where errors go away by themselves, it is fair to try again."""
    return any(
        before.text.failure and seen.text.call == before.text.call and not seen.text.failure
        for before, seen in pairwise(active)
    )


def _flounders(active: list[TurnRecord], enough: int) -> bool:
    """Since it last changed anything, just enough steps have come to nothing, and some in a way seen before.

    It is not insisted on as more do, since the task may only be hard.
    """
    lost: list[TurnRecord] = []
    for seen in reversed(active[-_LATELY:]):
        if seen.advance and (not seen.tool or (seen.text.step and seen.text.step.changes)):
            break
        if seen.tool and not seen.overlap.next_item and (seen.recurs or _is_set_back(seen)):
            lost.append(seen)
    return len(lost) == enough and sum([not seen.advance for seen in lost]) >= _SECOND_LOOKS


def _wasted(active: list[TurnRecord]) -> float:
    """The fruitless steps that useful ones have not paid off."""
    wasted = 0.0
    for seen in active:
        if seen.tool:
            wasted = wasted + seen.fruitless if seen.fruitless else max(0.0, wasted - 1)
        elif seen.advance:
            wasted = 0.0
    return wasted


def out_of_patience(now: TurnRecord, settings: Progress) -> float:
    return threshold_score(now.waited, settings.patience) if now.waited >= settings.patience else 0.0


def chanting(now: TurnRecord) -> float:
    return threshold_score(now.text.times_said, _CHANT) if now.text.times_said >= _CHANT else 0.0
