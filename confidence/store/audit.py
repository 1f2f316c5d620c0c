"""Works a stored decision out again, under the rules that were in force for it.

The assessments and earlier choices are taken as they were stored. The way of assessing may have improved
since, and a model may choose differently today, but neither changes why the rules said what they did.
"""

from __future__ import annotations

import json
from typing import Any

from ..authoring.explain import explain_decision
from ..errors import InputError
from ..readers.text import TextReader
from ..rulebase.engines.evaluator import Evaluator
from ..runtime.policy import Policy
from ..support.wording import counted
from .checkpoints import initial_state
from .choices import strategy_from
from .database import Database
from .errors import NotFoundError
from .payloads import as_read, decision_from, delivered
from .queries import find, turns_between
from .revisions import stored_evaluator, stored_rules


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
            strategy = strategy_from(past.strategy if past.turn == number else None, stored)
            policy = Policy(evaluators[revision], strategy, TextReader())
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
