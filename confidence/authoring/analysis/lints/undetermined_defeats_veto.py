"""`undetermined-defeats-veto`: a veto with a `not` that lapses while the fact is undetermined."""

from __future__ import annotations

from collections.abc import Iterator

from ....domain.vocabulary import COUNTS, UNDETERMINED
from ....errors import Problem
from ....rulebase.conditions import AnyOf, Condition, Test, joined, tests
from ....rulebase.model import Rule, RuleSet
from ....rulebase.state import Count, Heard
from ....support.wording import listed
from ..space import Some
from .context import Context


def check(context: Context, rule: Rule) -> Iterator[Problem]:
    if rule.id not in context.lenient:
        return
    permitted = Some(tuple([context.chooser.eligible[name] for name in rule.forbids]))
    if (example := context.find(context.lenient[rule.id], permitted)) is not None:
        facts = listed(dict.fromkeys(test.quantity.fact for test in filter(_has_gap, tests(rule.when))), "or")
        message = f"'{rule.id}' does not forbid {listed(rule.forbids)} while {facts} is undetermined"
        help = (
            'An undetermined fact does not pass a `not`. For "never, unless", give the behaviour a '
            "`requires`. If this is what you mean, list the values in place of the `not`."
        )
        yield context.warning(rule, "undetermined-defeats-veto", message, help, example)


def gaps(rules: RuleSet) -> dict[str, Condition]:
    """For each veto with a `not`: its condition as it would be if an undetermined fact passed the `not`."""
    vetoes = [rule for rule in rules.rules if rule.forbids and any(map(_has_gap, tests(rule.when)))]
    return {rule.id: _lenient(rule.when) for rule in vetoes}


def _has_gap(test: Test) -> bool:
    always_known = isinstance(test.quantity, Count | Heard) or test.quantity.fact in (*COUNTS, "tool_calls")
    return test.negated and not always_known and UNDETERMINED not in test.values


def _lenient(condition: Condition) -> Condition:
    if not isinstance(condition, Test):
        return joined(type(condition), map(_lenient, condition.parts))
    unknown = Test(condition.quantity, frozenset([UNDETERMINED]))
    return joined(AnyOf, [condition, unknown]) if _has_gap(condition) else condition
