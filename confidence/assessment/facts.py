"""The facts, beside the assessed values, that are computed from a conversation for the rules to test."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..domain.text import ReadTurn
from ..domain.vocabulary import OTHER_TOOL
from ..support import limits
from ..support.wording import normalise_name
from .tracking.ledger import Ledger

_FAILING_TOOLS = 100  # beyond this many, the one that failed longest ago is forgotten
_MINUTE = 60


@dataclass(slots=True)
class Counters:
    """What those facts need to remember. `runtime.state_format` says how it is saved."""

    # Of the latest turn:
    said: list[str] = field(default_factory=list)
    given: list[str] = field(default_factory=list)  # the normalised names of the host's facts that it gave
    answered_by: str | None = None
    tool: str | None = None  # its normalised name, which is empty if it has none
    at: float | None = None  # in seconds since 1970
    # Of the conversation:
    at_before: float | None = None
    started: float | None = None
    tool_calls: int = 0
    tokens: int | None = None
    failures: dict[str, int] = field(default_factory=dict)  # by tool, since it last succeeded

    def count(self, read: ReadTurn, tool: str | None) -> None:
        """`tool` is the normalised name of the one that answered, if one did."""
        turn = read.turn
        self.said = sorted(read.text.said)
        self.given = [normalise_name(name) for name in turn.facts] if turn.facts else []
        answered = turn.answer is not None or turn.tool is not None or self.said
        self.answered_by = "tool" if read.tool else "user" if answered else None
        self.tool = tool
        if self.tool is not None:
            self.tool_calls += 1
            if turn.answer is not None or turn.failed is not None:
                self._count_result(self.tool, failed=bool(read.text.failure))
        if turn.tokens is not None:
            self.tokens = min((self.tokens or 0) + turn.tokens, limits.LARGEST_NUMBER)
        self.at_before, self.at = self.at, turn.at.timestamp() if turn.at else None
        if self.started is None:
            self.started = self.at

    def _count_result(self, tool: str, *, failed: bool) -> None:
        before = self.failures.pop(tool, 0)
        if failed:
            self.failures[tool] = before + 1
            if len(self.failures) > _FAILING_TOOLS:
                del self.failures[next(iter(self.failures))]


def of(turn: int, counters: Counters, ledger: Ledger, tools: dict[str, str]) -> dict[str, str | float]:
    """A fact that is left out is undetermined. `tools` has the values of `tool`, by normalised name."""
    facts: dict[str, str | float] = {
        "turn": turn,
        "open_unknowns": ledger.open_unknowns,
        "contested_areas": ledger.contested_areas,
        "tool_calls": counters.tool_calls,
    }
    if turn:
        facts["items_from"] = "host" if ledger.stated_items else "words"
    if counters.answered_by:
        facts["answered_by"] = counters.answered_by
    if counters.tool is not None:
        facts["tool"] = tools.get(counters.tool, OTHER_TOOL)
        facts["tool_failures"] = counters.failures.get(counters.tool, 0)
    if counters.tokens is not None:
        facts["tokens"] = counters.tokens
    if counters.at is not None:
        for name, since in (("minutes", counters.started), ("idle_minutes", counters.at_before)):
            if since is not None:  # clocks differ, so a turn may seem to come before the last
                facts[name] = max(0.0, round(counters.at - since, 3) / _MINUTE)
    return facts
