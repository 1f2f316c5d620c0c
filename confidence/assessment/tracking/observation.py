"""Compares a turn with the remembered ones: what it adds, and how far it is one of them over again."""

from __future__ import annotations

from ...domain.text import ReadTurn, Terms, TextFeatures
from ...domain.vocabulary import NO_ANSWER
from ...language.words import overlap
from ...support.wording import normalise_name
from ..scoring import ramp
from .memory import ItemChanges, Memory, Overlap, TurnRecord

_PLENTY_NEW = 8  # this many new terms are an advance, however long the message
_MOSTLY_NEW = 0.5  # and so is this share, however short
_ALIKE = 0.5  # the overlap from which two texts are versions of each other
_BY_CHANCE = 0.5  # what a lesser overlap of two questions is worth, since any two share function words
_BRIEF = 3  # with fewer terms than this, a remark overlaps others by chance
_BRIEF_IN_A_GROUP = 7  # where people also restate their positions for each other
_SIGN_OFF = 1.5  # an ending that recurs this much more than the rest of a message is a habit of speech
_BARE_ANSWER = 0.5  # the advance of a yes or no to a new question
_BORNE_OUT = 0.8  # the recurrence of a turn whose speaker calls it a repeat, when its words agree
_RECITED = 0.9  # the overlap at which the facilitator says a piece over again
_FRESH_SLOTS = 0.5  # the share of a form's changed terms that must be new, for it to be the next item
_SMALL_TALK = frozenset({"courtesy", "agreement", "confirmation", "realisation", "closing"})
_AS_BEFORE = frozenset({"no_change", "said_before"})


def observe(read: ReadTurn, changes: ItemChanges, memory: Memory) -> TurnRecord:
    turn = read.turn
    speaker = normalise_name(turn.speaker) if turn.speaker else ""
    seen = TurnRecord(memory.turn, read.text, Overlap(), changes, speaker, read.tool, bool(turn.waiting))
    seen.from_text = bool(turn.inferred) or not memory.has_stated_items
    earlier = [other for other in memory.recent if other.tool == seen.tool]
    (_tool_result if seen.tool else _reply)(seen, earlier)
    if changes.gain:
        stated = min(changes.gain, 1.0)
        seen.advance = max(seen.advance, stated)
        seen.recurrence *= 1 - stated
        seen.aside = False
    if seen.waiting:
        seen.recurrence = 0.0
        seen.aside = not changes.gain
    return seen


def _same_exchange(seen: TurnRecord, earlier: list[TurnRecord]) -> int:
    for other in reversed(earlier):
        if other.text.exchange == seen.text.exchange and other.speaker == seen.speaker and not other.waiting:
            return other.turn
    return 0


def _tool_result(seen: TurnRecord, earlier: list[TurnRecord]) -> None:
    """A result is news unless the same call gave it before, or it is an error that has been met."""
    seen.recurs = _same_exchange(seen, earlier)
    seen.recurrence = float(bool(seen.recurs))
    met = seen.text.failure and any(other.text.failure == seen.text.failure for other in earlier)
    seen.advance = seen.overlap.novelty = float(not (seen.recurs or met))


def _reply(seen: TurnRecord, earlier: list[TurnRecord]) -> None:
    text, found = seen.text, seen.overlap
    fresh = text.terms.difference(*[other.text.terms for other in earlier])
    found.novelty = len(fresh) / len(text.terms) if fresh else 0.0
    new_subject = _compare_prompts(seen, earlier) and text.words > 0 and text.cues.isdisjoint(NO_ANSWER)
    new_content = _compare_answers(seen, fresh, earlier)
    if text.prompt_words and (repeated := _same_exchange(seen, earlier)):
        seen.recurrence, seen.recurs = 1.0, repeated
        return
    found.next_item = (new_content or new_subject) and text.cues.isdisjoint(_AS_BEFORE)
    advance = 1.0 if found.next_item else _advance_in_words(text, found, len(fresh))
    seen.advance = advance if seen.from_text else 0.0
    if not found.next_item:
        seen.recurrence, seen.recurs = _recurrence(text, found, fresh, advance)
    seen.aside = _is_aside(text)


