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
from ..conditions import branches, voices
from ..model import RuleSet
from ..state import State
from . import durable_matcher
from .state_key import Classifier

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


class Builtin:
    """Evaluates each condition as it was written."""

    def __init__(self, rules: RuleSet):
        self._conditions = rules.conditions
        self._needed = [rules.needed(name) for name in rules.behaviours]

    def match(self, state: State, key: tuple[int, ...]) -> Matches:
        spoken = (voices(condition, state) for condition in self._conditions)
        return sum([marks(index, each) for index, each in enumerate(spoken) if each is not None])

    def converge(self, agreeing: Sequence[int]) -> list[int]:
        return [index for index, needed in enumerate(self._needed) if agreeing[index] >= needed]


class Durable:
    """Compiles each branch of each condition to one flat rule. Branches that are alike share a rule."""

    def __init__(self, rules: RuleSet, classifier: Classifier):
        self._always: Matches = 0
        shared: dict[tuple[tuple[int, int], ...], Matches] = {}
        for index, condition in enumerate(rules.conditions):
            for branch in branches(condition):
                pattern: durable_matcher.Pattern = {}
                for test in branch:
                    at = classifier.position[test.quantity]
                    pattern[at] = pattern.get(at, -1) & classifier.classes[at].passing(test)
                if not pattern:
                    self._always |= marks(index, ())
                elif all(pattern.values()):
                    alike = tuple(sorted(pattern.items()))
                    shared[alike] = shared.get(alike, 0) | marks(index, [test.speaks_for for test in branch])
        self._meanings = list(shared.values())
        sizes = [len(each.examples) for each in classifier.classes]
        self._conditions = durable_matcher.Matcher([dict(pattern) for pattern in shared], sizes)
        counts = len(DIMENSIONS) + 1
        enough = [{at: (1 << counts) - (1 << rules.needed(name))} for at, name in enumerate(rules.behaviours)]
        self._convergence = durable_matcher.Matcher(enough, [counts] * len(enough))

    def match(self, state: State, key: tuple[int, ...]) -> Matches:
        matches = self._always
        for fired in self._conditions.match(key):
            matches |= self._meanings[fired]
        return matches

    def converge(self, agreeing: Sequence[int]) -> list[int]:
        return self._convergence.match(agreeing)
