"""Tool calls and their results: what differs from run to run without meaning anything, and what failed."""

from __future__ import annotations

import re

from .words import uncoloured

_CALL = re.compile(r"[\w.:/-]{1,200}\(")
_LONGEST_NAME = 200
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
_FAILED = re.compile(
    r"(?<!\bno )(?<!\b0 )\b(?:error|exception|traceback|fatal|failed|failure|denied|refused|timed out"
    r"|not found|no such file)\b(?![\"']?: ?(?:null|none|false|0\b|\"\"))"
)
_EDGE = 400  # a failure is announced at the start or the end; the middle may be a file that mentions one


def is_call(question: str | None) -> bool:
    """Whether a question has the shape of a tool call: `name(arguments)`."""
    return bool(question and question.endswith(")") and _CALL.match(question))


def tool_name(question: str | None, speaker: str | None) -> str:
    """The tool that a call names, or else the one that answered."""
    return (question or "").partition("(")[0] if is_call(question) else (speaker or "")[:_LONGEST_NAME]


def mask_volatile(result: str) -> str:
    """A result without its timestamps, durations and ids."""
    lowered = uncoloured(result).lower()
    return " ".join((_VOLATILE.sub(_masked, lowered) if _MAY_VARY.search(lowered) else lowered).split())


def _masked(found: re.Match[str]) -> str:
    return found["asked_for"] or "§"


def failed(result: str) -> bool:
    result = uncoloured(result)
    return bool(_FAILED.search(result[:_EDGE].lower()) or _FAILED.search(result[-_EDGE:].lower()))
