"""Routes for the draft of the rules, and what it would do."""

from __future__ import annotations

from typing import Any

from ...domain.narrative import FactValue
from .. import declaration_forms, explorer, forms
from ..declaration_forms import Section
from ..workspace import Workspace


class RuleRoutes:
    def __init__(self, workspace: Workspace):
        self._workspace, self._draft = workspace, workspace.draft

    def status(self, known: str | None = None) -> object:
        return self._workspace.status(known)

    def kept(self) -> object:
        """What the page last had in its fields."""
        return self._workspace.unsaved.get("page") or {}

    def keep(self, changes: dict[str, Any]) -> None:
        """Key by key, so that one tab does not wipe out another's. None takes a key out."""
        with self._draft.lock:
            page = (self._workspace.unsaved.get("page") or {}) | changes
            self._workspace.unsaved.put("page", {key: each for key, each in page.items() if each is not None})

    def put_rule(
        self, after: dict[str, Any], before: dict[str, Any] | None = None, insist: bool = False
    ) -> None:
        self._draft.edit(lambda file: forms.put(file, before, after, insist=insist))

    def remove_rule(self, id: str) -> None:
        self._draft.edit(lambda file: file.remove_rule(id))

    def switch_rule(self, id: str, on: bool) -> None:
        self._draft.edit(lambda file: file.switch_rule(id, on=on))

    def put_entry(
        self,
        section: Section,
        name: str,
        after: dict[str, Any],
        before: dict[str, Any] | None = None,
        insist: bool = False,
    ) -> None:
        self._draft.edit(
            lambda file: declaration_forms.put(file, section, name, before, after, insist=insist)
        )

    def remove_entry(self, section: Section, name: str) -> None:
        with forms.in_the_forms_words({}):
            self._draft.edit(lambda file: file.remove_entry(section, name))

    def teach_cue(self, cue: str, text: str, is_one: bool, speaker: str = "user") -> None:
        labels = {"examples": "The words", "not_examples": "The words", "name": "Cue"}
        with forms.in_the_forms_words(labels, "cues"):
            self._draft.edit(lambda file: file.teach_cue(cue.strip(), text, is_one=is_one, speaker=speaker))

    def replace_text(self, before: str, after: str, typing: bool = False) -> None:
        self._draft.replace(before, after, typing=typing)

    def undo(self) -> None:
        self._draft.undo()

    def drop_draft(self) -> None:
        self._draft.drop()

    def save(self, overwrite: bool = False) -> None:
        self._draft.save(overwrite=overwrite)

    def problems(self) -> object:
        return self._workspace.problems()

    def suites(self) -> object:
        return self._workspace.suites()

    def effects(self, handle: str | None = None) -> object:
        return self._workspace.effects(handle)

    def suggest(self, position: int, name: str, handle: str | None = None) -> object:
        return self._workspace.suggest(position, name, handle)

    def delete_case(self, position: int, name: str) -> None:
        self._workspace.marks.delete(position, name)

    def restore_case(self) -> None:
        self._workspace.marks.restore()

    def explore(
        self, facts: dict[str, FactValue], down: str, across: str, why_not: str | None = None
    ) -> object:
        evaluator = self._workspace.policy().evaluator
        return explorer.explore(evaluator, facts, why_not) | {
            "map": explorer.chart(evaluator, facts, down, across)
        }

    def report(self, by: str | None = None) -> object:
        return self._workspace.stored.report(by)
