"""From a rule file to a `RuleSet`, or to a `RuleError` that lists every fault."""

from __future__ import annotations

import os
import re
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, cast, get_args

from ...domain.decision import Action
from ...domain.thresholds import Thresholds
from ...domain.vocabulary import DIMENSIONS, ITEM_KINDS, NOTHING_DELIVERED, UNDETERMINED
from ...support import limits
from ...support.wording import closest, listed, normalise_name
from ...support.yaml_entries import Entry, Report, names
from ...support.yaml_nodes import Scalar
from ..conditions import ALWAYS, Condition, branches, expanded_size, tests
from ..model import WEIGHT_PLACES, Behaviour, Rule, RuleSet, built_in_facts
from ..state import Heard
from . import declarations
from .condition_parser import ConditionReader
from .extends import Keyed, Merged, locate, merge

EFFECTS = ("supports", "presses", "forbids")
_PHASES = names(DIMENSIONS["phase"])
_KINDS = names(ITEM_KINDS)
_ACTIONS = names(get_args(Action))
_PLACEHOLDER = re.compile(r"\{ ?\w{1,40} ?\}")
_LIGHTEST, _HEAVIEST = 0.001, 1_000_000


def load(reference: str | os.PathLike[str], files: list[Path] | None = None) -> RuleSet:
    """A bundled pack or a file. `files` gains each file that was tried, even if loading fails."""
    return _load(locate(reference), None, "", [] if files is None else files)


def load_text(text: str, path: Path | None = None, name: str = "") -> RuleSet:
    """Rules that are not saved yet. Without the `path` that they stand for, they can extend only packs."""
    return _load(path, text, name or str(path or "rules"), [])


def _load(path: Path | None, text: str | None, name: str, files: list[Path]) -> RuleSet:
    rules, report = attempt(path, text, name, files)
    report.raise_errors()
    assert rules is not None
    return rules


def attempt(
    path: Path | None, text: str | None, name: str, files: list[Path]
) -> tuple[RuleSet | None, Report]:
    """The rules, unless there are errors, and all that reading them turned up."""
    report = Report()
    merged = merge(path, text, report, files, name)
    rules = _Builder(merged).build() if merged else None
    if rules is None or report.errors:
        return None, report
    return replace(rules, files=tuple(files), warnings=tuple(report.sorted())), report


