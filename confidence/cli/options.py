"""Options that several commands share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from ..errors import InputError
from ..rulebase.typed_state import from_words
from ..support.parameters import EXAMPLES, read_spec
from ..support.yaml_entries import Report, parse

if TYPE_CHECKING:
    from ..llm import Provider
    from ..support.executors import Workers

_MOST_JOBS = 61  # as many as Windows can wait on


def _strategy(ctx: click.Context, parameter: click.Parameter, text: str) -> Any:
    if ":" not in text:
        return text
    report, kind = Report(), str(parameter.name)
    top = parse(text if text.lstrip().startswith("{") else f"{{{text}}}", "", report)
    if spec := top and read_spec(top, kind):
        return spec
    raise click.BadParameter(f"{report.sorted()[0].message}; write a name, or '{EXAMPLES[kind]}'")


rules = click.option(
    "--rules", default="default", show_default=True, metavar="RULES", help="A bundled pack, or a rule file."
)
strategy = click.option(
    "--strategy",
    default="priority",
    show_default=True,
    metavar="STRATEGY",
    callback=_strategy,
    help="A selector's name, or '{name: weighted, temperature: 0.5, seed: 1}'.",
)
reader = click.option(
    "--reader",
    default="text",
    show_default=True,
    metavar="READER",
    callback=_strategy,
    help="What reads conversations: text, meaning, llm, or '{name: llm, model: llama3.1}'.",
)
engine = click.option(
    "--engine",
    type=click.Choice(["durable", "builtin"], case_sensitive=False),
    help="What runs the rules.  [default: durable, where it is installed]",
)
facilitators = click.option(
    "--facilitator",
    "facilitators",
    multiple=True,
    metavar="NAME",
    help="The speaker who facilitates, in a transcript or table. May be repeated.",
)
facts = click.option(
    "--fact",
    "facts",
    multiple=True,
    metavar="FACT=VALUE",
    callback=lambda ctx, parameter, words: from_words(words),
    help="A fact of your own, to open each conversation with. May be repeated.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
jobs = click.option(
    "-j", "--jobs", type=click.IntRange(1, _MOST_JOBS), default=1, show_default=True, help="Processes to use."
)
dask = click.option("--dask", metavar="ADDRESS", help="Use the Dask cluster whose scheduler is there.")


@contextmanager
def looking_up_names() -> Iterator[None]:
    """A name that is not known is often one of the author's own, who has forgotten --rules."""
    try:
        yield
    except InputError as error:
        if click.get_current_context().get_parameter_source("rules") is not ParameterSource.DEFAULT:
            raise
        raise InputError(f"{error}\nFor rules of your own, add --rules FILE.") from None


def workers(jobs: int, dask: str | None, provider: Provider | None = None) -> Workers:
    from ..support.executors import Workers

    if dask is not None and (jobs > 1 or not dask.strip()):
        raise click.UsageError("--dask takes a scheduler's address, and does not go with --jobs.")
    chosen = Workers(jobs, dask)
    if provider and chosen.elsewhere:
        raise click.UsageError("A model reads one conversation at a time, so leave out --jobs and --dask.")
    return chosen
