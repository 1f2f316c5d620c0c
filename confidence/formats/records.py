"""Finds the conversations in data, whether that came from JSON, JSON Lines, YAML or a pipe.

A record is a message, a turn, or a *holder*: an object with a list in it, of steps, of an export's records,
or of more holders.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ..domain.narrative import Turn, parse_turn
from ..errors import InputError, KeyPath
from ..messages.adapters import is_item
from ..messages.model import WARNINGS_KEY
from ..messages.parse import folded, is_message, parse_message
from ..messages.transcript import (
    Step,
    Transcript,
    check_length,
    is_conversation,
    parse_step,
    parse_transcript,
    turns_in,
)
from ..support.wording import clipped, closest, listed, normalise_name
from . import exports
from .conversation_ids import ConversationIds, id_keys, whole
from .exports.record import Record
from .grouping import Row, grouped
from .json_text import LongList
from .source import Omissions, Source
from .unread_columns import UnreadColumns
from .warnings import add_warnings, with_warnings

Place = Callable[[InputError], InputError]  # gives an error its file and line, from its path
_OUR_LISTS = ("messages", "turns")
_OTHER_LISTS = (
    *("conversations", "chat_messages", "mapping", "events", "contents", "input", "conversation", "dialogue"),
    *(
        "dialog",
        "history",
        "chat_history",
        "utterances",
        "segments",
        "transcript",
        "chats",
        "left_chats",
        "list",
    ),
    *("items", "data"),
)
_PARSERS: dict[str, Callable[[Any], Step]] = {"turns": parse_turn, "messages": parse_message}
_OTHER_IDS = ("uuid", "sender_id")
_OPENING = ("goal", "facts")
_NEVER_IDS = frozenset({"role", "content", "tool_calls", "parts", "question", "answer"})
_SHOWN_KEYS = 6
LOOKED_FOR = (
    "messages with `role` and `content`, turns with `question` and `answer`, a conversation with "
    f"`messages` or `turns`, and the records of {listed([each.NAME for each in exports.EXPORTS])}"
)


def _is_list(value: object) -> bool:
    return isinstance(value, list | LongList)


def _lists(data: Mapping[Any, Any]) -> list[str]:
    """The keys under which a holder has its records."""
    spelt = {key.lower(): key for key in data}
    if ours := [spelt[key] for key in _OUR_LISTS if key in spelt]:
        return [key for key in ours if _is_list(data[key]) and data[key]] or ours[:1]
    found = [spelt[key] for key in _OTHER_LISTS if key in spelt and _holds_records(key, data[spelt[key]])]
    if not found or is_message(data) or not spelt.keys().isdisjoint(("question", "answer", "type")):
        return []
    return found if found[0] == "chats" else [key for key in found if data[key]][:1] or found[:1]


def _holds_records(key: str, value: Any) -> bool:
    if isinstance(value, Mapping):
        return key == "mapping" or bool(_lists(value))
    return _is_list(value) and (not value or isinstance(value[0], Mapping | list))


def holds_conversations(data: object) -> bool:
    return _is_list(data) or (isinstance(data, Mapping) and bool(_lists(data) or _is_by_id(data)))


def _is_by_id(data: Mapping[Any, Any]) -> bool:
    """`{"a": [messages], "b": [messages]}`"""
    return len(data) > 1 and all(
        is_conversation(each)
        or (_is_list(each) and each and isinstance(each[0], Mapping) and "role" in each[0])
        for each in data.values()
    )


def conversations(
    data: Any, source: Source, place: Place, path: KeyPath = ()
) -> Iterator[Transcript | InputError]:
    """All that a list or a holder has in it."""
    try:
        if _is_list(data):
            yield from _listed(data, Record({}, path), Transcript(), source, place, path)
        elif isinstance(data, Mapping) and (keys := _lists(data)):
            yield from _held(data, keys, source, place, path)
        elif isinstance(data, Mapping) and _is_by_id(data):
            for id, each in data.items():
                holder = {"id": id, **each} if isinstance(each, Mapping) else {"id": id, "messages": each}
                yield from conversations(holder, source, place, (*path, id))
        else:
            _refuse_if_foreign(data, path)
            yield _under(path, parse_transcript, data)
    except InputError as error:
        if error.file and not error.line:
            raise  # a fault in the file as a whole
        yield place(error)


def _under(path: KeyPath, parse: Callable[[Any], Any], data: object) -> Any:
    try:
        return parse(data)
    except InputError as error:
        raise error.under(*path) from None


def _held(
    data: Mapping[Any, Any], keys: list[str], source: Source, place: Place, path: KeyPath
) -> Iterator[Transcript | InputError]:
    ours = keys[0].lower() in _OUR_LISTS
    if ours and (len(keys) > 1 or not _is_list(data[keys[0]])):
        yield _under(
            path,
            parse_transcript,
            {key: [0] if data[key] and _is_list(data[key]) else data[key] for key in data},
        )
        return
    own = folded(data)
    id = next((data[key] for key in [*id_keys(data), *_OTHER_IDS] if type(data.get(key)) in (str, int)), None)
    given = {key: own.get(key) for key in _OPENING} | {
        "id": id if own.get("id") in (None, "") else whole(own["id"])
    }
    opening = _under(path, parse_transcript, given | {"messages": []})
    warnings = [*_carried(data), *_overlooked(data, keys)]
    for key in keys:
        items, within = data[key], (*path, key)
        if not isinstance(items, Mapping) or key == "mapping":
            found = _listed(items, Record(data, path), opening, source, place, within)
        else:
            found = conversations(items, source, place, within)
        for each in found:
            yield add_warnings(each, warnings) if warnings and isinstance(each, Transcript) else each


def _listed(
    items: Any, holder: Record, opening: Transcript, source: Source, place: Place, path: KeyPath
) -> Iterator[Transcript | InputError]:
    by_key = isinstance(items, Mapping)
    if export := exports.export_of(items.values() if by_key else items):
        records = (
            Record(each, (*path, key)) for key, each in (items.items() if by_key else enumerate(items))
        )
        for each in exports.read(export, records, holder, opening, source, Omissions()):
            yield place(each) if isinstance(each, InputError) else each
    elif by_key and items:
        raise _foreign(holder.keys, holder.path)
    elif not items or (holder.keys and not holds_conversations(items[0]) and _is_one(items, opening, source)):
        yield replace(opening, steps=_steps(items, path))
    else:
        run = Run(source, among_steps=not any(map(holds_conversations, (items[0], items[-1]))))
        rows = (
            row for index, each in enumerate(items) for row in run.read(each, index, place, (*path, index))
        )
        all_whole = holds_conversations(items[0]) and holds_conversations(items[-1])
        for found in grouped(rows, {} if all_whole else last_lines(enumerate(items)), source.name):
            if isinstance(found, Transcript) and not all_whole:
                found.goal, found.facts = found.goal or opening.goal, found.facts or opening.facts
            yield found
        run.finish()


def _is_one(items: Sequence[Any], opening: Transcript, source: Source) -> bool:
    """Whether a holder's steps are one conversation, whatever ids they carry."""
    ids = ConversationIds()
    named = set()
    for each in items:
        if isinstance(each, Mapping) and id_keys(each):
            with suppress(InputError):
                named.add(ids.of(each))
    if opening.id and len(named) > 1:
        source.notify(f"'{opening.id}' is read as one conversation, though its messages name {len(named):,}.")
    return bool(opening.id) or len(named) < 2


