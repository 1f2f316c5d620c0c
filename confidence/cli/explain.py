"""`confidence explain`."""

from __future__ import annotations

import sys
import textwrap
from shutil import get_terminal_size
from typing import Any

import click

from .. import deciding
from ..decision import Decision
from ..facilitator import Facilitator, parts
from ..rulebase.model import RuleSet
from ..rulebase.typed import from_words, read_state
from ..vocabulary import listed
from . import options
from .output import note, print_json, safe, say

_OF_A_CONVERSATION = ("conversation_id", "turn", "about")


@click.command("explain")
@click.argument("facts", nargs=-1, metavar="FACT=VALUE...")
@options.rules
@options.strategy
@options.engine
@options.as_json
def command(facts: tuple[str, ...], rules: str, strategy: Any, engine: str | None, as_json: bool) -> None:
    """Show what the rules make of a state, and why.

    \b
    confidence explain phase=deepening evidence=contradictory
    confidence explain progress=stalled:3             stalled for three turns
    confidence explain progress=steady,stalled        steady the turn before
    confidence explain progress=looping delivered=pause,none
    """
    evaluator, selector = parts(Facilitator(rules, strategy, engine=engine))
    moment = deciding.typed_moment(read_state(from_words(facts), evaluator.rules), evaluator.rules)
    decision = deciding.decide(moment, evaluator, selector)
    if as_json:
        print_json({key: value for key, value in decision.to_dict().items() if key not in _OF_A_CONVERSATION})
    else:
        _show(decision, evaluator.rules)


def heading(text: str) -> None:
    print(click.style(safe(text), bold=True) if sys.stdout.isatty() else safe(text))


def paragraph(text: str, indent: int = 2) -> None:
    width = min(get_terminal_size((110, 0)).columns, 110)
    say(
        textwrap.fill(
            text,
            width,
            initial_indent=" " * indent,
            subsequent_indent=" " * (indent + 2),
            break_on_hyphens=False,
        )
    )


def _show(decision: Decision, rules: RuleSet) -> None:
    readiness = decision.readiness
    eligible = readiness.eligible
    companion = f", with {decision.companion}" if decision.companion else ""
    heading(f"{decision.behaviour}{companion} ({decision.basis})")
    paragraph(f"Why: {decision.reason}")
    paragraph(f"Guidance: {decision.guidance}")
    heading("\nPressed for")
    for pressure in readiness.pressed_for:
        grounds = "pattern" if pressure.basis == "pattern" else f"{listed(pressure.dimensions)} agree"
        blocked = "" if pressure.behaviour in eligible else ", not eligible"
        ids = ", ".join(pressure.rules)
        paragraph(f"{pressure.behaviour}: {grounds}, strength {pressure.strength:g}{blocked} [{ids}]")
    if not readiness.pressed_for:
        paragraph("nothing")
    if readiness.supported:
        heading("\nSupported, short of convergence")
        for support in readiness.supported:
            voices = listed(support.dimensions) or "no dimension"
            paragraph(
                f"{support.behaviour}: {voices}, strength {support.strength:g} [{', '.join(support.rules)}]"
            )
    heading("\nInappropriate")
    for veto in readiness.inappropriate:
        paragraph(f"{veto.behaviour}: {deciding.obstacle(veto.behaviour, readiness, rules)}")
    if not readiness.inappropriate:
        paragraph("nothing")
    heading("\nAvailable")
    absent = [name for name in rules.behaviours if name not in readiness.available]
    paragraph(f"all but {listed(absent)}" if absent else "all")
    heading("\nStable")
    paragraph(listed(readiness.stable))
    for warning in decision.warnings:
        note(f"warning: {warning}")
