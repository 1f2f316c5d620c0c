"""`confidence check`."""

from __future__ import annotations

import shlex
from pathlib import Path

import click

from ...authoring.check import Checked, check
from ...errors import RuleError
from ...support.wording import counted, listed
from .. import options
from ..output import FAULTS, heading, paragraph, print_json, say, share

_BAR = 40  # characters for the largest share


@click.command("check")
@click.argument("rules", metavar="RULES")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@options.as_json
def command(rules: str, strict: bool, as_json: bool) -> int:
    """Find every mistake in a rule file, and show which behaviours its rules can select.

    RULES is a rule file or a bundled pack. Files of cases and experiments are checked too.
    """
    checked = check(rules)
    if checked.rules is None:
        checked = _of_another_kind(rules) or checked
        if checked.problems and not checked.problems[0].line and checked.problems[0].code == "unreadable":
            raise RuleError(checked.problems)
    errors, warnings = checked.count("error"), checked.count("warning")
    if as_json:
        print_json(checked.to_dict())
    else:
        for problem in checked.problems:
            say(f"{problem}\n")
        found = [counted(n, noun) for n, noun in ((errors, "error"), (warnings, "warning")) if n]
        size = f" ({counted(len(checked.rules.rules), 'rule')})" if checked.rules else ""
        heading(f"{rules}{size}: {' and '.join(found) or 'no problems'}.")
        if checked.rules and checked.rules.replaced:
            ids = listed(checked.rules.replaced)
            paragraph(f"In place of the inherited rule with the same id: {ids}.", indent=0)
        _show_shares(checked, rules)
    return FAULTS if errors or (strict and warnings) else 0


def _of_another_kind(file: str) -> Checked | None:
    from ...authoring.testing import loader as cases
    from ...experiments.loading import loader as experiments

    if experiments.is_experiment(file):
        return Checked(None, experiments.check(file))
    if ".cases." not in Path(file).name:
        return None
    try:
        cases.load(Path(file))
    except RuleError as error:
        return Checked(None, list(error.problems))
    return Checked(None, [])


def _show_shares(checked: Checked, rules: str) -> None:
    if not checked.selected:
        return
    states = f"the {checked.states:,} states"
    if checked.sampled:
        states = f"{checked.counted:,} states sampled at random, since there are too many to count"
    say()
    paragraph(f"Shares of combinations of facts, not of chats: what is selected in {states}.", indent=0)
    width, most = max(map(len, checked.selected)), max(checked.selected.values())
    for name, count in checked.selected.items():
        bar = "#" * round(_BAR * count / most)
        say(f"  {name:<{width}}  {share(count, checked.counted):>6}  {bar}".rstrip())
    say("Each state counts once, though most never happen. To see how often in real chats:")
    say(f"  confidence scan CHATS --rules {shlex.quote(rules)}")
