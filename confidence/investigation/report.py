"""A case as a Markdown report. What people and models wrote stays text in it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..domain.vocabulary import DIMENSIONS, UNDETERMINED
from ..graph.story import HEADINGS
from ..support.wording import counted, listed
from .orchestrator import Case

STANDING = {
    UNDETERMINED: "No goal is stated, so it cannot be told whether enough is known.",
    "insufficient": "Not enough is known to decide.",
    "awaiting_observation": "What remains needs a live check.",
    "sufficient": "Enough is known to decide.",
    "reopened": "It was settled, and something has reopened it.",
}
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#$]|^[-+=]|(?<=\d)[.)](?= |$)")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def report(case: Case) -> str:
    return "\n\n".join(_blocks(case)) + "\n"


def _blocks(case: Case) -> Iterator[str]:
    yield f"# Case report: {_text(case.record.id)}"
    if case.graph.goal:
        yield f"**To decide:** {_text(case.graph.goal)}"
    if decision := case.archive.decision:
        yield from _standing(decision["assessment"]["sufficiency"])
    for key, lines in case.story().items():
        if lines:
            yield f"## {HEADINGS[key]}"
            yield "\n".join(f"- {_text(line)}" for line in lines)
    yield from _hypotheses(case)
    if decision:
        yield "## Assessment"
        readings = {name: decision["assessment"][name] for name in DIMENSIONS}
        rows = [
            f"| {name} | {_text(each['value'])} | {each['certainty']:.0%} |"
            for name, each in readings.items()
        ]
        yield "\n".join(["| Dimension | Value | Certainty |", "|---|---|---|", *rows])
        yield f"The next move is **{_text(decision['behaviour'])}**. {_text(decision['reason'])}"
    yield from _conversation(case)
    models = dict.fromkeys(reply.model for reply in case.archive.replies if not reply.problems)
    yield "## How this was made"
    if models:
        yield f"Findings were drawn from the conversation by {_text(listed(models))}, and may be wrong."
    if unread := len(case.unread):
        yield f"No model read {counted(unread, 'answer')}; findings from there are guesses from the wording."


def _standing(sufficiency: dict[str, Any]) -> Iterator[str]:
    yield f"**Where it stands:** {STANDING[sufficiency['value']]}"
    if sufficiency["next_check"]:
        yield f"**Next check:** {_text(sufficiency['next_check'])}"


def _hypotheses(case: Case) -> Iterator[str]:
    if reasoned := [node for node in case.graph.nodes if node.mechanism or node.falsified_by]:
        yield "## How each explanation could be tested"
        rows = [
            f"| {' | '.join(map(_text, (node.label, node.status, node.mechanism, node.falsified_by)))} |"
            for node in reasoned
        ]
        yield "\n".join(
            ["| Explanation | Status | How it would work | It is false if |", "|---|---|---|---|", *rows]
        )


def _conversation(case: Case) -> Iterator[str]:
    yield "## Conversation"
    behaviour = None
    for each in case.record.evidence:
        if each.question:
            yield _asked(each.question, behaviour)
        yield "\n".join(f"> {_text(line)}  " for line in each.answer.splitlines()).rstrip()
        behaviour = each.behaviour
    if case.archive.question and behaviour:
        yield _asked(case.archive.question, behaviour)


def _asked(question: str, behaviour: str | None) -> str:
    manner = f" ({_text(behaviour.replace('_', ' '))})" if behaviour else ""
    return f"**Facilitator**{manner}: {_text(question)}"


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _CONTROL.sub("\ufffd", " ".join(text.split())))
