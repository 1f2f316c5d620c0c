"""What people state becomes findings, which later words firm up, weaken or contradict."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...domain.text import TextFeatures
from ...language.sentences import Sentence, Utterance
from ...language.words import NOT, overlap
from ...support.wording import clipped
from ..memory import Note
from .draft import QUOTED, SAME, SUBSTANTIAL, Draft

REMEMBERED = 40  # statements that later ones are compared with
_CANDIDATES = 12  # the latest statements, among which a correction or a dispute finds its object
_RELATED = 0.3
_REWORDED = 0.6  # the overlap at which a statement is an earlier one in other words, and not built on it
_BASES = 3  # the earlier statements that one may build on
_IN_EARSHOT = 2  # turns for which a statement can be disputed without taking up its words
_MOST_SOURCES = 12
_FACILITATOR = "~facilitator"  # as the speaker of a statement
_THE_SPEAKER = "the speaker"
_CHECKED_BY = [_THE_SPEAKER, "the facilitator"]
_A_DETAIL = 8  # the most terms in a statement of one's own details or wishes
_THEM = frozenset({"you", "your"})
_NOT_FOR_DETAILS = frozenset({"greeting", "offers_more", "invitation", "misheard", "doubt", "remedy"})


def state(draft: Draft, sentence: Sentence, cues: set[str], before: list[Note], *, own: bool = False) -> Note:
    """`before` are the statements of earlier turns. `own` says that it gives details of the speaker's own."""
    terms = sentence.terms
    shared = [
        (overlap(terms, note.terms), at) for at, note in enumerate(before) if not terms.isdisjoint(note.terms)
    ]
    ranked = sorted(shared)[-_BASES:]
    related = [before[at] for share, at in ranked if share >= _RELATED]
    kind = _kind(sentence, cues)
    sources = sentence.sources or ([min(terms)] if kind == "observation" else [])
    if (own or "wish" in sentence.signs) and kind == "claim" and len(terms) <= _A_DETAIL:
        sources = [_THE_SPEAKER]
    if related and ranked[-1][0] >= SAME and _same_point(terms, related[-1].terms):
        return _restate(draft, related[-1], sources)
    note = Note(draft.new_id("f"), draft.turn, draft.speaker, terms, sources=tuple(sources))
    draft.notes.statements.append(note)
    item: dict[str, Any] = {"text": clipped(sentence.text, QUOTED), "kind": kind}
    if sources:
        item["sources"] = sources
    if kind == "observation" and "observes" in cues:
        item["status"] = "supported"  # seen at first hand
    elif kind in ("connection", "conclusion"):
        # It builds on an earlier statement if it takes up its terms and is not that statement reworded.
        bases = [base for base in related if not base.doubted and overlap(base.terms, terms) < _REWORDED]
        item["rests_on"] = [base.id for base in (bases if kind == "conclusion" else bases[-1:])]
    if "new_topic" in sentence.signs and not related:  # only an announced change of subject starts an area
        item["area"] = max(sorted(terms), key=len)
    draft.set("findings", note.id, **item)
    if related and related[-1].terms ^ terms == {NOT}:
        _clash(draft, related[-1], note)
    return note


def observe(
    draft: Draft, text: str, terms: frozenset[str], source: str, mark: str = "", **fields: Any
) -> None:
    """Something seen that is not a sentence of the speaker's: a tool's result, a log, a bare yes or no."""
    if not mark or all(note.fingerprint != mark for note in draft.notes.statements):
        note = Note(draft.new_id("f"), draft.turn, draft.speaker, terms, sources=(source,), fingerprint=mark)
        draft.notes.statements.append(note)
        draft.set(
            "findings", note.id, text=clipped(text, QUOTED), kind="observation", sources=[source], **fields
        )


def short_answer(draft: Draft, prompt: Utterance, reply: Utterance, text: TextFeatures) -> None:
    """A reply that means something only beside its question: "No" to "Is the light on?", or "Tuesday"."""
    question = next((each for each in reversed(prompt.sentences) if each.asks), prompt.sentences[-1])
    both = f"{clipped(question.text, QUOTED // 2)} {reply.sentences[0].text}"
    if "observes" in text.said and question.terms:
        observe(draft, both, question.terms | reply.terms, min(question.terms), status="supported")
    elif "unsure" in text.said:
        draft.set("findings", draft.new_id("f"), text=clipped(both, QUOTED), kind="assumption")
    elif reply.terms and not text.said - {"agrees"} and asks_about_them(prompt):
        observe(draft, both, reply.terms, _THE_SPEAKER)


def asks_about_them(prompt: Utterance) -> bool:
    """It asks for the user's own details or wishes, on which the user is the source."""
    asked = [each for each in prompt.sentences if each.asks or "request" in each.signs]
    return (
        bool(asked) and asked[-1].signs.isdisjoint(_NOT_FOR_DETAILS) and not _THEM.isdisjoint(asked[-1].words)
    )


def try_remedy(draft: Draft, prompt: Utterance, *, worked: bool) -> None:
    """What the facilitator suggested was a hypothesis about the cause, and it has now been tested."""
    told = [each for each in prompt.sentences if each.terms and "outcome" not in each.signs]
    remedy = next((each for each in told if "remedy" in each.signs), told[-1] if told else None)
    if remedy:
        tested = {"status": "supported", "sources": _CHECKED_BY} if worked else {"status": "weakened"}
        draft.set(
            "findings", draft.new_id("f"), text=clipped(remedy.text, QUOTED), kind="assumption", **tested
        )


