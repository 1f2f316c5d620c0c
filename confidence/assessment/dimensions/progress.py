"""Progress: is the investigation moving forward, and how fast?

It is *looping* when turn after turn is an earlier one over again, and *stalled* when turns add nothing
without repeating. It is *spiralling* when it opens new areas and questions while nothing is settled or
built upon. Otherwise turns that add something are *steady*, or *accelerating* when each also settles
something and the rate is high or rising. Waiting and courtesies count for nothing either way.
An agent's steps are judged in `agent_progress`.
"""

from __future__ import annotations

from ...domain.assessment import Reading, Signal, Traced
from ...domain.thresholds import Progress
from ..scoring import (
    AT_THRESHOLD,
    HALF,
    TREND_TURNS,
    damped,
    mean,
    of_items,
    of_turns,
    pick_value,
    ramp,
    threshold_score,
    yield_to,
)
from ..tracking.memory import TurnRecord
from ..tracking.window import View, Window
from . import agent_progress

_OPPOSITES = {
    "accelerating": ("stalled", "looping"),
    "steady": ("stalled", "looping"),
    "stalled": ("accelerating", "steady"),
    "looping": ("accelerating", "steady"),
}
_IDLE = 0.2  # a turn that advances less than this adds nothing to speak of
_SAME_AGAIN = 0.72  # the recurrence at which a turn counts as a repeat
_FORWARD = 0.5  # the mean advance that counts as moving
_LATEST = 2  # the turns that must themselves be moving, for the window to be steady
_GAPS = 2  # the turns of a window that may stand between the repeats of a loop
_IN_A_GROUP = 2  # how many times the idle turns it takes, as one person is always catching up with another
_BEYOND_DOUBT = 2  # how far past its threshold a count is certain
_QUESTIONS = 2  # those that a spiral leaves open


def assess(view: View, settings: Progress) -> Reading:
    lately = view.lately(settings.window)
    window, idle = lately.window, _idle_run(view.active)
    looping, stalled = _stuck(view, idle, settings)
    spiralling = _spiralling(lately, settings)
    accelerating = yield_to(_accelerating(view.active, lately, settings), spiralling)
    latest = mean([seen.advance for seen in window[-_LATEST:]])
    moving = threshold_score(min(lately.advance, latest), _FORWARD, 1.0) * ramp(len(window), 0, _LATEST)
    scores = {
        "accelerating": accelerating,
        "steady": yield_to(moving, accelerating, spiralling, looping, stalled),
        "stalled": stalled,
        "looping": looping,
        "spiralling": spiralling,
    }
    signals = Traced(_signals, lately, view.now, idle)
    return pick_value(scores, signals, settings, view.trust(settings.text_trust), _OPPOSITES)


def _signals(lately: Window, now: TurnRecord, idle: list[int]) -> dict[str, Signal]:
    window, turns, opened, closed = lately.window, lately.turns, lately.opened, lately.closed
    refined = lately.firmed + lately.sharpened
    repeats = sorted({turn for seen in window if seen.recurs for turn in (seen.recurs, seen.turn)})
    return {
        "resolution_rate": of_turns(lately.settled, turns),
        "new_information": of_turns(lately.advance, turns),
        "refinements": of_items(len(refined), refined),
        "unknowns_replaced": of_items(min(len(opened), len(closed)), closed + opened),
        "new_areas": of_turns(sum([len(seen.changes.new_areas) for seen in window]), turns),
        "reasoning_depth": of_items(max([seen.changes.depth for seen in window], default=0), lately.insights),
        "idle_turns": of_turns(len(idle), idle),
        "same_ending": of_turns(now.overlap.ending_echo, [now.turn]),
        "recurrence": of_turns(mean([seen.recurrence for seen in window]), repeats),
    }


