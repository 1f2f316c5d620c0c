"""Plain transcripts: `Name: text`, with further lines belonging to whoever spoke last."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from ..names import identity
from ..source import Omissions, Source
from . import labels
from .labels import Line
from .speech import Speech, leave_heading

NAME = "lines of `Name: text`"
_FENCE = "```"
_OPENING_FENCE = re.compile(r"```[\w+#-]+\s*$")
_TIME_MARK = re.compile(r"[\[(]?(\d\d:\d\d:\d\d)[\])]?\s*")


def recognises(lines: list[str], source: Source) -> bool:
    """The first speaker may come after any length of heading, so only reading it all can tell."""
    return True


def speeches(lines: Iterable[str], source: Source, omissions: Omissions) -> list[Speech]:
    found = [labels.labelled(number, text) for number, text in enumerate(lines, 1)]
    found = _with_nicknames(found, source)
    quoted = []
    for start, end in list(_code_blocks(found, source)):
        for at in range(start + 1, end + 1):
            quoted.append((found[start].number, found[at]))
            found[at] = Line(found[at].number, found[at].text)
    labels.trust_stamped(found, source)
    chosen = labels.speakers(found, source)
    if hidden := [(start, line) for start, line in quoted if line.label and identity(line.label) in chosen]:
        start, line = hidden[0]
        omissions.doubts.append(
            f"The code fence (```) on line {start} makes '{line.label}:' on line {line.number} "
            "part of a message."
        )
    heading, said = labels.split(_with_time_marks(found, chosen), chosen)
    leave_heading(heading, omissions)
    return said


def _with_nicknames(lines: list[Line], source: Source) -> list[Line]:
    """Chat rooms put the name in brackets, and then a word before a colon is who is spoken to."""
    spoken = [line for line in lines if line.text.strip()]
    bracketed = sum([bool(labels.nicknamed(line.number, line.text).label) for line in spoken])
    if bracketed < 2 or 2 * bracketed <= len(spoken):
        return lines
    nicknamed = [labels.nicknamed(line.number, line.text) for line in lines]
    first = next(at for at, line in enumerate(nicknamed) if line.label)
    pasted = any(labels.may_speak(line, source) for line in lines[:first])
    return lines if pasted else nicknamed


def _code_blocks(lines: list[Line], source: Source) -> Iterator[tuple[int, int]]:
    """Where each starts and ends. A fence is a stray one if the next opens a block, or there is none."""
    start = None
    for at, line in enumerate(lines):
        if line.text.count(_FENCE) % 2 == 0:
            continue
        if start is None or _OPENING_FENCE.search(line.text) or _opens_a_message(line, lines[start], source):
            start = at
        else:
            yield start, at
            start = None


def _opens_a_message(line: Line, opening: Line, source: Source) -> bool:
    """A block may end on its last line of code, as in `port: 80```, but not on a speaker's own line."""
    if not labels.may_speak(line, source) or line.indented:
        return False
    return line.label == opening.label or not line.label.islower() or source.speaker_roles.leads(line.label)


def _with_time_marks(lines: list[Line], chosen: set[str]) -> Iterator[Line]:
    """Google Meet puts the time on a line of its own, every few minutes."""
    spoken = [at for at, line in enumerate(lines) if line.text.strip()]
    for at, following in zip(spoken, [*spoken[1:], None], strict=True):
        mark = _TIME_MARK.fullmatch(lines[at].text)
        apart = at == 0 or not lines[at - 1].text.strip()
        if mark and apart and following and identity(lines[following].label) in chosen:
            lines[following].stamp = lines[following].stamp or mark[1]
        else:
            yield lines[at]
