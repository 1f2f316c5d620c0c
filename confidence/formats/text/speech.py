"""What every form of text transcript comes to: who said what, and when."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol

from ...messages.attachments import with_files
from ..names import identity
from ..source import Omissions, Source

_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_TITLE_LINES = 5  # before the first speaker, this many pass without remark
_TITLE_WORDS = 12
# It ends as a sentence does, or starts as no title does, or has a long label.
_SPOKEN = re.compile(r"[^\W\d_]{2}[.?!]$|[。？！]$|^[a-z]+ [a-z]|^(?:[^\s:]+ ){3,8}[^\s:]*[^\d:]: ")


@dataclass(slots=True)
class Speech:
    line: int
    speaker: str
    lines: list[str]
    stamp: str = ""
    files: list[str] = field(default_factory=list)

    def content(self) -> Any:
        return with_files("\n".join(filter(None, map(str.strip, self.lines))), self.files)


class TextFormat(Protocol):
    NAME: str

    def recognises(self, lines: list[str], source: Source) -> bool:
        """From the first lines of the file, blank ones among them."""

    def speeches(self, lines: Iterable[str], source: Source, omissions: Omissions) -> list[Speech]: ...


def unmarked(text: str) -> str:
    """Without the invisible marks that phones put round names and numbers."""
    return text if text.isascii() else _DIRECTION_MARKS.sub("", text)


def joined(pieces: Iterable[Speech]) -> list[Speech]:
    """Captions cut one speech into several, each under its speaker's name."""
    speeches: list[Speech] = []
    for piece in pieces:
        if speeches and identity(speeches[-1].speaker) == identity(piece.speaker):
            speeches[-1].lines += piece.lines
        else:
            speeches.append(piece)
    for speech in speeches:
        speech.lines = [" ".join(filter(None, map(str.strip, speech.lines)))]
    return speeches


def leave_heading(lines: Iterable[str], omissions: Omissions) -> None:
    """What stands before the first speaker. A short title is nobody's words, but sentences may be."""
    heading = list(filter(None, map(str.strip, lines)))
    if any(_SPOKEN.search(line) or len(line.split()) > _TITLE_WORDS for line in heading):
        omissions.unread["unattributed opening line"] += len(heading)
    elif len(heading) > _TITLE_LINES:
        omissions.skipped["heading line"] += len(heading)
