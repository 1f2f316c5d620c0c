"""CSV and TSV: a row a message, under a heading that names a speaker column and a text column."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from ..errors import InputError
from ..messages.parse import parse_message
from ..messages.transcript import Transcript
from ..support.wording import normalise_name
from .grouping import Row, grouped
from .speakers import SpeakerRoles, message

_HEADINGS = {
    "role": ("role", "speaker_role"),
    "speaker": ("speaker", "speaker_name", "name", "author", "sender", "from", "who", "participant", "user"),
    "text": ("text", "content", "message", "utterance", "message_text", "body", "said"),
    "conversation": (
        *(f"{word}{end}" for word in ("conversation", "dialogue", "dialog") for end in ("_id", "id", "")),
        *("chat_id", "session_id", "thread_id", "case_id", "session"),
    ),
    "id": ("id",),
    "behaviour": ("behaviour",),
}
_DELIMITERS = ",\t;|"
_TITLE_ROWS = 30
Lines = Callable[[], Iterable[str]]


@dataclass(slots=True)
class Layout:
    line: int
    delimiter: str
    heading: list[str]
    columns: dict[str, int]

    def cell(self, cells: list[str], column: str) -> str:
        index = self.columns.get(column, len(cells))
        text = cells[index].strip() if index < len(cells) else ""
        return text.rstrip(".:") or text if column in ("speaker", "role") else text


def find_layout(lines: Iterable[str]) -> Layout | None:
    for number, line in enumerate(islice(lines, _TITLE_ROWS), 1):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[:20_000]], delimiter=delimiter, skipinitialspace=True), [])
            heading = [normalise_name(cell) for cell in cells]
            columns = {
                column: heading.index(found)
                for column, words in _HEADINGS.items()
                if (found := next((word for word in words if word in heading), None))
            }
            if "text" in columns and columns.keys() & {"role", "speaker"}:
                return Layout(number, delimiter, heading, columns)
    return None


def read(lines: Lines, file: str, speaker_roles: SpeakerRoles) -> Iterator[Transcript | InputError]:
    """The file is read twice: first for who speaks and where each conversation ends, then for the text."""
    layout = find_layout(lines())
    if layout is None:
        first = next((number for number, line in enumerate(lines(), 1) if line.strip()), 1)
        cause = "no row names the columns. A table needs a `speaker` (or `role`) column and a `text` column"
        raise InputError(cause, file=file, line=first)
    if "conversation" not in layout.columns and "id" in layout.columns and _repeats(lines(), layout):
        layout.columns["conversation"] = layout.columns["id"]  # otherwise it numbers the rows
    last_lines: dict[str, int] = {}
    speakers: dict[str, None] = {}
    for line, id, cells in _records(lines(), layout):
        last_lines[id] = line
        if isinstance(cells, list):
            name = layout.cell(cells, "speaker")
            speakers[name if speaker_roles.is_named(name) else layout.cell(cells, "role") or name] = None
    role_of = speaker_roles.roles(filter(None, speakers), file)

    def row(line: int, id: str, cells: list[str] | InputError) -> Row:
        if isinstance(cells, InputError):
            return Row(line, id, cells)
        name, role = layout.cell(cells, "speaker"), layout.cell(cells, "role")
        if not name and not role:
            return Row(line, id, InputError("this row has no speaker"))
        data = message(
            name or role,
            role_of(name if speaker_roles.is_named(name) else role or name),
            layout.cell(cells, "text"),
        )
        return Row.parsed(line, id, parse_message, data | {"behaviour": layout.cell(cells, "behaviour")})

    return grouped((row(*record) for record in _records(lines(), layout)), last_lines, file)


def _repeats(lines: Iterable[str], layout: Layout) -> bool:
    ids = [
        layout.cell(cells, "id")
        for _, _, cells in islice(_records(lines, layout), 1000)
        if isinstance(cells, list)
    ]
    return len(set(ids)) <= len(ids) * 0.75  # a row that is merely there twice does not make it so


def _records(lines: Iterable[str], layout: Layout) -> Iterator[tuple[int, str, list[str] | InputError]]:
    """Each row that says anything, with its first line and its conversation. A blank id carries on."""
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))  # our own limit gives the better message
    # Tab-separated exports seldom quote, so there a message may well start with a quotation mark.
    tabs = layout.delimiter == "\t"
    raw: list[str] = []

    def remembered() -> Iterator[str]:
        for text in islice(lines, layout.line, None):
            raw.append(text)
            yield text

    reader = csv.reader(remembered(), delimiter=layout.delimiter, skipinitialspace=True, strict=True)
    id = ""
    while True:
        line = layout.line + reader.line_num + 1
        raw.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = raw[0].rstrip("\n").split(layout.delimiter)
            if len(raw) > 1 or not (tabs or raw[0].count('"') % 2 == 0):
                cause = f"a quotation mark here is not closed properly by line {line + len(raw) - 1}"
                yield line, layout.cell(cells, "conversation") or id, InputError(cause)
                continue
            cells = next(csv.reader(raw, delimiter=layout.delimiter)) if not tabs else cells
        if not any(map(str.strip, cells)) or [normalise_name(cell[:40]) for cell in cells] == layout.heading:
            continue
        id = layout.cell(cells, "conversation") or id
        if any(map(str.strip, cells[len(layout.heading) :])):
            cause = f"this row has {len(cells)} cells under {len(layout.heading)} headings"
            yield line, id, InputError(f"{cause}. Put text that holds {layout.delimiter!r} in double quotes")
        elif len(cells) <= layout.columns["text"]:
            yield (
                line,
                id,
                InputError(f"this row ends before its '{layout.heading[layout.columns['text']]}' cell"),
            )
        else:
            yield line, id, cells
