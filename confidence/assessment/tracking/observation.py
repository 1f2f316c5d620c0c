"""Compares a turn with the remembered ones: what it adds, and how far it is one of them over again."""

from __future__ import annotations

from ...domain.narrative import Turn
from ...language import sentences, tool_output
from ...language.sentences import Utterance
from ...language.words import fingerprint, overlap, words
from ...support.wording import normalise_name
from ..scoring import ramp
from .memory import ItemChanges, Memory, Terms, TextFeatures, TurnRecord

_TEMPLATE_WORDS = 40  # a longer question is not a form being filled in
_PLENTY_NEW = 8  # this many new terms are an advance, however long the message
_MOSTLY_NEW = 0.5  # and so is this share, however short
_BRIEF = 3  # with fewer terms than this, a remark overlaps others by chance
_BRIEF_IN_A_GROUP = 7  # where people also restate their positions for each other
_SIGN_OFF = 1.5  # an ending that recurs this much more than the rest of a message is a habit of speech
_SMALL_TALK = frozenset({"courtesy", "agreement", "confirmation", "realisation", "closing"})
_NO_ANSWER = frozenset({"not_knowing", "needs_context", "overload", "confusion", "said_before"})
_AS_BEFORE = frozenset({"no_change", "said_before"})
_NO_NEWS = _NO_ANSWER | _AS_BEFORE
_BORNE_OUT = 0.8  # the recurrence of a turn whose speaker calls it a repeat, when its words agree
_RECITED = 0.9  # the overlap at which the facilitator says a piece over again
_FAILURES_ALIKE = 2  # one error met this often before is a wall, whatever was tried in between


def observe(turn: Turn, moved: ItemChanges, memory: Memory) -> TurnRecord:
    speaker = normalise_name(turn.speaker) if turn.speaker else ""
    tool = turn.tool if turn.tool is not None else speaker == "tool" or tool_output.is_call(turn.question)
    seen = TurnRecord(memory.turn, TextFeatures(), moved, speaker, tool, bool(turn.waiting))
    seen.from_text = bool(turn.inferred) or not memory.itemised
    earlier = [other for other in memory.recent if other.tool == tool]
    if tool:
        _tool_result(seen, turn, earlier)
    else:
        _reply(seen, turn, earlier)
    if moved.gain:
        stated = min(moved.gain, 1.0)
        seen.advance = max(seen.advance, stated)
        seen.recurrence *= 1 - stated
        seen.aside = False
    if seen.waiting:
        seen.recurrence = 0.0
        seen.aside = not moved.gain
    return seen


def _same_exchange(seen: TurnRecord, earlier: list[TurnRecord]) -> int:
    for other in reversed(earlier):
        if other.text.exchange == seen.text.exchange and other.speaker == seen.speaker and not other.waiting:
            return other.turn
    return 0


def _tool_result(seen: TurnRecord, turn: Turn, earlier: list[TurnRecord]) -> None:
    """Tools are exact, so one changed character is a new result and words are not compared."""
    said, result = seen.text, tool_output.mask_volatile(turn.answer or "")
    said.exchange = fingerprint(f"{turn.question}\0{result}")
    said.failure = fingerprint(result) if tool_output.failed(result) else ""
    seen.recurs = _same_exchange(seen, earlier)
    seen.recurrence = float(bool(seen.recurs))
    said.novelty = 1 - seen.recurrence
    if said.failure:
        alike = sum([other.text.failure == said.failure for other in earlier])
        said.novelty *= 1 - ramp(alike, 0, _FAILURES_ALIKE - 1)
    seen.advance = said.novelty


def _reply(seen: TurnRecord, turn: Turn, earlier: list[TurnRecord]) -> None:
    said = seen.text
    answer, prompt = sentences.read(turn.answer), sentences.read(turn.question)
    said.terms, said.words, said.questions, said.cues = (
        answer.terms,
        answer.words,
        answer.questions,
        answer.cues,
    )
    if "new_topic" in answer.cues:
        said.topic_shifts = sum(["new_topic" in sentence.cues for sentence in answer.sentences])
    statements = (each.terms for each in reversed(answer.sentences) if not each.asks)
    said.ending = next((terms for terms in statements if len(terms) >= _BRIEF), frozenset())
    fresh = answer.terms.difference(*[other.text.terms for other in earlier])
    said.novelty = len(fresh) / len(answer.terms) if fresh else 0.0
    new_subject = _compare_prompts(said, prompt, turn.question or "", earlier)
    new_content = _compare_answers(seen, fresh, earlier)
    said.next_item = new_content or (new_subject and not answer.cues & _NO_ANSWER and answer.words > 0)
    said.next_item &= answer.cues.isdisjoint(_AS_BEFORE)
    said.responsive = _responsiveness(prompt, answer)

    if answer.words or prompt.words:
        # Hosts also send machine output without saying so; between people, times and ids are content.
        text = turn.answer or ""
        steady = tool_output.mask_volatile(text) if not turn.inferred and len(text) < 4000 else text.lower()
        said.exchange = fingerprint(f"{turn.question}\0{steady}")
    repeated = _same_exchange(seen, earlier) if prompt.words else 0
    advance = 0.0 if repeated else _advance_in_words(said, answer, prompt, len(fresh))
    seen.advance = advance if seen.from_text else 0.0
    if repeated:
        seen.recurrence, seen.recurs, said.next_item = 1.0, repeated, False
    elif not said.next_item:
        # Working through it again only to end in the same place is a loop; ending elsewhere is less of one.
        ending = min(said.ending_echo, _SIGN_OFF * said.echo) if said.ending else said.echo
        # New words lessen it, unless they are only the facilitator's handed back.
        their_own = len(fresh - prompt.terms) / (len(answer.terms) or 1)
        by_answer = (said.echo + ending) / 2 * (1 - their_own)
        # Asking the same thing again is only a loop when nothing comes of it.
        by_prompt = said.prompt_echo * (1 - advance)
        seen.recurrence, seen.recurs = max((by_answer, said.echo_of), (by_prompt, said.prompt_echo_of))
        if "said_before" in answer.cues and max(said.echo, said.prompt_echo) >= _MOSTLY_NEW:
            seen.recurrence = max(seen.recurrence, _BORNE_OUT)
    a_nod = bool(answer.cues & _SMALL_TALK or (answer.words and not prompt.words))
    seen.aside = a_nod and not (answer.terms or repeated or answer.cues & _NO_NEWS)


