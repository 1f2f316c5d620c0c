"""From a state to the four readiness signals."""

from __future__ import annotations

from functools import cached_property
from operator import attrgetter
from types import MappingProxyType
from typing import NamedTuple

from ...domain.readiness import Pressure, Readiness, Support, Veto
from ...domain.vocabulary import DIMENSIONS
from ...support.cache import BoundedCache
from .. import export
from ..model import WEIGHT_PLACES, Rule, RuleSet
from ..state import State
from .builtin import Builtin
from .durable import Durable
from .protocol import Engine, Matches, choose, marked, marks
from .state_key import Classifier

CACHED = 4096  # states
_STRENGTH = attrgetter("strength")


class _Signals(NamedTuple):
    """What the matches mean for one behaviour. Its votes are given both ways, as convergence comes later."""

    agreeing: int
    available: str | None
    veto: Veto | None
    pattern: Pressure | None
    converged: Pressure | None
    short: Support | None


class Evaluator:
    """One revision of the rules, ready to run. Thread-safe."""

    def __init__(self, rules: RuleSet, engine: str | None = None):
        self.rules = rules
        self.engine = choose(engine)
        self.guidance = MappingProxyType({name: each.guidance for name, each in rules.behaviours.items()})
        self._classifier = Classifier(rules.conditions)
        self._engine: Engine = (
            Durable(rules, self._classifier) if self.engine == "durable" else Builtin(rules)
        )
        self._stable = tuple(name for name, behaviour in rules.behaviours.items() if behaviour.stable)
        tallies = {name: _Tally(name, len(rules.rules) + 3 * at) for at, name in enumerate(rules.behaviours)}
        # Rules are always taken heaviest first and then by id, so their order in the file cannot matter.
        for index, rule in sorted(enumerate(rules.rules), key=lambda pair: (-pair[1].weight, pair[1].id)):
            for name in {*rule.supports, *rule.presses, *rule.forbids}:
                tallies[name].add(index, rule)
        self._tallies = list(tallies.values())
        self._cache: BoundedCache[tuple[int, ...], Readiness] = BoundedCache(CACHED)

    @cached_property
    def revision(self) -> str:
        return export.revision(self.rules)

    def readiness(self, state: State) -> Readiness:
        key = self._classifier.key(state)
        if (found := self._cache.get(key)) is None:
            found = self._cache.keep(key, self._signals(self._engine.match(state, key)))
        return found

    def _signals(self, matches: Matches) -> Readiness:
        standings = [tally[matches & tally.concerns] for tally in self._tallies]
        agreeing, available, vetoes, patterns, converged, short = zip(*standings, strict=True)
        convergent, supported = [], list(short)
        for at in sorted(self._engine.converge(agreeing)):
            convergent.append(converged[at])
            supported[at] = None
        # Sorting is stable, in reverse too, so equal strengths stay in tie order.
        pressed = sorted(filter(None, patterns), key=_STRENGTH, reverse=True)
        return Readiness(
            tuple(filter(None, available)),
            self._stable,
            (*pressed, *sorted(convergent, key=_STRENGTH, reverse=True)),
            tuple(sorted(filter(None, supported), key=_STRENGTH, reverse=True)),
            tuple(filter(None, vetoes)),
        )


class _Tally(BoundedCache[Matches, _Signals]):
    """One behaviour's signals, by the matches that concern it. Those recur far more often than states do."""

    __slots__ = ("_name", "_own", "_rules", "concerns")

    def __init__(self, name: str, own: int):
        """`own` is where its three conditions start: availability, requirement and cooldown."""
        super().__init__(CACHED // 4)
        self._name, self._own = name, own
        self._rules: list[tuple[int, Rule]] = []
        self.concerns = marks(own, ()) | marks(own + 1, ()) | marks(own + 2, ())

    def add(self, index: int, rule: Rule) -> None:
        self._rules.append((index, rule))
        self.concerns |= marks(index)

    def __missing__(self, matches: Matches) -> _Signals:
        name = self._name
        weights: dict[str, float] = {}
        voters, pressing, vetoes = [], [], []
        for index, rule in self._rules:
            if (dimensions := marked(matches, index)) is not None:
                if name in rule.supports:
                    voters.append(rule.id)
                    for dimension in dimensions:
                        weights.setdefault(dimension, rule.weight)
                if name in rule.presses:
                    pressing.append((rule, dimensions))
                if name in rule.forbids:
                    vetoes.append(rule.id)
        available, met, cooling = [marked(matches, self._own + at) is not None for at in range(3)]
        agree = tuple([dimension for dimension in DIMENSIONS if dimension in weights])
        strength = round(sum(weights.values(), 0.0), WEIGHT_PLACES)
        standing = _Signals(
            len(agree),
            name if available else None,
            Veto(name, tuple(sorted(vetoes)), not met, cooling) if vetoes or cooling or not met else None,
            _pattern(name, pressing) if pressing else None,
            Pressure(name, "convergence", strength, None, agree, tuple(voters)) if agree else None,
            Support(name, strength, agree, tuple(voters)) if voters else None,
        )
        return self.keep(matches, standing)


def _pattern(name: str, matched: list[tuple[Rule, tuple[str, ...]]]) -> Pressure:
    weight = matched[0][0].weight
    companion = next(
        (rule.companion for rule, _ in matched if rule.weight == weight and rule.companion), None
    )
    spoken = {dimension for _, dimensions in matched for dimension in dimensions}
    dimensions = tuple([dimension for dimension in DIMENSIONS if dimension in spoken])
    return Pressure(name, "pattern", weight, companion, dimensions, tuple([rule.id for rule, _ in matched]))
