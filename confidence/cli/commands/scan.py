"""`confidence scan`."""

from __future__ import annotations

import csv
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import click

from ...authoring.scan import SORT_KEYS, Row, Summary, ranked, scanned
from ...errors import InputError
from ...messages.transcript import Transcript
from ...rulebase.loading import loader
from ...support.spreadsheet import cell
from ...support.wording import clipped, counted
from .. import model_options, options
from ..inputs import Conversations
from ..output import UNUSABLE, complain, console, paragraph, print_json, safe, say, share, table

if TYPE_CHECKING:
    from ...llm import Provider

_SHOWN = 20  # rows of a table, unless --top says otherwise
_COLUMNS = ("id", "turns", "trouble", "stepped_in", "first_turn", "why", "behaviours", "cues", "file")


@click.command("scan")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@options.rules
@click.option(
    "--sort",
    type=click.Choice(list(SORT_KEYS), case_sensitive=False),
    default="trouble",
    show_default=True,
    help="What to rank by.",
)
@click.option(
    "--top", type=click.IntRange(1, 10**9), metavar="N", help=f"List only N.  [a table's default: {_SHOWN}]"
)
@options.as_json
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, for a spreadsheet.")
@options.jobs
@options.dask
@options.facilitators
@options.facts
@options.reader
@model_options.for_a_reader
def command(
    files: tuple[str, ...],
    rules: str,
    sort: str,
    top: int | None,
    as_json: bool,
    as_csv: bool,
    jobs: int,
    dask: str | None,
    facilitators: tuple[str, ...],
    facts: dict[str, str],
    reader: Any,
    provider: Provider | None,
) -> int:
    """Rank conversations by trouble, and say why and from which turn."""
    if as_json and as_csv:
        raise click.UsageError("Choose --json or --csv, not both.")
    workers, loaded = options.workers(jobs, dask, provider), loader.load(rules)
    source, summary = _Files(files, facilitators, facts), Summary()

    def rows() -> Iterator[Row]:
        for row in scanned(source, loaded, model_options.reader_with(reader, provider), workers):
            summary.add(row)
            yield row | {"file": source.origins.popleft()}

    listed = ranked(rows(), sort, top if as_json or as_csv else top or _SHOWN)
    if as_json:
        for row in listed:
            print_json(row)
    elif as_csv:
        _write_csv(listed)
    elif shown := list(listed):
        _show(shown, summary, with_files=len(files) > 1)
    return source.status


class _Files:
    """The conversations of several files. One that cannot be read does not cost the others."""

    def __init__(self, files: tuple[str, ...], facilitators: tuple[str, ...], facts: dict[str, str]):
        self._files, self._facilitators, self._facts = files, facilitators, facts
        self.origins: deque[str] = deque()  # the file of each conversation whose row is awaited
        self.status = 0

    def __iter__(self) -> Iterator[Transcript]:
        for file in self._files:
            try:
                conversations = Conversations(file, self._facilitators, self._facts)
                with conversations.progress() as advance:
                    for transcript in conversations:
                        self.origins.append(conversations.name)
                        yield transcript
                        advance()
                self.status |= conversations.status
            except InputError as error:
                complain(error)
                self.status = UNUSABLE


def _write_csv(rows: Iterable[Row]) -> None:
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    writer = csv.writer(sys.stdout)
    for number, row in enumerate(rows):
        if not number:
            writer.writerow(_COLUMNS)
        counts = {key: _counts(row[key]) for key in ("behaviours", "cues")}
        writer.writerow([cell((row | counts)[column]) for column in _COLUMNS])


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.items())


def _show(rows: list[Row], summary: Summary, *, with_files: bool) -> None:
    listing = table("Trouble", "Conversation", "Turns", "Stepped in", "From turn", "Why", right=(0, 2, 3, 4))
    for row in rows:
        name = clipped(row["id"]) + (f"\n{row['file']}" if with_files else "")
        figures = [f"{row['turns']:,}", f"{row['stepped_in']:,}", str(row["first_turn"] or "")]
        listing.add_row(f"{row['trouble']:.2f}", safe(name), *figures, row["why"])
    console().print(listing)
    if more := summary.conversations - len(rows):
        say(f"and {more:,} more, which --top, --json or --csv lists")
    say(
        f"\n{counted(summary.conversations, 'conversation')}, {summary.troubled:,} with a sign of trouble. "
        f"It stepped in on {share(summary.stepped_in, summary.turns)} of {counted(summary.turns, 'turn')}."
    )
    paragraph(f"Behaviours: {_shares(summary.behaviours, summary.turns)}", indent=0)
    paragraph(f"Cues: {_shares(summary.cues, summary.turns)}", indent=0)


def _shares(counts: Counter[str], turns: int) -> str:
    return ", ".join(f"{name} {share(count, turns)}" for name, count in counts.most_common()) or "none"