def _compare_answers(seen: TurnRecord, fresh: Terms, earlier: list[TurnRecord]) -> bool:
    """Finds the speaker's closest earlier answer, and says whether this is its form with new content."""
    said, closest = seen.text, None
    for other in earlier if said.terms else ():
        if other.speaker == seen.speaker and not other.waiting:
            shared = overlap(said.terms, other.text.terms)
            said.ending_echo = max(said.ending_echo, overlap(said.ending, other.text.ending))
            if shared and shared >= said.echo:
                said.echo, said.echo_of, closest = shared, other.turn, other.text
    if not said.prompt_words:
        others_spoke = any(other.speaker != seen.speaker for other in earlier)
        said.echo *= ramp(len(said.terms), 0, _BRIEF_IN_A_GROUP if others_spoke and said.echo < 1 else _BRIEF)
    return closest is not None and _slot_changed(said.terms, closest.terms, fresh, said.words - closest.words)


def _compare_prompts(said: TextFeatures, prompt: Utterance, text: str, earlier: list[TurnRecord]) -> bool:
    """Finds the closest earlier question, and says whether this is its form with a new subject."""
    if not prompt.words:
        return False
    said.prompt, said.prompt_words, said.prompt_questions = prompt.terms, prompt.words, prompt.questions
    if prompt.words <= _TEMPLATE_WORDS:
        said.prompt_frame = frozenset([word[:40] for word in words(text)])
    closest = None
    for other in earlier:
        if not other.waiting:
            framed = said.prompt_frame and other.text.prompt_frame
            ours, theirs = (
                (said.prompt_frame, other.text.prompt_frame) if framed else (said.prompt, other.text.prompt)
            )
            if (shared := overlap(ours, theirs)) and shared >= said.prompt_echo:
                said.prompt_echo, said.prompt_echo_of, closest = shared, other.turn, other.text
    if closest is None or said.prompt_echo < _MOSTLY_NEW:
        said.prompt_echo *= _MOSTLY_NEW  # any two questions share some little words
        return False
    fresh = said.prompt.difference(*[other.text.prompt for other in earlier])
    return _slot_changed(said.prompt, closest.prompt, fresh, said.prompt_words - closest.prompt_words)


def _slot_changed(terms: Terms, model: Terms, fresh: Terms, longer_by: int) -> bool:
    """Whether terms were swapped for new ones or for other numbers, and the rest left as it was."""
    added, dropped = terms - model, model - terms
    if abs(longer_by) > 1 or not added or not dropped:
        return False
    return 2 * len(fresh) >= len(added) or all(term[0].isdigit() for term in added | dropped)


def _advance_in_words(said: TextFeatures, answer: Utterance, prompt: Utterance, fresh: int) -> float:
    if said.next_item:
        return 1.0
    if answer.cues & _NO_ANSWER and len(answer.terms) < _BRIEF:
        return 0.0
    if answer.cues & _AS_BEFORE:
        return ramp(fresh, _BRIEF - 1, _PLENTY_NEW)  # a few words go to naming what is unchanged
    if said.prompt_echo >= _RECITED and not prompt.questions and len(prompt.terms) >= _BRIEF:
        return ramp(fresh, 0, _PLENTY_NEW)  # whoever is told the same thing again finds new ways to protest
    if answer.yes_or_no and prompt.questions and not answer.terms:
        return (1 - said.prompt_echo) / 2  # it tells as much as the question was new
    return min(1.0, max(said.novelty / _MOSTLY_NEW, fresh / _PLENTY_NEW))


def _responsiveness(prompt: Utterance, answer: Utterance) -> float | None:
    """Taking up the question's words shows an answer. Not doing so shows nothing: people use others."""
    if not prompt.words or not answer.words:
        return None
    if answer.cues & _NO_ANSWER or (answer.sentences[0].cues & {"new_topic"}):
        return 0.0
    if answer.yes_or_no and prompt.questions:
        return 1.0
    taken_up = len(prompt.terms & answer.terms)
    return max(0.5, ramp(taken_up, 0, min(len(prompt.terms), 2))) if taken_up else None
