"""From an experiment file to a `Definition`, or to a `RuleError` that lists every fault."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import replace
from math import fsum
from pathlib import Path
from typing import Any

from ...errors import ConfidenceError, InputError, Problem, RuleError
from ...readers.protocol import TurnReader
from ...readers.registry import make_reader
from ...rulebase.export import revision
from ...rulebase.loading import loader as rule_files
from ...rulebase.loading.extends import locate, unreadable
from ...rulebase.model import RuleSet
from ...selection.strategy import Strategy
from ...support import bundled
from ...support.parameters import read_spec
from ...support.wording import clipped, normalise_name
from ...support.yaml_entries import Entry, Report, names, parse, parse_file, read_text, readable_format
from ...support.yaml_nodes import Scalar
from ..assignment import BUCKETS
from ..definition import FORMAT, MOST_ARMS, TEXT_READER, Arm, Definition
from . import analysis_plan

FILE_KEYS = names(("format", "name", "description", "coverage", "arms", *analysis_plan.KEYS))
ARM_KEYS = names(("weight", "rules", "strategy", "reader", "deliver", "shadow"))
# Thirds cannot be written exactly, so the weights may miss 1 by a single bucket, as 0.3333 three times does.
_SLACK = 1.000001 / BUCKETS


def load(file: str | os.PathLike[str]) -> Definition:
    report = Report()
    definition = _read(locate(Path(file)), report)
    report.raise_errors()
    assert definition is not None
    return replace(definition, warnings=tuple(report.sorted()))


def check(file: str | os.PathLike[str]) -> list[Problem]:
    """Every error and warning in an experiment file and in the rule files that it names."""
    report = Report()
    _read(locate(Path(file)), report)
    return report.sorted()


def is_experiment(file: str | os.PathLike[str]) -> bool:
    """Whether a file is meant as an experiment rather than as rules. It may be broken all the same."""
    try:
        text = read_text(locate(Path(file)))
    except OSError:
        return False
    if (top := parse(text, "", Report())) is None:
        return bool(re.search(r"^arms\s*:", text, re.MULTILINE | re.IGNORECASE))
    keys = top.keys().keys()
    return bool(keys & {"arms", "arm", *analysis_plan.KEYS}) and not keys & {"extends", "behaviours"}


def _read(path: Path, report: Report) -> Definition | None:
    top = parse_file(path, report)
    if top is None or not readable_format(top, FORMAT):
        return None
    if not (written := top.keys()).keys() & {"arms"} and written.keys() & {"extends", "behaviours"}:
        help = "An experiment file has `name` and `arms`, and each arm names its rule file."
        top.fail("wrong-type", "this is a rule file, not an experiment", help)
        return None
    keys = top.keys(FILE_KEYS)
    for key, help in (
        ("name", "It seeds the assignment, so choose it once and keep it."),
        ("arms", "List two or more, the control first."),
    ):
        if key not in keys and len(keys) == len(written):  # or else it is most likely there, misspelt
            top.fail("missing", f"this experiment has no '{key}'", help)
    name = keys["name"].word() if "name" in keys else None
    description = keys["description"].prose() if "description" in keys else None
    coverage = _share(keys["coverage"]) if "coverage" in keys else 1.0
    arms = _Arms(path).read(keys["arms"]) if "arms" in keys else ()
    definition = Definition(name or "", arms, description or "", coverage or 0.0)
    definition = analysis_plan.read(keys, definition)
    return None if report.errors else definition


def _share(entry: Entry) -> float | None:
    if isinstance(entry.node, Scalar) and entry.node.text.rstrip().endswith("%"):
        message = f"'{entry.name}' must be a share from 0 to 1, not '{clipped(entry.node.text)}'"
        entry.fail("wrong-type", message, "Write 50% as 0.5.")
        return None
    return entry.number(0, 1)


class _Arms:
    def __init__(self, file: Path):
        self._file = file
        self._loaded: dict[Path, RuleSet] = {}

    def read(self, entry: Entry) -> tuple[Arm, ...]:
        before = entry.report.errors
        written = list(entry.keys().values())
        all_named = entry.report.errors == before
        if len(written) > MOST_ARMS:
            entry.at_key().fail("limit", f"this is over the limit of {MOST_ARMS} arms")
            return ()
        if all_named and len(written) < 2:
            entry.at_key().fail(
                "missing", "an experiment needs two arms or more", "The first is the control."
            )
        read = [self._arm(each) for each in written]
        weights = [weight for weight, _ in read if weight is not None]
        if all_named and len(weights) == len(written) > 1 and abs(fsum(weights) - 1) > _SLACK:
            help = "Make them add up to 1. To leave some traffic out, use `coverage`."
            entry.at_key().fail("weights", f"the weights add up to {fsum(weights):.6g}, not 1", help)
        arms = tuple(arm for _, arm in read if arm)
        if len(arms) == len(written):
            for place, arm in zip(written[1:], arms[1:], strict=True):
                _warn(place.at_key(), arm, arms[0])
        return arms

    def _arm(self, entry: Entry) -> tuple[float | None, Arm | None]:
        before = entry.report.errors
        keys = entry.keys(ARM_KEYS)
        valid = entry.report.errors == before
        shadow = bool("shadow" in keys and keys["shadow"].flag())
        deliver = "deliver" not in keys or bool(keys["deliver"].flag())
        weight = _share(keys["weight"]) if "weight" in keys else 0.0 if shadow else None
        if "weight" not in keys and "shadow" not in keys and valid:
            help = "Give its share of the traffic, as in `weight: 0.5`."
            entry.at_key().fail("missing", f"the arm '{entry.name}' has no 'weight'", help)
        rules = self._rules(keys.get("rules"))
        strategy = (
            _named(keys["strategy"], "strategy", Strategy) if "strategy" in keys else {"name": "priority"}
        )
        reader = _named(keys["reader"], "reader", make_reader) if "reader" in keys else TEXT_READER
        if shadow and "reader" in keys:
            help = "It looks at each turn as the deciding arm read it. Remove `reader`, or `shadow`."
            keys["reader"].at_key().fail("reader", "a shadow arm cannot have a reader of its own", help)
        if weight is None or rules is None or strategy is None or reader is None:
            return weight, None
        return weight, Arm(entry.name, weight, *rules, strategy, deliver, shadow, reader)

    def _rules(self, entry: Entry | None) -> tuple[str, Path, RuleSet] | None:
        if entry is None:
            path = locate("default")
            return "default", path, self._loaded.get(path) or rule_files.load(path)
        if entry.null:
            entry.some()
            return None
        if (reference := entry.text()) is None:
            return None
        reference = reference.strip()
        if normalise_name(reference) in bundled.packs():
            reference = normalise_name(reference)
        try:
            path = locate(reference, self._file)
            read_text(path)
        except (OSError, ValueError) as error:
            entry.fail("unreadable", *unreadable(clipped(reference, 200), OSError(error)))
            return None
        try:
            rules = self._loaded[path] = self._loaded.get(path) or rule_files.load(path)
        except RuleError as error:
            for problem in error.problems:
                entry.report.add(problem)
            return None
        for problem in rules.warnings:
            entry.report.add(problem)
        return reference, path.absolute(), rules


def _warn(place: Entry, arm: Arm, control: Arm) -> None:
    def behaviour(arm: Arm) -> object:
        return arm.deliver and (revision(arm.rules), arm.strategy, arm.reader)

    if normalise_name(arm.name) in ("control", "baseline") and normalise_name(control.name) != "control":
        message = f"'{control.name}' is the control, as it comes first, and '{arm.name}' is not"
        place.report.add(place.warning("control-not-first", message, "Put the control first."))
    if not arm.weight and not arm.shadow:
        help = "Give it a weight, or say `shadow: true` to log what it would choose."
        place.report.add(place.warning("idle-arm", f"'{arm.name}' gets no traffic", help))
    elif behaviour(arm) == behaviour(control):
        help = "That is right for an A/A test. Otherwise change its rules, strategy or reader."
        place.report.add(place.warning("same-arms", f"'{arm.name}' does just what the control does", help))


def _named(entry: Entry, kind: str, make: Callable[[Any], Strategy | TurnReader]) -> dict[str, Any] | None:
    """A strategy or reader. It is set up here once, so that whatever would stop the start has a place."""
    if (spec := read_spec(entry, kind)) is None:
        return None
    try:
        return spec | {"name": make(spec).name}
    except ConfidenceError as error:
        cause, path = (error.cause, error.path) if isinstance(error, InputError) else (str(error), ())
        parameters = entry.keys() if entry.has_keys else {}
        named = parameters.pop("name", entry)
        place = parameters.get(normalise_name(str(path[-1]))) if path else None
        message, stop, help = cause.partition(". ")
        if place:
            place.at_key().fail(kind, f"'{place.name}' {message}", help)
        else:
            named.fail(kind, message if stop else cause, help)
        return None
