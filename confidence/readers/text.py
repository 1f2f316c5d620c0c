"""The `text` reader. With no model, it measures every turn and guesses the items of messages."""

from __future__ import annotations

from typing import Any

from ..domain.narrative import Turn
from ..domain.text import ReadTurn
from ..language import sentences
from ..language.cues import builtin
from ..language.cues.custom import extension
from ..language.cues.custom.similarity import Embed
from ..support.wording import normalise_name
from . import features, report_tool, tool_steps
from .heuristic.guesser import ItemGuesser
from .memory import ReaderMemory
from .protocol import ITEMS, Exchange, keys_of, overlaid


class TextReader:
    name = "text"

    def __init__(self) -> None:
        self.embed: Embed | None = None  # the `meaning` reader's, for cues that are taught by example

    def read(self, exchange: Exchange, memory: ReaderMemory) -> ReadTurn:
        return self.read_with({}, exchange, memory)

    def read_with(self, found: dict[str, Any], exchange: Exchange, memory: ReaderMemory) -> ReadTurn:
        """`found` holds another reader's turn keys. Its items replace guesses; what a host states wins."""
        turn, tool = exchange.turn, features.by_tool(exchange.turn)
        warnings: list[str] = []
        if tool and (report := report_tool.reported(turn, warnings)):
            found, memory.notes.agent_reports = overlaid(_marked(found), _marked(report)), True
        guessing = exchange.from_messages and found.keys().isdisjoint(ITEMS)
        taught = (
            exchange.cues.hear(spoken_in(turn, exchange.narration, tool=tool), self.embed)
            if exchange.cues
            else {}
        )
        guessing = guessing and not (tool and memory.notes.agent_reports)
        guesser = ItemGuesser(memory.notes, exchange.number)
        stated_cues = [*(turn.said or ()), *found.get("said", ()), *exchange.stated.get("said", ())]
        stated_cues = list(map(normalise_name, stated_cues))
        if tool:
            text, heard = tool_steps.of_result(turn, exchange.tool), taught | dict.fromkeys(stated_cues, "")
            text.said = frozenset(heard)
            if guessing:
                narration = sentences.read(exchange.narration)
                guesser.read_result(narration, turn.answer or "", turn.speaker or "", text)
        else:
            prompt, answer = sentences.read(turn.question, facilitator=True), sentences.read(turn.answer)
            hearing = builtin.hear(answer, prompt)
            answer = extension.join(taught, answer, hearing) if taught else answer
            hearing.heard = heard = hearing.heard | dict.fromkeys(stated_cues, "")
            text = features.of_reply(turn, prompt, answer, hearing)
            if guessing:
                guesser.read_reply(prompt, answer, hearing, text, turn.answer or "", turn.speaker or "")
        text.times_said = tool_steps.times_said(exchange.narration if tool else turn.question)
        if exchange.from_messages:
            stated = overlaid(_marked(found), _marked(exchange.stated))
            guesser.defer_to(stated.get("findings", ()))
            paired = {key: value for key, value in vars(turn).items() if value is not None}
            turn = Turn.model_validate(overlaid(paired | {"inferred": guessing} | guesser.finish(), stated))
        elif found:
            turn = Turn.model_validate(overlaid(_marked(found), _marked(keys_of(turn))))
        return ReadTurn(turn, text, tool, warnings, heard=heard, narration=exchange.narration)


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
