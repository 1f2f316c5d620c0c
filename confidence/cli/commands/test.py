"""`confidence test`."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...authoring.testing import loader, runner
from ...errors import ConfidenceError
from ...readers.registry import SharedReaders
from ...rulebase.loading import loader as rule_files
from ...rulebase.model import RuleSet
from ...support.wording import counted
from .. import model_options, options
from ..output import FAULTS, UNUSABLE, complain, heading, note, note_warnings, paragraph, print_json, say

if TYPE_CHECKING:
    from ...llm import Provider


@dataclass(slots=True)
class _Coverage:
    rules: RuleSet
    exercised: set[str] = field(default_factory=set)

    def to_dict(self) -> dict[str, Any]:
        own, inherited = runner.unexercised(self.rules, self.exercised)
        return {
            "rules": self.rules.name,
            "own_rules": sum(map(self.rules.is_own, self.rules.rules)),
            "unexercised": own,
            "unexercised_inherited": inherited,
        }


@click.command("test")
@click.argument("references", nargs=-1, required=True, metavar="CASES...")
@options.engine
@options.reader
@options.as_json
@model_options.for_a_reader
def command(
    references: tuple[str, ...], engine: str | None, reader: Any, as_json: bool, provider: Provider | None
) -> int:
    """Run cases against their rules, and name the rules that no case exercises.

    CASES are files of cases, or folders of them. A rule file or a bundled pack is tested with the
    cases beside it. --reader is for the conversations whose file names none.
    """
    readers = SharedReaders(model_options.reader_with(reader, provider), provider)
    unusable, results = False, []
    coverage: dict[Path, _Coverage] = {}
    found = [each for reference in references for each in loader.find(reference)]
    for path, rules in (dict(found) | {path: rules for path, rules in found if rules}).items():
        try:
            suite = loader.load(path, rule_files.load(rules) if rules else None, None, readers, reader)
        except ConfidenceError as error:
            complain(error)
            unusable = True
            continue
        if suite.rules.files[0].resolve() not in coverage:
            note_warnings(suite.rules.warnings)
        for remark in suite.notes:
            note(f"note: {remark}")
        covered = coverage.setdefault(suite.rules.files[0].resolve(), _Coverage(suite.rules))
        for result in runner.run(suite, engine):
            covered.exercised |= result.exercised
            results.append((path, result))
    failed = sum([bool(result.failures) for _, result in results])
    if as_json:
        cases = [{"file": str(path)} | result.to_dict() for path, result in results]
        totals = {"passed": len(results) - failed, "failed": failed}
        print_json(totals | {"cases": cases, "coverage": [each.to_dict() for each in coverage.values()]})
    elif results:
        for failure in [failure for _, result in results for failure in result.failures]:
            say(f"{failure}\n")
        heading(f"{counted(len(results), 'case')}: {len(results) - failed:,} passed, {failed:,} failed.")
        for each in coverage.values():
            paragraph(_coverage_line(**each.to_dict()), indent=0)
    return UNUSABLE if unusable else FAULTS if failed else 0


def _coverage_line(rules: str, own_rules: int, unexercised: list[str], unexercised_inherited: int) -> str:
    line = f"Coverage of {rules}: {own_rules - len(unexercised):,} of its {counted(own_rules, 'rule')}."
    if unexercised:
        line += f" No case exercises: {', '.join(unexercised)}."
    if unexercised_inherited:
        line += f" Also unexercised: {counted(unexercised_inherited, 'rule')} inherited from a bundled pack."
    return line
