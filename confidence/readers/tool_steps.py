"""Measures one step of an agent: a tool call and its result."""

from __future__ import annotations

import re
from collections import Counter
from zlib import crc32

from ..domain.declarations import Tool
from ..domain.narrative import Turn
from ..domain.text import TextFeatures, ToolStep
from ..language import tool_calls, tool_errors, tool_output
from ..language.tool_calls import ToolCall
from ..language.tool_errors import BRIEF
from ..language.tool_output import ToolOutput
from ..language.words import FUNCTION_WORDS, fingerprint
from . import report_tool

# How the reply opens to a call that a supervisor did not let through.
HELD_BACK = "Your supervisor did not run this call."

_UNDECLARED = Tool("")
_SAMPLED = 24  # the words, subjects or lines that stand for all of them
_LINES = 400  # read from each end of a result
_LONG_LINE = 400
_PIECE_ENDS = re.compile(r"\\n|(?<=[.;}\])]),? ")
_NUMBER = re.compile(r"\d{1,18}")
_PART_ENDS = re.compile(r"""[\n,;:|(){}\[\]"']+|\. """)
_SHORT = 2000  # the characters of a result whose order is undone within its lines too
_LISTING = 3  # the parts of a result that stands by itself, once the query that it repeats is taken out
# A number that says how far something has come is news, however slowly it rises.
_HOW_FAR = re.compile(
    r"(?<![\w/])\d{1,9}(?:/| of | out of )\d{1,9}(?![\w/])"
    r"|\b(?:progress|percent|page|epoch|done|completed?|processed|finished|uploaded|downloaded|copied)"
    r"\W{1,4}\d|\d%? (?:\w{1,20} )?(?:done|complete|processed|finished|uploaded|downloaded|copied)"
)
_COUNTED = 20_000  # the characters of a result in which a counter is looked for
_SUBSTANCE = 4  # the words of a result that says more than yes, no or a number
_FINISHED = 0.9

_SENTENCE_ENDS = re.compile(r"(?<=[.!?。])\s+|\n")
_WORD = re.compile(r"\w+")
_FILLERS = FUNCTION_WORDS | {"ok", "okay", "now", "let", "ll", "going", "first", "next"}
_PROBE, _OFTEN = 8, 3  # the characters of the shortest sentence that counts, and how often they must recur
_CHANTED = 0.5  # the share of a message that repeated sentences must make up


def of_result(turn: Turn, declared: Tool | None = None) -> TextFeatures:
    declared = declared or _UNDECLARED
    call = tool_calls.read(turn.question or "", declared.ignore_arguments)
    if declared.changes_state:
        call.changes, call.looks, call.searches = True, False, False
    output = tool_output.read(turn.answer or "", call, failed=turn.failed)
    step = _step(call, output, turn.attachments or [], surely_changes=declared.changes_state)
    step.held_back = (turn.answer or "").startswith(HELD_BACK)
    identity = fingerprint(call.identity)
    if call.pixels:
        step.aim, step.point = identity, tuple([int(float(each)) for each in call.pixels])
        identity = fingerprint(f"{identity}{step.point}")
    return TextFeatures(
        call=identity,
        exchange=fingerprint(identity + step.result),
        failure=step.result if output.failed else "",
        winds_up=_FINISHED if call.finishes and not output.failed else 0.0,
        step=step,
    )


