"""Bytes to text, however the file was saved: UTF-8 with or without a BOM, UTF-16, UTF-32 or Windows-1252."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = {
    b"PK\x03\x04": "a spreadsheet, a Word file or an archive",
    b"\xd0\xcf\x11\xe0": "an Office file",
    b"%PDF-": "a PDF",
    b"\x1f\x8b": "compressed",
    b"{\\rtf": "rich text",
}
_FENCE = re.compile(r"\s*```\w*\s*")
_UNDECODED = re.compile("[\udc80-\udcff]")


def other_kind(data: bytes) -> str | None:
    """What a file is, if it starts like something that is often mistaken for plain text."""
    return next((kind for mark, kind in _NOT_TEXT.items() if data.startswith(mark)), None)


def encoding_of(head: bytes) -> str:
    for mark, name in _MARKS:
        if head.startswith(mark):
            return name
    # Without a mark, UTF-16 shows as zero bytes on one side of each pair.
    even, odd = head[0:200:2].count(0), head[1:200:2].count(0)
    if max(even, odd) > min(len(head), 200) // 8 and min(even, odd) * 8 < max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"


def lines(stream: BinaryIO) -> Iterator[str]:
    """Each line, ending in `\\n` whatever it ended in. It reads no further ahead than a pipe has data."""
    buffered = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)  # type: ignore[type-var]
    encoding = encoding_of(buffered.peek(200))
    errors = "surrogateescape" if encoding == "utf-8" else "replace"
    text = io.TextIOWrapper(buffered, encoding=encoding, errors=errors, newline=None)
    try:
        for line in text:
            if line.isascii():
                yield line
            elif _UNDECODED.search(line):
                raw = line.encode("utf-8", "surrogateescape").removeprefix(codecs.BOM_UTF8)
                yield raw.decode("cp1252", "replace")
            else:
                yield line.removeprefix("\ufeff")  # on any line, as files get joined end to end
    finally:
        if not text.closed:
            text.detach()  # the stream is its opener's to close
            if buffered is not stream:
                buffered.detach()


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
