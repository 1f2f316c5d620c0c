"""The two ways of running rules. Each is the other's check in the tests.

An engine works in two layers: which conditions hold, and then, given how many dimensions support each
behaviour, which behaviours converge. The tally between the two is the same for both.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Protocol

from ...domain.vocabulary import DIMENSIONS
from ...errors import InputError
from ...support.wording import normalise_name, suggest
from ..state import State
from . import durable_matcher

NAMES = ("durable", "builtin")
# Each of `RuleSet.conditions` has a group of bits: whether it holds, then each dimension that it speaks for.
Matches = int
_GROUP = len(DIMENSIONS) + 1


def marks(condition: int, dimensions: Iterable[str | None] = DIMENSIONS) -> Matches:
    spoken = set(dimensions)
    return sum([2 << at for at, each in enumerate(DIMENSIONS) if each in spoken], 1) << condition * _GROUP


def marked(matches: Matches, condition: int) -> tuple[str, ...] | None:
    """The dimensions that a condition speaks for; None if it does not hold."""
    return _SPOKEN[matches >> condition * _GROUP & len(_SPOKEN) - 1]


_SPOKEN = [
    tuple([each for at, each in enumerate(DIMENSIONS) if bits & 2 << at]) if bits & 1 else None
    for bits in range(1 << _GROUP)
]


class Engine(Protocol):
    def match(self, state: State, key: tuple[int, ...]) -> Matches: ...

    def converge(self, agreeing: Sequence[int]) -> list[int]: ...


def choose(name: str | None) -> str:
    """The engine that `name` asks for: by default durable-rules, wherever it is installed."""
    if name is None:
        return "durable" if durable_matcher.AVAILABLE else "builtin"
    if (chosen := normalise_name(str(name))) not in NAMES:
        raise InputError(f"'{name}' is not a known engine. {suggest(str(name), NAMES)}")
    if chosen == "durable" and not durable_matcher.AVAILABLE:
        raise InputError(
            "durable-rules is not installed: it needs Python 3.12 or earlier, a C compiler, and not Windows. "
            "The builtin engine gives the same answers."
        )
    return chosen
