"""The one plain form that a chat message of any shape is reduced to."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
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
    name: str = ""  # the tool's
    failed: bool | None = None  # None where the shape does not say
    attachments: tuple[str, ...] = ()


@dataclass(slots=True)
class Message:
    role: Role
    text: str = ""
    name: str = ""
    calls: list[Call] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    behaviour: str | None = None
    stated: Turn | None = None  # the host's own turn keys, from `confidence`
    attachments: tuple[str, ...] = ()  # a digest of each image or file
    # One message of a host's may hold several, as when it has calls, their results and then an answer.
    following: tuple[Message, ...] = ()
    # A message that is sent again is the same one, whatever these say.
    at: datetime | None = field(default=None, compare=False)  # in UTC
    tokens: int | None = field(default=None, compare=False)
    warnings: list[str] = field(default_factory=list, compare=False)  # for the turn that it is part of

    @property
    def pieces(self) -> tuple[Message, ...]:
        """Itself and those that follow it, each with one role."""
        return (self, *self.following)

    def whole_results(self) -> list[Result]:
        """Its results, each with a name if it has one. Whatever else it holds goes with the last."""
        results = [
            each if each.name or not self.name else replace(each, name=self.name) for each in self.results
        ]
        if results and (self.text or self.attachments):
            last = results[-1]
            text = "\n".join(filter(None, (last.text, self.text)))
            results[-1] = replace(last, text=text, attachments=last.attachments + self.attachments)
        return results

    @property
    def is_reply(self) -> bool:
        return self.role in ("user", "tool")

    @property
    def turns(self) -> int:
        """How many turns it ends, with those that follow it."""
        own = (len(self.results) or 1) if self.is_reply else 0
        return own + sum([each.turns for each in self.following]) if self.following else own
