"""`confidence diff`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click
import yaml

from ...authoring.analysis.search import as_typed
from ...authoring.diff import Difference, Edit, diff, outcome_data
from ...authoring.turn_diff import compared
from ...errors import typed_out
from ...readers.registry import ReaderSpec
from ...rulebase.loading import loader
from ...support.executors import Workers
from ...support.wording import clipped, counted
from .. import model_options, options
from ..output import heading, paragraph, print_json, say, share

if TYPE_CHECKING:
    from ...llm import Provider

_SHOWN = 15  # of each list; --json has them all


@click.command("diff")
@click.argument("old", metavar="OLD")
@click.argument("new", metavar="NEW")
@click.option("--conversations", "file", metavar="FILE", help="Also show which turns of these change.")
@options.jobs
@options.dask
@options.facilitators
@options.facts
@options.reader
@options.as_json
@model_options.for_a_reader
def command(
    old: str,
    new: str,
    file: str | None,
    jobs: int,
    dask: str | None,
    facilitators: tuple[str, ...],
    facts: dict[str, str],
    reader: Any,
    as_json: bool,
    provider: Provider | None,
) -> int:
    """Show what a change of rules would do. OLD and NEW are rule files or bundled packs."""
    if not file and (facilitators or facts or reader != "text"):
        raise click.UsageError("--facilitator, --fact and --reader go with --conversations FILE.")
    workers = options.workers(jobs, dask, provider)
    if not file and workers.elsewhere:
        raise click.UsageError("--jobs and --dask go with --conversations FILE.")
    reader = model_options.reader_with(reader, provider)
    difference = diff(loader.load(old), loader.load(new))
    replayed, status = _replay(difference, file, facilitators, facts, reader, workers) if file else (None, 0)
    if as_json:
        print_json(difference.to_dict() | ({"conversations": replayed} if replayed else {}))
        return status
    heading("What was edited")
    for edit in difference.edits:
        _show_edit(edit)
    if not difference.edits:
        paragraph("nothing: the two mean the same")
    _show_states(difference)
    if difference.changed and not replayed:
        say("\nStates are combinations of facts, not chats. For real turns, add --conversations FILE.")
    if replayed:
        _show_turns(replayed)
        _show_cue_changes(replayed["cue_changes"])
    elif difference.reassesses:
        say("\nCues, tools, thresholds or min_certainty changed, so the same turn may be in another state.")
        say("Add --conversations FILE to see the effect of that.")
    return status


def _replay(
    difference: Difference,
    file: str,
    facilitators: tuple[str, ...],
    facts: Mapping[str, str],
    reader: ReaderSpec,
    workers: Workers,
) -> tuple[dict[str, Any], int]:
    from ..inputs import Conversations

    conversations, turns = Conversations(file, facilitators, facts), 0
    changes: list[dict[str, Any]] = []
    with conversations.progress() as advance:
        for length, changed in compared(difference.old, difference.new, conversations, reader, workers):
            turns += length
            changes += changed
            advance()
    moved = [change for change in changes if change.pop("behaviour_changes")]
    reheard = [change for change in changes if any(change["cues"].values())]
    return {
        "turns": turns,
        "changed": len(moved),
        "changes": moved,
        "cue_changes": reheard,
    }, conversations.status


def _written(value: object) -> str:
    if value is None:
        return "nothing"
    text = yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, sort_keys=False, width=10**6)
    return clipped(text.strip()[1:-1], 300)


def _show_edit(edit: Edit) -> None:
    mark = {"added": "+", "removed": "-", "changed": "~"}[edit.change]
    say(f"  {mark} {'' if edit.kind == 'setting' else f'{edit.kind} '}{edit.name} ({edit.change})")
    for key, (was, now) in edit.keys.items() if edit.change != "removed" else ():
        if (
            edit.kind == "cue" and isinstance(was, list) and isinstance(now, list)
        ):  # too long to compare by eye
            for mark, one, other in (("+", now, set(was)), ("-", was, set(now))):
                if only := [each for each in one if each not in other]:
                    paragraph(f"{key}: {mark} {_written(only)}", indent=6)
            continue
        before = f"{_written(was)} -> " if edit.change == "changed" else ""
        paragraph(f"{key}: {before}{_written(now)}", indent=6)


def _named(outcome: Mapping[str, Any]) -> str:
    return f"{outcome['behaviour']}{' with ' + outcome['companion'] if outcome['companion'] else ''}"


def arrow(change: Mapping[str, Any]) -> str:
    return f"{_named(change['old'])} -> {_named(change['new'])}"


def _show_states(difference: Difference) -> None:
    states = f"{difference.counted:,} states"
    if difference.sampled:
        states += " sampled at random, since there are too many to count"
    part = (
        f"{difference.changed:,} ({share(difference.changed, difference.counted)})"
        if difference.changed
        else "none"
    )
    heading(f"\nThe behaviour changes in {part} of {states}")
    for shift in difference.shifts[:_SHOWN]:
        change = arrow({"old": outcome_data(shift.old), "new": outcome_data(shift.new)})
        say(f"  {change}: {shift.states:,} ({share(shift.states, difference.counted)})")
        say(f"      for example: {typed_out(as_typed(shift.example, difference.new))}")
    if rest := difference.shifts[_SHOWN:]:
        states = counted(sum([shift.states for shift in rest]), "state")
        more = f"{counted(len(rest), 'other change')} in {states}"
        say(f"  and {more}, which --json lists")


def _show_turns(replayed: Mapping[str, Any]) -> None:
    changes, turns = replayed["changes"], replayed["turns"]
    part = f"{len(changes):,} ({share(len(changes), turns)})" if changes else "none"
    heading(f"\nThe behaviour changes in {part} of {counted(turns, 'real turn')}")
    if len(changes) > _SHOWN:
        for change, count in Counter(map(arrow, changes)).most_common(_SHOWN):
            say(f"  {change}: {count:,}")
        heading(f"\nThe first {_SHOWN} of them (--json lists all)")
    for change in changes[:_SHOWN]:
        say(f"  {change['conversation_id']}, turn {change['turn']}: {arrow(change)}")
        if change["text"]:
            say(f'      "{clipped(change["text"], 100)}"')
        _show_cues(change)
        for fact, values in change["reassessed"].items():
            say(f"      {fact}: {values['old']} -> {values['new']}")
        paragraph(change["new"]["reason"], indent=6)


def _show_cues(change: Mapping[str, Any]) -> None:
    for key, words in (("gained", "now heard"), ("lost", "no longer heard")):
        if cues := change["cues"][key]:
            say(f"      {words}: {', '.join(cues)}")


def _show_cue_changes(changes: list[dict[str, Any]]) -> None:
    if changes:
        heading(f"\nThe cues change in {counted(len(changes), 'real turn')}")
    for change in changes[:_SHOWN]:
        say(f'  {change["conversation_id"]}, turn {change["turn"]}: "{clipped(change["text"], 100)}"')
        _show_cues(change)
    if changes[_SHOWN:]:
        say(f"  and {len(changes) - _SHOWN:,} more, which --json lists")
