"""The narrative so far, with running tallies so that turn 5,000 costs no more than turn 100.

`Record` is what is saved. Everything else here is derived from it, and rebuilt on resuming.
Each collection is in the order in which its items last changed, so the latest are at the end.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field, fields, replace
from itertools import islice
from typing import Any, TypeVar, get_args

from ...domain.narrative import Contradiction, FactValue, Finding, Flag, Turn, Unknown, UnknownStatus
from ...support.wording import normalise_name
from .items import HeldContradiction, HeldFinding, HeldUnknown
from .reliance import Reliance

Held = TypeVar("Held", HeldFinding, HeldUnknown, HeldContradiction)
Ordered = dict[str, None]
_LISTS = frozenset({"sources", "rests_on", "between"})


@dataclass(slots=True)
class Record:
    goal: str = ""
    goals: int = 0  # how many times the goal has been set
    next_check: str = ""
    flags: list[Flag] = field(default_factory=list)
    facts: dict[str, FactValue] = field(default_factory=dict)
    findings: dict[str, HeldFinding] = field(default_factory=dict)
    unknowns: dict[str, HeldUnknown] = field(default_factory=dict)
    contradictions: dict[str, HeldContradiction] = field(default_factory=dict)
    areas: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Changes:
    """The items that a turn really changed, each as it was (None if new) and as it is."""

    findings: list[tuple[HeldFinding | None, HeldFinding]]
    unknowns: list[tuple[HeldUnknown | None, HeldUnknown]]
    contradictions: list[tuple[HeldContradiction | None, HeldContradiction]]
    restated: set[str]  # new ids for words that another item already had
    new_areas: list[str]
    warnings: list[str]


def latest(ids: Mapping[str, Any], most: int = 5) -> list[str]:
    return list(islice(reversed(ids.keys()), most)) if ids else []  # type: ignore[call-overload]


class Ledger:
    def __init__(self, record: Record):
        self.record = record
        self.fact_names = {normalise_name(name): name for name in record.facts}  # as the host last spelt each
        self.stated: dict[str, Ordered] = {"firm": {}, "thin": {}, "shaky": {}, "gone": {}}
        self.sources: Counter[str] = Counter()  # of stated findings that have not fallen
        self.live: Ordered = {}
        self.untested: Ordered = {}
        self.conclusions: Ordered = {}  # supported, with sources or findings behind them
        self.unknowns: defaultdict[tuple[str, str], Ordered] = defaultdict(dict)  # by status and importance
        self.with_status = dict.fromkeys(get_args(UnknownStatus), 0)  # how many unknowns
        self.stated_items = 0  # findings and unknowns that are not guesses
        self.open_weight = 0.0
        self.open_in: dict[str, float] = {}  # the weight of unknowns that remain, by area
        self.settled_in: Counter[str] = Counter()  # firm findings and resolved unknowns, by area
        self.areas_by_weight: Counter[float] = Counter()
        self.settled_areas: set[str] = set()  # something is settled there, and nothing material remains
        self.conflicts: dict[bool, Ordered] = {False: {}, True: {}}  # open contradictions, by `inferred`
        self._areas = set(record.areas)
        self._wordings: Counter[object] = Counter()
        self._dependants: dict[str, set[str]] = {}
        self._conflicts_over: dict[str, set[str]] = {}
        self._contested: Counter[str] = Counter()
        self.undermined = Reliance(record.findings, self._dependants, lambda finding: finding.fallen)
        self.presuming = Reliance(record.findings, self._dependants, lambda finding: finding.untested)
        for finding in record.findings.values():
            self._count_finding(finding, 1)
        for unknown in record.unknowns.values():
            self._count_unknown(unknown, 1)
        for contradiction in record.contradictions.values():
            self._count_contradiction(contradiction, 1)
        self.undermined.review(record.findings)
        self.presuming.review(record.findings)

    @property
    def contested_areas(self) -> int:
        return len(self._contested)

    @property
    def open_unknowns(self) -> int:
        return self.with_status["open"]

    def standing_conclusion(self) -> HeldFinding | None:
        """The latest conclusion that is supported, belongs to this goal and rests on nothing fallen."""
        findings = self.record.findings
        for id in reversed(self.conclusions):
            conclusion = findings[id]
            if conclusion.goal != self.record.goals:
                break  # those before it are older still
            backed = conclusion.sources or any(base in findings for base in conclusion.rests_on)
            if backed and id not in self.undermined.ids:
                return conclusion
        return None

    def open(self, goal: str | None, facts: Mapping[str, FactValue] | None) -> None:
        record = self.record
        if goal is not None and goal.casefold().split() != record.goal.casefold().split():
            record.goal, record.goals = goal.strip(), record.goals + 1
        for name, value in (facts or {}).items():
            record.facts.pop(self.fact_names.pop(normalise_name(name), name), None)
            if value is not None:
                record.facts[name], self.fact_names[normalise_name(name)] = value, name

    def copy(self, *, items: bool) -> Ledger:
        """One that can take a turn and leave this as it is. It is slower if the turn has `items`."""
        if items:
            return Ledger(
                Record(**{each.name: copy(getattr(self.record, each.name)) for each in fields(Record)})
            )
        twin = copy(self)
        twin.record, twin.fact_names = (
            replace(self.record, facts=dict(self.record.facts)),
            dict(self.fact_names),
        )
        return twin

    def apply(self, turn: Turn, number: int) -> Changes:
        """Take in a checked turn. This cannot fail, so a turn is never half applied."""
        record = self.record
        if turn.goal is not None or turn.facts:
            self.open(turn.goal, turn.facts)
        if turn.next_check is not None:
            record.next_check = turn.next_check.strip()
        if turn.flags is not None:
            record.flags = sorted(set(turn.flags))
        changes = Changes(
            _changed(turn.findings, record.findings, HeldFinding, turn, number),
            _changed(turn.unknowns, record.unknowns, HeldUnknown, turn, number),
            _changed(turn.contradictions, record.contradictions, HeldContradiction, turn, number),
            restated=set(),
            new_areas=[],
            warnings=[],
        )
        if changes.findings:
            self._apply_findings(changes)
        for old, unknown in changes.unknowns:
            self._note_arrival(old, unknown, changes)
            if old:
                self._count_unknown(record.unknowns.pop(old.id), -1)
            record.unknowns[unknown.id] = unknown
            self._count_unknown(unknown, 1)
        for former, contradiction in changes.contradictions:
            if former:
                self._count_contradiction(record.contradictions.pop(former.id), -1)
            record.contradictions[contradiction.id] = contradiction
            self._count_contradiction(contradiction, 1)
            self._warn_of_strangers(f"Contradiction '{contradiction.id}'", contradiction.between, changes)
        return changes

    def _apply_findings(self, changes: Changes) -> None:
        findings = self.record.findings
        for old, new in changes.findings:
            self._note_arrival(old, new, changes)
            moved = self._conflicts_over.get(new.id, ()) if old is None or old.area != new.area else ()
            conflicts = [self.record.contradictions[id] for id in moved]
            for conflict in conflicts:
                self._count_contested(conflict, -1)
            if old:
                self._count_finding(findings.pop(old.id), -1)
            new.goal = self.record.goals
            new.depth = 0
            for base in new.rests_on:
                if base in findings:
                    new.depth = max(new.depth, findings[base].depth + 1)
            findings[new.id] = new
            self._count_finding(new, 1)
            for conflict in conflicts:
                self._count_contested(conflict, 1)
        for _, new in changes.findings:
            if new.rests_on:
                self._warn_of_strangers(f"Finding '{new.id}'", new.rests_on, changes)
        for reliance in (self.undermined, self.presuming):
            unsound = reliance.unsound
            if altered := [
                new.id
                for old, new in changes.findings
                if (new.rests_on, unsound(new)) != ((old.rests_on, unsound(old)) if old else ((), False))
            ]:
                reliance.review(altered)

    def _note_arrival(self, old: object, new: HeldFinding | HeldUnknown, changes: Changes) -> None:
        if old is None and new.text and _wording(new) in self._wordings:
            changes.restated.add(new.id)
        if new.area and new.area not in self._areas:
            self._areas.add(new.area)
            self.record.areas.append(new.area)
            changes.new_areas.append(new.area)

    def _warn_of_strangers(self, item: str, ids: Iterable[str], changes: Changes) -> None:
        for id in ids:
            if id not in self.record.findings:
                changes.warnings.append(f"{item} names '{id}', which no turn has stated as a finding.")

    def _count_finding(self, finding: HeldFinding, by: int) -> None:
        id, grade = finding.id, finding.grade
        if finding.text:
            _add(self._wordings, _wording(finding), by)
        if not finding.inferred:
            self.stated_items += by
            _mark(self.stated[grade], id, by)
            for source in () if finding.fallen else finding.sources:
                _add(self.sources, source, by)
        if not finding.fallen:
            _mark(self.live, id, by)
        if finding.untested:
            _mark(self.untested, id, by)
        if finding.kind == "conclusion" and finding.status == "supported":
            if finding.sources or finding.rests_on:
                _mark(self.conclusions, id, by)
        elif grade == "firm" and finding.area and not finding.inferred:
            self._count_area(finding.area, settled=by)
        for base in finding.rests_on:
            _link(self._dependants, base, id, by)

    def _count_unknown(self, unknown: HeldUnknown, by: int) -> None:
        _mark(self.unknowns[unknown.status, unknown.importance], unknown.id, by)
        self.with_status[unknown.status] += by
        self.stated_items += 0 if unknown.inferred else by
        if unknown.text:
            _add(self._wordings, _wording(unknown), by)
        weight = unknown.weight * by if unknown.remains else 0.0
        self.open_weight += weight
        if unknown.area:
            self._count_area(unknown.area, weight, by if unknown.status == "resolved" else 0)

    def _count_area(self, area: str, weight: float = 0.0, settled: int = 0) -> None:
        # Weights are multiples of a quarter, so these sums are exact.
        before = self.open_in.pop(area, 0.0)
        after = before + weight
        if before:
            _add(self.areas_by_weight, before, -1)
        if after:
            self.open_in[area] = after
            _add(self.areas_by_weight, after, 1)
        _add(self.settled_in, area, settled)
        if area in self.settled_in and after < 1:
            self.settled_areas.add(area)
        else:
            self.settled_areas.discard(area)

    def _count_contradiction(self, contradiction: HeldContradiction, by: int) -> None:
        if contradiction.status == "open":
            _mark(self.conflicts[contradiction.inferred], contradiction.id, by)
            self._count_contested(contradiction, by)
            for id in contradiction.between:
                _link(self._conflicts_over, id, contradiction.id, by)

    def _count_contested(self, contradiction: HeldContradiction, by: int) -> None:
        for id in contradiction.between:
            if (finding := self.record.findings.get(id)) and finding.area:
                _add(self._contested, finding.area, by)


def _changed(
    given: list[Finding] | list[Unknown] | list[Contradiction] | None,
    held: dict[str, Held],
    kind: type[Held],
    turn: Turn,
    number: int,
) -> list[tuple[Held | None, Held]]:
    if not given:
        return []
    changed: dict[str, tuple[Held | None, Held]] = {}
    for item in given:
        stated = vars(item)
        values = {name: stated[name] for name in item.model_fields_set if stated[name] is not None}
        inferred = values.pop("inferred", bool(turn.inferred))
        for name in _LISTS.intersection(values):
            others = map(str.strip, values[name]) if name == "sources" else values[name]
            values[name] = tuple(sorted(set(others) - {"", item.id if name == "rests_on" else ""}))
        if "area" in values:
            values["area"] = " ".join(values["area"].casefold().split())
        old = held.get(item.id)
        if old is None:
            changed[item.id] = None, kind(**values, inferred=inferred, turn=number)
        elif any(getattr(old, name) != value for name, value in values.items()):
            changed[item.id] = old, replace(old, **values, inferred=inferred, turn=number)
    # A snapshot may list items in another order than a delta would; this order puts f9 before f10.
    return list(map(changed.__getitem__, sorted(sorted(changed), key=len)))


def _wording(item: HeldFinding | HeldUnknown) -> object:
    """The same words from another source are corroboration, not a restatement."""
    sources = item.sources if isinstance(item, HeldFinding) else ("?",)
    return item.text.casefold().strip(), item.area, sources


def _mark(ids: Ordered, id: str, by: int) -> None:
    if by > 0:
        ids[id] = None
    else:
        del ids[id]


def _link(links: dict[str, set[str]], key: str, id: str, by: int) -> None:
    if by > 0:
        links.setdefault(key, set()).add(id)
    else:
        links[key].discard(id)


def _add(counts: Counter[Any], key: object, by: int) -> None:
    if total := counts.get(key, 0) + by:
        counts[key] = total
    else:
        counts.pop(key, None)
