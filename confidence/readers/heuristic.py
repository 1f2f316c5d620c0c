"""Guesses a turn's findings, unknowns and contradictions from its words.

It claims no more than text can show. No conclusion is ever marked supported, so people agreeing never
makes an investigation sufficient. What it cannot follow it lets go: a question or a dispute that has not
come up for some turns is closed without being counted as settled. Its ids start with `~`, so they never
clash with a host's.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ..domain.text import TextFeatures
from ..language.sentences import Sentence, Utterance, read
from ..language.words import NOT, overlap
from ..support.wording import clipped, normalise_name
from .memory import Note, Notes

_REMEMBERED = 40  # statements that later ones are compared with
_SENTENCES = 12  # read from one message: its first and its last
_PATIENCE = 5  # turns after which an unmentioned question or dispute is let go
_SAME = 0.8  # the overlap at which two sentences say the same thing
_RELATED = 0.3
_SUBSTANTIAL = 2  # the terms that a sentence needs to state or ask anything
_QUOTED = 240
_REWORDED = 0.6  # the overlap at which a statement is an earlier one in other words, and not built on it
_BASES = 3  # the earlier statements that one may build on
_IN_EARSHOT = 2  # turns for which a statement can be disputed without taking up its words
_RESULT_READ = 2000  # characters
_QUESTION_IN_QUOTES = re.compile(r'["“]([^"“”]+)["”]?$')
_OBJECTIONS = frozenset({"dispute", "conflict", "no_change"})
_ABOUT_THE_TALK = frozenset({"needs_context", "overload", "confusion", "not_knowing"})


class ItemGuesser:
    """The guesses of one turn."""

    def __init__(self, notes: Notes, turn: int):
        self._notes = notes
        self._turn = turn
        self._items: dict[str, dict[str, dict[str, Any]]] = {
            "findings": {},
            "unknowns": {},
            "contradictions": {},
        }
        self._made = 0
        self._speaker = ""

    def read_reply(self, prompt: Utterance, reply: Utterance, answer: str, speaker: str) -> None:
        self._speaker = normalise_name(speaker)
        self._hear_facilitator(prompt)
        if "realisation" in reply.cues:
            self._answer([note for note in self._notes.questions if note.speaker == self._speaker])
        if "not_knowing" in reply.cues and len(reply.terms) <= 2 * _SUBSTANTIAL:
            for sentence in [each for each in prompt.sentences if each.asks][-1:]:
                # A facilitator who quotes an open question back is asking that question, not a new one.
                quoted = _QUESTION_IN_QUOTES.search(sentence.text[-2 * _QUOTED :])
                self._ask(
                    next(iter(read(quoted[1]).sentences), sentence) if quoted else sentence,
                    asker="",
                )
        self._hear(reply)
        if self._notes.host_concluded and not reply.cues.isdisjoint(_OBJECTIONS):
            self._object(reply, answer)

    def read_result(self, narration: Utterance, result: str, tool: str, text: TextFeatures) -> None:
        """An agent's own remarks are read as an investigator's. A result is an observation from its tool."""
        self._hear(narration, only_reasoning=True)
        if text.failure or not result.strip():
            return
        mark = text.exchange
        if all(note.fingerprint != mark for note in self._notes.statements):
            note = Note(self._id("f"), self._turn, tool, read(result[:_RESULT_READ]).terms, fingerprint=mark)
            self._notes.statements.append(note)
            self._set("findings", note.id, text=clipped(result, _QUOTED), kind="observation", sources=[tool])

    def defer_to(self, stated: Iterable[Mapping[str, Any]]) -> None:
        """A host that states a supported conclusion knows better than our guesses at what was still open."""
        notes = self._notes
        if any(item.get("status") == "supported" and item.get("kind") == "conclusion" for item in stated):
            notes.host_concluded = True
            self._let_go(before=self._turn + 1)

    def finish(self) -> dict[str, Any]:
        self._let_go(before=self._turn - _PATIENCE + 1)
        del self._notes.statements[:-_REMEMBERED]
        return {kind: list(items.values()) for kind, items in self._items.items() if items}

    def _hear_facilitator(self, prompt: Utterance) -> None:
        """A facilitator's verdict falls on the last thing that was stated, and may answer open questions."""
        notes = self._notes
        last = [note for note in notes.statements[-1:] if note.turn == self._turn - 1]
        for note in last:
            if prompt.cues & {"dispute", "conflict"}:
                self._doubt(note)
            elif "confirmation" in prompt.cues:
                note.doubted, note.confirmed = False, True
                self._set("findings", note.id, kind="claim", status="supported")
                self._settle(lambda dispute: True)
        told = frozenset().union(*[sentence.terms for sentence in prompt.sentences if not sentence.asks])
        self._answer([note for note in notes.questions if note.speaker != "" and _covers(told, note.terms)])

    def _hear(self, said: Utterance, *, only_reasoning: bool = False) -> None:
        sentences = said.sentences
        if len(sentences) > _SENTENCES:
            sentences = sentences[: _SENTENCES // 2] + sentences[-_SENTENCES // 2 :]
        before = [note for note in self._notes.statements if note.turn < self._turn]
        if "correction" in said.cues:
            self._correct(said, before)
        heard = []
        for sentence in sentences:
            if only_reasoning and not sentence.cues & {"hedge", "opinion", "reason", "conclusion"}:
                continue
            if len(sentence.terms) < _SUBSTANTIAL:
                continue
            if sentence.cues & _ABOUT_THE_TALK:
                if "not_knowing" in sentence.cues and "needs_context" not in sentence.cues:
                    self._ask(sentence, self._speaker or "user")
            elif sentence.asks:
                self._ask(sentence, self._speaker or "user")
            else:
                heard.append(self._state(sentence, before))
        if said.cues & {"dispute", "conflict"} and not only_reasoning:
            self._dispute(said, heard, before)
        elif said.cues & {"agreement", "realisation", "confirmation"}:
            ours = {note.id for note in self._notes.statements if note.speaker == self._speaker}
            self._settle(lambda dispute: bool(ours.intersection(dispute.between)))

    def _state(self, sentence: Sentence, before: list[Note]) -> Note:
        notes = self._notes
        self._answer(
            [
                note
                for note in notes.questions
                if note.speaker != (self._speaker or "user") and _covers(sentence.terms, note.terms)
            ]
            if "hedge" not in sentence.cues
            else []
        )
        ranked = sorted([(overlap(sentence.terms, note.terms), index) for index, note in enumerate(before)])
        related = [before[index] for shared, index in ranked[-_BASES:] if shared >= _RELATED]
        if related and ranked[-1][0] >= _SAME and _same_point(sentence.terms, related[-1].terms):
            return self._restate(related[-1], sentence)
        note = Note(self._id("f"), self._turn, self._speaker, sentence.terms, sources=tuple(sentence.sources))
        notes.statements.append(note)
        kind = _kind(sentence)
        item: dict[str, Any] = {"text": clipped(sentence.text, _QUOTED), "kind": kind}
        if sentence.sources:
            item["sources"] = sentence.sources
        if kind in ("connection", "conclusion"):
            # It builds on an earlier statement if it takes up its terms and is not that statement reworded.
            bases = [
                base for base in related if not base.doubted and overlap(base.terms, note.terms) < _REWORDED
            ]
            item["rests_on"] = [base.id for base in (bases if kind == "conclusion" else bases[-1:])]
        self._set("findings", note.id, **item, **self._area(sentence, related))
        if related and related[-1].terms ^ sentence.terms == {NOT}:
            self._clash(related[-1], note)
        return note

    def _restate(self, note: Note, sentence: Sentence) -> Note:
        """Saying it again adds nothing, unless it now comes with a new source."""
        if sources := [source for source in sentence.sources if source not in note.sources]:
            note.sources = (*note.sources, *sources)[:_SENTENCES]
            self._set("findings", note.id, sources=list(note.sources))
        statements = self._notes.statements
        statements.remove(note)
        statements.append(note)
        note.turn = self._turn
        return note

    def _ask(self, sentence: Sentence, asker: str) -> None:
        notes = self._notes
        for note in notes.questions:
            if overlap(note.terms, sentence.terms) >= _SAME:
                note.turn = self._turn
                return
        note = Note(self._id("u"), self._turn, asker, sentence.terms)
        notes.questions.append(note)
        importance = "peripheral" if notes.host_concluded else "material"
        area = self._area(sentence, [])
        self._set("unknowns", note.id, text=clipped(sentence.text, _QUOTED), importance=importance, **area)

    def _object(self, reply: Utterance, text: str) -> None:
        """A mere question does not reopen what a host has concluded, but an objection does."""
        note = Note(self._id("u"), self._turn, self._speaker or "user", reply.terms)
        self._notes.questions.append(note)
        self._set("unknowns", note.id, text=clipped(text, _QUOTED), importance="material")

    def _area(self, sentence: Sentence, related: list[Note]) -> dict[str, str]:
        """Only a sentence that announces a change of subject starts a new area."""
        if "new_topic" in sentence.cues and not related:
            return {"area": max(sorted(sentence.terms), key=len)}
        return {}

    def _answer(self, questions: list[Note]) -> None:
        for note in questions:
            if note.turn < self._turn:
                self._notes.questions.remove(note)
                self._set("unknowns", note.id, status="resolved")

    def _correct(self, said: Utterance, before: list[Note]) -> None:
        own = [note for note in before if note.speaker == self._speaker and not note.fingerprint]
        candidates = [note for note in own[-_SENTENCES:] if not note.confirmed]
        if not candidates:
            return
        wrong = max(reversed(candidates), key=lambda note: overlap(note.terms, said.terms))
        if overlap(wrong.terms, said.terms) >= _RELATED or (wrong.doubted or not said.terms):
            self._notes.statements.remove(wrong)
            before.remove(wrong)
            self._set("findings", wrong.id, status="withdrawn")
            self._settle(lambda dispute: wrong.id in dispute.between)

    def _dispute(self, said: Utterance, heard: list[Note], before: list[Note]) -> None:
        """A disagreement is with someone else's statement; a mismatch may be with anyone's."""
        anyone = "conflict" in said.cues
        candidates = [
            note
            for note in before[-_SENTENCES:]
            if note not in heard
            and (anyone or note.speaker != self._speaker)
            and note in self._notes.statements
        ]
        if not candidates:
            return
        target = max(reversed(candidates), key=lambda note: overlap(note.terms, said.terms))
        if not target.terms & said.terms and target.turn < self._turn - _IN_EARSHOT:
            return
        if heard:
            self._clash(target, heard[0])
        else:
            self._doubt(target)

    def _doubt(self, note: Note) -> None:
        note.doubted, note.confirmed = True, False
        self._set("findings", note.id, status="weakened")

    def _clash(self, first: Note, second: Note) -> None:
        between = (first.id, second.id)
        if all(set(dispute.between) != set(between) for dispute in self._notes.disputes):
            dispute = Note(self._id("c"), self._turn, between=between)
            self._notes.disputes.append(dispute)
            self._set("contradictions", dispute.id, between=list(between))

    def _settle(self, ended: Callable[[Note], bool]) -> None:
        for dispute in [each for each in self._notes.disputes if ended(each)]:
            self._notes.disputes.remove(dispute)
            self._set("contradictions", dispute.id, status="resolved")

    def _let_go(self, before: int) -> None:
        for note in [each for each in self._notes.questions if each.turn < before]:
            self._notes.questions.remove(note)
            self._set("unknowns", note.id, status="dropped")
        self._settle(lambda dispute: dispute.turn < before)

    def _id(self, letter: str) -> str:
        self._made += 1
        return f"~{letter}{self._turn}.{self._made}"

    def _set(self, group: str, id: str, **fields: Any) -> None:
        self._items[group].setdefault(id, {"id": id}).update(fields)


def _kind(sentence: Sentence) -> str:
    if "conclusion" in sentence.cues:
        return "conclusion"
    if "reason" in sentence.cues:
        return "connection"
    if "hedge" in sentence.cues:
        return "assumption"
    return "observation" if sentence.sources else "claim"


def _same_point(first: frozenset[str], second: frozenset[str]) -> bool:
    """A changed number or a "not" makes another statement, however alike the rest is."""
    return not any(term == NOT or term[:1].isdigit() for term in first ^ second)


def _covers(statement: frozenset[str], question: frozenset[str]) -> bool:
    return len(statement & question) >= max(_SUBSTANTIAL, len(question) / 2) and not statement <= question
