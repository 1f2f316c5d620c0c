"""Gathers the rows of a file into conversations, holding only those that are not finished yet."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from ..messages.transcript import Step, Transcript, check_length, turns_in


@dataclass(slots=True)
class Row:
    """One message or turn of the conversation `id`, or why it could not be read."""

    line: int
    id: str
    step: Step | InputError

    @classmethod
    def parsed(cls, line: int, id: str, parse: Callable[[Any], Step], data: object) -> Row:
        try:
            return cls(line, id, parse(data))
        except InputError as error:
            return cls(line, id, error)


def grouped(
    rows: Iterable[Row | Transcript | InputError], last_lines: Mapping[str, int], file: str
) -> Iterator[Transcript | InputError]:
    """Conversations in the order in which they start. `last_lines` says where each id ends, if known."""
    pending: dict[str, list[Row]] = {}
    for row in rows:
        if not isinstance(row, Row):
            yield row
            continue
        pending.setdefault(row.id, []).append(row)
        while pending and last_lines.get(first := next(iter(pending)), row.line + 1) <= row.line:
            yield from _whole(pending.pop(first), file)
    for finished in pending.values():
        yield from _whole(finished, file)


def _whole(rows: list[Row], file: str) -> Iterator[Transcript | InputError]:
    """A conversation with a gap in it would be misjudged, so one bad row sets it all aside."""
    steps = [row.step for row in rows if not isinstance(row.step, InputError)]
    faults = [row.step.at(file, row.line) for row in rows if isinstance(row.step, InputError)]
    try:
        check_length(turns_in(steps))
    except InputError as error:
        faults.append(error.at(file, rows[0].line))
    yield from faults[:10]
    if not faults:
        yield Transcript(rows[0].id or None, steps=steps)
