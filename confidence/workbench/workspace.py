"""What one workbench has open, and what its draft of the rules does to it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from ..authoring.check import check_text
from ..authoring.diff import diff
from ..authoring.files import open_files
from ..authoring.suggestions.search import Suggester
from ..authoring.testing import loader as cases
from ..authoring.testing import runner
from ..authoring.turn_diff import changed_turns
from ..errors import ConfidenceError, Problem, RuleError
from ..readers.registry import SharedReaders
from ..rulebase import export
from ..rulebase.engines.evaluator import Evaluator
from ..rulebase.model import RuleSet
from ..runtime.facilitator import Facilitator
from ..runtime.policy import Policy
from ..support import bundled
from ..support.cache import BoundedCache
from . import declaration_forms, forms
from .conversation_list import ConversationList
from .draft import Draft
from .marks import Marks, position_of
from .open_conversations import OpenConversations, Opened
from .replays import Replay
from .stored import Stored
from .unsaved import UnsavedWork

_Made = TypeVar("_Made")
_KEPT = 20  # facilitators, replays and tables, together
_LISTED = 200  # changed turns
_COMPARED = 1000  # turns on which a draft is tried while someone waits
_TRIED = 500  # and each suggestion


class Workspace:
    def __init__(self, reference: str, home: Path, stored: Stored, readers: SharedReaders | None = None):
        """Unsaved work is kept under `home`."""
        self._readers, self.stored = readers or SharedReaders(), stored
        rule_file, case_file = open_files(reference)
        self.path = rule_file.path
        self.unsaved = UnsavedWork(home, self.path)
        self.draft, self.marks = Draft(rule_file, self.unsaved), Marks(case_file, self._readers)
        self._made: BoundedCache[Hashable, Any] = BoundedCache(_KEPT)
        examples = bundled.examples()
        packs = [file.stem for file in self.draft.usable.rules.files[1:]] if self.draft.usable else []
        fitting_first = dict.fromkeys([*filter(examples.get, packs), *examples])
        self.conversations = OpenConversations(
            self.unsaved, stored, [examples[pack] for pack in fitting_first]
        )
        self.listing = ConversationList()

    def status(self, known: str | None = None) -> dict[str, Any]:
        """All that the page shows throughout. If its `version` is the `known` one, there is no more."""
        draft, conversations = self.draft, self.conversations
        with draft.lock:
            draft.refresh()
            file, state, saved = draft.usable, draft.status(), draft.saved
        revision = file and self.policy().evaluator.revision
        stamps = {"revision": revision, "cases_stamp": self.marks.file.stamp(), "saved_stamp": _digest(saved)}
        notes = [*conversations.notes, *filter(None, [self.unsaved.trouble])]
        if (version := _digest((state, stamps, conversations.version, notes))) == known:
            return {"version": version}
        table = file and self._remembered(
            ("table", file), lambda: forms.table(file) | {"sections": declaration_forms.listing(file)}
        )
        names = {"file": self.path.name, "folder": str(self.path.parent), "cases": self.marks.file.path.name}
        rest = {"version": version, "table": table, "open": conversations.status(), "notes": notes}
        return names | self.stored.offers() | state | stamps | rest

    def policy(self) -> Policy:
        return self._facilitator(self.draft.rule_file.rules).in_force()

    def _facilitator(self, rules: RuleSet) -> Facilitator:
        revision = self._remembered(rules, lambda: export.revision(rules))
        return self._remembered(revision, lambda: Facilitator(rules, reader=self._readers.chosen))

    def replay(self, opened: Opened) -> Replay:
        policy = self.policy()
        return self._remembered(
            (policy.evaluator.revision, opened), lambda: Replay(policy, opened.transcript)
        )

    def _remembered(self, key: Hashable, make: Callable[[], _Made]) -> _Made:
        found: _Made = self._made.get(key) or self._made.keep(key, make())
        return found

    def problems(self) -> dict[str, Any]:
        text = self.draft.text
        report = check_text(text, self.path).to_dict()
        for problem in report["problems"]:
            problem["here"] = problem["file"] == str(self.path)
        return report

    def suites(self) -> dict[str, Any]:
        """The author's cases and the pack's, under the draft and under the saved rules."""
        draft, saved = self.draft.rule_file.rules, self.draft.saved_rules()
        pack = cases.of_the_pack(draft)
        return {
            "own": _suite(self.marks.cases, draft, saved, self.marks.case_at),
            "pack": pack
            and _suite(lambda rules: cases.load(pack, rules, readers=self._readers).cases, draft, saved),
        }

    def effects(self, first: str | None) -> dict[str, Any] | None:
        """The draft against the saved rules, unless those are broken. `first`'s turns are listed first."""
        draft, saved = self.draft.rule_file.rules, self.draft.saved_rules()
        if saved is None:
            return None
        old, new = self._facilitator(saved), self._facilitator(draft)
        sample = self.conversations.sample(_COMPARED, first)
        changes = [
            change | {"handle": each.handle}
            for each in (sample if old is not new else ())
            for change in changed_turns(old, new, each.transcript)
        ]
        turns = self._tried_on(sample) | {"changed": len(changes), "changes": changes[:_LISTED]}
        return {"difference": None if old is new else diff(saved, draft).to_dict(), "turns": turns}

    def suggest(self, position: int, name: str, first: str | None) -> dict[str, Any]:
        file, sample = self.draft.rule_file, self.conversations.sample(_TRIED, first)
        own, inherited = self.marks.cases(file.rules), cases.inherited(file.rules, self._readers)
        suggester = Suggester(
            file, own, inherited, [each.transcript for each in sample], self._readers.chosen
        )
        if position_of([each.name for each in own], position, name) not in suggester.failing:
            return {"suggestions": [], "why_none": "It passes already."}
        outcome = suggester.mend(position)
        offered = [
            each.to_dict() | {"text": each.file.text, "changes": each.changes[:_LISTED]}
            for each in outcome.suggestions
        ]
        return self._tried_on(sample) | {
            "suggestions": offered,
            "why_none": outcome.why_none,
            "before": file.text,
        }

    def _tried_on(self, sample: list[Opened]) -> dict[str, int]:
        turns, of_all = (sum([each.turns for each in some]) for some in (sample, self.conversations.all()))
        return {"turns": turns, "open_turns": of_all}


def _digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()[:16]


def _suite(
    load: Callable[[RuleSet], list[cases.Case]],
    draft: RuleSet,
    saved: RuleSet | None,
    case_at: Callable[[Problem], object] = lambda _: None,
) -> dict[str, Any]:
    """`passed_before` is None where the saved rules cannot run these cases."""

    def run(rules: RuleSet) -> list[runner.Result]:
        evaluator = Evaluator(rules, "builtin")  # for so few states, it is the quicker to set up
        return [runner.run_case(case, evaluator) for case in load(rules)]

    try:
        results = run(draft)
    except RuleError as error:
        return {
            "problems": [each.to_dict() | {"case": case_at(each)} for each in error.problems],
            "cases": [],
        }
    before: list[bool | None] = [None] * len(results)
    with suppress(ConfidenceError):
        if saved:
            before = [not result.failures for result in (results if saved is draft else run(saved))]
    both = enumerate(zip(results, before, strict=False))
    return {
        "problems": [],
        "cases": [each.to_dict() | {"position": at, "passed_before": was} for at, (each, was) in both],
    }
