"""All that a conversation carries from turn to turn. `state_format` says how it is saved."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..assessment.facts import Counters
from ..assessment.tracking.memory import Memory
from ..readers.memory import ReaderMemory
from ..rulebase.history import History


@dataclass(slots=True)
class SessionState:
    id: str
    memory: Memory = field(default_factory=Memory)
    reader: ReaderMemory = field(default_factory=ReaderMemory)
    history: History = field(default_factory=History)
    selected: str | None = None  # the behaviour of the last decision
    counters: Counters = field(default_factory=Counters)
