"""Reads a file of cases against the rules that it is for, noting every fault."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, get_args

from ...domain.decision import Action, Basis
from ...domain.vocabulary import ASSESSED, NOTHING_DELIVERED
from ...errors import InputError, RuleError
from ...formats import detect
from ...formats.json_yaml import yaml_data, yaml_line
from ...formats.speakers import SpeakerRoles
from ...formats.yaml_cuts import Cuts
from ...messages.transcript import Transcript, parse_transcript, turns_in
from ...readers.protocol import TurnReader
from ...readers.registry import ReaderSpec, SharedReaders
from ...rulebase.loading import loader
from ...rulebase.loading.extends import locate, unreadable
from ...rulebase.model import Fact, RuleSet, owners_of_values
from ...rulebase.state import State
from ...rulebase.typed_state import read_state
from ...selection.strategy import Strategy
from ...support import bundled
from ...support.parameters import read_spec
from ...support.wording import counted
from ...support.yaml_entries import Entry, Report, names, parse, parse_file, readable_format
from ...support.yaml_nodes import YamlError
from . import transcript_lines

FORMAT = 1
SUFFIX = ".cases.yaml"
SIGNALS = ("available", "pressed_for", "inappropriate", "stable")
FILE_KEYS = names(("format", "rules", "reader", "cases"))
CASE_KEYS = names(
    ("name", "state", "conversation", "id", "facilitator", "facts", "strategy", "reader", "expect")
)
_CLAIMS = ("behaviour", "companion", "basis", "steps_in", "action", "said", *ASSESSED, *SIGNALS, "matched")
EXPECT_KEYS = names(("turn", *_CLAIMS, "not"))
_HOW_TO_NAME = "with `facilitator: NAME`"
_Read = TypeVar("_Read")


@dataclass(frozen=True, slots=True)
class Expectation:
    turn: int  # 0 for a state, and for a conversation that has not begun
    key: str
    values: tuple[str, ...]
    negated: bool
    place: Entry


@dataclass(frozen=True, slots=True)
class Case:
    name: str
    given: State | Transcript
    strategy: Strategy
    reader: TurnReader
    expectations: list[Expectation]


@dataclass(frozen=True, slots=True)
class Suite:
    path: Path
    rules: RuleSet
    cases: list[Case]
    notes: list[str]  # what had to be assumed in reading their conversations


def beside(rules: Path) -> Path:
    """Where a rule file's cases are kept."""
    return rules.with_name(rules.stem + SUFFIX)


def find(reference: str) -> list[tuple[Path, Path | None]]:
    """The files of cases that a name stands for: itself, or those of a folder, pack or rule file.

    Each comes with the rules that were named, if any were. Those are tested, whatever the cases name.
    """
    path = locate(reference)
    if path.is_dir():
        found = sorted(each for each in path.rglob("*.cases.y*ml") if "site-packages" not in each.parts)
        if not found:
            raise InputError(f"there is no file named *{SUFFIX} in this folder", file=reference)
        return [(each, None) for each in found]
    if ".cases." not in path.name and os.path.isfile(beside(path)):  # noqa: PTH113
        return [(beside(path), path)]
    return [(path, None)]


def load(
    path: Path,
    rules: RuleSet | None = None,
    text: str | None = None,
    readers: SharedReaders | None = None,
    default: ReaderSpec = "text",
) -> Suite:
    """`rules` stand in for those that the file names, and `text` for the file itself.

    `default` reads the conversations for which the file names no reader.
    """
    report = Report()
    top = parse_file(path, report) if text is None else parse(text, str(path), report)
    cases, notes = [], []
    if top and readable_format(top, FORMAT) and _holds_cases(top, path):
        keys = top.keys(FILE_KEYS)
        if rules := rules or _rules(keys.get("rules"), top, path):
            reader = _Reader(rules, path, readers or SharedReaders(), default, keys.get("reader"))
            members = keys["cases"].some() if "cases" in keys else []
            cases = [reader.case(member, number) for number, member in enumerate(members, 1)]
            notes = reader.notes
    report.raise_errors()
    assert rules is not None
    return Suite(path, rules, list(filter(None, cases)), notes)


def of_the_pack(rules: RuleSet) -> Path | None:
    """The cases of the nearest bundled pack that the rules extend."""
    return next((beside(file) for file in rules.files[1:] if file in bundled.packs().values()), None)


def inherited(rules: RuleSet, readers: SharedReaders) -> list[Case]:
    """The pack's cases; none if they cannot be run, as when they name a rule that is disabled."""
    try:
        return load(path, rules, readers=readers).cases if (path := of_the_pack(rules)) else []
    except RuleError:
        return []


