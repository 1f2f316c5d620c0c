"""Adds to a conversation: its turns, their decisions and the new state in one transaction.

No lock is held in the database while a turn is decided, since a selector may be slow. A write goes through
only if the conversation still has the stamp that it was read with. The loser of a race starts again, and
finds that its turn is now a repeat or a conflict.
"""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any
from weakref import WeakValueDictionary

from sqlalchemy import Connection, Row, bindparam, exc, select

from ..domain.decision import Decision
from ..domain.narrative import Turn
from ..messages.transcript import check_length, turns_in
from ..rulebase.engines.evaluator import Evaluator
from ..rulebase.export import to_yaml
from ..runtime import state_format
from ..runtime.policy import Policy
from ..selection.priority import Priority
from ..selection.strategy import Strategy
from ..selection.weighted import Weighted
from . import migrations
from .checkpoints import Live, Recent, begun, checkpoint_due, head_of, restore
from .database import Database, insert_all, upsert
from .errors import ConflictError, StoreError
from .hooks import Notes, StoreHooks, Written
from .payloads import Payload, as_json, same
from .tables import checkpoints, conversations, messages, rules, turns

_ATTEMPTS = 20
_FIND = select(migrations.formats.c.version_num, conversations).outerjoin_from(
    migrations.formats, conversations, conversations.c.id == bindparam("id")
)
_MOVE_ON = conversations.update().where(
    conversations.c.number == bindparam("known"), conversations.c.stamp == bindparam("read_as")
)
_CREATE = conversations.insert()


@dataclass(slots=True)
class Answer:
    """The decisions that a call comes to, as JSON: first those that it repeats, and then the new."""

    texts: list[str] = field(default_factory=list)
    fresh: list[Decision] = field(default_factory=list)
    turn: int = 0
    message_count: int = 0
    notes: Notes = field(default_factory=dict)


# Compares a call with what is stored. Gives the decisions that it repeats, and the entries to write,
# or None if there is nothing to write.
Sifted = tuple[list[str], Sequence[Payload] | None]
Sift = Callable[[Connection, Row[Any] | None], Sifted]


class _Overtaken(Exception):
    """Someone else wrote to the conversation, or deleted it, after it was read."""


