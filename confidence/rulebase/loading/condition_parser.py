"""Reads a `when` or a `requires`."""

from __future__ import annotations

from collections.abc import Mapping

from ...domain.vocabulary import ASSESSED, UNDETERMINED
from ...support import limits
from ...support.yaml_entries import Entry, names
from ..conditions import ALWAYS, All, AnyOf, Condition, Test, joined
from ..model import Fact, owners_of_values
from ..state import Count, Measured, Previous, Run, Value

CONNECTIVES = ("any", "all", "not")
_OF_ASSESSED = names(("is", "for_turns", "was"))
_OF_NUMBERS = names(("is", "at_least", "at_most"))
_OF_OTHERS = names(("is",))
_OF_DELIVERED = names(("behaviour", "at_least", "at_most", "within_turns"))
_HINTS = {
    value: f"It is a value of {fact}. Put several in square brackets: `{fact}: [..., {value}]`."
    for fact, values in ASSESSED.items()
    for value in values
} | dict.fromkeys(
    ("supports", "presses", "forbids", "companion", "weight", "because", "single_signal"),
    "It belongs to the rule, so line it up with `when`.",
)


class ConditionReader:
    def __init__(self, facts: Mapping[str, Fact | None], behaviours: Mapping[str, str]):
        """A fact is None if its declaration was faulty: that is reported once, not at every use."""
        self._facts = facts
        self._behaviours = behaviours
        self._owners = owners_of_values(filter(None, facts.values()))
        self._keys = names((*facts, "delivered", *CONNECTIVES))

    def read(self, entry: Entry) -> Condition:
        if entry.says("always") or (entry.has_keys and entry.node.size == 1):
            return ALWAYS
        return joined(All, [self._group(member, negated=False) for member in entry.some()])

    def _group(self, entry: Entry, *, negated: bool) -> Condition:
        if entry.null or (entry.has_keys and entry.node.size == 1):
            entry.fail("missing", f"'{entry.name}' holds no condition", "Give it one, or remove it.")
        return joined(AnyOf if negated else All, self._parts(entry, negated=negated))

    def _parts(self, entry: Entry, *, negated: bool) -> list[Condition]:
        return [
            self._part(key, part, negated) for key, part in entry.keys(self._keys, "fact", _HINTS).items()
        ]

    def _part(self, key: str, entry: Entry, negated: bool) -> Condition:
        both, either = (AnyOf, All) if negated else (All, AnyOf)
        if key == "not":  # of a list: none of them
            return joined(both, [self._group(member, negated=not negated) for member in entry.some()])
        if key == "any" and entry.has_keys and entry.node.size > 1:
            return joined(either, self._parts(entry, negated=negated))
        if key in CONNECTIVES:
            members = [self._group(member, negated=negated) for member in entry.some()]
            return joined(either if key == "any" else both, members)
        if key == "delivered":
            return joined(either, [self._delivered(member, negated) for member in entry.some()])
        fact = self._facts[key]
        if fact is None:
            return ALWAYS
        if not entry.has_keys:
            return Test(Value(key), _values(entry, fact, self._owners), negated=negated)
        return joined(both, _qualified(entry, fact, negated, self._owners))

    def _delivered(self, entry: Entry, negated: bool) -> Test:
        before = entry.report.errors
        keys = entry.keys(_OF_DELIVERED) if entry.has_keys else {"behaviour": entry}
        if "behaviour" not in keys and entry.report.errors == before:
            entry.fail("missing", "'delivered' needs a 'behaviour'")
        behaviours = keys["behaviour"].choices(self._behaviours, "behaviour") if "behaviour" in keys else ()
        least = keys["at_least"].integer(0, limits.DELIVERIES) if "at_least" in keys else None
        most = keys["at_most"].integer(0, limits.DELIVERIES - 1) if "at_most" in keys else None
        within = keys["within_turns"].integer(1, limits.TURNS) if "within_turns" in keys else None
        least = 1 if least is None and most is None else least
        return Test(Count(frozenset(behaviours), within), least=least, most=most, negated=negated)


def _values(entry: Entry, fact: Fact, owners: Mapping[str, str]) -> frozenset[Measured]:
    if fact.kind != "integer":
        of = "" if fact.name == "last_behaviour" else fact.name
        return frozenset(entry.choices(fact.spellings, "value" if of else "behaviour", of, owners))
    read = [UNDETERMINED if member.says(UNDETERMINED) else member.integer() for member in entry.some()]
    return frozenset(value for value in read if value is not None)


def _qualified(entry: Entry, fact: Fact, negated: bool, owners: Mapping[str, str]) -> list[Condition]:
    """`{is: ..., for_turns: ...}`, `{was: ...}` or `{at_least: ..., at_most: ...}`."""
    before = entry.report.errors
    known = _OF_ASSESSED if fact.name in ASSESSED else _OF_NUMBERS if fact.kind == "integer" else _OF_OTHERS
    keys = entry.keys(known)
    found: list[Condition] = []
    if "is" in keys:
        values = _values(keys["is"], fact, owners)
        turns = keys["for_turns"].integer(1, limits.TURNS) if "for_turns" in keys else 1
        if turns and turns > 1:
            found.append(Test(Run(fact.name, frozenset(map(str, values))), least=turns, negated=negated))
        else:
            found.append(Test(Value(fact.name), values, negated=negated))
    elif "for_turns" in keys and entry.report.errors == before:
        help = f"Write it as {{is: {fact.values[0]}, for_turns: 3}}."
        keys["for_turns"].at_key().fail("missing", "'for_turns' needs an 'is' beside it", help)
    if "was" in keys:
        found.append(Test(Previous(fact.name), _values(keys["was"], fact, owners), negated=negated))
    if "at_least" in keys or "at_most" in keys:
        least, most = (keys[key].integer() if key in keys else None for key in ("at_least", "at_most"))
        found.append(Test(Value(fact.name), least=least, most=most, negated=negated))
    if not found and entry.report.errors == before:
        entry.fail("missing", f"'{entry.name}' has no value", "Give it one, or remove the key.")
    return found
