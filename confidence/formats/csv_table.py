"""CSV, TSV and Markdown tables: a row a message, under a heading that names a speaker and a text column."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from ..errors import InputError
from ..language.words import uncoloured
from ..messages.model import ROLES
from ..messages.parse import parse_message
from ..messages.transcript import Transcript
from ..support.wording import clipped, counted
from .columns import HEADINGS, compact
from .grouping import Row, grouped
from .names import identity, is_name
from .source import Source
from .speakers import Cast
from .times import Clock
from .unread_columns import UnreadColumns
from .warnings import add_warnings

_DELIMITERS = ",\t;|"
_TITLE_ROWS = 30
_MARKDOWN_RULE = re.compile(r"\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?)?\s*")
_MARKDOWN_BAR = re.compile(r"(?<!\\)\|")
_THOUSANDS = re.compile(r"\d{1,3}(?:[,.\s']\d{3})+")
_CODE_OR_FIGURES = re.compile(r"^\s*[a-z]|\d$")  # `sed -n 1,10p`, `About 75,700`
_LINE_BREAK = re.compile(r"<br\s?/?>")


@dataclass(slots=True)
class Layout:
    line: int
    delimiter: str
    heading: list[str]
    columns: dict[str, int]
    markdown: bool = False
    prose: set[int] = field(
        default_factory=set
    )  # the lines below a Markdown table's heading that are not rows

    def cell(self, cells: list[str], column: str) -> str:
        index = self.columns.get(column, len(cells))
        text = cells[index].strip() if index < len(cells) else ""
        return text.strip("*").rstrip(".:") or text if column in ("speaker", "role") else text

    def stamp(self, cells: list[str]) -> str:
        time, day = self.cell(cells, "time"), self.cell(cells, "date")
        return f"{day} {time}" if day and day != time and ":" in time[:3] else time or day


class _Record(NamedTuple):
    line: int
    id: str
    cells: list[str] | InputError


def find_layout(lines: Iterable[str]) -> Layout | None:
    head = list(islice(lines, _TITLE_ROWS + 1))
    for number, line in enumerate(head[:_TITLE_ROWS], 1):
        below = next(filter(str.strip, head[number:]), "")
        markdown = bool(_MARKDOWN_RULE.fullmatch(below[:2000]))
        for delimiter in "|" if markdown else _DELIMITERS:
            cells = next(csv.reader([line[:20_000]], delimiter=delimiter, skipinitialspace=True), [])
            heading = [compact(cell) for cell in cells]
            columns = {
                column: heading.index(found)
                for column, words in HEADINGS.items()
                if (found := next((word for word in words if word in heading), None))
            }
            if "text" in columns and columns.keys() & {"role", "speaker"}:
                return Layout(number, delimiter, [cell.strip() for cell in cells], columns, markdown)
    return None


def read(source: Source) -> Iterator[Transcript | InputError]:
    """The file is read twice: first for who speaks and where each conversation ends, then for the text."""
    layout = find_layout(source.lines())
    if layout is None:
        first = next((number for number, line in enumerate(source.lines(), 1) if line.strip()), 1)
        cause = "no row names the columns. A table needs a `speaker` (or `role`) column and a `text` column"
        raise InputError(cause, file=source.name, line=first)
    if "conversation" not in layout.columns and "id" in layout.columns and _repeats(source.lines(), layout):
        layout.columns["conversation"] = layout.columns["id"]  # otherwise it numbers the rows
    last_lines: dict[str, int] = {}
    speakers: dict[str, None] = {}
    clock, others = Clock(), UnreadColumns("column")
    unread = {at: name for at, name in enumerate(layout.heading) if at not in layout.columns.values()}
    for line, id, cells in _records(source.lines(), layout):
        last_lines[id] = line
        if isinstance(cells, list):
            speakers[_who(cells, layout, source)] = None
            clock.observe(layout.stamp(cells))
            others.observe({name: cells[at].strip() for at, name in unread.items() if at < len(cells)})
    cast = source.speaker_roles.cast(
        filter(None, speakers), source.name, source.notify, as_roles="role" in layout.columns
    )
    clock.settle(source.notify)
    for remark in others.remarks(has_ids="conversation" in layout.columns):
        source.notify(remark)
    rows = (_row(record, layout, cast, clock, source) for record in _records(source.lines(), layout))
    found = grouped(rows, last_lines, source.name)
    if not layout.prose:
        return found
    warning = (
        f"Not read: {counted(len(layout.prose), 'line')} outside the table, from line {min(layout.prose)}."
    )
    return (each if isinstance(each, InputError) else add_warnings(each, [warning]) for each in found)


def _who(cells: list[str], layout: Layout, source: Source) -> str:
    """The cell that settles a row's role."""
    name = layout.cell(cells, "speaker")
    return name if source.speaker_roles.is_named(name) else layout.cell(cells, "role") or name


