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
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from sqlalchemy import Connection, Row, bindparam, exc, select

from ..domain.narrative import Turn
from ..messages.transcript import check_length, turns_in
from ..rulebase.engines.evaluator import Evaluator
from ..rulebase.export import to_yaml
from ..runtime import state_format
from ..runtime.events import PendingEvents
from ..runtime.peek import peek
from ..runtime.policy import Policy
from ..support.cache import SizedCache
from ..support.wording import normalise_name
from . import migrations, rewind
from .checkpoints import CACHE_BYTES, CachedState, checkpoint_due, head_of, initial_state, restore
from .choices import recipe_of
from .database import Database, insert_all
from .errors import ConflictError, StoreError
from .hooks import DEFAULT_RULES, Notes, StoreHooks, Written
from .payloads import Payload, as_json, both, decision_from_text, same, stored_id
from .queries import unknown
from .revisions import keep_rules
from .tables import checkpoints, conversations, messages, turns

_ATTEMPTS = 20
_FIND = select(migrations.formats.c.version_num, conversations).outerjoin_from(
    migrations.formats, conversations, conversations.c.id == bindparam("id")
)
_UPDATE = conversations.update().where(
    conversations.c.number == bindparam("known"), conversations.c.stamp == bindparam("read_as")
)
_CREATE = conversations.insert()


@dataclass(slots=True)
class Answer:
    """The decisions that a call comes to: first those that it repeats, and then the new.

    They are held as JSON alone. As objects, those of a long history would take ten times the memory.
    """

    texts: list[str] = field(default_factory=list)
    turn: int = 0
    message_count: int = 0
    notes: Notes = field(default_factory=dict)


class Comparison(NamedTuple):
    """How a call stands to what is stored."""

    repeated: list[str]  # the decisions
    payloads: Sequence[Payload] | None  # None if there is nothing to write
    replacing: int | None = None  # the position of the first stored message that must go


Compare = Callable[[Connection, Row[Any] | None], Comparison]


class _LostRace(Exception):
    """Someone else wrote to the conversation, or deleted it, after it was read."""


