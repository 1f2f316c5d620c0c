"""A conversation's state, kept so that a write costs the same at any turn.

The state has two parts. The *record* (items, goal and facts) grows, but follows from the turns alone,
whatever the rules or the selector, so the stored turns are its log. The *head* is all the rest. It is
bounded, and is stored whole with every write. A process keeps the records of recent conversations in memory,
and applies only the turns that it has missed; failing that it starts from a checkpoint, made each time a
conversation has grown by a quarter. What is cached is always checked against the database.
"""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, Row, bindparam, select

from ..assessment.tracking.ledger import Record
from ..errors import InputError
from ..runtime import state_format
from ..runtime.session import Session
from .errors import StoreError
from .payloads import as_read
from .tables import checkpoints, turns

CACHE_BYTES = 32 * 1024 * 1024  # as JSON; several times that as objects
_LEAST_BETWEEN_CHECKPOINTS = 64
_TURNS_FROM = (
    select(turns.c.turn, turns.c.stamp, turns.c.content)
    .where(turns.c.conversation == bindparam("number"), turns.c.turn >= bindparam("first"))
    .order_by(turns.c.turn)
)


@dataclass(slots=True)
class CachedState:
    session: Session
    stamp: str = ""  # of the write that left the conversation so
    turn_stamp: str = ""  # of the write that added its latest turn
    record_bytes: int = 0
    head_bytes: int = 0

    @property
    def size(self) -> int:
        """One that is over the limit is still kept, alone: its every turn would otherwise load it again."""
        return min(self.record_bytes + self.head_bytes, CACHE_BYTES)


def initial_state(id: str, opening: str) -> CachedState:
    return CachedState(Session.new(id, **json.loads(opening)), record_bytes=len(opening))


def head_of(session: Session) -> str:
    state = session.state
    return state_format.to_json(replace(state, memory=replace(state.memory, record=Record())))


def checkpoint_due(turn: int, last: int) -> bool:
    return turn - last >= max(_LEAST_BETWEEN_CHECKPOINTS, last // 4)


def restore(connection: Connection, row: Row[Any], cached: CachedState | None) -> CachedState:
    """The state that `row` stands for, from whatever this process still had of it."""
    if cached and cached.stamp == row.stamp:
        return cached
    try:
        return _rebuilt(connection, row, cached)
    except (InputError, json.JSONDecodeError) as error:
        raise StoreError(f"the stored state of this conversation cannot be used: {error}") from None


def _rebuilt(connection: Connection, row: Row[Any], cached: CachedState | None) -> CachedState:
    def turns_from(first: int) -> list[Row[int, str, str]]:
        return list(connection.execute(_TURNS_FROM, {"number": row.number, "first": first}))

    missed = turns_from(cached.session.turn) if cached else []
    # The stamps differ if the id was deleted and used again, or the database was put back from a backup.
    if not (cached and missed and missed[0].stamp == cached.turn_stamp):
        if row.checkpoint_turn:
            state = connection.scalar(select(checkpoints.c.state).filter_by(conversation=row.number)) or ""
            cached = CachedState(Session(state_format.from_json(state)), record_bytes=len(state))
        else:
            cached = initial_state(row.id, row.opening)
        missed = turns_from(row.checkpoint_turn)
    session = cached.session
    for number, stamp, content in missed:
        cached.turn_stamp = stamp
        if number > session.turn:
            session.assessor.ledger.apply(as_read(content), number)
            cached.record_bytes += len(content)
    head = state_format.from_json(row.head, session.state.memory.record)
    cached.session = Session(head, session.assessor.ledger)
    cached.stamp, cached.head_bytes = row.stamp, len(row.head)
    return cached