def _row(record: _Record, layout: Layout, cast: Cast, clock: Clock, source: Source) -> Row:
    line, id, cells = record
    if isinstance(cells, InputError):
        return Row(line, id, cells)
    if not (who := _who(cells, layout, source)):
        return Row(line, id, InputError("this row has no speaker"))
    message = cast.message(who, layout.cell(cells, "text"), layout.cell(cells, "speaker"))
    message |= {"behaviour": layout.cell(cells, "behaviour"), "tokens": _count(layout.cell(cells, "tokens"))}
    row = Row.parsed(line, id, parse_message, message | {"at": clock.at(layout.stamp(cells))})
    if swallowed := _swallowed_row(cells, layout, cast, source):
        row.warnings = [
            f'Line {line}: a quote (") here runs on over what looks like another row, '
            f"'{clipped(swallowed)}', which is read as part of this message."
        ]
    elif not message["content"] and (other := _other_text(cells, layout)):
        row.warnings = [f"Line {line}: the message is empty, and its column '{other}' was not read."]
    return row


def _count(cell: str) -> str | float:
    """A count is whole, so 1,200 and 1.200 are the same."""
    if _THOUSANDS.fullmatch(cell):
        return re.sub(r"\D", "", cell)
    try:
        return float(cell) if cell else cell
    except ValueError:
        return cell


def _swallowed_row(cells: list[str], layout: Layout, cast: Cast, source: Source) -> str | None:
    """Two stray quotation marks make one cell of all that is between them, and that is valid CSV."""
    for cell in cells:
        for text in cell.split("\n")[1:] if "\n" in cell and not layout.markdown else ():
            inner = text.split(layout.delimiter)
            if len(inner) <= layout.columns["text"] or not (who := _who(inner, layout, source)):
                continue
            in_a_sentence = inner[layout.columns["text"]].startswith(" ")
            newcomer = is_name(who) and not in_a_sentence and not _CODE_OR_FIGURES.search(who)
            if identity(who) in cast.roles or identity(who) in ROLES or newcomer:
                return text
    return None


def _other_text(cells: list[str], layout: Layout) -> str | None:
    named = zip(layout.heading, cells, strict=False)
    return next((name for name, cell in named if compact(name) in HEADINGS["text"] and cell.strip()), None)


def _repeats(lines: Iterable[str], layout: Layout) -> bool:
    ids = [
        layout.cell(cells, "id")
        for _, _, cells in islice(_records(lines, layout), 1000)
        if isinstance(cells, list)
    ]
    return len(set(ids)) <= len(ids) * 0.75  # a row that is merely there twice does not make it so


def _records(lines: Iterable[str], layout: Layout) -> Iterator[_Record]:
    """Each row that says anything, with its first line and its conversation. A blank id carries on."""
    heading, id = list(map(compact, layout.heading)), ""
    body = islice(lines, layout.line, None)
    for line, cells, fault in (_markdown_rows if layout.markdown else _csv_rows)(body, layout):
        if fault:
            yield _Record(line, layout.cell(cells, "conversation") or id, InputError(fault))
            continue
        if not any(map(str.strip, cells)) or (
            compact(cells[0]) == heading[0] and [*map(compact, cells)] == heading
        ):
            continue
        id = layout.cell(cells, "conversation") or id
        width = len(heading) - (layout.markdown and not heading[-1])
        if any(map(str.strip, cells[width:])):
            help = (
                "Write \\| for a | in the text"
                if layout.markdown
                else f"Put text that holds {layout.delimiter!r} in double quotes"
            )
            yield _Record(
                line, id, InputError(f"this row has {len(cells)} cells under {len(heading)} headings. {help}")
            )
        elif len(cells) <= layout.columns["text"]:
            cause = f"this row ends before its '{layout.heading[layout.columns['text']]}' cell"
            yield _Record(line, id, InputError(cause))
        else:
            yield _Record(line, id, cells)


def _markdown_rows(lines: Iterable[str], layout: Layout) -> Iterator[tuple[int, list[str], str]]:
    last = layout.columns["text"]
    ends_in_text = not any(layout.heading[last + 1 :])
    for line, text in enumerate(lines, layout.line + 1):
        if "|" not in text:
            layout.prose.update([line] if text.strip() else [])
        elif not _MARKDOWN_RULE.fullmatch(text[:2000]):
            # Where the text comes last, a bar within it can be nothing but text.
            cells = _MARKDOWN_BAR.split(
                uncoloured(text).strip().removesuffix("|"), maxsplit=last if ends_in_text else 0
            )
            yield line, [_LINE_BREAK.sub("\n", cell.replace("\\|", "|")) for cell in cells], ""


def _csv_rows(lines: Iterable[str], layout: Layout) -> Iterator[tuple[int, list[str], str]]:
    """Each row's first line, its cells, and what is wrong with it."""
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))  # our own limit gives the better message
    # Tab-separated exports seldom quote, so there a message may well start with a quotation mark.
    tabs = layout.delimiter == "\t"
    raw: list[str] = []

    def remembered() -> Iterator[str]:
        for text in lines:
            raw.append(text)
            yield text

    reader = csv.reader(remembered(), delimiter=layout.delimiter, skipinitialspace=True, strict=True)
    while True:
        line, fault = layout.line + reader.line_num + 1, ""
        raw.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = raw[0].rstrip("\n").split(layout.delimiter)
            if len(raw) > 1 or not (tabs or raw[0].count('"') % 2 == 0):
                fault = f"a quotation mark here is not closed properly by line {line + len(raw) - 1}"
                fault += '. Put the text in double quotes, and write "" for each quote within it'
            elif not tabs:
                cells = next(csv.reader(raw, delimiter=layout.delimiter))
        yield line, cells, fault
