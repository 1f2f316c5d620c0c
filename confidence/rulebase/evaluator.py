"""From a state to the four readiness signals."""

from __future__ import annotations

from functools import cached_property

from ..readiness import Pressure, Readiness, Support, Veto
from ..vocabulary import DIMENSIONS
from . import engines, export
from .classes import Classifier
from .model import WEIGHT_PLACES, Rule, RuleSet
from .state import State

CACHED = 4096  # states; when the cache is full it starts again


class Evaluator:
    """One revision of the rules, ready to run. Thread-safe."""

    def __init__(self, rules: RuleSet, engine: str | None = None):
        self.rules = rules
        self.engine = engines.choose(engine)
        self.guidance = {name: behaviour.guidance for name, behaviour in rules.behaviours.items()}
        self._classifier = Classifier(rules.conditions)
        self._engine: engines.Engine = (
            engines.Durable(rules, self._classifier) if self.engine == "durable" else engines.Builtin(rules)
        )
        self._names = list(rules.behaviours)
        self._stable = tuple(name for name, behaviour in rules.behaviours.items() if behaviour.stable)
        # Rules are always taken heaviest first and then by id, so their order in the file cannot matter.
        ranked = sorted(enumerate(rules.rules), key=lambda pair: (-pair[1].weight, pair[1].id))
        self._rank = {index: rank for rank, (index, _) in enumerate(ranked)}
        self._cache: dict[tuple[int, ...], Readiness] = {}

    @cached_property
    def revision(self) -> str:
        return export.revision(self.rules)

    def readiness(self, state: State) -> Readiness:
        key = self._classifier.key(state)
        if (found := self._cache.get(key)) is None:
            found = self._tally(self._engine.match(state, key))
            if len(self._cache) >= CACHED:
                self._cache.clear()
            self._cache[key] = found
        return found

    def _tally(self, matches: engines.Matches) -> Readiness:
        rules, rank = self.rules.rules, self._rank
        votes: dict[str, tuple[dict[str, float], list[str]]] = {}
        patterns: dict[str, list[tuple[Rule, frozenset[str]]]] = {}
        vetoes: dict[str, list[str]] = {}
        for index in sorted(matches.keys() & rank.keys(), key=rank.__getitem__):
            rule, dimensions = rules[index], matches[index]
            for name in rule.supports:
                weights, ids = votes.get(name) or votes.setdefault(name, ({}, []))
                ids.append(rule.id)
                for dimension in dimensions:
                    weights.setdefault(dimension, rule.weight)
            for name in rule.presses:
                patterns.setdefault(name, []).append((rule, dimensions))
            for name in rule.forbids:
                vetoes.setdefault(name, []).append(rule.id)
        agreeing = [len(votes[name][0]) if name in votes else 0 for name in self._names]
        converged = self._engine.converge(agreeing)

        available, pressed, convergent, supported, inappropriate = [], [], [], [], []
        own = len(rules)  # where this behaviour's three conditions start
        for index, name in enumerate(self._names):
            if own in matches:
                available.append(name)
            unmet, cooling = own + 1 not in matches, own + 2 in matches
            own += 3
            if unmet or cooling or name in vetoes:
                inappropriate.append(Veto(name, tuple(sorted(vetoes.get(name, ()))), unmet, cooling))
            if name in patterns:
                pressed.append(_pattern(name, patterns[name]))
            if name in votes:
                weights, ids = votes[name]
                agree = tuple([dimension for dimension in DIMENSIONS if dimension in weights])
                strength = round(sum(weights.values(), 0.0), WEIGHT_PLACES)
                if index in converged:
                    convergent.append(Pressure(name, "convergence", strength, None, agree, tuple(ids)))
                else:
                    supported.append(Support(name, strength, agree, tuple(ids)))
        return Readiness(
            tuple(available),
            self._stable,
            (*sorted(pressed, key=_weakness), *sorted(convergent, key=_weakness)),
            tuple(sorted(supported, key=_weakness)),
            tuple(inappropriate),
        )


def _weakness(signal: Pressure | Support) -> float:
    return -signal.strength


def _pattern(name: str, matched: list[tuple[Rule, frozenset[str]]]) -> Pressure:
    weight = matched[0][0].weight
    companion = next(
        (rule.companion for rule, _ in matched if rule.weight == weight and rule.companion), None
    )
    spoken = frozenset().union(*[dimensions for _, dimensions in matched])
    dimensions = tuple([dimension for dimension in DIMENSIONS if dimension in spoken])
    return Pressure(name, "pattern", weight, companion, dimensions, tuple([rule.id for rule, _ in matched]))
