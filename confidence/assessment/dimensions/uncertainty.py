"""Uncertainty: which way is it heading?

Unknowns count by their importance. It is *increasing* when more weight is opened than closed, and *reducing*
when more is closed and the share resolved is rising. It is *asymmetric* when one area is settled while
another stays deeply uncertain, and *stable* when unknowns remain and their weight holds level. In chat a
question from either side is an unknown, and a remedy that fails puts back some of the doubt.
"""

from __future__ import annotations

from ...domain.assessment import Reading, Signal, Traced
from ...domain.thresholds import Uncertainty
from ..scoring import (
    HALF,
    TREND_TURNS,
    damped,
    of_items,
    of_turns,
    pick_value,
    ramp,
    threshold_score,
    yield_to,
)
from ..tracking.ledger import Ledger, latest
from ..tracking.memory import Ids, TurnRecord
from ..tracking.window import View

_OPPOSITES = {"increasing": ("reducing",), "reducing": ("increasing",)}
_OPEN_QUESTION = 1.0  # what a question that is left open adds, where one answered takes away `_ANSWERED`
_ANSWERED, _FAILED_REMEDY = 0.8, 0.6
_IN_A_GROUP = 2
# A gap is one question that stays open for so many turns, while so many others are answered.
_LONG_OPEN, _MEANWHILE = 3, 3
_MOST = 0.5  # clearing this share of what was open is a trend, however little that was
_EDGE = 0.1  # by which a lasting gap between areas leads any trend within them
_LEVEL = 0.9  # the score of no net change
_NOT_LEVEL = 2  # the multiple of `shift` at which nothing of that is left


def assess(view: View, settings: Uncertainty) -> Reading:
    ledger, window = view.ledger, view.active[-settings.window :]
    if window and window[0].turn == 1:
        del window[0]  # the opening questions set the level that later turns move from
    if view.now.from_text:
        net, (increasing, reducing, stable, asymmetric) = _from_chat(view, window, settings)
    else:
        raised, lowered = _raised_and_lowered(window)
        net = raised - lowered
        increasing, reducing, stable, asymmetric = _from_items(view, window, net, settings)
    scores = {
        "increasing": yield_to(increasing, asymmetric) if asymmetric > increasing else increasing,
        "reducing": yield_to(reducing, asymmetric) if asymmetric >= reducing else reducing,
        "stable": yield_to(stable, increasing, reducing, asymmetric),
        "asymmetric": asymmetric,
    }
    critical, awaited = ledger.unknowns["open", "critical"], ledger.unknowns["needs_observation", "critical"]
    remaining = (
        ledger.open_weight,
        latest(ledger.unknowns["open", "material"]),
        len(critical) + len(awaited),
        latest(critical) + latest(awaited) if critical or awaited else [],
    )
    areas = (len(ledger.settled_areas), _deepest(ledger))
    signals = Traced(_signals, window, view.now.turn, net, ledger.with_status.copy(), remaining, areas)
    return pick_value(scores, signals, settings, view.trust(settings.text_trust), _OPPOSITES)


def _signals(
    window: list[TurnRecord],
    turn: int,
    net: float,
    with_status: dict[str, int],
    remaining: tuple[float, list[str], int, list[str]],
    areas: tuple[int, float],
) -> dict[str, Signal]:
    (severity, material, left_critical, critical), (settled_areas, deepest) = remaining, areas
    left, resolved = with_status["open"] + with_status["needs_observation"], with_status["resolved"]
    raised, lowered = _raised_and_lowered(window)
    opened = [id for seen in window for id in seen.changes.opened + seen.changes.reopened]
    closed = [id for seen in window for id in seen.changes.closed]
    return {
        "resolution_ratio": of_items(resolved / max(1, resolved + left), closed),
        "weight_opened": of_items(raised, opened),
        "weight_closed": of_items(lowered, closed),
        "net_change": of_turns(net, [seen.turn for seen in window]),
        "open_severity": of_items(severity, material + critical),
        "critical_share": of_items(left_critical / max(1, left), critical),
        "settled_areas": of_turns(settled_areas, [turn]),
        "deepest_area": of_turns(deepest, [turn]),
    }


def _raised_and_lowered(window: list[TurnRecord]) -> tuple[float, float]:
    return sum([seen.changes.raised for seen in window]), sum([seen.changes.lowered for seen in window])


def _deepest(ledger: Ledger) -> float:
    return max(ledger.areas_by_weight) if ledger.areas_by_weight else 0.0


def _from_items(view: View, window: list[TurnRecord], net: float, settings: Uncertainty) -> tuple[float, ...]:
    ledger = view.ledger
    increasing = threshold_score(net, settings.shift)
    cleared_share = -net / (ledger.open_weight - net) if net < 0 else 0.0
    most_cleared = threshold_score(cleared_share, _MOST, 1.0) * ramp(-net, 0, 1)
    reducing = max(threshold_score(-net, settings.shift), most_cleared)
    asymmetric = 0.0
    if ledger.settled_areas and window:
        asymmetric = _asymmetric(_deepest(ledger), window[-1], max(increasing, reducing), settings)
    tracked = sum(ledger.with_status.values()) > ledger.with_status["dropped"]
    return increasing, reducing, _level(net, window, settings) if tracked else 0.0, asymmetric


def _from_chat(
    view: View, window: list[TurnRecord], settings: Uncertainty
) -> tuple[float, tuple[float, ...]]:
    """With the net change. A question that was asked and answered within the window counts as answered."""
    unknowns = view.ledger.record.unknowns
    closed: Ids = ()
    failed = answered = left_open = 0
    lingering = False
    for seen in window:
        failed += "no_change" in seen.text.said
        # Saying the same thing again answers nothing, and nor does a protest.
        if seen.recurrence < HALF and seen.text.friction < HALF:
            closed += seen.changes.closed
    for id in set(closed):
        answered += unknowns[id].status == "resolved"
    for id in latest(view.ledger.unknowns["open", "material"]) if window else ():
        left_open += unknowns[id].turn >= window[0].turn
        lingering |= view.now.turn - unknowns[id].turn >= _LONG_OPEN
    net = _OPEN_QUESTION * left_open + _FAILED_REMEDY * failed - _ANSWERED * answered
    if window and "resolved" in window[-1].text.said:
        net = min(net, -settings.shift)
    # A group always has some questions in the air.
    shift = settings.shift * (1 if view.now.text.prompt_words or not view.now.speaker else _IN_A_GROUP)
    increasing, reducing = threshold_score(net, shift), threshold_score(-net, settings.shift)
    reducing = reducing and damped(reducing, view.now.is_setback)
    asymmetric = min(1.0, reducing + _EDGE) if lingering and answered >= _MEANWHILE else 0.0
    in_balance = left_open + failed > 0 and answered > 0
    return net, (increasing, reducing, _level(net, window, settings) if in_balance else 0.0, asymmetric)


def _level(net: float, window: list[TurnRecord], settings: Uncertainty) -> float:
    return _LEVEL * (1 - ramp(abs(net), 0, _NOT_LEVEL * settings.shift)) * ramp(len(window), 0, TREND_TURNS)


def _asymmetric(deepest: float, last: TurnRecord, trend: float, settings: Uncertainty) -> float:
    """The gap lasts: a turn that has only just opened the uncertain area shows a rise."""
    score = threshold_score(deepest, settings.deep) * (1 - ramp(HALF * last.changes.raised, 0, deepest))
    if deepest >= settings.deep and not last.changes.raised:
        return max(score, min(1.0, trend + _EDGE))
    return score
