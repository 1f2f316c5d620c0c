"""Which of the words before a colon are speakers, and which are part of what somebody said.

One line seldom shows it: `Order: 4417` looks like `Dana: 4417`. So each is judged with the whole file in
view.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ...messages.model import ROLES
from ...support.wording import clipped, listed
from ..names import PHONE, identity, is_name, opens_a_sentence, unqualified
from ..source import Source
from ..times import SINCE_1970, STAMP
from .speech import Speech, unmarked

_NUMBERED = r"\[[^\]]{0,40}\d[^\]]{0,12}\]|\([^)]{0,40}\d[^)]{0,12}\)"  # a time, or a turn's number
_LEAD = (
    r"(?P<indent>\s{0,80}(?:(?:[-*•>]|#{1,4}|\d{1,4}[.)])\s|>>\s?)?)"
    rf"(?:\*{{0,2}}(?!(?:{PHONE})\s?:\s)(?P<before>{_NUMBERED}|(?:{SINCE_1970})(?=\s)|"
    rf"{STAMP}(?:\s?(?:-->|[-–])\s?{STAMP})?(?::(?=\s))?)"
    r"[\s*|,;–—-]{0,6})?"
)
_LABEL = re.compile(
    rf"{_LEAD}(?:\*{{1,2}}|__)?(?P<name>[^\s:：*][^:：]{{0,79}}?)"
    rf"(?:[\s*,–—-]{{0,4}}(?:at\s|@\s?)?(?P<after>{_NUMBERED}|(?<!\d){STAMP}))?"
    r"(?:[\s*]{0,4}|__)(?::(?:\*{1,2}|__(?=\s))?|：)"
)
_STAMPED = re.compile(rf"[\[(]?{STAMP}[\])]?\s+\S")
_HAS_A_TIME = re.compile(rf"\d:\d\d|\d\.\d\d\W*$|^\W?(?:{SINCE_1970})\W?$")
_NICKNAME = re.compile(
    rf"{_LEAD}(?:<[@+ ]?(?P<irc>[^<>\s/]{{1,40}})>|\[(?P<name>[^\[\]]{{1,60}})\]):?\s(?=.*\S)"
)
# Words that end in a colon within a message, or in a transcript's heading, far more often than they speak.
_NOT_NAMES = re.compile(
    r"(?:note|notes|nb|ps|p\.s\.|edit|update|error|warning|info|debug|traceback|example|examples|e\.g\.|result"
    r"|results|output|summary|conclusion|hint|tip|important|step|option|total|title|subject|topic|date|time"
    r"|(?:first|second|third|fourth|last|final)(?:ly)?|next|then|also|problem|cause|fix|expected|actual|pros|cons"
    r"|solution|workaround|transcript|participants|attendees|source|status|reason|goal|\w+error|\w+exception"
    r"|honestly|actually|basically|seriously|however|anyway|btw|fyi|tl;?dr|at|around|since|until|https?)(?:_\w{1,2})?"
)
# The fields of a form. A team may go by one of these, but then it speaks more than once, and in sentences.
_FIELDS = re.compile(
    r"(?:order|ticket|case|invoice|account|ref|reference|serial|tracking|id|sku|code|phone|tel|mobile|e_?mail"
    r"|address|postcode|zip|name|username|password|amount|price|cost|qty|quantity|size|colou?r|item|product|model"
    r"|version|os|browser|device|url|link|file|path|location|meeting|duration|agenda|priority|type|from|to|cc"
    r"|pin|room|booking|policy|plan|balance|dob|age|carrier|seat|card|error)"
    r"(?:_?(?:id|no\.?|number|code|name|date|ref|reference|status|total|message|#))?"
)
_VALUE = re.compile(r"[#$£€]?[\w./-]*\d{3}[\w./-]*|[\d\s()+-]{7,}|\S+@\S+\.\w+|https?://\S+")
_FIELD_WORDS = 4
_LONGEST_LABEL_WORDS = 8
_MOSTLY = 0.8
_OFTEN = 3
_SHOWN = 3


@dataclass(slots=True)
class Line:
    number: int
    text: str
    label: str = ""
    rest: str = ""
    stamp: str = ""
    indented: bool = False
    tight: bool = False  # as in `Dana:3 times`, but also in `at 10:30` and `C:/logs`
    certain: bool = False  # the format itself says that this is a speaker


def labelled(number: int, text: str) -> Line:
    """The line, with whatever might be a speaker's label set apart."""
    text = unmarked(text)
    line = Line(number, text)
    match = _LABEL.match(text) if ":" in text[:250] or "：" in text[:250] else None
    if match:
        name = match["name"].strip()
        line.label = name[1:-1] if name[0] + name[-1] in ("[]", "<>") else name.removesuffix(" said")
        _fill(line, match, match["before"] or match["after"])
        line.tight = match[0].endswith(":") and (line.rest[:1].isdigit() or line.rest[:1] in ("/", "\\"))
    return line


