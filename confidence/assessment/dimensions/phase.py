"""Phase: which stage of the investigation is this?

It is *orienting* until enough is established for the size of the problem, and again when the goal changes.
Then it is *exploring* while turns spread over areas and raise questions, *focusing* as they gather in one and
questions close, *deepening* while known findings are tested and built upon, and *synthesising* when findings
are drawn together. It is *concluding* when a conclusion stands with little left open, or people wind up
after reaching one. A phase holds until another clearly leads, so it may move back but does not flicker.
"""

from __future__ import annotations

from collections import Counter

from ...domain.assessment import Reading, Signal, Traced
from ...domain.thresholds import Phase
from ..scoring import of_items, of_turns, ramp, rounded, threshold_score, yield_to
from ..tracking.ledger import latest
from ..tracking.memory import ItemChanges, PhaseMemory, TurnRecord
from ..tracking.window import View

_GIVES_WAY = 0.6  # how much of an earlier phase's score a later one takes from it
_MERELY_HELD = 0.45  # the certainty of a phase that nothing in the window bears out or challenges
_MANY_AREAS = 3
_NOTHING = ItemChanges()
_REPEATED = 0.65
_AFTERTHOUGHT = 8  # the new terms, after talk of finishing, that show it has started up again


def assess(view: View, settings: Phase) -> Reading:
    ledger, memory, now = view.ledger, view.memory, view.now
    lately = view.lately(settings.window)
    window, turns, opened, closed = lately.window, lately.turns, lately.opened, lately.closed
    critical = latest(ledger.unknowns["open", "critical"], _MANY_AREAS)
    restarted = _note_goal(view)
    footing = (_established(view) - memory.phase.before_goal) / (settings.established + len(critical) / 2)
    under_way = 0.0 if now.turn == 1 or restarted else ramp(footing, 0.5, 1.0)

    # Words are a noisier guide than a host's areas, so twice as many turns are heard.
    spread, narrowing = _breadth(view.active[-2 * settings.window :] if now.from_text else window)
    if (opened or closed) and not now.from_text:
        balance = (len(opened) - len(closed)) / (len(opened) + len(closed) + 1)
        spread, narrowing = max(spread, balance), max(narrowing, -balance)
    tested = [*lately.firmed, *lately.setbacks, *lately.withdrawn, *lately.clashes, *lately.reconciled]
    tested += lately.details
    syntheses, facts = lately.syntheses, len(lately.facts)
    scrutiny = threshold_score(len(tested), 2) * (1 - ramp(facts, 2 * len(tested), 6 * len(tested) + 1))
    synthesis = threshold_score(len(syntheses), 1.5) * (
        1 - ramp(facts, 2 * len(syntheses), 6 * len(syntheses) + 1)
    )
    concluding, conclusions = _concluding(view, window)

    early = (1 - _GIVES_WAY * scrutiny) * (1 - _GIVES_WAY * synthesis)
    later = {
        "exploring": spread * early,
        "focusing": narrowing * early,
        "deepening": scrutiny * (1 - spread / 4) * (1 - _GIVES_WAY * synthesis / 2),
        # Foundational questions that are still open hold a synthesis back.
        "synthesising": synthesis * (1 - len(critical) / (2 * _MANY_AREAS)),
    }
    if now.turn > 1 and not restarted and concluding:
        under_way = 1.0
    scores = {"orienting": 1 - under_way}
    scores |= {phase: under_way * yield_to(score, concluding) for phase, score in later.items()}
    scores["concluding"] = under_way * concluding
    scores = {phase: score and rounded(score) for phase, score in scores.items()}
    # A turn that brings nothing is no news of the phase, whatever it pushes out of the window.
    if (
        restarted
        or now.advance
        or now.changes != _NOTHING
        or "concluding" in (memory.phase.value, max(scores, key=scores.__getitem__))
    ):
        _move(memory.phase, scores, now, settings, at_once=restarted)

    value = memory.phase.value
    challenge = max(scores.values()) - scores[value]
    certainty = (_MERELY_HELD + (1 - _MERELY_HELD) * scores[value]) * (1 - challenge / 2)
    live, since = latest(ledger.live), max(memory.phase.since, 1)
    foundational, settled_areas = len(ledger.unknowns["open", "critical"]), len(ledger.settled_areas)

    def signals() -> dict[str, Signal]:
        return {
            "footing": of_items(footing, live),
            "spread": of_turns(spread, turns),
            "narrowing": of_turns(narrowing, turns),
            "scrutiny": of_items(len(tested), tested),
            "syntheses": of_items(len(syntheses), syntheses),
            "foundational_unknowns": of_items(foundational, critical),
            "settled_areas": of_items(settled_areas, closed),
            "conclusions": of_items(len(conclusions), conclusions),
            "turns_in_phase": of_turns(now.turn - since + 1, [since]),
        }

    return Reading(value, rounded(certainty * view.trust(settings.text_trust)), scores, Traced(signals))


