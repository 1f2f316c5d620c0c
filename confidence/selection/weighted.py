"""The sampling selector: the same signals as `priority` ranks, drawn from in proportion to their scores."""

from __future__ import annotations

from math import exp, isfinite

from ..domain.readiness import Readiness
from ..errors import InputError
from .priority import Priority, companion_of, fallbacks
from .protocol import Choice, Context


class Weighted:
    """A softmax over what is pressed for and eligible, or over the stable behaviours if nothing is.

    Convergence scores its strength. A pattern scores its weight on top of the strongest convergence, so
    the likeliest choice is always `priority`'s, and at temperature 0 it is the only one.
    """

    name = "weighted"
    replayable = True

    def __init__(self, temperature: float = 1.0, seed: int | str = 0):
        number = isinstance(temperature, int | float) and not isinstance(temperature, bool)
        if not number or not isfinite(temperature) or temperature < 0:
            raise InputError("must be a number, 0 or more", ("temperature",))
        if not isinstance(seed, int | str):
            raise InputError("must be a whole number or text", ("seed",))
        self.temperature = temperature
        self.seed = seed

    def select(self, readiness: Readiness, context: Context) -> Choice:
        if not self.temperature:
            return Priority().select(readiness, context)
        chances = self.chances(readiness)
        # `random()` is the one method whose results Python promises never to change.
        draw = context.random.random()
        for behaviour, chance in chances.items():  # noqa: B007 (rounding leaves the rest to the last)
            if (draw := draw - chance) < 0:
                break
        return Choice(behaviour, companion_of(behaviour, readiness), chances[behaviour])

    def chances(self, readiness: Readiness) -> dict[str, float]:
        eligible = readiness.eligible
        pressed = [each for each in readiness.pressed_for if each.behaviour in eligible]
        floor = max([each.strength for each in pressed if each.basis == "convergence"], default=0.0)
        scores: dict[str, float] = {}
        for each in pressed:
            scores.setdefault(each.behaviour, each.strength + (floor if each.basis == "pattern" else 0.0))
        scores = scores or fallbacks(readiness)
        best = max(scores.values())
        odds = {behaviour: exp((score - best) / self.temperature) for behaviour, score in scores.items()}
        total = sum(odds.values())
        return {behaviour: each / total for behaviour, each in odds.items() if each}
