"""`confidence rules`."""

from __future__ import annotations

import sys

import click

from ...rulebase import export
from ...rulebase.conditions import ALWAYS, in_words
from ...rulebase.loading import loader
from ...rulebase.model import Behaviour, RuleSet
from ...support import bundled
from ...support.wording import counted, listed
from ..output import console, heading, paragraph, safe, table

_SECTIONS = {
    "presses": "Patterns: the heaviest that matches wins",
    "supports": "Votes: a behaviour is pressed for when enough dimensions agree",
    "forbids": "Vetoes",
}


@click.command("rules")
@click.argument("reference", metavar="[RULES]", required=False)
@click.option("--rules", "named", hidden=True)  # as other commands take it
@click.option(
    "--yaml", "as_yaml", is_flag=True, help="Print one file that extends nothing, to pin the rules."
)
def command(reference: str | None, named: str | None, as_yaml: bool) -> None:
    """Show rules with everything that they extend merged in.

    RULES is a rule file or a bundled pack; by default, `default`.
    """
    rules = loader.load(reference or named or "default")
    if as_yaml:
        sys.stdout.flush()
        sys.stdout.buffer.write(export.to_yaml(rules).encode())  # a file's encoding, whatever the terminal's
        return
    heading(f"{rules.name}: {counted(len(rules.rules), 'rule')}, revision {export.revision(rules)}")
    if rules.description:
        paragraph(rules.description, indent=0)
    agreeing = counted(rules.min_dimensions, "dimension")
    paragraph(
        f"Convergence needs {agreeing}, each with a certainty of {rules.min_certainty:g} or more.", indent=0
    )
    for name, fact in rules.host_facts.items():
        takes = listed(fact.values, "or") or ("a number" if fact.kind == "number" else "a whole number")
        paragraph(f"The host's fact {name} is {takes}{', for one turn' if fact.one_turn else ''}.", indent=0)
    for cue in rules.cues.values():
        ways = [
            counted(len(each), noun)
            for each, noun in ((cue.phrases, "phrase"), (cue.examples, "example"))
            if each
        ]
        how = f"heard in the {cue.speaker}'s words, by {listed(ways)}" if ways else "stated by the host"
        paragraph(f"The cue {cue.name} is {how}.", indent=0)
    if rules.tools:
        paragraph(f"The tools that rules may name are {listed(rules.tool_names.values())}.", indent=0)
    heading("\nBehaviours, in the order that breaks ties")
    behaviours = table("behaviour", "limits", "guidance")
    behaviours.columns[0].no_wrap = True
    for behaviour in rules.behaviours.values():
        behaviours.add_row(*map(safe, (behaviour.name, _limits(behaviour), behaviour.guidance)))
    console().print(behaviours)
    for effect, title in _SECTIONS.items():
        _show_rules(rules, effect, title)
    if not (reference or named):
        paragraph(f"The bundled packs are {listed(bundled.packs())}.", indent=0)


def _limits(behaviour: Behaviour) -> str:
    limits = [
        behaviour.stable and "stable",
        behaviour.phases and f"only while {listed(behaviour.phases, 'or')}",
        behaviour.requires != ALWAYS and f"requires that {in_words(behaviour.requires)}",
        behaviour.cooldown and f"cooldown {behaviour.cooldown}",
        behaviour.min_dimensions and f"needs {counted(behaviour.min_dimensions, 'dimension')}",
    ]
    return "; ".join([limit for limit in limits if isinstance(limit, str)])


def _show_rules(rules: RuleSet, effect: str, title: str) -> None:
    chosen = [rule for rule in rules.rules if getattr(rule, effect)]
    if effect == "presses":
        chosen.sort(key=lambda rule: -rule.weight)
    weighed = effect != "forbids"
    shown = table("id", "when", effect, "weight" * weighed, "because", right=(3,))
    for rule in chosen:
        does = ", ".join(getattr(rule, effect))
        does += f", with {rule.companion}" if rule.companion and effect == "presses" else ""
        shown.add_row(
            *map(safe, (rule.id, in_words(rule.when), does, f"{rule.weight:g}" * weighed, rule.because))
        )
    if chosen:
        heading(f"\n{title}")
        console().print(shown)
