"""`confidence suggest`."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import count
from typing import TYPE_CHECKING, Any

import click

from ...authoring.editing import RuleFile
from ...authoring.files import EditedFile, pack_at
from ...authoring.suggestions.search import Suggester
from ...authoring.testing import loader as cases
from ...errors import InputError
from ...readers.registry import SharedReaders
from ...rulebase.loading import loader
from ...rulebase.loading.extends import locate
from ...support.wording import clipped, counted, listed
from .. import model_options, options
from ..inputs import Conversations
from ..output import FAULTS, heading, note, paragraph, print_json, say, share
from .diff import arrow

if TYPE_CHECKING:
    from ...llm import Provider

_SHOWN = 3  # changed turns of each; --json has them all


@click.command("suggest")
@click.argument("rules", metavar="RULES")
@click.option("--conversations", "file", metavar="FILE", help="Show which turns of these each would change.")
@click.option("--apply", "chosen", type=click.IntRange(1), metavar="N", help="Write suggestion N to RULES.")
@options.facilitators
@options.facts
@options.reader
@options.as_json
@model_options.for_a_reader
def command(
    rules: str,
    file: str | None,
    chosen: int | None,
    facilitators: tuple[str, ...],
    facts: dict[str, str],
    reader: Any,
    as_json: bool,
    provider: Provider | None,
) -> int:
    """Suggest the smallest edits that make each failing case pass, and break no other.

    RULES is a rule file with its cases beside it. Give --apply the options that the listing had.
    """
    if ".cases." in (path := locate(rules)).name:
        raise InputError("this is a file of cases. Name the rule file that it tests", file=rules)
    loader.load(rules)  # for its errors, in the words that every command uses
    if not cases.beside(path).is_file():
        raise InputError(f"there is no {cases.beside(path).name} beside it, so no case to mend", file=rules)
    if chosen and pack_at(path):
        raise InputError("a bundled pack is never written. `confidence init` starts a file of your own")
    on_disk = EditedFile(path, "")
    text, stamp = on_disk.read()
    readers = SharedReaders(model_options.reader_with(reader, provider), provider)
    rule_file = RuleFile(text, path)
    own = cases.load(cases.beside(path), rule_file.rules, readers=readers, default=readers.chosen).cases
    source = Conversations(file, facilitators, facts) if file else None
    inherited = cases.inherited(rule_file.rules, readers)
    suggester = Suggester(rule_file, own, inherited, list(source or ()), readers.chosen)

    numbers, texts = count(1), []
    reports: list[dict[str, Any]] = []
    for at in suggester.failing:
        outcome = suggester.mend(at)
        texts += [each.file.text for each in outcome.suggestions]
        offered = [{"number": next(numbers)} | each.to_dict() for each in outcome.suggestions]
        reports.append(
            {
                "case": own[at].name,
                "suggestions": offered,
                "conflicts": outcome.conflicts,
                "why_none": outcome.why_none,
            }
        )
        if chosen and len(texts) >= chosen and not as_json:
            break
    if chosen:
        if chosen > len(texts):
            raise InputError(
                f"there is no suggestion {chosen}: {counted(len(texts), 'suggestion')} can be made"
            )
        on_disk.write(texts[chosen - 1], stamp)
    if as_json:
        print_json({"turns": suggester.turns, "failing": reports, "applied": chosen})
    elif chosen:
        _show([each for report in reports for each in report["suggestions"]][chosen - 1], suggester.turns)
        note(f"Wrote {rules}.")
    else:
        _show_all(reports, len(own), suggester.turns)
    stuck = not chosen and any(not report["suggestions"] for report in reports)
    return (source and source.status) or FAULTS * stuck


def _show_all(reports: list[dict[str, Any]], total: int, turns: int) -> None:
    if not reports:
        say(f"Nothing to mend: {counted(total, 'case')}, and none fails.")
    for report in reports:
        heading(f"To pass '{report['case']}':")
        for suggestion in report["suggestions"]:
            _show(suggestion, turns)
        if report["why_none"]:
            paragraph(report["why_none"])
        say()
    if any(report["suggestions"] for report in reports):
        hint = "" if turns else " Add --conversations FILE to see which real turns each would change."
        say(f"Add --apply N to write one.{hint}")


def _show(suggestion: Mapping[str, Any], turns: int) -> None:
    paragraph(f"{suggestion['number']}. {suggestion['words']}")
    for caution in suggestion["cautions"]:
        paragraph(caution, indent=5)
    if not turns:
        if suggestion["kind"] != "example":  # that changes what is heard, which no state shows
            paragraph(f"It changes {share(suggestion['share_of_states'])} of a sample of states.", indent=5)
        return
    paragraph(f"It changes {suggestion['changed']:,} of {counted(turns, 'real turn')}.", indent=5)
    for change in suggestion["changes"][:_SHOWN]:
        place = f"{clipped(change['conversation_id'])}, turn {change['turn']}"
        cues = [f"{verb} {cue}" for verb, named in change["cues"].items() for cue in named]
        what = arrow(change) if change["behaviour_changes"] else listed(cues)
        say(f'       {place}: {what}  "{clipped(change["text"], 50)}"')