class Writer:
    def __init__(self, database: Database, hooks: StoreHooks):
        self._database = database
        self._hooks = hooks
        self.cache: SizedCache[str, CachedState] = SizedCache(CACHE_BYTES)
        self._kept_rules: set[str] = set()
        self._locks: WeakValueDictionary[str, threading.RLock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def turn(self, id: str, number: int, payload: Payload, given: Mapping[str, Any]) -> Answer:
        def compare(connection: Connection, row: Row[Any] | None) -> Comparison:
            expected = (row.turn if row else 0) + 1
            if number == expected:
                return Comparison([], [payload])
            if row is None or number > expected:
                raise ConflictError(
                    f"{number} would leave a gap: the next is {expected}", ("turn",), expected
                )
            found = select(turns.c.content, turns.c.decision).filter_by(conversation=row.number, turn=number)
            content, decision = connection.execute(found).one()
            if not payload.repeats(content):
                cause = f"{number} is already stored, with other content: the next is {expected}"
                raise ConflictError(cause, ("turn",), expected)
            return Comparison([decision], None)

        return self._add(id, compare, "{}", given)

    def messages(
        self,
        id: str,
        offset: int,
        payloads: Sequence[Payload],
        opening: str,
        given: Mapping[str, Any],
        replace: bool,
    ) -> Answer:
        def compare(connection: Connection, row: Row[Any] | None) -> Comparison:
            held = row.message_count if row else 0
            if offset > held:
                raise ConflictError(f"{offset} would leave a gap: the next is {held}", ("offset",), held)
            if row is None:
                return Comparison([], payloads or None)
            _require_same_opening(opening, row.opening, held)
            known = payloads[: held - offset]
            alike = _alike(connection, row, offset, known)
            if alike < len(known) and not replace:
                cause = (
                    f"differs from the message stored at offset {offset + alike}: the next offset is {held}. "
                    "If the history was edited, send `replace`"
                )
                raise ConflictError(cause, ("messages", alike), held)
            repeated = _decisions_for(connection, row, offset, alike)
            # A history that is only shorter replaces nothing: it may be an earlier request, arriving late.
            if alike < len(known):
                return Comparison(repeated, payloads[alike:], offset + alike)
            return Comparison(repeated, payloads[alike:] or None)

        return self._add(id, compare, opening, given)

    def open(self, id: str, opening: str, given: Mapping[str, Any]) -> Answer:
        """A conversation with no turn yet, unless it is there already."""

        def compare(connection: Connection, row: Row[Any] | None) -> Comparison:
            if row:
                _require_same_opening(opening, row.opening, row.message_count)
            return Comparison([], None if row else [])

        return self._add(id, compare, opening, given)

    def peek(self, id: str, turn: Turn) -> dict[str, Any]:
        """The decision as it would be stored."""
        with self._lock_of(id):
            with self._database.checked() as connection:
                if (row := connection.execute(conversations.select().filter_by(id=id)).first()) is None:
                    raise unknown(id)
                cached = restore(connection, row, self.cache.take(id))
            notes, hooks = json.loads(row.notes), self._hooks.under(row.rule_set)
            twin, decision = peek(cached.session, turn, hooks.facilitator(id, notes, None, False).in_force())
            data = decision.to_dict() | dict(hooks.decided(notes, twin, decision))
            self.cache.put(id, cached, cached.size)
        return data

    def _lock_of(self, id: str) -> threading.RLock:
        with self._lock:
            return self._locks.setdefault(id, threading.RLock())

    def _add(self, id: str, compare: Compare, opening: str, given: Mapping[str, Any]) -> Answer:
        with self._lock_of(id):  # within one process there is no need to race, or to ask a selector twice
            for _ in range(_ATTEMPTS):
                try:
                    return self._attempt(id, compare, opening, given)
                except _LostRace:
                    pass
                except exc.IntegrityError:  # it was created meanwhile, or a restored database lacks our rules
                    self._kept_rules.clear()
        raise StoreError("the conversation is being changed by too many callers at once")

    def _attempt(self, id: str, compare: Compare, opening: str, given: Mapping[str, Any]) -> Answer:
        with self._database.reading() as connection:
            found = connection.execute(_FIND, {"id": id}).first()
            if found is None or found.version_num != migrations.FORMAT:
                raise migrations.other_format(found.version_num if found else None)
            row = None if found.number is None else found
            repeated, payloads, replacing = compare(connection, row)
            answer = Answer(repeated, row.turn, row.message_count, json.loads(row.notes)) if row else Answer()
            unit = None if given.get("unit") is None else stored_id(given["unit"], "unit")
            rule_set = self._rule_set(row, given.get("rules"))
            hooks = self._hooks.under(rule_set)
            facilitator = hooks.facilitator(id, answer.notes, unit, row is None)
            if row and unit and row.unit != unit:
                if row.unit is not None:
                    raise ConflictError("is not the unit that the conversation already has", ("unit",))
                payloads = payloads or []  # so that it can be erased by its unit, even after a repeat
            if payloads is None:
                return answer
            kept = rewind.kept_before(connection, row, replacing) if row and replacing is not None else None
            if kept:
                answer.turn, answer.message_count = len(kept.turns), len(kept.messages)
            check_length(answer.turn + turns_in([payload.step for payload in payloads]))
            if not kept:
                cached = restore(connection, row, self.cache.take(id)) if row else initial_state(id, opening)
        policy = facilitator.in_force()
        if kept:
            cached = rewind.replayed(kept, policy, hooks, answer.notes)
        change = _Change(
            Written(0, id, row is None, answer.notes, [], datetime.now(UTC)),
            os.urandom(8).hex(),
            PendingEvents("store"),
            hooks,
            {"unit": unit or (row and row.unit), "rule_set": rule_set},
            kept,
        )
        for payload in payloads:
            self._decide(payload, cached, policy, change, answer)
        self._commit(row, opening, cached, policy.evaluator, change, answer)
        self.cache.put(id, cached, cached.size)
        if kept:
            with suppress(StoreError):  # the edit is stored, whatever becomes of this
                self._database.empty_log(wait=False)
        change.events.announce()
        return answer

    def _rule_set(self, row: Row[Any] | None, asked: str | None) -> str | None:
        """A stored conversation keeps the one that it opened with."""
        named = self._hooks.rule_set(asked)
        if row is None:
            return named
        own: str | None = row.rule_set
        if asked is not None and normalise_name(named or "") != normalise_name(own or ""):
            cause = f"is not the rule set that the conversation began with, which is '{own or DEFAULT_RULES}'"
            raise ConflictError(cause, ("rules",))
        return own

    def _decide(
        self,
        payload: Payload,
        cached: CachedState,
        policy: Policy,
        change: _Change,
        answer: Answer,
    ) -> None:
        position = None if isinstance(payload.step, Turn) else answer.message_count
        if position is not None:
            change.messages.append({"position": position, "content": payload.text})
            answer.message_count += 1
        for turn, _, decision in cached.session.run([payload.step], policy):
            data = decision.to_dict()
            data.update(change.hooks.decided(change.written.notes, cached.session, decision))
            if position is None:
                content = payload.text if turn == payload.step else both(payload.text, turn)
            else:
                content = as_json(turn)
            text = as_json(data)
            change.written.decisions.append(text)
            change.turns.append(
                {
                    "turn": decision.turn,
                    "message": position,
                    "stamp": change.stamp,
                    "behaviour": decision.behaviour,
                    "rules_revision": decision.rules_revision,
                    "strategy": recipe_of(policy.strategy),
                    "created_at": change.written.at,
                    "content": content,
                    "decision": text,
                }
            )
            answer.texts.append(text)
            change.events.add_later(partial(decision_from_text, text))
            answer.turn, cached.turn_stamp = decision.turn, change.stamp
            cached.record_bytes += len(content)

    def _commit(
        self,
        row: Row[Any] | None,
        opening: str,
        cached: CachedState,
        evaluator: Evaluator,
        change: _Change,
        answer: Answer,
    ) -> None:
        written, kept = change.written, change.kept
        last, behaviour = (row.checkpoint_turn, row.behaviour) if row else (0, None)
        if kept:
            last, behaviour = 0, kept.turns[-1].behaviour if kept.turns else None
        checkpoint = state_format.to_json(cached.session.state) if checkpoint_due(answer.turn, last) else None
        head = head_of(cached.session)
        values = change.owner | {
            "turn": answer.turn,
            "message_count": answer.message_count,
            "behaviour": change.turns[-1]["behaviour"] if change.turns else behaviour,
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
            elif connection.execute(_UPDATE, values | {"known": row.number, "read_as": row.stamp}).rowcount:
                written.number = row.number
            else:
                raise _LostRace
            if kept:
                rewind.drop_the_rest(connection, written.number, kept)
            if new_rules:
                keep_rules(connection, evaluator.revision, new_rules)
            for table, added in ((messages, change.messages), (turns, change.turns)):
                insert_all(connection, table, {"conversation": written.number}, added)
            if checkpoint:
                connection.execute(checkpoints.delete().filter_by(conversation=written.number))
                connection.execute(
                    checkpoints.insert(), {"conversation": written.number, "state": checkpoint}
                )
            change.hooks.committing(connection, written)
        self._kept_rules.add(evaluator.revision)
        cached.stamp, cached.head_bytes = change.stamp, len(head)
        if checkpoint:
            cached.record_bytes = len(checkpoint)


@dataclass(slots=True)
class _Change:
    written: Written
    stamp: str
    events: PendingEvents
    hooks: StoreHooks
    owner: dict[str, Any]  # the conversation's `unit` and `rule_set`
    kept: rewind.Kept | None  # if the rest is replaced
    turns: list[dict[str, Any]] = field(default_factory=list)
    messages: list[dict[str, Any]] = field(default_factory=list)


def _require_same_opening(given: str, stored: str, expected: int) -> None:
    before = json.loads(stored)
    for key, value in json.loads(given).items():
        if not same(as_json(value), as_json(before.get(key))):
            cause = "is not what the conversation opened with. Change it in a message's `confidence`"
            raise ConflictError(cause, (key,), expected)


def _alike(connection: Connection, row: Row[Any], offset: int, known: Sequence[Payload]) -> int:
    """How many of these messages are the same as those stored, before the first that differs."""
    if not known:
        return 0
    stored = select(messages.c.content).filter_by(conversation=row.number).order_by(messages.c.position)
    contents = connection.scalars(stored.where(messages.c.position.between(offset, offset + len(known) - 1)))
    pairs = enumerate(zip(known, contents.all(), strict=True))
    return next((index for index, (payload, content) in pairs if not payload.repeats(content)), len(known))


def _decisions_for(connection: Connection, row: Row[Any], offset: int, count: int) -> list[str]:
    if not count:
        return []
    decided = select(turns.c.decision).filter_by(conversation=row.number).order_by(turns.c.turn)
    return list(connection.scalars(decided.where(turns.c.message.between(offset, offset + count - 1))))
