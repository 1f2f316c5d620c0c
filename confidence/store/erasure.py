"""Picks conversations by whose they are and by age, and deletes them."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime

from sqlalchemy import ColumnElement, func, select

from ..errors import InputError
from .database import Database
from .errors import StoreError
from .payloads import stored_id
from .tables import conversations

Filters = list[ColumnElement[bool]]
FILTERS = ("unit", "before")
_AT_A_TIME = 50  # conversations in a transaction, so that a purge does not hold up other writes
# The largest SQLite file to write afresh after a deletion. A person's erasure is rare, so may be slow.
_REWRITTEN_BYTES, _REWRITTEN_FOR_A_UNIT = 16 * 2**20, 512 * 2**20


def filters(given: Mapping[str, object]) -> Filters:
    """Any of FILTERS. One that is there but empty is refused: to ignore it would pick too much."""
    found: Filters = []
    if "unit" in given:
        found.append(conversations.c.unit == stored_id(given["unit"], "unit"))
    if "before" in given:
        found.append(conversations.c.updated_at < _time(given["before"]))
    return found


def _time(given: object) -> datetime:
    """In UTC, since SQLite compares times as text."""
    text = given.isoformat() if isinstance(given, date) else given
    try:
        if not (isinstance(text, str) and re.match(r"\d{4}-\d\d-\d\d", text)):
            raise ValueError
        # An unescaped + arrives as a space, and Python would skip some offsets that are written so.
        if re.search(r":\d\d(\.\d+)? \d", text):
            raise ValueError
        time = datetime.fromisoformat(text.upper())
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        cause = "must be a date or a time, as in 2026-03-01 or 2026-03-01T09:30:00Z. In a URL, write + as %2B"
        raise InputError(cause, ("before",)) from None


def erase(
    database: Database, picked: Filters, forget: Callable[[str], object], *, of_a_unit: bool = False
) -> int:
    """Delete the conversations that there are now and that match, each whole, and say how many.

    `forget` is given each id, for what the process has in memory.
    """
    if not picked:
        raise InputError("give `unit`, `before` or both, to say which conversations to delete")
    number = conversations.c.number
    with database.checked() as connection:
        newest = connection.scalar(select(func.max(number))) or 0
    # Locked, so that none is added to once it has been found old; and in order, so that purges take turns.
    batch = select(number, conversations.c.id).where(*picked, number <= newest).order_by(number)
    batch, deleted, more = batch.limit(_AT_A_TIME).with_for_update(), 0, True
    while more:
        with database.writing(patient=True) as connection:
            database.check(connection)
            if rows := connection.execute(batch).all():
                connection.execute(conversations.delete().where(number.in_([row.number for row in rows])))
                database.owe_rewrite(connection, _REWRITTEN_FOR_A_UNIT if of_a_unit else _REWRITTEN_BYTES)
        for row in rows:
            forget(row.id)
        deleted, more = deleted + len(rows), len(rows) == _AT_A_TIME
    # Even if there were none: an earlier call may have ended just here.
    if not database.scrub():
        raise StoreError(
            "the conversations are deleted, but a long read by another program keeps their text in "
            f"{database.name} and its log. Delete again when it has finished."
        )
    return deleted
