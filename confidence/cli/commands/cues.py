"""`confidence cues`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import click

from ...authoring.cue_matches import Match, chosen_cues, matches_in
from ...authoring.explain import TEACHING
from ...support.wording import clipped, counted, listed
from .. import model_options, options
from ..inputs import Conversations
from ..output import heading, note_warnings, paragraph, print_json, say, share

if TYPE_CHECKING:
    from ...llm import Provider

_SHOWN, _SHOWN_OF_ONE = 5, 50  # matches, and near misses: of each cue, and of one that is asked for
_QUOTED = 160


@click.command("cues")
@click.argument("file")
@options.rules
@click.option("--cue", "names", multiple=True, metavar="NAME", help="Only this cue, and more of it.")
@options.facilitators
@options.reader
@options.as_json
@model_options.for_a_reader
def command(
    file: str,
    rules: str,
    names: tuple[str, ...],
    facilitators: tuple[str, ...],
    reader: Any,
    as_json: bool,
    provider: Provider | None,
) -> int:
    """List where each cue is heard in the conversations in FILE, and where it nearly is.

    Your own cues come first. With --json, each match or near miss is a line.
    """
    policy = model_options.facilitator(rules, "priority", reader, None, provider).in_force()
    note_warnings(policy.rules.warnings)
    with options.looking_up_names():
        cues = chosen_cues(names, policy.rules)
    source, turns = Conversations(file, facilitators, {}), 0

    def found() -> Iterator[Match]:
        nonlocal turns
        with source.progress(wanted=not as_json) as advance:
            for transcript in source:
                for matches in matches_in(transcript, policy, cues):
                    turns += 1
                    yield from matches
                advance()

    if as_json:
        for match in found():
            print_json(match._asdict())
        return source.status
    counts, kept = _first(found(), _SHOWN_OF_ONE if names else _SHOWN)
    own = {cue.name for cue in policy.rules.cues.values()}
    silent = [cue for cue in cues if not (names or cue in own or counts[cue, True])]
    for cue in [each for each in cues if each not in silent]:
        heard = counts[cue, True]
        heading(f"{cue}: heard on {heard:,} of {counted(turns, 'turn')} ({share(heard, turns or 1)})")
        _show(kept.get((cue, True), []), heard)
        if counts[cue, False] and (names or cue in own):
            say(f"  Nearly heard on {counted(counts[cue, False], 'turn')}:")
            _show(kept[cue, False], counts[cue, False])
        say()
    if any(counts[cue, False] for cue in (cues if names else own)):
        paragraph(TEACHING, indent=0)
    if silent and turns:
        paragraph(f"Never heard: {listed(silent)}.", indent=0)
    return source.status


_Kind = tuple[str, bool]  # a cue, and whether it was heard


def _first(matches: Iterable[Match], most: int) -> tuple[Counter[_Kind], dict[_Kind, list[Match]]]:
    counts: Counter[_Kind] = Counter()
    kept: dict[_Kind, list[Match]] = {}
    for match in matches:
        counts[kind := (match.cue, match.heard)] += 1
        if counts[kind] <= most:
            kept.setdefault(kind, []).append(match)
    return counts, kept


def _show(matches: list[Match], count: int) -> None:
    for match in matches:
        paragraph(f'{match.conversation_id}, turn {match.turn}: "{clipped(match.text, _QUOTED)}"', indent=4)
        words = f'"{clipped(match.words)}"' if match.words and match.words != match.text else ""
        if grounds := ": ".join(filter(None, (words, match.why))):
            paragraph(f"by {grounds}" if match.heard and words else grounds, indent=8)
    if count > len(matches):
        paragraph(f"and {count - len(matches):,} more: --cue NAME lists more, and --json all", indent=4)
