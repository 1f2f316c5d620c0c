"""Compares a turn with the remembered ones: what it adds, and how far it is one of them over again."""

from __future__ import annotations

from ...domain.text import ReadTurn, Terms, TextFeatures
from ...language.words import overlap
from ...support.wording import normalise_name
from ..scoring import ramp
from . import rewording, tool_results
from .memory import ItemChanges, Memory, Overlap, TurnRecord

_PLENTY_NEW = 8  # this many new terms are an advance, however long the message
_NEWS_DESPITE_IT = 16  # or this many, in reply to a facilitator that is repeating itself
# The new terms that only restate what is unchanged, and that tell something more: fewer, in an observation.
_BEYOND_REWORDING_IT, _BEYOND_NAMING_IT = (5.5, 10), (3, 8)
_MOSTLY_NEW = 0.5  # and so is this share, however short
_ALIKE = 0.5  # the overlap from which two texts are versions of each other
_BY_CHANCE = 0.5  # what a lesser overlap of two questions is worth, since any two share function words
_BRIEF = 3  # with fewer terms than this, a remark overlaps others by chance
_BRIEF_IN_A_GROUP = 7  # where people also restate their positions for each other
_SIGN_OFF = 1.5  # an ending that recurs this much more than the rest of a message is a habit of speech
_DESPITE_BEING_TOLD, _WHEN_ASKED = 1.4, 0.85  # what a partial repeat counts for after each
_A_WALKTHROUGH = 25  # the words from which a reply to a question may fairly go over old steps
_BARE_ANSWER = 0.5  # the advance of a yes or no to a new question
_BORNE_OUT = 0.8  # the recurrence of a turn whose speaker calls it a repeat, when its words agree
_RECITED = 0.9  # the overlap at which the facilitator says a piece over again
_TAKEN_UP = 2  # the new terms of a reply that the facilitator uses, when it has fully taken it up
_FRESH_SLOTS = 0.5  # the share of a form's changed terms that must be new, for it to be the next item
_GOING_ALONG = frozenset({"go_on", "realisation"})
_SMALL_TALK = frozenset({"courtesy", "agreement", "confirmation", "realisation"})
_AS_BEFORE = frozenset({"no_change", "said_before"})


def observe(read: ReadTurn, changes: ItemChanges, memory: Memory) -> TurnRecord:
    turn = read.turn
    speaker = normalise_name(turn.speaker) if turn.speaker else ""
    seen = TurnRecord(memory.turn, read.text, Overlap(), changes, speaker, read.tool, bool(turn.waiting))
    seen.from_text = bool(turn.inferred) or not memory.has_stated_items
    earlier = [other for other in memory.recent if other.tool == seen.tool]
    if seen.tool:
        tool_results.compare(seen, earlier, memory.steps)
    else:
        _reply(seen, earlier)
    if seen.text.vector or seen.text.prompt_vector:
        rewording.compare(seen, earlier)
    if not seen.tool and len(earlier) < len(memory.recent):
        tool_results.between_steps(seen, memory)
    if seen.text.attachments:
        _compare_attachments(seen, earlier)
    if changes.gain:
        stated = min(changes.gain, 1.0)
        seen.advance = max(seen.advance, stated)
        seen.recurrence *= 1 - stated
        seen.fruitless *= 1 - stated
        seen.waited = 0
        seen.aside = False
    if seen.waiting:
        seen.recurrence = 0.0
        seen.aside = not changes.gain
    return seen


def _reply(seen: TurnRecord, earlier: list[TurnRecord]) -> None:
    text, found = seen.text, seen.overlap
    fresh = text.terms.difference(*[other.text.terms for other in earlier])
    found.novelty = len(fresh) / len(text.terms) if fresh else 0.0
    new_subject = _compare_prompts(seen, earlier) and text.words > 0 and not text.gives_no_answer
    new_content = _compare_answers(seen, fresh, earlier)
    if text.prompt_words and (repeated := seen.same_exchange(earlier)):
        seen.recurrence, seen.recurs = 1.0, repeated
        return
    # One complaint in reply to each new step is a loop, where one verdict on each new item is batch work.
    new_subject &= not ("remedy" in text.prompt_signs and found.echo >= _RECITED and not _goes_along(text))
    found.next_item = (new_content or new_subject) and text.said.isdisjoint(_AS_BEFORE)
    if found.next_item and "misheard" not in text.prompt_signs and found.echo >= _ALIKE:
        found.recitals = 0  # one reading after another, as in "How long now?"
    found.next_item &= not seen.recited
    advance = 1.0 if found.next_item else _advance_in_words(seen, len(fresh))
    if led := _goes_along(text) and found.prompt_novelty > 0 and not seen.recited:
        # The facilitator is doing the work, so its words are the ones to measure.
        advance = max(advance, min(1.0, found.prompt_novelty / _MOSTLY_NEW))
        found.next_item = advance >= _MOSTLY_NEW
    seen.advance = advance if seen.from_text else 0.0
    if not found.next_item:
        seen.recurrence, seen.recurs = _recurrence(text, found, fresh, advance)
    seen.aside = _is_aside(text, led=led)


