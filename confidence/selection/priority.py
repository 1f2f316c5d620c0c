"""The deterministic selector: patterns by weight, then convergence by strength, then a stable behaviour."""

from __future__ import annotations

from ..domain.readiness import Readiness
from .protocol import Choice, Context


class Priority:
    name = "priority"
    replayable = True

    def select(self, readiness: Readiness, context: Context) -> Choice:
        eligible = readiness.eligible
        for pressure in readiness.pressed_for:  # already in order of precedence
            if pressure.behaviour in eligible:
                return Choice(pressure.behaviour, companion_of(pressure.behaviour, readiness), 1.0)
        return Choice(next(iter(fallbacks(readiness))), None, 1.0)


def companion_of(behaviour: str, readiness: Readiness) -> str | None:
    """The companion of its strongest pressure, if that is eligible."""
    named = next((each.companion for each in readiness.pressed_for if each.behaviour == behaviour), None)
    return named if named in readiness.eligible else None


def fallbacks(readiness: Readiness) -> dict[str, float]:
    """The stable behaviours that may be chosen, with their support, the best supported first."""
    eligible, stable = readiness.eligible, readiness.stable
    found = {}
    for support in readiness.supported:  # already in that order
        if support.behaviour in stable and support.behaviour in eligible and support.strength:
            found[support.behaviour] = support.strength
    for behaviour in stable:
        if behaviour in eligible:
            found.setdefault(behaviour, 0.0)
    return found
