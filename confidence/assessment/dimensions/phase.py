"""Phase: which stage of the investigation is this?

It is *orienting* until enough is established for the size of the problem, and again when the goal changes.
Then it is *exploring* while turns spread over areas and raise questions, *focusing* as they gather in one and
questions close, *deepening* while known findings are tested and built upon, and *synthesising* when findings
are drawn together. It is *concluding* when a conclusion stands with little left open, or people say that it
is solved or wind up. A phase holds until another clearly leads, so it may move back but does not flicker.
"""

from __future__ import annotations

from collections import Counter

from ...domain.assessment import Reading, Signal, Traced
from ...domain.thresholds import Phase
from ..scoring import AT_THRESHOLD, HALF, damped, of_items, of_turns, ramp, rounded, threshold_score, yield_to
from ..tracking.ledger import latest
from ..tracking.memory import ItemChanges, PhaseMemory, TurnRecord
from ..tracking.window import View, Window

_GIVES_WAY = 0.6  # how much of an earlier phase's score a later one takes from it
_MERELY_HELD = 0.45  # the certainty of a phase that nothing in the window bears out or challenges
_MANY_AREAS = 3
_NOTHING = ItemChanges()
_REPEATED = 0.65  # the overlap at which a turn says nothing of breadth
_AFTERTHOUGHT = 5  # the new terms, after talk of finishing, that show it has started up again
_TEXT_WINDOWS = 2  # words are a noisier guide than a host's areas, so this many times the turns are heard
_TESTS, _SYNTHESES = 2, 1.5  # those in the window that mark deepening, and synthesising
_DROWNED = (2, 6)  # new facts for each of them, at which they start to be lost and are
_SPREAD_COSTS = 0.25  # the share of deepening that is lost to ranging widely
_OLDER_AREAS = 3  # the first third of the areas touched is no longer where the talk is
_LEADING = (0.4, 1.0)  # one area's share of the turns, from no focus to a full one
_BY_AREA = 0.9  # the score of a full focus, which leaves room for the later phases
_NOVELTY = (0.2, 0.8)  # the share of new terms, from gathering to ranging
_ADDING_TURNS = 2  # the turns that must add something for words to show either
_HELD_BACK, _CONCLUSION_SPOKEN = 0.3, 0.85  # the scores of concluding
_GOING_BACK = 2  # how many times the lead and the stay it takes to return to an earlier phase


def assess(view: View, settings: Phase) -> Reading:
    ledger, memory, now = view.ledger, view.memory, view.now
    lately = view.lately(settings.window)
    critical = latest(ledger.unknowns["open", "critical"], _MANY_AREAS)
    restarted = _note_goal(view)
    footing = (_established(view) - memory.phase.before_goal) / (settings.established + HALF * len(critical))
    spread, narrowing = _spread_and_narrowing(view, lately, settings)
    tested = [*lately.firmed, *lately.setbacks, *lately.withdrawn, *lately.clashes, *lately.reconciled]
    tested += lately.details
    syntheses = lately.syntheses
    scrutiny = _stands_out(len(tested), _TESTS, len(lately.facts))
    synthesis = _stands_out(len(syntheses), _SYNTHESES, len(lately.facts))
    concluding, conclusions = _concluding(view, lately.window)

    under_way = 0.0 if now.turn == 1 or restarted else 1.0 if concluding else ramp(footing, HALF, 1.0)
    early = (1 - _GIVES_WAY * scrutiny) * (1 - _GIVES_WAY * synthesis)
    later = {
        "exploring": spread * early,
        "focusing": narrowing * early,
        "deepening": damped(scrutiny * (1 - _SPREAD_COSTS * spread), _GIVES_WAY * synthesis),
        # Foundational questions that are still open hold a synthesis back.
        "synthesising": damped(synthesis, len(critical) / _MANY_AREAS),
    }
    scores = {"orienting": 1 - under_way}
    scores |= {phase: under_way * yield_to(score, concluding) for phase, score in later.items()}
    scores["concluding"] = under_way * concluding
    scores = {phase: score and rounded(score) for phase, score in scores.items()}
    # A turn that brings nothing is no news of the phase, whatever it pushes out of the window.
    news = restarted or now.advance or now.changes != _NOTHING
    if news or "concluding" in (memory.phase.value, max(scores, key=scores.__getitem__)):
        _move(memory.phase, scores, now, settings, at_once=restarted)

    value = memory.phase.value
    challenge = max(scores.values()) - scores[value]
    certainty = damped(_MERELY_HELD + (1 - _MERELY_HELD) * scores[value], challenge)
    live, since = latest(ledger.live), max(memory.phase.since, 1)
    foundational, settled_areas = len(ledger.unknowns["open", "critical"]), len(ledger.settled_areas)

    def signals() -> dict[str, Signal]:
        return {
            "footing": of_items(footing, live),
            "spread": of_turns(spread, lately.turns),
            "narrowing": of_turns(narrowing, lately.turns),
            "scrutiny": of_items(len(tested), tested),
            "syntheses": of_items(len(syntheses), syntheses),
            "foundational_unknowns": of_items(foundational, critical),
            "settled_areas": of_items(settled_areas, lately.closed),
            "conclusions": of_items(len(conclusions), conclusions),
            "turns_in_phase": of_turns(now.turn - since + 1, [since]),
        }

    return Reading(value, rounded(certainty * view.trust(settings.text_trust)), scores, Traced(signals))


