"""Zoom's chat: `10:05:01 From Dana to Everyone:` or, from the cloud, `00:05:01<tab>Dana:<tab>text`."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..source import Omissions, Source
from ..times import STAMP
from .speech import Speech, leave_heading, unmarked

NAME = "Zoom chat"
_FROM_AND_TO = {
    "From": "[Tt]o",
    "Von": "[Aa]n",
    "De": "(?:à|À|a|A|para)",
    "Da": "[aA]",
    "Van": "(?:naar|aan)",
}
_HEADERS = [
    *[
        re.compile(rf"({STAMP})\s{{1,4}}{sender}\s{{1,2}}([^:]{{1,100}}{rest}\s?:")
        for sender, to in _FROM_AND_TO.items()
        for rest in (rf")\s{to}\s[^:]{{1,100}}", "?)(?=\\s:)")
    ],
    re.compile(r"(\d\d:\d\d:\d\d)\t([^:\t]{1,100}):\t"),
]
_REACTION = re.compile(
    r'Reacted to ["“].*["”] with .{1,12}|Removed an? .{1,12} reaction from ["“].*["”]', re.DOTALL
)
_REPLY = re.compile(r'Replying to ["“].{0,80}?["”]:?[ \t]*(?:\n|$)', re.DOTALL)


def _header(line: str) -> re.Match[str] | None:
    return next(filter(None, (header.match(line) for header in _HEADERS)), None)


def recognises(lines: list[str], source: Source) -> bool:
    return bool(_header(unmarked(next(filter(str.strip, lines), ""))))


def speeches(lines: Iterable[str], source: Source, omissions: Omissions) -> list[Speech]:
    heading: list[str] = []
    entries: list[Speech] = []
    for number, line in enumerate(map(unmarked, lines), 1):
        if header := _header(line):
            entries.append(Speech(number, header[2].strip(), [line[header.end() :]], header[1]))
        else:
            (entries[-1].lines if entries else heading).append(line)
    leave_heading(heading, omissions)
    said = []
    for entry in entries:
        text = "".join(entry.lines).strip()
        if _REACTION.fullmatch(text):
            omissions.skipped["reaction"] += 1
        else:
            quotation = _REPLY.match(text)  # it repeats the start of somebody else's message
            entry.lines = text[quotation.end() if quotation else 0 :].split("\n")
            said.append(entry)
    return said
