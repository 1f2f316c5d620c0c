"""Whether the selector behind a stored decision can be asked again, and how.

Only a bundled one that needs no model can, and only while it chooses as it did then. Any other gives its
stored choice again, which must still be eligible.
"""

from __future__ import annotations

import json
from dataclasses import dataclass

from ..domain.decision import Decision
from ..domain.readiness import Readiness
from ..selection.priority import Priority
from ..selection.protocol import Choice, Context
from ..selection.strategy import Strategy
from ..selection.weighted import Weighted
from .payloads import as_json

# Raise this whenever `priority` or `weighted` comes to choose otherwise. The first edition stored no number.
EDITION = 2


def recipe_of(strategy: Strategy) -> str | None:
    """What is stored with a turn."""
    selector = strategy.selector
    if type(selector) is Weighted:
        own = {"temperature": selector.temperature, "seed": selector.seed}
        return as_json({"edition": EDITION, "name": selector.name, **own})
    return as_json({"edition": EDITION, "name": Priority.name}) if type(selector) is Priority else None


def strategy_from(recipe: str | None, stored: Decision) -> Strategy:
    spec = json.loads(recipe) if recipe else None
    if isinstance(spec, dict) and spec.pop("edition", None) == EDITION:
        return Strategy(spec)
    return Strategy(_StoredChoice(stored))


@dataclass
class _StoredChoice:
    stored: Decision

    @property
    def name(self) -> str:
        return self.stored.strategy

    def select(self, readiness: Readiness, context: Context) -> Choice:
        stored = self.stored
        return Choice(stored.behaviour, stored.companion, stored.propensity, stored.reason)
