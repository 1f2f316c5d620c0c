"""Machine output that a person has pasted into a message: a log, a traceback, a block of code.

Its words are not the person's, so they give no cue. It is compared as a tool's result is: whole, without
its times and ids, so that two long logs that differ in one word are different.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from .tool_output import mask_volatile
from .words import fingerprint

_MACHINE_LINE = re.compile(
    r"""\s{0,40}(?:
      \[?\d{4}[-/]\d\d[-/]\d\d[T\ ]\d\d:\d\d | \[?\d\d:\d\d:\d\d | [A-Z][a-z]{2}\ [\ \d]\d\ \d\d:\d\d
    | \[?(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|CRITICAL|FAILED|PASSED)\b
    | Traceback\ \( | File\ " | at\ [\w$.<>]{1,200}\ ?\( | [\w.]{1,100}(?:Error|Exception)\b
    | [\w./\\-]{1,200}\.\w{1,8}:\d | npm\ (?:ERR|WARN)
    )""",
    re.VERBOSE,
)
_FEWEST_LINES = 3  # fewer may be a person quoting an error, or writing a timeline
_TERMS = 12  # how many terms the output counts as, beside the words around it


@dataclass(frozen=True, slots=True)
class Pasted:
    lines: int
    last_line: str
    terms: tuple[str, ...]


def split(text: str) -> tuple[str, Pasted | None]:
    """The person's own words, and the output if there is any."""
    if text.count("\n") < _FEWEST_LINES - 1:
        return text, None
    own: list[str] = []
    output: list[str] = []
    fences, fenced, after_output = text.count("```") // 2 * 2, False, False  # a stray fence opens nothing
    for line in text.split("\n"):
        if fence := bool(fences and line.lstrip().startswith("```")):
            fences, fenced = fences - 1, not fenced
        after_output = (
            fence or fenced or bool(_MACHINE_LINE.match(line)) or (after_output and line[:1].isspace())
        )
        (output if after_output else own).append(line)
    if len(output) < _FEWEST_LINES:
        return text, None
    mark = fingerprint(mask_volatile("\n".join(output)))
    last = next((line for line in reversed(output) if line.strip(" \t`")), "")
    return "\n".join(own), Pasted(len(output), last, tuple([f"x{mark}{n}" for n in range(_TERMS)]))
