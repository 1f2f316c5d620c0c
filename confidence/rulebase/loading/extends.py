"""Follows `extends`, and merges the files of the chain before any name in them is checked."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, fields, replace
from pathlib import Path

from ...domain.thresholds import Thresholds
from ...errors import Problem
from ...support import bundled
from ...support.wording import closest, listed, normalise_name
from ...support.yaml_entries import Entry, Report, Source, names, parse, read_text, readable_format
from ...support.yaml_nodes import Pairs, Scalar
from ..model import FORMAT
from . import slips

FILE_KEYS = names(
    (
        *("format", "name", "description", "extends", "convergence", "thresholds"),
        *("facts", "cues", "tools", "behaviours", "tie_order", "rules", "disable"),
    )
)
CONVERGENCE_KEYS = names(("min_dimensions", "min_certainty"))
BEHAVIOUR_KEYS = names(
    ("guidance", "say", "about", "phases", "requires", "cooldown", "stable", "min_dimensions", "action")
)
RULE_KEYS = names(
    ("id", "when", "supports", "presses", "forbids", "companion", "weight", "because", "single_signal")
)
CUE_LISTS = ("phrases", "examples", "not_examples")
CUE_KEYS = names((*CUE_LISTS, "from"))
TOOL_KEYS = names(("waits", "ignore_arguments", "changes_state"))
_RULE_HINTS = {
    **dict.fromkeys(
        ("then", "do", "action", "behaviour"),
        "Say what the rule does with `presses`, `supports` or `forbids`.",
    ),
    **dict.fromkeys(("if", "condition", "conditions"), "Conditions go under `when`."),
    **dict.fromkeys(("unless", "except"), "Put an exception under `when`, as in `not: {said: closing}`."),
    **dict.fromkeys(("priority", "importance"), "Give a number as its `weight`. The highest wins."),
    **dict.fromkeys(
        ("say", "guidance", "reply", "cooldown"), "That belongs to a behaviour, under `behaviours:`."
    ),
}
_BEHAVIOUR_HINTS = {"when": 'A rule says when to use a behaviour. For "never, unless", use `requires`.'}
_CUE_HINTS = {
    **dict.fromkeys(("keywords", "words"), "Words to look for go under `phrases`."),
    **dict.fromkeys(
        ("pattern", "patterns", "regex"), "A phrase is plain text. List each wording under `phrases`."
    ),
    "threshold": "The threshold comes from the examples. To narrow the cue, add `not_examples`.",
}
_THRESHOLD_KEYS = {
    group.name: names(setting.name for setting in fields(getattr(Thresholds(), group.name)))
    for group in fields(Thresholds)
}
_LONGEST_CHAIN = 20


@dataclass(slots=True)
class Keyed:
    """A rule or a declaration, as its keys. `valid` is false if one of them was not understood."""

    place: Entry
    keys: dict[str, Entry]
    valid: bool


@dataclass(slots=True)
class Merged:
    top: Entry
    own: dict[str, Entry] = field(default_factory=dict)  # the keys of the outermost file
    convergence: dict[str, Entry] = field(default_factory=dict)
    thresholds: dict[str, dict[str, Entry]] = field(default_factory=dict)
    facts: dict[str, Entry] = field(default_factory=dict)
    facts_seen: dict[Source, frozenset[str]] = field(default_factory=dict)  # declared in or before each file
    cues: dict[str, list[Keyed]] = field(default_factory=dict)  # as each file has it, the outermost last
    tools: dict[str, Keyed] = field(default_factory=dict)
    behaviours: dict[str, Keyed] = field(default_factory=dict)
    tie_orders: list[Entry] = field(default_factory=list)
    rules: dict[str, Keyed] = field(default_factory=dict)
    set_aside: list[Keyed] = field(default_factory=list)  # without a usable id, but still to be checked
    disabled: dict[str, str] = field(default_factory=dict)
    replaced: list[str] = field(default_factory=list)  # the ids that the outermost file takes over


def locate(reference: str | os.PathLike[str], beside: Path | None = None) -> Path:
    """The file that a pack's name or a path stands for."""
    if isinstance(reference, str) and (pack := bundled.packs().get(normalise_name(reference))):
        return pack
    path = Path(os.path.expanduser(reference))  # noqa: PTH111 (Path's own raises for an unknown user)
    return beside.parent / path if beside else path


def unreadable(reference: str, error: OSError) -> tuple[str, str]:
    """The message and help for a pack or file that could not be read."""
    packs = bundled.packs()
    likely = closest(reference, packs)
    help = f"Did you mean the pack '{likely}'?" if likely else f"The bundled packs are {listed(packs)}."
    return f"'{reference}' cannot be read: {error}", help


