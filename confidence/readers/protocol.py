"""What a reader is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from ..domain.declarations import Tool
from ..domain.narrative import Turn
from ..domain.narrative import keys_of as keys_of
from ..domain.text import ReadTurn
from ..language.cues.custom.hearer import CustomCues
from .memory import ReaderMemory

ITEMS = ("findings", "unknowns", "contradictions")
SPOKEN = ("question", "answer", "speaker", "tool", "failed", "attachments")  # who said what


class Reader(Protocol):
    """A host's own reader. One object serves every conversation, from any thread."""

    def read(self, turn: Turn, memory: dict[str, Any]) -> Turn | Mapping[str, Any] | None:
        """The turn keys, such as `findings` or `facts`, that it finds in the question and answer of `turn`.

        `memory` starts empty, may be filled with JSON data, and is saved with the conversation.
        """


@dataclass(slots=True)
class Exchange:
    """A question and its answer, before they are read."""

    number: int
    turn: Turn  # as a host gave it, or what messages were paired into
    from_messages: bool = False
    narration: str = ""  # what an agent said beside its call
    stated: dict[str, Any] = field(default_factory=dict)  # the turn keys that its messages carried
    goal: str = ""  # the conversation's, before this turn
    warnings: list[str] = field(default_factory=list)  # what its messages held that was not read
    tool: Tool | None = None  # what the rules declare of the tool that answered
    cues: CustomCues | None = None  # those that the rules declare


class TurnReader(Protocol):
    """The readers of this package. A host's own is wrapped in one."""

    name: str

    def read(self, exchange: Exchange, memory: ReaderMemory) -> ReadTurn:
        """It does not raise, so that a turn is never half taken. What goes wrong is put in `warnings`."""


def overlaid(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    """Turn keys merged: items by id, facts by name, and anything else replaced."""
    merged = below | above
    if "facts" in below and "facts" in above:
        merged["facts"] = below["facts"] | above["facts"]
    for kind in ITEMS:
        if kind in below and kind in above:
            items = {item["id"]: item for item in below[kind]}
            for item in above[kind]:
                items[item["id"]] = items.get(item["id"], {}) | item
            merged[kind] = list(items.values())
    return merged
