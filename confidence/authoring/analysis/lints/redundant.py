"""`redundant`: a rule that adds nothing to another."""

from __future__ import annotations

from collections.abc import Iterator

from ....errors import Problem
from ....rulebase.model import Rule
from .context import Context, cited, effects_of


def check(context: Context, rule: Rule) -> Iterator[Problem]:
    if rule.id not in context.matching or (rule.supports and not context.spoken[rule.id]):
        return
    outline, effects = context.outlines[rule.id], effects_of(rule)
    for other in min([context.groups[effect] for effect in effects], key=len):
        if other is rule or outline & ~context.outlines[other.id] or not _covers(context, other, rule):
            continue
        # Of two that do just the same, only the later is reported.
        if context.order[other.id] > context.order[rule.id] and _covers(context, rule, other):
            continue
        if other.weight > rule.weight:
            context.outweighed.add(rule.id)
        at = context.editable(rule, other)
        message = f"{cited(rule, at)} is redundant: wherever it matches, {cited(other, at)} does as much"
        help = f"Give '{rule.id}' more weight, or" if not rule.forbids else f"Change '{rule.id}', or"
        help += f" add `disable: [{rule.id}]`." if not context.rules.is_own(rule) else " remove it."
        yield context.warning(at, "redundant", message, help, context.find(rule.when))
        return


def _covers(context: Context, other: Rule, rule: Rule) -> bool:
    if not effects_of(rule) <= effects_of(other):
        return False
    if (rule.supports or rule.presses) and other.weight < rule.weight:
        return False
    if rule.companion not in (None, other.companion) and other.weight == rule.weight:
        return False
    own, its = context.spoken[rule.id] if rule.supports else {}, context.spoken[other.id]
    if not own.keys() <= its.keys():
        return False
    pairs = [(rule.when, other.when), *[(when, its[dimension]) for dimension, when in own.items()]]
    return all(context.find(narrow, failing=[wide]) is None for narrow, wide in pairs)
