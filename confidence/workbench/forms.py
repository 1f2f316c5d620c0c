"""Rules as the page's forms show them, and the edits to a rule file that those forms ask for.

A form holds groups of conditions: all the groups must hold, and one condition of each. A rule that is nested
deeper is shown in words, and only its conditions have to be edited as YAML.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import BaseModel, ConfigDict, Field

from ..errors import InputError, RuleError
from ..rulebase import export
from ..rulebase.conditions import ALWAYS, All, AnyOf, Condition, Test, in_words, joined, ordered
from ..rulebase.loading import loader
from ..rulebase.loading.condition_parser import heard
from ..rulebase.model import Rule, RuleSet
from ..rulebase.state import Count, Heard, Previous, Run, Value
from ..support.wording import normalise_name
from .yaml_edit import Document

_CANNOT_EDIT = "this part of the file shares its text with another, so a form cannot change it. Edit the YAML"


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


class RuleForm(Form):
    id: str = Field(min_length=1)
    when: list[Annotated[list[ConditionForm], Field(min_length=1)]] | None = None  # None leaves it as it is
    presses: list[str] = []
    supports: list[str] = []
    forbids: list[str] = []
    companion: str | None = None
    weight: float = Field(1, gt=0)
    because: str = ""
    single_signal: bool = False


def table(text: str, rules: RuleSet, path: Path) -> dict[str, Any]:
    """Every rule, the disabled ones too, with what the drop-downs offer."""
    document = Document(text)
    here = {normalise_name(id): member.start_mark.line + 1 for id, member in _rules_in(document)}
    everything = rules
    if document.members("disable"):
        with suppress(RuleError):  # a disabled rule is never checked, so it may be a broken one
            everything = loader.load_text(document.set(document.top, "disable", None).text, path)
    facts = {name: {"kind": fact.kind, "values": list(fact.values)} for name, fact in rules.facts.items()}
    return {
        "rules": [
            _form_of(rule).model_dump()
            | {
                "words": in_words(rule.when),
                "line": here.get(normalise_name(rule.id)),
                "file": Path(rule.place.source.name).name if rule.place else "",
                "disabled": rule.id not in rules.by_id,
            }
            for rule in everything.rules
        ],
        "behaviours": list(rules.behaviours),
        "facts": {
            name: fact | {"has_past": rules.has_past(name), "own": name in rules.host_facts}
            for name, fact in facts.items()
        },
    }


def _rules_in(document: Document) -> list[tuple[str, yaml.Node]]:
    found = [(document.find(member, "id"), member) for member in document.members("rules")]
    return [(str(pair[1].value).strip(), member) for pair, member in found if pair]


def _form_of(rule: Rule) -> RuleForm:
    parts = rule.when.parts if isinstance(rule.when, All) else (rule.when,)
    groups = [part.parts if isinstance(part, AnyOf) else (part,) for part in parts]
    forms = [[_condition_form(each) for each in group if isinstance(each, Test)] for group in groups]
    return RuleForm(
        id=rule.id,
        when=forms if sum(map(len, forms)) == sum(map(len, groups)) else None,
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
        raise InputError(f"the condition on {form.fact} needs a value")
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


def _rule(form: RuleForm, when: Condition, rules: RuleSet) -> Rule:
    if form.when is not None:
        when = joined(All, [joined(AnyOf, [_test(each, rules) for each in group]) for group in form.when])
    if not (form.presses or form.supports or form.forbids):
        raise InputError("choose at least one behaviour for the rule to press, support or forbid")
    effects = (tuple(form.supports), tuple(form.presses), tuple(form.forbids))
    said = form.because.strip()
    return Rule(form.id.strip(), when, *effects, form.companion, form.weight, said, form.single_signal)


def put(text: str, path: Path, form: RuleForm, replacing: str | None) -> str:
    """Adds a rule, or changes one. An inherited rule is changed by writing it out in this file."""
    rules, document = loader.load_text(text, path), Document(text)
    old = rules.by_id.get(replacing or "")
    if replacing and old is None:
        raise InputError(f"there is no rule '{replacing}' in force")
    new = _rule(form, old.when if old else ALWAYS, rules)
    taken = {
        normalise_name(id)
        for id in (*rules.by_id, *[str(each.value) for each in document.members("disable")])
    }
    if normalise_name(new.id) in taken - {normalise_name(replacing or "")}:
        raise InputError(f"another rule is called '{new.id}'")
    own = [
        at
        for at, (id, _) in enumerate(_rules_in(document))
        if old and normalise_name(id) == normalise_name(old.id)
    ]
    if old and not own and normalise_name(old.id) != normalise_name(new.id):
        raise InputError("an inherited rule keeps its name. Disable it and add another")

    def change(document: Document) -> Document:
        if old is None or not own:
            return document.append("rules", export.rule_data(new))
        was, now = export.rule_data(old, canonical=True), export.rule_data(new, canonical=True)
        for key in [key for key in now | was if was.get(key) != now.get(key)]:
            document = document.set(_rules_in(document)[own[0]][1], key, export.rule_data(new).get(key))
        return document

    if old and export.rule_data(old, canonical=True) == export.rule_data(new, canonical=True):
        return text
    return _verified_edit(change, document, rules, path, {new.id, replacing or new.id})


def remove(text: str, path: Path, id: str) -> str:
    """Takes a rule out of this file. If it replaced an inherited one, that comes back."""
    rules, document = loader.load_text(text, path), Document(text)
    member = next(
        (member for each, member in _rules_in(document) if normalise_name(each) == normalise_name(id)), None
    )
    if member is None:
        raise InputError(f"'{id}' is not in this file")
    return _verified_edit(lambda document: document.drop("rules", member), document, rules, path, {id})


def switch(text: str, path: Path, id: str, *, on: bool) -> str:
    """Adds a rule to `disable`, or takes it off."""
    rules, document = loader.load_text(text, path), Document(text)
    ids = [
        str(each.value)
        for each in document.members("disable")
        if normalise_name(str(each.value)) != normalise_name(id)
    ]
    ids += [] if on else [id]
    return _verified_edit(
        lambda each: each.set(each.top, "disable", ids or None), document, rules, path, {id}
    )


def _verified_edit(
    change: Callable[[Document], Document], document: Document, before: RuleSet, path: Path, ids: set[str]
) -> str:
    """An anchor or an alias can carry an edit to where it was not meant, so the result is compared."""
    try:
        text = change(document).text
    except (yaml.YAMLError, ValueError):
        raise InputError(_CANNOT_EDIT) from None
    try:
        after = loader.load_text(text, path)
    except RuleError as error:
        if any(problem.code in ("syntax", "duplicate-key") for problem in error.problems):
            raise InputError(_CANNOT_EDIT) from None
        raise
    meanings = [export.meaning(rules, canonical=True) for rules in (before, after)]
    for meaning in meanings:
        meaning["rules"] = [
            rule for rule in meaning["rules"] if normalise_name(rule["id"]) not in map(normalise_name, ids)
        ]
    if meanings[0] != meanings[1]:
        raise InputError(_CANNOT_EDIT)
    return text
