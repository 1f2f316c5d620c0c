"""Turns that the expert has marked with what should have happened. Each is a case in the file of cases."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

import yaml

from ..authoring.files import EditedFile
from ..authoring.testing import loader
from ..authoring.testing.loader import Case
from ..domain.narrative import keys_of
from ..domain.vocabulary import ASSESSED, UNDETERMINED
from ..errors import InputError, Problem, RuleError
from ..messages.model import Message
from ..messages.to_openai import to_openai
from ..messages.transcript import Transcript, turns_in
from ..readers.registry import SharedReaders
from ..rulebase.model import RuleSet
from ..support.yaml_edit import Document
from .replays import Replay

_CASES = ("cases",)


class Marks:
    def __init__(self, file: EditedFile, readers: SharedReaders):
        self.file, self._readers = file, readers
        self._lock = threading.Lock()
        self._deleted: tuple[str, str] | None = None  # the text before the last deletion, and the stamp after

    def cases(self, rules: RuleSet, text: str | None = None) -> list[Case]:
        text = self.file.read()[0] if text is None else text
        return [] if _is_empty(text) else loader.load(self.file.path, rules, text, self._readers).cases

    def case_at(self, problem: Problem) -> dict[str, Any] | None:
        """The case that a problem is in, so that it can be deleted although it cannot be run."""
        with suppress(yaml.YAMLError, StopIteration):
            document = Document(self.file.read()[0])
            match document.path_at(problem.line, problem.column):
                case ("cases", int(at), *_) if problem.file == str(self.file.path):
                    return {"position": at, "name": _names(document)[at]}
        return None

    def on(self, replay: Replay) -> dict[int, dict[str, Any]] | None:
        """By turn. None if the cases cannot be run; the review says why."""
        try:
            cases = self.cases(replay.rules)
        except RuleError:
            return None
        return {
            turn: {"position": at, "name": case.name, "behaviour": case.expectations[0].values[0]}
            for at, case in enumerate(cases)
            if (turn := _marked_turn(case, replay))
        }

    def mark(self, replay: Replay, turn: int, behaviour: str, name: str, *, as_state: bool) -> None:
        """It replaces any earlier mark on that turn."""
        state, place = replay.state(turn), _place(replay, turn)
        case: dict[str, Any] = {"state": state, "expect": {"behaviour": behaviour}}
        if not as_state:
            case = {
                "expect": {"turn": turn, "behaviour": behaviour},
                "conversation": written(replay.transcript, turn),
            }
            if (reader := self._readers.chosen.name) != "text":
                case["reader"] = reader  # by name alone, since a model's address may hold a password
        name = name.strip() or place
        if as_state and place not in name:  # nothing else ties a state to its turn
            name = f"{name} ({place})"

        def change(document: Document) -> Document:
            cases = self.cases(replay.rules, document.text)
            earlier = [at for at, each in enumerate(cases) if _marked_turn(each, replay) == turn]
            taken = {each.name for at, each in enumerate(cases) if at not in earlier}
            names = (name if number == 1 else f"{name} ({number})" for number in count(1))
            document = document.append(_CASES, {"name": next(n for n in names if n not in taken)} | case)
            for at in reversed(earlier):
                document = document.remove((*_CASES, at))
            self.cases(replay.rules, document.text)
            return document

        self._edit(change)

    def delete(self, position: int, name: str) -> None:
        def change(document: Document) -> Document:
            return document.remove((*_CASES, position_of(_names(document), position, name)))

        self._deleted = self._edit(change)

    def restore(self) -> None:
        """Undoes the last deletion, unless the file has changed since."""
        if self._deleted:
            self.file.write(*self._deleted)
            self._deleted = None

    def _edit(self, change: Callable[[Document], Document]) -> tuple[str, str]:
        with self._lock:
            before, stamp = self.file.read()
            try:
                after = change(Document(before)).text
            except (yaml.YAMLError, StopIteration):
                raise InputError("it has to be changed by hand", file=str(self.file.path)) from None
            return before, self.file.write(after, stamp)


def position_of(names: list[str], position: int, name: str) -> int:
    if not 0 <= position < len(names) or names[position].split() != name.split():
        raise InputError("the cases have changed meanwhile. Look at them again")
    return position


def _names(document: Document) -> list[str]:
    places = range(len(document.members(_CASES)))
    return ["".join(document.words((*_CASES, at, "name"))) or f"case {at + 1}" for at in places]


def _is_empty(text: str) -> bool:
    try:
        document = Document(text)
    except (yaml.YAMLError, StopIteration):
        return False
    return not document.members(_CASES) and {*document.keys(())} <= loader.FILE_KEYS.keys()


def _place(replay: Replay, turn: int) -> str:
    return f"{replay.transcript.id}, turn {turn}"


def _marked_turn(case: Case, replay: Replay) -> int | None:
    """The turn of this conversation that a case is about, if all that it expects is one behaviour."""
    expected, *more = case.expectations
    if more or expected.key != "behaviour" or expected.negated or len(expected.values) > 1:
        return None
    if isinstance(given := case.given, Transcript):
        ours, turn = replay.transcript, expected.turn
        same = given.id == ours.id and turn and written(given, turn) == written(ours, turn)
        return turn if same else None
    named = re.search(rf"(?:^|\(){re.escape(str(replay.transcript.id))}, turn (\d{{1,6}})\b", case.name)
    if not named or not 1 <= (turn := int(named[1])) <= replay.turns:
        return None
    values = replay.values(turn)
    return turn if all(given.values.get(fact, UNDETERMINED) == values[fact] for fact in ASSESSED) else None


def written(transcript: Transcript, turns: int) -> dict[str, Any]:
    """A conversation's first turns as plain data, which reads back the same."""
    steps: list[dict[str, Any]] = []
    kinds, taken = set(), 0
    for step in transcript.steps:
        if taken >= turns:
            break
        steps += to_openai(step) if isinstance(step, Message) else [keys_of(step)]
        kinds.add("messages" if isinstance(step, Message) else "turns")
        taken += turns_in([step])
    if len(kinds) > 1:
        raise InputError("this conversation mixes messages and turns, so keep only its assessed facts")
    opening = {"id": transcript.id, "goal": transcript.goal, "facts": dict(transcript.facts or {})}
    return {key: value for key, value in opening.items() if value} | {next(iter(kinds), "turns"): steps}
