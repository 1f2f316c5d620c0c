"""Rules as the page's forms show them, and the edits to a rule file that those forms ask for.

A form holds groups of conditions: all the groups must hold, and one condition of each. A rule that is nested
deeper is shown in words, and only its conditions have to be edited as YAML.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..authoring.editing import EditRefused, RuleFile, rule_places
from ..errors import InputError, RuleError
from ..rulebase.conditions import ALWAYS, All, AnyOf, Condition, Test, in_words, joined, ordered
from ..rulebase.loading import loader
from ..rulebase.loading.condition_parser import heard
from ..rulebase.model import Rule, RuleSet
from ..rulebase.state import Count, Heard, Previous, Run, Value
from ..support.wording import listed, normalise_name
from .draft import Conflict

_LABELS = {
    "id": "Name",
    "when": "When",
    **dict.fromkeys(("presses", "supports", "forbids"), "Then"),
    "companion": "Companion",
    "weight": "Weight",
    "because": "Because",
    "single_signal": "It may press on one dimension alone",
}
_NUMBERS = ("for_turns", "at_least", "at_most", "within_turns")
# The loader's own words for these are about YAML.
_REWORDED = {
    "single-signal": "one dimension alone is a brittle reason to press. Add a second condition, choose "
    f'"support (a vote)", or tick "{_LABELS["single_signal"]}"',
    "no-fallback": "a turn might be left with no behaviour. Keep one that may be used when nothing calls for "
    "stepping in, and that nothing rules out",
    "stray-companion": "choose a behaviour other than the one that is pressed for",
}


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class ConditionForm(Form):
    fact: str
    values: list[str | int | float] = []
    negated: bool = False
    was: bool = False
    for_turns: int | None = None
    at_least: int | float | None = None
    at_most: int | float | None = None
    within_turns: int | None = None


Groups = list[Annotated[list[ConditionForm], Field(min_length=1)]]


class RuleForm(Form):
    id: str = Field(min_length=1)
    when: Groups | None = None  # None leaves it as it is
    presses: list[str] = []
    supports: list[str] = []
    forbids: list[str] = []
    companion: str | None = None
    weight: float = Field(1, gt=0)
    because: str = ""
    single_signal: bool = False


def table(file: RuleFile) -> dict[str, Any]:
    """Every rule, the disabled ones too, with what the drop-downs offer."""
    rules, document = file.rules, file.document
    everything = _loaded_without(file, "disable") or rules
    inherited = _loaded_without(file, "disable", "rules")
    lines = {id: document.node(("rules", at)).start_mark.line + 1 for id, at in rule_places(document).items()}
    return {
        "rules": [
            {
                "form": form_of(rule).model_dump(),
                "words": in_words(rule.when),
                "line": lines.get(normalise_name(rule.id)),
                "file": Path(rule.place.source.name).name if rule.place else "",
                "disabled": rule.id not in rules.by_id,
                # It keeps its place in the table when it is changed, so that no row moves under the pointer.
                "inherited": form_of(inherited.by_id[rule.id]).model_dump()
                if inherited and rule.id in inherited.by_id
                else None,
            }
            for rule in everything.rules
        ],
        "behaviours": list(rules.behaviours),
        "cues": {
            name: cue.speaker if (cue := rules.cues.get(key)) else "user"
            for key, name in rules.cue_names.items()
        },
        "facts": {
            name: {
                "kind": fact.kind,
                "values": list(fact.values),
                "has_past": rules.has_past(name),
                "own": name in rules.host_facts,
            }
            for name, fact in rules.facts.items()
        },
    }


def _loaded_without(file: RuleFile, *keys: str) -> RuleSet | None:
    """None if it then has errors: a disabled rule is never checked, so it may be a broken one."""
    document = file.document
    with suppress(RuleError, StopIteration, yaml.YAMLError):
        for key in keys:
            document = document.remove((key,))
        return file.rules if document is file.document else loader.load_text(document.text, file.path)
    return None


def groups_of(condition: Condition) -> Groups | None:
    """None if it is nested too deeply."""
    parts = condition.parts if isinstance(condition, All) else (condition,)
    groups = [part.parts if isinstance(part, AnyOf) else (part,) for part in parts]
    forms = [[_condition_form(each) for each in group if isinstance(each, Test)] for group in groups]
    return forms if sum(map(len, forms)) == sum(map(len, groups)) else None


def form_of(rule: Rule) -> RuleForm:
    return RuleForm(
        id=rule.id,
        when=groups_of(rule.when),
        presses=list(rule.presses),
        supports=list(rule.supports),
        forbids=list(rule.forbids),
        companion=rule.companion,
        weight=rule.weight,
        because=rule.because,
        single_signal=rule.single_signal,
    )


def _condition_form(test: Test) -> ConditionForm:
    quantity = test.quantity
    form = ConditionForm(fact=quantity.fact, values=ordered(test.values), negated=test.negated)
    if isinstance(quantity, Run):
        form.values, form.for_turns = ordered(quantity.values), int(test.least or 1)
        form.at_least, form.at_most = quantity.least, quantity.most
        return form
    if isinstance(quantity, Count):
        form.values, form.within_turns = ordered(quantity.behaviours), quantity.within
    if isinstance(quantity, Heard):
        form.values = ordered(quantity.cues)
        if test.is_heard_now:
            return form
        form.within_turns = quantity.within
    form.was, form.at_least, form.at_most = isinstance(quantity, Previous), test.least, test.most
    return form


def _test(form: ConditionForm, rules: RuleSet) -> Condition:
    words, bounded = frozenset(map(str, form.values)), form.at_least is not None or form.at_most is not None
    if not words and (form.fact == "delivered" or not bounded):
        raise InputError(f"the condition on {form.fact.replace('_', ' ')} needs a value", ("when",))
    if form.fact == "delivered":
        least = form.at_least if bounded else 1
        return Test(Count(words, form.within_turns), least=least, most=form.at_most, negated=form.negated)
    if form.fact in rules.facts and rules.facts[form.fact].kind == "several":
        least, within = (form.at_least, form.within_turns) if bounded else (1, form.within_turns or 1)
        return heard(
            form.fact, tuple(map(str, form.values)), within, least, form.at_most, negated=form.negated
        )
    values, least, most = frozenset(() if bounded else form.values), form.at_least, form.at_most
    if form.for_turns is not None and form.for_turns != 1 and not form.was:
        numeric = form.fact in rules.facts and rules.facts[form.fact].numeric
        return Test(Run(form.fact, values, least, most, numeric), least=form.for_turns, negated=form.negated)
    return Test((Previous if form.was else Value)(form.fact), values, least, most, form.negated)


def condition_of(groups: Groups, rules: RuleSet) -> Condition:
    return joined(All, [joined(AnyOf, [_test(each, rules) for each in group]) for group in groups])


def rule_of(form: RuleForm, when: Condition, rules: RuleSet) -> Rule:
    when = when if form.when is None else condition_of(form.when, rules)
    if not (form.presses or form.supports or form.forbids):
        raise InputError("choose at least one behaviour to press for, support or forbid", ("presses",))
    effects = (tuple(form.supports), tuple(form.presses), tuple(form.forbids))
    said = form.because.strip()
    return Rule(form.id.strip(), when, *effects, form.companion, form.weight, said, form.single_signal)


def put(
    file: RuleFile, before: dict[str, Any] | None, after: dict[str, Any], *, insist: bool = False
) -> RuleFile:
    """`before` is the form as it was opened, or None for a new rule."""
    with in_the_forms_words(_LABELS, "rules"):
        form = RuleForm.model_validate(after)
        if before is None:
            return file.put_rule(rule_of(form, ALWAYS, file.rules))
        opened = RuleForm.model_validate(before)
        if (old := file.rules.by_id.get(opened.id)) is None:
            if not insist:
                raise Conflict("this rule has meanwhile been removed, renamed or disabled")
            return put(
                file.switch_rule(opened.id, on=True),
                before if opened.id in file.document.words(("disable",)) else None,
                after,
            )
        was, mine, now = (each.model_dump() for each in (opened, form, form_of(old)))
        form = RuleForm.model_validate(joined_edits(was, mine, now, _LABELS, insist=insist))
        if form.when == groups_of(old.when):
            form.when = None
        return file.put_rule(rule_of(form, old.when, file.rules), old.id)


def joined_edits(
    before: dict[str, Any],
    after: dict[str, Any],
    now: dict[str, Any],
    labels: Mapping[str, str],
    *,
    insist: bool,
) -> dict[str, Any]:
    """What was changed in a form, on top of whatever was changed elsewhere while it was open."""
    mine = {key: value for key, value in after.items() if value != before.get(key)}
    clashes = [f'"{labels[key]}"' for key, value in mine.items() if now[key] not in (before.get(key), value)]
    if clashes and not insist:
        raise Conflict(f"{listed(dict.fromkeys(clashes))} has also been changed in another tab, or on disk")
    return now | mine


@contextmanager
def in_the_forms_words(labels: Mapping[str, str], *subject: str) -> Iterator[None]:
    """Errors name the control that is at fault, where they would name a key of the file.

    `subject` is the keys under which the form's own part of the file is.
    """

    def worded(path: Iterable[object], message: str) -> str:
        label = next((labels[key] for key in path if isinstance(key, str) and key in labels), None)
        message = re.sub(r"'(\w+)'", lambda key: "it" if key[1] in (*labels, *_NUMBERS) else key[0], message)
        return f"{label}: {message}" if label else message

    try:
        yield
    except Conflict:
        raise
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(worded((*fault["loc"], "requires"), fault["msg"].replace("Input", "it"))) from None
    except InputError as error:
        raise InputError(worded((*error.path, *["requires"] * ("when" in error.path)), error.cause)) from None
    except EditRefused as error:
        lines = []
        for problem, path in zip(error.problems, error.paths, strict=True):
            message = _REWORDED.get(problem.code) or problem.message
            if not (subject and all(map(_same_key, path, subject))) and problem.code not in _REWORDED:
                lines.append(f"something else depends on it, on line {problem.line} of the YAML: {message}")
            else:
                lines.append(worded((*path[2:], "name"), message))
        raise InputError("\n".join(dict.fromkeys(lines))) from None


def _same_key(one: object, other: str) -> bool:
    return normalise_name(str(one)) == normalise_name(other)
