"""Resolved rules as plain data: for a pinned file, for comparing, and for the hash of their meaning."""

from __future__ import annotations

import json
from dataclasses import asdict
from hashlib import sha256
from typing import Any

import yaml

from ..domain.declarations import Cue, Tool
from ..domain.thresholds import Thresholds
from ..domain.vocabulary import DIMENSIONS
from .conditions import ALWAYS, All, Condition, Test, ordered
from .model import FORMAT, Behaviour, Fact, Rule, RuleSet
from .state import Count, Heard, Previous, Run, plain

# Revisions have always spelt these out. Any other threshold enters only where a file moves it from its
# default, so that a release can add one without changing the revision of rules that do not use it.
# Never add to this table.
_SHARED = "min_score min_lead text_trust window"
_ALWAYS_WRITTEN = {
    "phase": f"{_SHARED} established switch_lead min_stay",
    "progress": f"{_SHARED} stalled_turns loop_turns fast_resolution widening",
    "evidence": f"{_SHARED} min_findings diverse_sources firm_share",
    "understanding": f"{_SHARED} insights unconnected_facts confusions",
    "uncertainty": f"{_SHARED} shift deep",
    "conversation": f"{_SHARED} repetition broad_areas narrow_turns many_questions long_prompt",
}


def _one_or_list(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values


def condition_data(condition: Condition, *, canonical: bool = False) -> dict[str, Any]:
    """As it would be written in a file. In `canonical` form, the order of its parts leaves no trace."""
    if isinstance(condition, Test):
        data = {condition.quantity.fact: _test_data(condition)}
        return {"not": data} if condition.negated else data
    parts = [condition_data(part, canonical=canonical) for part in condition.parts]
    if canonical:
        parts.sort(key=lambda part: json.dumps(part, sort_keys=True))
    if not isinstance(condition, All):
        return {"any": parts}
    together = {key: value for part in parts for key, value in part.items()}
    return together if len(together) == len(parts) else {"all": parts}


def _bounds(bounded: Test | Run) -> dict[str, Any]:
    return {
        key: plain(n) for key, n in (("at_least", bounded.least), ("at_most", bounded.most)) if n is not None
    }


def _test_data(test: Test) -> Any:
    quantity = test.quantity
    bounds = _bounds(test)
    if isinstance(quantity, Run):
        return (_bounds(quantity) or {"is": _one_or_list(ordered(quantity.values))}) | {
            "for_turns": test.least
        }
    if isinstance(quantity, Count | Heard):
        lately = {"within_turns": quantity.within} if quantity.within else {}
        if isinstance(quantity, Count):
            return {"behaviour": _one_or_list(sorted(quantity.behaviours)), **bounds, **lately}
        cues = _one_or_list(sorted(quantity.cues))
        return cues if test.is_heard_now else {"cue": cues, **bounds, **lately}
    values = _one_or_list(ordered(test.values))
    return {"was": bounds or values} if isinstance(quantity, Previous) else bounds or values


def rule_data(rule: Rule, *, canonical: bool = False) -> dict[str, Any]:
    arranged = sorted if canonical else list
    data = {
        "id": rule.id,
        "when": condition_data(rule.when, canonical=canonical) or "always",
        "supports": arranged(rule.supports),
        "presses": _one_or_list(arranged(rule.presses)),
        "forbids": arranged(rule.forbids),
        "companion": rule.companion,
        "weight": plain(rule.weight) if rule.weight != 1 else None,
        "single_signal": rule.single_signal,
        "because": rule.because,
    }
    return {key: value for key, value in data.items() if value}


def behaviour_data(behaviour: Behaviour, *, canonical: bool = False) -> dict[str, Any]:
    data = {
        "guidance": behaviour.guidance,
        "say": _one_or_list(list(behaviour.say)),
        "about": _one_or_list(list(behaviour.about)),
        "phases": [phase for phase in DIMENSIONS["phase"] if phase in behaviour.phases],
        "requires": behaviour.requires != ALWAYS and condition_data(behaviour.requires, canonical=canonical),
        "cooldown": behaviour.cooldown,
        "stable": behaviour.stable,
        "min_dimensions": behaviour.min_dimensions,
        "action": behaviour.action != "continue" and behaviour.action,
    }
    return {key: value for key, value in data.items() if value}


def _fact_data(fact: Fact, *, canonical: bool) -> Any:
    kind = (sorted if canonical else list)(fact.values) if fact.kind == "choice" else fact.kind
    return {"type": kind, "lasts": "turn"} if fact.one_turn else kind


def _cue_data(cue: Cue) -> dict[str, Any]:
    data = {
        "phrases": list(cue.phrases),
        "examples": list(cue.examples),
        "not_examples": list(cue.not_examples),
        "from": cue.speaker != "user" and cue.speaker,
    }
    return {key: value for key, value in data.items() if value}


def _tool_data(tool: Tool) -> dict[str, Any]:
    data = {
        "waits": tool.waits,
        "ignore_arguments": list(tool.ignore_arguments),
        "changes_state": tool.changes_state,
    }
    return {key: value for key, value in data.items() if value}


def thresholds_data(thresholds: Thresholds, *, every: bool = False) -> dict[str, dict[str, Any]]:
    data: dict[str, dict[str, Any]] = {}
    defaults = asdict(type(thresholds)())
    for dimension, settings in asdict(thresholds).items():
        for name, value in settings.items():
            always = every or name in _ALWAYS_WRITTEN.get(dimension, "").split()
            if always or value != defaults[dimension][name]:
                data.setdefault(dimension, {})[name] = plain(value)
    return data


def meaning(rules: RuleSet, *, canonical: bool = False) -> dict[str, Any]:
    """All that can bear on a decision. A key added to it must be left out where a file does not use it."""
    facts = sorted(rules.host_facts.items()) if canonical else rules.host_facts.items()
    cues = {cue.name: _cue_data(cue) for cue in rules.cues.values()}
    tools = {tool.name: _tool_data(tool) for tool in rules.tools.values()}
    return {
        "convergence": {"min_dimensions": rules.min_dimensions, "min_certainty": plain(rules.min_certainty)},
        "thresholds": thresholds_data(rules.thresholds),
        "facts": {name: _fact_data(fact, canonical=canonical) for name, fact in facts},
        **({"cues": cues} if cues else {}),
        **({"tools": tools} if tools else {}),
        "behaviours": {name: behaviour_data(b, canonical=canonical) for name, b in rules.behaviours.items()},
        "rules": [
            rule_data(rule, canonical=canonical)
            for rule in (sorted(rules.rules, key=lambda rule: rule.id) if canonical else rules.rules)
        ],
    }


def revision(rules: RuleSet) -> str:
    """Comments, layout, spelling, the file's name and the order of rules do not enter it."""
    data = meaning(rules, canonical=True) | {"tie_order": list(rules.behaviours)}
    return sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def to_yaml(rules: RuleSet) -> str:
    """One file that extends nothing and has the same revision."""
    about = {"description": rules.description} if rules.description else {}
    data = {"format": FORMAT, "name": rules.name, **about, **meaning(rules)}
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True, default_flow_style=None, width=110)
