"""Understanding: is it forming, standing still or coming apart?

It is *confused* when new input unsettles more than it clears up, or someone says so. It is *growing* when
facts and connections arrive together, and *consolidating* when little is new but what is known is being
firmed up and drawn together. It is *static* when facts pile up and nothing connects them. Only a host's
own items can show that: a reader that finds no "because" has not found that there is no reasoning.
"""

from __future__ import annotations

from ...domain.assessment import Reading, Signal
from ...domain.thresholds import Understanding
from ..scoring import of_items, of_turns, pick_value, ramp, threshold_score, yield_to
from ..tracking.memory import TurnRecord
from ..tracking.window import View

_OPPOSITES = {
    "growing": ("confused", "static"),
    "static": ("growing", "consolidating"),
    "confused": ("growing", "consolidating"),
    "consolidating": ("confused", "static"),
}
_TREND_TURNS = 3


def assess(view: View, settings: Understanding) -> Reading:
    lately = view.lately(settings.window)
    window, findings = lately.window, view.ledger.record.findings
    facts, syntheses, firmed, sharpened = lately.facts, lately.syntheses, lately.firmed, lately.sharpened
    # "Because" within one breath is a manner of speaking; an insight builds on something said before.
    insights = [id for id in lately.insights if findings[id].rests_on or not findings[id].inferred]
    cleared = lately.reconciled + lately.closed + lately.withdrawn
    unsettled = lately.clashes + lately.reopened + lately.setbacks
    realised = [seen.turn for seen in window if "realisation" in seen.text.cues]
    lost = [seen.turn for seen in window if "confusion" in seen.text.cues]

    upset = sum(map(_upset, window)) if unsettled else 0.0
    relief = (len(cleared) + len(sharpened) + len(firmed)) / 2 + len(realised)
    # Saying "I'm lost" is enough by itself on that turn, and fades after it.
    admitted = sum([settings.confusions * 1.5 / (1 + view.now.turn - turn) for turn in lost])
    confused = threshold_score(max(upset - relief, 0.0) + admitted, settings.confusions)
    clear = 1 - ramp(confused, 0.3, 1.0)

    if growing := threshold_score(len(insights) + len(realised) / 2, settings.insights):
        learning = [seen.turn for seen in window if seen.changes.facts or seen.changes.insights]
        fresh = ramp(sum([seen.advance for seen in window[-2:]]), 0, 1)
        growing *= min(ramp(len(facts), 0, 2), ramp(len(learning), 0, 2), fresh) * clear

    coherence = len(firmed) + len(syntheses) + len(cleared) / 2
    quiet = 1 - ramp(len(facts), coherence / 2, coherence * 1.5) if coherence else 0.0
    settling = [
        seen for seen in window if seen.changes.firmed or seen.changes.syntheses or seen.changes.settled
    ]
    grounded = ramp(len(firmed) + len(syntheses), 0, 2)
    consolidating = threshold_score(coherence, 2.0) * min(quiet, grounded, ramp(len(settling), 0, 2)) * clear

    piling_up = [seen.changes.stated_facts for seen in window if seen.changes.stated_facts]
    sense_made = len(insights) + len(cleared) / 2 + (len(firmed) + len(sharpened)) / 4
    static = threshold_score(sum(piling_up), settings.unconnected_facts)
    static *= min(ramp(len(piling_up), 0, _TREND_TURNS) ** 2, 1 - ramp(sense_made, 0, 2))

    def signals() -> dict[str, Signal]:
        return {
            "insights": of_items(len(insights), insights),
            "unconnected_facts": of_items(len(facts), facts),
            "synthesis_ratio": of_items(len(insights) / max(1, len(insights) + len(facts)), syntheses),
            "firmed_up": of_items(len(firmed), firmed),
            "clarified": of_items(len(cleared), cleared),
            "unsettled": of_items(len(unsettled), unsettled),
            "unknowns_sharpened": of_items(len(sharpened), sharpened),
            "said_confused": of_turns(len(lost), lost),
            "said_understood": of_turns(len(realised), realised),
        }

    scores = {
        "growing": growing,
        "static": yield_to(static, confused),
        "confused": confused,
        "consolidating": consolidating,
    }
    return pick_value(scores, signals, settings, view.trust(settings.text_trust), _OPPOSITES)


def _upset(seen: TurnRecord) -> float:
    """One event often opens a contradiction and weakens its findings, so further items count less."""
    count = len(seen.changes.clashes) + len(seen.changes.reopened) + len(seen.changes.setbacks)
    return 1 + min(count - 1, 2) / 4 if count else 0.0
