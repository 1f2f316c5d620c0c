"""What the rules make of a state that is set by hand, and of all those around it."""

from __future__ import annotations

from collections.abc import Mapping
from importlib.metadata import entry_points
from typing import Any

from ..authoring.explain import explain_decision
from ..domain.vocabulary import ASSESSED, UNDETERMINED
from ..errors import ConfidenceError, InputError
from ..rulebase.engines.evaluator import Evaluator
from ..rulebase.typed_state import read_state
from ..runtime.decide import decide, typed_input
from ..selection.strategy import ENTRY_POINTS, Strategy
from ..selection.weighted import Weighted
from .replays import obstacles, roles

_PRIORITY = Strategy("priority")


def explore(evaluator: Evaluator, facts: Mapping[str, Any], why_not: str | None) -> dict[str, Any]:
    rules = evaluator.rules
    inputs = typed_input(read_state(facts, rules), rules)
    decision = decide(inputs, evaluator, _PRIORITY)
    strategies = {
        "priority": {decision.behaviour: 1.0},
        "weighted": Weighted().chances(decision.readiness),
    }
    for name in sorted({point.name for point in entry_points(group=ENTRY_POINTS)}):
        try:
            strategy = Strategy(name)
        except ConfidenceError:  # it needs parameters, which only its host knows
            continue
        if strategy.replayable:  # others may call a model, and cost money at every click
            strategies[name] = {decide(inputs, evaluator, strategy).behaviour: 1.0}
    explained = explain_decision(inputs, decision, rules, why_not)
    return explained | {
        "strategies": strategies,
        "obstacles": obstacles(inputs, decision, rules),
        "roles": roles(decision),
    }


def chart(evaluator: Evaluator, facts: Mapping[str, Any], down: str, across: str) -> dict[str, Any]:
    """What `priority` selects for each pair of values of two dimensions, with the other facts as given."""
    if down == across or not {down, across} <= ASSESSED.keys():
        raise InputError("the map needs two different dimensions")
    rows, columns = ((*ASSESSED[fact], UNDETERMINED) for fact in (down, across))

    def cell(row: str, column: str) -> dict[str, Any]:
        own = {down: _in_place_of(facts.get(down), row), across: _in_place_of(facts.get(across), column)}
        state = read_state({**facts, **own}, evaluator.rules)
        decision = decide(typed_input(state, evaluator.rules), evaluator, _PRIORITY)
        return {
            "behaviour": decision.behaviour,
            "basis": decision.basis,
            "reason": decision.reason,
            "facts": own,
        }

    return {
        "rows": rows,
        "columns": columns,
        "cells": [[cell(row, each) for each in columns] for row in rows],
    }


def _in_place_of(typed: object, value: str) -> str:
    """A fact with another present value. What it was before, and how long it has held, stay."""
    *past, present = str(typed or "").split(",")
    _, colon, turns = present.partition(":")
    return ",".join([*past, f"{value}{colon}{turns}"])
