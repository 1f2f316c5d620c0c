"""Edits to the text of a rule file. Each changes what was asked and nothing else, or is refused."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from ..domain.vocabulary import CUES, DIMENSIONS
from ..errors import InputError, KeyPath, RuleError
from ..rulebase import export
from ..rulebase.conditions import Condition
from ..rulebase.loading import loader
from ..rulebase.loading.extends import CUE_LISTS
from ..rulebase.model import Rule, RuleSet
from ..support.wording import normalise_name
from ..support.yaml_edit import Document

_CANNOT_EDIT = (
    "this part of the file shares its text with another, so it has to be changed by hand. Edit the YAML"
)
_REPLACED = ("behaviours", "tools")  # sections in which a key takes the place of the inherited one
_CONDITIONS = ("when", "requires")
_EFFECTS = ("presses", "supports", "forbids")
_Change = Callable[[Document], Document]


class EditRefused(RuleError):
    """The edit would leave errors. `paths` says where in the file each of the `problems` is."""

    def __init__(self, error: RuleError, document: Document):
        super().__init__([problem for problem in error.problems if problem.severity == "error"])
        self.paths = [document.path_at(problem.line, problem.column) for problem in self.problems]


def rule_places(document: Document) -> dict[str, int]:
    """The position of each of the file's own rules, by its normalised id."""
    ids = [document.words(("rules", at, "id")) for at in range(len(document.members(("rules",))))]
    return {normalise_name(id[0]): at for at, id in enumerate(ids) if id}


def condition_data(condition: Condition) -> Any:
    """As a person would write it, with a choice of cues as one list."""
    data = export.condition_data(condition)
    choices = data.get("any", [])
    if choices and "said" not in data and all(isinstance(each.get("said"), str) for each in choices):
        data["said"] = [each["said"] for each in data.pop("any")]
    return data or "always"


