"""Everything that can be said of a rule file before it is used."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import Problem
from ..rulebase import export
from ..rulebase.loading import loader
from ..rulebase.loading.extends import locate
from ..rulebase.model import RuleSet
from .analysis import TooHard
from .analysis.census import Census
from .analysis.lints.linter import lint
from .analysis.lints.undetermined_defeats_veto import gaps
from .cue_warnings import cue_warnings


@dataclass(slots=True)
class Checked:
    """`rules` is None if there are errors. `selected` counts states, out of `counted`."""

    rules: RuleSet | None
    problems: list[Problem]
    states: int = 0
    counted: int = 0
    sampled: bool = False
    selected: dict[str, int] = field(default_factory=dict)

    def count(self, severity: str) -> int:
        return sum([problem.severity == severity for problem in self.problems])

    def to_dict(self) -> dict[str, Any]:
        return {
            "errors": self.count("error"),
            "warnings": self.count("warning"),
            "problems": [problem.to_dict() for problem in self.problems],
            "rules_revision": export.revision(self.rules) if self.rules else None,
            "states": self.states,
            "sampled": self.sampled,
            "shares": {name: states / self.counted for name, states in self.selected.items()},
        }


def check(reference: str | os.PathLike[str]) -> Checked:
    """A bundled pack or a file."""
    return _check(locate(reference), None, "")


def check_text(text: str, path: Path | None = None) -> Checked:
    """Rules that are not saved yet. Without the `path` that they stand for, only packs are opened."""
    return _check(path, text, str(path or "rules"))


def _check(path: Path | None, text: str | None, name: str) -> Checked:
    rules, report = loader.attempt(path, text, name, [])
    return analysed(rules) if rules else Checked(None, report.sorted())


def analysed(rules: RuleSet) -> Checked:
    lenient = gaps(rules)
    try:
        census = Census([rules], list(lenient.values()))
    except TooHard:
        message = "these rules ask too many different things of the past to be analysed"
        file = str(rules.files[0]) if rules.files else rules.name
        problem = Problem(
            file, 0, 0, "too-intricate", message, "Cases can still test them.", severity="warning"
        )
        return Checked(rules, [*rules.warnings, *cue_warnings(rules), problem])
    selected = dict.fromkeys(rules.behaviours, 0)
    for part in census.parts():
        for (name, _), states in part.selections[0].items():
            selected[name] += states.bit_count() * part.times
    problems = [
        *rules.warnings,
        *cue_warnings(rules),
        *lint(census.whole, lenient, filter(selected.get, selected)),
    ]
    problems.sort(key=lambda problem: (problem.file, problem.line, problem.column))
    ranked = dict(sorted(selected.items(), key=lambda pair: -pair[1]))
    return Checked(rules, problems, census.states, census.counted, census.sampled, ranked)
