"""What one workbench has open, and what a draft of the rules would do to it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import yaml

from ..authoring.diff import diff
from ..authoring.testing import loader as cases
from ..authoring.testing import runner
from ..authoring.turn_diff import changed_turns
from ..errors import ConfidenceError, InputError, RuleError
from ..messages.transcript import turns_in
from ..readers.registry import SharedReaders
from ..rulebase import export
from ..rulebase.loading import loader
from ..rulebase.model import RuleSet
from ..runtime.facilitator import Facilitator
from ..support import bundled
from ..support.cache import BoundedCache
from .files import open_files
from .open_conversations import OpenConversations, written
from .replays import Replay
from .yaml_edit import Document

_Made = TypeVar("_Made")
_KEPT = 10  # facilitators and replays, together
_LISTED = 200  # changed turns


class Workspace:
    def __init__(self, reference: str, readers: SharedReaders | None = None):
        self._readers = readers or SharedReaders()
        self.rule_file, self.case_file = open_files(reference)
        self.path = self.rule_file.path
        self.conversations = OpenConversations()
        self._made: BoundedCache[Hashable, Any] = BoundedCache(_KEPT)
        saved = self._saved()
        packs = [pack.stem for pack in _packs_under(saved)] if saved else []
        examples = bundled.examples()
        for pack in dict.fromkeys([*filter(examples.get, packs), *examples]):  # the most fitting comes first
            example = examples[pack]
            self.conversations.read(example.read_bytes(), f"example {example.name}", [])

    def rules(self, text: str) -> RuleSet:
        """Read anew each time, since a file that it extends may have changed."""
        return loader.load_text(text, self.path)

    def facilitator(self, rules: RuleSet) -> Facilitator:
        return self._remembered(
            export.revision(rules), lambda: Facilitator(rules, reader=self._readers.chosen)
        )

    def replay(self, text: str, handle: int) -> Replay:
        facilitator, transcript = self.facilitator(self.rules(text)), self.conversations.get(handle)
        key = (facilitator.rules_revision, id(transcript))  # a replay keeps its transcript, and so that id
        return self._remembered(key, lambda: Replay(facilitator, transcript))

    def _remembered(self, key: Hashable, make: Callable[[], _Made]) -> _Made:
        found: _Made = self._made.get(key) or self._made.keep(key, make())
        return found

    def _saved(self) -> RuleSet | None:
        try:
            return self.rules(self.rule_file.read()[0])
        except RuleError:
            return None

    def review(self, text: str, first: int | None = None) -> dict[str, Any]:
        """The draft against the saved rules, unless those are broken. `first`'s turns are listed first."""
        draft, saved = self.rules(text), self._saved()
        files = [self.case_file.path, *map(cases.beside, _packs_under(draft)[:1])]
        review: dict[str, Any] = {
            "suites": [_suite(file, draft, saved, self._readers) for file in files if file.exists()]
        }
        if saved is None:
            return review
        old, new, conversations = self.facilitator(saved), self.facilitator(draft), self.conversations.all()
        changes = [
            change | {"handle": handle}
            for handle, transcript in conversations.items()
            if old.rules_revision != new.rules_revision
            for change in changed_turns(old, new, transcript)
        ]
        changes.sort(key=lambda change: change["handle"] != first)
        total = sum([turns_in(transcript.steps) for transcript in conversations.values()])
        turns = {"turns": total, "changed": len(changes), "changes": changes[:_LISTED]}
        return review | {"difference": diff(saved, draft).to_dict(), "turns": turns}

    def save_case(
        self, text: str, handle: int, turn: int, behaviour: str, name: str, *, as_state: bool
    ) -> str:
        """Gives the rule file's stamp if that had to be started too, since cases cannot run without it."""
        replay = self.replay(text, handle)
        state = replay.state(turn)
        case: dict[str, Any] = {"name": name.strip() or f"{replay.transcript.id}, turn {turn}"}
        if as_state:
            case |= {"state": state, "expect": {"behaviour": behaviour}}
        else:
            expect = {"turn": turn, "behaviour": behaviour}
            case |= {"expect": expect, "conversation": written(replay.transcript, turn)}
            if (reader := self._readers.chosen.name) != "text":
                case["reader"] = reader  # by name alone, since a model's address may hold a password
        before, stamp = self.case_file.read()
        rules = self.rules(text)
        try:
            after = Document(before).append("cases", case).text
        except (yaml.YAMLError, StopIteration, ValueError):
            cases.load(self.case_file.path, rules, before, self._readers)
            raise InputError("a case cannot be added to it", file=str(self.case_file.path)) from None
        cases.load(self.case_file.path, rules, after, self._readers)
        started = "" if self.path.exists() else self.rule_file.write(self.rule_file.read()[0], "")
        self.case_file.write(after, stamp)
        return started


def _packs_under(rules: RuleSet) -> list[Path]:
    return [file for file in rules.files if file in bundled.packs().values()]


def _suite(file: Path, draft: RuleSet, saved: RuleSet | None, readers: SharedReaders) -> dict[str, Any]:
    """`passed_before` is None where the saved rules cannot run these cases."""
    about = {"file": file.name, "bundled": file.parent == bundled.folder("rules")}
    try:
        results = runner.run(cases.load(file, draft, readers=readers))
    except RuleError as error:
        return about | {"problems": [problem.to_dict() for problem in error.problems], "cases": []}
    before: list[bool | None] = [None] * len(results)
    with suppress(ConfidenceError):
        if saved:
            before = [not result.failures for result in runner.run(cases.load(file, saved, readers=readers))]
    listed = [result.to_dict() | {"passed_before": was} for result, was in zip(results, before, strict=False)]
    return about | {"problems": [], "cases": listed}
