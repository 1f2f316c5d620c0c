"""JSON Lines: a conversation, a message, a turn or a record of some tool's log on each line."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from ..errors import InputError
from ..messages.transcript import Transcript
from . import exports
from .exports.record import Export, Record
from .grouping import Row, grouped
from .json_text import json_value
from .records import Run, last_lines
from .source import Omissions, Source

# A line without one of these cannot name its conversation, and need not be parsed twice.
_MAY_NAME = re.compile(
    r'"[\s_]*(?i:conv|dialog|chat|session|thread|case|ticket|transcript|inter|meeting|issue|\\u)[^"]{0,30}"\s*:'
)


def value_of(line: str) -> Any:
    text = line.strip().removesuffix(",")
    value, end = json_value(text)
    if end < len(text):
        raise InputError(f"this is not valid JSON: there is more after the value, at column {end + 1}")
    return value


def record_on(line: str) -> dict[str, Any] | list[Any] | None:
    """The object or list that a line is by itself, if it is one."""
    try:
        value = value_of(line)
    except InputError:
        return None
    return value if isinstance(value, dict | list) else None


def rows(lines: Iterable[str], source: Source) -> Iterator[Row | InputError]:
    """Each line as soon as it is read. A conversation with no id is numbered by where it starts."""
    source.has_many = True
    run, started, faults, unnamed = Run(source), 0, 0, None
    seen: set[str] = set()
    for number, line in enumerate(lines, 1):
        if line.isspace() or not line:
            continue
        place = partial(InputError.at, file=source.name, line=number)
        try:
            found: Iterable[Row | InputError] = run.read(value_of(line), number, place)
        except InputError as error:
            found = [run.fault(place(error), number)]
        for row in found:
            if isinstance(row, InputError):
                faults += 1
            elif isinstance(row.step, Transcript):
                started += 1
                row.step.id = row.id or f"conversation-{started + faults}"
            else:
                started += row.id not in seen
                seen.add(row.id)
                if not row.id:
                    row.default_id = unnamed = unnamed or f"conversation-{started}"
            yield row
    run.finish()


def read(source: Source) -> Iterator[Transcript | InputError]:
    if export := exports.export_of(map(record_on, filter(str.strip, source.lines()))):
        return _log(export, source)
    named = (
        (number, record_on(line) if _MAY_NAME.search(line) else None)
        for number, line in enumerate(source.lines(), 1)
    )
    last = last_lines(named)
    return grouped(rows(source.lines(), source), last, source.name)


def _log(export: Export, source: Source) -> Iterator[Transcript | InputError]:
    omissions = Omissions()

    def records() -> Iterator[Record]:
        for number, line in enumerate(source.lines(), 1):
            if isinstance(keys := record_on(line), dict):
                yield Record(keys, (number,))
            elif line.strip():  # as the last may be, in a log that is still being written
                omissions.unread["damaged line"] += 1
                source.notify(f"line {number} is not a JSON object.")

    for each in exports.read(export, records(), Record({}, ()), Transcript(), source, omissions):
        if isinstance(each, InputError):
            number, *path = each.path or (1,)
            yield InputError(
                each.cause, tuple(path), source.name, number if isinstance(number, int) else None
            )
        else:
            yield each
