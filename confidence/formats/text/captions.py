"""WebVTT and SubRip captions, as meeting tools export them."""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from ...errors import InputError
from ..names import is_name
from ..source import Omissions, Source
from . import labels
from .labels import Line
from .speech import Speech, joined, unmarked

NAME = "WebVTT or SubRip"
_CLOCK = r"\d{1,4}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,3})?"
_TIMING = re.compile(rf"\s{{0,80}}({_CLOCK})[ \t\xa0]{{0,80}}-->[ \t\xa0]{{0,80}}{_CLOCK}")
_NOT_A_CUE = re.compile(r"WEBVTT|(?:NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[^\s.<>]{1,40}){0,8}(?:\s([^>]{0,200}))?>")
# A ruby's <rt> says how to pronounce the words before it, so it is not more words.
_MARKUP = re.compile(
    r"<rt(?:\.[^\s<>]{1,80})?>[^<]{0,200}|<\d[\d:.]{1,14}>|\{\\an?\d{1,2}\}"
    r"|</?(?:[biucv]|ruby|rt)(?:\.[^\s<>]{1,80})?>|</?(?:lang|font)(?:[.\s][^<>]{0,120})?>"
)
_WEBEX_IDENTIFIER = re.compile(r'\d+ "(.{1,200})" \(\d+\)')
_MEET_NAME = re.compile(r"\((.{1,80})\)\s*|\[(.{1,80}?)\]:?\s*")


@dataclass(slots=True)
class _Cue:
    stamp: str
    identifier: str
    lines: list[tuple[int, str]] = field(default_factory=list)


def recognises(lines: list[str], source: Source) -> bool:
    """A transcript may quote a caption, but it does not open with one."""
    first = list(islice(filter(str.strip, lines), 2))
    return "".join(first).lstrip().startswith("WEBVTT") or any(map(_TIMING.fullmatch, map(_timing, first)))


def _timing(line: str) -> str:
    """Without its settings. Anything else after the times makes it a line of a transcript."""
    return re.sub(r"(?:[ \t]+[\w-]{1,12}:[^\s:]{1,40})*\s*$", "", line[:300], count=1)


def speeches(lines: Iterable[str], source: Source, omissions: Omissions) -> list[Speech]:
    cues = [cue for cue in _cues(list(lines)) if cue.lines]
    by_cue = [list(_lines(cue)) for cue in cues]
    openings = [lines[0] for lines in by_cue if lines]
    if not any(line.certain for line in openings):
        _trust_openings([lines for lines in by_cue if lines])
    found = [line for lines in by_cue for line in lines]
    chosen = labels.speakers(found, source)
    if not chosen:
        cause = "these captions do not say who speaks. Each speech needs `Name:` or `<v Name>` before it"
        raise InputError(cause, file=source.name)
    heading, said = labels.split(found, chosen)
    omissions.unread["unattributed opening line"] += len(heading)
    starts = {speech.line for speech in said}
    nameless = [line.number for line in openings if line.number not in starts and line.number > said[0].line]
    if nameless and 2 * len(nameless) < len(openings):
        source.notify(f"a caption with no name, as on line {nameless[0]}, is read as the last speaker's.")
    return joined(said)


def _cues(lines: list[str]) -> Iterator[_Cue]:
    cue, identifier, aside = None, "", False
    spoken = [at for at, line in enumerate(lines) if line.strip()]
    for at, following in zip(spoken, [*spoken[1:], None], strict=True):
        text, apart = lines[at].strip(), at == 0 or not lines[at - 1].strip()
        if timing := _TIMING.match(text):
            yield from [cue] if cue else []
            hours = "00:" if timing[1].count(":") == 1 else ""
            cue, identifier, aside = _Cue(hours + timing[1], identifier), "", False
        elif (
            following and _TIMING.match(lines[following]) and _is_identifier(text, cue, apart, following - at)
        ):
            identifier = text
        elif aside := bool(_NOT_A_CUE.match(text)) if apart else aside:
            continue
        elif cue:  # even after a blank line, where the specification would lose it
            cue.lines.append((at + 1, text))
    yield from [cue] if cue else []


def _is_identifier(text: str, cue: _Cue | None, apart: bool, to_timing: int) -> bool:
    return (apart and to_timing == 1) or (text.isdigit() and (cue is None or bool(cue.lines)))


def _lines(cue: _Cue) -> Iterator[Line]:
    """A line for each voice. Within one, nothing else is a name."""
    webex = _WEBEX_IDENTIFIER.fullmatch(cue.identifier)
    voice, voiced = webex[1] if webex else "", False
    for number, text in cue.lines:
        pieces = _VOICE.split(text)
        for index in range(0, len(pieces), 2):
            if index:
                voice = " ".join(unmarked(html.unescape(pieces[index - 1] or "")).split())
            words = html.unescape(_MARKUP.sub("", pieces[index]))
            if not words.strip() or (index + 1 < len(pieces) and words.strip() == "-"):
                continue
            if voice:
                yield Line(number, words, voice, words, cue.stamp, certain=True)
                voice, voiced = "", True
            else:
                line = Line(number, words) if voiced else labels.labelled(number, words)
                line.stamp, line.indented = cue.stamp, False
                yield line


def _trust_openings(cues: list[list[Line]]) -> None:
    """Where nearly every caption opens with a name, that is the tool's doing, and any name will do."""
    openings = [lines[0] for lines in cues]
    named = [line for line in openings if labels.could_be_name(line)]
    bracketed = [(line, found) for line in openings if (found := _MEET_NAME.match(line.text))]
    above = [
        lines[0] for lines in cues if len(lines) > 1 and is_name(lines[0].text) and lines[0].text.istitle()
    ]
    if labels.mostly(len(named), len(openings)):
        uses = Counter([line.label for line in named])
        for line in named:
            line.certain = uses[line.label] > 1 or not labels.looks_like_text(line)
    elif labels.mostly(len(bracketed), len(openings)):
        for line, found in bracketed:
            line.label, line.rest, line.certain = found[1] or found[2], line.text[found.end() :], True
    elif labels.mostly(len(above), len(openings)) and len({line.text for line in above}) < len(above):
        for line in above:  # as in Teams' Word files
            line.label, line.rest, line.certain = line.text, "", True