class _Builder:
    def __init__(self, merged: Merged):
        self._merged = merged
        self._names = {key: behaviour.place.name for key, behaviour in merged.behaviours.items()}
        self._facts = declarations.facts(merged.facts)
        self._tools = {key: declarations.tool(each) for key, each in merged.tools.items()}
        self._cues, self._cue_places = declarations.cues(merged.cues)
        tools, cues = [tool.name for tool in self._tools.values()], [cue.name for cue in self._cues.values()]
        built_in = built_in_facts(self._names.values(), self._facts, tools, cues)
        self._reader = ConditionReader(built_in, self._facts, self._names, merged.facts_seen)
        self._branches = 0

    def build(self) -> RuleSet:
        merged = self._merged
        own, convergence = merged.own, merged.convergence
        behaviours = {each.place.name: self._behaviour(each) for each in merged.behaviours.values()}
        for entry in merged.tie_orders:
            first = entry.choices(self._names, "behaviour") if entry.each() else ()
            behaviours = {name: behaviours[name] for name in (*first, *behaviours)}
        rules = [self._rule(rule) for rule in (*merged.rules.values(), *merged.set_aside)]
        _require_a_fallback(merged, behaviours, rules)
        _warn_of_missing_weights(merged, rules)
        least = convergence["min_dimensions"].integer(1, 6) if "min_dimensions" in convergence else None
        certainty = convergence["min_certainty"].number(0, 1) if "min_certainty" in convergence else None
        return RuleSet(
            name=(own["name"].prose() if "name" in own else "") or Path(merged.top.source.name).stem,
            description=(own["description"].prose() if "description" in own else "") or "",
            min_dimensions=least or 2,
            min_certainty=0.4 if certainty is None else certainty,
            thresholds=_thresholds(merged.thresholds),
            host_facts={name: fact for name, fact in self._facts.items() if fact},
            behaviours=behaviours,
            rules=tuple(rules),
            source=merged.top.source.name,
            replaced=tuple(merged.replaced),
            tools=self._tools,
            cues=self._cues,
            cue_places=self._cue_places,
        )

    def _condition(self, entry: Entry) -> Condition:
        condition = self._reader.read(entry)
        count, longest = expanded_size(condition)
        if longest > limits.TESTS_IN_A_RULE:
            message = f"this is over the limit of {limits.TESTS_IN_A_RULE} conditions that hold together"
            entry.at_key().fail("limit", message)
            return ALWAYS
        within = self._branches <= limits.RULES
        self._branches += count
        if self._branches <= limits.RULES:
            return condition
        if within:
            message = f"this passes the limit of {limits.RULES:,} rules, with each `any` counted as expanded"
            entry.at_key().fail(
                "limit", message, "A list of values, as in `phase: [a, b]`, counts only once."
            )
        return ALWAYS

    def _behaviour(self, declared: Keyed) -> Behaviour:
        # An empty value takes away what the extended file had set.
        keys = {key: entry for key, entry in declared.keys.items() if not entry.null}
        place = declared.place.at_key()
        if normalise_name(place.name) in (NOTHING_DELIVERED, UNDETERMINED):
            place.fail("reserved-name", f"'{place.name}' cannot be the name of a behaviour")
        guidance = keys["guidance"].prose() if "guidance" in keys else ""
        if guidance == "" and declared.valid:
            likely = closest(place.name, set(self._names.values()) - {place.name})
            help = (
                f"Did you mean '{likely}'?" if likely else "Add a line that tells the facilitator what to do."
            )
            place.fail("missing", f"the behaviour '{place.name}' has no 'guidance'", help)
        for line in keys["say"].each() if "say" in keys else ():
            _check_placeholders(line, has_subject="about" in keys)
        return Behaviour(
            place.name,
            guidance or "",
            say=tuple(filter(None, [line.prose() for line in keys["say"].each()])) if "say" in keys else (),
            about=keys["about"].choices(_KINDS, "value", "about") if "about" in keys else (),
            phases=keys["phases"].choices(_PHASES, "value", "phase") if "phases" in keys else (),
            requires=self._condition(keys["requires"]) if "requires" in keys else ALWAYS,
            cooldown=(keys["cooldown"].integer(0, limits.TURNS) if "cooldown" in keys else 0) or 0,
            stable=bool("stable" in keys and keys["stable"].flag()),
            min_dimensions=keys["min_dimensions"].integer(1, 6) if "min_dimensions" in keys else None,
            action=cast(
                "Action",
                ("action" in keys and keys["action"].choice(_ACTIONS, "value", "action")) or "continue",
            ),
            place=place,
        )

    def _rule(self, written: Keyed) -> Rule:
        keys, report = written.keys, written.place.report
        place = keys.get("id", written.place)
        before = report.errors
        effects = {key: keys[key].choices(self._names, "behaviour") if key in keys else () for key in EFFECTS}
        companion = keys.get("companion")
        weight = keys["weight"].number(_LIGHTEST, _HEAVIEST) if "weight" in keys else None
        rule = Rule(
            (keys["id"].word() if "id" in keys else "") or "",
            self._condition(keys["when"]) if "when" in keys else ALWAYS,
            effects["supports"],
            effects["presses"],
            effects["forbids"],
            companion=companion.choice(self._names, "behaviour")
            if companion and not companion.null
            else None,
            weight=round(weight or 1.0, WEIGHT_PLACES),
            because=(keys["because"].prose() if "because" in keys else "") or "",
            single_signal=bool("single_signal" in keys and keys["single_signal"].flag()),
            place=place,
        )
        if not written.valid:
            return rule  # the key that was not understood is most likely the one that seems to be missing
        whole = "A rule that replaces another is written out in full."
        if "when" not in keys:
            place.fail("missing", "this rule has no 'when'", f"For every turn, write `when: always`. {whole}")
        misplaced = "when" in keys and keys["when"].has_keys and keys["when"].keys().keys() & set(EFFECTS)
        if not misplaced and not any(key in keys for key in EFFECTS):
            place.fail("missing", "this rule has no 'supports', 'presses' or 'forbids'", whole)
        if companion and rule.companion and ("presses" not in keys or rule.companion in rule.presses):
            companion.fail(
                "stray-companion", "a companion goes with another behaviour, which the rule presses"
            )
        if rule.presses and not rule.single_signal and report.errors == before:
            _refuse_a_single_signal(rule, keys["presses"].at_key())
        return rule