class RuleFile:
    """Text that loads. Each edit gives a new one."""

    def __init__(self, text: str, path: Path, rules: RuleSet | None = None):
        self.text, self.path = text, path
        self.rules = rules or loader.load_text(text, path)
        self.document = Document(text)

    def put_rule(self, new: Rule, replacing: str | None = None) -> RuleFile:
        """Adds a rule, or changes one. An inherited rule is changed by writing it out in this file."""
        old = self.rules.by_id.get(replacing or "")
        if replacing and old is None:
            raise InputError(f"there is no rule '{replacing}' in force")
        if normalise_name(new.id) in self.taken_ids() - {normalise_name(replacing or "")}:
            raise InputError(f"another rule is called '{new.id}'", ("id",))
        at = rule_places(self.document).get(normalise_name(old.id)) if old else None
        if old and at is None and normalise_name(old.id) != normalise_name(new.id):
            raise InputError("an inherited rule keeps its name. Disable it and add another", ("id",))
        ids, now = (new.id, replacing or new.id), _rule_data(new)
        was, wanted = (export.rule_data(each, canonical=True) if each else {} for each in (old, new))
        if was == wanted:
            return self
        if old is None or at is None:
            return self._edited(lambda document: document.append(("rules",), now), "rules", ids)
        changed = {key: now.get(key) for key in wanted | was if wanted.get(key) != was.get(key)}

        def as_meant(rules: RuleSet) -> bool:
            return new.id in rules.by_id and export.rule_data(rules.by_id[new.id], canonical=True) == wanted

        return self._updated(("rules", at), _rule_data(old), changed, ids, as_meant)

    def remove_rule(self, id: str) -> RuleFile:
        """Takes a rule out of this file. If it replaced an inherited one, that comes back."""
        if (at := rule_places(self.document).get(normalise_name(id))) is None:
            raise InputError(f"'{id}' is not in this file")
        return self._edited(lambda document: document.remove(("rules", at)), "rules", [id])

    def switch_rule(self, id: str, *, on: bool) -> RuleFile:
        """Adds a rule to `disable`, or takes it off."""
        old = self.document.words(("disable",))
        others = [each for each in old if normalise_name(each) != normalise_name(id)]
        if on == (others == old):
            return self
        new = others if on else [*old, id]
        return self._edited(lambda document: document.update(("disable",), old, new or None), "rules", [id])

    def taken_ids(self) -> set[str]:
        return set(map(normalise_name, (*self.rules.by_id, *self.document.words(("disable",)))))

    def put_entry(self, section: str, name: str, old: Any, new: Any) -> RuleFile:
        """Declares or changes a behaviour, fact, cue, tool or group of thresholds.

        Of a mapping, only the keys that differ are written, so the others go on being inherited.
        """
        path = (section, name)
        document = self.document
        if (listed := document.words((section,))) and not document.keys((section,)):  # tools, by name alone
            document = document.set((section,), {each: {} for each in listed})
        if not (isinstance(old, dict) and isinstance(new, dict)):
            return self._edited(lambda _: document.update(path, old, new), section, [name])
        changed = {key: new.get(key) for key in new | old if new.get(key) != old.get(key)}

        def as_meant(rules: RuleSet) -> bool:
            if "requires" not in changed or name not in rules.behaviours:
                return True
            return bool(condition_data(rules.behaviours[name].requires) == (changed["requires"] or "always"))

        if not changed and name not in (*export.meaning(self.rules).get(section, {}), *CUES, *DIMENSIONS):
            return self._edited(lambda _: document.set(path, {}), section, [name])
        edited = RuleFile(document.text, self.path, self.rules)._updated(path, old, changed, [name], as_meant)
        for key in [key for key, value in changed.items() if value is None and section in _REPLACED]:
            if edited._declared(section, name).get(key):  # only an empty value takes away an inherited one
                edited = edited._edited(partial(Document.set, path=(*path, key), value=None), section, [name])
        return edited

    def _declared(self, section: str, name: str) -> dict[str, Any]:
        found = export.meaning(self.rules).get(section, {}).get(name)
        return found if isinstance(found, dict) else {}

    def remove_entry(self, section: str, name: str) -> RuleFile:
        old = self.document.words((section,))
        if name in old:
            new = [each for each in old if each != name]
            return self._edited(lambda each: each.update((section,), old, new or None), section, [name])
        only = len(self.document.keys((section,))) == 1 and self.document.node((section, name))
        return self._edited(
            lambda each: each.remove((section,) if only else (section, name)), section, [name]
        )

    def teach_cue(self, cue: str, text: str, *, is_one: bool, speaker: str = "user") -> RuleFile:
        """Makes words an example of a cue, or of what it is not, and no longer the other.

        A cue that is new is listened for in what `speaker` says.
        """
        key, other = ("examples", "not_examples") if is_one else ("not_examples", "examples")
        text = " ".join(text.split())
        old = self.own_cue(cue)
        new: dict[str, Any] = {
            key: list(dict.fromkeys([*old.get(key, ()), text])),
            other: [each for each in old.get(other, ()) if each != text] or None,
        }
        if speaker != "user" and normalise_name(cue) not in self.rules.cue_names:
            new["from"] = speaker
        return self.put_entry("cues", cue, old, old | new)

    def own_cue(self, cue: str) -> dict[str, Any]:
        """Only the lists of this file, since they are added to any that are inherited."""
        lists = {key: words for key in CUE_LISTS if (words := self.document.words(("cues", cue, key)))}
        return lists | {
            key: value for key, value in self._declared("cues", cue).items() if key not in CUE_LISTS
        }

    def _updated(
        self,
        path: KeyPath,
        old: dict[str, Any],
        changed: dict[str, Any],
        names: Iterable[str],
        as_meant: Callable[[RuleSet], bool],
    ) -> RuleFile:
        """A condition can be written in many ways. If a small edit misses the meaning, it is rewritten."""

        def change(document: Document, *, anew: bool = False) -> Document:
            had = dict(old)
            gone = [key for key in _EFFECTS if key in old and changed.get(key, old[key]) is None]
            come = [key for key in _EFFECTS if key in changed and key not in old]
            for was, now in zip(gone, come, strict=False):  # another effect takes the line of the old
                document, had[now] = document.rename((*path, was), now), had.pop(was)
            for key, value in sorted(changed.items(), key=lambda item: item[1] is None):
                at = (*path, key)
                if key not in _CONDITIONS or value is None:
                    document = document.update(at, had.get(key), value)
                elif anew:
                    document = document.set(at, value)
                else:
                    document = _update_condition(document, at, old.get(key), value)
            return document

        if changed.keys() & set(_CONDITIONS):
            with suppress(InputError, RuleError):
                if as_meant((edited := self._edited(change, str(path[0]), names)).rules):
                    return edited
        return self._edited(lambda document: change(document, anew=True), str(path[0]), names)

    def _edited(self, change: _Change, section: str, names: Iterable[str]) -> RuleFile:
        """An anchor or an alias can carry an edit to where it was not meant, so the result is compared."""
        try:
            document = change(self.document)
        except (yaml.YAMLError, ValueError):
            raise InputError(_CANNOT_EDIT) from None
        try:
            after = RuleFile(document.text, self.path)
        except RuleError as error:
            if any(problem.code in ("syntax", "duplicate-key") for problem in error.problems):
                raise InputError(_CANNOT_EDIT) from None
            raise EditRefused(error, document) from None
        edited = set(map(normalise_name, names))
        if _meaning_but(self.rules, section, edited) != _meaning_but(after.rules, section, edited):
            raise InputError(_CANNOT_EDIT)
        return after