def nicknamed(number: int, text: str) -> Line:
    """The same, for `<dana> text` and `[Dana] text`."""
    line = Line(number, unmarked(text))
    match = _NICKNAME.match(line.text)
    if match and (match["irc"] or is_name(match["name"])):
        line.label = match["irc"] or match["name"]
        _fill(line, match, match["before"])
    return line


def _fill(line: Line, match: re.Match[str], stamp: str | None) -> None:
    line.rest, line.indented = line.text[match.end() :], bool(match["indent"])
    line.stamp = stamp.strip("[]():").strip() if stamp and _HAS_A_TIME.search(stamp) else ""


def may_speak(line: Line, source: Source) -> bool:
    """By the look of this line alone."""
    if not line.label or line.certain or source.speaker_roles.is_named(line.label):
        return bool(line.label)
    if line.tight and not _is_sure(line.label, source):
        return False
    return is_name(line.label) and not _NOT_NAMES.fullmatch(unqualified(line.label))


def _is_sure(label: str, source: Source) -> bool:
    return identity(label) in ROLES or source.speaker_roles.leads(label)


def trust_stamped(lines: list[Line], source: Source) -> None:
    """Where speakers' lines are stamped, whatever follows such a stamp is a name. A pasted log's differ."""
    first = next((line for line in lines if _opens(line, source)), None)
    if first is None or not first.stamp:
        return
    dated, precise = _shape(first.stamp)
    shapes = {(dated, precise), (dated, False)}  # a fraction of nought is often left out
    for line in lines:
        if line.stamp and _shape(line.stamp) in shapes and not line.indented and could_be_name(line):
            line.certain = True
    nameless = (
        line
        for line in lines
        if line.number > first.number and (line.tight or not line.label) and _STAMPED.match(line.text)
    )
    if stray := next(nameless, None):
        source.notify(
            f"a line with a time and no name, as line {stray.number} is, is read as part of a message."
        )


def _opens(line: Line, source: Source) -> bool:
    if line.stamp:
        return could_be_name(line)
    return may_speak(line, source) and not _FIELDS.fullmatch(identity(line.label))


def could_be_name(line: Line) -> bool:
    """The least that is asked of a label where its place says that it is a name."""
    short = 0 < len(line.label.split()) <= _LONGEST_LABEL_WORDS
    return short and not line.tight and not _NOT_NAMES.fullmatch(unqualified(line.label))


def looks_like_text(line: Line) -> bool:
    return opens_a_sentence(line.label) or bool(_FIELDS.fullmatch(identity(line.label)))


def _shape(stamp: str) -> tuple[bool, bool]:
    return bool(re.search(r"\d[-/.]\d\d?[-/.]\d", stamp)), bool(re.search(r":\d\d[.,]\d", stamp))


def speakers(lines: list[Line], source: Source) -> set[str]:
    """The identities of those who speak. Any close call is remarked on."""
    likely = [line for line in lines if may_speak(line, source)]
    likely = [line for line in likely if line.certain or not line.indented] or likely
    uses = _by_identity(likely)
    fields = {key for key, found in uses.items() if _is_field(key, found, uses, source)}
    uses = {key: found for key, found in uses.items() if key not in fields} or uses
    certain = {key for key, found in uses.items() if any(line.certain for line in found)}
    sure = {key for key, found in uses.items() if _is_sure(found[0].label, source)}
    two_roles = any(ROLES.get(key) == "user" for key in sure) and any(
        source.speaker_roles.leads(uses[key][0].label) for key in sure
    )
    values = {
        key for key, found in uses.items() if all(_VALUE.fullmatch(line.rest.strip()) for line in found)
    }

    def is_doubtful(key: str, found: list[Line]) -> bool:
        if key in certain or key in sure:
            return False
        if two_roles:  # between User and Assistant, any other label is part of a message
            return True
        once = len(found) == 1 and (bool(certain) or (_is_phrase(found[0]) and len(uses) > 2))
        return once or (key in values and len(uses) - len(values) >= 2)

    doubtful = {key: found for key, found in uses.items() if is_doubtful(key, found)}
    chosen = uses.keys() - doubtful.keys()
    if chosen:
        passed_over = _passed_over(lines, chosen | doubtful.keys())
        _remark("read as part of a message, not as a speaker", [*doubtful.values(), *passed_over], source)
        asides = [uses[key] for key in uses if key in chosen - certain - sure and _is_aside(uses[key], uses)]
        _remark("read as a speaker, though it may be part of a message", asides, source)
    return chosen


