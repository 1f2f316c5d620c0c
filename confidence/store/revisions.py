"""The rules behind stored decisions, kept by their revision."""

from __future__ import annotations

from datetime import UTC, datetime
from functools import lru_cache

from sqlalchemy import Connection, select

from ..errors import RuleError
from ..rulebase.engines.evaluator import Evaluator
from ..rulebase.loading.loader import load_text
from .database import upsert
from .errors import StoreError
from .tables import rules


def keep_rules(connection: Connection, revision: str, yaml: str) -> None:
    row = {"revision": revision, "yaml": yaml, "created_at": datetime.now(UTC)}
    connection.execute(upsert(connection, rules).on_conflict_do_nothing(), row)


def stored_rules(connection: Connection, revision: str) -> str:
    return str(connection.execute(select(rules.c.yaml).filter_by(revision=revision)).scalar_one())


@lru_cache(maxsize=8)
def stored_evaluator(text: str) -> Evaluator:
    try:
        return Evaluator(load_text(text))
    except RuleError as error:
        raise StoreError(f"the stored rules cannot be used: {error.problems[0].message}") from None