def hear_verdict(draft: Draft, prompt: Utterance) -> bool:
    """A facilitator's verdict falls on the last thing that was stated. Says whether it was one of doubt."""
    notes = draft.notes
    if not notes.statements or (note := notes.statements[-1]).turn != draft.turn - 1 or note.fingerprint:
        return False
    signs = prompt.signs
    # Its "no" is an answer.
    answers = any(each.turn == note.turn and each.speaker for each in notes.questions)
    hints = ("doubt" in signs and "remedy" not in signs) or (
        "no" in prompt.sentences[0].signs and not answers
    )
    if "dispute" in signs or "conflict" in signs or (hints and not note.sources and "unable" not in signs):
        _doubt(draft, note)
        return True
    if any("confirmation" in each.signs and not each.asks for each in prompt.sentences):
        _confirm(draft, note)
        settle(draft, lambda dispute: True)
    return False


def confirm_read_back(draft: Draft, prompt: Utterance) -> None:
    """The facilitator has said the speaker's own details back, and the speaker has let them stand."""
    for note in draft.notes.statements[-_CANDIDATES:]:
        unchecked = note.sources == (_THE_SPEAKER,) and not (note.confirmed or note.doubted)
        if unchecked and len(note.terms & prompt.terms) >= min(len(note.terms), SUBSTANTIAL):
            _confirm(draft, note)


def correct(draft: Draft, said: Utterance, before: list[Note]) -> None:
    own = [note for note in before if note.speaker == draft.speaker and not note.fingerprint]
    if not (candidates := [note for note in own[-_CANDIDATES:] if not note.confirmed]):
        return
    wrong = max(reversed(candidates), key=lambda note: overlap(note.terms, said.terms))
    if overlap(wrong.terms, said.terms) >= _RELATED or wrong.doubted or not said.terms:
        draft.notes.statements.remove(wrong)
        before.remove(wrong)
        draft.set("findings", wrong.id, status="withdrawn")
        settle(draft, lambda dispute: wrong.id in dispute.between)


def dispute(draft: Draft, said: Utterance, prompt: Utterance, heard: list[Note], before: list[Note]) -> None:
    """A disagreement is with someone else's statement; a mismatch may be with anyone's."""
    anyone = "conflict" in said.signs
    candidates = [
        note
        for note in before[-_CANDIDATES:]
        if note not in heard and (anyone or note.speaker != draft.speaker)
    ]
    target = max(reversed(candidates), key=lambda note: overlap(note.terms, said.terms), default=None)
    if target and not target.terms & said.terms and (prompt.terms or target.turn < draft.turn - _IN_EARSHOT):
        target = None
    if target := target or _facilitators_claim(draft, prompt, said):
        if heard:
            _clash(draft, target, heard[0])
        else:
            _doubt(draft, target)


def settle(draft: Draft, ended: Callable[[Note], bool]) -> None:
    for dispute in [each for each in draft.notes.disputes if ended(each)]:
        draft.notes.disputes.remove(dispute)
        draft.set("contradictions", dispute.id, status="resolved")


def _facilitators_claim(draft: Draft, prompt: Utterance, said: Utterance) -> Note | None:
    """What a facilitator says is kept only once it is disputed."""
    if not (told := [each for each in prompt.sentences if each.terms]):
        return None
    claim = max(told, key=lambda each: (overlap(each.terms, said.terms), not each.asks))
    note = Note(draft.new_id("f"), draft.turn, _FACILITATOR, claim.terms)
    draft.set("findings", note.id, text=clipped(claim.text, QUOTED), kind="claim")
    return note


def _restate(draft: Draft, note: Note, sources: list[str]) -> Note:
    """Saying it again adds nothing, unless it now comes with a new source."""
    if fresh := [source for source in sources if source not in note.sources]:
        note.sources = (*note.sources, *fresh)[:_MOST_SOURCES]
        draft.set("findings", note.id, sources=list(note.sources))
    draft.notes.statements.remove(note)
    draft.notes.statements.append(note)
    note.turn = draft.turn
    return note


def _confirm(draft: Draft, note: Note) -> None:
    note.doubted, note.confirmed = False, True
    sources = sorted({*note.sources, *_CHECKED_BY})
    draft.set("findings", note.id, kind="claim", status="supported", sources=sources)


def _doubt(draft: Draft, note: Note) -> None:
    note.doubted, note.confirmed = True, False
    draft.set("findings", note.id, status="weakened")


def _clash(draft: Draft, first: Note, second: Note) -> None:
    between = (first.id, second.id)
    if all(set(dispute.between) != set(between) for dispute in draft.notes.disputes):
        dispute = Note(draft.new_id("c"), draft.turn, draft.speaker, between=between)
        draft.notes.disputes.append(dispute)
        draft.set("contradictions", dispute.id, between=list(between))


def _kind(sentence: Sentence, cues: set[str]) -> str:
    if "conclusion" in sentence.signs:
        return "conclusion"
    if "hedge" in sentence.signs and "reason" not in sentence.signs:
        return "assumption"
    if "gives_reason" in cues:
        return "connection"
    return "observation" if sentence.sources or "observes" in cues else "claim"


def _same_point(first: frozenset[str], second: frozenset[str]) -> bool:
    """A changed number or a "not" makes another statement, however alike the rest is."""
    return not any(term == NOT or term[:1].isdigit() for term in first ^ second)
