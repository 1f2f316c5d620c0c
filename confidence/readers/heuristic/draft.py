"""The items that are being guessed for one turn."""

from __future__ import annotations

from typing import Any

from ..memory import Notes

PATIENCE = 5  # turns after which an unmentioned question or dispute is let go
SAME = 0.8  # the overlap at which two sentences say the same thing
SUBSTANTIAL = 2  # the terms that a sentence needs to state anything
QUOTED = 240  # the characters of an item's text


class Draft:
    def __init__(self, notes: Notes, turn: int):
        self.notes = notes
        self.turn = turn
        self.speaker = ""
        self._items: dict[str, dict[str, dict[str, Any]]] = {}
        self._made = 0

    def new_id(self, letter: str) -> str:
        self._made += 1
        return f"~{letter}{self.turn}.{self._made}"

    def set(self, group: str, id: str, **fields: Any) -> None:
        self._items.setdefault(group, {}).setdefault(id, {"id": id}).update(fields)

    def items(self) -> dict[str, Any]:
        return {group: list(items.values()) for group, items in self._items.items()}
