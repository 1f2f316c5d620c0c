"""Reads what a store holds of an experiment, as one value for each unit that was randomised.

A unit belongs to the arm that it was first given, whatever happened afterwards, and is followed for the
outcome window from then. All its conversations in that time are folded into one value, since they are not
independent of each other.
"""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass, field
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Join, Subquery, case, func, select

from ...store import tables
from ...store.database import Database
from ...store.tables import enrolments, experiments, exposures, outcomes
from ..definition import BUILT_IN, MOST_METRICS, Definition, Metric
from .statistics import Numbers

Indices = NDArray[np.int64]


@dataclass(slots=True)
class Measured:
    """One metric. The arrays have an element for each unit."""

    metric: Metric
    values: Numbers  # NaN where nothing was reported in time
    late: NDArray[np.bool_]  # a report came after the window
    undeclared: bool = False


@dataclass(slots=True)
class Served:
    """The turns that one arm decided with one revision of its rules."""

    arm: str
    revision: str
    since: float


@dataclass(slots=True)
class UnitData:
    """Units are in order of arrival. `arm` and `version` index `arms` and `versions`."""

    arms: list[str]
    versions: list[
        dict[str, Any]
    ]  # the definitions that have run, in order, each with its `hash` and `since`
    arm: Indices
    version: Indices
    since: Numbers
    ripe: NDArray[np.bool_]  # its window has passed
    conversations: Counter[str]
    in_two_arms: int
    measured: dict[str, Measured] = field(default_factory=dict)
    served: list[Served] = field(default_factory=list)
    behaviours: Counter[tuple[str, str]] = field(default_factory=Counter)  # by arm
    shadows: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # its arm, the choice, its own
    facts: dict[str, dict[int, str]] = field(
        default_factory=dict
    )  # by name and unit: its value at the outset
    others: list[str] = field(default_factory=list)  # the other experiments in the store


def read(definition: Definition, database: Database, now: float) -> UnitData:
    with database.checked(patient=True) as connection:
        return _Reader(definition, connection, now).read()