def _stands_out(count: int, enough: float, facts: int) -> float:
    """There are enough of some movement, and new facts do not drown them."""
    starts, drowned = _DROWNED
    return threshold_score(count, enough) * (1 - ramp(facts, starts * count, drowned * count + 1))


def _spread_and_narrowing(view: View, lately: Window, settings: Phase) -> tuple[float, float]:
    if view.now.from_text:
        return _breadth(view.active[-_TEXT_WINDOWS * settings.window :])
    spread, narrowing = _breadth(lately.window)
    opened, closed = len(lately.opened), len(lately.closed)
    balance = (opened - closed) / (opened + closed + 1)
    return max(spread, balance), max(narrowing, -balance)


def _established(view: View) -> float:
    unknowns = view.ledger.with_status
    named = len(view.ledger.live) + unknowns["resolved"] + HALF * unknowns["open"]
    return max(named, view.memory.informative_turns)


def _note_goal(view: View) -> bool:
    """Whether one goal has just given way to another, which starts the investigation afresh."""
    memory, goal = view.memory.phase, view.ledger.record.goals
    replaced = 0 < memory.goal < goal and view.now.turn > 1
    memory.goal = goal
    established = _established(view)
    if replaced:
        memory.before_goal = established - len(view.now.changes.facts)
    memory.before_goal = min(memory.before_goal, established)
    return replaced


def _breadth(window: list[TurnRecord]) -> tuple[float, float]:
    """How far the window ranges, and how far it gathers: by area where hosts name them, else by words."""
    touched = [area for seen in window if seen.changes.gain for area in seen.changes.areas]
    if len(touched) > 1:
        lately = touched[len(touched) // _OLDER_AREAS :]
        leading = max(Counter(lately).values()) / len(lately)
        return ramp(len(set(lately)), 1, _MANY_AREAS), ramp(leading, *_LEADING) * _BY_AREA
    adding = [seen for seen in window if seen.advance]
    if not adding:
        return 0.0, 0.0
    # By terms and not by turns, or every stray word would count as much as a paragraph.
    # Someone repeating themselves is not narrowing down: other dimensions speak of that.
    fresh = [seen for seen in window if seen.turn > 1 and max(seen.overlap.echo, seen.recurrence) < _REPEATED]
    sizes = [(len(seen.text.terms) or seen.tool, seen.overlap.novelty) for seen in fresh]
    said = sum([size for size, _ in sizes])
    novelty = sum([size * share for size, share in sizes]) / said if said else 1.0
    activity = ramp(len(adding), 0, _ADDING_TURNS)
    widening = ramp(novelty, *_NOVELTY)
    return activity * widening, activity * (1 - widening)


def _concluding(view: View, window: list[TurnRecord]) -> tuple[float, list[str]]:
    ledger = view.ledger
    if standing := ledger.standing_conclusion():
        unknowns = ledger.unknowns
        blocked = unknowns["open", "critical"] or unknowns["open", "material"] or ledger.conflicts[False]
        return (_HELD_BACK if blocked or ledger.record.flags else 1.0), [standing.id]
    # Agreement is no ground here: groups agree on wrong answers more often than not.
    if (plainly := _winding_up(view.memory.recent)) and not ledger.conflicts[False]:
        findings = ledger.record.findings
        reached = [
            id for seen in window for id in seen.changes.syntheses if findings[id].kind == "conclusion"
        ]
        if reached:
            return max(plainly, _CONCLUSION_SPOKEN), reached
        if view.now.from_text:
            return plainly, []
    return 0.0, []


def _winding_up(recent: list[TurnRecord]) -> float:
    """How plainly someone has spoken of finishing, if little that is new has been said since."""
    fresh = 0.0
    for seen in reversed(recent):
        text = seen.text
        if text.winds_up:
            return text.winds_up
        fresh += len(text.terms) * seen.overlap.novelty
        # With a facilitator there, any reply of substance is a new request.
        resumed = (
            text.questions
            or text.friction >= HALF
            or (text.prompt_words and text.terms)
            or "go_on" in text.signs
        )
        if resumed or seen.changes.gain or seen.tool or fresh >= _AFTERTHOUGHT:
            break
    return 0.0


def _move(
    memory: PhaseMemory, scores: dict[str, float], now: TurnRecord, settings: Phase, *, at_once: bool
) -> None:
    present, turn = memory.value, now.turn
    # Only a new goal starts things afresh: losing findings is a setback within a later phase.
    rivals = [phase for phase in scores if phase != "orienting" or present == "orienting" or at_once]
    best = max(rivals, key=scores.__getitem__)
    spent = present in ("orienting", "concluding") and scores[present] < settings.min_score
    if best == present and not spent:
        return
    if spent and (best == present or scores[best] < settings.min_score):
        best = "exploring" if present == "orienting" else "focusing" if now.from_text else "deepening"
    # A conclusion that comes to stand, or falls, is news that should not wait.
    decisive = at_once or scores["concluding"] >= AT_THRESHOLD or (spent and memory.since == 0)
    decisive = decisive or (spent and present == "concluding" and scores["concluding"] == 0)
    order = list(scores)
    caution = _GOING_BACK if order.index(best) < order.index(present) and not spent else 1
    lead = scores[best] - scores[present]
    needed = max(settings.min_lead, caution * settings.switch_lead)
    clear = spent or (scores[best] >= settings.min_score and lead >= needed)
    settled_in = memory.since == 0 or turn - memory.since >= caution * settings.min_stay
    if decisive or (clear and settled_in):
        memory.value, memory.since = best, turn
