"""`tie`: two rules of one weight, between which only the order of the behaviours decides."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ....errors import Problem
from ....rulebase.model import Rule
from ..space import Each, Formula, Some
from .context import Context, cited


class Contest(NamedTuple):
    rule: Rule
    behaviour: str
    heavier: Formula
    rivals: list[tuple[Rule, str]]
    ahead: Formula


def check(context: Context, contest: Contest) -> Iterator[Problem]:
    rule, name, heavier, rivals, ahead = contest
    eligible = context.chooser.eligible
    if (
        rule.id not in context.matching
        or rule.id in context.outweighed
        or context.find(rule.when, eligible[name], ahead, failing=[heavier]) is None
    ):
        return
    for other, winner in rivals:
        if name in other.presses or winner in rule.presses:
            continue  # one rule presses both, so its author left the choice to the order
        both = (rule.when, other.when, eligible[name], eligible[winner])
        if (example := context.find(*both, failing=[heavier])) is not None:
            at = context.editable(rule, other)
            message = (
                f"{cited(rule, at)} and {cited(other, at)} can match together with the same weight, so "
                f"only the order of the behaviours puts {winner} before {name}"
            )
            yield context.warning(
                at, "tie", message, "Give the one that should win a higher weight.", example
            )
            return


def contests(context: Context) -> Iterator[Contest]:
    """Each rule that presses a behaviour, where heavier ones win, and those ahead by order alone."""
    levels: list[Formula] = []
    for count, (_, alike) in enumerate(groupby(context.chooser.patterns, lambda each: each.weight), 1):
        heavier = Some(tuple(levels))
        rivals: list[tuple[Rule, str]] = []
        ahead: list[Formula] = []
        for name, patterns in groupby(alike, lambda pattern: pattern.behaviour):
            own = list(patterns)
            rules, before = [rule for pattern in own for rule in pattern.rules], Some(tuple(ahead))
            yield from (Contest(rule, name, heavier, rivals, before) for rule in rules if ahead)
            rivals = rivals + [(rule, name) for rule in rules]
            ahead.append(Each((context.chooser.eligible[name], Some(tuple([each.when for each in own])))))
        levels.append(Some(tuple(ahead)))
        # Merged as in a binary counter, so that many weights make neither a long list nor a deep one.
        merges = (count & -count).bit_length() - 1
        levels[-merges - 1 :] = [Some(tuple(levels[-merges - 1 :]))]
