"""Measures one turn's words. It is the same whether they came as messages or in a host's own turn."""

from __future__ import annotations

from ..domain.narrative import Turn
from ..domain.text import TextFeatures
from ..domain.vocabulary import NO_ANSWER
from ..language import tool_output
from ..language.sentences import Utterance
from ..language.words import LONGEST_WORD, fingerprint, words
from ..support.wording import normalise_name

_TEMPLATE_WORDS = 40  # a longer question is not a form being filled in
_STATEMENT_TERMS = 3  # a sentence with fewer is not what a message ends on
_TAKEN_UP = 2  # the question's terms in an answer that is fully to the point


def by_tool(turn: Turn) -> bool:
    if turn.tool is not None:
        return turn.tool
    return normalise_name(turn.speaker or "") == "tool" or tool_output.is_call(turn.question)


def of_result(turn: Turn) -> TextFeatures:
    """Tools are exact, so one changed character is a new result and words are not compared."""
    result = tool_output.mask_volatile(turn.answer or "")
    failure = fingerprint(result) if tool_output.failed(result) else ""
    return TextFeatures(exchange=fingerprint(f"{turn.question}\0{result}"), failure=failure)


def of_reply(turn: Turn, prompt: Utterance, answer: Utterance) -> TextFeatures:
    statements = (each.terms for each in reversed(answer.sentences) if not each.asks)
    text = TextFeatures(
        terms=answer.terms,
        ending=next((terms for terms in statements if len(terms) >= _STATEMENT_TERMS), frozenset()),
        words=answer.words,
        questions=answer.questions,
        cues=answer.cues,
        yes_or_no=answer.yes_or_no,
        responsive=_responsiveness(prompt, answer),
        prompt=prompt.terms,
        prompt_words=prompt.words,
        prompt_questions=prompt.questions,
    )
    if "new_topic" in answer.cues:
        text.topic_shifts = sum(["new_topic" in sentence.cues for sentence in answer.sentences])
    if 0 < prompt.words <= _TEMPLATE_WORDS:
        text.prompt_frame = frozenset([word[:LONGEST_WORD] for word in words(turn.question or "")])
    if answer.words or prompt.words:
        # Between people, times and ids are content, so nothing is masked.
        text.exchange = fingerprint(f"{turn.question}\0{(turn.answer or '').lower()}")
    return text


def _responsiveness(prompt: Utterance, answer: Utterance) -> float | None:
    """Taking up the question's words shows an answer. Not doing so shows nothing: people use others."""
    if not prompt.words or not answer.words:
        return None
    if answer.cues & NO_ANSWER or "new_topic" in answer.sentences[0].cues:
        return 0.0
    if answer.yes_or_no and prompt.questions:
        return 1.0
    taken_up = len(prompt.terms & answer.terms)
    return min(1.0, taken_up / min(len(prompt.terms), _TAKEN_UP)) if taken_up else None