def _established(view: View) -> float:
    unknowns = view.ledger.with_status
    named = len(view.ledger.live) + unknowns["resolved"] + unknowns["open"] / 2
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
        lately = touched[len(touched) // 3 :]
        leading = max(Counter(lately).values()) / len(lately)
        return ramp(len(set(lately)), 1, _MANY_AREAS), ramp(leading, 0.4, 1.0) * 0.9
    adding = [seen for seen in window if seen.advance]
    if not adding:
        return 0.0, 0.0
    # By terms and not by turns, or every stray word would count as much as a paragraph.
    # Someone repeating themselves is not narrowing down: other dimensions speak of that.
    fresh = [seen for seen in window if seen.turn > 1 and max(seen.overlap.echo, seen.recurrence) < _REPEATED]
    sizes = [(len(seen.text.terms) or seen.tool, seen.overlap.novelty) for seen in fresh]
    said = sum([size for size, _ in sizes])
    novelty = sum([size * share for size, share in sizes]) / said if said else 1.0
    activity = ramp(len(adding), 0, 2)
    widening = ramp(novelty, 0.2, 0.8)
    return activity * widening, activity * (1 - widening)


def _concluding(view: View, window: list[TurnRecord]) -> tuple[float, list[str]]:
    ledger = view.ledger
    if standing := ledger.standing_conclusion():
        unknowns = ledger.unknowns
        blocked = unknowns["open", "critical"] or unknowns["open", "material"] or ledger.conflicts[False]
        return (0.3 if blocked or ledger.record.flags else 1.0), [standing.id]
    # Agreement is no ground here: groups agree on wrong answers more often than not.
    if _winding_up(view.memory.recent) and not ledger.conflicts[False]:
        findings = ledger.record.findings
        reached = [
            id for seen in window for id in seen.changes.syntheses if findings[id].kind == "conclusion"
        ]
        return (0.85 if reached else 0.7 if view.now.from_text and len(window) > 2 else 0.0), reached
    return 0.0, []


def _winding_up(recent: list[TurnRecord]) -> bool:
    """Someone has spoken of finishing, and little that is new has been said since."""
    fresh = 0.0
    for seen in reversed(recent):
        if "closing" in seen.text.cues:
            return True
        if "no_change" in seen.text.cues:
            break
        fresh += len(seen.text.terms) * seen.overlap.novelty + _AFTERTHOUGHT * (seen.changes.gain + seen.tool)
        if fresh >= _AFTERTHOUGHT:
            break
    return False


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
    decisive = at_once or scores["concluding"] == 1 or (spent and memory.since == 0)
    decisive = decisive or (spent and present == "concluding" and scores["concluding"] == 0)
    order = list(scores)
    caution = 2 if order.index(best) < order.index(present) and not spent else 1  # going back takes more
    lead = scores[best] - scores[present]
    clear = spent or (scores[best] >= settings.min_score and lead >= caution * settings.switch_lead)
    settled_in = memory.since == 0 or turn - memory.since >= caution * settings.min_stay
    if decisive or (clear and settled_in):
        memory.value, memory.since = best, turn
