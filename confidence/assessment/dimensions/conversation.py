"""Conversation: is the exchange itself working for the person in it?

It is *repetitive* when a speaker says their own words again, or the same question keeps coming, to no
effect. It is *too broad* when replies range over many areas, and *too narrow* when turn after turn stays in
one while others go unexamined. The person is *overloaded* when they say so, or are asked a lot at once and
their replies shrink; and *under-informed* when they cannot answer or ask what is meant. It is *healthy* only
on positive signs: replies that take up the question and keep their substance. A tool's result says nothing
about any of this.
"""

from __future__ import annotations

from ...domain.assessment import Reading, Signal
from ...domain.thresholds import Conversation
from ..scoring import (
    AT_THRESHOLD,
    mean,
    noisy_or,
    nothing_known,
    of_turns,
    pick_value,
    ramp,
    threshold_score,
    yield_to,
)
from ..tracking.memory import TurnRecord
from ..tracking.window import View

_TROUBLES = ("repetitive", "too_broad", "too_narrow", "overloaded", "under_informed")
_OPPOSITES = {"healthy": _TROUBLES, "too_broad": ("too_narrow",), "too_narrow": ("too_broad",)}
_SAID_SO = 0.85  # a person's own remark about the conversation is the best sign that there is
_HINT = 0.4  # one sign that needs a second
_SUBSTANCE = 5  # the words in a reply that show engagement
_UNABLE = frozenset({"not_knowing", "needs_context"})
_META = frozenset({"needs_context", "overload", "said_before"})


def assess(view: View, settings: Conversation, *, looping: bool) -> Reading:
    now, said = view.now, view.now.text
    if now.tool:
        return nothing_known("conversation")
    window = [seen for seen in view.active if not seen.tool][-settings.window :]
    own = [
        seen for seen in view.memory.recent if seen.speaker == now.speaker and not (seen.tool or seen.aside)
    ]
    own = own[-settings.window :]
    length = _length_trend(now, own)
    judged = [seen.text.responsive for seen in window if seen.text.responsive is not None]
    unable = [seen.turn for seen in own[-3:] if not seen.text.cues.isdisjoint(_UNABLE)]
    breadth = max(len(set(now.changes.areas)), said.topic_shifts + 1 if said.topic_shifts else 0)
    confined = _turns_in_one_area(view.active)
    load = max(said.prompt_questions / settings.many_questions, said.prompt_words / settings.long_prompt)

    repetitive = _repetitive(now, settings)
    too_broad = _too_broad(now, window, breadth, length, settings)
    too_narrow = _too_narrow(view, confined, settings)
    overloaded = _overloaded(now, own, load, length)
    under_informed = _under_informed(now, unable)
    troubles = (repetitive, too_broad, too_narrow, overloaded, under_informed)
    substance = mean([ramp(seen.text.words, 0, _SUBSTANCE) for seen in window])
    engaged = (substance + (mean(judged) if judged else _HINT) + mean([seen.advance for seen in window])) / 3
    healthy = engaged * ramp(len(window), 0, 2) * (1 - max(troubles) / 2) * (0.5 if now.aside else 1.0)
    if not substance:
        healthy = 0.0

    def signals() -> dict[str, Signal]:
        meta = [seen.turn for seen in window if seen.text.cues & _META]
        return {
            "self_repetition": of_turns(
                now.overlap.echo, [now.overlap.echo_of, now.turn] if now.overlap.echo_of else []
            ),
            "question_repetition": of_turns(
                now.overlap.prompt_echo,
                [now.overlap.prompt_echo_of, now.turn] if now.overlap.prompt_echo_of else [],
            ),
            "length_trend": of_turns(length, [seen.turn for seen in own]),
            "responsiveness": of_turns(
                mean(judged), [s.turn for s in window if s.text.responsive is not None]
            ),
            "meta_comments": of_turns(len(meta), meta),
            "unable_to_answer": of_turns(len(unable), unable),
            "areas_in_reply": of_turns(breadth, [now.turn]),
            "turns_in_one_area": of_turns(len(confined), confined),
            "question_load": of_turns(load, [now.turn]),
        }

    scores = {"healthy": yield_to(healthy, *troubles), **dict(zip(_TROUBLES, troubles, strict=True))}
    trust = settings.text_trust if now.from_text else 1.0
    reading = pick_value(scores, signals, settings, trust, _OPPOSITES)
    one_ground = (
        now.from_text
        and now.overlap.prompt_echo < settings.repetition
        and not said.cues & {"said_before", "recap"}
    )
    if reading.value == "repetitive" and looping and one_ground:
        # The same repeated words made progress looping. Counted twice, they would pass for convergence.
        reading.certainty = round(reading.certainty / 2, 3)
    return reading


