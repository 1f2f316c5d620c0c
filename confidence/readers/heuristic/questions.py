"""Either side's question opens an unknown, and an answer closes it."""

from __future__ import annotations

import re

from ...domain.text import TextFeatures
from ...language import sentences
from ...language.sentences import Sentence, Utterance
from ...language.words import overlap
from ...support.wording import clipped
from ..memory import Note
from .draft import PATIENCE, QUOTED, SAME, SUBSTANTIAL, Draft

FACILITATOR = ""  # as the speaker of a question
_OF_FORM = frozenset({"offers_more", "greeting", "invitation", "misheard", "outcome"})
_IN_QUOTES = re.compile(r'["“]([^"“”]+)["”]?$')
_HALF_AN_ANSWER = 4  # with more terms than this, "not sure, but..." goes on to answer
_MOST_OPEN = 20
_INFORMATIVE = 5  # the terms with which a statement counts as an answer, whatever its words
_ACCEPTED = 0.5  # the goodwill in a reply which shows that it was one
_UNHAPPY = 0.4  # the friction in a reply which shows that what it replies to was no answer


def hear_facilitator(draft: Draft, prompt: Utterance, reply: TextFeatures, *, states: bool) -> None:
    """It may answer the user's questions and put one of its own. The reply shows what came of both.

    `states` says that the reply has a sentence which is no question.
    """
    _judge_answers(draft, prompt, reply)
    asked = [each for each in prompt.sentences if each.asks or "request" in each.signs]
    question = next((each for each in reversed(asked) if each.signs.isdisjoint(_OF_FORM)), None)
    if question and (quoted := _IN_QUOTES.search(question.text[-2 * QUOTED :])):
        # A facilitator who quotes an open question back is asking that question, not a new one.
        question = next(iter(sentences.read(quoted[1]).sentences), question)
    again = _asked_before(draft, question) if question and question.terms else None
    if draft.notes.questions and "misheard" not in prompt.signs:
        # Its moving on shows that the answer which it had to ask twice for has come.
        own = [note for note in draft.notes.questions if note.speaker == FACILITATOR and note.confirmed]
        close(draft, [note for note in own if note is not again])
    if question is None or not question.terms or question.foreign:
        return
    answered = _is_answered(reply, states=states)
    if again:
        _reopen(draft, again)
        again.confirmed = answered
    else:
        note = _open(draft, question, FACILITATOR, material=True)
        if answered:
            _resolve(draft, note)


def doubt_last_answer(draft: Draft) -> None:
    for note in draft.notes.answered[-1:]:
        if note.speaker == FACILITATOR and note.turn == draft.turn - 1:
            _reopen(draft, note)
            note.confirmed = True  # so it closes once the facilitator has moved on


def ask(draft: Draft, sentence: Sentence, *, material: bool) -> None:
    """A user's question. One that is put to a facilitator matters only once it has gone unanswered."""
    if again := _asked_before(draft, sentence):
        _reopen(draft, again)
    else:
        _open(draft, sentence, draft.speaker or "user", material=material)


def object_to(draft: Draft, text: str, terms: frozenset[str]) -> None:
    note = Note(draft.new_id("u"), draft.turn, draft.speaker or "user", terms)
    draft.notes.questions.append(note)
    draft.set("unknowns", note.id, text=clipped(text, QUOTED), importance="material")


def answer_others(draft: Draft, terms: frozenset[str], *, direct: bool = False) -> None:
    """A statement answers a question whose words it takes up, and a `direct` one the question just asked."""
    if not draft.notes.questions:
        return
    close(
        draft,
        [
            note
            for note in draft.notes.questions
            if note.speaker != (draft.speaker or "user")
            and (_covers(terms, note.terms) or (direct and note.speaker and note.turn == draft.turn - 1))
        ],
    )


def close(draft: Draft, questions: list[Note]) -> None:
    for note in questions:
        if note.turn < draft.turn:
            _resolve(draft, note)


