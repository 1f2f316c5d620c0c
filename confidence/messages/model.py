"""The one plain form that a chat message of any shape is reduced to."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from ..domain.narrative import Turn

Role = Literal["assistant", "user", "tool", "system"]
ROLES: dict[str, Role] = {
    **dict.fromkeys(("assistant", "ai", "model", "bot", "gpt", "facilitator"), "assistant"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("tool", "function"), "tool"),
    **dict.fromkeys(("system", "developer"), "system"),
}
WARNINGS_KEY = "confidence_warnings"  # on a converted message: what its original held that was not read


@dataclass(slots=True)
class Call:
    id: str
    name: str
    text: str  # `name(arguments)`, with the arguments in one fixed order


@dataclass(slots=True)
class Result:
    call_id: str
    text: str


@dataclass(slots=True)
class Message:
    role: Role
    text: str = ""
    name: str = ""
    calls: list[Call] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    behaviour: str | None = None
    stated: Turn | None = None  # the host's own turn keys, from `confidence`
    # A message that is sent again is the same one, whatever these say.
    at: datetime | None = field(default=None, compare=False)  # in UTC
    tokens: int | None = field(default=None, compare=False)
    warnings: list[str] = field(default_factory=list, compare=False)  # for the turn that it is part of

    @property
    def turns(self) -> int:
        """How many turns it ends."""
        return max(1, len(self.results)) if self.role in ("user", "tool") else 0
