"""Reads a `when` or a `requires`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ...domain.vocabulary import ASSESSED, BUILT_IN_PREFIX, OTHER_TOOL, UNDETERMINED
from ...support import bundled, limits
from ...support.wording import clipped, closest, normalise_name, suggest
from ...support.yaml_entries import Entry, Report, Source, names
from ...support.yaml_nodes import Pairs, Scalar
from ..conditions import ALWAYS, All, AnyOf, Condition, Test, joined
from ..model import Fact, owners_of_values, prefixed
from ..state import Count, Heard, Measured, Previous, Run, Value, plain
from .slips import BOUND_HINTS, comparison_help, in_one_value

CONNECTIVES = ("any", "all", "not")
_BOUNDS = ("at_least", "at_most")
_OF_COUNTS = ("at_least", "at_most", "within_turns")
_COUNT_HINTS = (
    BOUND_HINTS
    | dict.fromkeys(("times", "count"), "Say how often with `at_least` or `at_most`.")
    | dict.fromkeys(("within", "turns", "for_turns", "in_a_row"), "Say how far back with `within_turns`.")
)
_HELPED = 50  # looking for a likely word is slow
_HINTS = {
    value: f"It is a value of {fact}. Put several in square brackets: `{fact}: [..., {value}]`."
    for fact, values in ASSESSED.items()
    for value in values
} | dict.fromkeys(
    ("supports", "presses", "forbids", "companion", "weight", "because", "single_signal"),
    "It belongs to the rule, so line it up with `when`.",
)
_HINTS |= {
    "or": "Write `any: [{...}, {...}]`.",
    "and": "All that is under `when` must hold. To test one fact twice, write `all: [{...}, {...}]`.",
    "unless": "Write `not: {...}`.",
    **dict.fromkeys(
        ("message", "text", "contains", "message_contains", "mentions", "keywords", "phrases"),
        "Put the words under `cues:`, as a cue's `phrases`. Then test it with `said:` and its name.",
    ),
}


class ConditionReader:
    def __init__(
        self,
        built_in: Mapping[str, Fact],
        own: Mapping[str, Fact | None],
        behaviours: Mapping[str, str],
        facts_seen: Mapping[Source, frozenset[str]],
    ):
        """A fact is None if its declaration was faulty: that is reported once, not at every use."""
        self._facts = {**built_in, **own}
        self._with_past = {*ASSESSED, *own}
        self._behaviours = behaviours
        self._facts_seen = facts_seen
        self._owners = owners_of_values(filter(None, self._facts.values()))
        self._keys = names((*self._facts, "delivered", *CONNECTIVES)) | prefixed([*built_in, "delivered"])

    def read(self, entry: Entry) -> Condition:
        if entry.says("always") or (entry.has_keys and entry.node.size == 1):
            return ALWAYS
        return joined(All, [self._group(member, negated=False) for member in entry.some()])

    def _group(self, entry: Entry, *, negated: bool) -> Condition:
        if entry.null or (entry.has_keys and entry.node.size == 1):
            entry.fail("missing", f"'{entry.name}' holds no condition", "Give it one, or remove it.")
        return joined(AnyOf if negated else All, self._parts(entry, negated=negated))

    def _parts(self, entry: Entry, *, negated: bool) -> list[Condition]:
        written = [key.text for key, _ in entry.node.pairs] if isinstance(entry.node, Pairs) else []
        hints = _to_declare(written, self._keys, "facts", entry.report) | _HINTS
        return [self._part(key, part, negated) for key, part in entry.keys(self._keys, "fact", hints).items()]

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
        fact = self._fact(key, entry)
        return ALWAYS if fact is None else self._of_fact(fact, entry, negated)

    def _fact(self, key: str, entry: Entry) -> Fact | None:
        """A file that is extended does not see a later file's fact in place of a built-in one."""
        own, name = self._facts[key], normalise_name(key)
        built_in = self._facts.get(BUILT_IN_PREFIX + name)
        if built_in is None or name in self._facts_seen[entry.source]:
            return own
        if Path(entry.source.name).parent == bundled.folder("rules"):
            return built_in
        # An author's base file may also count on the file that extends it to declare a fact.
        trial = replace(entry, report=Report())
        self._of_fact(built_in, trial, False)
        if trial.report.errors:
            return own
        message = f"this is the built-in '{name}', not the one that a file which extends this one declares"
        help = f"For that one, declare it in this file. For the built-in one, write `{built_in.name}`."
        entry.report.add(entry.at_key().warning("shadowed-fact", message, help))
        return built_in

    def _of_fact(self, fact: Fact, entry: Entry, negated: bool) -> Condition:
        both, either = (AnyOf, All) if negated else (All, AnyOf)
        if fact.kind == "several":
            return joined(either, [self._heard(fact, member, negated) for member in entry.some()])
        if not entry.has_keys:
            _warn_if_exact(entry, fact)
            return Test(Value(fact.name), _values(entry, fact, self._owners), negated=negated)
        return joined(
            both, _qualified(entry, fact, negated, self._owners, has_past=fact.name in self._with_past)
        )

    def _delivered(self, entry: Entry, negated: bool) -> Test:
        named, least, most, within = _count(entry, "behaviour")
        behaviours = named.choices(self._behaviours, "behaviour") if named else ()
        return Test(Count(frozenset(behaviours), within), least=least, most=most, negated=negated)

    def _heard(self, fact: Fact, entry: Entry, negated: bool) -> Condition:
        if not fact.name.endswith("said"):
            flags = entry.choices(fact.spellings, "value", "flag", self._owners)
            return heard(fact.name, flags, 1, 1, None, negated=negated)
        named, least, most, within = _count(entry, "cue") if entry.has_keys else (entry, 1, None, 1)
        cues = (
            named.choices(fact.spellings, "cue", hints=_undeclared(named, fact, "cues") | self._owners)
            if named
            else ()
        )
        return heard(fact.name, cues, within, least, most, negated=negated)


