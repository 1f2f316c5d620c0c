"""`confidence run`."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import click

from ...errors import ConfidenceError
from ...messages.transcript import Transcript
from ...runtime.policy import Policy
from ...runtime.session import Decided, replay
from .. import model_options, options, pipe
from ..inputs import Conversations, speaker_roles
from ..output import console, note, own_fault, print_json, safe

if TYPE_CHECKING:
    from ...llm import Provider

_TIMELINES = 3  # with more conversations than this, a summary is the more readable


@click.command("run")
@click.argument("file")
@options.rules
@options.strategy
@options.reader
@options.engine
@options.facilitators
@options.facts
@click.option("--id", metavar="ID", help="Only the conversation with this id.")
@options.as_json
@model_options.options
def command(
    file: str,
    rules: str,
    strategy: Any,
    engine: str | None,
    facilitators: tuple[str, ...],
    facts: dict[str, str],
    id: str | None,
    reader: Any,
    as_json: bool,
    provider: Provider | None,
) -> int:
    """Decide every turn of the conversations in FILE.

    FILE is JSON, JSON Lines, YAML, a table, a transcript, a chat export or an agent's log, or - for
    standard input. `confidence convert FILE` shows how it is read.
    With `- --json`, each line of JSON that is sent is answered at once.
    """
    policy = model_options.facilitator(rules, strategy, reader, engine, provider).in_force()
    if click.get_current_context().params["model"] and "llm" not in (
        policy.reader.name,
        policy.strategy.name,
    ):
        note("note: the model is not used. Add --reader llm or --strategy llm.")
    stream = None
    if file == "-" and as_json and id is None:
        arriving = pipe.sniff(sys.stdin.buffer)
        if not hasattr(arriving, "read"):
            return pipe.serve(arriving, policy, speaker_roles(facilitators, facts))
        stream = arriving
    source = Conversations(file, facilitators, facts, stream)  # type: ignore[arg-type]
    transcripts: Iterator[Transcript] = iter(source) if id is None else source.only(id)
    if as_json:
        with source.progress(wanted=not sys.stdout.isatty()) as advance:
            for transcript in transcripts:
                for _, _, decision in _decided(transcript, policy, source):
                    print_json(decision.to_dict(), flush=policy.reader.name == "llm")
                advance()
    elif len(first := list(islice(transcripts, _TIMELINES + 1))) <= _TIMELINES:
        _timelines(first, source, policy)
    else:
        _summary(chain(first, transcripts), source, policy)
    return source.status


def _decided(transcript: Transcript, policy: Policy, source: Conversations) -> Iterator[Decided]:
    """A fault of ours in one conversation must not lose the others."""
    try:
        yield from replay(transcript, policy)
    except ConfidenceError:
        raise
    except Exception as error:
        source.status = own_fault(error, f"{source.name}: '{transcript.id}': ")


def _timelines(transcripts: list[Transcript], source: Conversations, policy: Policy) -> None:
    from ..render.timeline import show_turn

    out = console()
    for transcript in transcripts:
        out.print(
            safe(f"{transcript.id}: {transcript.goal}" if transcript.goal else transcript.id), style="bold"
        )
        out.print("→ steps in   · carries on   ? cannot be told yet\n", style="dim")
        for turn, _, decision in _decided(transcript, policy, source):
            show_turn(out, turn, decision)


def _summary(transcripts: Iterable[Transcript], source: Conversations, policy: Policy) -> None:
    from ..render.timeline import Summary

    summary = Summary()
    with source.progress() as advance:
        for transcript in transcripts:
            summary.conversations += 1
            for _, _, decision in _decided(transcript, policy, source):
                summary.add(decision)
            advance()
    summary.show(console())
