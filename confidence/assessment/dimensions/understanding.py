"""Understanding: is it forming, standing still or coming apart?

It is *confused* when new input unsettles more than it clears up, or someone says so. It is *growing* when
facts and connections arrive together, and *consolidating* when little is new but what is known is being
firmed up and drawn together. It is *static* when facts pile up and nothing connects them. Only a host's
own items can show that: a reader that finds no "because" has not found that there is no reasoning.
"""

from __future__ import annotations

from ...domain.assessment import Reading, Signal
from ...domain.thresholds import Understanding
from ..scoring import HALF, TREND_TURNS, of_items, of_turns, pick_value, ramp, threshold_score, yield_to
from ..tracking.memory import TurnRecord
from ..tracking.window import View, Window

_OPPOSITES = {
    "growing": ("confused", "static"),
    "static": ("growing", "consolidating"),
    "confused": ("growing", "consolidating"),
    "consolidating": ("confused", "static"),
}
_SEVERAL = 2  # one fact, turn or connection is an event; this many are a pattern
_ADMITTED = 1.5  # "I'm lost" counts as this many times `confusions` on its turn, and fades after it
_SOME_CONFUSION = 0.3  # the score of confused from which it takes away from the other values
_NEW_FACTS = (0.5, 1.5)  # those for each sign of coherence, from little being new to too much
_FIRMING = 0.25  # how much of an insight it is to firm up a finding or sharpen a question
_FURTHER_SETBACK, _FURTHER_SETBACKS = 0.25, 2  # what each adds in a turn that has had one, and how many do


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
    relief = HALF * (len(cleared) + len(sharpened) + len(firmed)) + len(realised)
    admitted = sum([settings.confusions * _ADMITTED / (1 + view.now.turn - turn) for turn in lost])
    confused = threshold_score(max(upset - relief, 0.0) + admitted, settings.confusions)
    clear = 1 - ramp(confused, _SOME_CONFUSION, 1.0)
    growing = _growing(lately, len(insights) + HALF * len(realised), settings) * clear
    consolidating = _consolidating(lately, len(cleared)) * clear
    sense_made = len(insights) + HALF * len(cleared) + _FIRMING * (len(firmed) + len(sharpened))
    static = _static(window, sense_made, settings)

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
    return 1 + min(count - 1, _FURTHER_SETBACKS) * _FURTHER_SETBACK if count else 0.0


def _growing(lately: Window, insights: float, settings: Understanding) -> float:
    """Connections are made while facts keep arriving, over several turns and up to now."""
    if not insights:
        return 0.0
    learning = [seen for seen in lately.window if seen.changes.facts or seen.changes.insights]
    fresh = ramp(sum([seen.advance for seen in lately.window[-_SEVERAL:]]), 0, 1)
    sustained = min(ramp(min(len(lately.facts), len(learning)), 0, _SEVERAL), fresh)
    return threshold_score(insights, settings.insights) * sustained


def _consolidating(lately: Window, cleared: int) -> float:
    """Several turns firm up or draw together what is known, and add little."""
    drawn = len(lately.firmed) + len(lately.syntheses)
    if not drawn:
        return 0.0
    coherence = drawn + HALF * cleared
    quiet = 1 - ramp(len(lately.facts) / coherence, *_NEW_FACTS)
    settling = [
        seen
        for seen in lately.window
        if seen.changes.firmed or seen.changes.syntheses or seen.changes.settled
    ]
    return threshold_score(coherence, _SEVERAL) * min(quiet, ramp(min(drawn, len(settling)), 0, _SEVERAL))


def _static(window: list[TurnRecord], sense_made: float, settings: Understanding) -> float:
    """Turn after turn brings facts, and nothing is made of them."""
    piling_up = [seen.changes.stated_facts for seen in window if seen.changes.stated_facts]
    persistent = ramp(len(piling_up), 0, TREND_TURNS) ** 2
    unconnected = min(persistent, 1 - ramp(sense_made, 0, _SEVERAL))
    return threshold_score(sum(piling_up), settings.unconnected_facts) * unconnected
