"""`no-dimension`: support that counts for nothing, as its rule asks about no dimension."""

from __future__ import annotations

from collections.abc import Iterator

from ....errors import Problem
from ....rulebase.model import Rule
from .context import Context


def check(context: Context, rule: Rule) -> Iterator[Problem]:
    if rule.id in context.matching and rule.supports and not context.spoken[rule.id]:
        message = f"the support of '{rule.id}' counts for nothing, as it asks about no dimension"
        help = "Votes are counted by dimension, `not` aside. Add one to `when`, or use `presses`."
        yield context.warning(rule, "no-dimension", message, help, context.find(rule.when))