def _length_trend(now: TurnRecord, own: list[TurnRecord]) -> float:
    """This reply's length as a multiple of the speaker's recent ones."""
    before = mean([seen.text.words for seen in own if seen is not now])
    return now.text.words / before if before >= _SUBSTANCE and not now.aside else 1.0


def _repetitive(now: TurnRecord, settings: Conversation) -> float:
    if now.waiting:
        return 0.0
    said = now.text
    # Saying much the same with something new in it is careful reporting, not a rut.
    productive = 1.0 if now.overlap.next_item else max(min(now.changes.gain, 1.0), now.advance / 3)
    own_words = threshold_score(now.overlap.echo, settings.repetition, 1.0) * (1 - productive / 2)
    same_question = threshold_score(now.overlap.prompt_echo, settings.repetition, 1.0) * (
        1 - max(now.advance, productive)
    )
    if now.overlap.prompt_echo < settings.repetition:
        same_question = 0.0
    remarked = _SAID_SO if "said_before" in said.cues else _HINT if "recap" in said.cues else 0.0
    return noisy_or(own_words, same_question * _SAID_SO, remarked)


def _too_broad(
    now: TurnRecord, window: list[TurnRecord], breadth: int, length: float, settings: Conversation
) -> float:
    if now.turn == 1:
        breadth -= 1  # an opening account may fairly range further
    at_once = threshold_score(breadth - 1, settings.broad_areas - 1)
    drifting = [seen for seen in window if seen.text.topic_shifts]
    if not now.text.topic_shifts and breadth < 2:
        return at_once
    return noisy_or(at_once, threshold_score(len(drifting) - 1, 2) * AT_THRESHOLD, _HINT * ramp(length, 2, 4))


def _turns_in_one_area(active: list[TurnRecord]) -> list[int]:
    """Only a host's own areas can show this: a reader that saw no change of topic may have missed one."""
    run: list[int] = []
    area = ""
    for seen in reversed(active):
        if seen.changes.areas and seen.changes.gain:
            area = area or seen.changes.areas[0]
            if seen.changes.areas.count(area) < len(seen.changes.areas):
                break
            run.append(seen.turn)
    return run[::-1]


def _too_narrow(view: View, confined: list[int], settings: Conversation) -> float:
    now, ledger = view.now, view.ledger
    insists = _SAID_SO * _SAID_SO if "fixation" in now.text.cues else 0.0
    if not confined or confined[-1] != now.turn or ledger.conclusions:
        return insists
    neglected = ledger.open_weight - ledger.open_in.get(now.changes.areas[0], 0.0) >= 1
    elsewhere = len(ledger.open_in) > (now.changes.areas[0] in ledger.open_in)
    if neglected and elsewhere:
        run = len(confined) * 1.5
    elif len(ledger.record.areas) == 1:
        run = len(confined)
    else:
        run = min(len(confined), settings.narrow_turns) / 2  # the others have been looked at: this is depth
    return noisy_or(threshold_score(run, settings.narrow_turns), insists)


def _overloaded(now: TurnRecord, own: list[TurnRecord], load: float, length: float) -> float:
    said = now.text
    complained = _SAID_SO if "overload" in said.cues else 0.0
    if len(own) > 1 and "overload" in own[-2].text.cues and own[-1] is now:
        complained = max(complained, _HINT)
    if not said.prompt_words:
        return complained
    # A heavy question matters when the reply shows strain: it shrinks, or it cannot keep up with the asking.
    scant = 1 - ramp(said.words, 2 * max(said.prompt_questions, 2), 6 * max(said.prompt_questions, 2))
    strain = max(1 - ramp(length, 0.3, 0.7), scant, float(bool(said.cues & {"confusion", "not_knowing"})))
    heavy = threshold_score(load, 1.0) if load >= 1 else _HINT * ramp(load, 0.5, 1)
    return noisy_or(complained, heavy * (0.5 + 0.5 * strain), _HINT * strain * ramp(load, 0.7, 1))


def _under_informed(now: TurnRecord, unable: list[int]) -> float:
    if now.turn not in unable:
        return 0.0
    if "needs_context" in now.text.cues:
        return _SAID_SO
    # Not knowing one thing is ordinary, and "not sure, but..." goes on to answer.
    bare = 1 - ramp(len(now.text.terms), 4, 12)
    return threshold_score(len(unable), 2, 3) * bare + (0.1 if now.text.prompt_questions else 0.0) * (
        len(unable) < 3
    )
