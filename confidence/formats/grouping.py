"""Gathers the rows of a file into conversations, holding only those that are not finished yet."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..errors import InputError
from ..messages.transcript import Step, Transcript, check_length, turns_in
from .warnings import with_warnings

_FAULTS_SHOWN = 10
_HOPELESS = 1000


@dataclass(slots=True)
class Row:
    """One message or turn of the conversation `id`, or all of it so far, or why it could not be read."""

    line: int
    id: str
    step: Step | Transcript | InputError
    warnings: Sequence[str] = ()
    default_id: str | None = None  # for the conversation that has no id

    @classmethod
    def parsed(cls, line: int, id: str, parse: Callable[[Any], Step], data: object) -> Row:
        try:
            return cls(line, id, parse(data))
        except InputError as error:
            return cls(line, id, error)

    def steps(self) -> list[Step]:
        if isinstance(self.step, InputError):
            return []
        if isinstance(self.step, Transcript):
            return self.step.steps
        return with_warnings(self.step, self.warnings) if self.warnings else [self.step]


def grouped(
    rows: Iterable[Row | InputError], last_lines: Mapping[str, int], file: str
) -> Iterator[Transcript | InputError]:
    """Conversations in the order in which they start. `last_lines` says where each id ends, if known."""
    pending: dict[str, list[Row]] = {}
    for row in _unless_hopeless(rows, file):
        if not isinstance(row, Row):
            yield row
            continue
        if isinstance(row.step, Transcript):
            if row.id and row.id in pending:  # it starts again
                yield from _whole(pending.pop(row.id), file)
            if not row.id or last_lines.get(row.id, 0) <= row.line:
                yield row.step
                continue
        pending.setdefault(row.id, []).append(row)
        while pending and last_lines.get(first := next(iter(pending)), row.line + 1) <= row.line:
            yield from _whole(pending.pop(first), file)
    for id in list(pending):
        yield from _whole(pending.pop(id), file)


def _unless_hopeless(rows: Iterable[Row | InputError], file: str) -> Iterator[Row | InputError]:
    """A large file of some other kind is refused without being read to its end."""
    rest, faulty = iter(rows), []
    for row in rest:
        faulty.append(row)
        if isinstance(row, Row) and not isinstance(row.step, InputError):
            break
        if len(faulty) == _HOPELESS:
            yield faulty[0]
            yield InputError(
                f"the first {_HOPELESS:,} records all have faults, so no more were read", file=file
            )
            return
    yield from faulty
    yield from rest


def _whole(rows: list[Row], file: str) -> Iterator[Transcript | InputError]:
    """A conversation with a gap in it would be misjudged, so one bad row sets it all aside."""
    first = rows[0]
    steps = [step for row in rows for step in row.steps()]
    faults = [(row.step, row.line) for row in rows if isinstance(row.step, InputError)][:_FAULTS_SHOWN]
    if not steps and len({fault.cause for fault, _ in faults}) == 1:
        del faults[1:]  # the fault is in the form of the file, and not in this or that row
    try:
        check_length(turns_in(steps))
    except InputError as error:
        faults.append((error, first.line))
    yield from [fault if fault.file else fault.at(file, line) for fault, line in faults]
    if not faults:
        opening = (
            first.step if isinstance(first.step, Transcript) else Transcript(first.id or first.default_id)
        )
        yield replace(opening, steps=steps)