def let_go(draft: Draft, before: int) -> None:
    notes = draft.notes
    for index, note in reversed(list(enumerate(notes.questions))):
        if note.turn < before or index < len(notes.questions) - _MOST_OPEN:
            del notes.questions[index]
            draft.set("unknowns", note.id, status="dropped")
    del notes.answered[:-PATIENCE]


def _judge_answers(draft: Draft, prompt: Utterance, reply: TextFeatures) -> None:
    if not draft.notes.questions:
        return
    told = [each for each in prompt.sentences if not each.asks and (each.terms or each.signs & {"yes", "no"})]
    terms = frozenset().union(*[each.terms for each in told])
    failed = (
        not prompt.signs.isdisjoint(("misheard", "unable")) or reply.objects or reply.friction >= _UNHAPPY
    )
    for note in [each for each in draft.notes.questions if each.speaker != FACILITATOR]:
        just_asked = note.turn == draft.turn - 1
        if told and not failed and _answers(terms, note, prompt, reply, just_asked=just_asked):
            _resolve(draft, note)
        elif just_asked and (failed or not (told or prompt.questions)):  # asking back may lead to an answer
            _reopen(draft, note, turn=note.turn)


def _answers(
    told: frozenset[str], question: Note, prompt: Utterance, reply: TextFeatures, *, just_asked: bool
) -> bool:
    """Whether there is a sign of an answer. A brief remark that shares nothing with the question is none."""
    if _covers(told, question.terms):
        return True
    if not just_asked and question.doubted:
        return False
    accepted = reply.goodwill >= _ACCEPTED or "realisation" in reply.signs
    informative = len(told) >= _INFORMATIVE or any(term[:1].isdigit() for term in told)
    return accepted or informative or not told.isdisjoint(question.terms) or (prompt.yes_or_no and bool(told))


def _is_answered(reply: TextFeatures, *, states: bool) -> bool:
    if (reply.gives_no_answer or "cannot_do" in reply.signs) and len(reply.terms) <= _HALF_AN_ANSWER:
        return False
    if reply.said & {"confused", "wants_human"} or not (states or reply.responsive):
        return False
    return bool(reply.terms or reply.yes_or_no or reply.said & {"agrees", "disagrees", "observes"})


def _asked_before(draft: Draft, sentence: Sentence) -> Note | None:
    """One term that differs may be the next item of a list, so a short question must be the same."""
    for note in (*draft.notes.questions, *draft.notes.answered):
        same = sentence.terms <= note.terms or note.terms <= sentence.terms
        if same and overlap(note.terms, sentence.terms) >= SAME and note.turn > draft.turn - PATIENCE:
            return note
    return None


def _open(draft: Draft, sentence: Sentence, asker: str, *, material: bool) -> Note:
    note = Note(draft.new_id("u"), draft.turn, asker, sentence.terms)
    draft.notes.questions.append(note)
    importance = "material" if material and not draft.notes.host_concluded else "peripheral"
    area = (
        {"area": max(sorted(sentence.terms), key=len)}
        if "new_topic" in sentence.signs and sentence.terms
        else {}
    )
    draft.set("unknowns", note.id, text=clipped(sentence.text, QUOTED), importance=importance, **area)
    return note


def _reopen(draft: Draft, note: Note, turn: int | None = None) -> None:
    notes = draft.notes
    if note in notes.answered:
        notes.answered.remove(note)
        notes.questions.append(note)
    note.turn, note.doubted = turn or draft.turn, True
    draft.set(
        "unknowns", note.id, status="open", importance="peripheral" if notes.host_concluded else "material"
    )


def _resolve(draft: Draft, note: Note) -> None:
    draft.notes.questions.remove(note)
    draft.notes.answered.append(note)
    draft.set("unknowns", note.id, status="resolved")


def _covers(statement: frozenset[str], question: frozenset[str]) -> bool:
    return len(statement & question) >= max(SUBSTANTIAL, len(question) / 2) and not statement <= question
