"""The kinds of edit that can be suggested. Each can be tried on loaded rules, and written to their file."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from ...rulebase import export
from ...rulebase.conditions import ALWAYS, Condition
from ...rulebase.model import Behaviour, Rule, RuleSet
from ..editing import RuleFile

Kind = Literal["weight", "condition", "effect", "behaviour", "example", "rule", "veto"]
_OF_MEANING = ("condition", "effect")


@dataclass(frozen=True, slots=True)
class Example:
    cue: str
    text: str
    is_one: bool


@dataclass(frozen=True, slots=True)
class Edit:
    kind: Kind
    words: str
    result: Rule | Behaviour | Example
    conditions: int = 0  # how many it writes or changes
    memorises: bool = False
    unblocks: bool = False  # it lifts an obstacle, so a further edit may be built on it

    @property
    def adds_a_rule(self) -> bool:
        return self.kind in ("rule", "veto")

    @property
    def adds(self) -> bool:
        """A further example of a cue is no more a change to what exists than a further rule is."""
        return self.adds_a_rule or (isinstance(self.result, Example) and self.result.is_one)

    @property
    def reason_in_doubt(self) -> str:
        """The rule's `because`, if the edit may have made that untrue."""
        return self.result.because if isinstance(self.result, Rule) and self.kind in _OF_MEANING else ""

    def tried_on(self, rules: RuleSet) -> RuleSet:
        """An example shows only once words are read again, which takes the file."""
        new = self.result
        if isinstance(new, Behaviour):
            return replace(rules, behaviours={**rules.behaviours, new.name: new})
        if isinstance(new, Rule):
            return replace(rules, rules=(*[each for each in rules.rules if each.id != new.id], new))
        return rules

    def touches(self, rules: RuleSet) -> list[Condition]:
        """Where none of these holds, the edit changes nothing."""
        if not isinstance(new := self.result, Rule):
            return [ALWAYS] if isinstance(new, Behaviour) else []
        return [each.when for each in (new, rules.by_id.get(new.id)) if each]

    def written_to(self, file: RuleFile) -> RuleFile:
        new = self.result
        if isinstance(new, Example):
            return file.teach_cue(new.cue, new.text, is_one=new.is_one)
        if isinstance(new, Rule):
            return file.put_rule(new, None if self.adds_a_rule else new.id)
        was, now = (export.behaviour_data(each) for each in (file.rules.behaviours[new.name], new))
        return file.put_entry("behaviours", new.name, was, now)
