"""The engine that runs on durable-rules."""

from __future__ import annotations

from collections.abc import Sequence

from ...domain.vocabulary import DIMENSIONS
from ..conditions import branches
from ..model import RuleSet
from ..state import State
from . import durable_matcher
from .protocol import Matches, marks
from .state_key import Classifier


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
