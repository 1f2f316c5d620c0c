"""Whether a saved state's parts agree with each other. One whose parts do not would fail at a later turn."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ..assessment.tracking.memory import Memory
from ..domain.narrative import parse_turn
from ..domain.vectors import is_packed
from ..domain.vocabulary import ASSESSED, DIMENSIONS, UNDETERMINED
from ..errors import InputError, KeyPath
from ..readers.memory import ReaderMemory
from ..rulebase.history import History
from ..rulebase.state import BEFORE_THE_START
from ..support import limits
from ..support.wording import clipped
from .state import SessionState

_Faults = Iterator[tuple[str, KeyPath]]
_CHANGES = {
    "findings": ("facts", "insights", "syntheses", "firmed", "setbacks", "withdrawn"),
    "unknowns": ("opened", "reopened", "closed", "sharpened"),
    "contradictions": ("clashes", "reconciled"),
}


def damaged(cause: str, path: KeyPath = ()) -> InputError:
    return InputError(f"the saved conversation is damaged: {cause}", path)


def check(state: SessionState) -> None:
    for cause, path in (*_memory(state.memory), *_reader(state.reader), *_history(state.history)):
        raise damaged(cause, path)


def _memory(memory: Memory) -> _Faults:
    for kind, changes in _CHANGES.items():
        held: Mapping[str, Any] = getattr(memory.record, kind)
        for id, item in held.items():
            if item.id != id:
                yield f"'{clipped(item.id)}' is kept under another id", ("memory", "record", kind, id)
        for index, seen in enumerate(memory.recent):
            for id in [id for change in changes for id in getattr(seen.changes, change) if id not in held]:
                yield f"'{clipped(id)}' is not among its {kind}", ("memory", "recent", index)
    for index, seen in enumerate(memory.recent):
        if not all(map(is_packed, filter(None, (seen.text.vector, seen.text.prompt_vector)))):
            yield "a turn's vector cannot be read", ("memory", "recent", index)
    numbers = [seen.turn for seen in memory.recent]
    first = memory.turn - len(numbers) + 1
    if not 0 <= memory.turn <= limits.TURNS or numbers != list(range(max(first, 1), memory.turn + 1)):
        yield "its turns are not numbered in order", ("memory", "turn")
    if memory.phase.value not in DIMENSIONS["phase"]:
        yield f"'{clipped(memory.phase.value)}' is not a phase", ("memory", "phase")


def _reader(memory: ReaderMemory) -> _Faults:
    notes = memory.notes
    held = {
        "question": "".join(memory.held[-1:]),
        "delivered": memory.behaviour,
        "at": memory.at,
        "tokens": memory.tokens,
        "findings": [{"id": note.id} for note in (*notes.statements, *notes.questions, *notes.disputes)],
    }
    items = {kind: [*each.values()] for kind, each in memory.items.items()}
    for keys in (memory.stated, items, held):
        try:
            if parse_turn(keys).model_fields_set != keys.keys():
                yield "it holds turn keys that are misspelt", ("reader",)
        except InputError as error:
            yield str(error), ("reader",)


def _history(history: History) -> _Faults:
    for fact, value in (*history.values.items(), *history.previous.items()):
        if fact in ASSESSED and value not in (*ASSESSED[fact], UNDETERMINED):
            yield f"'{clipped(str(value))}' is not a value of '{clipped(fact)}'", ("history",)
    for fact, held in history.last_held.items():
        if BEFORE_THE_START not in held:
            yield f"the past of '{clipped(fact)}' has no start", ("history", "last_held")
