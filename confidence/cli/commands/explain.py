"""`confidence explain`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from ...authoring import explain
from ...domain.decision import Decision
from ...domain.vocabulary import ASSESSED
from ...errors import InputError, typed_out
from ...rulebase.engines.evaluator import Evaluator
from ...rulebase.loading import loader
from ...rulebase.model import RuleSet
from ...rulebase.typed_state import from_words, read_state
from ...runtime.decide import DecisionInput, decide, obstacle, typed_input
from ...selection.strategy import Strategy
from ...support.model_specs import with_provider
from ...support.wording import clipped, counted, listed, normalise_name
from .. import model_options, options
from ..output import heading, note, note_warnings, paragraph, print_json, say

if TYPE_CHECKING:
    from ...llm import Provider

_VERDICTS = {"short_of_convergence": "too little calls for it"}
_MISSES = 8  # rules that did not match; --json has them all


@click.command("explain")
@click.argument("facts", nargs=-1, metavar="[FILE] [FACT=VALUE]...")
@options.rules
@click.option("--why-not", metavar="NAME", help="Say what stands in the way of this behaviour, or this rule.")
@click.option("--conversation", "file", metavar="FILE", help="Explain a turn of this.")
@click.option("--turn", type=click.IntRange(min=1), metavar="N", help="Which turn.  [default: the last]")
@click.option("--id", metavar="ID", help="Which conversation, if the file holds several.")
@options.facilitators
@click.option("--fact", "named", multiple=True, metavar="FACT=VALUE", help="The same as FACT=VALUE alone.")
@options.strategy
@options.engine
@options.reader
@options.as_json
@model_options.for_a_reader
def command(
    facts: tuple[str, ...],
    rules: str,
    why_not: str | None,
    file: str | None,
    turn: int | None,
    id: str | None,
    facilitators: tuple[str, ...],
    named: tuple[str, ...],
    strategy: Any,
    engine: str | None,
    reader: Any,
    as_json: bool,
    provider: Provider | None,
) -> None:
    """Show what the rules make of a state or a turn, and why.

    \b
    confidence explain phase=deepening evidence=contradictory
    confidence explain progress=stalled:3             stalled for three turns
    confidence explain progress=steady,stalled        steady the turn before
    confidence explain said=frustrated,asks+frustrated  a cue the turn before, and two now
    confidence explain progress=looping delivered=pause,none --why-not pause
    confidence explain chat.txt --turn 4 tier=paid --rules my-rules.yaml --why-not paid-and-stuck
    """
    if file is None and (file := next(filter(_is_a_file, facts), None)):
        facts = tuple(word for word in facts if word != file)
    if stray := next((word for word in facts if "=" not in word), None):
        raise InputError(
            f"'{clipped(stray)}' is not FACT=VALUE, as in progress=stalled. "
            "Name a rule file with --rules FILE, and put what was said in a file, as `Customer: ...`"
        )
    given = from_words((*facts, *named))
    selector, evaluator = Strategy(with_provider(strategy, provider)), Evaluator(loader.load(rules), engine)
    note_warnings(evaluator.rules.warnings)
    if file and (assessed := [name for name in given if _is_built_in(name, evaluator.rules)]):
        raise click.UsageError(f"A conversation gives {listed(assessed)} itself. Add only facts of your own.")
    if not file and (turn or id or facilitators or reader != "text"):
        raise click.UsageError(
            "--turn, --id, --facilitator and --reader go with a conversation's FILE. As a fact, write turn=3."
        )
    if file:
        from ...readers.registry import make_reader  # a typed state starts sooner without

        reader = make_reader(model_options.reader_with(reader, provider))
        said, inputs, decision = _turn_of(evaluator, selector, reader, file, facilitators, given, id, turn)
    with options.looking_up_names():
        if not file:
            inputs = typed_input(read_state(given, evaluator.rules), evaluator.rules)
            decision = decide(inputs, evaluator, selector)
        explained = explain.explain_decision(inputs, decision, evaluator.rules, why_not)
    if as_json:
        print_json(explained if file else explain.of_a_state(explained))
        return
    if file:
        heading(f"{decision.conversation_id}, turn {decision.turn}, by {evaluator.rules.title}")
        paragraph(f'"{clipped(said, 300)}"')
        paragraph(typed_out({fact: inputs.state.values[fact] for fact in ASSESSED}))
        if heard := explain.heard_in_words(inputs, evaluator.rules, reader):
            paragraph(f"Heard: {heard}")
        for cue, miss in explained["nearly_heard"].items():
            paragraph(f"Nearly heard: {explain.nearly_heard_in_words(cue, miss)}")
        if any(normalise_name(cue) in evaluator.rules.cues for cue in explained["nearly_heard"]):
            paragraph(explain.TEACHING)
        say()
    companion = f", with {decision.companion}" if decision.companion else ""
    heading(f"{decision.behaviour}{companion} ({decision.basis})")
    paragraph(f"Why: {decision.reason}")
    if why_not is None:
        _show(decision, evaluator.rules)
    elif "rule" in explained["why_not"]:
        _show_rule(explained["why_not"])
    else:
        _show_why_not(explained["why_not"])
    for warning in decision.warnings:
        note(f"warning: {warning}")


def _is_a_file(word: str) -> bool:
    """A name with a dot or a slash is taken for one even if it is missing, so that the error says that."""
    return "=" not in word and (os.path.isfile(word) or not set("./").isdisjoint(word))  # noqa: PTH113


def _is_built_in(name: str, rules: RuleSet) -> bool:
    known = rules.fact_names.get(normalise_name(name))
    return normalise_name(name) == "delivered" or (known is not None and known not in rules.host_facts)


def _turn_of(
    evaluator: Evaluator,
    selector: Strategy,
    reader: Any,
    file: str,
    facilitators: tuple[str, ...],
    facts: Mapping[str, str],
    id: str | None,
    number: int | None,
) -> tuple[str, DecisionInput, Decision]:
    from ...messages.transcript import turns_in
    from ...runtime.policy import Policy  # a typed state needs none of this, and starts sooner without
    from ...runtime.session import replay
    from ..inputs import Conversations

    conversations = Conversations(file, facilitators, facts)
    found = list(islice(conversations.only(id) if id else conversations, 1 if id else 2))
    if not found:
        raise InputError("there is no usable conversation in it", file=conversations.name)
    if len(found) > 1:
        cause = f"it holds several conversations. Name one, as in --id {found[0].id}"
        raise InputError(cause, file=conversations.name)
    turns = turns_in(found[0].steps)
    if (number := number or turns) > turns:
        cause = f"there is no turn {number}: the conversation has {counted(turns, 'turn')}"
        raise InputError(cause, file=conversations.name)
    turn, inputs, decision = next(
        islice(replay(found[0], Policy(evaluator, selector, reader)), number - 1, None)
    )
    return turn.answer or turn.question or "", inputs, decision


def _show_rule(why_not: Mapping[str, Any]) -> None:
    rule = why_not["rule"]
    heading(f"\nThe rule {rule['id']} {'did not match' if rule['failed'] else 'matched'}")
    for failure in rule["failed"]:
        paragraph(f"It {explain.unmet_in_words([failure])}.")
    if rule["failed"]:
        return
    paragraph(f"When: {rule['when']}")
    if rule["forbids"]:
        paragraph(f"It forbids {listed(rule['forbids'])}.")
    if rule["presses"] or rule["supports"]:
        _show_why_not({**why_not} | {"unmatched": []})


def _show_why_not(why_not: Mapping[str, Any]) -> None:
    name = why_not["behaviour"]
    if not why_not["reasons"]:
        say(f"\n{name} is the behaviour that was selected.")
        return
    heading(f"\nWhy not {name}: {_VERDICTS.get(why_not['verdict'], why_not['verdict'])}")
    for reason in why_not["reasons"]:
        paragraph(reason["text"])
    if misses := why_not["unmatched"]:
        heading(f"\nRules for {name} that did not match")
    for rule in misses[:_MISSES]:
        failed = explain.unmet_in_words(rule["failed"])
        paragraph(f"{rule['id']} ({'pattern' if name in rule['presses'] else 'vote'}): {failed}")
    if misses[_MISSES:]:
        paragraph(f"and {len(misses) - _MISSES:,} more, which --json lists")
    heading("\nThe smallest change")
    change = why_not["smallest_change"]
    paragraph(change["text"])
    if change["facts"]:
        say(f"  {typed_out(change['facts'])}")


def _show(decision: Decision, rules: RuleSet) -> None:
    readiness = decision.readiness
    eligible = readiness.eligible
    paragraph(f"Guidance: {decision.guidance}")
    if decision.action != "continue":
        paragraph(f"Action: {decision.action}")
    heading("\nPressed for")
    for pressure in readiness.pressed_for:
        grounds = "pattern" if pressure.basis == "pattern" else f"{listed(pressure.dimensions)} agree"
        blocked = "" if pressure.behaviour in eligible else ", not eligible"
        ids = ", ".join(pressure.rules)
        paragraph(f"{pressure.behaviour}: {grounds}, strength {pressure.strength:g}{blocked} [{ids}]")
    if not readiness.pressed_for:
        paragraph("nothing")
    if readiness.supported:
        heading("\nVoted for, but by too few dimensions")
        for support in readiness.supported:
            voices = listed(support.dimensions) or "no dimension"
            paragraph(
                f"{support.behaviour}: {voices}, strength {support.strength:g} [{', '.join(support.rules)}]"
            )
    heading("\nInappropriate")
    for veto in readiness.inappropriate:
        paragraph(f"{veto.behaviour}: {obstacle(veto.behaviour, readiness, rules)}")
    if not readiness.inappropriate:
        paragraph("nothing")
    heading("\nAvailable")
    absent = [name for name in rules.behaviours if name not in readiness.available]
    paragraph(f"all but {listed(absent)}" if absent else "all")
    heading("\nStable")
    paragraph(listed(readiness.stable))
