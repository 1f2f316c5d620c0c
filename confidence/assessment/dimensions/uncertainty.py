"""Uncertainty: which way is it heading?

Unknowns count by their importance. It is *increasing* when more weight is opened than closed, and *reducing*
when more is closed and the share resolved is rising. It is *asymmetric* when one area is settled while
another stays deeply uncertain, and *stable* when a host tracks unknowns and their weight holds level.
"""

from __future__ import annotations

from ...domain.assessment import Reading, Signal
from ...domain.thresholds import Uncertainty
from ..scoring import HALF, TREND_TURNS, of_items, of_turns, pick_value, ramp, threshold_score, yield_to
from ..tracking.ledger import latest
from ..tracking.memory import TurnRecord
from ..tracking.window import View

_OPPOSITES = {"increasing": ("reducing",), "reducing": ("increasing",)}
_GUESSED = 2  # questions are how people talk, so guessed ones must pile up this much further to be a trend
_MOST = 0.5  # clearing this share of what was open is a trend, however little that was
_EDGE = 0.1  # by which a lasting gap between areas leads any trend within them
_LEVEL = 0.9  # the score of no net change
_NOT_LEVEL = 2  # the multiple of `shift` at which nothing of that is left


def assess(view: View, settings: Uncertainty) -> Reading:
    ledger = view.ledger
    # The opening questions set the level that later turns move from.
    window = [seen for seen in view.active[-settings.window :] if seen.turn > 1]
    raised = sum([seen.changes.raised for seen in window])
    lowered = sum([seen.changes.lowered for seen in window])
    net = raised - lowered
    by_status = ledger.unknowns
    left = ledger.with_status["open"] + ledger.with_status["needs_observation"]
    left_critical = len(by_status["open", "critical"]) + len(by_status["needs_observation", "critical"])
    resolved = ledger.with_status["resolved"]
    ratio = resolved / max(1, resolved + left)
    critical = latest(by_status["open", "critical"]) + latest(by_status["needs_observation", "critical"])

    shift = settings.shift * (_GUESSED if view.now.from_text else 1)
    increasing = threshold_score(net, shift)
    cleared_share = -net / (ledger.open_weight - net) if net < 0 and not view.now.from_text else 0.0
    reducing = max(
        threshold_score(-net, settings.shift), threshold_score(cleared_share, _MOST, 1.0) * ramp(-net, 0, 1)
    )

    deepest = max(ledger.areas_by_weight, default=0.0)
    asymmetric = 0.0
    if ledger.settled_areas and window:
        asymmetric = _asymmetric(deepest, window[-1], max(increasing, reducing), settings)
    level = 1 - ramp(abs(net), 0, _NOT_LEVEL * shift)
    tracked = bool(left or resolved) and not view.now.from_text
    stable = _LEVEL * level * ramp(len(window), 0, TREND_TURNS) if tracked else 0.0
    severity, settled_areas = ledger.open_weight, len(ledger.settled_areas)
    material = latest(by_status["open", "material"])

    def signals() -> dict[str, Signal]:
        turns = [seen.turn for seen in window]
        opened = [id for seen in window for id in seen.changes.opened + seen.changes.reopened]
        closed = [id for seen in window for id in seen.changes.closed]
        return {
            "resolution_ratio": of_items(ratio, closed),
            "weight_opened": of_items(raised, opened),
            "weight_closed": of_items(lowered, closed),
            "net_change": of_turns(net, turns),
            "open_severity": of_items(severity, material + critical),
            "critical_share": of_items(left_critical / max(1, left), critical),
            "settled_areas": of_turns(settled_areas, [view.now.turn]),
            "deepest_area": of_turns(deepest, [view.now.turn]),
        }

    scores = {
        "increasing": yield_to(increasing, asymmetric) if asymmetric > increasing else increasing,
        "reducing": yield_to(reducing, asymmetric) if asymmetric >= reducing else reducing,
        "stable": yield_to(stable, increasing, reducing, asymmetric),
        "asymmetric": asymmetric,
    }
    return pick_value(scores, signals, settings, view.trust(settings.text_trust), _OPPOSITES)


def _asymmetric(deepest: float, last: TurnRecord, trend: float, settings: Uncertainty) -> float:
    """The gap lasts: a turn that has only just opened the uncertain area shows a rise."""
    score = threshold_score(deepest, settings.deep) * (1 - ramp(HALF * last.changes.raised, 0, deepest))
    if deepest >= settings.deep and not last.changes.raised:
        return max(score, min(1.0, trend + _EDGE))
    return score
