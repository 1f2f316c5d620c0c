"""`confidence convert`."""

from __future__ import annotations

import json
import sys

import click

from ...formats.writing import json_lines_of
from .. import options
from ..inputs import Conversations
from ..output import escaped_for_terminal


@click.command("convert")
@click.argument("file")
@options.facilitators
@options.facts
@click.option("--id", metavar="ID", help="Only the conversation with this id.")
def command(file: str, facilitators: tuple[str, ...], facts: dict[str, str], id: str | None) -> int:
    """Show how FILE was read.

    Prints a line of JSON for each conversation, with its messages in OpenAI's shape and each speaker as
    `name`. `confidence run` gives the same decisions for that as for FILE.
    """
    source = Conversations(file, facilitators, facts, keep_empty=True)
    sys.stdout.flush()
    for transcript in source if id is None else source.only(id):
        for record in json_lines_of(transcript):
            # UTF-8 whatever the terminal's encoding is, so that no word is lost on its way to a file.
            line = escaped_for_terminal(json.dumps(record, ensure_ascii=False))
            click.echo(line.encode())
    return source.status
