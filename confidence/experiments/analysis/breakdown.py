"""The primary metric within each value of a fact, such as the tenant. It never enters the verdict."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from ...errors import InputError
from ...support.wording import clipped, normalise_name, suggest
from ..definition import Definition
from .effects import Pair, effect_of
from .unit_data import UnitData

CAVEAT = (
    "Exploratory: among several groups, one will often stand out by chance. Take it as an idea for the next "
    "experiment, not as a result of this one."
)
_GROUPS = 20  # the largest are shown, and the rest together
_REST = "(all others)"


def by_fact(definition: Definition, readings: UnitData, compared: list[Pair], asked: str) -> dict[str, Any]:
    fact = next((name for name in readings.facts if normalise_name(name) == normalise_name(asked)), None)
    if fact is None:
        help = suggest(asked, readings.facts) or "None opened with any."
        raise InputError(f"no conversation opened with the fact '{clipped(asked)}'. {help}")
    values = [readings.facts[fact].get(unit) for unit in range(len(readings.arm))]
    sizes = Counter(values)
    largest = sorted(sizes, key=lambda value: (-sizes[value], str(value)))[:_GROUPS]
    labels = np.array([value if value in largest else _REST for value in values], dtype=object)
    groups = []
    for value in [*largest, *[_REST] * (len(sizes) > _GROUPS)]:
        within = labels == value
        for pair in compared:
            own = replace(
                pair,
                control=pair.control & within,
                treated=pair.treated & within,
                planned=pair.planned * within.mean(),
            )
            effect = effect_of(readings.measured[definition.primary.metric], own, None)
            del effect["series"], effect["finding"], effect["shown"]["finding"]
            groups.append({"value": value} | effect)
    return {
        "fact": fact,
        "metric": definition.primary.metric,
        "exploratory": True,
        "caveat": CAVEAT,
        "groups": groups,
    }