def _holds_cases(top: Entry, path: Path) -> bool:
    written = top.keys()
    if "cases" in written:
        return True
    if written.keys() & {"extends", "behaviours"}:
        message = f"this is a rule file, and there is no {beside(path).name} beside it"
        top.fail("wrong-type", message, "`confidence init` writes an example of both.")
        return False
    top.keys(FILE_KEYS)
    if not top.report.errors:
        top.fail("missing", "this file has no 'cases'")
    return False


def _rules(entry: Entry | None, top: Entry, path: Path) -> RuleSet | None:
    if entry is None or entry.null:
        stem, marked, ending = path.name.rpartition(".cases.")
        if not marked or not (own := path.with_name(f"{stem}.{ending}")).is_file():
            help = "Add a line such as `rules: default` or `rules: my-rules.yaml`."
            top.fail("missing", "this file does not say which rules it tests", help)
            return None
        return loader.load(own)
    if (reference := entry.text()) is None:
        return None
    if not os.path.isfile(file := locate(reference.strip(), path)):  # noqa: PTH113 (it does not raise)
        entry.fail("unreadable", *unreadable(reference, OSError("there is no such file")))
        return None
    return loader.load(file)


class _Reader:
    def __init__(
        self, rules: RuleSet, path: Path, readers: SharedReaders, default: ReaderSpec, named: Entry | None
    ):
        self._rules, self._path, self._readers = rules, path, readers
        self._turn_reader = self._reader(named) if named else readers.get(default)
        self._cuts_by_file: dict[str, Cuts] = {}
        self._files: dict[tuple[Path, tuple[str, ...]], list[Transcript | InputError]] = {}
        self.notes: list[str] = []
        self._owners = owners_of_values(rules.facts.values())
        behaviours = rules.behaviour_names
        self._known: dict[str, tuple[Mapping[str, str], str, str]] = {
            "behaviour": (behaviours, "behaviour", ""),
            "companion": (behaviours | names([NOTHING_DELIVERED]), "behaviour", ""),
            "basis": (names(get_args(Basis)), "value", "basis"),
            "steps_in": (Fact("steps_in", "boolean", ("true", "false")).spellings, "value", "steps_in"),
            "action": (names(get_args(Action)), "value", "action"),
            "said": (rules.cue_names | names([NOTHING_DELIVERED]), "cue", ""),
            **{fact: (rules.facts[fact].spellings, "value", fact) for fact in ASSESSED},
            **dict.fromkeys(SIGNALS, (behaviours, "behaviour", "")),
            "matched": (names(rules.by_id), "rule", ""),
        }

    def case(self, entry: Entry, number: int) -> Case | None:
        before = entry.report.errors
        keys = entry.keys(CASE_KEYS)
        if entry.report.errors == before:
            if ("state" in keys) == ("conversation" in keys):
                entry.fail("missing", "a case needs a 'state' or a 'conversation', and not both")
            if "expect" not in keys:
                entry.fail(
                    "missing", "this case has no 'expect'", "Add one, such as `expect: {behaviour: pause}`."
                )
        given: State | Transcript | None = None
        if "state" in keys:
            given = self._state(keys["state"])
            for key in keys.keys() & {"id", "facilitator", "facts", "reader"}:
                keys[key].at_key().fail("unknown-key", f"'{key}' goes with a conversation, not with a state")
        elif "conversation" in keys:
            named = keys["facilitator"].some() if "facilitator" in keys else []
            speaker_roles = SpeakerRoles(tuple(filter(None, [each.word() for each in named])))
            given = self._conversation(keys["conversation"], keys.get("id"), speaker_roles)
            facts = self._host_facts(keys["facts"]) if "facts" in keys else {}
            given = given and detect.with_options(replace(given), 1, replace(speaker_roles, facts=facts))
        last = None if given is None else 0 if isinstance(given, State) else turns_in(given.steps)
        groups = keys["expect"].some() if "expect" in keys else []
        expectations = [each for group in groups for each in self._expectations(group, last)]
        strategy = (
            _set_up(keys["strategy"], "strategy", Strategy) if "strategy" in keys else Strategy("priority")
        )
        reader = self._reader(keys["reader"]) if "reader" in keys else self._turn_reader
        name = (keys["name"].prose() if "name" in keys else "") or f"case {number}"
        return Case(name, given, strategy, reader, expectations) if given and strategy and reader else None

    def _reader(self, entry: Entry) -> TurnReader | None:
        return _set_up(entry, "reader", self._readers.get)

    def _state(self, entry: Entry) -> State | None:
        before = entry.report.errors
        keys = entry.keys(self._rules.fact_names | names(["delivered"]), "fact")
        for fact, value in keys.items():  # one at a time, so that every fault is found
            _checked(value, partial(self._fact, fact), "unknown-value")
        if entry.report.errors > before:
            return None
        return _checked(entry, lambda data: read_state(data or {}, self._rules), "unknown-value")

    def _fact(self, fact: str, data: object) -> State:
        return read_state({fact: data}, self._rules)

    def _host_facts(self, entry: Entry) -> dict[str, str]:
        keys = entry.keys(names(self._rules.host_facts), "fact")
        for fact, value in keys.items():
            _checked(value, partial(self._fact, fact), "unknown-value")
        return {fact: word for fact, value in keys.items() if (word := value.word())}

    def _conversation(self, entry: Entry, id: Entry | None, speaker_roles: SpeakerRoles) -> Transcript | None:
        if entry.has_keys or entry.is_list or entry.null:
            for text, warning in self._cuts(entry).within(entry.node):
                self.notes.append(f"{self._path}:{text.line}: {warning}")
            trial = replace(entry, report=Report())
            transcript = _checked(trial, lambda data: parse_transcript(data or []))
            if transcript is None and not transcript_lines.refused(entry, speaker_roles):
                for problem in trial.report.sorted():
                    entry.report.add(problem)
            return transcript
        path = self._path.parent / (entry.text() or "").strip()
        try:
            if (found := self._files.get(key := (path, speaker_roles.facilitators))) is None:
                noting = replace(speaker_roles, notify=partial(self._note, entry), how_to_name=_HOW_TO_NAME)
                found = self._files[key] = list(detect.read_path(path, noting))
            wanted = id.word() if id else None
            usable = [each for each in found if isinstance(each, Transcript) and wanted in (None, each.id)]
            if fault := not usable and next((each for each in found if isinstance(each, InputError)), None):
                raise fault
        except InputError as error:
            if os.path.isfile(path) or not transcript_lines.refused(entry, speaker_roles):  # noqa: PTH113
                entry.fail("unreadable", str(error))
            return None
        if id and not usable:
            id.fail("unknown-value", f"no conversation in {path.name} has this id")
        elif not id and len(found) > 1:
            entry.fail("missing", f"{path.name} holds {len(found):,} conversations", "Name one with `id:`.")
        return usable[0] if usable else None

    def _cuts(self, entry: Entry) -> Cuts:
        if entry.source.name not in self._cuts_by_file:
            self._cuts_by_file[entry.source.name] = Cuts("\n".join(entry.source.lines))
        return self._cuts_by_file[entry.source.name]

    def _note(self, entry: Entry, notice: str) -> None:
        self.notes.append(f"{self._path}:{entry.node.line}: {notice}")

    def _expectations(self, group: Entry, last: int | None) -> Iterator[Expectation]:
        before = group.report.errors
        keys = group.keys(EXPECT_KEYS) if group.has_keys else {"behaviour": group}
        turn = last or 0
        if entry := keys.pop("turn", None):
            turn = entry.integer(1) or turn
            if last is not None and turn > last:
                has = f"the conversation has {counted(last, 'turn')}" if last else "there are no turns here"
                entry.fail("out-of-range", f"there is no turn {turn}: {has}")
        denied = keys.pop("not").some() if "not" in keys else []
        claims = [(key, entry, False) for key, entry in keys.items()]
        for member in denied:
            own = member.keys(names(_CLAIMS)) if member.has_keys else {"behaviour": member}
            claims += [(key, entry, True) for key, entry in own.items()]
        if not claims and group.report.errors == before:
            group.fail("missing", "nothing is expected here", "Add something, such as `behaviour: pause`.")
        for key, entry, negated in claims:
            values = (
                (NOTHING_DELIVERED,)
                if key in ("companion", "said") and not entry.each()
                else entry.choices(*self._known[key], hints=self._owners)
            )
            yield Expectation(turn, key, values, negated, entry)


def _set_up(entry: Entry, kind: str, make: Callable[[Any], _Read]) -> _Read | None:
    spec = read_spec(entry, kind)
    return _checked(entry, lambda data: make(spec if entry.has_keys else spec["name"])) if spec else None


def _checked(entry: Entry, read: Callable[[Any], _Read], code: str = "wrong-type") -> _Read | None:
    """What `read` makes of an entry's data. If it refuses, the fault is noted at its line."""
    try:
        return read(yaml_data(entry.node))
    except YamlError as error:
        entry.report.add(entry.source.problem(error.line, error.column, error.code, error.message))
    except InputError as error:
        line = yaml_line(entry.node, error.path)
        text = entry.source.lines[line - 1]
        column = entry.node.column if line == entry.node.line else len(text) - len(text.lstrip()) + 1
        entry.report.add(entry.source.problem(line, column, code, str(error)))
    return None
