"""What a tool's result says: that it failed, found nothing, is done or is not done yet.

Results are compared without what differs from run to run and means nothing, such as times and ids.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from .tool_calls import ToolCall
from .tool_errors import BRIEF, EDGE, has_failed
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
    | \d\d?:\d\d(?::\d\d(?:[.,]\d{{1,9}})?)?(?!\d)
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
_CLOCK = re.compile(r"\d:\d\d|^1\d{9}")
_ONLY_LABELS = re.compile(
    r"""(?:\W|\b\w{1,30}(?=["']?:)|\butc\b(?!["']?:)){0,80}"""
)  # around what has been masked
# A tool's count of its own use, and how well a hit matched.
_USES = "call|request|poll|check|try|tries|attempt|view|visit|visitor|token|credit|seq"
_TALLY = re.compile(
    rf"""\b(?:(?:{_USES})s?(?:[_\ ](?:used|left|remaining|count))?|similarity|relevance)["']?[:=\ \#]{{1,3}}
      \d[\d.,]{{0,12}}(?:(?:/|\ of\ )\d{{1,6}})?\b(?![\w:-])
    | \b\d{{1,9}}\ (?:api\ )?(?:{_USES})s?\ (?:used|left|remaining|so\ far)
    | [\[(](?:step|turn|iteration)\ \d{{1,6}}(?:(?:/|\ of\ )\d{{1,6}})?[\])]
    | \b(?:score|distance)["']?[:=\ ]{{1,3}}0\.\d{{2,20}}(?=[^\n]{{0,2}}$|\)|,)""",
    re.VERBOSE | re.MULTILINE,
)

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
_SILENT = re.compile(r"""\s*\{\s*(?:["']\w{1,30}["']: ?(?:""|''|null|none|false|\d{1,3}),?\s*){1,8}\}\s*""")
_BLANK = re.compile(r"""(?:[\[\](){},\s"']|none|null|nil)+""")
_NOTHING = re.compile(
    r"""^\{\s*(?:["']\w{1,30}["']:\ ?(?:\[\]|\{\}|null|0|""),?\s*)+\}$
    | ["'](?:results|items|hits|matches|rows|data|documents|records)["']:\ ?\[\]
    | \b(?:no|0|zero)\ (?:\w{1,20}\ )?(?:results?|match(?:es|ing)?|rows|hits|records|documents|files\ found)\b
      (?!\ affected|\ yet)
    | \b(?:nothing|no(?:\ \w{1,20}){1,2})\ (?:was\ |were\ )?(?:found|matched)
    | \b(?:found|returned)\ (?:0|no|nothing)\b(?!\ (?:issue|error|problem|warning|vulnerab))
    | \bempty\ (?:set|result|dataframe)|\b(?:did\ not|didn't)\ (?:match|change|find\ any|return\ any)
    | \bnothing\ (?:happen|change)|\bno\ effect\b|^no\ more\b|^\W?empty\W?$""",
    re.VERBOSE,
)
# In answer to a search: an object whose every list is empty, or "no" and whatever was looked for.
_NO_HITS = re.compile(r"\{[^\[]*(?:\[\][^\[]*)+\}|(?:no|0)(?: [a-z]{1,20}){1,3}\.?")
_UNDER_WAY = "pending|queued|running|processing|provisioning|building|deploying|starting|waiting|loading"
_STATE_UNDER_WAY = re.compile(
    r"""(?:status|state|phase)["']?\ ?[:=]\ ?["']?
    (?:\w{0,20}in[\ _-]?progress|queued|submitted|scheduled|(?!fail|miss|warn|pass|noth)[a-z]{3,20}ing)\b""",
    re.VERBOSE,
)
_PENDING = re.compile(
    rf"""\b(?:in[\ _-]progress|not\ (?:yet\ )?(?:ready|finished|done|complete)|no\ new\ output|please\ wait
      |(?:not|no)\ (?:\w{{1,20}}\ ){{0,3}}yet|202\ accepted|(?:done|ready|finished|completed?)["']?:\ ?false
      |check\ (?:back|again)|(?:is|are)\ being\ \w{{2,20}}ed
      |still\ [a-z]{{2,20}}(?<!fail)(?<!miss)(?<!noth)ing|\d/\d\ +[a-z]{{0,20}}(?:pend|creat|initializ)ing)\b
    | (?:\b(?:status|state|phase|is|are)\W{{1,4}} | ^\W{{0,4}}(?:\S{{1,40}}\s+){{0,2}})(?:{_UNDER_WAY})\b
    | ^[a-z]{{3,20}}ing\b[^\n]{{0,60}}(?:\.\.\.|…)$""",
    re.VERBOSE,
)
_DONE = re.compile(
    r"""\b(?:ok|done|success\w{0,5}|complete|no\ output|sent|written|wrote|set
    | (?:add|appli|archiv|cancell?|chang|clos|commit+|complet|copi|creat|delet|edit|finish|insert|install
      |label+|mark|modifi|mov|patch|post|process|record|remov|renam|replac|sav|schedul|stor|tagg|updat
      |upload)ed)\b""",
    re.VERBOSE,
)
_DID_SOMETHING = re.compile(
    r"(?!retriev|fetch|return|load|match|list|search|receiv|show)[a-z]{3,20}(?<!e)ed\b"
)
_NEGATED = re.compile(r"\b(?:not|nothing|never|already|no changes?)\b|n't\b")
_SENTENCE_END = re.compile(r"[.!]\s|(?<=[^{,])\n")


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


def _masked_unless_id(found: re.Match[str]) -> str:
    return "§" if _CLOCK.search(found[0]) else _masked_if_measure(found)


def _masked_if_measure(found: re.Match[str]) -> str:
    return "§" if _MEASURE.fullmatch(found[0]) else found[0]


def read(result: str, call: ToolCall, *, failed: bool | None = None) -> ToolOutput:
    """`failed` is what the host said, if anything."""
    text = uncoloured(result).lower().replace("\r", "")
    code = _EXIT_CODE.search(text[:EDGE]) or _EXIT_CODE.search(text[-EDGE:])
    text = "" if code and _SILENT.fullmatch(text) else _unwrapped(text)
    brief, opening = len(text) <= BRIEF, _SENTENCE_END.split(text[:BRIEF], 1)[0]
    did = _DONE.search(opening) or (brief and not call.looks and _DID_SOMETHING.match(opening))
    opens_well = bool(did and not _NEGATED.search(opening))
    if failed is None:
        exit_code = int(code[1]) if code else None
        failed = has_failed(text, exit_code, opens_well=opens_well, is_log=call.reads_logs)
    nothing = not failed and _says_nothing(text, opening, searched=call.searches)
    pending = bool(_STATE_UNDER_WAY.search(text[:BRIEF]) or (brief and _PENDING.search(text)))
    for echo in call.pixels if brief else ():
        text = re.sub(rf"(?<!\w){re.escape(echo)}(?!\w)", "§", text)
    if _MAY_VARY.search(text):
        text = _steadied(text, call, failed=failed, nothing=nothing)
    done = not (failed or nothing) and (opens_well or not text.strip("§ "))
    return ToolOutput(text, failed, nothing, brief and bool(_BLANK.fullmatch(text)), pending, done)


def _says_nothing(text: str, opening: str, *, searched: bool) -> bool:
    if len(text) > BRIEF:  # advice on how to search may follow
        return searched and bool(_NOTHING.search(opening)) and len(opening) < BRIEF
    return bool(_NOTHING.search(text) or (searched and _NO_HITS.fullmatch(text)))


def _steadied(text: str, call: ToolCall, *, failed: bool, nothing: bool) -> str:
    """Masks times, ids and a tool's own bookkeeping, but not an id or a date that is what was asked for."""
    if len(text) > 2 * BRIEF:
        text = _TALLY.sub("§", text[:BRIEF]) + text[BRIEF:-BRIEF] + _TALLY.sub("§", text[-BRIEF:])
    elif not _ONLY_LABELS.fullmatch(untallied := _TALLY.sub("§", text)):
        text = untallied
    asks_for_new = call.steps_on and not nothing
    if failed or "jsonrpc" in text[:BRIEF]:
        return _VOLATILE.sub(_masked, text)
    if len(text) > BRIEF:
        return _VOLATILE.sub(_masked_unless_id if asks_for_new else _masked, text)
    masked = _VOLATILE.sub(_masked_unless_own, text)
    if asks_for_new or (not call.alters and _ONLY_LABELS.fullmatch(masked)):
        return _VOLATILE.sub(_masked_if_measure, text)
    return masked


def _unwrapped(text: str) -> str:
    if len(text) <= 2 * EDGE:
        return _WRAPPING.sub("", text).strip()
    return (_WRAPPING.sub("", text[:EDGE]) + text[EDGE:-EDGE] + _WRAPPING.sub("", text[-EDGE:])).strip()
