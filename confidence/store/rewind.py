"""A conversation's state as it was before one of its messages, for a history that has been edited.

Only the latest state is stored, so this one is worked out from the start. The messages are read again, for
what the reader remembers. Everything that was stored about each turn stands: its items, the rules of its
day, and what was chosen and delivered. So the record is still the one that the stored turns are the log of.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, func, select

from ..messages.parse import parse_message
from ..messages.transcript import Step
from ..runtime.policy import Policy
from ..selection.strategy import Strategy
from .checkpoints import CachedState, initial_state
from .database import BATCH
from .errors import StoreError
from .hooks import Notes, StoreHooks
from .payloads import as_given, as_read, delivered
from .queries import turns_between
from .revisions import stored_evaluator, stored_rules
from .tables import checkpoints, exposures, messages, turns


class _KeptTurn(NamedTuple):
    message: int | None
    stamp: str
    behaviour: str
    delivered: bool
    rules_revision: str
    content: str


@dataclass(slots=True)
class Kept:
    """The part of a conversation that comes before an edit."""

    id: str
    opening: str
    messages: list[str]
    turns: list[_KeptTurn]
    rules: dict[str, str]  # by revision


def first_dropped_turn(connection: Connection, row: Row[Any], position: int) -> int:
    ended_later = select(func.min(turns.c.turn)).filter_by(conversation=row.number)
    return int(connection.scalar(ended_later.where(turns.c.message >= position)) or row.turn + 1)


def kept_before(connection: Connection, row: Row[Any], position: int) -> Kept:
    kept = Kept(row.id, row.opening, [], [], {})
    own = select(messages.c.content).filter_by(conversation=row.number).order_by(messages.c.position)
    for start in range(0, position, BATCH):
        span = messages.c.position.between(start, min(start + BATCH, position) - 1)
        kept.messages += connection.scalars(own.where(span))
    for past in turns_between(connection, row.number, 0, first_dropped_turn(connection, row, position) - 1):
        revision, given = past.rules_revision, delivered(json.loads(past.decision))
        kept.turns.append(_KeptTurn(past.message, past.stamp, past.behaviour, given, revision, past.content))
        if revision not in kept.rules:
            kept.rules[revision] = stored_rules(connection, revision)
    return kept


def replayed(kept: Kept, policy: Policy, hooks: StoreHooks, notes: Notes) -> CachedState:
    cached = initial_state(kept.id, kept.opening)
    session = cached.session
    policy = replace(policy, strategy=Strategy("priority"))  # its choices are not used, so it must be cheap
    policies = {
        revision: replace(policy, evaluator=stored_evaluator(text)) for revision, text in kept.rules.items()
    }
    hooks.rewinding(notes)
    for step in _steps(kept):
        if session.turn < len(kept.turns):
            policy = policies[kept.turns[session.turn].rules_revision]
        for read in session.read([step], policy.reader, policy.rules):
            if session.turn == len(kept.turns):
                raise _out_of_step()
            past = kept.turns[session.turn]
            session.advance(replace(read, turn=as_read(past.content)), policy)
            session.state.selected = past.behaviour if past.delivered else None
            hooks.replayed(notes, session)
            cached.turn_stamp = past.stamp
            cached.record_bytes += len(past.content)
    if session.turn != len(kept.turns):
        raise _out_of_step()
    return cached


def _steps(kept: Kept) -> Iterator[Step]:
    """The messages, with any turns that the host stated in their places among them."""
    position = 0
    for past in (*kept.turns, None):
        if past and past.message is None:
            yield as_read(as_given(past.content))
            continue
        end = past.message + 1 if past and past.message is not None else len(kept.messages)
        yield from (parse_message(json.loads(text)) for text in kept.messages[position:end])
        position = end


def _out_of_step() -> StoreError:
    return StoreError("the stored messages do not come to the stored turns, so they cannot be edited")


def drop_the_rest(connection: Connection, number: int, kept: Kept) -> None:
    for table in (turns, exposures):
        connection.execute(
            table.delete().filter_by(conversation=number).where(table.c.turn > len(kept.turns))
        )
    later = messages.c.position >= len(kept.messages)
    connection.execute(messages.delete().filter_by(conversation=number).where(later))
    connection.execute(checkpoints.delete().filter_by(conversation=number))