class _Reader:
    def __init__(self, definition: Definition, connection: Connection, now: float):
        self._definition = definition
        self._connection = connection
        self._now = now
        self._ours = enrolments.c.experiment == definition.name
        self._unit_of: dict[int, int] = {}  # for the conversations that began within their unit's window
        self._closes: list[float] = []
        self._first_used: dict[str, float] = {}

    def read(self) -> UnitData:
        readings = self._units()
        self._turns(readings)
        self._built_in(readings)
        self._reported(readings)
        self._facts(readings)
        stored = self._connection.execute(select(experiments)).all()
        meanings = {row.hash: json.loads(row.definition) for row in stored if row.hash in self._first_used}
        readings.versions = [
            meanings[hash] | {"hash": hash, "since": at} for hash, at in self._first_used.items()
        ]
        readings.others = sorted({row.name for row in stored} - {self._definition.name})
        return readings

    def _units(self) -> UnitData:
        window = self._definition.window
        arms = {arm.name: index for index, arm in enumerate(self._definition.arms)}
        versions: dict[str, int] = {}
        units: dict[str, int] = {}
        firsts: list[tuple[int, int, float]] = []
        conversations: Counter[str] = Counter()
        crossed = set()
        columns = [enrolments.c[name] for name in ("conversation", "unit", "arm", "definition", "at")]
        wanted = select(*columns).where(self._ours).order_by(enrolments.c.at, enrolments.c.conversation)
        for number, unit, arm, version, at in self._connection.execute(wanted):
            given, index = arms.setdefault(arm, len(arms)), units.setdefault(unit, len(units))
            self._first_used.setdefault(version, at)
            versions.setdefault(version, len(versions))
            if index == len(firsts):
                firsts.append((given, versions[version], at))
                self._closes.append(at + (window or inf))
            elif firsts[index][0] != given:
                crossed.add(index)
            conversations[arm] += 1
            if at <= self._closes[index]:
                self._unit_of[number] = index
        table = np.array(firsts, dtype=float).reshape(-1, 3)
        arm_of, version_of, since = table[:, 0].astype(np.int64), table[:, 1].astype(np.int64), table[:, 2]
        ripe = since + window <= self._now if window else np.ones(len(since), dtype=bool)
        return UnitData(list(arms), [], arm_of, version_of, since, ripe, conversations, len(crossed))

    def _facts(self, readings: UnitData) -> None:
        """Those that a unit's first conversation opened with. A later one may be an effect of the arm."""
        number, conversations, turns = enrolments.c.conversation, tables.conversations, tables.turns
        first_turn = (turns.c.conversation == number) & (turns.c.turn == 1)
        joined = enrolments.join(conversations, conversations.c.number == number).outerjoin(turns, first_turn)
        wanted = (
            select(number, conversations.c.opening, turns.c.content).select_from(joined).where(self._ours)
        )
        seen = set()
        for conversation, *texts in self._connection.execute(wanted.order_by(enrolments.c.at, number)):
            if (unit := self._unit_of.get(conversation)) is None or unit in seen:
                continue
            seen.add(unit)
            for text in [each for each in texts if each and '"facts"' in each]:
                for name, value in (json.loads(text).get("facts") or {}).items():
                    if value is not None:
                        written = value if isinstance(value, str) else json.dumps(value)
                        readings.facts.setdefault(name, {})[unit] = written

    def _exposed(self) -> Join:
        return exposures.join(enrolments, enrolments.c.conversation == exposures.c.conversation)

    def _turns(self, readings: UnitData) -> None:
        """What was decided, over every turn, and with which rules."""
        keys = [
            enrolments.c.arm,
            *[exposures.c[key] for key in ("rules_revision", "definition", "behaviour", "shadow")],
        ]
        first = func.min(exposures.c.at)
        wanted = select(*keys, func.count(), first).select_from(self._exposed()).where(self._ours)
        served: dict[tuple[str, str], float] = {}
        for row in self._connection.execute(wanted.group_by(*keys).order_by(first)):
            arm, revision, version, behaviour, shadow, turns, since = list(row)
            served.setdefault((arm, revision), since)
            self._first_used.setdefault(version, since)
            readings.behaviours[arm, behaviour] += turns
            for onlooker, its_own in json.loads(shadow).items():
                readings.shadows[onlooker, behaviour, its_own] += turns
        readings.served = [Served(*key, since) for key, since in served.items()]

    def _built_in(self, readings: UnitData) -> None:
        counts = [func.sum(case((flag, 1), else_=0)) for flag in (exposures.c.stuck, exposures.c.sufficient)]
        wanted = select(exposures.c.conversation, func.count(), *counts).select_from(self._exposed())
        if window := self._definition.window:
            began = self._began()
            wanted = wanted.join(began, began.c.unit == enrolments.c.unit)
            wanted = wanted.where(exposures.c.at <= began.c.at + window)
        rows = self._connection.execute(wanted.where(self._ours).group_by(exposures.c.conversation))
        table = np.array(
            [(self._unit_of[row[0]], *row[1:]) for row in rows if row[0] in self._unit_of], dtype=np.int64
        )
        unit, tallies = table.reshape(-1, 4)[:, 0], table.reshape(-1, 4).T[1:]
        size = len(self._closes)
        turns, stuck, sufficient = (np.bincount(unit, each, size).astype(float) for each in tallies)
        conversations = np.bincount(np.fromiter(self._unit_of.values(), np.int64), minlength=size)
        for name, values in (
            ("reached_sufficiency", np.minimum(sufficient, 1)),
            ("turns_taken", turns / conversations),
            ("share_stuck", stuck / np.maximum(turns, 1)),
        ):
            readings.measured[name] = Measured(BUILT_IN[name], values, np.zeros(size, dtype=bool))

    def _began(self) -> Subquery:
        first = func.min(enrolments.c.at).label("at")
        return select(enrolments.c.unit, first).where(self._ours).group_by(enrolments.c.unit).subquery()

    def _reported(self, readings: UnitData) -> None:
        definition, size = self._definition, len(self._closes)
        columns = [outcomes.c[name] for name in ("conversation", "metric", "at", "value", "yes_no")]
        wanted = select(*columns).join_from(
            outcomes, enrolments, enrolments.c.conversation == outcomes.c.conversation
        )
        in_time: dict[str, dict[int, float]] = {}
        late: dict[str, set[int]] = {}
        numeric: set[str] = set()
        not_binary: set[str] = set()
        for number, name, at, value, yes_no in self._connection.execute(
            wanted.where(self._ours).order_by(*columns[:3])
        ):
            if (unit := self._unit_of.get(number)) is None:
                continue
            latest = in_time.setdefault(name, {})
            if at <= self._closes[unit]:
                latest[number] = value
            else:
                late.setdefault(name, set()).add(unit)
            if not yes_no:
                numeric.add(name)
            if value not in (0, 1):
                not_binary.add(name)
        declared = definition.metrics or {}
        commonest = sorted(in_time, key=lambda name: (-len(in_time[name]), name))[:MOST_METRICS]
        aims = [aim.metric for aim in (definition.primary, *definition.guardrails)]
        for name in dict.fromkeys([*aims, *declared, *sorted(commonest)]):
            if name in BUILT_IN:
                continue
            metric = declared.get(name) or Metric(name, "number" if name in numeric else "yes_no")
            if name in not_binary and metric.kind == "yes_no":  # whatever the file now says of it
                metric = Metric(name, "number", metric.missing, description=metric.description)
            was_late = np.zeros(size, dtype=bool)
            was_late[list(late.get(name, ()))] = True
            values = self._by_unit(metric, in_time.get(name, {}))
            readings.measured[name] = Measured(metric, values, was_late, name not in declared)

    def _by_unit(self, metric: Metric, reports: dict[int, float]) -> Numbers:
        size = len(self._closes)
        unit = np.array([self._unit_of[number] for number in reports], dtype=np.int64)
        total = np.bincount(unit, np.array(list(reports.values()), dtype=float), size).astype(float)
        count = np.bincount(unit, minlength=size)
        if metric.kind == "yes_no":
            total = np.minimum(total, 1)
        elif metric.per_unit == "mean":
            total /= np.maximum(count, 1)
        return np.where(count > 0, total, np.nan)
