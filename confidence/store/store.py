"""The store's public face. SQLAlchemy is loaded only when one is opened."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self

from ..domain.decision import Decision
from ..domain.narrative import FactValue, Turn
from ..errors import InputError
from ..messages.transcript import parse_each
from ..runtime.facilitator import Facilitator
from ..support import extras
from ..support.threads import in_thread
from . import payloads
from .errors import NotFoundError
from .hooks import StoreHooks
from .payloads import count
from .payloads import stored_id as stored_id

if TYPE_CHECKING:
    from .database import Database
    from .queries import Queries
    from .writer import Answer

DEFAULT = "confidence.db"
LONGEST_PAGE = 1000


class Store:
    """Conversations in a database. Any number of threads and processes may share one.

    `db` is a SQLite file, made if it is missing (unless `create` is false), or a `postgresql://` URL.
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
        from .database import Database
        from .queries import Queries
        from .writer import Writer

        if not isinstance(facilitator, Facilitator | StoreHooks | None):
            raise InputError("must be a Facilitator", ("facilitator",))
        self._hooks = (
            facilitator if isinstance(facilitator, StoreHooks) else StoreHooks(facilitator or Facilitator())
        )
        self._database = Database(db, create=create)
        self._writer = Writer(self._database, self._hooks)
        self._queries = Queries(self._database)

    def step(self, id: str | int, number: int, turn: Turn | Mapping[str, Any]) -> Decision:
        """Take turn `number`, counting from 1, and decide.

        A repeat gets the stored decision. Other content under a stored number, or a gap, is a ConflictError.
        """
        return _decisions(add_turn(self, id, number, turn))[0]

    def feed(
        self,
        id: str | int,
        offset: int,
        messages: Iterable[Any],
        *,
        goal: str | None = None,
        facts: Mapping[str, FactValue] | None = None,
    ) -> list[Decision]:
        """Take chat messages, and give a decision for each turn that they end.

        `offset` is how many messages come before these, so 0 goes with the whole history. Those that are
        already stored must be the same, and get their stored decisions.
        """
        return _decisions(add_messages(self, id, offset, messages, goal, facts))

    async def astep(self, id: str | int, number: int, turn: Turn | Mapping[str, Any]) -> Decision:
        return await in_thread(self.step, id, number, turn)

    async def afeed(
        self,
        id: str | int,
        offset: int,
        messages: Iterable[Any],
        *,
        goal: str | None = None,
        facts: Mapping[str, FactValue] | None = None,
    ) -> list[Decision]:
        return await in_thread(self.feed, id, offset, messages, goal=goal, facts=facts)

    def get(self, id: str | int, *, after: int = 0, limit: int | None = None) -> dict[str, Any]:
        """A conversation as plain data, with its `turns` and `decisions` from the one after `after`."""
        most = None if limit is None else count(limit, "limit", 1)
        return dict(json.loads(self._queries.conversation(stored_id(id), count(after, "after", 0), most)))

    def conversations(self, *, after: str | None = None, limit: int = 100) -> dict[str, Any]:
        """A page of `conversations`, newest first. Pass its `next` as `after` for the one that follows."""
        return self._queries.listing(after, count(limit, "limit", 1, LONGEST_PAGE))

    def delete(self, id: str | int) -> bool:
        """Remove a conversation and all that was said in it, and say whether there was one."""
        known = stored_id(id)
        self._writer.recent.take(known)
        return self._queries.delete(known)

    def explain(self, id: str | int, number: int, *, why_not: str | None = None) -> dict[str, Any]:
        """Work a past decision out again under the rules of its day, and say how it came about."""
        from .audit import explain

        return explain(self._database, stored_id(id), count(number, "turn", 1), why_not)

    def rules(self, revision: str) -> str:
        """The rules behind a decision's `rules_revision`, as a rule file that extends nothing."""
        return self._queries.rules(str(revision))

    def export(self, ids: Iterable[str | int] | None = None, *, decisions: bool = False) -> Iterator[str]:
        """Each conversation as a line of JSON that `confidence run` reads. By default all, oldest first."""
        if ids is not None:
            for id in [ids] if isinstance(ids, str | int) else ids:
                yield self._queries.exported(stored_id(id), decisions)
            return
        for id in self._queries.ids():
            with suppress(NotFoundError):  # it was deleted meanwhile
                yield self._queries.exported(id, decisions)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


# What follows is for this package's own front ends, which pass stored JSON on as it is.


def add_turn(
    store: Store, id: object, number: object, turn: Any, given: Mapping[str, Any] | None = None
) -> Answer:
    return store._writer.turn(stored_id(id), count(number, "turn", 1), payloads.of_turn(turn), given or {})


def add_messages(
    store: Store,
    id: object,
    offset: object,
    messages: object,
    goal: object = None,
    facts: object = None,
    given: Mapping[str, Any] | None = None,
) -> Answer:
    known, start = stored_id(id), count(offset, "offset", 0)
    opening = payloads.opening(goal, facts)
    try:
        checked = parse_each([messages] if isinstance(messages, Mapping) else messages, payloads.of_message)
    except InputError as error:
        raise error.under("messages") from None
    return store._writer.messages(known, start, checked, opening, given or {})


def open_conversation(
    store: Store, id: object, goal: object, facts: object, given: Mapping[str, Any] | None = None
) -> Answer:
    return store._writer.open(stored_id(id), payloads.opening(goal, facts), given or {})


def check_health(store: Store) -> None:
    with store._database.reading() as connection:
        store._database.check(connection)


def database_of(store: Store) -> Database:
    return store._database


def reader_of(store: Store) -> Queries:
    return store._queries


def hooks_of(store: Store) -> StoreHooks:
    return store._hooks


def _decisions(answer: Answer) -> list[Decision]:
    repeated = answer.texts[: len(answer.texts) - len(answer.fresh)]
    return [payloads.decision_from(json.loads(text)) for text in repeated] + answer.fresh
