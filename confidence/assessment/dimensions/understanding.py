"""Understanding: is it forming, standing still or coming apart?

It is *confused* when new input unsettles more than it clears up, someone says so, or the two sides keep
misunderstanding each other. It is *growing* when facts and connections arrive together: in chat, when people
give new reasons, see a point, or build on each other's answers. It is *consolidating* when little is new but
what is known is being confirmed and drawn together. It is *static* when a host's facts pile up and nothing
connects them, or in chat when turn after turn goes over the same ground or rules nothing in. That a reader
finds no "because" does not show that there is no reasoning.
"""

from __future__ import annotations

from ...domain.assessment import Reading, Signal, Traced
from ...domain.thresholds import Understanding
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
from ..tracking.memory import Ids, Sense, TurnRecord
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
_OLD_GROUND, _SAME_AGAIN = 0.55, 0.75  # the recurrence from which a turn is not news
_IN_CHAT = 0.7  # the share of `insights` that the signs in chat must add up to
_REASON, _ANSWER, _UPTAKE = 0.75, 0.5, 0.4  # how much of an insight each of those is
_MISHEARD, _CORRECTED, _ASKED_WHAT = 0.7, 0.9, 1.0  # how much of a setback each is
_A_SENTENCE = 4  # words; a facilitator that says less builds on nothing
_FADES = 0.7  # the share of a misunderstanding that is left a turn later
_SEVERAL_TURNS = (2, 4)  # turns of one kind in the window that are a sign, and a sure one


class _Signs:
    """The turns of a window that show something in their words, some with a weight."""

    __slots__ = ("agreed", "built", "chat", "crossed", "lost", "realised", "rutted")

    def __init__(self, window: list[TurnRecord]):
        self.chat = False
        self.realised: list[int] = []
        self.lost: list[int] = []
        self.crossed: dict[int, float] = {}
        self.built: dict[int, float] = {}
        self.agreed: list[int] = []
        self.rutted: list[int] = []
        for seen in window:
            if seen.sense is None:
                seen.sense = _sense(seen)
            chat, realised, lost, crossed, built, agreed, rutted = seen.sense
            self.chat |= chat
            if realised:
                self.realised.append(seen.turn)
            if lost:
                self.lost.append(seen.turn)
            if crossed:
                self.crossed[seen.turn] = crossed
            if built:
                self.built[seen.turn] = built
            if agreed:
                self.agreed.append(seen.turn)
            if rutted:
                self.rutted.append(seen.turn)


def assess(view: View, settings: Understanding) -> Reading:
    lately, now, findings = view.lately(settings.window), view.now, view.ledger.record.findings
    window, signs, insights = lately.window, _Signs(lately.window), lately.insights
    if insights:
        # "Because" within one breath is a manner of speaking; an insight builds on something said before.
        insights = tuple([id for id in insights if findings[id].rests_on or not findings[id].inferred])
    # In chat, questions are answered in passing, whether or not anything is cleared up.
    cleared = lately.reconciled + (() if signs.chat else lately.closed) + lately.withdrawn

    confused = _confused(lately, signs, len(cleared), now.turn, settings)
    clear = 1 - ramp(confused, _SOME_CONFUSION, 1.0)
    growing = _growing(lately, len(insights) + HALF * len(signs.realised), settings)
    if window and window[-1].turn in signs.built:
        growing = max(growing, threshold_score(sum(signs.built.values()), settings.insights * _IN_CHAT))
    growing *= clear
    confirming = _ends_in(signs.agreed, window, bonus=bool(lately.firmed))
    consolidating = max(_consolidating(lately, len(cleared)), confirming) * clear
    if now.is_setback:
        growing, consolidating = damped(growing, 1), damped(consolidating, 1)
    elif now.text.winds_up and now.text.goodwill >= HALF and window and not window[-1].is_setback:
        earned = ramp(len(signs.built) + len(signs.agreed), 0, _SEVERAL)
        consolidating = max(consolidating, now.text.winds_up * earned)
    static = max(_static(lately, len(insights), len(cleared), settings), _ends_in(signs.rutted, window))
    scores = {
        "growing": yield_to(growing, consolidating) if signs.chat else growing,
        "static": yield_to(static, confused),
        "confused": confused,
        "consolidating": consolidating,
    }
    signals = Traced(_signals, lately, insights, cleared)
    return pick_value(scores, signals, settings, view.trust(settings.text_trust), _OPPOSITES)


def _signals(lately: Window, insights: Ids, cleared: Ids) -> dict[str, Signal]:
    signs, facts = _Signs(lately.window), lately.facts
    unsettled = lately.clashes + lately.reopened + lately.setbacks
    return {
        "insights": of_items(len(insights), insights),
        "unconnected_facts": of_items(len(facts), facts),
        "synthesis_ratio": of_items(len(insights) / max(1, len(insights) + len(facts)), lately.syntheses),
        "firmed_up": of_items(len(lately.firmed), lately.firmed),
        "clarified": of_items(len(cleared), cleared),
        "unsettled": of_items(len(unsettled), unsettled),
        "unknowns_sharpened": of_items(len(lately.sharpened), lately.sharpened),
        "said_confused": of_turns(len(signs.lost), signs.lost),
        "misunderstandings": of_turns(sum(signs.crossed.values()), list(signs.crossed)),
        "building_on_each_other": of_turns(sum(signs.built.values()), list(signs.built)),
        "confirming": of_turns(len(signs.agreed), signs.agreed),
        "same_ground": of_turns(len(signs.rutted), signs.rutted),
        "said_understood": of_turns(len(signs.realised), signs.realised),
    }


