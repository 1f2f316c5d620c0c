"""`confidence export`."""

from __future__ import annotations

import click

from ...errors import InputError
from ...store import Store
from ..output import UNUSABLE, complain, note
from .serve import db


@click.command("export")
@click.argument("ids", nargs=-1, metavar="[ID]...")
@db
@click.option("--decisions", is_flag=True, help="Add each conversation's stored decisions.")
@click.option("--revision", metavar="REVISION", help="Write the rules with this `rules_revision` instead.")
def command(ids: tuple[str, ...], db: str, decisions: bool, revision: str | None) -> int:
    """Write stored conversations as JSON Lines, which `confidence run` reads. By default, all of them."""
    if revision is not None and (ids or decisions):
        raise click.UsageError("--revision writes rules, so it takes no ID and no --decisions.")
    status, written = 0, False
    with Store(db, create=False) as store:
        if revision is not None:
            click.echo(store.rules(revision).encode(), nl=False)  # as UTF-8, whatever the terminal uses
            return 0
        for wanted in dict.fromkeys(ids) or [None]:
            try:
                for line in store.export(wanted, decisions=decisions):
                    print(line)
                    written = True
            except InputError as error:
                complain(error)
                status = UNUSABLE
    if not written and not status:
        note("note: the store holds no conversation.")
    return status
