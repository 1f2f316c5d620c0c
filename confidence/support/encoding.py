"""Bytes to text, however the file was saved: UTF-8 with or without a BOM, UTF-16, UTF-32 or Windows-1252."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_SAMPLE_BYTES = 65_536
_WIDEST_CHARACTER = 4  # in bytes: a sample must not start inside one
_BEYOND_ASCII = re.compile(rb"[\0\x80-\xff]")
_NOT_TEXT = {
    b"PK\x03\x04": "a spreadsheet, a Word file or an archive",
    b"\xd0\xcf\x11\xe0": "an Office file",
    b"%PDF-": "a PDF",
    b"\x1f\x8b": "compressed",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard",
    b"\xfd7zXZ": "compressed with xz",
    b"{\\rtf": "rich text",
}
_FENCE = re.compile(r"\s*```\w*\s*")


def other_kind(data: bytes) -> str | None:
    """What a file is, if it starts like something that is often mistaken for plain text."""
    return next((kind for mark, kind in _NOT_TEXT.items() if data.startswith(mark)), None)


def encoding_of(stream: BinaryIO) -> str:
    """Judged from where the file stops being ASCII, which may be far in. A pipe is UTF-8."""
    if not stream.seekable():
        return "utf-8"
    start, sample = stream.tell(), b""
    while not sample and (block := stream.read(_SAMPLE_BYTES)):
        if found := _BEYOND_ASCII.search(block):
            sample = block[found.start() - found.start() % _WIDEST_CHARACTER :] + stream.read(_SAMPLE_BYTES)
    stream.seek(start)
    if not sample:
        return "utf-8"
    import chardet  # it takes longer to load than most commands take to run

    sample = sample.replace(b"\x1b", b" ")  # a terminal's colour codes would make it pass for binary
    return chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)["encoding"] or "utf-8"


def lines(stream: BinaryIO, encoding: str | None = None, longest: int = -1) -> Iterator[str]:
    """Each line, ending in `\\n` whatever it ended in. It reads no further ahead than a pipe has data."""
    text = io.TextIOWrapper(stream, encoding or encoding_of(stream), errors="replace")
    try:
        while line := text.readline(longest):
            yield line.removeprefix("\ufeff")  # on any line, as files get joined end to end
    finally:
        if not text.closed:
            text.detach()  # the stream is its opener's to close


def unfenced(text: Iterable[str]) -> Iterator[str]:
    """The lines, with blanks for the code fence that is around a file copied out of a chat or a wiki."""
    rest = iter(text)
    for line in rest:
        if _FENCE.fullmatch(line):
            yield "\n"
            break
        yield line
        if line.strip():
            yield from rest
    held: list[str] = []  # a fence is the closing one only if nothing follows it
    for line in rest:
        if line.strip():
            yield from held
            held.clear()
        if held or line.strip() == "```":
            held.append(line)
        else:
            yield line


def decode(data: bytes) -> str:
    return "".join(unfenced(lines(io.BytesIO(data))))
