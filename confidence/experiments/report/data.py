"""An experiment's report as plain data. The terminal, the spreadsheet and the page are all made from it."""

from __future__ import annotations

import os
import time
from collections import Counter
from contextlib import closing
from dataclasses import asdict
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from ...support import extras
from ...support.durations import in_words
from ..definition import Definition
from ..loading import loader

if TYPE_CHECKING:
    from ...store.database import Database
    from ..analysis.unit_data import UnitData

FORMAT = 1
_NEEDS = ("experiments", "numpy", "scipy", "sqlalchemy", "alembic")


def report_data(
    file: str | os.PathLike[str], db: str | os.PathLike[str], by: str | None = None
) -> dict[str, Any]:
    """The report on the experiment in `file`, from a store that must already exist.

    `by` is a fact by which to break the primary metric down.
    """
    definition = loader.load(file)
    extras.require(*_NEEDS)
    from ...store.database import Database

    with closing(Database(db, create=False)) as database:
        return report_of(definition, database, by=by)


def report_of(
    definition: Definition, database: Database, now: float | None = None, by: str | None = None
) -> dict[str, Any]:
    extras.require(*_NEEDS)
    from ..analysis.unit_data import read

    now = time.time() if now is None else now
    return analyse(definition, read(definition, database, now), now, by)


def analyse(definition: Definition, readings: UnitData, now: float, by: str | None = None) -> dict[str, Any]:
    from ..analysis import advice, breakdown, checks, effects, statistics, verdict

    compared = effects.pairs(definition, readings)
    metrics = effects.metrics(definition, readings, compared)
    results = checks.run(definition, readings, compared, metrics) if len(readings.arm) else []
    reached = verdict.reach(definition, readings, compared, metrics, results)
    planned = effects.planned_units(definition, len(compared))
    for effect in [
        each for metric in metrics for each in metric["effects"] if reached.status == "unreliable"
    ]:
        effect["shown"]["finding"] = "cannot be trusted"
    return {
        "format": FORMAT,
        "experiment": definition.name,
        "description": definition.description,
        "definition_hash": definition.hash,
        "generated_at": datetime.fromtimestamp(now, UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "confidence_level": 1 - statistics.ALPHA,
        "outcome_window": in_words(definition.window) if definition.window else None,
        "planned_sample_size": definition.planned,
        "verdict": asdict(reached),
        "advice": advice.advise(reached, metrics, int(readings.ripe.sum()), planned).to_dict(),
        "facts": sorted(readings.facts),
        "breakdown": None if by is None else breakdown.by_fact(definition, readings, compared, by),
        "checks": results,
        "arms": _arms(definition, readings),
        "metrics": metrics,
        "shadows": _shadows(readings),
    }


def _arms(definition: Definition, readings: UnitData) -> list[dict[str, Any]]:
    """Those in the file, and then any that have had traffic and were since removed."""
    declared = {arm["name"]: arm | {"weight": 0.0} for each in readings.versions for arm in each["arms"]}
    declared |= {arm["name"]: arm for arm in definition.meaning["arms"]}
    arms = []
    for index, name in enumerate(readings.arms):
        own = readings.arm == index
        units, analysed = int(own.sum()), int((own & readings.ripe).sum())
        arms.append(
            {key: value for key, value in declared[name].items() if key != "parameters"}
            | {
                "units": units,
                "conversations": readings.conversations[name],
                "analysed": analysed,
                "waiting": units - analysed,
                "rules_revisions": [each.revision for each in readings.served if each.arm == name],
                "behaviours": {
                    behaviour: turns
                    for (arm, behaviour), turns in _ranked(readings.behaviours)
                    if arm == name
                },
            }
        )
    return arms


def _shadows(readings: UnitData) -> list[dict[str, Any]]:
    found = []
    for name in sorted({arm for arm, _, _ in readings.shadows}):
        own = [
            (chosen, shadow, turns)
            for (arm, chosen, shadow), turns in _ranked(readings.shadows)
            if arm == name
        ]
        turns = sum([turns for _, _, turns in own])
        differences = [
            {"chosen": chosen, "shadow": shadow, "turns": n} for chosen, shadow, n in own if chosen != shadow
        ]
        agreed = sum([n for chosen, shadow, n in own if chosen == shadow])
        found.append({"arm": name, "turns": turns, "agreement": agreed / turns, "differences": differences})
    return found


def _ranked(counts: Counter[Any]) -> list[tuple[Any, int]]:
    """Ties go by name, so that every database gives the same report."""
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))
