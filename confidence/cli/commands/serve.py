"""`confidence serve`."""

from __future__ import annotations

import logging
from contextlib import closing
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from ...errors import ConfidenceError
from ...runtime.facilitator import Facilitator
from ...store.hooks import StoreHooks
from ...store.store import DEFAULT
from ...support import extras
from .. import model_options, options
from ..output import note

if TYPE_CHECKING:
    from ...llm import Provider
    from ...service.http.guards import Guards

db = click.option(
    "--db",
    default=DEFAULT,
    envvar="CONFIDENCE_DB",
    metavar="URL",
    help=f"A SQLite file, or a postgresql:// URL.  [default: $CONFIDENCE_DB, or {DEFAULT}]",
)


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
@options.rules
@options.strategy
@options.reader
@options.engine
@click.option("--experiment", metavar="FILE", help="Assign stored conversations to this experiment's arms.")
@click.option("--access-log", is_flag=True, help="Log each request's route, status and time.")
@model_options.options
def command(
    port: int,
    host: str,
    token: str | None,
    names: tuple[str, ...],
    db: str,
    rules: str,
    strategy: Any,
    reader: Any,
    engine: str | None,
    experiment: str | None,
    access_log: bool,
    provider: Provider | None,
) -> int:
    """Answer over HTTP, and keep conversations in a database.

    Rule files take effect as they are saved. The routes are described at /openapi.json.
    """
    extras.require("server", "fastapi", "uvicorn", "prometheus_client", "sqlalchemy", "alembic")
    from ...service.http import server
    from ...service.http.app import create_app
    from ...service.telemetry.prometheus import requests_log
    from ...store.backend import Backend

    guards = _guards(host, token, names)
    facilitator = model_options.facilitator(rules, strategy, reader, engine, provider, watch=True)
    hooks = StoreHooks(facilitator) if experiment is None else _experiment(experiment, facilitator, engine)
    requests_log.setLevel(logging.INFO if access_log else logging.WARNING)
    with server.listen(host, port) as listener, closing(Backend(db, hooks)) as store:
        kept = f"Conversations are kept in {store.database.name}."
        app = create_app(store, guards=guards, provider=provider)
        server.serve(app, listener, lambda url: note(f"Listening on {url}\n{kept}"))
    return 0


def _experiment(file: str, facilitator: Facilitator, engine: str | None) -> StoreHooks:
    """The control serves what is outside the experiment, unless rules, a strategy or a reader are named."""
    from ...experiments.store_hooks import ExperimentHooks

    sources = map(click.get_current_context().get_parameter_source, ("rules", "strategy", "reader"))
    named = any(source is not ParameterSource.DEFAULT for source in sources)
    hooks = ExperimentHooks.load(file, facilitator if named else None, engine=engine, watch=True)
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