def _recurrence(text: TextFeatures, found: Overlap, fresh: Terms, advance: float) -> tuple[float, int]:
    """How far a turn is an earlier one over again, and which."""
    # Working through it again only to end in the same place is a loop; ending elsewhere is less of one.
    ending = min(found.ending_echo, _SIGN_OFF * found.echo) if text.ending else found.echo
    # New words lessen it, unless they are only the facilitator's handed back.
    their_own = len(fresh - text.prompt) / (len(text.terms) or 1)
    by_answer = (found.echo + ending) / 2 * (1 - their_own)
    # Asking the same thing again is only a loop when nothing comes of it.
    by_prompt = found.prompt_echo * (1 - advance)
    recurrence, recurs = max((by_answer, found.echo_of), (by_prompt, found.prompt_echo_of))
    if "said_before" in text.cues and max(found.echo, found.prompt_echo) >= _ALIKE:
        recurrence = max(recurrence, _BORNE_OUT)
    return recurrence, recurs


def _is_aside(text: TextFeatures) -> bool:
    a_nod = bool(text.cues & _SMALL_TALK or (text.words and not text.prompt_words))
    return a_nod and not (text.terms or text.cues & NO_ANSWER or text.cues & _AS_BEFORE)


def _compare_answers(seen: TurnRecord, fresh: Terms, earlier: list[TurnRecord]) -> bool:
    """Finds the speaker's closest earlier answer, and says whether this is its form with new content."""
    text, found, closest = seen.text, seen.overlap, None
    for other in earlier if text.terms else ():
        if other.speaker == seen.speaker and not other.waiting:
            shared = overlap(text.terms, other.text.terms)
            found.ending_echo = max(found.ending_echo, overlap(text.ending, other.text.ending))
            if shared and shared >= found.echo:
                found.echo, found.echo_of, closest = shared, other.turn, other.text
    if not text.prompt_words:
        in_a_group = found.echo < 1 and any(other.speaker != seen.speaker for other in earlier)
        found.echo *= ramp(len(text.terms), 0, _BRIEF_IN_A_GROUP if in_a_group else _BRIEF)
    return closest is not None and _slot_changed(text.terms, closest.terms, fresh, text.words - closest.words)


def _compare_prompts(seen: TurnRecord, earlier: list[TurnRecord]) -> bool:
    """Finds the closest earlier question, and says whether this is its form with a new subject."""
    text, found, closest = seen.text, seen.overlap, None
    for other in earlier if text.prompt_words else ():
        if text.prompt_frame and other.text.prompt_frame:
            shared = overlap(text.prompt_frame, other.text.prompt_frame)
        else:
            shared = overlap(text.prompt, other.text.prompt)
        if shared and shared >= found.prompt_echo and not other.waiting:
            found.prompt_echo, found.prompt_echo_of, closest = shared, other.turn, other.text
    if closest is None or found.prompt_echo < _ALIKE:
        found.prompt_echo *= _BY_CHANCE
        return False
    fresh = text.prompt.difference(*[other.text.prompt for other in earlier])
    return _slot_changed(text.prompt, closest.prompt, fresh, text.prompt_words - closest.prompt_words)


def _slot_changed(terms: Terms, model: Terms, fresh: Terms, longer_by: int) -> bool:
    """Whether terms were swapped for new ones or for other numbers, and the rest left as it was."""
    added, dropped = terms - model, model - terms
    if abs(longer_by) > 1 or not added or not dropped:
        return False
    return len(fresh) >= _FRESH_SLOTS * len(added) or all(term[:1].isdigit() for term in added | dropped)


def _advance_in_words(text: TextFeatures, found: Overlap, fresh: int) -> float:
    if text.cues & NO_ANSWER and len(text.terms) < _BRIEF:
        return 0.0
    if text.cues & _AS_BEFORE:
        return ramp(fresh, _BRIEF - 1, _PLENTY_NEW)  # a few words go to naming what is unchanged
    if found.prompt_echo >= _RECITED and not text.prompt_questions and len(text.prompt) >= _BRIEF:
        return ramp(fresh, 0, _PLENTY_NEW)  # whoever is told the same thing again finds new ways to protest
    if text.yes_or_no and text.prompt_questions and not text.terms:
        return _BARE_ANSWER * (1 - found.prompt_echo)  # it tells as much as the question was new
    return min(1.0, max(found.novelty / _MOSTLY_NEW, fresh / _PLENTY_NEW))
