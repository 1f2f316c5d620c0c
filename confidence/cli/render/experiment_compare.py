"""What a replay through an experiment's arms found, laid out for a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from ...support.wording import counted
from ..output import safe, share, table

_CHANGES = 5


def show_comparison(out: Console, found: Mapping[str, Any]) -> None:
    arms, turns = found["arms"], found["turns"]
    sizes = f"{counted(found['conversations'], 'conversation')}, {counted(turns, 'turn')}"
    out.print(safe(f"{found['experiment']}: {sizes}\n"), style="bold")
    for arm in arms[1:]:
        _agreement(out, arm, arms[0])
    mix = table("Behaviour", *[safe(arm["name"]) for arm in arms], right=tuple(range(1, len(arms) + 1)))
    for behaviour, _ in sum([Counter(arm["behaviours"]) for arm in arms], Counter[str]()).most_common():
        mix.add_row(safe(behaviour), *[share(arm["behaviours"].get(behaviour, 0), turns) for arm in arms])
    out.print()
    out.print(mix)
    if listed := found["differences"]:
        total = found["differing_turns"]
        which = f"The first {len(listed):,} of {total:,} turns" if len(listed) < total else "The turns"
        out.print(f"\n{which} that differ", style="bold")
        for difference in listed:
            _difference(out, difference)
        if len(listed) < total:
            out.print("For them all, add --differences PATH.", style="dim")
    for arm in arms:
        for warning, count in arm["warnings"].items():
            out.print(
                safe(f"warning, in {arm['name']} on {counted(count, 'turn')}: {warning}"), style="yellow"
            )
    out.print(f"\n{found['caveat']}")


def _agreement(out: Console, arm: Mapping[str, Any], control: Mapping[str, Any]) -> None:
    if holdout := next((each["name"] for each in (arm, control) if not each["deliver"]), None):
        out.print(safe(f"{arm['name']} and {control['name']} always differ: {holdout} is a holdout."))
        return
    agreement = ">99.9%" if 0.9995 <= arm["agreement"] < 1 else share(arm["agreement"])
    out.print(safe(f"{arm['name']} agrees with {control['name']} on {agreement} of turns."))
    for change in arm["changes"][:_CHANGES]:
        out.print(safe(f"  {change['arm']} in place of {change['control']}: {change['turns']:,}"))
    if arm["other_guidance"]:
        out.print(f"  the same behaviour with other guidance: {arm['other_guidance']:,}")


def _difference(out: Console, difference: Mapping[str, Any]) -> None:
    place = safe(f"{difference['conversation_id']}, turn {difference['turn']}  ")
    out.print(Text.assemble((place, "cyan"), safe(difference["answer"])), no_wrap=True, overflow="ellipsis")
    choices = table("", "", "")
    choices.columns[0].no_wrap = choices.columns[1].no_wrap = True
    for arm, choice in difference["arms"].items():
        choices.add_row(
            safe(arm), Text(safe(choice["behaviour"]), "bold"), Text(safe(choice["reason"]), "dim")
        )
    out.print(Padding(choices, (0, 0, 0, 2), expand=False))
