"""WebVTT and SubRip captions, as meeting tools export them, turned into lines of `Name: text`."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

_CLOCK = r"\d{1,3}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,3})?"
_TIMING = re.compile(rf"\s{{0,80}}{_CLOCK} {{0,8}}--> {{0,8}}{_CLOCK}")
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,40})? ([^>]{1,80})>")
_MARKUP = re.compile(r"</v>|</?[biuc](?:\.[\w.-]{1,40})?>|<\d[\d:.]{1,12}>")


def opens(lines: Iterable[str]) -> bool:
    """A transcript may quote a caption, but it does not open with one."""
    first = list(islice(filter(str.strip, lines), 2))
    return "".join(first).startswith("WEBVTT") or any(map(_TIMING.match, first))


def spoken(lines: Iterable[str]) -> Iterator[str]:
    """A line for each, so that their numbers hold. All but the words of the cues are blank."""
    for _, group in groupby(lines, lambda line: not line.strip()):
        block = list(group)
        timed = {at for at, line in enumerate(block) if _TIMING.match(line)}
        start = min(timed, default=len(block))  # a block without a time is a heading or a note
        for at, line in enumerate(block):
            numbering = at + 1 in timed and line.strip().isdigit()
            if at < start or at in timed or numbering:
                yield "\n"
            else:
                yield html.unescape(_MARKUP.sub("", _VOICE.sub(r"\1: ", line)))
