"""Works a stored decision out again, under the rules that were in force for it.

The assessments and earlier choices are taken as they were stored. The way of assessing may have improved
since, and a model may choose differently today, but neither changes why the rules said what they did.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row

from ..authoring.explain import explain_decision
from ..domain.decision import Decision
from ..domain.readiness import Readiness
from ..errors import InputError
from ..readers.text import TextReader
from ..rulebase.engines.evaluator import Evaluator
from ..runtime.policy import Policy
from ..selection.protocol import Choice, Context
from ..selection.strategy import Strategy
from ..support.wording import counted
from .checkpoints import initial_state
from .database import Database
from .errors import NotFoundError
from .payloads import as_read, decision_from, delivered
from .queries import find, turns_between
from .revisions import stored_evaluator, stored_rules


@dataclass
class _StoredChoice:
    stored: Decision

    @property
    def name(self) -> str:
        return self.stored.strategy

    def select(self, readiness: Readiness, context: Context) -> Choice:
        stored = self.stored
        return Choice(stored.behaviour, stored.companion, stored.propensity, stored.reason)


def explain(database: Database, id: str, number: int, why_not: str | None) -> dict[str, Any]:
    with database.checked() as connection:
        row = find(connection, id)
        if number > row.turn:
            raise NotFoundError(f"the conversation has only {counted(row.turn, 'turn')}", ("turn",))
        session = initial_state(id, row.opening).session
        evaluators: dict[str, Evaluator] = {}
        for past in turns_between(connection, row.number, 0, number):
            if (revision := past.rules_revision) not in evaluators:
                evaluators[revision] = stored_evaluator(stored_rules(connection, revision))
            data = json.loads(past.decision)
            stored = decision_from(data)
            policy = Policy(
                evaluators[revision], _strategy(past, stored, again=past.turn == number), TextReader()
            )
            turn = as_read(past.content)
            _, inputs, decision = session.advance_as_decided(turn, stored, policy)
            if not delivered(data):
                session.withhold()
    try:
        explanation = explain_decision(inputs, decision, evaluators[revision].rules, why_not)
    except InputError as error:
        raise InputError(error.cause, ("why_not",)) from None
    same = all(
        getattr(decision, key) == getattr(stored, key) for key in ("readiness", "behaviour", "companion")
    )
    return {"decision": data, "reproduced": same, "explanation": explanation}


def _strategy(past: Row[Any], stored: Decision, *, again: bool) -> Strategy:
    """Only a bundled selector that needs no model can be asked again."""
    return Strategy(json.loads(past.strategy) if again and past.strategy else _StoredChoice(stored))
