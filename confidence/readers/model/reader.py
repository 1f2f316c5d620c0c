"""The `llm` reader. Where the model fails on a turn, the text reader stands in until the model is back."""

from __future__ import annotations

from typing import Any

from ...domain.text import ReadTurn
from ...errors import InputError
from ...graph.narrate import narrate
from ...graph.query import validate_graph_references
from ...llm import ModelError, Provider
from ...llm.provider import LASTING, OUTAGES
from ...llm.settings import given_provider
from ...support.wording import suggest
from ..memory import Notes, ReaderMemory
from ..protocol import ITEMS, Exchange, keys_of, overlaid
from ..text import TextReader
from .builder import GraphBuilder
from .prompts import DEFAULT_PROMPT_VERSION, PROMPT_VERSIONS
from .record import GraphHistory, Record

_SAVED = {"case", "narrated"}  # all that the next turn needs. Only an archive keeps every reply.
_DAMAGED = "What the llm reader had saved is damaged, or from a later version, so its graph starts again."


class ModelReader:
    name = "llm"

    def __init__(
        self,
        model: str | None = None,
        url: str | None = None,
        provider: Provider | str | None = None,
        timeout: float | None = None,
        prompt_version: str = DEFAULT_PROMPT_VERSION,
    ):
        if not isinstance(prompt_version, str) or prompt_version not in PROMPT_VERSIONS:
            raise InputError(f"is not a known version. {suggest('', PROMPT_VERSIONS)}", ("prompt_version",))
        self._version = prompt_version  # for a new conversation: one in progress keeps its own
        self.provider = given_provider(model, url, provider, timeout)
        self._seconds = timeout and float(timeout)
        self._text = TextReader()

    def read(self, exchange: Exchange, memory: ReaderMemory) -> ReadTurn:
        saved = memory.own.get(self.name)
        history = _restored(saved) if saved is not None else None
        builder = GraphBuilder(history or _begun(self._version), self.provider, self._seconds)
        if saved is not None and history is None:
            builder.warnings.append(_DAMAGED)
        if error := _take(exchange, builder):
            read = self._text.read(exchange, memory)
            read.warnings.append(f"The model did not read this turn, so its words alone were used: {error}")
            read.by_mishap = error.code not in LASTING
            read.outage = error if error.code in OUTAGES else None
        else:
            changes = keys_of(narrate(builder.graph, builder.history.narrated or builder.graph))
            builder.history.narrated = None
            read = self._text.read_with(overlaid(retired(memory), changes), exchange, memory)
        read.warnings += builder.warnings
        memory.own[self.name] = builder.history.model_dump(mode="json", by_alias=True, include=_SAVED)
        return read


def _take(exchange: Exchange, builder: GraphBuilder) -> ModelError | None:
    turn, answer = exchange.turn, exchange.turn.answer or ""
    builder.set_goal(turn.goal or exchange.stated.get("goal") or exchange.goal)
    evidence = builder.note(answer, turn.question, turn.speaker, tool=bool(turn.tool))
    # A host's own turn is narrative already, unless it is only words.
    evidence.read = not answer.strip() or any(getattr(turn, kind) for kind in ITEMS)
    return None if evidence.read else builder.read()


def _begun(version: str) -> GraphHistory:
    return GraphHistory(case=Record(id="", prompt_version=version))


def _restored(saved: dict[str, Any]) -> GraphHistory | None:
    try:
        history = GraphHistory.model_validate(saved)
    except ValueError:
        return None
    broken = any(
        graph and validate_graph_references(graph) for graph in (history.case.graph, history.narrated)
    )
    return None if broken or history.case.prompt_version not in PROMPT_VERSIONS else history


def retired(memory: ReaderMemory) -> dict[str, Any]:
    """Closes the text reader's open guesses, which would otherwise hold the conversation open for ever."""
    notes, memory.notes = memory.notes, Notes()
    return {
        "unknowns": [{"id": note.id, "status": "dropped", "inferred": True} for note in notes.questions],
        "contradictions": [
            {"id": note.id, "status": "resolved", "inferred": True} for note in notes.disputes
        ],
    }
