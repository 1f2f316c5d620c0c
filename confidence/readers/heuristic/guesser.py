"""Goes through one turn's words, and hands each sentence to `questions` or `statements`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from ...domain.text import TextFeatures
from ...language import sentences
from ...language.cues.builtin import Hearing
from ...language.sentences import Utterance
from ...support.wording import normalise_name
from ..memory import Note, Notes
from . import questions, statements
from .draft import PATIENCE, SUBSTANTIAL, Draft

_SENTENCES = 12  # read from one message: its first and its last
_RESULT_READ = 2000  # characters
_REASONING = frozenset({"hedge", "opinion", "reason", "conclusion"})
_ABOUT_THE_TALK = frozenset({"confused", "overloaded", "wants_human", "frustrated"})
_NOT_ACCEPTING = _ABOUT_THE_TALK | {"disagrees", "unsure", "said_before"}
_CONCEDING = frozenset({"agreement", "realisation", "confirmation"})


class ItemGuesser:
    """The guesses of one turn."""

    def __init__(self, notes: Notes, turn: int):
        self._draft = Draft(notes, turn)

    def read_reply(
        self,
        prompt: Utterance,
        reply: Utterance,
        hearing: Hearing,
        text: TextFeatures,
        answer: str,
        speaker: str,
    ) -> None:
        draft, said = self._draft, text.said
        draft.speaker = normalise_name(speaker)
        if prompt.words:
            self._hear_facilitator(prompt, text, states=len(reply.sentences) > reply.questions)
        if "resolved" in said:
            questions.close(draft, list(draft.notes.questions))
        elif "realisation" in reply.signs:
            questions.close(
                draft, [note for note in draft.notes.questions if note.speaker == (draft.speaker or "user")]
            )
        before = list(draft.notes.statements)
        if "correction" in reply.signs:
            statements.correct(draft, reply, before)
        heard = self._hear_sentences(prompt, reply, hearing, before)
        self._hear_without_a_statement(prompt, reply, text, heard)
        if text.objects:
            statements.dispute(draft, reply, prompt, heard, before)
        elif draft.notes.disputes and (
            "agrees" in said or "resolved" in said or text.winds_up or reply.signs & _CONCEDING
        ):
            ours = {note.id for note in draft.notes.statements if note.speaker == draft.speaker}
            statements.settle(draft, lambda dispute: not ours.isdisjoint(dispute.between))
        if draft.notes.host_concluded and (text.objects or "no_change" in said):
            questions.object_to(
                draft, answer, reply.terms
            )  # a mere question does not reopen what is concluded

    def read_result(self, narration: Utterance, result: str, tool: str, text: TextFeatures) -> None:
        """An agent's own reasoning is read as an investigator's. A result is an observation from its tool."""
        draft = self._draft
        before = list(draft.notes.statements) if narration.words else []
        if "correction" in narration.signs:
            statements.correct(draft, narration, before)
        for sentence in _ends(narration.sentences):
            if sentence.signs & _REASONING and len(sentence.terms) >= SUBSTANTIAL:
                if sentence.asks or "not_knowing" in sentence.signs:
                    questions.ask(draft, sentence, material=True)
                else:
                    statements.state(
                        draft, sentence, {"gives_reason"} if "reason" in sentence.signs else set(), before
                    )
        if not text.failure and result.strip():
            draft.speaker = tool
            statements.observe(draft, result, sentences.terms_of(result[:_RESULT_READ]), tool, text.exchange)

    def defer_to(self, stated: Iterable[Mapping[str, Any]]) -> None:
        """A host that states a supported conclusion knows better than our guesses at what was still open."""
        if any(item.get("status") == "supported" and item.get("kind") == "conclusion" for item in stated):
            self._draft.notes.host_concluded = True
            self._let_go(before=self._draft.turn + 1)

    def finish(self) -> dict[str, Any]:
        self._let_go(before=self._draft.turn - PATIENCE + 1)
        del self._draft.notes.statements[: -statements.REMEMBERED]
        return self._draft.items()

    def _hear_facilitator(self, prompt: Utterance, reply: TextFeatures, *, states: bool) -> None:
        draft, said = self._draft, reply.said
        if statements.hear_verdict(draft, prompt):
            questions.doubt_last_answer(draft)
        questions.hear_facilitator(draft, prompt, reply, states=states)
        if "resolved" in said or "no_change" in said:
            statements.try_remedy(draft, prompt, worked="resolved" in said)
        elif (
            said.isdisjoint(_NOT_ACCEPTING)
            and "correction" not in reply.signs
            and "unable" not in prompt.signs
        ):
            statements.confirm_read_back(draft, prompt)
        if draft.notes.disputes and not reply.objects and not prompt.signs & {"dispute", "doubt", "no"}:
            # The facilitator has replied to an objection, and it was not pressed.
            statements.settle(draft, lambda dispute: dispute.turn < draft.turn - 1)

    def _hear_sentences(
        self, prompt: Utterance, reply: Utterance, hearing: Hearing, before: list[Note]
    ) -> list[Note]:
        draft, to_a_facilitator, own = self._draft, prompt.words > 0, statements.asks_about_them(prompt)
        heard: list[Note] = []
        for sentence, cues in _ends(list(zip(reply.sentences, hearing.by_sentence, strict=True))):
            if len(sentence.terms) < SUBSTANTIAL - sentence.asks or not cues.isdisjoint(_ABOUT_THE_TALK):
                continue
            if sentence.asks or "not_knowing" in sentence.signs:
                alone = not to_a_facilitator and (draft.turn > 1 or bool(draft.speaker))
                questions.ask(draft, sentence, material=alone or not sentence.asks)
            elif "closing" not in cues and "no_change" not in cues:
                if "hedge" not in sentence.signs:
                    questions.answer_others(draft, sentence.terms, direct=not to_a_facilitator)
                heard.append(statements.state(draft, sentence, cues, before, own=own and not heard))
        return heard

    def _hear_without_a_statement(
        self, prompt: Utterance, reply: Utterance, text: TextFeatures, heard: list[Note]
    ) -> None:
        """A pasted log, and a reply that means something only beside its question."""
        draft = self._draft
        if output := reply.pasted:
            terms = frozenset(output.terms)
            statements.observe(
                draft, output.last_line, terms, "pasted output", output.terms[0], status="supported"
            )
        elif heard or not reply.sentences:
            return
        elif not prompt.words:
            if text.yes_or_no or text.terms:
                questions.answer_others(draft, text.terms, direct=not text.questions)
        elif (prompt.questions or "request" in prompt.signs) and prompt.terms and not text.questions:
            statements.short_answer(draft, prompt, reply, text)

    def _let_go(self, before: int) -> None:
        questions.let_go(self._draft, before)
        if self._draft.notes.disputes:
            statements.settle(self._draft, lambda dispute: dispute.turn < before)


def _ends(each: list[Any]) -> list[Any]:
    return each if len(each) <= _SENTENCES else each[: _SENTENCES // 2] + each[-_SENTENCES // 2 :]