def _compare_attachments(seen: TurnRecord, earlier: list[TurnRecord]) -> None:
    """A new image or file is news, unless it is said to show the same. An old one alone is a repeat."""
    text, found = seen.text, seen.overlap
    if not text.attachments.difference(*[other.text.attachments for other in earlier]):
        if not found.novelty and not found.next_item:
            shown = [other.turn for other in earlier if other.text.attachments & text.attachments]
            seen.advance, seen.recurrence, seen.recurs, seen.aside = 0.0, 1.0, shown[-1], False
    elif text.said.isdisjoint(_AS_BEFORE):
        seen.advance, seen.recurrence, seen.recurs, seen.aside = float(seen.from_text), 0.0, 0, False
        found.novelty, found.next_item, found.recitals = 1.0, True, 0


def _goes_along(text: TextFeatures) -> bool:
    """The reply only hands the turn back: "continue", "done, next step", "yes please"."""
    if len(text.terms) >= _BRIEF or text.winds_up or text.gives_no_answer or "no_change" in text.said:
        return False
    return "agrees" in text.said or not text.signs.isdisjoint(_GOING_ALONG)


def _recurrence(text: TextFeatures, found: Overlap, fresh: Terms, advance: float) -> tuple[float, int]:
    """How far a turn is an earlier one over again, and which."""
    # Working through it again only to end in the same place is a loop; ending elsewhere is less of one.
    ending = min(found.ending_echo, _SIGN_OFF * found.echo) if text.ending else found.echo
    # New words lessen it, unless they are only the facilitator's handed back.
    their_own = len(fresh - text.prompt) / (len(text.terms) or 1)
    by_answer = (found.echo + ending) / 2 * (1 - their_own)
    if text.prompt_words and not text.prompt_questions and "request" not in text.prompt_signs:
        # A question invites going over it again, but being told something should have changed the reply.
        by_answer = min(1.0, by_answer * _DESPITE_BEING_TOLD)
    elif text.prompt_words and text.words > _A_WALKTHROUGH and by_answer < 1:
        by_answer *= _WHEN_ASKED
    # Asking the same thing again is only a loop when nothing comes of it.
    by_prompt = found.prompt_echo * (1 - advance)
    recurrence, recurs = max((by_answer, found.echo_of), (by_prompt, found.prompt_echo_of))
    if "said_before" in text.said and max(found.echo, found.prompt_echo) >= _ALIKE:
        recurrence = max(recurrence, _BORNE_OUT)
    return recurrence, recurs


def _is_aside(text: TextFeatures, *, led: bool) -> bool:
    if text.gives_no_answer or "no_change" in text.said:
        return False
    if text.winds_up and "resolved" not in text.said:
        return True
    if text.terms or led or "go_on" in text.signs:
        return False
    return bool(text.signs & _SMALL_TALK or "closing" in text.said or (text.words and not text.prompt_words))


def _compare_answers(seen: TurnRecord, fresh: Terms, earlier: list[TurnRecord]) -> bool:
    """Finds the speaker's closest earlier answer, and says whether this is its form with new content."""
    text, found, closest = seen.text, seen.overlap, None
    for other in earlier if text.terms else ():
        if other.speaker == seen.speaker and not other.waiting:
            if text.terms.isdisjoint(other.text.terms):
                continue
            found.ending_echo = max(found.ending_echo, overlap(text.ending, other.text.ending))
            if (shared := overlap(text.terms, other.text.terms)) >= found.echo:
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
            found.prompt_echo, found.prompt_echo_of, closest = shared, other.turn, other
    fresh = text.prompt.difference(*[other.text.prompt for other in earlier])
    found.prompt_novelty = len(fresh) / len(text.prompt) if fresh else 0.0
    if earlier and earlier[-1].text.terms:
        brought = earlier[-1].text.terms & fresh
        found.uptake = ramp(len(brought), 0, min(len(earlier[-1].text.terms), _TAKEN_UP))
    if closest is None or found.prompt_echo < _ALIKE:
        found.prompt_echo *= _BY_CHANCE
        return False
    found.recitals = (
        1 + closest.overlap.recitals
        if found.prompt_echo >= _RECITED and not (fresh or text.prompt_open)
        else 0
    )
    return _slot_changed(
        text.prompt, closest.text.prompt, fresh, text.prompt_words - closest.text.prompt_words
    )


def _slot_changed(terms: Terms, model: Terms, fresh: Terms, longer_by: int) -> bool:
    """Whether terms were swapped for new ones or for other numbers, and the rest left as it was."""
    added, dropped = terms - model, model - terms
    if abs(longer_by) > 1 or not added or not dropped:
        return False
    return len(fresh) >= _FRESH_SLOTS * len(added) or all(term[:1].isdigit() for term in added | dropped)


def _advance_in_words(seen: TurnRecord, fresh: int) -> float:
    text, found = seen.text, seen.overlap
    if (text.gives_no_answer or "wants_human" in text.said) and len(text.terms) < _BRIEF:
        return 0.0
    if seen.recited:
        # Whoever is told or asked the same thing again finds new words, and it takes many to be news.
        return ramp(fresh, _BRIEF, _NEWS_DESPITE_IT) / found.recitals
    if text.said & _AS_BEFORE:
        return ramp(fresh, *(_BEYOND_NAMING_IT if "observes" in text.said else _BEYOND_REWORDING_IT))
    if text.yes_or_no and text.prompt_questions and not text.terms:
        return _BARE_ANSWER * (1 - found.prompt_echo)  # it tells as much as the question was new
    return 1.0 if "resolved" in text.said else min(1.0, max(found.novelty / _MOSTLY_NEW, fresh / _PLENTY_NEW))
