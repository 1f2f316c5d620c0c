"""What a selector is given, and what it answers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Protocol

from ..domain.readiness import Readiness


@dataclass(frozen=True, slots=True)
class Choice:
    """A behaviour, perhaps with a companion, the probability that it had and the selector's own reason."""

    behaviour: str
    companion: str | None = None
    probability: float | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Context:
    """The little that a selector may know besides readiness."""

    recent: tuple[str, ...] = ()  # the behaviours lately delivered, oldest first
    turn: int = 0
    guidance: Mapping[str, str] = field(default_factory=dict)
    seed: str = ""

    @cached_property
    def random(self) -> Random:
        """The same for the same strategy seed, conversation and turn, in any process."""
        return Random(self.seed.encode("utf-8", "replace"))


class Selector(Protocol):
    """Any object with this method. It may also have these attributes:

    - `name`, which decisions record as their `strategy`;
    - `seed`, which enters `context.random`;
    - `replayable = True`, if it is cheap enough for `decide` to ask about every earlier turn too.
    """

    def select(self, readiness: Readiness, context: Context) -> Choice: ...
