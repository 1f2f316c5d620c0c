"""Uncertainty: which way is it heading?

Unknowns count by their importance. It is *increasing* when more weight is opened than closed, and *reducing*
when more is closed and the share resolved is rising. It is *asymmetric* when one area is settled while
another stays deeply uncertain, and *stable* when a host tracks unknowns and their weight holds level.
"""

from __future__ import annotations

from ...domain.assessment import Reading, Signal
from ...domain.thresholds import Uncertainty
from ..scoring import of_items, of_turns, pick_value, ramp, threshold_score, yield_to
from ..tracking.ledger import latest
from ..tracking.window import View

_OPPOSITES = {"increasing": ("reducing",), "reducing": ("increasing",)}
_TREND_TURNS = 3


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

    # Questions are how people talk, so guessed ones must pile up further before they are a trend.
    shift = settings.shift * (2 if view.now.from_text else 1)
    increasing = threshold_score(net, shift)
    # Clearing most of what was open is a trend, however little that was.
    cleared_share = -net / (ledger.open_weight - net) if net < 0 and not view.now.from_text else 0.0
    reducing = max(
        threshold_score(-net, settings.shift), threshold_score(cleared_share, 0.5, 1.0) * ramp(-net, 0, 1)
    )

    deepest = max(ledger.areas_by_weight, default=0.0)
    asymmetric = 0.0
    if ledger.settled_areas and window:
        # It lasts: a turn that has only just opened the other area shows a rise, not a gap.
        asymmetric = threshold_score(deepest, settings.deep) * (
            1 - ramp(window[-1].changes.raised, 0, 2 * deepest or 1)
        )
        if deepest >= settings.deep and not window[-1].changes.raised:
            asymmetric = max(asymmetric, min(1.0, max(increasing, reducing) + 0.1))
    level = 1 - ramp(abs(net), 0, 2 * shift)
    tracked = bool(left or resolved) and not view.now.from_text
    stable = 0.9 * level * ramp(len(window), 0, _TREND_TURNS) if tracked else 0.0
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
