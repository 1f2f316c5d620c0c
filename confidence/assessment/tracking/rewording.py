"""Corrects what word overlap made of a turn, where the reader has put vectors on it.

New words that say an old thing are no advance, and old words that answer a new question differently are
less of a repeat. A model finds any two messages on one topic fairly alike, the more so the longer they are
and the more words they share, so likeness counts only beyond that.
"""

from __future__ import annotations

from ...domain.text import Terms
from ...domain.vectors import cosine
from ...language.words import overlap
from ..scoring import HALF, damped, ramp
from .memory import TurnRecord

_Message = tuple[str, Terms]  # its vector and its terms

_LOOK_BACK = 4  # earlier messages: among more, a long conversation would find a like one by chance
_FEWEST_TERMS = 2  # one word is a name or a value, and all of those look alike
_SAME_WORDS = 0.7  # from this overlap on, words tell a repeat from a form's next item better than a model
_SHORT, _LONG = 5, 14  # terms
_BY_TOPIC = (0.28, 0.9)  # the likeness of two short messages, and of two long ones, on one topic
# Each of these takes the likeness that is to be expected a share of the way from there to 1.
_SHARED_WORDS = 0.75  # for each share of the words in common
_ANSWERING = 0.6  # a new question, or the others in a group, whose topic a reply has to keep to
_GUIDING = 0.3  # being the facilitator, whose every message is about the user's matter
_SAME_THING = 0.3  # and a rewording beyond doubt goes this much further
_ALONE = 0.15  # what a likeness loses when no second message bears it out
_REPEAT = 0.85  # what a rewording is worth beside the same words again
_NEWS = (2, 8)  # the new terms that are none, and enough, in reply to a facilitator that rewords itself
_ALL_BUT_IDENTICAL = (0.85, 0.98)  # the likeness below which an answer in the old words has something new
_SOMETHING = 0.25  # the advance of such an answer


def compare(seen: TurnRecord, earlier: list[TurnRecord]) -> None:
    if seen.aside or seen.text.winds_up or "resolved" in seen.text.said:
        return
    earlier = [other for other in earlier if not other.waiting]
    asked_again, asked_at = _facilitator(seen, earlier)
    asks = seen.text.prompt_questions and not seen.recited
    new_question = 1 - asked_again if asks else 0.0
    said_again, said_at = _user(seen, earlier, new_question)
    if new_question and seen.overlap.prompt_echo < HALF:
        _credit_answer(seen, earlier, new_question)

    found = seen.overlap
    seen.advance *= 1 - asked_again * (1 - ramp(len(seen.text.terms) * found.novelty, *_NEWS))
    seen.advance *= 1 - said_again
    found.prompt_novelty *= 1 - asked_again
    if asked_again * _REPEAT > found.prompt_echo:
        found.prompt_echo, found.prompt_echo_of = asked_again * _REPEAT, asked_at
    if said_again * _REPEAT > found.echo:
        found.echo, found.echo_of = said_again * _REPEAT, said_at
    # Asking the same thing again is only a loop when nothing comes of it.
    again, turn = max((said_again, said_at), (asked_again * (1 - seen.advance), asked_at))
    if again * _REPEAT > seen.recurrence:
        seen.recurrence, seen.recurs = again * _REPEAT, turn
    found.next_item &= again < HALF


def _user(seen: TurnRecord, earlier: list[TurnRecord], new_question: float) -> tuple[float, int]:
    if "observes" in seen.text.said:
        return 0.0, 0
    own = [other for other in earlier if other.speaker == seen.speaker]
    answering = new_question if len(own) == len(earlier) else 1.0
    before = {other.turn: (other.text.vector, other.text.terms) for other in own}
    return _closest((seen.text.vector, seen.text.terms), before, _ANSWERING * answering)


def _facilitator(seen: TurnRecord, earlier: list[TurnRecord]) -> tuple[float, int]:
    if seen.recited or _new_number(seen.text.terms, [other.text.terms for other in earlier]):
        return 0.0, 0
    before = {other.turn: (other.text.prompt_vector, other.text.prompt) for other in earlier}
    return _closest((seen.text.prompt_vector, seen.text.prompt), before, _GUIDING)


def _credit_answer(seen: TurnRecord, earlier: list[TurnRecord], new_question: float) -> None:
    """Whoever explains one matter uses its words again, whatever they are asked about it."""
    if not seen.text.said.isdisjoint(("no_change", "said_before")) or seen.text.gives_no_answer:
        return
    echoed = next((other.text.vector for other in earlier if other.turn == seen.overlap.echo_of), "")
    if (likeness := cosine(seen.text.vector, echoed)) is not None:
        differs = new_question * (1 - ramp(likeness, *_ALL_BUT_IDENTICAL))
        seen.recurrence = damped(seen.recurrence, differs)
        seen.advance = max(seen.advance, differs * _SOMETHING * seen.from_text)


def _closest(message: _Message, before: dict[int, _Message], allowance: float) -> tuple[float, int]:
    """How surely a message rewords one of those before it, from 0 to 1, and that one's turn."""
    if _new_number(message[1], [terms for _, terms in before.values()]):
        return 0.0, 0
    latest = [(turn, other) for turn, other in before.items() if other[0]][-_LOOK_BACK:]
    ranked = sorted([(_same(message, other, allowance), turn) for turn, other in latest], reverse=True)
    if not ranked:
        return 0.0, 0
    # Being like one message of several may be chance; being like two is a theme.
    (best, turn), (second, _) = ranked[0], ranked[:2][-1]
    return best * (1 - _ALONE * (1 - second)), turn


def _new_number(terms: Terms, earlier: list[Terms]) -> bool:
    """It is news, and a model hardly tells one number from another."""
    return any(term[:1].isdigit() for term in terms.difference(*earlier))


def _same(first: _Message, second: _Message, allowance: float) -> float:
    likeness, shared = cosine(first[0], second[0]), overlap(first[1], second[1])
    size = min(len(first[1]), len(second[1]))
    if likeness is None or size < _FEWEST_TERMS or shared >= _SAME_WORDS:
        return 0.0
    short, long = _BY_TOPIC
    by_topic = short + (long - short) * ramp(size, _SHORT, _LONG)
    room = (1 - by_topic) * (1 - allowance) * (1 - _SHARED_WORDS * shared)
    return ramp(likeness - (1 - room), 0, _SAME_THING * room)
