"""A conversation and its decisions, laid out for a person."""

from __future__ import annotations

from collections import Counter

from rich.console import Console
from rich.text import Text

from ...domain.decision import Decision
from ...domain.narrative import Turn
from ...domain.vocabulary import DIMENSIONS, UNDETERMINED
from ...support.wording import clipped, counted
from ..output import safe, share, table

_INDENT = 5
_TROUBLE = frozenset(
    """stalled looping spiralling weak contradictory static confused increasing asymmetric repetitive
    too_broad too_narrow overloaded under_informed reopened""".split()  # noqa: SIM905
)
_COLUMN = {name: len(name) + 3 + max(map(len, values)) for name, values in DIMENSIONS.items()}


def _indented(out: Console, text: Text, lead: str = "") -> None:
    for index, line in enumerate(text.wrap(out, max(20, out.width - _INDENT))):
        line.rstrip()
        out.print(Text.assemble((f"{'' if index else lead:>3}  ", "bold"), line), soft_wrap=True)


def _values(decision: Decision, names: list[str], widths: list[int]) -> Text:
    line = Text()
    for name, width in zip(names, widths, strict=True):
        value = getattr(decision.assessment, name).value
        shown = ("?", "dim") if value == UNDETERMINED else (value, "yellow" if value in _TROUBLE else "cyan")
        cell = Text.assemble((f"{name} ", "dim"), shown)
        cell.pad_right(width - len(cell))
        line += cell
    return line


def _said(turn: Turn) -> list[tuple[str, str]]:
    said = [("call" if turn.tool else "facilitator", turn.question), (turn.speaker or "user", turn.answer)]
    if not turn.answer:
        items = [*(turn.findings or ()), *(turn.unknowns or ()), *(turn.contradictions or ())]
        said[1] = (said[1][0], f"({'; '.join(item.text or item.id for item in items[:5]) or 'nothing said'})")
    return [(who, text) for who, text in said if text]


def show_turn(out: Console, turn: Turn, decision: Decision) -> None:
    room = 2 * max(20, out.width - _INDENT)
    with out:
        for index, (who, text) in enumerate(_said(turn)):
            line = Text.assemble((safe(clipped(who, 24)) + ": ", "bold"), safe(clipped(text, room - 40)))
            _indented(out, line, "" if index else str(decision.turn))
        if decision.said:
            _indented(out, Text.assemble(("heard ", "dim"), (safe(", ".join(decision.said)), "magenta")))
        names, widths = list(_COLUMN), list(_COLUMN.values())
        if out.width >= _INDENT + sum(widths):
            _indented(out, _values(decision, names, widths))
        else:
            widths = [max(pair) for pair in zip(widths[:3], widths[3:], strict=True)]
            widths = [width - 1 for width in widths] if out.width < _INDENT + sum(widths) else widths
            _indented(out, _values(decision, names[:3], widths))
            _indented(out, _values(decision, names[3:], widths))
        if (sufficiency := decision.assessment.sufficiency.value) not in (UNDETERMINED, "insufficient"):
            _indented(out, Text.assemble(("sufficiency ", "dim"), (sufficiency, "cyan")))
        _indented(out, verdict(decision))
        for warning in decision.warnings:
            _indented(out, Text(f"warning: {safe(warning)}", "yellow"))
        out.print()


def verdict(decision: Decision) -> Text:
    """The behaviour and its reason. Stepping in stands out from carrying on."""
    steps_in = decision.steps_in
    named = f"{decision.behaviour}, with {decision.companion}" if decision.companion else decision.behaviour
    return Text.assemble(
        (safe(f"{'→' if steps_in else '·'} {named}"), "bold green" if steps_in else "bold"),
        (f" ({decision.basis})  ", "dim"),
        ("" if decision.action == "continue" else f"[{decision.action}]  ", "bold red"),
        (safe(decision.reason), "" if steps_in else "dim"),
    )


class Summary:
    """What was decided over many conversations."""

    def __init__(self) -> None:
        self.conversations = 0
        self._decided: Counter[tuple[str, bool]] = Counter()
        self._bases: Counter[str] = Counter()
        self._values: dict[str, Counter[str]] = {name: Counter() for name in DIMENSIONS}
        self._warnings: Counter[str] = Counter()

    def add(self, decision: Decision) -> None:
        self._decided[decision.behaviour, decision.steps_in] += 1
        self._bases[decision.basis] += 1
        for name, counts in self._values.items():
            counts[getattr(decision.assessment, name).value] += 1
        self._warnings.update(
            each for each in decision.warnings if each in self._warnings or len(self._warnings) < 10
        )

    def show(self, out: Console) -> None:
        turns = self._bases.total()
        out.print(f"{counted(self.conversations, 'conversation')}, {counted(turns, 'turn')}\n", style="bold")
        behaviours = table("Behaviour", "Stepped in", "Fallback", "Share of turns", right=(1, 2, 3))
        totals = {name: self._decided[name, True] + self._decided[name, False] for name, _ in self._decided}
        for name, total in Counter(totals).most_common():
            counts = (f"{self._decided[name, steps_in]:,}" for steps_in in (True, False))
            behaviours.add_row(safe(name), *counts, share(total, turns))
        out.print(behaviours, "")
        values = table("", "")
        for name, tally in {"basis": self._bases, **self._values}.items():
            values.add_row(name, ", ".join(f"{value} {share(n, turns)}" for value, n in tally.most_common()))
        out.print(values)
        for warning, count in self._warnings.most_common():
            out.print(f"warning, on {counted(count, 'turn')}: {safe(warning)}", style="yellow")
        out.print(
            "\nFor one conversation's timeline, add --id ID. For every decision, add --json.", style="dim"
        )
