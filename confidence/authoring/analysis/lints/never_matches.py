"""`never-matches`: a rule whose conditions cannot hold together. The others are noted for later checks."""

from __future__ import annotations

from collections.abc import Iterator

from ....errors import Problem
from ....rulebase.conditions import Condition, branches, in_words
from ....rulebase.model import Rule
from ..axes import DELIVERED
from ..symbolic_priority import by_dimension
from .context import Context, effects_of


def check(context: Context, rule: Rule) -> Iterator[Problem]:
    if context.find(rule.when) is None:
        help = "All the conditions under `when` must hold together. For either-or, use a list or `any:`."
        message = f"'{rule.id}' can never match: there is no state in which {in_words(rule.when)}"
        yield context.warning(rule, "never-matches", message, help)
        return
    context.matching[rule.id] = rule
    context.outlines[rule.id] = _outline(context, rule.when)
    context.spoken[rule.id] = by_dimension(rule.when)
    for effect in effects_of(rule):
        context.groups.setdefault(effect, []).append(rule)


def _outline(context: Context, condition: Condition) -> int:
    """The cases of each axis with which a condition can hold, side by side in one mask.

    One condition can imply another only if its outline lies inside the other's, which is quick to see.
    """
    axes, outline = context.space.layout.axes, 0
    ways = branches(condition)
    for way in ways:
        if len(ways) > 1 and context.find(*way) is None:
            continue
        allowed = {key: (1 << len(axis.cases)) - 1 for key, axis in axes.items() if key != DELIVERED}
        for key, passing in map(context.space.passing, way):
            if key != DELIVERED:
                allowed[key] &= passing
        box = 0
        for key, cases in allowed.items():
            box = box << len(axes[key].cases) | cases
        outline |= box
    return outline