def merge(
    path: Path | None, text: str | None, report: Report, files: list[Path], name: str = ""
) -> Merged | None:
    """The chain that starts at `path`, or at `text` standing in for it. `files` gains each file tried.

    Text that has no path may extend bundled packs only, so whoever sends it cannot make us open a file.
    """
    chain: list[tuple[Entry, dict[str, Entry]]] = []
    extends: Entry | None = None
    reference = name = name or str(path)
    while True:
        if path is not None:
            if any(os.path.realpath(path) == os.path.realpath(file) for file in files) and extends:
                circle = " → ".join(file.name for file in (*files, path))
                extends.fail("extends-cycle", f"these files extend each other in a circle: {circle}")
                return None
            files.append(path)
        try:
            top = parse(read_text(path) if text is None and path else text or "", name, report)
        except OSError as error:
            if extends:
                extends.fail("unreadable", *unreadable(reference, error))
            else:
                report.add(Problem(name, 0, 0, "unreadable", *unreadable(reference, error)))
            return None
        if top is None or not readable_format(top, FORMAT):
            return None
        keys = top.keys(FILE_KEYS)
        chain.append((top, keys))
        if (extends := keys.get("extends")) is None or extends.null:
            break
        if (written := extends.text()) is None:
            return None
        reference = written.strip()
        if path is None and normalise_name(reference) not in bundled.packs():
            extends.choice(names(bundled.packs()), "pack")
            return None
        if len(chain) >= _LONGEST_CHAIN or "\0" in reference:
            extends.fail("limit", f"'extends' must name a file, in a chain of at most {_LONGEST_CHAIN}")
            return None
        path, text = locate(reference, path), None
        name = str(path)
    merged = Merged(*chain[0])
    for top, keys in reversed(chain):
        _merge_keys(merged, keys)
        merged.facts_seen[top.source] = frozenset(merged.facts)
    return merged


def _keyed(entry: Entry, known: dict[str, str], hints: dict[str, str]) -> Keyed:
    before = entry.report.errors
    keys = entry.keys(known, hints=hints)
    return Keyed(entry, keys, entry.report.errors == before)


def _merge_keys(merged: Merged, keys: dict[str, Entry]) -> None:
    if entry := keys.get("convergence"):
        merged.convergence |= entry.keys(CONVERGENCE_KEYS)
    if entry := keys.get("thresholds"):
        for dimension, settings in entry.keys(names(_THRESHOLD_KEYS), "dimension").items():
            given = settings.keys(_THRESHOLD_KEYS[dimension], "threshold")
            merged.thresholds.setdefault(dimension, {}).update(given)
    if entry := keys.get("facts"):
        merged.facts |= entry.keys()
    if entry := keys.get("cues"):
        for name, declaration in _declared(entry).items():
            if not (declaration.has_keys or declaration.null):
                message = f"this does not say how '{declaration.name}' is heard"
                declaration.fail("wrong-type", message, "Put these under `phrases:` or `examples:`.")
                declaration.node = Pairs(declaration.node.line, declaration.node.column, [])
            merged.cues.setdefault(name, []).append(_keyed(declaration, CUE_KEYS, _CUE_HINTS))
    if entry := keys.get("tools"):
        for name, declaration in _declared(entry).items():
            own = _keyed(declaration, TOOL_KEYS, {})
            merged.tools.setdefault(name, own).keys.update(own.keys)
    if entry := keys.get("behaviours"):
        for name, declaration in entry.keys().items():
            own = _keyed(declaration, BEHAVIOUR_KEYS, _BEHAVIOUR_HINTS)
            merged.behaviours.setdefault(name, own).keys.update(own.keys)
    if entry := keys.get("tie_order"):
        merged.tie_orders.append(entry)
    if entry := keys.get("rules"):
        _merge_rules(merged, entry)
    if entry := keys.get("disable"):
        ids = {key: rule.keys["id"].word() or key for key, rule in merged.rules.items()} | merged.disabled
        for member in entry.each():
            if id := member.choice(ids, "rule"):
                merged.disabled[normalise_name(id)] = id
                merged.rules.pop(normalise_name(id), None)


def _declared(entry: Entry) -> dict[str, Entry]:
    """A list of names declares tools or cues of which there is nothing more to say."""
    if entry.has_keys:
        return entry.keys()
    named = [each.node for each in slips.members(entry) if each.word() and isinstance(each.node, Scalar)]
    return {
        normalise_name(name.text): replace(entry, node=replace(name, text="", plain=True), key=name)
        for name in named
    }


def _merge_rules(merged: Merged, entry: Entry) -> None:
    seen: dict[str, Entry] = {}
    for member in entry.each():
        rule = _keyed(member, RULE_KEYS, _RULE_HINTS)
        id = rule.keys["id"].word() if "id" in rule.keys else None
        if id is None:
            if "id" not in rule.keys and rule.valid:
                member.fail("missing", "this rule has no 'id'", "Start it with `- id: a-short-name`.")
            merged.set_aside.append(rule)
        elif (first := seen.setdefault(normalise_name(id), rule.keys["id"])) is not rule.keys["id"]:
            message = f"the id '{id}' is used twice, on line {first.node.line} and line {member.node.line}"
            rule.keys["id"].fail("duplicate-id", message, "Give each rule an id of its own.")
            merged.set_aside.append(rule)
        else:
            if normalise_name(id) in merged.rules and entry.source is merged.top.source:
                merged.replaced.append(id)
            merged.rules[normalise_name(id)] = rule
