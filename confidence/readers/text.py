"""The `text` reader. With no model, it measures every turn and guesses the items of messages."""

from __future__ import annotations

from typing import Any

from ..domain.narrative import Turn
from ..domain.text import ReadTurn, TextFeatures
from ..language import sentences
from ..language.cues import builtin
from ..language.cues.custom import extension
from ..language.cues.custom.hearer import CustomCues
from ..language.cues.custom.similarity import Embed
from ..support.wording import normalise_name
from . import features, report_tool, tool_steps
from .heuristic.guesser import ItemGuesser
from .memory import ReaderMemory
from .protocol import ITEMS, Exchange, keys_of, overlaid

_Heard = dict[str, str]  # cues, each with the words that gave it


class TextReader:
    name = "text"

    def __init__(self) -> None:
        self.embed: Embed | None = None  # the `meaning` reader's, for cues that are taught by example

    def read(self, exchange: Exchange, memory: ReaderMemory) -> ReadTurn:
        return self.read_with({}, exchange, memory)

    def read_with(self, found: dict[str, Any], exchange: Exchange, memory: ReaderMemory) -> ReadTurn:
        """`found` holds another reader's turn keys. Its items replace guesses; what a host states wins."""
        turn, tool, notes = exchange.turn, features.by_tool(exchange.turn), memory.notes
        warnings: list[str] = []
        if tool and (report := report_tool.reported(turn, warnings)):
            found, notes.agent_reports = overlaid(_marked(found), _marked(report)), True
        guessing = (
            exchange.from_messages and found.keys().isdisjoint(ITEMS) and not (tool and notes.agent_reports)
        )
        guesser = ItemGuesser(notes, exchange.number)
        taught = (
            exchange.cues.hear(spoken_in(turn, exchange.narration, tool=tool), self.embed)
            if exchange.cues
            else {}
        )
        given = _given_cues(turn, found, exchange.stated) if turn.said or found or exchange.stated else {}
        text, heard = (_read_result if tool else _read_reply)(
            exchange, taught, given, guesser if guessing else None
        )
        text.times_said = tool_steps.times_said(exchange.narration if tool else turn.question)
        if exchange.from_messages:
            turn = _completed(exchange, found, guesser, inferred=guessing)
        elif found:
            turn = Turn.model_validate(overlaid(_marked(found), _marked(keys_of(turn))))
        return ReadTurn(turn, text, tool, warnings, heard=heard, narration=exchange.narration)


def _read_result(
    exchange: Exchange, taught: _Heard, given: _Heard, guesser: ItemGuesser | None
) -> tuple[TextFeatures, _Heard]:
    turn, heard = exchange.turn, taught | given
    text = tool_steps.of_result(turn, exchange.tool)
    text.said = frozenset(heard)
    if guesser:
        guesser.read_result(sentences.read(exchange.narration), turn.answer or "", turn.speaker or "", text)
    return text, heard


def _read_reply(
    exchange: Exchange, taught: _Heard, given: _Heard, guesser: ItemGuesser | None
) -> tuple[TextFeatures, _Heard]:
    turn = exchange.turn
    prompt, answer = sentences.read(turn.question, facilitator=True), sentences.read(turn.answer)
    hearing = builtin.hear(answer, prompt)
    if exchange.cues and (own := exchange.cues.by_speaker.get("user")):
        answer = extension.take_exceptions(own, turn.answer or "", answer, hearing)
    if taught:
        answer = extension.join(taught, answer, hearing)
    hearing.heard.update(given)
    text = features.of_reply(turn, prompt, answer, hearing)
    if guesser:
        guesser.read_reply(prompt, answer, hearing, text, turn.answer or "", turn.speaker or "")
    return text, hearing.heard


def excepted(turn: Turn, cues: CustomCues) -> set[str]:
    """The built-in cues that a user's reply would have, but for the author's `not_examples`."""
    if not (own := cues.by_speaker.get("user")) or not own.with_exceptions:
        return set()
    answer = sentences.read(turn.answer)
    hearing = builtin.hear(answer, sentences.read(turn.question, facilitator=True))
    before = set(hearing.heard)
    extension.take_exceptions(own, turn.answer or "", answer, hearing)
    return before - hearing.heard.keys()


def _given_cues(turn: Turn, found: dict[str, Any], stated: dict[str, Any]) -> _Heard:
    """Those that a host or its own reader names. No words gave them."""
    cues = [*(turn.said or ()), *found.get("said", ()), *stated.get("said", ())]
    return dict.fromkeys(map(normalise_name, cues), "")


def _completed(exchange: Exchange, found: dict[str, Any], guesser: ItemGuesser, *, inferred: bool) -> Turn:
    """The turn that messages were paired into, with the guesses and then all that was stated laid over it."""
    values = vars(exchange.turn)
    keys = {key: values[key] for key in exchange.turn.model_fields_set if values[key] is not None}
    keys["inferred"] = inferred
    if not (found or exchange.stated):  # as in plain chat
        return Turn.model_validate(keys | guesser.finish())
    stated = overlaid(_marked(found), _marked(exchange.stated))
    guesser.defer_to(stated.get("findings", ()))
    return Turn.model_validate(overlaid(keys | guesser.finish(), stated))


def spoken_in(turn: Turn, narration: str, *, tool: bool) -> dict[str, str]:
    """A turn's words, by who said them. A call is not something that the assistant says."""
    if tool:
        return {"assistant": narration, "tool": turn.answer or ""}
    return {"assistant": turn.question or "", "user": turn.answer or ""}


def _marked(keys: dict[str, Any]) -> dict[str, Any]:
    """Each item says for itself whether it is a guess, as it is about to stand beside others."""
    inferred = bool(keys.get("inferred"))
    return keys | {
        kind: [{"inferred": inferred, **item} for item in keys[kind]] for kind in ITEMS if kind in keys
    }