def _steps(items: Iterable[Any], path: KeyPath) -> list[Step]:
    key = str(path[-1]).lower() if path else ""
    parse = _PARSERS.get(key, parse_step)
    steps: list[Step] = []
    for index, each in enumerate(items):
        step, warnings = _step(each, parse, (*path, index))
        steps += with_warnings(step, warnings) if warnings else [step]
    _under(path[:-1], check_length, turns_in(steps))
    return steps


def _step(data: Any, parse: Callable[[Any], Step], path: KeyPath) -> tuple[Step, list[str]]:
    """With the warnings of a turn, which has no key for them. A message reads its own."""
    try:
        return parse(data), []
    except InputError as error:
        if not isinstance(data, Mapping) or is_message(data):
            raise error.under(*path) from None
    _refuse_if_foreign(data, path)
    others = [*id_keys(data), WARNINGS_KEY]
    return _under(path, parse, {key: each for key, each in data.items() if key not in others}), _carried(data)


def _carried(data: Mapping[Any, Any]) -> list[str]:
    warnings = data.get(WARNINGS_KEY)
    return [clipped(str(each), 300) for each in warnings] if isinstance(warnings, list) else []


def _overlooked(holder: Mapping[Any, Any], read: list[str]) -> Iterator[str]:
    """A holder's other keys are ignored, so more messages, or a misspelt key of ours, would be lost."""
    for key, value in holder.items():
        if key in read or not value:
            continue
        meant = _slip_for(key[:20])
        if meant and (meant not in folded(holder) if meant in _OPENING else _is_list(value)):
            yield f"The key '{key}' was not read. Did you mean '{meant}'?"
        elif _is_list(value) and isinstance(value[0], Mapping) and {"role", "content"} <= value[0].keys():
            yield f"The messages under '{clipped(key)}' were not read, but only those under '{read[0]}'."