def heard(
    fact: str,
    cues: tuple[str, ...],
    within: int | None,
    least: float | None,
    most: float | None,
    *,
    negated: bool,
) -> Condition:
    """Cues are taken apart wherever that means the same, since the analysis can then take each by itself."""
    if (least, most) not in ((1, None), (None, 0)):
        return Test(Heard(fact, frozenset(cues), within), least=least, most=most, negated=negated)
    tests = [Test(Heard(fact, frozenset([c]), within), least=least, most=most, negated=negated) for c in cues]
    return joined(AnyOf if (least == 1) != negated else All, tests)


def _count(entry: Entry, noun: str) -> tuple[Entry | None, int | None, int | None, int | None]:
    """What is counted, how often at least and at most, and within how many turns."""
    before = entry.report.errors
    keys = entry.keys(names((noun, *_OF_COUNTS)), hints=_COUNT_HINTS) if entry.has_keys else {noun: entry}
    if noun not in keys and entry.report.errors == before:
        entry.fail("missing", f"'{entry.name}' needs a '{noun}'")
    least = keys["at_least"].integer(0, limits.DELIVERIES) if "at_least" in keys else None
    most = keys["at_most"].integer(0, limits.DELIVERIES - 1) if "at_most" in keys else None
    within = keys["within_turns"].integer(1, limits.TURNS) if "within_turns" in keys else None
    return keys.get(noun), 1 if least is None and most is None else least, most, within


def _values(entry: Entry, fact: Fact, owners: Mapping[str, str]) -> frozenset[Measured]:
    if fact.numeric:
        read = [UNDETERMINED if each.says(UNDETERMINED) else _number(each, fact) for each in entry.some()]
        return frozenset(value for value in read if value is not None)
    if fact.name == "last_behaviour":
        return frozenset(entry.choices(fact.spellings, "behaviour", hints=owners))
    if OTHER_TOOL in fact.values and fact.name.removeprefix(BUILT_IN_PREFIX) == "tool":
        return frozenset(entry.choices(fact.spellings, "tool", hints=_undeclared(entry, fact, "tools")))
    return frozenset(
        entry.choices(fact.spellings, "value", fact.name, {**owners, **in_one_value(entry, fact)})
    )


