"""Checks and stores what hosts report of how conversations turned out.

Nothing is overwritten by a later report: a correction is a further row, and the analysis takes the latest
that falls within the unit's window. So a late report cannot change a result, and a repeat changes nothing.
"""

from __future__ import annotations

import json
import time
from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from math import inf
from numbers import Real
from typing import Any

from sqlalchemy import Connection, exc, func, select

from ..errors import InputError
from ..store import tables
from ..store.database import Database, upsert
from ..store.errors import NotFoundError
from ..store.queries import find
from ..support import limits
from ..support.wording import clipped, normalise_name, parse_boolean, suggest
from .definition import BUILT_IN, MOST_METRICS, Definition

_LONGEST_NAME = 200
_SKEW = 300  # seconds by which a host's clock may differ from ours


def record(
    database: Database, definition: Definition, id: str, outcomes: object, at: object
) -> dict[str, Any]:
    given, happened = _named(outcomes), _time(at)
    try:
        with database.writing() as connection:
            database.check(connection)
            number = find(connection, id).number
            place = connection.execute(select(tables.enrolments).filter_by(conversation=number)).first()
            terms = definition.meaning
            if place and place.experiment != definition.name:  # reports go on arriving for an earlier one
                stored = select(tables.experiments.c.definition).filter_by(hash=place.definition)
                terms = json.loads(connection.execute(stored).scalar_one())
            values = {key: _value(key, raw, terms["metrics"]) for key, raw in given.items()}
            if place is None:
                return {
                    "id": id,
                    "experiment": None,
                    "arm": None,
                    "outcomes": dict.fromkeys(given, "ignored"),
                }
            if happened < place.at - _SKEW:
                raise InputError("is before the conversation began", ("at",))
            began = select(func.min(tables.enrolments.c.at)).filter_by(
                experiment=place.experiment, unit=place.unit
            )
            late = happened > connection.execute(began).scalar_one() + (terms["outcome_window"] or inf)
            results = {
                key: _keep(connection, number, key, value, happened, late) for key, value in values.items()
            }
    except exc.IntegrityError:
        raise NotFoundError(f"the conversation '{clipped(id)}' has just been deleted", ("id",)) from None
    return {"id": id, "experiment": place.experiment, "arm": place.arm, "outcomes": results}


def _keep(connection: Connection, number: int, name: str, value: float, at: float, late: bool) -> str:
    table, key = tables.outcomes, {"conversation": number, "metric": normalise_name(name)}
    in_force = select(table.c.value).filter_by(**key).where(table.c.at <= at).order_by(table.c.at.desc())
    before = connection.scalar(in_force.limit(1))
    if before == value:
        return "repeated"
    content = {"value": float(value), "yes_no": isinstance(value, bool)}
    statement = upsert(connection, table).on_conflict_do_update(index_elements=[*key, "at"], set_=content)
    connection.execute(statement, key | content | {"at": at})
    return "late" if late else "recorded" if before is None else "corrected"


def _named(outcomes: object) -> Mapping[str, object]:
    if not isinstance(outcomes, Mapping) or not outcomes:
        raise InputError('must give one or more values by name, as in {"resolved": true}', ("outcomes",))
    if len(outcomes) > MOST_METRICS:
        raise InputError(f"is over the limit of {MOST_METRICS} metrics", ("outcomes",))
    seen = set()
    for name in outcomes:
        if not (isinstance(name, str) and name.isprintable() and 0 < len(name.strip()) <= _LONGEST_NAME):
            raise InputError(f"each name must be 1 to {_LONGEST_NAME} printable characters", ("outcomes",))
        if normalise_name(name) in BUILT_IN:
            raise InputError("is built in, and is measured for you", ("outcomes", name))
        if normalise_name(name) in seen:
            raise InputError("is given twice, in different spellings", ("outcomes", name))
        seen.add(normalise_name(name))
    return outcomes


def _value(name: str, raw: Any, declared: Mapping[str, Any]) -> float:
    """A bool for a yes or a no."""
    path = ("outcomes", name)
    if declared and normalise_name(name) not in declared:
        raise InputError(f"is not a metric of this experiment. {suggest(name, declared)}", path)
    kind = declared[normalise_name(name)][0] if declared else None
    if getattr(raw, "shape", None) == ():  # one of NumPy's, as pandas gives
        raw = raw.item()
    if isinstance(raw, str):
        raw = parse_boolean(raw)
    if isinstance(raw, bool) and kind != "number":
        return raw
    if isinstance(raw, Decimal) and raw.is_finite():
        raw = float(raw)
    number: Any = raw if isinstance(raw, Real) and not isinstance(raw, bool) else None
    if kind == "yes_no" and number in (0, 1):
        return bool(number)
    if kind != "yes_no" and number is not None:
        if not abs(number) <= limits.LARGEST_NUMBER:
            raise InputError("must be a finite number, no further than 10^15 from 0", path)
        return float(number)
    wanted = {"yes_no": "true or false", "number": "a number", None: "true, false or a number"}
    raise InputError(f"must be {wanted[kind]}", path)


def _time(at: object) -> float:
    now = time.time()
    if at is None:
        return now
    try:
        when = at if isinstance(at, datetime) else datetime.fromisoformat(at.upper())  # type: ignore[attr-defined]
        if when.utcoffset() is None:
            raise ValueError
        seconds = when.timestamp()
    except (AttributeError, TypeError, ValueError, OverflowError):
        raise InputError("must be a time with its zone, as in 2026-03-01T09:30:00Z", ("at",)) from None
    if seconds > now + _SKEW:
        raise InputError("is in the future", ("at",))
    return min(seconds, now)
