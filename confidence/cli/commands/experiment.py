"""`confidence experiment`."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...errors import InputError
from ...support import encoding as decoding
from .. import options
from ..output import console, note, print_json, say
from .serve import db

if TYPE_CHECKING:
    from ...experiments.definition import Definition


@click.group("experiment")
def command() -> None:
    """A/B test rule packs and selection strategies.

    \b
    FILE is an experiment file, whose first arm is the control:
      name: gentler-pauses
      arms:
        control: {weight: 0.5, rules: default}
        gentle:  {weight: 0.5, rules: gentle.yaml, strategy: weighted}
    """


def _loaded(file: str) -> Definition:
    from ...experiments.loading.loader import load

    definition = load(file)
    for problem in definition.warnings:
        note(problem)
    return definition


@command.command()
@click.argument("file")
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@options.as_json
def assign(file: str, ids: tuple[str, ...], as_json: bool) -> None:
    """Show the arm that each ID would get. With -, ids are read from standard input, a line each."""
    definition = _loaded(file)
    for each in map(definition.assign, _given(ids)):
        if as_json:
            print_json({"id": each.id, "bucket": each.bucket, "arm": each.arm})
        else:
            say(f"{each.id}\t{each.bucket:.4f}\t{each.arm or '(outside the experiment)'}")


def _given(ids: Iterable[str]) -> Iterator[str]:
    for id in ids:
        yield from filter(None, map(str.strip, decoding.lines(sys.stdin.buffer))) if id == "-" else [id]


@command.command()
@click.argument("file")
@db
@options.as_json
@click.option("--csv", metavar="PATH", help="Write a spreadsheet, or with - print it.")
@click.option("--html", metavar="PATH", help="Write a self-contained page with plots, or with - print it.")
@click.option("--by", metavar="FACT", help="Also break the primary metric down by this fact, to explore.")
def report(file: str, db: str, by: str | None, as_json: bool, csv: str | None, html: str | None) -> None:
    """Say which arm helps more, and whether that can be believed. It is safe to look as often as you like."""
    from ...experiments.report import csv as sheet
    from ...experiments.report import html as page
    from ...experiments.report.data import report_data

    printed = [as_json, csv == "-", html == "-"]
    if sum(printed) > 1:
        raise click.UsageError("Only one of --json, --csv and --html can go to standard output.")
    for option, path in (("--csv", csv), ("--html", html)):
        _require_harmless(option, path, file, db)
    data = report_data(file, db, by)
    # Without the mark, Excel takes UTF-8 for the local code page.
    for path, render, encoding in ((csv, sheet.to_csv, "utf-8-sig"), (html, page.to_html, "utf-8")):
        if path == "-":
            sys.stdout.buffer.write(render(data).encode("utf-8", "replace"))
        elif path:
            Path(path).write_bytes(render(data).encode(encoding, "replace"))
            note(f"Wrote {path}.")
    if as_json:
        print_json(data)
    elif not any(printed):
        from ..render.experiment_report import show

        show(console(), data)


def _require_harmless(option: str, path: str | None, *inputs: str) -> None:
    """A slip of the hand must not cost the store, the rules or the recordings."""
    if path is None or path == "-":
        return
    if not path or path.startswith("-"):
        raise click.UsageError(f"{option} needs a path to write to.")
    target = Path(path)
    read = [Path(each.removeprefix("sqlite:///")) for each in inputs]
    if target.is_file() and (
        target.suffix.lower() in (".yaml", ".yml", ".db")
        or any(each.is_file() and each.samefile(target) for each in read)
    ):
        raise InputError(f"{option} would overwrite this. Name another file", file=path)
    if target.is_dir() or not target.parent.is_dir():
        cause = "it is a folder" if target.is_dir() else "its folder does not exist"
        raise InputError(f"cannot be written: {cause}", file=path)


@command.command()
@click.argument("file")
@click.argument("conversations")
@options.jobs
@options.dask
@click.option(
    "--show",
    type=click.IntRange(0),
    default=10,
    show_default=True,
    metavar="N",
    help="Differing turns to list.",
)
@click.option("--differences", metavar="PATH", help="Write every differing turn there, as JSON Lines.")
@options.engine
@options.facilitators
@options.facts
@options.as_json
def compare(
    file: str,
    conversations: str,
    jobs: int,
    dask: str | None,
    show: int,
    differences: str | None,
    engine: str | None,
    facilitators: tuple[str, ...],
    facts: dict[str, str],
    as_json: bool,
) -> int:
    """Replay recorded CONVERSATIONS through every arm, before any traffic.

    CONVERSATIONS is any file that `confidence run` reads. Replay shows where the arms would choose
    differently. It cannot show how users would have reacted.
    """
    from ...experiments import replay
    from ..inputs import Conversations

    if differences == "-":
        raise click.UsageError("--differences needs a path to write to.")
    _require_harmless("--differences", differences, file, conversations)
    definition, total = _loaded(file), replay.Tally()
    source = Conversations(conversations, facilitators, facts)
    with ExitStack() as stack:
        log = stack.enter_context(Path(differences).open("w", encoding="utf-8")) if differences else None
        advance = stack.enter_context(source.progress())
        for tally in replay.replayed(definition, source, options.workers(jobs, dask), engine):
            total.add(tally, show)
            if log:
                log.writelines(json.dumps(each) + "\n" for each in tally.differences)
            for _ in range(tally.conversations):
                advance()
    if as_json:
        print_json(replay.summary(definition, total))
    elif total.turns:
        from ..render.experiment_compare import show_comparison

        show_comparison(console(), replay.summary(definition, total))
    return source.status
