"""Measures one step of an agent: a tool call and its result."""

from __future__ import annotations

import re
from collections import Counter
from zlib import crc32

from ..domain.declarations import Tool
from ..domain.narrative import Turn
from ..domain.text import TextFeatures, ToolStep
from ..language import tool_calls, tool_output
from ..language.tool_calls import ToolCall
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
_COUNTED = 20_000  # the characters of a result in which a counter is looked for
_SUBSTANCE = 4  # the words of a result that says more than yes, no or a number
_FINISHED = 0.9

_SENTENCE_ENDS = re.compile(r"(?<=[.!?。])\s+|\n")
_SENTENCE = 15  # the characters of the shortest whose repetition means anything
_CHANTED = 0.5  # the share of a message that repeated sentences must make up


def of_result(turn: Turn, declared: Tool | None = None) -> TextFeatures:
    declared = declared or _UNDECLARED
    call = tool_calls.read(turn.question or "", declared.ignore_arguments)
    if declared.changes_state:
        call.changes, call.looks, call.searches = True, False, False
    output = tool_output.read(turn.answer or "", failed=turn.failed, steps_on=call.steps_on)
    step = _step(call, output, turn.attachments or [], surely_changes=declared.changes_state)
    step.held_back = (turn.answer or "").startswith(HELD_BACK)
    identity = fingerprint(call.identity)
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
        lines=_sample([*lines, *attachments]),
        sleeps=call.waits,
    )
    if output.failed:
        words, asked = set(tool_output.error_words(output.text)), set(call.words)
        step.error, step.echoed = _sample(words - asked), _sample(words & asked)
        return step
    step.reports = call.thinks or report_tool.is_named(call.name)
    step.pending = output.pending and not call.changes
    step.nothing = not (attached or surely_changes) and _found_nothing(call, output)
    acknowledged = (output.done or output.blank) and not (step.nothing or attached)
    acts = call.changes or (acknowledged and not (call.looks or call.waits))
    step.changes = acts and not (step.nothing or step.reports)
    says_much = bool(attached) or len(lines) > 1 or len(output.text.split(None, _SUBSTANCE)) > _SUBSTANCE
    step.has_content = says_much and not (acknowledged or surely_changes)
    if step.has_content and not call.steps_on and len(output.text) <= _COUNTED:
        step.form = fingerprint("\n".join(sorted(_NUMBER.sub("0", output.text).split("\n"))) + attached)
        step.total = sum(map(int, _NUMBER.findall(output.text)))
        step.size = len(output.text.split())
    return step


def _found_nothing(call: ToolCall, output: ToolOutput) -> bool:
    """Silence and `null` are also what a function returns when it has done its work."""
    if output.blank:
        return call.looks or (output.text.startswith("[") and not call.changes)
    return output.nothing or (call.searches and not output.text)


def times_said(said: str | None) -> int:
    """How often an assistant has said the same thing since the last turn, if that is most of what it said."""
    if not said:
        return 0
    third = len(said) // 3  # what is most of a message lies at one of its thirds, which is quick to rule out
    if said.count(said[third : third + _SENTENCE]) < 2 and said.count(said[-third:][:_SENTENCE]) < 2:
        return 0
    prose = "\n".join(said.split("```")[::2])  # code and tables repeat themselves with good reason
    sentences = Counter(
        [each for each in _SENTENCE_ENDS.split(prose) if len(each) >= _SENTENCE and each[0].isalpha()]
    )
    repeated = sum([len(each) * times for each, times in sentences.items() if times > 1])
    return max(sentences.values()) if repeated and repeated >= _CHANTED * len(prose) else 0


def _lines(text: str) -> list[str]:
    lines = text.split("\n")
    if len(text) > _LONG_LINE * len(lines):  # JSON, or a page of prose
        lines = _PIECE_ENDS.split(text[: _LINES * _LONG_LINE])
    return [*filter(None, lines if len(lines) <= 2 * _LINES else lines[:_LINES] + lines[-_LINES:])]


def _sample(texts: list[str] | set[str]) -> frozenset[int]:
    """The smallest hashes, so that two samples overlap about as much as all their texts do."""
    return frozenset(sorted({crc32(text.encode(errors="replace")) for text in texts})[:_SAMPLED])
