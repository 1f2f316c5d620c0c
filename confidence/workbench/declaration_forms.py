"""Forms for all that a rule file declares beside its rules: behaviours, cues, facts, tools and thresholds.

The page draws each from its list of controls, and knows nothing of what they mean.
"""

from __future__ import annotations

from dataclasses import asdict, dataclass, fields
from typing import Any, Literal, get_args

from pydantic import TypeAdapter

from ..authoring.editing import RuleFile, condition_data
from ..domain.decision import Action
from ..domain.declarations import SPEAKERS
from ..domain.thresholds import Thresholds
from ..domain.vocabulary import CUES, DIMENSIONS, ITEM_KINDS
from ..errors import InputError
from ..rulebase import export
from ..rulebase.conditions import ALWAYS, in_words
from ..rulebase.model import RuleSet
from ..support.wording import normalise_name
from . import forms

Section = Literal["behaviours", "cues", "facts", "tools", "thresholds"]
_GROUPS = TypeAdapter(forms.Groups)


@dataclass(frozen=True, slots=True)
class Control:
    key: str
    label: str
    kind: Literal["text", "lines", "several", "one", "number", "tick", "conditions"]
    hint: str = ""
    options: tuple[str, ...] = ()  # of `one`, the first is what the file means by leaving it out

    @property
    def blank(self) -> Any:
        lists: dict[str, Any] = {"lines": [], "several": [], "conditions": []}
        return {"text": "", "tick": False, "one": next(iter(self.options), ""), **lists}.get(self.kind)


_KINDS = {"one of a list": None, "yes or no": "boolean", "a whole number": "integer", "a number": "number"}
_CONTROLS: dict[str, tuple[Control, ...]] = {
    "behaviours": (
        Control("guidance", "Guidance", "text", "What the facilitator is told to do."),
        Control(
            "say", "Lines to say", "lines", "Ready words for the user, one to a line. They may hold {about}."
        ),
        Control(
            "about", "Its subject", "several", "What is put in place of {about}, in those lines.", ITEM_KINDS
        ),
        Control(
            "phases",
            "Only in these phases",
            "several",
            "Choose none, and it may be used in any.",
            DIMENSIONS["phase"],
        ),
        Control("requires", "Never unless", "conditions"),
        Control("cooldown", "Turns before it is used again", "number"),
        Control(
            "min_dimensions", "Dimensions that must agree", "number", "For votes to select it. Usually 2."
        ),
        Control("action", "Afterwards", "one", "What your own system should then do.", get_args(Action)),
        Control("stable", "It may be used when nothing calls for stepping in", "tick"),
    ),
    "cues": (
        Control("phrases", "Phrases", "lines", "One to a line. Whole words, in any case or language."),
        Control(
            "examples", "Examples", "lines", "Messages that are this cue. What is like them is heard too."
        ),
        Control("not_examples", "Not examples", "lines", "Messages that look like it, but are not."),
        Control("from", "Said by", "one", options=SPEAKERS),
    ),
    "facts": (
        Control("kind", "It is", "one", options=tuple(_KINDS)),
        Control("values", "Its values", "lines", "One to a line. Only for one of a list."),
        Control("one_turn", "It lasts only for the turn that gives it", "tick"),
    ),
    "tools": (
        Control("waits", "It waits for something, so calling it again is never a loop", "tick"),
        Control("changes_state", "It changes things, so other calls may then give new results", "tick"),
        Control(
            "ignore_arguments", "Arguments to ignore", "lines", "Calls that differ only in these are alike."
        ),
    ),
}


def controls(section: Section, name: str) -> tuple[Control, ...]:
    if section != "thresholds":
        return _CONTROLS[section]
    if name not in DIMENSIONS:
        raise InputError(f"there is no dimension '{name}'")
    return tuple(
        Control(each.name, each.name.replace("_", " ").capitalize(), "number", _threshold_hint(each))
        for each in fields(getattr(Thresholds(), name))
    )


def _threshold_hint(setting: Any) -> str:
    about = setting.metadata
    return f"{about['meaning']} From {about['least']:g} to {about['most']:g}; usually {setting.default:g}."