def _step(call: ToolCall, output: ToolOutput, attachments: list[str], *, surely_changes: bool) -> ToolStep:
    attached, lines = "".join([f"\0{digest}" for digest in attachments]), _lines(output.text)
    step = ToolStep(
        result=fingerprint(f"{output.failed}\0{output.text}{attached}"),
        words=_sample([word for word in call.words if word not in FUNCTION_WORDS]),
        subjects=_sample(call.subjects),
        ids=_sample(call.ids),
        lines=_sample([*lines, *attachments]),
        sleeps=call.waits,
        searches=call.searches,
    )
    if output.failed:
        words, asked = tool_errors.complaint(output.text), set(call.words)
        step.error, step.echoed = _sample(words - asked), _sample(words & asked)
        return step
    step.reports = call.thinks or report_tool.is_named(call.name)
    step.pending = output.pending and not call.changes
    step.nothing = not (attached or surely_changes) and _found_nothing(call, output)
    step.blank = step.nothing and output.blank
    acknowledged = (output.done or output.blank) and not (step.nothing or attached)
    acts = call.changes or (acknowledged and not (call.looks or call.waits))
    step.changes = acts and not (step.nothing or step.reports)
    says_much = bool(attached) or len(lines) > 1 or len(output.text.split(None, _SUBSTANCE)) > _SUBSTANCE
    step.has_content = says_much and not (acknowledged or surely_changes)
    step.acknowledged = acknowledged or surely_changes
    if step.has_content and len(output.text) <= _COUNTED:
        _measure_form(step, call, output.text, attached)
    return step


def _measure_form(step: ToolStep, call: ToolCall, text: str, attached: str) -> None:
    """What a result says apart from its order, its numbers and its echo of the query."""
    for query in call.queries:
        rest = re.sub(rf"{re.escape(query)}(?=[\"':\]\n])", "", text[:BRIEF], count=1) + text[BRIEF:]
        listing = (
            len(rest) < len(text) and ("\n" in rest or rest[:1] == "{") and len(_parts(rest)) >= _LISTING
        )
        text = rest if listing else text
    parts, numbers = _parts(_NUMBER.sub("0", text)), _NUMBER.findall(text)
    step.size = len(text.split())
    if not call.steps_on:
        step.form = fingerprint("\n".join(sorted(parts[0].split() if len(parts) == 1 else parts)) + attached)
        step.figures = fingerprint(" ".join(sorted(numbers)))
        if len(parts) > 1 and not (len(text) <= BRIEF and _HOW_FAR.search(text)):
            step.total = sum(map(int, numbers))


def _parts(text: str) -> list[str]:
    if len(text) > _SHORT and text.count("\n") > _LISTING:
        return text.split("\n")
    return [*filter(None, map(str.strip, _PART_ENDS.split(text)))]


def _found_nothing(call: ToolCall, output: ToolOutput) -> bool:
    """Silence and `null` are also what a function returns when it has done its work."""
    if output.blank:
        return call.looks or (output.text.startswith("[") and not call.changes)
    return output.nothing or (call.searches and not output.text)


def times_said(said: str | None) -> int:
    """How often an assistant has said the same thing since the last turn, if that is most of what it said."""
    if not said:
        return 0
    # What is most of a message lies at one of its thirds, which is quick to rule out.
    third = len(said) // 3
    if said.count(said[third : third + _PROBE]) < _OFTEN and said.count(said[-third:][:_PROBE]) < _OFTEN:
        return 0
    prose = "\n".join(said.split("```")[::2]).strip()  # code and tables repeat themselves with good reason
    sentences = _SENTENCE_ENDS.split(prose)
    if len(sentences) == 1 and prose:  # it may run on with no stop
        ending = prose[-_PROBE:]
        sentences = [each.lstrip() + ending for each in prose.split(ending)]
    sentences = [each for each in sentences if len(each) >= _PROBE and each[0].isalpha()]
    gists = [frozenset(_WORD.findall(each.lower())) - _FILLERS for each in sentences]
    times = Counter(filter(None, gists))
    repeated = sum([len(each) for gist, each in zip(gists, sentences, strict=True) if times[gist] > 1])
    return max(times.values()) if repeated and repeated >= _CHANTED * len(prose) else 0


def _lines(text: str) -> list[str]:
    lines = text.split("\n")
    if len(text) > _LONG_LINE * len(lines):  # JSON, or a page of prose
        lines = _PIECE_ENDS.split(text[: _LINES * _LONG_LINE])
    return [*filter(None, lines if len(lines) <= 2 * _LINES else lines[:_LINES] + lines[-_LINES:])]


def _sample(texts: list[str] | set[str]) -> frozenset[int]:
    """The smallest hashes, so that two samples overlap about as much as all their texts do."""
    return frozenset(sorted({crc32(text.encode(errors="replace")) for text in texts})[:_SAMPLED])
