"""Whether an experiment's figures can be believed. A check that has `failed` withholds the verdict."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...rulebase.export import revision
from ...support.wording import closest, counted, listed
from ..definition import Definition
from . import statistics
from .effects import Pair, weights_of
from .numbers import when
from .unit_data import UnitData

ALARM = 0.001  # these tests are run at every look, so a laxer level would cry wolf
_MANY_IN_TWO_ARMS = 0.1
_PARTS = {
    "arms": "the arms",
    "coverage": "the coverage",
    "metrics": "the metrics",
    "primary": "the primary metric",
    "guardrails": "the guardrails",
    "planned_sample_size": "the planned sample size",
    "outcome_window": "the outcome window",
}

Result = tuple[str, str]  # ok, warning or failed; and what to tell the reader


def run(
    definition: Definition, readings: UnitData, compared: list[Pair], metrics: list[dict[str, Any]]
) -> list[dict[str, str]]:
    results = {
        ("sample_ratio_mismatch", "Sample ratio"): _ratio(readings),
        ("units_in_two_arms", "Units in two arms"): _two_arms(readings),
        ("zero_weight_traffic", "Traffic without weight"): _zero_weight(definition, readings),
        ("missing_outcomes", "Missing outcomes"): _missing(readings, metrics),
        ("late_outcomes", "Outcome window"): _window(definition, metrics),
        ("rules_changed", "Rules"): _rules(definition, readings),
        ("definition_changed", "Experiment file"): _versions(definition, readings, compared),
    }
    return [
        {"code": code, "title": title, "status": status, "message": message}
        for (code, title), (status, message) in results.items()
    ]


def _ratio(readings: UnitData) -> Result:
    """Each unit is held to the weights that were in force when it arrived."""
    seen = np.bincount(readings.arm, minlength=len(readings.arms))
    due = np.zeros(len(readings.arms))
    for version, units in zip(readings.versions, np.bincount(readings.version), strict=False):
        weights = weights_of(version)
        due += units * np.array([weights.get(arm, 0) for arm in readings.arms]) / sum(weights.values())
    chance = statistics.mismatch(seen.tolist(), due.tolist())
    if chance >= ALARM:
        return "ok", f"Units are split between the arms as the weights say (p = {chance:.2g})."
    split = [
        f"{arm} has {n:,} where {d:,.0f} were due"
        for arm, n, d in zip(readings.arms, seen, due, strict=True)
        if d
    ]
    return "failed", (
        f"Sample-ratio mismatch (p = {max(chance, 1e-300):.2g}): {listed(split)}. Look for "
        "conversations that are deleted, restarted or never stored in one arm more than in another."
    )


def _two_arms(readings: UnitData) -> Result:
    if not readings.in_two_arms:
        return "ok", "No unit was seen in two arms."
    share = readings.in_two_arms / len(readings.arm)
    return "failed" if share > _MANY_IN_TWO_ARMS else "warning", (
        f"{counted(readings.in_two_arms, 'unit')} ({share:.1%}) had conversations in two arms or more, as "
        "happens when weights change. Each counts in its first arm, which makes the arms look more alike."
    )


def _zero_weight(definition: Definition, readings: UnitData) -> Result:
    now = weights_of(definition.meaning)
    found = [
        f"{arm} has {counted(n, 'conversation')}"
        for arm, n in readings.conversations.items()
        if not now.get(arm)
    ]
    if not found:
        return "ok", "No arm with a weight of 0 has had traffic."
    last = max(readings.since[[not now.get(readings.arms[index]) for index in readings.arm]], default=None)
    latest = f" The latest unit arrived at {when(last)}." if last else ""
    return "warning", (
        f"{listed(found)}, but no weight in this file.{latest} If that goes on, a host is running an "
        "older copy of the file."
    )


def _missing(readings: UnitData, metrics: list[dict[str, Any]]) -> Result:
    found = list(_gaps(readings, metrics))
    if not found:
        reported = any(not metric["built_in"] for metric in metrics)
        return "ok", "No outcome that is due is missing." if reported else "Only built-in metrics are in use."
    status = min([status for status, _ in found], key=["failed", "warning", "ok"].index)
    return status, " ".join(message for _, message in found)


def _gaps(readings: UnitData, metrics: list[dict[str, Any]]) -> Iterator[Result]:
    for metric in metrics:
        name, arms = metric["name"], [arm for arm in metric["arms"] if arm["units"]]
        missing, units = [arm["missing"] for arm in arms], [arm["units"] for arm in arms]
        if not any(missing):
            continue
        if missing == units:
            aimed_at = metric["role"] in ("primary", "guardrail")
            unclaimed = [each["name"] for each in metrics if _unclaimed(each, readings)]
            if aimed_at and not any(arm["late"] for arm in arms) and (likely := closest(name, unclaimed)):
                help = "If they are one, correct the file. If not, declare both under `metrics`."
                yield "failed", f"Nothing has been reported for {name}, but {likely} has. {help}"
            else:
                yield "warning", f"Nothing has been reported in time for {name}."
            continue
        measured = readings.measured[name]
        where = listed([f"{arm['missing']:,} of {arm['units']:,} in {arm['arm']}" for arm in arms])
        said = f"No {name} was reported for {where}"
        if (stand_in := measured.metric.missing) is not None:
            word = ("yes" if stand_in else "no") if metric["type"] == "yes_no" else f"{stand_in:g}"
            yield "ok", f"{said}; they count as {word}, as the file says."
        elif metric["type"] == "yes_no" and not (measured.values == 0).any():
            yield "ok", f"{said}; they count as no, since only yeses are reported."
        else:
            said += "; they count as no." if metric["type"] == "yes_no" else "; they are left out of it."
            if statistics.unequal_shares(missing, units) >= ALARM:
                yield "warning", said
            else:
                why = "The arms differ in this by more than chance, which could fake an effect or hide one."
                help = "Mend the reporting, or say under `missing` what no report means."
                if metric["type"] == "number" and np.nanmedian(measured.values) == 1:
                    help = (
                        f"{name} is read as a number, because one was reported. If it is a yes or a no, "
                        "declare it as `yes_no` under `metrics`, and correct any report but 0 or 1. "
                        f"Otherwise: {help}"
                    )
                yield "failed" if metric["role"] == "primary" else "warning", f"{said} {why} {help}"


def _unclaimed(metric: dict[str, Any], readings: UnitData) -> bool:
    """Reported, though the file does not mention it."""
    return metric["role"] not in ("primary", "guardrail") and readings.measured[metric["name"]].undeclared


def _window(definition: Definition, metrics: list[dict[str, Any]]) -> Result:
    if not definition.window:
        return "warning", (
            "The file sets no `outcome_window`, so units count from their start, finished or not. An arm "
            "that is merely quicker can look better."
        )
    late = {metric["name"]: sum([arm["late"] for arm in metric["arms"]]) for metric in metrics}
    if found := [f"{name} for {counted(units, 'unit')}" for name, units in late.items() if units]:
        return "warning", (
            f"Reports dated after the window are kept but not counted: {listed(found)}. If the outcomes "
            "happened earlier, report them again with `at`."
        )
    return "ok", "No outcome was reported too late to count."


def _rules(definition: Definition, readings: UnitData) -> Result:
    in_file = {arm.name: revision(arm.rules) for arm in definition.arms}
    found = []
    for arm in readings.arms:
        served = [each for each in readings.served if each.arm == arm]
        if len(served) > 1:
            found.append(
                f"The rules of {arm} changed mid-experiment, first at {when(served[1].since)}, so its "
                f"figures mix {len(served)} revisions."
            )
        elif served and in_file.get(arm, served[0].revision) != served[0].revision:
            found.append(
                f"The rule file of {arm} is no longer the one that was tested ({served[0].revision})."
            )
    return ("warning", " ".join(found)) if found else ("ok", "Each arm has kept one revision of its rules.")


def _versions(definition: Definition, readings: UnitData, compared: list[Pair]) -> Result:
    found = []
    versions = sorted(readings.versions, key=lambda version: version["since"])
    if len(versions) > 1:
        found.append(
            f"It changed mid-experiment, first at {when(versions[1]['since'])}: {_changes(versions)}."
        )
    if versions and all(version["hash"] != definition.hash for version in versions):
        changes = _changes([versions[-1], definition.meaning])
        found.append(f"It differs from the last one that ran, in {changes}.")
    if aside := [f"{counted(pair.set_aside, 'unit')} for {pair.arm}" for pair in compared if pair.set_aside]:
        found.append(f"Units assigned at other odds cannot be pooled, and are set aside: {listed(aside)}.")
    plans = {
        repr([each[key] for key in ("primary", "planned_sample_size", "outcome_window")])
        for each in (*versions, definition.meaning)
    }
    if len(plans) > 1:
        found.append("The intervals hold only for a plan that was fixed before anyone saw the results.")
    return ("warning", " ".join(found)) if found else ("ok", "It has not changed since the experiment began.")


def _changes(versions: list[dict[str, Any]]) -> str:
    def part(version: dict[str, Any], key: str) -> Any:
        return [arm | {"weight": None} for arm in version[key]] if key == "arms" else version[key]

    first = versions[0]
    changed = [
        words
        for key, words in _PARTS.items()
        if any(part(each, key) != part(first, key) for each in versions)
    ]
    reweighted = any(weights_of(each) != weights_of(first) for each in versions)
    return listed(["the weights"] * reweighted + changed)