def _check_placeholders(line: Entry, *, has_subject: bool) -> None:
    for blank in _PLACEHOLDER.findall(line.node.text) if isinstance(line.node, Scalar) else ():
        if blank != "{about}":
            message, help = f"{blank} is not filled in, so it is said as it stands", "Only {about} is."
        elif not has_subject:
            message = "this line is never said, since the behaviour is not about anything"
            help = f"Add `about:` with {listed(ITEM_KINDS, 'or')}."
        else:
            continue
        line.report.add(line.warning("unfilled-blank", message, help))


def _refuse_a_single_signal(rule: Rule, place: Entry) -> None:
    for branch in branches(rule.when):
        facts = {test.quantity.fact for test in branch if not test.negated}
        if len(facts) == 1 and (fact := facts.pop()) in DIMENSIONS:
            help = (
                "One signal is brittle. Add a second condition, use `supports`, or say `single_signal: true`."
            )
            place.fail("single-signal", f"'{rule.id}' can press for a behaviour on {fact} alone", help)
            return


def _warn_of_missing_weights(merged: Merged, rules: list[Rule]) -> None:
    """What was said is gone by the next turn, so a pattern on it that loses does not get another chance."""
    top = merged.top
    if top.report.errors:
        return
    patterns = [pair for pair in zip(rules, merged.rules.values(), strict=True) if pair[0].presses]
    inherited = [rule for rule, written in patterns if written.place.source is not top.source]
    for rule, written in patterns:
        if written.place.source is not top.source or "weight" in written.keys:
            continue
        on_a_cue = any(isinstance(test.quantity, Heard) and not test.negated for test in tests(rule.when))
        rivals = [each.weight for each in inherited if on_a_cue and each.presses != rule.presses]
        if (heaviest := max(rivals, default=0)) > rule.weight:
            message = f"'{rule.id}' has no weight, so it loses when a heavier inherited rule matches too"
            help = f"Give it a `weight`: more than {heaviest:g} to win over them all, or 1 to give way."
            top.report.add(written.keys["id"].warning("no-weight", message, help))


def _thresholds(given: dict[str, dict[str, Entry]]) -> Thresholds:
    groups: dict[str, Any] = {}
    for dimension, entries in given.items():
        defaults = getattr(Thresholds(), dimension)
        values = {}
        for setting in fields(defaults):
            if entry := entries.get(setting.name):
                read = entry.integer if setting.type == "int" else entry.number
                if (value := read(setting.metadata["least"], setting.metadata["most"])) is not None:
                    values[setting.name] = value
        groups[dimension] = replace(defaults, **values)
    return Thresholds(**groups)


def _require_a_fallback(merged: Merged, behaviours: dict[str, Behaviour], rules: list[Rule]) -> None:
    stable = [behaviour for behaviour in behaviours.values() if behaviour.stable]
    vetoes = {name: rule for rule in rules for name in rule.forbids}
    if any(not (b.phases or b.cooldown or b.requires != ALWAYS or b.name in vetoes) for b in stable):
        return
    declares = any("stable" in each.keys or not each.valid for each in merged.behaviours.values())
    if not stable and merged.top.report.errors and (declares or "extends" in merged.own):
        return  # most likely the fault that is already reported
    help = "Keep one behaviour with `stable: true` and no phases, requires or cooldown, that no rule forbids."
    if not stable and "extends" not in merged.own:
        help = "Add `extends: default`, or declare a behaviour of your own with `stable: true`."
    places = [vetoes[b.name].place for b in stable if b.name in vetoes] + [merged.own.get("behaviours")]
    place = next((each for each in places if each and each.source is merged.top.source), merged.top)
    place.at_key().fail(
        "no-fallback", "no stable behaviour is always eligible, so a turn might have none", help
    )