def _declared(file: RuleFile, section: Section) -> dict[str, Any]:
    """Each entry as a file would give it."""
    rules = file.rules
    if section == "cues":
        return {name: file.own_cue(name) for name in (*[cue.name for cue in rules.cues.values()], *CUES)}
    if section == "thresholds":
        return export.thresholds_data(rules.thresholds, every=True)
    found = export.meaning(rules).get(section, {})
    for name, behaviour in rules.behaviours.items() if section == "behaviours" else ():
        if behaviour.requires != ALWAYS:
            found[name]["requires"] = condition_data(behaviour.requires)
    return dict(found)


def _values(rules: RuleSet, section: Section, name: str, data: Any) -> dict[str, Any]:
    if section == "facts":
        fact = rules.host_facts[name]
        kind = next(
            words for words, kind in _KINDS.items() if kind == (None if fact.kind == "choice" else fact.kind)
        )
        return {
            "kind": kind,
            "values": list(fact.values) if fact.kind == "choice" else [],
            "one_turn": fact.one_turn,
        }
    values = {}
    for control in controls(section, name):
        value = data.get(control.key, control.blank)
        if control.kind == "conditions":
            value = (
                _GROUPS.dump_python(groups)
                if (groups := forms.groups_of(rules.behaviours[name].requires))
                else groups
            )
        elif control.kind in ("lines", "several") and not isinstance(value, list):
            value = [value]
        values[control.key] = value
    return values


def _written(control: Control, value: Any, rules: RuleSet) -> Any:
    if control.kind == "conditions":
        return condition_data(forms.condition_of(_GROUPS.validate_python(value), rules)) if value else None
    if control.kind == "lines":
        return list(dict.fromkeys(filter(None, [str(line).strip() for line in value]))) or None
    value = value.strip() if isinstance(value, str) else value
    return value if value != control.blank or control.kind == "one" else None


def _fact_data(values: dict[str, Any], rules: RuleSet) -> Any:
    lines = list(filter(None, values["values"]))
    choices = str(lines[0]).split(",") if len(lines) == 1 else lines  # one value alone would be no choice
    kind = _KINDS.get(values["kind"]) or _written(_CONTROLS["facts"][1], choices, rules)
    if not kind:
        raise InputError("give at least one, each on a line of its own", ("values",))
    return {"type": kind, "lasts": "turn"} if values["one_turn"] else kind


def listing(file: RuleFile) -> dict[str, Any]:
    rules, sections = file.rules, {}
    for section in get_args(Section):
        own = set(map(normalise_name, [*file.document.keys((section,)), *file.document.words((section,))]))
        entries = [
            {
                "name": name,
                "own": normalise_name(name) in own,
                "values": _values(rules, section, name, data),
                "controls": list(map(asdict, controls(section, name))),
                "requires": in_words(rules.behaviours[name].requires)
                if section == "behaviours" and "requires" in data
                else "",
            }
            for name, data in _declared(file, section).items()
        ]
        blank = _CONTROLS.get(section, ())
        new = {
            "name": "",
            "values": {each.key: each.blank for each in blank},
            "controls": list(map(asdict, blank)),
        }
        sections[section] = {"entries": entries, "new": new if blank else None}
    return sections


def put(
    file: RuleFile,
    section: Section,
    name: str,
    before: dict[str, Any] | None,
    after: dict[str, Any],
    *,
    insist: bool,
) -> RuleFile:
    """`before` is the form as it was opened, or None for a new entry."""
    name, rules = name.strip(), file.rules
    known, declared = {each.key: each for each in controls(section, name)}, _declared(file, section)
    labels = {key: each.label for key, each in known.items()} | {"name": "Name"}
    with forms.in_the_forms_words(labels, section, name):
        if after.keys() != known.keys():
            raise InputError("this form is out of date. Cancel it, and open it again")
        if not name or (before is None and normalise_name(name) in map(normalise_name, declared)):
            raise InputError(f"there is one called '{name}' already" if name else "it needs one", ("name",))
        old = declared.get(name)
        now = (
            {key: each.blank for key, each in known.items()}
            if old is None
            else _values(rules, section, name, old)
        )
        wanted = (
            after
            if before is None or old is None
            else forms.joined_edits(before, after, now, labels, insist=insist)
        )
        if section == "facts":
            return file.put_entry(section, name, old, _fact_data(wanted, rules))
        changed = {
            key: _written(known[key], value, rules) for key, value in wanted.items() if value != now[key]
        }
        if section == "behaviours" and not (wanted["guidance"] or "").strip():
            raise InputError("say what the facilitator should do", ("guidance",))
        return file.put_entry(section, name, old or {}, (old or {}) | changed)
