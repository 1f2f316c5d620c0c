"""Reads the part of an experiment file that says how it will be judged."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import cast

from ...support import limits
from ...support.durations import SPANS, parse_duration
from ...support.wording import clipped, closest, normalise_name
from ...support.yaml_entries import Entry, names
from ...support.yaml_nodes import Scalar
from ..definition import BUILT_IN, MOST_METRICS, USUAL_DIRECTION, Aim, Definition, Direction, Kind, Metric

KEYS = ("metrics", "primary", "guardrails", "planned_sample_size", "outcome_window")
METRIC_KEYS = names(("type", "missing", "per_unit", "description"))
AIM_KEYS = names(("metric", "direction"))
_KINDS = names(("yes_no", "number")) | {"yes/no": "yes_no", "boolean": "yes_no"}
_DIRECTIONS = names(("increase", "decrease")) | {
    **dict.fromkeys(("up", "higher"), "increase"),
    **dict.fromkeys(("down", "lower"), "decrease"),
}
_LONGEST_WINDOW = 366 * SPANS["day"]


def read(keys: Mapping[str, Entry], definition: Definition) -> Definition:
    metrics = _metrics(keys["metrics"]) if "metrics" in keys else None
    primary = (_aim(keys["primary"], metrics) if "primary" in keys else None) or definition.primary
    guardrails: dict[str, Aim] = {}
    for entry in keys["guardrails"].each() if "guardrails" in keys else ():
        if aim := _aim(entry, metrics):
            if aim.metric in guardrails or ("primary" in keys and aim.metric == primary.metric):
                entry.fail("duplicate-value", f"'{aim.metric}' is already the primary metric or a guardrail")
            guardrails[aim.metric] = aim
    guardrails.pop(primary.metric, None)
    return replace(
        definition,
        metrics=metrics,
        primary=primary,
        guardrails=tuple(guardrails.values()),
        planned=keys["planned_sample_size"].integer(10, 10**9) if "planned_sample_size" in keys else None,
        window=_window(keys["outcome_window"]) if "outcome_window" in keys else None,
    )


def _metrics(entry: Entry) -> dict[str, Metric]:
    metrics = {}
    written = entry.keys()
    if len(written) > MOST_METRICS:
        entry.at_key().fail("limit", f"this is over the limit of {MOST_METRICS} metrics")
    for name, each in written.items():
        if name in BUILT_IN:
            help = "It is measured for you. Name it under `primary` or `guardrails`, or rename yours."
            each.at_key().fail("reserved-name", f"'{each.name}' is built in", help)
        else:
            metrics[name] = _metric(name, each)
    return metrics


def _metric(name: str, entry: Entry) -> Metric:
    before = entry.report.errors
    keys = entry.keys(METRIC_KEYS) if entry.has_keys else {"type": entry}
    if "type" not in keys and entry.report.errors == before:
        entry.at_key().fail("missing", f"the metric '{entry.name}' has no 'type'", "Write yes_no or number.")
    kind = cast("Kind | None", keys["type"].choice(_KINDS, "type") if "type" in keys else None)
    missing: float | None = None
    if kind and (given := keys.get("missing")):
        if kind == "number":
            missing = given.number(-limits.LARGEST_NUMBER, limits.LARGEST_NUMBER)
        elif isinstance(given.node, Scalar) and given.node.text in ("0", "1"):
            missing = float(given.node.text)
        else:
            missing = float(bool(given.flag()))
    summed = "per_unit" in keys and keys["per_unit"].choice(names(("mean", "sum")), "value") == "sum"
    if "per_unit" in keys and kind == "yes_no":
        help = "A unit counts as yes if any of its conversations does."
        keys["per_unit"].at_key().fail("wrong-type", "'per_unit' is for numbers only", help)
    description = keys["description"].prose() if "description" in keys else ""
    return Metric(name, kind, missing, "sum" if summed else "mean", description or "")


def _aim(entry: Entry, metrics: Mapping[str, Metric] | None) -> Aim | None:
    before = entry.report.errors
    keys = entry.keys(AIM_KEYS) if entry.has_keys else {"metric": entry}
    valid = entry.report.errors == before
    example = "Write {metric: resolved, direction: increase}."
    if "metric" not in keys:
        if valid:
            entry.fail("missing", "this does not say which 'metric'", example)
        return None
    name = _metric_name(keys["metric"], metrics)
    if "direction" in keys:
        direction = cast("Direction | None", keys["direction"].choice(_DIRECTIONS, "direction"))
    elif (direction := USUAL_DIRECTION.get(name or "")) is None and name and valid:
        # A guess would crown the worse arm whenever less is better.
        help = f"Write {{metric: {name}, direction: increase}}, or decrease."
        entry.fail("missing", f"this does not say which way is better for '{name}'", help)
    return Aim(name, direction) if name and direction else None


def _metric_name(entry: Entry, metrics: Mapping[str, Metric] | None) -> str | None:
    if metrics is not None:
        return entry.choice(names((*BUILT_IN, *metrics)), "metric")
    if (word := entry.word()) is None:
        return None
    if normalise_name(word) not in BUILT_IN and (likely := closest(word, BUILT_IN)):
        help = f"Did you mean '{likely}'? If it is your own, declare it under `metrics`."
        entry.fail("unknown-metric", f"'{word}' is not a known metric", help)
        return None
    return normalise_name(word)


def _window(entry: Entry) -> float | None:
    if (text := entry.text()) is None:
        return None
    if (seconds := parse_duration(text)) is None:
        help = "Write a number and a unit: 30 minutes, 12 hours, 7 days."
        entry.fail("wrong-type", f"'{entry.name}' must hold a length of time, not '{clipped(text)}'", help)
        return None
    if not 0 < seconds <= _LONGEST_WINDOW:
        entry.fail("out-of-range", f"'{entry.name}' must be more than nothing and at most 366 days")
        return None
    return seconds
