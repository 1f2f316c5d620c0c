"""`confidence serve`."""

from __future__ import annotations

import logging
import os
import re
from contextlib import closing, nullcontext
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from ...errors import ConfidenceError
from ...runtime.facilitator import Facilitator
from ...runtime.prefix_cache import CACHE_MB
from ...store.hooks import DEFAULT_RULES, StoreHooks
from ...store.store import DEFAULT
from ...support import extras
from ...support.durations import SPANS, in_words, parse_duration
from ...support.wording import normalise_name
from .. import model_options, options
from ..output import note

if TYPE_CHECKING:
    from ...llm import Provider
    from ...service.http.guards import Guards

_NAMED = re.compile(r"(\w[\w.-]{0,99})=(.*)")
_LONGEST_KEEP = 36_525 * SPANS["day"]

db = click.option(
    "--db",
    default=DEFAULT,
    envvar="CONFIDENCE_DB",
    metavar="URL",
    help=f"A SQLite file, or PostgreSQL's URL or settings.  [default: $CONFIDENCE_DB, or {DEFAULT}]",
)


def _rule_sets(ctx: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    """By name. Of several with no name the last counts, as it does for any option."""
    found: dict[str, str] = {}
    for text in given:
        named = None if os.path.isfile(text) else _NAMED.fullmatch(text)  # noqa: PTH113
        name, rules = named.groups() if named else (DEFAULT_RULES, text)
        if named and normalise_name(name) in map(normalise_name, found):
            raise click.BadParameter(f"two rule sets are named '{name}'")
        if named and not rules:
            raise click.BadParameter(f"give a pack or a file after '{name}='")
        if name in found:
            note(f"{found[name]} is not used, since a later --rules has no name either. Write NAME=FILE.")
        found[DEFAULT_RULES if normalise_name(name) == DEFAULT_RULES else name] = rules
    return found


def _seconds(ctx: click.Context, parameter: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    # To take months for minutes would delete nearly everything.
    if text.strip().lower().endswith("m"):
        raise click.BadParameter("'m' could be minutes or months. Write 30min, or 180d")
    if not (seconds := parse_duration(text)) or seconds > _LONGEST_KEEP:
        raise click.BadParameter("give a number above 0 and a unit, as in 12h, 30d or 8w, up to 100 years")
    return seconds


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 is any free.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Any but loopback needs a token.")
@click.option(
    "--token",
    envvar="CONFIDENCE_TOKEN",
    help="What callers must send as a bearer token. Prefer $CONFIDENCE_TOKEN, which `ps` does not show.",
)
@click.option(
    "--allow-host", "names", multiple=True, metavar="NAME", help="A name that callers use. May be repeated."
)
@db
@click.option(
    "--rules",
    "rule_sets",
    multiple=True,
    metavar="[NAME=]RULES",
    callback=_rule_sets,
    help="A bundled pack, or a rule file. A named one serves ?rules=NAME. May be repeated.  "
    "[default: default]",
)
@options.strategy
@options.reader
@options.engine
@click.option("--experiment", metavar="FILE", help="Assign stored conversations to this experiment's arms.")
@click.option(
    "--keep",
    metavar="TIME",
    callback=_seconds,
    help="Delete a conversation when nothing has been added for so long, such as 30d.  [default: for ever]",
)
@click.option(
    "--cache-mb",
    type=click.FloatRange(0),
    default=CACHE_MB,
    show_default=True,
    metavar="MB",
    help="Memory in which each rule set remembers histories for /v1/decide. 0 turns that off.",
)
@click.option("--access-log", is_flag=True, help="Log each request's route, status and time.")
@model_options.options
def command(
    port: int,
    host: str,
    token: str | None,
    names: tuple[str, ...],
    db: str,
    rule_sets: dict[str, str],
    strategy: Any,
    reader: Any,
    engine: str | None,
    experiment: str | None,
    keep: float | None,
    cache_mb: float,
    access_log: bool,
    provider: Provider | None,
) -> int:
    """Answer over HTTP, and keep conversations in a database.

    Rule files take effect as they are saved. The routes are described at /openapi.json.
    """
    extras.require("server", "fastapi", "uvicorn", "prometheus_client", "sqlalchemy", "alembic")
    from ...service.http import server
    from ...service.http.app import create_app
    from ...service.retention import keeping_for
    from ...service.telemetry.prometheus import requests_log
    from ...store.backend import Backend

    guards = _guards(host, token, names)
    named = {
        name: model_options.facilitator(
            rules, strategy, reader, engine, provider, watch=True, cache_mb=cache_mb
        )
        for name, rules in ({DEFAULT_RULES: "default"} | rule_sets).items()
    }
    default = named.pop(DEFAULT_RULES)
    if experiment is None:
        hooks = StoreHooks(default)
    else:
        hooks = _experiment(experiment, default, DEFAULT_RULES in rule_sets, engine, cache_mb)
    hooks.named = named
    requests_log.setLevel(logging.INFO if access_log else logging.WARNING)
    with server.listen(host, port) as listener, closing(Backend(db, hooks)) as store:
        until = f" for {in_words(keep)} after their last turn" if keep else ""
        kept = f"Conversations are kept in {store.database.name}{until}."
        app = create_app(store, guards=guards, provider=provider)
        with keeping_for(store, keep) if keep else nullcontext():
            server.serve(app, listener, lambda url: note(f"Listening on {url}\n{kept}"))
    return 0


def _experiment(
    file: str, facilitator: Facilitator, has_rules: bool, engine: str | None, cache_mb: float
) -> StoreHooks:
    """The control serves what is outside the experiment, unless rules, a strategy or a reader are named."""
    from ...experiments.store_hooks import ExperimentHooks

    sources = map(click.get_current_context().get_parameter_source, ("strategy", "reader"))
    named = has_rules or any(source is not ParameterSource.DEFAULT for source in sources)
    hooks = ExperimentHooks.load(
        file, facilitator if named else None, engine=engine, watch=True, cache_mb=cache_mb
    )
    for warning in hooks.definition.warnings:
        note(warning)
    return hooks


def _guards(host: str, token: str | None, names: tuple[str, ...]) -> Guards:
    from ...service.http.guards import Guards, is_loopback, name_in

    exposed = not is_loopback(host.lower())
    if exposed and token is None:
        raise ConfidenceError(
            f"other machines could reach '{host}', so it needs a token. Set CONFIDENCE_TOKEN to a long secret"
        )
    hosts = {name_in(host) or "localhost"}
    for given in names:
        if (name := given if given == "*" else name_in(given)) is None:
            raise click.BadParameter("give a name alone, such as api.example.com", param_hint="--allow-host")
        hosts.add(name)
    # A token that is read from a file often ends in a line break.
    return Guards(token and token.strip(), frozenset(hosts), any_address=exposed)
