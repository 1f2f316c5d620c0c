"""What a tool's result says: that it failed, found nothing, is done or is not done yet.

Results are compared without what differs from run to run and means nothing, such as times and ids.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from .words import uncoloured

_UNITS = r"ns|[uµμ]s|ms|s|secs?|seconds?|milliseconds?|m|mins?|minutes?"
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_TIMING_KEYS = (
    r"(?:wall|cpu|run|exec|execution|response|total|start|end)?time|timestamp|ts|duration|elapsed|took|latency"
    r"|uptime|(?:created|updated|started|finished)_?at"
)
_ID_KEYS = (
    r"[pt]?id|uuid|nonce|attempt|retry|(?:request|req|trace|span|run|job|task|execution|process|thread|session"
    r"|correlation|call|event|error|message|transaction)[ _-]?id"
)
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_HEX = r"(?=[0-9a-f]{7})(?=[a-f]{0,63}\d)(?=\d{0,63}[a-f])[0-9a-f]{7,64}"
_LISTED = rf"(?:{_UUID}|{_HEX})\b"
# Every repeat is bounded and every branch starts at a word's edge, so no text makes this slow.
_VOLATILE = re.compile(
    rf"""(?<![^\W_])(?:(?=\d)(?:
      \d{{4}}[-/]\d\d[-/]\d\d(?:[t\ ]\d\d?:\d\d(?::\d\d(?:[.,]\d{{1,9}})?)?(?:z|[+-]\d\d:?\d\d)?)?
    | 20\d{{6}}[t_-]?\d{{6}}z?\b
    | \d\d?:\d\d(?::\d\d(?:[.,]\d{{1,9}})?)?
    | 1\d{{9}}(?:(?:\d{{3}}){{1,3}}|\.\d{{1,9}})?\b
    | (?:\d{{1,4}}[hm]){{1,2}}\d{{1,2}}(?:\.\d{{1,9}})?s\b
    | \d{{1,9}}(?:\.\d{{1,20}})?\ ?(?:{_UNITS})\b
    | 0x[0-9a-f]{{4,16}}\b
    | (?<=[a-z]\[)\d{{3,7}}(?=\]:)  # a process, in a system log
    )
    | (?:(?:mon|tue|wed|thu|fri|sat|sun),?\ )?(?:\d\d?\ (?:{_MONTHS})\ \d{{4}}|(?:{_MONTHS})\ {{1,2}}\d\d?)
        (?=\ \d\d:\d\d)
    | (?P<asked_for>{_LISTED}(?:["']?[,\n][\s"']{{0,20}}{_LISTED}){{2}})  # a list of ids is the result itself
    | {_LISTED}
    | (?=[a-z0-9]{{20}})(?=[a-z]{{0,63}}\d)(?=\d{{0,63}}[a-z])[a-z0-9]{{20,64}}\b
    | (?:req|run|job|call|trace|span|txn|msg|evt|toolu|tmp)[_-](?=[a-z]{{0,63}}\d)[a-z0-9]{{1,64}}\b
    | (?<=/)tmp\.?\w{{6,10}}\b
    | (?:{_TIMING_KEYS})(?:_\w{{1,12}}|{_UNITS}|millis)?["']?\ ?[:=]\ ?["']?\d{{1,19}}(?:\.\d{{1,20}})?
        (?:\ ?(?:{_UNITS}))?(?![\w:/-])
    | (?<!_)(?:{_ID_KEYS})["']?(?:\ ?[:=\#]\ ?|\ \#?)["']?(?=[a-z_-]{{0,63}}\d)[\w-]{{1,64}}
    )""",
    re.VERBOSE,
)
_MAY_VARY = re.compile(r"\d|/tmp")
_OWN_DATE_OR_ID = re.compile(r"""\d{4}[-/]\d\d[-/]\d\d|id["']? ?[:=#] ?["']?[a-z-]{0,10}\d{1,9}""")
_MEASURE = re.compile(rf"\d[\d.hm]* ?(?:{_UNITS})|(?:{_TIMING_KEYS}|req|trace|attempt|retry).*")

_EXIT_CODE = re.compile(
    r"""(?:return_?code|exit(?:ed with)?[ _](?:code|status))["']?[>:= ]{1,3}(-?\d{1,3})\b"""
)
# What harnesses put around the output itself.
_WRAPPING = re.compile(
    r"""</?(?:output|stdout|stderr|result|observation|tool_re\w{1,6})>|<returncode>-?\d{1,3}</returncode>
    | ^(?:observation|output|result|stdout|stderr)\ ?\d{0,3}:
    | ^\[?(?:(?:command|process)\ (?:finished|exited)\ with\ )?(?:exit\ )?code:?\ -?\d{1,3}\]?\.?$
    | ^\((?:open\ file|current\ directory):.{0,300}\)$ | ^bash-\$\ ?$""",
    re.VERBOSE | re.MULTILINE,
)
_CRASHED = re.compile(r"^traceback \(most recent|^[\w.]{1,80}(?:error|exception): ", re.MULTILINE)
_FAILED = re.compile(
    r"""(?<!\bno\ )(?<!\b0\ )(?<!except\ )(?<!raise\ )(?<![\w./-])(?:
      error|exception|traceback|fatal|failed|failure|failing|denied|refused|timed\ out|not\ found
    | no\ such\ file
    | [\w.]{1,80}(?:error|exception)(?=:\ ) | e(?:conn[a-z]{4,8}|noent|acces|perm|timedout|notfound|addrinuse)
    )\b(?![_(/]|\.\w|["']?:\ ?(?:null|none|false|0\b|""|\[\]))""",
    re.VERBOSE,
)
# In a long result these are as likely to be its content.
_REFUSED = re.compile(
    r"""\b(?:unauthori[sz]ed|forbidden|cannot|can't|could\ ?n[o']t|unable\ to
    | invalid(?=\ \w)|rejected(?=:)|(?:service|temporarily)\ unavailable
    | (?:does\ not|doesn't)\ exist|not\ (?:allowed|permitted|authori[sz]ed|supported|recogni[sz]ed|a\ valid)
    | too\ many\ requests|rate\ limit(?:ed|\ exceeded|\ reached)|bad\ (?:request|gateway)
    | segmentation\ fault)\b
    | (?:\bhttp[/\d.]{0,4}|\bstatus(?:[_\ ]?code)?["']?)[\ :=]{1,3}[45]\d\d\b
    | ^(?:40[0-59]|429|50[0234])$
    | \b(?:ok|success)["']?:\ ?false""",
    re.VERBOSE,
)
_BLANK = re.compile(r"""(?:[\[\](){},\s"']|none|null|nil)+""")
_NOTHING = re.compile(
    r"""^\{\s*(?:["']\w{1,30}["']:\ ?(?:\[\]|\{\}|null|0|""),?\s*)+\}$
    | ["'](?:results|items|hits|matches|rows|data|documents|records)["']:\ ?\[\]
    | \b(?:no|0|zero)\ (?:\w{1,20}\ )?(?:results?|match(?:es)?|rows|hits|records|documents|files\ found)\b
      (?!\ affected)
    | \b(?:nothing|no\ \w{1,20})\ (?:was\ |were\ )?found|\bempty\ (?:set|result)|\bdid\ not\ match
    | \b(?:did\ not|didn't)\ change|\bnothing\ (?:happen|change)|\bno\ effect\b""",
    re.VERBOSE,
)
_UNDER_WAY = "pending|queued|running|processing|provisioning|building|deploying|starting|waiting"
_PENDING = re.compile(
    rf"""\b(?:in[\ _-]progress|not\ (?:yet\ )?(?:ready|finished|done|complete)|no\ new\ output|please\ wait)\b
    | (?:\b(?:status|state|phase|still|is|are)\W{{1,4}} | ^\W{{0,4}}(?:\S{{1,40}}\s+){{0,2}})
      (?:{_UNDER_WAY})\b""",
    re.VERBOSE,
)
_DONE = re.compile(
    r"""\b(?:ok|done|success\w{0,5}|complete|no\ output|sent|written|wrote|set
    | (?:add|appli|archiv|cancell?|chang|clos|commit+|complet|copi|creat|delet|edit|finish|insert|install
      |label+|mark|modifi|mov|patch|post|process|record|remov|renam|replac|sav|schedul|stor|tagg|updat
      |upload)ed)\b""",
    re.VERBOSE,
)
_NEGATED = re.compile(r"\b(?:not|nothing|never|already|no changes?)\b|n't\b")
_SENTENCE_END = re.compile(r"[.!]\s|(?<=[^{,])\n")
_PLACE = re.compile(r"(?:\b(?:line|col|column|position|char|offset|row) |(?<=\w):)\d{1,9}")
_WORD = re.compile(r"[^\W_]{1,40}")

_EDGE = 400  # a failure is announced at the start or the end; the middle may be a file that mentions one
_BRIEF = 300  # the characters of a result that is a remark by the tool, and not content
_ERROR_LINES = 3


@dataclass(slots=True)
class ToolOutput:
    text: str  # in lower case, with what is volatile masked and without a harness's wrapping
    failed: bool
    nothing: bool  # it says that nothing was found, or that nothing happened
    blank: bool  # it is an empty value, such as `[]` or `null`
    pending: bool
    done: bool  # it is silent, or says only that the call was carried out


def mask_volatile(result: str) -> str:
    """A result without its timestamps, durations and ids."""
    lowered = uncoloured(result).lower()
    return " ".join((_VOLATILE.sub(_masked, lowered) if _MAY_VARY.search(lowered) else lowered).split())


def _masked(found: re.Match[str]) -> str:
    return found["asked_for"] or "§"


def _masked_unless_own(found: re.Match[str]) -> str:
    return found[0] if _OWN_DATE_OR_ID.fullmatch(found[0]) else _masked(found)


def _masked_if_measure(found: re.Match[str]) -> str:
    return "§" if _MEASURE.fullmatch(found[0]) else found[0]


def read(result: str, *, failed: bool | None = None, steps_on: bool = False) -> ToolOutput:
    """`failed` is what the host said, if anything. `steps_on` is for a call such as `next_day`."""
    text = uncoloured(result).lower().replace("\r", "")
    code = _EXIT_CODE.search(text[:_EDGE]) or _EXIT_CODE.search(text[-_EDGE:])
    text = _unwrapped(text)
    brief = len(text) <= _BRIEF
    if failed is None:
        failed = _failed(text, int(code[1]) if code else None)
    nothing = not failed and brief and bool(_NOTHING.search(text))
    if _MAY_VARY.search(text):
        # Where a result is little more than an id or a date, that is what was asked for.
        own = brief and not failed and "jsonrpc" not in text
        mask = (
            _masked_if_measure if own and steps_on and not nothing else _masked_unless_own if own else _masked
        )
        text = _VOLATILE.sub(mask, text)
    done = not (failed or nothing) and (not text.strip("§ ") or _opens_with_success(text))
    blank = brief and bool(_BLANK.fullmatch(text))
    return ToolOutput(text, failed, nothing, blank, brief and bool(_PENDING.search(text)), done)


def _opens_with_success(text: str) -> bool:
    opening = _SENTENCE_END.split(text[:_BRIEF], 1)[0]
    return bool(_DONE.search(opening) and not _NEGATED.search(opening))


def _unwrapped(text: str) -> str:
    if len(text) <= 2 * _EDGE:
        return _WRAPPING.sub("", text).strip()
    return (_WRAPPING.sub("", text[:_EDGE]) + text[_EDGE:-_EDGE] + _WRAPPING.sub("", text[-_EDGE:])).strip()


def _failed(text: str, exit_code: int | None) -> bool:
    if exit_code == 0:  # a pipe, or a script that catches it, hides a crash
        return bool(_CRASHED.search(text[-_EDGE:]))
    if exit_code is not None and exit_code > 0:
        return bool(text) or exit_code > 1  # a silent 1 is how a search says that it found nothing
    if len(text) <= _BRIEF:
        return bool(_FAILED.search(text) or _REFUSED.search(text))
    first, last = text[:_EDGE].split("\n")[:_ERROR_LINES], text[-_EDGE:].split("\n")[-_ERROR_LINES:]
    # What follows "The file has been edited" is the file.
    return any(map(_FAILED.search, first[:1] + last[-1:] if _opens_with_success(text) else first + last))


def error_words(text: str) -> list[str]:
    """The words with which a failed result says what is wrong, without the numbers that say where."""
    ends = text if len(text) <= 4 * _EDGE else f"{text[: 2 * _EDGE]}\n{text[-2 * _EDGE :]}"
    lines = [line for line in ends.split("\n") if line.strip()]
    if len(lines) > _ERROR_LINES:
        lines = [line for line in lines[:-1] if _FAILED.search(line)] + lines[-1:]
    return _WORD.findall(_PLACE.sub(" ", "\n".join(lines[-_ERROR_LINES:])))
