"""Transcripts that put the speaker on a line above the words.

Zoom's saved captions, Teams and Otter do, and so does what is copied out of Slack, Discord or Telegram.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ...messages.model import ROLES
from ...support.wording import listed
from ..names import identity, is_name, opens_a_sentence
from ..source import Omissions, Source
from ..times import STAMP, is_stamp
from . import labels
from .speech import Speech, joined, leave_heading, unmarked

NAME = "a name above each message"
_TIME = rf"[\[(]?(?P<stamp>{STAMP})[\])]?"
_WHO = r"\*{0,2}(?P<name>[^\s:*][^:\n]{0,69}?)\*{0,2}"
_CAPTIONS = re.compile(rf"\[(?P<name>[^\n]{{1,80}})\]\s{_TIME}")
_TWO_LINES = (re.compile(rf"{_WHO}:?\n{_TIME}"), re.compile(rf"{_TIME}\n{_WHO}"))
# It has no time, and a message may have headings too, so it counts only where the names are roles.
_MARKDOWN = re.compile(r"(?:#{1,4}\s\*{0,2}|\*\*)(?P<name>[^\n:*]{1,40}?)\*{0,2}(?P<stamp>)")
# With nothing at all to mark it, a name is known only by coming back, so this is the last resort.
_BARE = re.compile(r"(?P<name>[^\n:]{2,40}(?<![.!?,]))(?P<stamp>)")
_LAYOUTS = (
    _CAPTIONS,
    re.compile(rf"{_WHO}(?:,?[^\S\n]{{1,8}}(?:[-–—|•·][^\S\n])?){_TIME}:?"),
    re.compile(rf"@?{_TIME}[^\S\n]{{1,8}}(?:[-–—|][^\S\n])?{_WHO}"),
    *_TWO_LINES,
    _MARKDOWN,
)
_LEADS_TO_A_TIME = re.compile(
    r"(?i)\b(?:at|by|about|around|until|till|since|from|to|before|after|is|was|maybe)$|[?!]$"
)
_TITLE_LINES = 3
_SERVICE = re.compile(r".{1,80} (?:started|stopped) transcription")
_LONGEST_HEADER = 140
_SHOWN = 4
_RULE = re.compile(r"[-*_=]{3,}")


class _Header(NamedTuple):
    at: int  # among the lines that are not blank
    length: int
    name: str
    stamp: str


def recognises(lines: list[str], source: Source) -> bool:
    return _layout([text for _, text in _spoken(lines)], source) is not None


def speeches(lines: Iterable[str], source: Source, omissions: Omissions) -> list[Speech]:
    spoken = _spoken(lines)
    texts = [text for _, text in spoken]
    layout = _layout(texts, source) or _CAPTIONS
    headers = _headers(texts, layout, source)
    leave_heading(texts[: headers[0].at] if headers else texts, omissions)
    if layout is _BARE:
        names = listed(list(dict.fromkeys([header.name for header in headers]))[:_SHOWN])
        source.notify(
            f"nothing marks the speakers, so lines that recur are read as their names, such as {names}."
        )
    said = []
    for header, end in zip(headers, [*[header.at for header in headers[1:]], len(texts)], strict=False):
        words = texts[header.at + header.length : end]
        if words and _RULE.fullmatch(words[-1]):
            words.pop()
        elif words and _SERVICE.fullmatch(words[-1]):
            words.pop()
            omissions.skipped["service line"] += 1
        if words:
            said.append(Speech(spoken[header.at][0], header.name, words, header.stamp))
        else:
            omissions.unread[f"bare '{header.name}' line"] += 1
    return joined(said) if layout is _CAPTIONS else said


def _spoken(lines: Iterable[str]) -> list[tuple[int, str]]:
    return [(number, unmarked(line).strip()) for number, line in enumerate(lines, 1) if line.strip()]


def _layout(texts: list[str], source: Source) -> re.Pattern[str] | None:
    """The one that accounts for most of the file, unless `Name: text` came first."""
    inline = [at for at, text in enumerate(texts) if labels.may_speak(labels.labelled(at, text), source)]
    best, most = None, (0, 0)
    for layout in _LAYOUTS:
        headers = _headers(texts, layout, source)
        earlier = [labels.labelled(at, texts[at]).label for at in inline if headers and at < headers[0].at]
        if any(source.speaker_roles.leads(label) or identity(label) in ROLES for label in earlier):
            continue
        starts = {header.at for header in headers}
        rivals = len([at for at in inline if at not in starts])
        enough = len(headers) > (layout is not _CAPTIONS) and (not earlier or len(headers) > rivals)
        # With the time between a name and the words, either neighbour might be the name. Names recur.
        score = len(headers), -len({header.name for header in headers})
        if enough and 2 * len(headers) > rivals * (layout is not _MARKDOWN) and score > most:
            best, most = layout, score
    if best is None and (bare := _headers(texts, _BARE, source)):
        return _BARE if bare[0].at <= _TITLE_LINES and len(bare) > 2 * len(inline) else None
    return best


def _headers(texts: list[str], layout: re.Pattern[str], source: Source) -> list[_Header]:
    length = 2 if layout in _TWO_LINES else 1
    found = []
    for at in range(len(texts) - length + 1):
        candidate = "\n".join(texts[at : at + length])
        if (
            len(candidate) <= _LONGEST_HEADER
            and not is_stamp(candidate)
            and (match := layout.fullmatch(candidate))
        ):
            found.append(_Header(at, length, match["name"].strip(), match["stamp"]))
    if layout is _MARKDOWN:
        found = [each for each in found if _is_role(each.name, source)]
        return found if len({identity(each.name) for each in found}) > 1 else []
    uses = Counter([header.name for header in found])
    if layout is _BARE:
        names = {
            name
            for name in uses
            if uses[name] > 1 and is_name(name) and name.istitle() and not opens_a_sentence(name)
        }
        found = [each for each in found if each.name in names or _is_role(each.name, source)]
        return found if names and len({each.name for each in found}) > 1 else []
    return [each for each in found if layout is _CAPTIONS or _is_speaker(each.name, uses[each.name])]


def _is_role(name: str, source: Source) -> bool:
    return identity(name) in (*ROLES, "you", "me") or source.speaker_roles.leads(name)


def _is_speaker(name: str, uses: int) -> bool:
    """A message, too, may end in a time: "It stopped at 10:30"."""
    if _LEADS_TO_A_TIME.search(name):
        return False
    return (is_name(name) and not (uses == 1 and name.split()[-1].islower() and " " in name)) or (
        uses > 1 and not name.endswith(".")
    )
