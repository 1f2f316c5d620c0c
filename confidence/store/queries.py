"""Reads conversations back."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, select

from ..errors import InputError
from ..support.wording import clipped
from .database import BATCH, Database
from .erasure import filters
from .errors import NotFoundError
from .payloads import as_given, as_json
from .tables import conversations, messages, rules, turns

_OUTLINE = select(*[column for column in conversations.c if column.name != "head"])


def find(connection: Connection, id: str) -> Row[Any]:
    if (row := connection.execute(_OUTLINE.filter_by(id=id)).first()) is None:
        raise unknown(id)
    return row


def unknown(id: str) -> NotFoundError:
    return NotFoundError(f"no conversation has the id '{clipped(id)}'", ("id",))


def turns_between(connection: Connection, number: int, after: int, last: int) -> Iterator[Row[Any]]:
    """A conversation's turns, a batch at a time, so that no statement runs into the limit on waiting."""
    own = select(turns).filter_by(conversation=number).order_by(turns.c.turn)
    for start in range(after, last, BATCH):
        yield from connection.execute(
            own.where(turns.c.turn.between(start + 1, min(start + BATCH, last)))
        ).all()


def in_utc(time: datetime) -> str:
    """SQLite forgets the zone, and PostgreSQL answers in the server's."""
    zoned = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    return zoned.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _summary(row: Row[Any]) -> dict[str, Any]:
    return {
        "id": row.id,
        "unit": row.unit,
        "rules": row.rule_set,
        "turn": row.turn,
        "message_count": row.message_count,
        "behaviour": row.behaviour,
        "created_at": in_utc(row.created_at),
        "updated_at": in_utc(row.updated_at),
    }


def spliced(data: dict[str, Any], **lists: Iterable[str]) -> list[str]:
    """`data` as pieces of JSON, with lists whose members are JSON already, and are not parsed or copied."""
    pieces = [as_json(data)[:-1]]
    for key, members in lists.items():
        pieces += [f',"{key}":[', *[piece for each in members for piece in (",", each)][1:], "]"]
    return [*pieces, "}"]


class Queries:
    def __init__(self, database: Database):
        self._database = database

    def conversation(self, id: str, after: int = 0, limit: int | None = None) -> list[str]:
        """As pieces of JSON."""
        with self._database.checked() as connection:
            row = find(connection, id)
            last = min(row.turn, after + limit) if limit else row.turn
            page = list(turns_between(connection, row.number, after, last))
        more = last if last < row.turn else None
        return spliced(
            _summary(row) | {"goal": None, "facts": None} | json.loads(row.opening) | {"next": more},
            turns=[as_given(each.content) for each in page],
            decisions=[each.decision for each in page],
        )

    def latest(self, id: str) -> tuple[int, str | None]:
        """How many turns a conversation has had, and its last decision. One not stored has had none."""
        own = select(turns.c.turn, turns.c.decision).join(conversations).where(conversations.c.id == id)
        with self._database.checked() as connection:
            row = connection.execute(own.where(turns.c.turn == conversations.c.turn)).first()
        return (row.turn, row.decision) if row else (0, None)

    def listing(self, after: str | None, limit: int, picked: Mapping[str, object]) -> dict[str, Any]:
        """The newest first. Conversations that come or go meanwhile do not shift the later pages."""
        wanted = _OUTLINE.where(*filters(picked)).order_by(conversations.c.number.desc()).limit(limit + 1)
        if after is not None:
            if not (isinstance(after, str) and after.isascii() and after.isdigit() and len(after) < 19):
                raise InputError("must be the `next` of an earlier page", ("after",))
            wanted = wanted.where(conversations.c.number < int(after))
        with self._database.checked() as connection:
            rows = connection.execute(wanted).all()
        more = str(rows[limit - 1].number) if len(rows) > limit else None
        return {"conversations": [_summary(row) for row in rows[:limit]], "next": more}

    def rules(self, revision: str) -> str:
        text: str | None = None
        with self._database.checked() as connection:
            if revision.isascii() and revision.isalnum():
                text = connection.scalar(select(rules.c.yaml).filter_by(revision=revision))
        if text is None:
            raise NotFoundError(f"no stored decision has the revision '{clipped(revision)}'", ("revision",))
        return text

    def ids(self) -> Iterator[str]:
        """The oldest first, without keeping a transaction open for a slow consumer."""
        wanted = select(conversations.c.number, conversations.c.id).order_by("number").limit(BATCH)
        last = 0
        while True:
            with self._database.reading() as connection:
                rows = connection.execute(wanted.where(conversations.c.number > last)).all()
            if not rows:
                return
            yield from (row.id for row in rows)
            last = rows[-1].number

    def exported(self, id: str, with_decisions: bool) -> str:
        """A conversation as `run` reads it: as messages if that is all it was sent, and else as turns."""
        with self._database.checked(patient=True) as connection:
            row = find(connection, id)

            def each(column: Any) -> list[Any]:
                wanted = select(column).filter_by(conversation=row.number)
                return list(connection.scalars(wanted.order_by(*column.table.primary_key)))

            if row.message_count and None not in each(turns.c.message):
                lists = {"messages": each(messages.c.content)}
            else:
                lists = {"turns": [as_given(content) for content in each(turns.c.content)]}
            if with_decisions:
                lists["decisions"] = each(turns.c.decision)
            revisions = list(dict.fromkeys(each(turns.c.rules_revision)))
        about = {"created_at": in_utc(row.created_at), "rules_revisions": revisions}
        about |= {key: value for key, value in (("unit", row.unit), ("rules", row.rule_set)) if value}
        return "".join(spliced({"id": row.id} | json.loads(row.opening) | about, **lists))
