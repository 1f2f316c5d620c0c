"""`confidence run`."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import click

from ..facilitator import Facilitator, replay
from ..transcripts.speakers import Cast
from ..transcripts.transcript import Transcript
from . import options, pipe
from .output import console, print_json, safe
from .reading import Conversations

_TIMELINES = 3  # with more conversations than this, a summary is the more readable


@click.command("run")
@click.argument("file")
@options.rules
@options.strategy
@options.engine
@options.facilitators
@click.option("--id", metavar="ID", help="Only the conversation with this id.")
@options.as_json
def command(
    file: str,
    rules: str,
    strategy: Any,
    engine: str | None,
    facilitators: tuple[str, ...],
    id: str | None,
    as_json: bool,
) -> int:
    """Decide every turn of the conversations in FILE.

    FILE is JSON, JSON Lines, YAML, CSV, TSV or a `Name: text` transcript, or - for standard input.
    With `- --json`, each line of JSON that is sent is answered at once.
    """
    facilitator = Facilitator(rules, strategy, engine=engine)
    stream = None
    if file == "-" and as_json and id is None:
        arriving = pipe.sniff(sys.stdin.buffer)
        if not hasattr(arriving, "read"):
            return pipe.serve(arriving, facilitator, Cast(facilitators))
        stream = arriving
    source = Conversations(file, facilitators, stream)  # type: ignore[arg-type]
    transcripts: Iterator[Transcript] = iter(source) if id is None else source.only(id)
    if as_json:
        with source.progress(wanted=not sys.stdout.isatty()) as advance:
            for transcript in transcripts:
                for _, _, decision in replay(facilitator, transcript):
                    print_json(decision.to_dict())
                advance()
    elif len(first := list(islice(transcripts, _TIMELINES + 1))) <= _TIMELINES:
        _timelines(first, facilitator)
    else:
        _summary(chain(first, transcripts), source, facilitator)
    return source.status


def _timelines(transcripts: list[Transcript], facilitator: Facilitator) -> None:
    from .timeline import show_turn

    out = console()
    for transcript in transcripts:
        out.print(
            safe(f"{transcript.id}: {transcript.goal}" if transcript.goal else transcript.id), style="bold"
        )
        out.print("→ steps in   · carries on   ? cannot be told yet\n", style="dim")
        for turn, _, decision in replay(facilitator, transcript):
            show_turn(out, turn, decision)


def _summary(transcripts: Iterable[Transcript], source: Conversations, facilitator: Facilitator) -> None:
    from .timeline import Summary

    summary = Summary()
    with source.progress() as advance:
        for transcript in transcripts:
            summary.conversations += 1
            for _, _, decision in replay(facilitator, transcript):
                summary.add(decision)
            advance()
    summary.show(console())
