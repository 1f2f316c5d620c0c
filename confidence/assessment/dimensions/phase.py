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
from ...domain.vocabulary import DIMENSIONS
from ..scoring import (
    AT_THRESHOLD,
    HALF,
    damped,
    of_items,
    of_turns,
    ramp,
    round_and_find_best,
    rounded,
    threshold_score,
    yield_to,
)
from ..tracking.ledger import latest
from ..tracking.memory import NO_CHANGES, Ids, PhaseMemory, TurnRecord
from ..tracking.window import View, Window

_PHASES = DIMENSIONS["phase"]
_GIVES_WAY = 0.6  # how much of an earlier phase's score a later one takes from it
_MERELY_HELD = 0.45  # the certainty of a phase that nothing in the window bears out or challenges
_MANY_AREAS = 3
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
    ledger, memory, now = view.ledger, view.memory.phase, view.now
    lately = view.lately(settings.window)
    critical = latest(ledger.unknowns["open", "critical"], _MANY_AREAS)
    established = _established(view)
    restarted = _note_goal(view, established)
    footing = (established - memory.before_goal) / (settings.established + HALF * len(critical))
    spread, narrowing = _spread_and_narrowing(view, lately, settings)
    tested = lately.firmed + lately.setbacks + lately.withdrawn + lately.clashes + lately.reconciled
    tested += lately.details
    scrutiny = _stands_out(len(tested), _TESTS, len(lately.facts))
    synthesis = _stands_out(len(lately.syntheses), _SYNTHESES, len(lately.facts))
    concluding, conclusions = _concluding(view, lately.window)

    under_way = 0.0 if now.turn == 1 or restarted else 1.0 if concluding else ramp(footing, HALF, 1.0)
    early = (1 - _GIVES_WAY * scrutiny) * (1 - _GIVES_WAY * synthesis)
    deepening = scrutiny and damped(scrutiny * (1 - _SPREAD_COSTS * spread), _GIVES_WAY * synthesis)
    # Foundational questions that are still open hold a synthesis back.
    synthesising = synthesis and damped(synthesis, len(critical) / _MANY_AREAS)
    scores = {
        "orienting": 1 - under_way,
        "exploring": under_way * yield_to(spread * early, concluding),
        "focusing": under_way * yield_to(narrowing * early, concluding),
        "deepening": under_way * yield_to(deepening, concluding),
        "synthesising": under_way * yield_to(synthesising, concluding),
        "concluding": under_way * concluding,
    }
    leading, best = round_and_find_best(scores)
    # A turn that brings nothing is no news of the phase, whatever it pushes out of the window.
    news = restarted or now.advance or now.changes != NO_CHANGES
    if news or "concluding" in (memory.value, leading):
        _move(memory, scores, now, settings, at_once=restarted)

    held = scores[memory.value]
    certainty = damped(_MERELY_HELD + (1 - _MERELY_HELD) * held, best - held) * view.trust(
        settings.text_trust
    )
    standing = (footing, latest(ledger.live), len(ledger.unknowns["open", "critical"]), critical)
    ending = (len(ledger.settled_areas), conclusions)
    stay = (max(memory.since, 1), now.turn)
    signals = Traced(_signals, lately, standing, (spread, narrowing), tested, ending, stay)
    return Reading(memory.value, rounded(certainty), scores, signals)


def _signals(
    lately: Window,
    standing: tuple[float, list[str], int, list[str]],
    breadth: tuple[float, float],
    tested: Ids,
    ending: tuple[int, list[str]],
    stay: tuple[int, int],
) -> dict[str, Signal]:
    footing, live, foundational, critical = standing
    (spread, narrowing), (settled_areas, conclusions), (since, turn) = breadth, ending, stay
    return {
        "footing": of_items(footing, live),
        "spread": of_turns(spread, lately.turns),
        "narrowing": of_turns(narrowing, lately.turns),
        "scrutiny": of_items(len(tested), tested),
        "syntheses": of_items(len(lately.syntheses), lately.syntheses),
        "foundational_unknowns": of_items(foundational, critical),
        "settled_areas": of_items(settled_areas, lately.closed),
        "conclusions": of_items(len(conclusions), conclusions),
        "turns_in_phase": of_turns(turn - since + 1, [since]),
    }


def _stands_out(count: int, enough: float, facts: int) -> float:
    """There are enough of some movement, and new facts do not drown them."""
    if not count:
        return 0.0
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


def _note_goal(view: View, established: float) -> bool:
    """Whether one goal has just given way to another, which starts the investigation afresh."""
    memory, goal = view.memory.phase, view.ledger.record.goals
    replaced = 0 < memory.goal < goal and view.now.turn > 1
    memory.goal = goal
    if replaced:
        memory.before_goal = established - len(view.now.changes.facts)
    memory.before_goal = min(memory.before_goal, established)
    return replaced


def _breadth(window: list[TurnRecord]) -> tuple[float, float]:
    """How far the window ranges, and how far it gathers: by area where hosts name them, else by words."""
    touched: Ids = ()
    adding, said, new = 0, 0, 0.0
    for seen in window:
        if seen.changes.gain:
            touched += seen.changes.areas
        if seen.advance:
            adding += 1
        # Someone repeating themselves is not narrowing down: other dimensions speak of that.
        if seen.turn > 1 and seen.overlap.echo < _REPEATED and seen.recurrence < _REPEATED:
            # By terms and not by turns, or every stray word would count as much as a paragraph.
            size = len(seen.text.terms) or seen.tool
            said += size
            new += size * seen.overlap.novelty
    if len(touched) > 1:
        lately = touched[len(touched) // _OLDER_AREAS :]
        leading = max(Counter(lately).values()) / len(lately)
        return ramp(len(set(lately)), 1, _MANY_AREAS), ramp(leading, *_LEADING) * _BY_AREA
    activity, widening = ramp(adding, 0, _ADDING_TURNS), ramp(new / said if said else 1.0, *_NOVELTY)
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
    rivals = _PHASES if present == "orienting" or at_once else _PHASES[1:]
    best = max(rivals, key=scores.__getitem__)
    spent = present in ("orienting", "concluding") and scores[present] < settings.min_score
    if best == present and not spent:
        return
    if spent and (best == present or scores[best] < settings.min_score):
        best = "exploring" if present == "orienting" else "focusing" if now.from_text else "deepening"
    # A conclusion that comes to stand, or falls, is news that should not wait.
    decisive = at_once or scores["concluding"] >= AT_THRESHOLD or (spent and memory.since == 0)
    decisive = decisive or (spent and present == "concluding" and scores["concluding"] == 0)
    caution = _GOING_BACK if _PHASES.index(best) < _PHASES.index(present) and not spent else 1
    lead = scores[best] - scores[present]
    needed = max(settings.min_lead, caution * settings.switch_lead)
    clear = spent or (scores[best] >= settings.min_score and lead >= needed)
    settled_in = memory.since == 0 or turn - memory.since >= caution * settings.min_stay
    if decisive or (clear and settled_in):
        memory.value, memory.since = best, turn
