"""Sorts a turn's changes to the narrative into the kinds of movement that the dimensions count."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from .items import HeldContradiction, HeldFinding, HeldUnknown
from .ledger import Changes
from .memory import NO_CHANGES, ItemChanges

# Refining a known item, or raising a question, moves things half as far as finding or settling something.
_HALF = 0.5
_IN_PASSING = (
    0.5  # in chat most questions are answered at once, so each settles less than one that a host tracks
)


class _Tally:
    def __init__(self) -> None:
        self.ids: defaultdict[str, list[str]] = defaultdict(list)
        self.amounts: defaultdict[str, float] = defaultdict(float)
        self.areas: list[str] = []
        self.stated_facts = self.depth = 0


def movement(changes: Changes) -> ItemChanges:
    if not (changes.findings or changes.unknowns or changes.contradictions):
        return NO_CHANGES
    tally = _Tally()
    for old, finding in changes.findings:
        if finding.id not in changes.restated:
            gain = _finding(old, finding, tally)
            _credit(finding, gain, tally)
    for former, unknown in changes.unknowns:
        gain = _unknown(former, unknown, tally)
        _credit(unknown, 0.0 if unknown.id in changes.restated else gain, tally)
    for before, contradiction in changes.contradictions:
        gain = _contradiction(before, contradiction, tally)
        tally.amounts["gain"] += 0.0 if contradiction.inferred else gain
    fields: dict[str, Any] = {name: tuple(ids) for name, ids in tally.ids.items()}
    fields |= tally.amounts
    return ItemChanges(
        **fields,
        stated_facts=tally.stated_facts,
        depth=tally.depth,
        areas=tuple(tally.areas),
        new_areas=tuple(changes.new_areas),
    )


def _credit(item: HeldFinding | HeldUnknown, gain: float, tally: _Tally) -> None:
    if item.area:
        tally.areas.append(item.area)
    if not item.inferred:
        tally.amounts["gain"] += gain


def _finding(old: HeldFinding | None, new: HeldFinding, tally: _Tally) -> float:
    ids = tally.ids
    tally.depth = max(tally.depth, new.depth)
    if new.status == "withdrawn":
        if old and old.status != "withdrawn":
            ids["withdrawn"].append(new.id)
        return _HALF
    if new.status in ("weakened", "contradicted"):
        if old is None or old.status != new.status:
            ids["setbacks"].append(new.id)
        return _HALF
    if new.connects and not (old and old.connects):
        ids["insights"].append(new.id)
        stated_connection = new.kind == "connection" and not new.inferred
        if new.kind == "conclusion" or len(new.rests_on) > 1 or stated_connection:
            ids["syntheses"].append(new.id)
    elif old is None:
        ids["facts"].append(new.id)
        tally.stated_facts += not new.inferred
    if old is None:
        tally.amounts["settled"] += _HALF if new.status == "supported" else 0.0
        return 1.0
    newly_supported = new.status == "supported" and old.status != "supported"
    if newly_supported or len(new.sources) + len(new.rests_on) > len(old.sources) + len(old.rests_on):
        ids["firmed"].append(new.id)
        tally.amounts["settled"] += _HALF if newly_supported else 0.0
    return 1.0 if newly_supported else _HALF


def _unknown(old: HeldUnknown | None, new: HeldUnknown, tally: _Tally) -> float:
    before = old.weight if old and old.remains else 0.0
    after = new.weight if new.remains else 0.0
    if new.status == "dropped" and new.inferred:
        return 0.0  # a reader has lost track of the question, which settles nothing
    tally.amounts["raised" if after > before else "lowered"] += abs(after - before)
    if new.status == "resolved" and (old is None or old.remains):
        tally.ids["closed"].append(new.id)
        tally.amounts["settled"] += min(new.weight, 1.0) * (_IN_PASSING if new.inferred else 1.0)
        return 1.0
    if after and not before:
        tally.ids["reopened" if old else "opened"].append(new.id)
    elif old and after:
        better_placed = (new.could_change and not old.could_change) or (new.area and not old.area)
        if better_placed or (new.status == "needs_observation" and old.status == "open"):
            tally.ids["sharpened"].append(new.id)
    return _HALF


def _contradiction(old: HeldContradiction | None, new: HeldContradiction, tally: _Tally) -> float:
    was_open = old is not None and old.status == "open"
    if new.status == "open" and not was_open:
        tally.ids["clashes"].append(new.id)
    elif new.status == "resolved" and was_open and not new.inferred:
        # A reader also closes the contradictions that it has lost track of, so only a host's count.
        tally.ids["reconciled"].append(new.id)
        tally.amounts["settled"] += 1.0
        return 1.0
    return _HALF
