"""Each arm against the control, for each metric."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from math import isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..definition import BUILT_IN, USUAL_DIRECTION, Definition, Metric
from . import numbers, statistics
from .statistics import Numbers
from .unit_data import Measured, UnitData

UNITS_AN_ARM = 2500  # what is planned for where the file does not say; for two arms it is GrowthBook's 5,000
_LOOKS = 60  # the points of a series
_FINDINGS = {
    "better": "better",
    "worse": "worse",
    "higher": "higher",
    "lower": "lower",
    "unclear": "no clear difference",
    "too_few": "too few to say",
}


@dataclass(slots=True)
class Pair:
    """The units on which one arm is compared with the control."""

    arm: str
    control: NDArray[np.bool_]
    treated: NDArray[np.bool_]
    planned: float  # in the two arms together
    alpha: float
    set_aside: int  # units that were assigned under other weights

    @property
    def units(self) -> int:
        return int(self.control.sum() + self.treated.sum())


def weights_of(version: dict[str, Any]) -> dict[str, float]:
    return {arm["name"]: arm["weight"] for arm in version["arms"]}


def planned_units(definition: Definition, compared: int) -> int:
    return definition.planned or UNITS_AN_ARM * (compared + 1)


def pairs(definition: Definition, readings: UnitData) -> list[Pair]:
    """Traffic changes with time, so units assigned at different odds cannot be pooled (Simpson's paradox).

    Where the odds between an arm and the control have changed, those that most units had are used.
    """
    control = definition.control.name
    weights = [weights_of(version) for version in readings.versions]
    now = weights_of(definition.meaning)
    seen = set(readings.arm.tolist())
    arms = [
        (index, arm) for index, arm in enumerate(readings.arms) if index and (now.get(arm) or index in seen)
    ]
    found = []
    for index, arm in arms:
        either = (readings.arm == 0) | (readings.arm == index)
        sizes = np.bincount(readings.version[either], minlength=len(weights))
        odds = [
            round(each[arm] / each[control], 3) if each.get(arm) and each.get(control) else -1
            for each in weights
        ]
        units: Counter[float] = Counter()
        for each, size in zip(odds, sizes, strict=True):
            units[each] += size if each >= 0 else 0
        usual = max(units, key=units.__getitem__, default=-1)
        kept = [number for number, each in enumerate(odds) if each == usual >= 0]
        alike = np.isin(readings.version, kept)
        shares = weights[kept[0]] if kept else now
        share = shares.get(control, 0) + shares.get(arm, 0) or 1
        usable = alike & readings.ripe
        found.append(
            Pair(
                arm,
                usable & (readings.arm == 0),
                usable & (readings.arm == index),
                planned_units(definition, len(arms)) * share,
                statistics.ALPHA / len(arms),  # Bonferroni's correction
                int((either & ~alike).sum()),
            )
        )
    return found


def filled(measured: Measured) -> Numbers:
    """Unless the file says otherwise, a yes that nobody reported is a no, and a number stays unknown."""
    metric = measured.metric
    stand_in = 0.0 if metric.missing is None and metric.kind == "yes_no" else metric.missing
    return measured.values if stand_in is None else np.nan_to_num(measured.values, nan=stand_in)


def follow(measured: Measured, pair: Pair, looks: int = _LOOKS) -> statistics.Looks:
    """The last look sees every unit."""
    values = filled(measured)
    known = ~np.isnan(values)
    control, treated = pair.control & known, pair.treated & known
    arrivals = treated[control | treated]
    seen = np.unique(np.linspace(0, len(arrivals), looks + 1)[1:].round().astype(np.int64))
    in_arm = np.concatenate(([0], np.cumsum(arrivals)))[seen]
    yes_no = measured.metric.kind == "yes_no"
    return statistics.follow(
        values[control],
        values[treated],
        seen - in_arm,
        in_arm,
        yes_no=yes_no,
        planned=pair.planned,
        alpha=pair.alpha,
    )


def metrics(definition: Definition, readings: UnitData, compared: list[Pair]) -> list[dict[str, Any]]:
    """The primary metric first, then the guardrails, then the rest."""
    aims = {aim.metric: aim.direction for aim in (definition.primary, *definition.guardrails)}
    found = []
    for name in dict.fromkeys([*aims, *readings.measured]):
        measured = readings.measured[name]
        metric, values = measured.metric, filled(measured)
        # Giving up shortens a conversation too, so fewer turns are better only where the file says so.
        direction = aims.get(name) or (None if name == "turns_taken" else USUAL_DIRECTION.get(name))
        arms = []
        for index, arm in enumerate(readings.arms):
            own = readings.ripe & (readings.arm == index)
            missing = int(np.isnan(measured.values[own]).sum())
            late = int(measured.late[own].sum())
            arms.append(
                {
                    "arm": arm,
                    "units": int(own.sum()),
                    "missing": missing,
                    "late": late,
                    "mean": _mean(values[own]),
                }
            )
        found.append(
            {
                "name": name,
                "type": metric.kind,
                "role": "primary"
                if name == definition.primary.metric
                else "guardrail"
                if name in aims
                else "other",
                "direction": direction,
                "description": metric.description,
                "built_in": name in BUILT_IN,
                "percentage": _is_share(metric),
                "arms": arms,
                "effects": [effect_of(measured, pair, direction) for pair in compared],
            }
        )
    return found


def _is_share(metric: Metric) -> bool:
    return metric.kind == "yes_no" or metric.name == "share_stuck"


def effect_of(measured: Measured, pair: Pair, direction: str | None) -> dict[str, Any]:
    looks, values, share = follow(measured, pair), filled(measured), _is_share(measured.metric)
    most = 1.0 if share else np.inf
    lows = np.maximum(looks.difference - looks.half_width, -most)
    highs = np.minimum(looks.difference + looks.half_width, most)
    series: list[dict[str, Any]] = [
        {"units": int(units), "difference": _plain(difference), "low": _plain(low), "high": _plain(high)}
        for units, difference, low, high in zip(looks.units, looks.difference, lows, highs, strict=True)
    ]
    last = series[-1]
    finding = _finding(last["low"], last["high"], direction)
    control_mean, mean = _mean(values[pair.control]), _mean(values[pair.treated])
    shown = numbers.shown(control_mean, mean, last["difference"], last["low"], last["high"], share=share)
    return {
        "arm": pair.arm,
        "control_mean": control_mean,
        "mean": mean,
        **last,
        "finding": finding,
        "shown": shown | {"finding": _FINDINGS[finding]},
        "series": [look for look in series if look["difference"] is not None],
    }


def _finding(low: float | None, high: float | None, direction: str | None) -> str:
    if low is None or high is None:
        return "too_few"
    if low <= 0 <= high:
        return "unclear"
    if direction is None:
        return "higher" if low > 0 else "lower"
    return "better" if (low > 0) == (direction == "increase") else "worse"


def _mean(values: Numbers) -> float | None:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else None


def _plain(number: float) -> float | None:
    return None if isnan(number) else float(number)