def _by_identity(lines: Iterable[Line]) -> dict[str, list[Line]]:
    uses: dict[str, list[Line]] = {}
    for line in lines:
        uses.setdefault(identity(line.label), []).append(line)
    return uses


def _is_field(key: str, found: list[Line], uses: dict[str, list[Line]], source: Source) -> bool:
    if found[0].certain or source.speaker_roles.is_named(found[0].label):
        return False
    brief = all(len(line.rest.split()) <= _FIELD_WORDS for line in found)
    if key == "system":  # `System: Windows 11`
        return brief and all(any(map(str.isdigit, line.rest)) for line in found)
    if key == "model" and not any(other != key and source.speaker_roles.leads(other) for other in uses):
        return "user" not in map(ROLES.get, uses) and all(
            _VALUE.fullmatch(line.rest.strip()) for line in found
        )
    return bool(_FIELDS.fullmatch(key)) and len(uses) > 2 - brief and (brief or len(found) == 1)


def _is_phrase(line: Line) -> bool:
    words = unqualified(line.label).count("_") and line.label.partition("(")[0].split()
    return not line.rest.strip() or bool(words and len(words) > 1 and words[-1].islower())


def _is_aside(found: list[Line], uses: dict[str, list[Line]]) -> bool:
    """Said once among others, and either not as a sentence or by one word between regular speakers."""
    text = found[0].rest.strip()
    sentence = text[:1].isupper() and (" " in text or not any(map(str.isdigit, text)))
    among_regulars = sum([len(each) > 1 for each in uses.values()]) > 1
    bare = found[0].label.isalpha() and not text.endswith((".", "?", "!"))
    return len(found) == 1 and len(uses) > 2 and (not sentence or (bare and among_regulars))


def _passed_over(lines: list[Line], judged: set[str]) -> list[list[Line]]:
    """Labels that do not look like names, and yet behave like them."""
    others = (
        line for line in lines if line.label and not line.tight and not line.indented and line.rest.strip()
    )
    return [
        found
        for key, found in _by_identity(others).items()
        if key not in judged
        and len(found[0].label.split()) <= _LONGEST_LABEL_WORDS
        and (
            len(found) >= _OFTEN
            if _NOT_NAMES.fullmatch(key) or _FIELDS.fullmatch(key)
            else _stands_out(found)
        )
    ]


def _stands_out(found: list[Line]) -> bool:
    return len(found) > 1 or found[0].rest.lstrip()[:1].isupper()


def _remark(verdict: str, labels: list[list[Line]], source: Source) -> None:
    shown = [f"'{clipped(found[0].label, 40)}:' (line {found[0].number})" for found in labels[:_SHOWN]]
    if shown:
        more = [f"{len(labels) - _SHOWN:,} more"] if len(labels) > _SHOWN else []
        source.notify(f"{verdict}: {listed(shown + more)}.")


def mostly(part: int, whole: int) -> bool:
    return part > 0 and part >= _MOSTLY * whole


def split(lines: Iterable[Line], chosen: set[str]) -> tuple[list[str], list[Speech]]:
    """The lines before the first speaker, and the speeches. Other lines belong to whoever spoke last."""
    heading: list[str] = []
    speeches: list[Speech] = []
    for line in lines:
        if line.label and identity(line.label) in chosen:
            speeches.append(Speech(line.number, line.label, [line.rest], line.stamp))
        else:
            (speeches[-1].lines if speeches else heading).append(line.text)
    return heading, speeches
