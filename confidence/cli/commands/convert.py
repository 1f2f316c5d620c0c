"""`confidence convert`."""

from __future__ import annotations

import json
from itertools import islice

import click

from ...formats.writing import json_lines_of
from .. import options
from ..inputs import Conversations
from ..output import escaped_for_terminal

_ENCODER = json.JSONEncoder(ensure_ascii=False)
_PIECES_AT_ONCE = 2000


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
    for transcript in source if id is None else source.only(id):
        for record in json_lines_of(transcript):
            # In pieces, as a line may be as long as the file; and UTF-8 whatever the terminal's encoding is.
            pieces = _ENCODER.iterencode(record)
            while text := "".join(islice(pieces, _PIECES_AT_ONCE)):
                click.echo(escaped_for_terminal(text).encode(), nl=False)
            click.echo(b"")
    return source.status
