"""Whether an agent is stuck, from what `tracking.tool_results` found in each of its steps.

It is *looping* when it goes round a whole cycle of repeats, or makes more repeats in a row than a second look
at a few things would explain. It is *stalled* when attempt after attempt ends alike, when it is getting
nowhere and makes a call that it has just seen fail, or when it has polled past the supervisor's patience.
"""

from __future__ import annotations

from ...domain.thresholds import Progress
from ..scoring import AT_THRESHOLD, threshold_score
from ..tracking.memory import TurnRecord
from ..tracking.tool_results import NEAR_REPEAT

_SECOND_LOOKS = 2  # how many more repeats it takes when they do not make a cycle
_BEYOND_DOUBT = 2  # how far past its threshold a count is certain
_FIRST_REPEAT, _SHORT_OF_A_LOOP = 0.4, 0.55  # the range of scores of repeats that are not yet a loop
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
    if not run:
        return steps[-1].recurrence * AT_THRESHOLD
    before = steps[-len(run) - 1 :][0]
    needed = settings.loop_turns + (0 if run[0].recurs >= before.turn else _SECOND_LOOKS)
    repeats = sum([seen.recurrence for seen in run])
    if repeats < needed:
        return _FIRST_REPEAT + (_SHORT_OF_A_LOOP - _FIRST_REPEAT) * repeats / needed
    return threshold_score(repeats + 1, needed, needed + _BEYOND_DOUBT)


def stalled(active: list[TurnRecord], settings: Progress) -> float:
    now, needed = active[-1], settings.stalled_turns
    if now.advance:
        return 0.0
    score = threshold_score(round(now.setbacks, 3), needed, needed + _BEYOND_DOUBT)
    set_back = now.text.failure or (now.text.step and now.text.step.nothing)
    if now.recurrence == 1 and now.turn - now.recurs <= (_JUST_SEEN if set_back else 1):
        return max(score, threshold_score(_wasted(active), _GETTING_NOWHERE * needed, needed + _BEYOND_DOUBT))
    return score  # varied attempts often come good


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