def _stuck(view: View, idle: list[int], settings: Progress) -> tuple[float, float]:
    """The scores of looping and stalled."""
    now, active = view.now, view.active
    if now.waiting:
        return 0.0, 0.0
    if active and active[-1].tool:
        looping, stalled = agent_progress.looping(active, settings), agent_progress.stalled(active, settings)
    else:
        looping, stalled = _looping(active, settings), _stalled(active, idle, settings)
    if now.aside:  # a thank-you or a poll does not show that a rut goes on
        looping, stalled = looping * HALF, max(stalled * HALF, agent_progress.out_of_patience(now, settings))
    looping = max(looping, agent_progress.chanting(now))
    return looping, yield_to(stalled, looping)


def _idle_run(active: list[TurnRecord]) -> list[int]:
    run: list[int] = []
    for seen in reversed(active):
        if seen.advance >= _IDLE:
            break
        run.append(seen.turn)
    return run[::-1]


def _looping(active: list[TurnRecord], settings: Progress) -> float:
    """The last turns all repeat, or this one does and so did most of the window."""
    if not active or not active[-1].recurrence:
        return 0.0
    running = [seen.recurrence for seen in active[-settings.loop_turns :]]
    unbroken = min(running) if len(running) == settings.loop_turns else 0.0
    window = max(settings.window, settings.loop_turns + _GAPS)
    mostly = min(running[-1], sum([seen.recurrence for seen in active[-window:]]) / window)
    once = running[-1] * _SAME_AGAIN * AT_THRESHOLD  # one repeat is a hint, well short of a loop
    return threshold_score(max(unbroken, mostly, once), _SAME_AGAIN, 1.0)


def _stalled(active: list[TurnRecord], idle: list[int], settings: Progress) -> float:
    if not idle:
        return 0.0
    people = {seen.speaker for seen in active if not seen.tool}
    needed = settings.stalled_turns * (_IN_A_GROUP if len(people) > 1 and active[-1].from_text else 1)
    return threshold_score(len(idle), needed, needed + _BEYOND_DOUBT)


def _spiralling(lately: Window, settings: Progress) -> float:
    """Turn after turn reaches somewhere new, and the questions pile up."""
    if not lately.areas and (not lately.opened or lately.window[-1].from_text):
        return 0.0  # in chat, questions alone do not show it
    window = [seen for seen in lately.window if seen.turn > 1]  # an opening is meant to be wide
    widths = [len(seen.changes.new_areas) + len(seen.changes.opened) for seen in window]
    if not any(widths):
        return 0.0
    persistent = ramp(sum(map(bool, widths)), 1, TREND_TURNS)
    # New areas with facts in them are exploration, and questions in one area are scrutiny.
    places = {area for seen in window for area in seen.changes.areas}
    asks = sum([len(seen.changes.opened) for seen in window])
    scattered = ramp(len(places), 1, TREND_TURNS) if places else float(not window[-1].from_text)
    unanswered = damped(1.0, 1 - ramp(asks, 0, _QUESTIONS))
    deepenings = len(lately.closed) + len(lately.firmed) + len(lately.sharpened) + len(lately.insights)
    shallow = 1 - ramp(deepenings, 0, HALF * sum(widths))
    return threshold_score(sum(widths), settings.widening, settings.widening + _BEYOND_DOUBT) * min(
        persistent, scattered, unanswered, shallow
    )


def _accelerating(active: list[TurnRecord], lately: Window, settings: Progress) -> float:
    """Each of the last turns settles something, at a rate that is high or has risen."""
    if not (rate := lately.settled):
        return 0.0
    last = [seen.changes.settled for seen in lately.window[-TREND_TURNS:]]
    rate_before = mean([seen.changes.settled for seen in active[-2 * settings.window : -settings.window]])
    every_turn, recent = (len(last) - last.count(0)) / TREND_TURNS, mean(last)
    # A high rate that has merely been kept up is steady.
    rising = ramp(max(rate, recent) - rate_before, 0, HALF * settings.fast_resolution)
    return damped(threshold_score(recent, settings.fast_resolution) * every_turn**2, 1 - rising)
