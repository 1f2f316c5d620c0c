"""The one draft of the rule file. Changes from any tab, and from the disk, are joined into it or refused."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..authoring.editing import RuleFile
from ..authoring.files import ChangedOnDisk, EditedFile
from ..errors import InputError, Problem, RuleError
from ..rulebase.loading import loader
from ..rulebase.model import RuleSet
from ..support.text_merge import merged
from .unsaved import UnsavedWork

_UNDOS = 100


class Conflict(InputError):
    """Someone else has changed the very thing that was to be changed."""


class Draft:
    """`saved` is the file as it was last seen, with its `stamp`. `usable` is the latest draft that loaded."""

    def __init__(self, file: EditedFile, unsaved: UnsavedWork):
        self.file, self._unsaved = file, unsaved
        self.lock = threading.RLock()
        self.saved, self.stamp = file.read()
        self.text = self.saved
        if kept := unsaved.get("draft"):
            self.text, self.saved, self.stamp = kept["text"], kept["saved"], kept["stamp"]
        self.deleted = self.in_conflict = False
        self.usable: RuleFile | None = None
        self.errors: list[Problem] = []
        self._written: list[int] = []  # when each file that is extended was, as `usable` has it
        self._earlier: list[str] = []
        self._typing = False
        with suppress(RuleError):  # so that a broken draft that was kept has something to go on
            self.usable = RuleFile(self.saved, file.path)
        self.refresh()

    def refresh(self) -> None:
        """Takes in whatever has happened on disk."""
        with self.lock:
            text, stamp = self.file.read()
            self.in_conflict = False
            if self.stamp and not stamp:
                self.deleted, self.stamp = True, ""
            elif stamp != self.stamp:
                if (joined := self._joined(self.saved, self.text, text)) is None:
                    self.in_conflict = True
                else:
                    self._follow(text, stamp, joined)
            self._settle()

    def edit(self, change: Callable[[RuleFile], RuleFile]) -> None:
        with self.lock:
            self.refresh()
            if self.errors:
                raise InputError("the YAML has errors. Mend those first")
            self.usable = change(self.rule_file)
            self._set(self.usable.text)

    def replace(self, before: str, after: str, *, typing: bool = False) -> None:
        """A change that was made to the text as it then stood. A run of `typing` is undone as one."""
        with self.lock:
            self.refresh()
            if (joined := self._joined(before, after, self.text)) is None:
                raise Conflict("these lines have also been changed in another tab, or on disk")
            self._set(joined, typing=typing)

    def undo(self) -> None:
        with self.lock:
            if self._earlier:
                self.text, self._typing = self._earlier.pop(), False
                self._settle()

    def drop(self) -> None:
        """Goes back to the file. It can be undone."""
        with self.lock:
            mine, (text, stamp) = self.text, self.file.read()
            self._follow(text, stamp, text)
            self._earlier, self.in_conflict = [mine], False
            self._settle()

    def save(self, *, overwrite: bool = False) -> None:
        with self.lock:
            self.refresh()
            if self.errors:  # a host may be watching the file, so a broken one is never saved
                raise InputError("nothing was saved, as the YAML has errors. They are listed under Problems")
            if self.in_conflict and not overwrite:
                raise ChangedOnDisk(f"{self.file.path.name} has changed on disk, where your draft has too")
            self.stamp = self.file.write(self.text, self.file.read()[1] if overwrite else self.stamp)
            self.saved, self.deleted, self.in_conflict = self.text, False, False
            self._settle()

    def start_file(self) -> None:
        """Cases cannot run without their rule file. The draft stays unsaved."""
        with self.lock:
            self.refresh()
            if not self.stamp:
                self.stamp, self.deleted = self.file.write(self.saved, ""), False
                self._settle()

    @property
    def rule_file(self) -> RuleFile:
        if self.usable is None:
            raise InputError("the YAML has errors. Mend those first")
        return self.usable

    def saved_rules(self) -> RuleSet | None:
        file, saved = self.usable, self.saved
        return file.rules if file and file.text == saved else self._load(saved)

    def status(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "exists": bool(self.stamp),
            "unsaved": self.text != self.saved or self.deleted,
            "deleted": self.deleted,
            "conflict": self.in_conflict,
            "can_undo": bool(self._earlier),
            "errors": len(self.errors),
        }

    def _load(self, text: str) -> RuleSet | None:
        return loader.attempt(self.file.path, text, str(self.file.path), [])[0]

    def _joined(self, original: str, mine: str, theirs: str) -> str | None:
        """Lines that do not overlap may still clash, as when both add a rule of one name."""
        joined = merged(original, mine, theirs)
        clashes = joined and joined not in (mine, theirs) and self._load(mine) and not self._load(joined)
        return None if clashes and self._load(theirs) else joined

    def _follow(self, saved: str, stamp: str, text: str) -> None:
        self.saved, self.stamp, self.text, self.deleted = saved, stamp, text, False
        self._earlier = []  # going back would revert the other's change

    def _set(self, text: str, *, typing: bool = False) -> None:
        if text != self.text:
            if not (typing and self._typing):
                self._earlier = [*self._earlier[-_UNDOS:], self.text]
            self.text, self._typing = text, typing
            self._settle()

    def _settle(self) -> None:
        kept = {"text": self.text, "saved": self.saved, "stamp": self.stamp}
        self._unsaved.put("draft", kept if self.text != self.saved or self.deleted else None)
        extended = self.usable.rules.files[1:] if self.usable else ()
        written = [file.exists() and file.stat().st_mtime_ns for file in extended]
        try:
            if not (self.usable and self.usable.text == self.text and written == self._written):
                self.usable, self._written = RuleFile(self.text, self.file.path), written
            self.errors = []
        except RuleError as error:
            self.errors = [problem for problem in error.problems if problem.severity == "error"]