@lru_cache(maxsize=1024)
def _slip_for(key: str) -> str | None:
    meant = closest(key, (*_OPENING, *_OUR_LISTS))
    return meant if meant and key.lower() != meant and abs(len(key) - len(meant)) <= 1 else None


def _refuse_if_foreign(data: object, path: KeyPath) -> None:
    """A turn with a slip in it is told of the slip. Some other tool's record is not a turn at all."""
    if not isinstance(data, Mapping) or is_message(data):
        return
    names = [normalise_name(key[:100]) for key in data if key not in id_keys(data) and key != WARNINGS_KEY]
    known = (*Turn.model_fields, *_OUR_LISTS)
    foreign = [name for name in names[:50] if name not in known and not closest(name, known)]
    if 2 * len(foreign) > len(names[:50]) > 1 and not any(
        closest(name, ("question", "answer")) for name in names[:50]
    ):
        raise _foreign(data, path)


def _foreign(data: Mapping[Any, Any], path: KeyPath) -> InputError:
    keys = ", ".join(
        [clipped(key, 30) for key in list(data)[:_SHOWN_KEYS]] + ["…"] * (len(data) > _SHOWN_KEYS)
    )
    return InputError(
        f"this is not a conversation in a known form (its keys: {keys}). Looked for: {LOOKED_FOR}", path
    )


class Run:
    """Records, each read as it comes. One that cannot be read is taken to be like the one before."""

    def __init__(self, source: Source, *, among_steps: bool = False):
        self._source = source
        self._ids = ConversationIds()
        self._others: UnreadColumns | None = UnreadColumns("key")  # until a record names its conversation
        self._id: str | None = "" if among_steps else None  # of the record before, if that was a step

    def read(self, data: object, number: int, place: Place, path: KeyPath = ()) -> Iterator[Row | InputError]:
        if holds_conversations(data) or self._lacks_its_list(data):
            self._id = None
            for each in conversations(data, self._source, place, path):
                yield each if isinstance(each, InputError) else Row(number, each.id or "", each)
            return
        try:
            if not isinstance(data, Mapping):
                raise InputError("this must be a conversation, a message or a turn", path)
            self._id = id = _under(path, self._ids.of, data)
            if id:
                self._others = None
            elif self._others and not is_item(data):  # a call and its result share an id
                self._others.observe({key: data[key] for key in data if key not in _NEVER_IDS})
            yield Row(number, id, *_step(data, parse_step, path))
        except InputError as error:
            yield self.fault(place(error), number)

    def fault(self, error: InputError, number: int) -> Row | InputError:
        return error if self._id is None else Row(number, self._id, error)

    def finish(self) -> None:
        for remark in self._others.possible_id(by_name_only=True) if self._others else ():
            self._source.notify(remark)

    def _lacks_its_list(self, data: object) -> bool:
        if self._id is not None or not isinstance(data, Mapping):
            return False
        return "id" in data and not is_message(data) and not data.keys() & {"question", "answer"}


def last_lines(records: Iterable[tuple[int, object]]) -> dict[str, int]:
    """Where each named conversation has its last step, or later. A record that names none may be None."""
    ids, last = ConversationIds(), {}
    for number, data in records:
        with suppress(InputError):
            if not holds_conversations(data):
                last[ids.of(data if isinstance(data, Mapping) else {})] = number
    last.pop("", None)
    return last
