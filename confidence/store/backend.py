"""An open store, as this package's front ends share it: `Store`, the service, MCP and experiments.

Its answers keep decisions as the JSON that was stored, which most front ends pass on as it is.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from ..errors import InputError
from ..messages.parse import as_list
from ..messages.transcript import parse_each, turns_in
from . import erasure, payloads
from .database import Database
from .hooks import StoreHooks
from .payloads import count, stored_id
from .queries import Queries
from .tables import conversations
from .writer import Answer, Writer

Given = Mapping[str, Any] | None  # a conversation's `unit`, and the name of its `rules`


class Backend:
    def __init__(self, db: str | os.PathLike[str], hooks: StoreHooks, *, create: bool = True):
        self.hooks = hooks
        self.database = Database(db, create=create)
        self.queries = Queries(self.database)
        self._writer = Writer(self.database, hooks)

    def open(self, id: object, goal: object, facts: object, given: Given = None) -> Answer:
        return self._writer.open(stored_id(id), payloads.opening(goal, facts), given or {})

    def add_turn(self, id: object, number: object, turn: Any, given: Given = None) -> Answer:
        return self._writer.turn(stored_id(id), count(number, "turn", 1), payloads.of_turn(turn), given or {})

    def add_messages(
        self,
        id: object,
        offset: object,
        messages: object,
        goal: object = None,
        facts: object = None,
        given: Given = None,
        *,
        replace: bool = False,
        most_turns: int | None = None,
    ) -> Answer:
        if not isinstance(replace, bool):
            raise InputError("must be true or false", ("replace",))
        known, start = stored_id(id), count(offset, "offset", 0)
        opening = payloads.opening(goal, facts)
        try:
            checked = parse_each(as_list(messages), payloads.of_message)
        except InputError as error:
            raise error.under("messages") from None
        if most_turns and turns_in([each.step for each in checked]) > most_turns:
            cause = f"are over the limit of {most_turns:,} turns a request. Send them in parts, with `offset`"
            raise InputError(cause, ("messages",))
        return self._writer.messages(known, start, checked, opening, given or {}, replace)

    def peek(self, id: object, turn: Any) -> dict[str, Any]:
        return self._writer.peek(stored_id(id), payloads.checked_turn(turn))

    def delete(self, id: str) -> bool:
        return bool(erasure.erase(self.database, [conversations.c.id == id], self._writer.cache.take))

    def erase(self, filters: Mapping[str, object]) -> int:
        return erasure.erase(
            self.database, erasure.filters(filters), self._writer.cache.take, of_a_unit="unit" in filters
        )

    def close(self) -> None:
        self.database.close()
