"""What reading carries from message to message. `runtime.state_format` says how it is saved."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ..messages.model import Call


@dataclass(slots=True)
class Note:
    id: str
    turn: int
    speaker: str = ""
    terms: frozenset[str] = frozenset()
    doubted: bool = False
    confirmed: bool = False
    sources: tuple[str, ...] = ()
    between: tuple[str, ...] = ()
    fingerprint: str = ""


@dataclass(slots=True)
class Notes:
    """What later turns are compared with, to guess what they change."""

    statements: list[Note] = field(default_factory=list)
    questions: list[Note] = field(default_factory=list)
    answered: list[Note] = field(default_factory=list)  # the latest questions, in case they come again
    disputes: list[Note] = field(default_factory=list)
    host_concluded: bool = False
    agent_reports: bool = False  # it states its own items, so none is guessed from its steps


@dataclass(slots=True)
class OpenCall:
    call: Call
    waiting: bool | None = None
    reported: bool = False  # as having no result


@dataclass(slots=True)
class ReaderMemory:
    spoken: bool = False  # the facilitator has spoken since the last turn
    held: list[str] = field(default_factory=list)  # what it said
    behaviour: str | None = None
    stated: dict[str, Any] = field(default_factory=dict)  # turn keys that wait for the next turn
    items: dict[str, dict[str, dict[str, Any]]] = field(
        default_factory=dict
    )  # and their items, by kind and id
    at: str | None = None  # the latest message's time since the last turn, in ISO 8601
    tokens: int | None = None  # used since the last turn
    warnings: list[str] = field(default_factory=list)  # about messages since the last turn
    calls: list[OpenCall] = field(default_factory=list)
    logs_tools: bool = False  # a tool's result has come as a user's message
    notes: Notes = field(default_factory=Notes)
    own: dict[str, dict[str, Any]] = field(default_factory=dict)  # other readers' JSON data, by their names
