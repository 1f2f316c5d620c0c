"""`confidence mcp`."""

from __future__ import annotations

from contextlib import closing
from typing import TYPE_CHECKING, Any

import click

from ...store.hooks import StoreHooks
from ...support import extras
from .. import model_options, options

if TYPE_CHECKING:
    from ...llm import Provider


@click.command("mcp")
@click.option(
    "--db",
    default=":memory:",
    metavar="URL",
    help="A SQLite file, or a postgresql:// URL.  [default: nothing is kept after the session]",
)
@options.rules
@options.strategy
@options.reader
@options.engine
@model_options.options
def command(
    db: str, rules: str, strategy: Any, reader: Any, engine: str | None, provider: Provider | None
) -> int:
    """Advise an agent over MCP: what to do next, and whether to stop.

    The agent's host starts this command, and speaks to it on standard input and output. Give it
    `--rules agent`: the default pack is for talking with a person.
    """
    extras.require("mcp", "mcp", "sqlalchemy", "alembic")
    import asyncio

    from ...service.mcp import serve
    from ...store.backend import Backend

    facilitator = model_options.facilitator(rules, strategy, reader, engine, provider, watch=True)
    with closing(Backend(db, StoreHooks(facilitator))) as store:
        asyncio.run(serve(store))
    return 0
