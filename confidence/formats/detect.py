"""Conversations from a file, in whichever form it is."""

from __future__ import annotations

import gzip
import re
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, cast

from ..errors import InputError
from ..language.words import uncoloured
from ..messages.model import Message
from ..messages.transcript import Transcript
from ..readers.pairing import unread
from ..support import encoding, limits
from . import csv_table, json_lines, json_yaml, text
from .source import Source
from .speakers import SpeakerRoles

_HEAD = 40  # the lines with anything on them that are looked at to tell a file's form
_TEXT_HEAD = 200
_LONGEST_LINE = 4_000_000  # a longer one is looked at only in part
_BLOCK = 2**20
_GZIP = b"\x1f\x8b"
_JSON_START = re.compile(r"\s*(?:\{\s*(?:\"|\}|$)|\[\s*(?:[{\[\]\"]|$))")
_JSON_LINES = (".jsonl", ".ndjson")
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
    with SpooledTemporaryFile(_BLOCK) as piped, SpooledTemporaryFile(_BLOCK) as unpacked:
        if not stream.seekable():  # most forms are read twice
            stream = _copy(stream, cast(BinaryIO, piped), file, None)
        stream.seek(0)
        if stream.read(len(_GZIP)) == _GZIP:
            stream.seek(0)
            packed = cast(BinaryIO, gzip.GzipFile(fileobj=stream, mode="rb"))
            stream = _copy(packed, cast(BinaryIO, unpacked), file, limits.UNPACKED_BYTES)
        yield from _read(stream, file, speaker_roles)


def _copy(stream: BinaryIO, copy: BinaryIO, file: str, limit: int | None) -> BinaryIO:
    try:
        while block := stream.read(_BLOCK):
            copy.write(block)
            if limit and copy.tell() > limit:
                cause = f"this unpacks to more than the limit of {limit // 2**20:,} MB. Unpack it first"
                raise InputError(cause, file=file)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError("this gzip file is damaged, or stops short", file=file) from None
    return copy


def _read(stream: BinaryIO, file: str, speaker_roles: SpeakerRoles) -> Iterator[Transcript | InputError]:
    size = stream.seek(0, 2)
    stream.seek(0)
    if kind := encoding.other_kind(stream.read(8)):
        help = "Save it as CSV or plain text or, if it is an archive, unpack it"
        raise InputError(f"this is {kind}. {help}", file=file)
    stream.seek(0)
    source = Source(file, speaker_roles, stream, size, encoding.encoding_of(stream))
    count = 0
    for count, item in enumerate(_by_form(source), 1):
        yield ready(item, count, source) if isinstance(item, Transcript) else item
    if not count:
        raise InputError("there is no conversation in it", file=file)
    source.finish()


def ready(transcript: Transcript, number: int, source: Source) -> Transcript:
    """As `with_options` leaves it, and with anything that was not read in it remarked on."""
    for warning in unread(transcript.steps):
        source.notify(warning, transcript.id)
    times = [step.at for step in transcript.steps if step.at]
    if len(times) > 2 and times[0] > times[-1] and times == sorted(times, reverse=True):
        source.notify("the times run backwards, but the messages are read in the order given.")
    return with_options(transcript, number, source.speaker_roles)


def with_options(transcript: Transcript, number: int, speaker_roles: SpeakerRoles) -> Transcript:
    """With an id and the given facts, and with the messages of any named facilitator marked as such."""
    transcript.id = transcript.id or f"conversation-{number}"
    if speaker_roles.facts:
        transcript.facts = {**(transcript.facts or {}), **speaker_roles.facts}
    for step in transcript.steps if speaker_roles.facilitators else ():
        if isinstance(step, Message) and step.role == "user" and speaker_roles.is_named(step.name):
            step.role = "assistant"
    return transcript


def _by_form(source: Source) -> Iterator[Transcript | InputError]:
    suffix = Path(source.name.lower().removesuffix(".gz")).suffix
    head = _head(source)
    if not head:
        raise InputError("the file is empty", file=source.name)
    if sum([line.count("\0") for line in head]) * 50 > sum(map(len, head)):
        raise InputError("this is not a text file", file=source.name)
    if suffix in (".yaml", ".yml"):
        return json_yaml.read_yaml(source)
    if suffix in (".json", *_JSON_LINES) or _JSON_START.match(head[0]):
        return json_lines.read(source) if _is_json_lines(head, suffix) else json_yaml.read_json(source)
    opening = [uncoloured(line) for line in islice(source.lines(_BLOCK), _TEXT_HEAD)]
    if form := next((form for form in text.MARKED if form.recognises(opening, source)), None):
        return text.read(form, source)
    if suffix in (".csv", ".tsv") or csv_table.find_layout(opening):
        return csv_table.read(source)
    if any(map(_YAML_LINE.match, head)):
        return json_yaml.read_yaml(source)
    return text.read(next(form for form in text.UNMARKED if form.recognises(opening, source)), source)


def _head(source: Source) -> list[str]:
    head: list[str] = []
    for line in filter(str.strip, source.lines(_LONGEST_LINE)):
        head.append(line)
        if len(head) == _HEAD or sum(map(len, head)) >= _LONGEST_LINE:
            break
    return head


def _is_json_lines(head: list[str], suffix: str) -> bool:
    if len(head[0]) >= _LONGEST_LINE:
        return suffix in _JSON_LINES  # a document may hold several values too, and takes less memory
    if (first := json_lines.record_on(head[0])) is not None:
        return len(head) > 1 or isinstance(first, dict)
    # A bad first line must not cost the rest. Within one document, lines end in commas or are indented.
    bare = [line for line in head[1:] if line[0] == "{" and not line.rstrip().endswith(",")]
    opens = head[0].lstrip().startswith("[") or head[-1].strip().startswith(("]", "}"))
    return not opens and 2 * sum([json_lines.record_on(line) is not None for line in bare]) >= max(
        1, len(head) - 1
    )
