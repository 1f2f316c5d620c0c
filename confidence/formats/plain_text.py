"""Plain transcripts: `Name: text`, with further lines belonging to whoever spoke last."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..errors import InputError
from ..messages.model import ROLES
from ..messages.parse import parse_message
from ..messages.transcript import Transcript
from ..support.wording import counted, listed, normalise_name
from .grouping import Row, grouped
from .speakers import SpeakerRoles, message

_TIME = (
    r"(?:\[[^\]]{0,30}\d[^\]]{0,12}\]|\([^)]{0,30}\d[^)]{0,12}\)"
    r"|[\d/.,T -]{0,12}\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?)"
)
_LABEL = re.compile(
    rf"(\s{{0,80}})(?:{_TIME}[ -]{{0,3}})?\*{{0,2}}([^\W\d_][^:：*()\[\]!?,;\"=<>{{}}/]{{0,39}}?)"
    rf"\*{{0,2}} ?(?:{_TIME})?\*{{0,2}} ?(?::\*{{0,2}}(?![/\d])|：)"
)
# Words that end in a colon within a message, or in a transcript's heading, far more often than they speak.
_NOT_NAMES = re.compile(
    r"(?:note|notes|nb|ps|p\.s\.|edit|update|error|warning|info|debug|traceback|example|examples|e\.g\.|result"
    r"|results|output|summary|conclusion|hint|tip|important|step|option|total|title|subject|topic|date|time"
    r"|(?:first|second|third|fourth|last|final)(?:ly)?|next|then|also|problem|cause|fix|expected|actual|pros|cons"
    r"|transcript|participants|attendees|source|status|reason|goal|\w+error|\w+exception)(?:_\w{1,2})?"
)
_NAME_WORDS = 3
_HEADING = 5  # lines before the first speaker that pass without remark


@dataclass(slots=True)
class _Line:
    number: int
    text: str
    label: str = ""
    indented: bool = False
    rest: str = ""


def read(
    lines: Iterable[str], file: str, speaker_roles: SpeakerRoles, *, in_pieces: bool = False
) -> Iterator[Transcript | InputError]:
    """`in_pieces` says that one speech may be cut into several, each under its speaker's name."""
    labelled = list(_labelled(lines, speaker_roles))
    speakers = _speakers(labelled, file, speaker_roles)
    role_of = speaker_roles.roles(speakers.values(), file)
    said: list[tuple[_Line, list[str]]] = []
    heading = 0
    for line in labelled:
        if in_pieces and said and normalise_name(line.label) == normalise_name(said[-1][0].label):
            said[-1][1].append(line.rest)
        elif normalise_name(line.label) in speakers:
            said.append((line, [line.rest]))
        elif said:
            said[-1][1].append(line.text)
        else:
            heading += bool(line.text.strip())
    if heading > _HEADING:
        speaker_roles.notify(f"{file}: the {counted(heading, 'line')} before the first speaker are left out.")
    rows = []
    for line, parts in said:
        text = (" " if in_pieces else "\n").join(filter(None, map(str.strip, parts)))
        rows.append(
            Row.parsed(line.number, "", parse_message, message(line.label, role_of(line.label), text))
        )
    return grouped(rows, {}, file)


def _labelled(lines: Iterable[str], speaker_roles: SpeakerRoles) -> Iterator[_Line]:
    fenced = False
    for number, text in enumerate(lines, 1):
        line = _Line(number, text)
        if not fenced and (match := _LABEL.match(text)):
            label = match[2].strip()
            words = label.split()
            # "Dana Ruiz" and "speaker 2" are names; "Here is why" is the start of a sentence.
            name = len(words) == 1 or (len(words) <= _NAME_WORDS and not words[-1].islower())
            if speaker_roles.is_named(label) or (
                (name or len(words) == 2) and not _NOT_NAMES.fullmatch(normalise_name(label))
            ):
                line.label, line.indented, line.rest = label, bool(match[1]), text[match.end() :]
        fenced ^= text.count("```") % 2 == 1
        yield line


def _speakers(lines: list[_Line], file: str, speaker_roles: SpeakerRoles) -> dict[str, str]:
    labelled = [line for line in lines if line.label]
    labelled = [line for line in labelled if not line.indented] or labelled
    if not labelled:
        raise InputError(
            "this is not a conversation in a known form: JSON, JSON Lines, YAML, a table with speaker and "
            "text columns, or lines of `Name: text`",
            file=file,
            line=next((line.number for line in lines if line.text.strip()), 1),
        )
    times: dict[str, list[_Line]] = {}
    for line in labelled:
        times.setdefault(normalise_name(line.label), []).append(line)
    speakers = {key: found[0].label for key, found in times.items()}
    sure = {key for key in speakers if key in ROLES or speaker_roles.leads(key)}
    two_roles = any(ROLES.get(key) == "user" for key in sure) and any(map(speaker_roles.leads, sure))
    # Between User and Assistant any other label is part of a message; so is a phrase that comes only once.
    doubtful = [
        key
        for key, found in times.items()
        if key not in sure and (two_roles or (len(found) == 1 and _is_phrase(found[0]) and len(times) > 2))
    ]
    if doubtful:
        shown = listed([f"'{speakers[key]}:' (line {times[key][0].number})" for key in doubtful[:3]])
        speaker_roles.notify(f"{file}: read as part of a message, not as a speaker: {shown}.")
    return {key: name for key, name in speakers.items() if key not in doubtful}


def _is_phrase(line: _Line) -> bool:
    return not line.rest.strip() or (" " in line.label and line.label.split()[-1].islower())
