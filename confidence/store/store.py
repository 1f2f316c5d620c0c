"""The store as hosts use it. SQLAlchemy is loaded only when one is opened."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING, Any, Self

from ..domain.decision import Decision
from ..domain.narrative import FactValue, Turn
from ..errors import InputError
from ..runtime.facilitator import Facilitator
from ..support import extras
from ..support.threads import in_thread
from . import payloads
from .errors import NotFoundError
from .hooks import StoreHooks
from .payloads import count, stored_id

if TYPE_CHECKING:
    from .writer import Answer

DEFAULT = "confidence.db"
LONGEST_PAGE = 1000
_ANY: Any = ...  # not None, which a host might pass by mistake for a user whom it failed to look up


class Store:
    """Conversations in a database. Any number of threads and processes may share one.

    `db` is a SQLite file, made if it is missing (unless `create` is false), or a `postgresql://` URL,
    or PostgreSQL's `host=... dbname=...`.
    Every call that adds to a conversation has reached the disk when it returns, and is safe to repeat.
    """

    def __init__(
        self,
        db: str | os.PathLike[str] = DEFAULT,
        facilitator: Facilitator | StoreHooks | None = None,
        *,
        create: bool = True,
    ):
        extras.require("server", "sqlalchemy", "alembic")
        from .backend import Backend

        if not isinstance(facilitator, Facilitator | StoreHooks | None):
            raise InputError("must be a Facilitator", ("facilitator",))
        hooks = (
            facilitator if isinstance(facilitator, StoreHooks) else StoreHooks(facilitator or Facilitator())
        )
        self._backend = Backend(db, hooks, create=create)

    def step(
        self, id: str | int, number: int, turn: Turn | Mapping[str, Any], *, unit: str | int | None = None
    ) -> Decision:
        """Take turn `number`, counting from 1, and decide.

        A repeat gets the stored decision. Other content under a stored number, or a gap, is a ConflictError.
        `unit` says whose the conversation is, such as a user's id, by which it can be listed and erased.
        """
        return _decisions(self._backend.add_turn(id, number, turn, {"unit": unit}))[0]

    def feed(
        self,
        id: str | int,
        offset: int,
        messages: Iterable[Any],
        *,
        goal: str | None = None,
        facts: Mapping[str, FactValue] | None = None,
        unit: str | int | None = None,
        replace: bool = False,
    ) -> list[Decision]:
        """Take chat messages, and give a decision for each turn that they end.

        `offset` is how many messages come before these, so 0 goes with the whole history. Those that are
        already stored must be the same, and get their stored decisions. With `replace` they may differ, and
        what was stored from the first difference on gives way.
        """
        return _decisions(
            self._backend.add_messages(id, offset, messages, goal, facts, {"unit": unit}, replace=replace)
        )

    def peek(self, id: str | int, turn: Turn | Mapping[str, Any]) -> Decision:
        """The decision that a turn would get, as `Conversation.peek` gives it. Nothing is stored."""
        return payloads.decision_from(self._backend.peek(id, turn))

    async def apeek(self, id: str | int, turn: Turn | Mapping[str, Any]) -> Decision:
        return await in_thread(self.peek, id, turn)

    async def astep(
        self, id: str | int, number: int, turn: Turn | Mapping[str, Any], *, unit: str | int | None = None
    ) -> Decision:
        return await in_thread(self.step, id, number, turn, unit=unit)

    async def afeed(
        self,
        id: str | int,
        offset: int,
        messages: Iterable[Any],
        *,
        goal: str | None = None,
        facts: Mapping[str, FactValue] | None = None,
        unit: str | int | None = None,
        replace: bool = False,
    ) -> list[Decision]:
        return await in_thread(
            self.feed, id, offset, messages, goal=goal, facts=facts, unit=unit, replace=replace
        )

    def get(self, id: str | int, *, after: int = 0, limit: int | None = None) -> dict[str, Any]:
        """A conversation as plain data, with its `turns` and `decisions` from the one after `after`."""
        most = None if limit is None else count(limit, "limit", 1)
        pieces = self._backend.queries.conversation(stored_id(id), count(after, "after", 0), most)
        return dict(json.loads("".join(pieces)))

    def conversations(
        self, *, after: str | None = None, limit: int = 100, unit: str | int = _ANY, before: date | str = _ANY
    ) -> dict[str, Any]:
        """A page of `conversations`, newest first. Pass its `next` as `after` for the one that follows."""
        return self._backend.queries.listing(
            after, count(limit, "limit", 1, LONGEST_PAGE), _given(unit, before)
        )

    def delete(self, id: str | int) -> bool:
        """Remove a conversation and all that was said in it, and say whether there was one."""
        return self._backend.delete(stored_id(id))

    def erase(self, *, unit: str | int = _ANY, before: date | str = _ANY) -> int:
        """Remove the conversations of a `unit`, or last added to `before` a time, and say how many.

        With both, only those that match both go. With neither, or with None or empty text, it is refused.
        """
        return self._backend.erase(_given(unit, before))

    def explain(self, id: str | int, number: int, *, why_not: str | None = None) -> dict[str, Any]:
        """Work a past decision out again under the rules that made it, and say how it came about."""
        from .audit import explain

        return explain(self._backend.database, stored_id(id), count(number, "turn", 1), why_not)

    def rules(self, revision: str) -> str:
        """The rules behind a decision's `rules_revision`, as a rule file that extends nothing."""
        return self._backend.queries.rules(str(revision))

    def export(self, ids: Iterable[str | int] | None = None, *, decisions: bool = False) -> Iterator[str]:
        """Each conversation as a line of JSON that `confidence run` reads. By default all, oldest first."""
        if ids is not None:
            for id in [ids] if isinstance(ids, str | int) else ids:
                yield self._backend.queries.exported(stored_id(id), decisions)
            return
        for id in self._backend.queries.ids():
            with suppress(NotFoundError):  # it was deleted meanwhile
                yield self._backend.queries.exported(id, decisions)

    def close(self) -> None:
        self._backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _given(unit: object, before: object) -> dict[str, object]:
    return {key: value for key, value in (("unit", unit), ("before", before)) if value is not _ANY}


def _decisions(answer: Answer) -> list[Decision]:
    return [payloads.decision_from_text(text) for text in answer.texts]
