"""Conversation: is the exchange itself working for the person in it?

It is *repetitive* when a speaker says their own words again, or the facilitator does, to no effect. It is
*too broad* when replies range over many areas, and *too narrow* when turn after turn stays in one while
others go unexamined. The person is *overloaded* when they say so, or are asked a lot at once and their
replies shrink; and *under-informed* when they cannot answer or ask what is meant. It is *healthy* only on
positive signs (replies that take up the question, add something, agree or thank) and without friction
(annoyance, objections, a facilitator that does not understand). A tool's result says nothing about any of
this, and words in another language never show health.
"""

from __future__ import annotations

from ...domain.assessment import Reading, Signal, Traced
from ...domain.thresholds import Conversation
from ..scoring import (
    AT_THRESHOLD,
    HALF,
    damped,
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
_META = frozenset({"confused", "overloaded", "said_before"})

_SAID_SO = 0.85  # a person's own remark about the conversation is the best sign that there is
_HINT = 0.4  # one sign that needs a second
_SUBSTANCE = 5  # the words in a reply that show engagement
_ANY_REPLY, _ENGAGEMENT = 0.68, 0.22  # health's score for replying at all, and what full engagement adds
_LINGERS = (1.0, 0.45, 0.25, 0.15)  # how much of a turn's friction is felt on it, and on the turns after
_UNPROVEN = 0.59  # the most that health scores on one turn, or on words in which trouble could not be heard
_RECITALS = (2, 3)  # times that the facilitator has said it before, for a sign and for a sure one
_NEW_WORDS = 1 / 3  # how much of a stated finding new words are worth, in excusing a repeat
_RAMBLING = (2, 4)  # a reply's length, as a multiple of the usual, at which it starts to ramble and does
_DRIFTS = 2  # further turns that change the subject, for a conversation to be drifting
_NEGLECT = 1.5  # how much longer a stay in one area counts while questions wait in others
_WORDS_A_QUESTION = (2, 6)  # a reply with so few has given up; one with so many has kept up
_FEWEST_QUESTIONS = 2  # any reply is measured against at least this many
_SHRUNK = (0.3, 0.7)  # a reply's length, as a share of the usual, that shows strain and that shows none
_SOME_LOAD, _NEAR_FULL_LOAD = 0.5, 0.7
_UNABLE_TURNS = (2, 3)  # replies without an answer, of the last three, that are a sign and a sure one
_GOES_ON = (4, 12)  # the terms with which "not sure, but..." starts to be an answer, and is one
_WAS_ASKED = 0.1  # added when what could not be answered was a direct question


def assess(view: View, settings: Conversation) -> Reading:
    now, text = view.now, view.now.text
    if now.tool:
        return nothing_known("conversation")
    replies = [seen for seen in view.active if not seen.tool]
    window = replies[-settings.window :]
    own = [seen for seen in replies if seen.speaker == now.speaker][-settings.window :]
    length = _length_trend(now, own)
    breadth = max(len(set(now.changes.areas)), text.topic_shifts + 1 if text.topic_shifts else 0)
    confined = _turns_in_one_area(view.active) if view.ledger.record.areas else []
    load = max(text.prompt_questions / settings.many_questions, text.prompt_words / settings.long_prompt)
    scores = {
        "healthy": 0.0,
        "repetitive": _repetitive(now, settings),
        "too_broad": _too_broad(now, window, breadth, length, settings),
        "too_narrow": _too_narrow(view, confined, settings),
        "overloaded": _overloaded(now, own, load, length),
        "under_informed": _under_informed(now, own),
    }
    trouble, friction = max(scores.values()), _friction(view.memory.recent)
    scores["healthy"] = yield_to(damped(_engaged(now, window or [now]) * (1 - friction), trouble), trouble)
    signals = Traced(_signals, now, window, own, length, friction, breadth, confined, load)
    return pick_value(scores, signals, settings, view.trust(settings.text_trust), _OPPOSITES)


def _signals(
    now: TurnRecord,
    window: list[TurnRecord],
    own: list[TurnRecord],
    length: float,
    friction: float,
    breadth: int,
    confined: list[int],
    load: float,
) -> dict[str, Signal]:
    meta = [seen.turn for seen in window if seen.text.said & _META]
    judged = {seen.turn: seen.text.responsive for seen in window if seen.text.responsive is not None}
    overlap, unable = now.overlap, _unable_turns(own)
    return {
        "self_repetition": of_turns(overlap.echo, [overlap.echo_of, now.turn] if overlap.echo_of else []),
        "question_repetition": of_turns(
            overlap.prompt_echo, [overlap.prompt_echo_of, now.turn] if overlap.prompt_echo_of else []
        ),
        "length_trend": of_turns(length, [seen.turn for seen in own]),
        "responsiveness": of_turns(mean(list(judged.values())), list(judged)),
        "friction": of_turns(friction, [seen.turn for seen in window if seen.text.friction >= _HINT]),
        "meta_comments": of_turns(len(meta), meta),
        "unable_to_answer": of_turns(len(unable), unable),
        "areas_in_reply": of_turns(breadth, [now.turn]),
        "turns_in_one_area": of_turns(len(confined), confined),
        "question_load": of_turns(load, [now.turn]),
    }


def _engaged(now: TurnRecord, window: list[TurnRecord]) -> float:
    """Replies have substance, take up the question and add something, or this one agrees or thanks."""
    substance = advance = 0.0
    judged, unread = [], now.text.unread
    for seen in window:
        text = seen.text
        substance += 1.0 if text.words >= _SUBSTANCE else text.words / _SUBSTANCE
        advance += seen.advance
        unread |= text.unread
        if text.responsive is not None:
            judged.append(text.responsive)
    if not substance:
        return 0.0
    signs = mean([substance / len(window), mean(judged) if judged else _HINT, advance / len(window)])
    score = noisy_or(_ANY_REPLY + _ENGAGEMENT * signs, HALF * now.text.goodwill)
    return min(score, _UNPROVEN) if unread or now.turn == 1 else score


def _friction(recent: list[TurnRecord]) -> float:
    felt = zip(reversed(recent), _LINGERS, strict=False)
    return noisy_or(*[seen.text.friction * share for seen, share in felt])


def _is_unable(seen: TurnRecord) -> bool:
    return "not_knowing" in seen.text.signs or seen.text.asks_what_is_meant


def _unable_turns(own: list[TurnRecord]) -> list[int]:
    return [seen.turn for seen in own[-_UNABLE_TURNS[1] :] if _is_unable(seen)]


def _length_trend(now: TurnRecord, own: list[TurnRecord]) -> float:
    """This reply's length as a multiple of the speaker's recent ones."""
    before = mean([seen.text.words for seen in own if seen is not now])
    return now.text.words / before if before >= _SUBSTANCE and not now.aside else 1.0


def _repetitive(now: TurnRecord, settings: Conversation) -> float:
    if now.waiting or now.text.winds_up:
        return 0.0
    overlap, text = now.overlap, now.text
    # Saying much the same with something new in it is careful reporting, not a rut.
    productive = 1.0 if overlap.next_item else max(min(now.changes.gain, 1.0), now.advance * _NEW_WORDS)
    own_words = damped(threshold_score(overlap.echo, settings.repetition, 1.0), productive)
    same_question = 0.0
    if overlap.prompt_echo >= settings.repetition:
        fruitless = 1 - max(now.advance, productive)
        same_question = threshold_score(overlap.prompt_echo, settings.repetition, 1.0) * fruitless
    if overlap.recitals >= _RECITALS[0]:
        same_question = max(
            same_question, damped(threshold_score(overlap.recitals, *_RECITALS) / _SAID_SO, productive)
        )
    remarked = (
        _HINT
        if "recap" in text.signs and "said_before" not in text.signs
        else _SAID_SO * ("said_before" in text.said)
    )
    return noisy_or(own_words, min(same_question, 1.0) * _SAID_SO, remarked)


def _too_broad(
    now: TurnRecord, window: list[TurnRecord], breadth: int, length: float, settings: Conversation
) -> float:
    if breadth <= 1:
        return 0.0
    if now.turn == 1:
        breadth -= 1  # an opening account may fairly range further
    at_once = threshold_score(breadth - 1, settings.broad_areas - 1)
    if not now.text.topic_shifts and breadth <= 1:
        return at_once
    drifts = sum([bool(seen.text.topic_shifts) for seen in window]) - 1
    return noisy_or(
        at_once, threshold_score(drifts, _DRIFTS) * AT_THRESHOLD, _HINT * ramp(length, *_RAMBLING)
    )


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
    insists = _SAID_SO * _SAID_SO if "fixation" in now.text.signs else 0.0
    if not confined or confined[-1] != now.turn or ledger.conclusions:
        return insists
    area = now.changes.areas[0]
    neglected = ledger.open_weight - ledger.open_in.get(area, 0.0) >= 1
    if neglected and len(ledger.open_in) > (area in ledger.open_in):
        run = len(confined) * _NEGLECT
    elif len(ledger.record.areas) == 1:
        run = len(confined)
    else:
        run = HALF * min(len(confined), settings.narrow_turns)  # the others have been seen: this is depth
    return noisy_or(threshold_score(run, settings.narrow_turns), insists)


def _overloaded(now: TurnRecord, own: list[TurnRecord], load: float, length: float) -> float:
    text = now.text
    complained = _SAID_SO if "overloaded" in text.said else 0.0
    if len(own) > 1 and "overloaded" in own[-2].text.said and own[-1] is now:
        complained = max(complained, _HINT)
    if load <= _SOME_LOAD:
        return complained
    # A heavy question matters when the reply shows strain: it shrinks, or it cannot keep up with the asking.
    keeps_up = ramp(text.words / max(text.prompt_questions, _FEWEST_QUESTIONS), *_WORDS_A_QUESTION)
    strain = (
        1.0
        if "confused" in text.said or "not_knowing" in text.signs
        else 1 - min(ramp(length, *_SHRUNK), keeps_up)
    )
    heavy = threshold_score(load, 1.0) if load >= 1 else _HINT * ramp(load, _SOME_LOAD, 1)
    return noisy_or(complained, damped(heavy, 1 - strain), _HINT * strain * ramp(load, _NEAR_FULL_LOAD, 1))


def _under_informed(now: TurnRecord, own: list[TurnRecord]) -> float:
    if now.aside or not _is_unable(now):
        return 0.0
    if now.text.asks_what_is_meant:
        return _SAID_SO
    # Not knowing one thing is ordinary, and "not sure, but..." goes on to answer.
    bare, unable = 1 - ramp(len(now.text.terms), *_GOES_ON), _unable_turns(own)
    asked = now.text.prompt_questions and len(unable) < _UNABLE_TURNS[1]
    return threshold_score(len(unable), *_UNABLE_TURNS) * bare + (_WAS_ASKED if asked else 0.0)
