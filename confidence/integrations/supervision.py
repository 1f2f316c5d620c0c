"""What every integration does, whatever the framework: follow one run, advise it, and answer some calls."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from typing import Any

from ..domain.decision import Decision
from ..errors import InputError
from ..language import tool_calls
from ..messages.builder import make_call
from ..readers import report_tool
from ..readers.tool_steps import HELD_BACK
from ..runtime.conversation import Conversation
from ..runtime.facilitator import Facilitator

Rules = str | PathLike[str] | Facilitator
OnDecision = Callable[[Decision], object]

RECORDED = "Recorded."
_STUCK = ("looping", "stalled")
_MISSING = 5  # the open items that the reply to a report names
_log = logging.getLogger("confidence")


@contextmanager
def logged(doing: str) -> Iterator[None]:
    """A fault in the supervisor must never end the run that it supervises."""
    try:
        yield
    except Exception:
        _log.exception("The supervisor failed while %s. The run goes on.", doing)


@dataclass(frozen=True)
class Settings:
    facilitator: Facilitator
    report: bool
    on_decision: OnDecision | None

    @classmethod
    def of(cls, rules: Rules, report: bool, on_decision: OnDecision | None) -> Settings:
        """Rules that do not load raise here, before there is a run to end."""
        return cls(rules if isinstance(rules, Facilitator) else Facilitator(rules), report, on_decision)


class Run:
    """One run of one agent. No method raises."""

    def __init__(self, settings: Settings, saved: str | None = None):
        self._settings = settings
        self._conversation: Conversation | None = None
        self._decision: Decision | None = None
        with logged("starting"):
            facilitator = settings.facilitator
            self._conversation = facilitator.resume(saved) if saved else facilitator.start()

    @property
    def advice(self) -> str:
        return self._decision.advice if self._decision else ""

    @property
    def is_over(self) -> bool:
        """Whether the agent may only write its last message."""
        return self._decision is not None and self._decision.action != "continue"

    @property
    def last_words(self) -> str:
        """Stands in for the last message of an agent that wrote none."""
        return (self._decision.say or self._decision.reason) if self._decision else ""

    def saved(self) -> str | None:
        with logged("saving"):
            return self._conversation.to_json() if self._conversation else None
        return None

    def follow(self, messages: Iterable[Any]) -> None:
        """Take what has happened since the model was last called."""
        decisions: list[Decision] = []
        with logged("reading messages"):
            decisions = self._conversation.feed(messages) if self._conversation else []
        self._decision = decisions[-1] if decisions else None
        for decision in decisions if self._settings.on_decision else ():
            with logged("calling on_decision"):
                self._settings.on_decision(decision)  # type: ignore[misc]

    def answer(self, name: str, arguments: object) -> str | None:
        """The reply to a call that is not to reach a tool: a report, or one that is held back."""
        with logged("judging a call"):
            if self._conversation is None:
                return None
            if self.is_over:
                return f"{HELD_BACK} {self.advice}"
            call = {"question": make_call("", name, arguments).text, "speaker": name, "tool": True}
            if self._settings.report and name == report_tool.NAME:
                return _reply_to_report(self._conversation, call)
            # A call is held back only once the agent has been told, and has made it anyway.
            if (
                self.advice
                and _is_stuck(self._decision)
                and _is_stuck(ahead := self._conversation.peek(call))
            ):
                return f"{HELD_BACK} It has given the same result each time. {ahead.advice}".strip()
        return None


def _is_stuck(decision: Decision | None) -> bool:
    return decision is not None and decision.assessment.progress.value in _STUCK


def _reply_to_report(conversation: Conversation, call: dict[str, Any]) -> str:
    try:
        report_tool.checked(tool_calls.split(call["question"])[1])
    except InputError as error:
        return f"Error: nothing was recorded. {error}"
    sufficiency = conversation.peek(call | {"answer": RECORDED}).assessment.sufficiency
    if sufficiency.value == "undetermined":
        return f"{RECORDED} No `goal` has been given, so whether you know enough cannot be told."
    missing = [f"- {each['text']}" for each in sufficiency.missing[:_MISSING]]
    return "\n".join([f"{RECORDED} This could still change the outcome:", *missing]) if missing else RECORDED
