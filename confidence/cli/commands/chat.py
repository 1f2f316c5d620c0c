"""`confidence chat`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .. import model_options, options

if TYPE_CHECKING:
    from ...llm import Provider


@click.command("chat")
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--goal", metavar="TEXT", help="The decision to be made.  [default: the model infers it]")
@click.option(
    "--report",
    type=click.Path(dir_okay=False, allow_dash=True),
    help="Write the Markdown report of the case in FILE, and leave. - is standard output.",
)
@click.option("--prompt-version", metavar="VERSION", help="For a new case.  [default: the latest]")
@options.rules
@options.strategy
@options.engine
@model_options.options
def command(
    file: Path | None,
    goal: str | None,
    report: str | None,
    prompt_version: str | None,
    rules: str,
    strategy: Any,
    engine: str | None,
    provider: Provider | None,
) -> int:
    """Talk a situation through, with a facilitator.

    The case is saved in FILE after every turn, and resumed if FILE exists. Without FILE, a new
    case-DATE-TIME.json is made in this folder. It works without a model too, more simply.
    """
    from ..chat_file import CaseFile, write_report
    from ..chat_loop import Chat

    store = CaseFile(file)
    facilitator = model_options.facilitator(rules, strategy, "text", engine, provider)
    case = store.open(prompt_version, facilitator, provider)
    if report and not case.record.evidence:
        raise click.UsageError("--report needs a FILE that holds a saved case")
    if report:
        write_report(case, report)
    else:
        Chat(case, store, facilitator).run(goal)
    return 0