class Writer:
    def __init__(self, database: Database, hooks: StoreHooks):
        self._database = database
        self._hooks = hooks
        self.recent = Recent()
        self._kept_rules: set[str] = set()
        self._queues: WeakValueDictionary[str, threading.RLock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def turn(self, id: str, number: int, entry: Payload, given: Mapping[str, Any]) -> Answer:
        def sift(connection: Connection, row: Row[Any] | None) -> Sifted:
            expected = (row.turn if row else 0) + 1
            if number == expected:
                return [], [entry]
            if row is None or number > expected:
                raise ConflictError(
                    f"{number} would leave a gap: the next is {expected}", ("turn",), expected
                )
            found = select(turns.c.content, turns.c.decision).filter_by(conversation=row.number, turn=number)
            content, decision = connection.execute(found).one()
            if not entry.repeats(content):
                cause = f"{number} is already stored, with other content: the next is {expected}"
                raise ConflictError(cause, ("turn",), expected)
            return [decision], None

        return self._add(id, sift, "{}", given)

    def messages(
        self, id: str, offset: int, entries: Sequence[Payload], opening: str, given: Mapping[str, Any]
    ) -> Answer:
        def sift(connection: Connection, row: Row[Any] | None) -> Sifted:
            held = row.message_count if row else 0
            if offset > held:
                raise ConflictError(f"{offset} would leave a gap: the next is {held}", ("offset",), held)
            if row is None:
                return [], entries or None
            _require_same_opening(opening, row.opening, held)
            known = entries[: held - offset]
            return _repeated(connection, row, offset, known) if known else [], entries[len(known) :] or None

        return self._add(id, sift, opening, given)

    def open(self, id: str, opening: str, given: Mapping[str, Any]) -> Answer:
        """A conversation with no turn yet, unless it is there already."""

        def sift(connection: Connection, row: Row[Any] | None) -> Sifted:
            if row:
                _require_same_opening(opening, row.opening, row.message_count)
            return [], None if row else []

        return self._add(id, sift, opening, given)

    def _add(self, id: str, sift: Sift, opening: str, given: Mapping[str, Any]) -> Answer:
        with self._lock:
            queue = self._queues.setdefault(id, threading.RLock())
        with queue:  # within one process there is no need to race, or to ask a costly selector twice
            for _ in range(_ATTEMPTS):
                try:
                    return self._attempt(id, sift, opening, given)
                except _Overtaken:
                    pass
                except exc.IntegrityError:  # it was created meanwhile, or a restored database lacks our rules
                    self._kept_rules.clear()
        raise StoreError("the conversation is being changed by too many callers at once")

    def _attempt(self, id: str, sift: Sift, opening: str, given: Mapping[str, Any]) -> Answer:
        with self._database.reading() as connection:
            found = connection.execute(_FIND, {"id": id}).first()
            if found is None or found.version_num != migrations.FORMAT:
                raise migrations.other_format(found.version_num if found else None)
            row = None if found.number is None else found
            repeated, entries = sift(connection, row)
            answer = (
                Answer(repeated, [], row.turn, row.message_count, json.loads(row.notes)) if row else Answer()
            )
            facilitator = self._hooks.facilitator(id, answer.notes, given, row is None)
            if entries is None:
                return answer
            check_length(answer.turn + turns_in([entry.step for entry in entries]))
            live = restore(connection, row, self.recent.take(id)) if row else begun(id, opening)
        policy = facilitator.in_force()
        change = _Change(
            Written(0, id, row is None, answer.notes, [], datetime.now(UTC)), os.urandom(8).hex()
        )
        for entry in entries:
            self._decide(entry, live, policy, change, answer)
        self._commit(row, opening, live, policy.evaluator, change, answer)
        self.recent.keep(id, live)
        return answer

    def _decide(
        self,
        entry: Payload,
        live: Live,
        policy: Policy,
        change: _Change,
        answer: Answer,
    ) -> None:
        position = None if isinstance(entry.step, Turn) else answer.message_count
        if position is not None:
            change.messages.append({"position": position, "content": entry.text})
            answer.message_count += 1
        for turn, _, decision in live.session.run([entry.step], policy):
            data = decision.to_dict()
            data.update(self._hooks.decided(change.written.notes, live.session, decision))
            content, text = entry.text if position is None else as_json(turn), as_json(data)
            change.written.decisions.append(data)
            change.turns.append(
                {
                    "turn": decision.turn,
                    "message": position,
                    "stamp": change.stamp,
                    "behaviour": decision.behaviour,
                    "rules_revision": decision.rules_revision,
                    "strategy": _recipe(policy.strategy),
                    "created_at": change.written.at,
                    "content": content,
                    "decision": text,
                }
            )
            answer.texts.append(text)
            answer.fresh.append(decision)
            answer.turn, live.turn_stamp = decision.turn, change.stamp
            live.record_bytes += len(content)

    def _commit(
        self,
        row: Row[Any] | None,
        opening: str,
        live: Live,
        evaluator: Evaluator,
        change: _Change,
        answer: Answer,
    ) -> None:
        written, last = change.written, row.checkpoint_turn if row else 0
        checkpoint = state_format.to_json(live.session.state) if checkpoint_due(answer.turn, last) else None
        head = head_of(live.session)
        values = {
            "turn": answer.turn,
            "message_count": answer.message_count,
            "behaviour": answer.fresh[-1].behaviour if answer.fresh else row and row.behaviour,
            "notes": as_json(written.notes),
            "head": head,
            "stamp": change.stamp,
            "checkpoint_turn": answer.turn if checkpoint else last,
            "updated_at": written.at,
        }
        new_rules = None if evaluator.revision in self._kept_rules else to_yaml(evaluator.rules)
        with self._database.writing() as connection:
            if row is None:
                first = {"id": written.id, "opening": opening, "created_at": written.at}
                written.number = connection.execute(_CREATE, values | first).inserted_primary_key[0]  # type: ignore[index]
            elif connection.execute(_MOVE_ON, values | {"known": row.number, "read_as": row.stamp}).rowcount:
                written.number = row.number
            else:
                raise _Overtaken
            if new_rules:
                keep_rules(connection, evaluator.revision, new_rules)
            for table, added in ((messages, change.messages), (turns, change.turns)):
                insert_all(connection, table, {"conversation": written.number}, added)
            if checkpoint:
                connection.execute(checkpoints.delete().filter_by(conversation=written.number))
                connection.execute(
                    checkpoints.insert(), {"conversation": written.number, "state": checkpoint}
                )
            self._hooks.committing(connection, written)
        self._kept_rules.add(evaluator.revision)
        live.stamp, live.head_bytes = change.stamp, len(head)
        if checkpoint:
            live.record_bytes = len(checkpoint)


@dataclass(slots=True)
class _Change:
    written: Written
    stamp: str
    turns: list[dict[str, Any]] = field(default_factory=list)
    messages: list[dict[str, Any]] = field(default_factory=list)


def keep_rules(connection: Connection, revision: str, yaml: str) -> None:
    row = {"revision": revision, "yaml": yaml, "created_at": datetime.now(UTC)}
    connection.execute(upsert(connection, rules).on_conflict_do_nothing(), row)


def _recipe(strategy: Strategy) -> str | None:
    selector = strategy.selector
    if type(selector) is Weighted:
        return as_json({"name": selector.name, "temperature": selector.temperature, "seed": selector.seed})
    return as_json(Priority.name) if type(selector) is Priority else None


def _require_same_opening(given: str, stored: str, expected: int) -> None:
    before = json.loads(stored)
    for key, value in json.loads(given).items():
        if not same(as_json(value), as_json(before.get(key))):
            cause = "is not what the conversation opened with. Change it in a message's `confidence`"
            raise ConflictError(cause, (key,), expected)


def _repeated(connection: Connection, row: Row[Any], offset: int, known: Sequence[Payload]) -> list[str]:
    """The decisions for messages that are already stored, provided that they are the same."""
    span = offset, offset + len(known) - 1
    stored = select(messages.c.content).filter_by(conversation=row.number).order_by(messages.c.position)
    contents = connection.scalars(stored.where(messages.c.position.between(*span))).all()
    for index, (entry, content) in enumerate(zip(known, contents, strict=True)):
        if not entry.repeats(content):
            cause = (
                f"differs from the message stored at offset {offset + index}: "
                f"the next offset is {row.message_count}"
            )
            raise ConflictError(cause, ("messages", index), row.message_count)
    decided = select(turns.c.decision).filter_by(conversation=row.number).order_by(turns.c.turn)
    return list(connection.scalars(decided.where(turns.c.message.between(*span))))
