"""Runs every check. Each is a module with `check(context, subject)`, which yields its warnings."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ....errors import Problem
from ....rulebase.conditions import Condition
from ....rulebase.model import Behaviour, Rule
from .. import TooHard
from ..symbolic_priority import SymbolicPriority
from . import (
    never_eligible,
    never_matches,
    never_selected,
    no_dimension,
    redundant,
    tie,
    undetermined_defeats_veto,
)
from .context import Context

# In this order, as each uses what those before it have found.
_OF_RULES = (never_matches, no_dimension, redundant, never_eligible, undetermined_defeats_veto)
_ABANDONED = 3  # checks that prove too hard, after which no more are run


def lint(
    chooser: SymbolicPriority, lenient: dict[str, Condition], selected: Iterable[str]
) -> Iterator[Problem]:
    """`selected` are behaviours that some state is already known to select."""
    context, seen = Context(chooser, lenient), set(selected)
    unseen = [each for name, each in context.rules.behaviours.items() if name not in seen]
    checks: list[tuple[Rule | Behaviour, Iterator[Problem]]] = [
        *[(rule, module.check(context, rule)) for module in _OF_RULES for rule in context.rules.rules],
        *[(contest.rule, tie.check(context, contest)) for contest in tie.contests(context)],
        *[(behaviour, never_selected.check(context, behaviour)) for behaviour in unseen],
    ]
    abandoned = 0
    for subject, problems in checks:
        try:
            yield from problems
        except TooHard:
            abandoned += 1
            rest = " Nothing further was analysed." if abandoned == _ABANDONED else ""
            message = f"this depends on too many facts together to be analysed in full.{rest}"
            yield context.warning(subject, "too-intricate", message.rstrip("."), "Cases can still test it.")
            if rest:
                return
