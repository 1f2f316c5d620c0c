"""Conversations from a file, in whichever form it is."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError
from ..language.words import uncoloured
from ..messages.model import Message
from ..messages.transcript import Transcript
from ..support import encoding
from . import captions, csv_table, json_lines, json_yaml, plain_text
from .speakers import SpeakerRoles

_HEAD = 40  # the lines that are looked at to tell a file's form
_JSON_START = re.compile(r"\s*(?:\{\s*(?:\"|\}|$)|\[\s*(?:[{\[\]\"]|$))")
_YAML_LINE = re.compile(
    r"(?:-\s+)?(?:turns|messages|conversations)\s*:\s*(?:$|\[|#)|-\s+\{?\s*(?:role|content|question|answer)\s*:",
    re.IGNORECASE,
)


def opened(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except (OSError, ValueError) as error:
        cause = str(getattr(error, "strerror", None) or error).lower()
        raise InputError(f"cannot be read: {cause}", file=str(path)) from None


def read_path(path: Path, speaker_roles: SpeakerRoles | None = None) -> Iterator[Transcript | InputError]:
    with opened(path) as stream:
        yield from read(stream, str(path), speaker_roles or SpeakerRoles())


def read(stream: BinaryIO, file: str, speaker_roles: SpeakerRoles) -> Iterator[Transcript | InputError]:
    """Each conversation, or why it cannot be used. A fault in the file as a whole is raised."""
    if not stream.seekable():  # some forms are read twice
        from shutil import copyfileobj
        from tempfile import TemporaryFile

        with TemporaryFile() as copy:
            copyfileobj(stream, copy)
            yield from read(copy, file, speaker_roles)
        return

    stream.seek(0)
    saved_as = encoding.encoding_of(stream)

    def lines() -> Iterator[str]:
        stream.seek(0)
        return encoding.unfenced(encoding.lines(stream, saved_as))

    if kind := encoding.other_kind(stream.read(8)):
        raise InputError(f"this is {kind}. Save it as CSV or plain text", file=file)
    count = 0
    for count, item in enumerate(_by_form(lines, file, speaker_roles), 1):
        yield ready(item, count, speaker_roles) if isinstance(item, Transcript) else item
    if not count:
        raise InputError("there is no conversation in it", file=file)


def ready(transcript: Transcript, number: int, speaker_roles: SpeakerRoles) -> Transcript:
    """With an id and the given facts, and with the messages of any named facilitator marked as such."""
    transcript.id = transcript.id or f"conversation-{number}"
    if speaker_roles.facts:
        transcript.facts = {**(transcript.facts or {}), **speaker_roles.facts}
    for step in transcript.steps if speaker_roles.facilitators else ():
        if isinstance(step, Message) and step.role == "user" and speaker_roles.is_named(step.name):
            step.role = "assistant"
    return transcript


def _by_form(
    lines: Callable[[], Iterable[str]], file: str, speaker_roles: SpeakerRoles
) -> Iterator[Transcript | InputError]:
    suffix = Path(file).suffix.lower()
    head = list(islice((line for line in lines() if line.strip()), _HEAD))
    if not head:
        raise InputError("the file is empty", file=file)
    if sum([line.count("\0") for line in head]) * 50 > sum(map(len, head)):
        raise InputError("this is not a text file", file=file)
    if suffix in (".yaml", ".yml"):
        return json_yaml.read_yaml("".join(lines()), file)
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(head[0]):
        return _json(lines, head, file)
    if captions.opens(map(uncoloured, head)):
        return plain_text.read(captions.spoken(map(uncoloured, lines())), file, speaker_roles, in_pieces=True)
    if suffix in (".csv", ".tsv") or csv_table.find_layout(lines()):
        return csv_table.read(lines, file, speaker_roles)
    if any(map(_YAML_LINE.match, head)):
        return json_yaml.read_yaml("".join(lines()), file)
    return plain_text.read(map(uncoloured, lines()), file, speaker_roles)


def _json(
    lines: Callable[[], Iterable[str]], head: list[str], file: str
) -> Iterator[Transcript | InputError]:
    first_whole = json_lines.is_record(head[0])
    if first_whole and len(head) > 1:
        return json_lines.read(lines, file)
    if (
        first_whole
        and isinstance(record := json_lines.value_of(head[0]), dict)
        and "conversations" not in record
    ):
        return json_lines.read(lines, file)
    # A bad first line must not cost the rest. Within one document, lines end in commas or are indented.
    bare = [line for line in head[1:] if line[0] == "{" and not line.rstrip().endswith(",")]
    opens = head[0].lstrip().startswith("[") or head[-1].strip().startswith(("]", "}"))
    if not opens and 2 * sum(map(json_lines.is_record, bare)) >= max(1, len(head) - 1):
        return json_lines.read(lines, file)
    return json_yaml.read_json("".join(lines()), file)