def _undeclared(entry: Entry, fact: Fact, section: str) -> dict[str, str]:
    """Help for each name that is no slip for a known one."""
    words = [each.node.text.strip() for each in entry.each()[:_HELPED] if isinstance(each.node, Scalar)]
    return _to_declare(words, fact.spellings, section, entry.report) | in_one_value(entry, fact)


def _to_declare(words: list[str], known: Mapping[str, str], section: str, report: Report) -> dict[str, str]:
    unknown = [word for word in words[:_HELPED] if normalise_name(word) not in known]
    choices = [each for each in dict.fromkeys(known.values()) if each != UNDETERMINED] if unknown else []
    return {
        normalise_name(word): f"Declare it under `{section}:`. {suggest(word, choices)}"
        for word in unknown
        if report.errors < _HELPED and not closest(word, choices) and not {",", ":"} & set(word)
    }


def _number(entry: Entry, fact: Fact) -> float | None:
    whole = fact.kind == "integer"
    if isinstance(entry.node, Scalar) and (help := comparison_help(entry, whole=whole)):
        entry.fail("wrong-type", f"'{entry.name}' must hold a number, not '{clipped(entry.node.text)}'", help)
        return None
    return entry.integer() if whole else entry.number(-limits.LARGEST_NUMBER, limits.LARGEST_NUMBER)


def _warn_if_exact(entry: Entry, fact: Fact) -> None:
    """An amount or a time passes a number without ever being equal to it, unlike a count."""
    if fact.kind != "number" or not isinstance(entry.node, Scalar) or entry.null or entry.says(UNDETERMINED):
        return
    if number := plain(_number(entry, fact) or 0):
        message = f"this holds only when {fact.name} is exactly {number}"
        help = f"For {number} or more, write {{at_least: {number}}}. For that alone, write {{is: {number}}}."
        entry.report.add(entry.warning("exact-number", message, help))


def _bounds(keys: Mapping[str, Entry], fact: Fact) -> list[float | None]:
    return [_number(keys[key], fact) if key in keys else None for key in _BOUNDS]


def _qualified(
    entry: Entry, fact: Fact, negated: bool, owners: Mapping[str, str], *, has_past: bool
) -> list[Condition]:
    """`{is: ...}` or `{at_least: ..., at_most: ...}`, either with `for_turns`; and `{was: ...}`."""
    before = entry.report.errors
    known = names(("is", *_BOUNDS * fact.numeric, *("for_turns", "was") * has_past))
    keys = entry.keys(known, hints=BOUND_HINTS if fact.numeric else {})
    now: list[Test] = []
    if "is" in keys:
        now.append(Test(Value(fact.name), _values(keys["is"], fact, owners), negated=negated))
    if keys.keys() & _BOUNDS:
        least, most = _bounds(keys, fact)
        now.append(Test(Value(fact.name), least=least, most=most, negated=negated))
    if "for_turns" in keys:
        turns = keys["for_turns"].integer(1, limits.PAST_NUMBERS if fact.numeric else limits.TURNS) or 1
        if not now and entry.report.errors == before:
            help = f"Write it as {{is: {fact.values[0] if fact.values else 0}, for_turns: 3}}."
            keys["for_turns"].at_key().fail("missing", "'for_turns' needs an 'is' beside it", help)
        if turns > 1:
            runs = [Run(fact.name, each.values, each.least, each.most, fact.numeric) for each in now]
            now = [Test(run, least=turns, negated=negated) for run in runs]
    if "was" in keys:
        now.append(_was(keys["was"], fact, negated, owners))
    if not now and entry.report.errors == before:
        entry.fail("missing", f"'{entry.name}' has no value", "Give it one, or remove the key.")
    return [*now]


def _was(entry: Entry, fact: Fact, negated: bool, owners: Mapping[str, str]) -> Test:
    if not (fact.numeric and entry.has_keys and entry.node.size > 1):
        return Test(Previous(fact.name), _values(entry, fact, owners), negated=negated)
    least, most = _bounds(entry.keys(names(_BOUNDS), hints=BOUND_HINTS), fact)
    return Test(Previous(fact.name), least=least, most=most, negated=negated)
