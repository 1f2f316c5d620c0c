"""`never-selected`: a behaviour that no state selects."""

from __future__ import annotations

from collections.abc import Iterator

from ....errors import Problem
from ....rulebase.model import Behaviour
from ....support.wording import closest
from ..search import Selects
from ..space import Some
from .context import Context


def check(context: Context, behaviour: Behaviour) -> Iterator[Problem]:
    name = behaviour.name
    if context.search.find(Selects(context.chooser, name)) is not None:
        return
    backers = [rule for rule in context.matching.values() if name in rule.presses + rule.supports]
    at, example = context.editable(behaviour, *backers), None
    if context.find(context.chooser.eligible[name]) is None:
        causes, at = context.obstacles(behaviour, behaviour.availability, behaviour)
        cause, help = f"wherever it is available, {causes}", "Narrow what stands in its way."
    elif not backers and not behaviour.stable:
        cause, help = "no rule that can match presses or supports it", "Add a rule that presses it."
        if likely := closest(name, context.rules.behaviours.keys() - {name}):
            help = f"Did you mean '{likely}'? If not, add a rule that presses it."
    else:
        cause = "wherever it is eligible, too few dimensions support it or something else outranks it"
        help = f"`confidence explain --why-not {name}` shows which, for any state."
        example = context.find(context.chooser.eligible[name], Some(tuple([rule.when for rule in backers])))
    yield context.warning(at, "never-selected", f"{name} can never be selected: {cause}", help, example)
