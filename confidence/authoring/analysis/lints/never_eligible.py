"""`always-unavailable` or `always-vetoed`: a rule for a behaviour that is ruled out wherever it matches."""

from __future__ import annotations

from collections.abc import Iterator

from ....errors import Problem
from ....rulebase.model import Rule
from ....support.wording import listed
from ..space import Each
from .context import Context, cited


def check(context: Context, rule: Rule) -> Iterator[Problem]:
    for name in dict.fromkeys(rule.presses + rule.supports) if rule.id in context.matching else ():
        if context.find(rule.when, context.chooser.eligible[name]) is not None:
            continue
        behaviour = context.rules.behaviours[name]
        does = f"{'presses' if name in rule.presses else 'supports'} {name}, but wherever it matches"
        example = context.find(rule.when, behaviour.availability)
        if example is None:
            phases = listed(behaviour.phases, "or")
            message = f"'{rule.id}' {does}, {name} is unavailable: it needs the phase to be {phases}"
            help = f"Change the phase in this rule, or the `phases` of {name}."
            yield context.warning(rule, "always-unavailable", message, help, context.find(rule.when))
            continue
        causes, at = context.obstacles(behaviour, Each((rule.when, behaviour.availability)), rule)
        help = f"Narrow what stands in the way, or take {name} out of '{rule.id}'."
        yield context.warning(at, "always-vetoed", f"{cited(rule, at)} {does}, {causes}", help, example)
