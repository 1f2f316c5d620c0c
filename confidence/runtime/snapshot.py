"""A conversation's state, and the JSON in which it is saved."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, is_dataclass
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from ..assessment.tracking.memory import Memory
from ..errors import InputError
from ..readers.pairing import ReaderMemory
from ..rulebase.history import History

FORMAT = 1


@dataclass(slots=True)
class SessionState:
    format: int
    id: str
    memory: Memory = field(default_factory=Memory)
    reader: ReaderMemory = field(default_factory=ReaderMemory)
    history: History = field(default_factory=History)
    selected: str | None = None  # the behaviour of the last decision


def plain(value: Any) -> Any:
    """For `json.dumps(default=...)`. Sets are sorted, so the same state is always the same text."""
    if isinstance(value, frozenset):
        return sorted(value)
    if is_dataclass(value):
        return {name: getattr(value, name) for name in value.__slots__}  # type: ignore[union-attr]
    raise TypeError(type(value))


def to_json(saved: SessionState) -> str:
    return json.dumps(saved, default=plain, separators=(",", ":"))


@cache
def _adapter() -> TypeAdapter[SessionState]:
    return TypeAdapter(SessionState)


def from_json(text: str | bytes) -> SessionState:
    try:
        data = json.loads(text)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"this is not a saved conversation: {error}") from None
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"this conversation was saved in format {version}, and this version reads up to format {FORMAT}. "
            "Upgrade confidence-engine."
        )
    if version != FORMAT or not data.keys() >= set(SessionState.__slots__):
        raise InputError("this is not a saved conversation: pass the text that to_json() gave")
    try:
        return _adapter().validate_python(data)
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        raise InputError(f"the saved conversation is damaged: {first['msg'].lower()}", first["loc"]) from None