def _rule_data(rule: Rule) -> dict[str, Any]:
    return export.rule_data(rule) | {"when": condition_data(rule.when)}


def _meaning_but(rules: RuleSet, section: str, names: set[str]) -> dict[str, Any]:
    meaning = export.meaning(rules, canonical=True)
    meaning["rules"] = {rule["id"]: rule for rule in meaning["rules"]}
    rest = {key: value for key, value in meaning.get(section, {}).items() if normalise_name(key) not in names}
    # A new fact may take a built-in one's name, which the rules that test that one are then written with.
    return {section: rest} if section == "facts" else meaning | {section: rest}


def _update_condition(document: Document, path: KeyPath, old: Any, new: Any) -> Document:
    """Finds each fact where the author put it: among the keys, in a list of conditions or under `all`."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return document.set(path, new)
    choices = new.get("any", []) if "any" not in old else []
    for fact in [fact for fact in old if fact not in new and {fact: old[fact]} in choices][:1]:
        if document.node((*path, fact)):  # it has been given alternatives, which take its line
            document = document.rename((*path, fact), "any").set((*path, "any"), choices)
            old = {key: each for key, each in old.items() if key != fact} | {"any": choices}
    for fact in new | old:
        was, now = old.get(fact), new.get(fact)
        lists = [
            each for each in (path, (*path, "all")) if isinstance(document.node(each), yaml.SequenceNode)
        ]
        groups = [path, *[(*each, at) for each in lists for at in range(len(document.members(each)))]]
        group = next((each for each in groups if document.node((*each, fact))), path)
        if was == now:
            continue
        at = (*group, fact)
        if isinstance(now, dict) and "is" in now and document.words(at):
            document = document.nest(at, "is")
        if was is None and group in lists:
            document = document.append(group, {fact: now})
        elif now is None and group != path and len(document.keys(group)) == 1:
            document = document.remove(group)
        elif now is not None and document.keys(at) and not isinstance(was, dict):
            document = document.update(at, {"is": was}, now if isinstance(now, dict) else {"is": now})
        else:
            document = document.update(at, was, now)
    return document
