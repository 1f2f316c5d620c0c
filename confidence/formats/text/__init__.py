"""Transcripts in text. To add a form, write a module like these, and list it here.

Each has `NAME`, `recognises(lines, source)` and `speeches(lines, source, omissions)`.
"""

from __future__ import annotations

from collections.abc import Iterator

from ...errors import InputError
from ...language.words import uncoloured
from ...messages.parse import parse_message
from ...messages.transcript import Transcript
from ...support import limits
from ..grouping import Row, grouped
from ..source import Omissions, Source
from ..times import Clock
from . import captions, cursor_text, name_lines, plain_text, whatsapp, zoom_chat
from .speech import TextFormat

# These are known by their opening lines, and whatever their messages may quote.
MARKED: tuple[TextFormat, ...] = (captions, whatsapp, zoom_chat, cursor_text)
UNMARKED: tuple[TextFormat, ...] = (name_lines, plain_text)


def read(form: TextFormat, source: Source) -> Iterator[Transcript | InputError]:
    source.check_size(limits.TEXT_FILE_BYTES, "a transcript")
    omissions, clock = Omissions(), Clock()
    speeches = form.speeches(map(uncoloured, source.lines()), source, omissions)
    if not speeches:
        forms = ["JSON", "JSON Lines", "YAML", "a table with speaker and text columns"]
        forms += [each.NAME for each in (*MARKED, *UNMARKED)]
        cause = f"this is not a conversation in a known form. Looked for: {'; '.join(forms)}"
        if form in MARKED:
            cause = f"this is {form.NAME}, but nobody says anything in it"
        first = next((number for number, line in enumerate(source.lines(), 1) if line.strip()), 1)
        raise InputError(cause, file=source.name, line=first)
    speakers = [speech.speaker for speech in speeches]
    cast = source.speaker_roles.cast(speakers, source.name, source.notify, voices=form is captions)
    for speech in speeches:
        clock.observe(speech.stamp)
    clock.settle(source.notify)
    rows, begun = [], False
    for speech in speeches:
        message = cast.message(speech.speaker, speech.content()) | {"at": clock.at(speech.stamp)}
        rows.append(Row.parsed(speech.line, "", parse_message, message))
        if message["role"] != "system":
            begun = True
        elif begun:  # it may be a person, or a line of somebody's message
            omissions.skipped[f"'{speech.speaker}:' line"] += 1
    source.account_for(omissions)
    rows[0].warnings = omissions.warnings()
    return grouped(rows, {}, source.name)