def _confused(lately: Window, signs: _Signs, cleared: int, turn: int, settings: Understanding) -> float:
    unsettled = lately.clashes or lately.reopened or lately.setbacks
    if not (unsettled or signs.lost or signs.crossed):
        return 0.0
    upset = sum(map(_upset, lately.window)) if unsettled else 0.0
    relief = HALF * (cleared + len(lately.sharpened) + len(lately.firmed)) + len(signs.realised)
    admitted = sum([settings.confusions * _ADMITTED / (1 + turn - then) for then in signs.lost])
    confusion = max(upset - relief, 0.0) + admitted + _fading(signs.crossed, turn)
    return threshold_score(confusion, settings.confusions)


def _upset(seen: TurnRecord) -> float:
    """One event often opens a contradiction and weakens its findings, so further items count less."""
    if seen.from_text and "no_change" in seen.text.said:
        return 0.0  # a failed remedy rules something out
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
    if not drawn or (lately.window[-1].from_text and not lately.syntheses):  # there, `_is_confirming` tells
        return 0.0
    coherence = drawn + HALF * cleared
    quiet = 1 - ramp(len(lately.facts) / coherence, *_NEW_FACTS)
    settling = [
        seen
        for seen in lately.window
        if seen.changes.firmed or seen.changes.syntheses or seen.changes.settled
    ]
    return threshold_score(coherence, _SEVERAL) * min(quiet, ramp(min(drawn, len(settling)), 0, _SEVERAL))


def _static(lately: Window, insights: int, cleared: int, settings: Understanding) -> float:
    """Turn after turn brings facts, and nothing is made of them."""
    piling_up = [seen.changes.stated_facts for seen in lately.window if seen.changes.stated_facts]
    if not piling_up:
        return 0.0
    sense_made = insights + HALF * cleared + _FIRMING * (len(lately.firmed) + len(lately.sharpened))
    persistent = ramp(len(piling_up), 0, TREND_TURNS) ** 2
    unconnected = min(persistent, 1 - ramp(sense_made, 0, _SEVERAL))
    return threshold_score(sum(piling_up), settings.unconnected_facts) * unconnected


def _is_news(seen: TurnRecord) -> bool:
    # Working through it again after seeing the point repeats many words, but ends somewhere else.
    rethought = seen.overlap.ending_echo < 1 and not seen.text.signs.isdisjoint(("realisation", "correction"))
    return seen.recurrence < (_SAME_AGAIN if rethought else _OLD_GROUND)


def _sense(seen: TurnRecord) -> Sense:
    text, news = seen.text, _is_news(seen)
    realised = news and "realisation" in text.signs
    if seen.tool or not seen.from_text:
        return Sense(False, realised, text.is_lost)
    fruitless = "no_change" in text.said or "unable" in text.prompt_signs or bool(seen.changes.reopened)
    rutted = fruitless or not news
    built, agreed = (0.0, False) if rutted or seen.is_setback else (_building(seen), _is_confirming(seen))
    return Sense(True, realised, text.is_lost, _crossed_wires(seen), built, agreed, rutted)


def _crossed_wires(seen: TurnRecord) -> float:
    """The facilitator did not understand, or was told that it had not, or was not understood."""
    text = seen.text
    corrected = text.prompt_words > 0 and text.objects
    return (
        _MISHEARD * ("misheard" in text.prompt_signs)
        + _CORRECTED * corrected
        + _ASKED_WHAT * text.asks_what_is_meant
    )


def _fading(weights: dict[int, float], turn: int) -> float:
    """The last two count in full, and none does once a turn has passed without one."""
    if turn not in weights:
        return 0.0
    return sum([weight * _FADES ** max(0, turn - then - 1) for then, weight in weights.items()])


def _building(seen: TurnRecord) -> float:
    """A new reason or a point seen, an answer that tells something, or the facilitator's use of the last."""
    text = seen.text
    if text.unread:
        return 0.0
    reasoned = "gives_reason" in text.said or "realisation" in text.signs
    answered = bool(seen.changes.closed) and text.prompt_words >= _A_SENTENCE
    return seen.advance * (_REASON * reasoned + _ANSWER * answered) + _UPTAKE * seen.overlap.uptake * (
        text.prompt_words >= _A_SENTENCE
    )


def _is_confirming(seen: TurnRecord) -> bool:
    """One side finds the other's account right, or the problem turns out to be solved."""
    text = seen.text
    if "resolved" in text.said or ("confirmation" in text.prompt_signs and seen.changes.firmed):
        return True
    checked = "checks" in text.prompt_signs or bool(seen.changes.firmed)
    return checked and "agrees" in text.said and len(text.terms) < _SEVERAL


def _ends_in(turns: list[int], window: list[TurnRecord], *, bonus: bool = False) -> float:
    """The latest turn is of some kind, and so were others in the window."""
    if not turns or turns[-1] != window[-1].turn:
        return 0.0
    return threshold_score(len(turns) + bonus, *_SEVERAL_TURNS)
