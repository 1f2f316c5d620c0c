"""What differs between two rule sets: in what they say, and in what they select."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from ..errors import InputError
from ..rulebase import export
from ..rulebase.model import RuleSet
from ..support.wording import normalise_name
from .analysis import TooHard
from .analysis.census import Census
from .analysis.search import Changes, as_typed
from .analysis.symbolic_priority import Outcome


@dataclass(frozen=True, slots=True)
class Edit:
    """`keys` holds the old and the new value of each key that differs; None where it is not given."""

    kind: Literal["rule", "behaviour", "fact", "cue", "tool", "setting"]
    name: str
    change: Literal["added", "removed", "changed"]
    keys: dict[str, tuple[Any, Any]]


@dataclass(slots=True)
class Shift:
    """The states in which one outcome gives way to another."""

    old: Outcome
    new: Outcome
    states: int
    example: Changes


@dataclass(frozen=True, slots=True)
class Difference:
    old: RuleSet
    new: RuleSet
    edits: list[Edit]
    shifts: list[Shift]
    states: int
    counted: int  # all the states, or the sample
    sampled: bool

    @property
    def changed(self) -> int:
        return sum([shift.states for shift in self.shifts])

    @property
    def reassesses(self) -> bool:
        """Whether the same conversation may now be in a different state, which no count of states shows."""
        old, new = (
            (each.thresholds, each.min_certainty, each.tools, each.cues) for each in (self.old, self.new)
        )
        return old != new

    def to_dict(self) -> dict[str, Any]:
        return {
            "old_revision": export.revision(self.old),
            "new_revision": export.revision(self.new),
            "edits": [
                asdict(edit) | {"keys": {key: {"old": a, "new": b} for key, (a, b) in edit.keys.items()}}
                for edit in self.edits
            ],
            "states": self.states,
            "sampled": self.sampled,
            "counted": self.counted,
            "changed": self.changed,
            "assessment_changes": self.reassesses,
            "changes": [
                {
                    "old": outcome_data(shift.old),
                    "new": outcome_data(shift.new),
                    "states": shift.states,
                    "example": as_typed(shift.example, self.new),
                }
                for shift in self.shifts
            ],
        }


def outcome_data(outcome: Outcome) -> dict[str, str | None]:
    return {"behaviour": outcome[0], "companion": outcome[1]}


def alike(first: Outcome, second: Outcome) -> bool:
    """A behaviour whose name is merely spelt another way is the same behaviour."""
    return first == second or [normalise_name(name or "") for name in first] == [
        normalise_name(name or "") for name in second
    ]


def diff(old: RuleSet, new: RuleSet) -> Difference:
    try:
        census = Census([old, new])
    except TooHard:
        raise InputError("these rules ask too many different things of the past to be compared") from None
    shifts: dict[tuple[Outcome, Outcome], Shift] = {}
    for part in census.parts():
        before, after = part.selections
        gained = {outcome: s ^ s & before.get(outcome, 0) for outcome, s in after.items()}
        far = sum([case != census.origin.cases[key] for key, case in part.outer.items()])
        for was, states in before.items():
            lost = states ^ states & after.get(was, 0)
            for now in after if lost else ():
                if not (moved := lost & gained[now]) or alike(was, now):
                    continue
                if (shift := shifts.get((was, now))) is None:
                    shift = shifts[was, now] = Shift(was, now, 0, census.origin.nearest(moved, part.outer))
                elif len(shift.example) > far and moved & census.origin.within(len(shift.example) - far - 1):
                    shift.example = census.origin.nearest(moved, part.outer)
                shift.states += moved.bit_count() * part.times
    ranked = sorted(shifts.values(), key=lambda shift: -shift.states)
    return Difference(old, new, edits(old, new), ranked, census.states, census.counted, census.sampled)


def edits(old: RuleSet, new: RuleSet) -> list[Edit]:
    before, after = _things(old, new), _things(new, old)
    found = []
    for key in before | after:
        name, was = before.get(key, ("", {}))
        name, now = after.get(key, (name, {}))
        keys = {k: (was.get(k), now.get(k)) for k in {**was, **now} if was.get(k) != now.get(k)}
        if keys or (key in before) != (key in after):
            change: Any = "added" if key not in before else "removed" if key not in after else "changed"
            found.append(Edit(key[0], name, change, keys))
    return found


def _things(rules: RuleSet, other: RuleSet) -> dict[tuple[Any, str], tuple[str, Mapping[str, Any]]]:
    """All that can be edited, by kind and normalised name."""
    meaning = export.meaning(rules, canonical=True)
    thresholds = export.thresholds_data(rules.thresholds, every=True)
    shared = [
        normalise_name(name) for name in rules.behaviours if normalise_name(name) in other.behaviour_names
    ]
    named: list[tuple[str, str, Mapping[str, Any]]] = [
        *[("rule", rule.pop("id"), {"weight": 1} | rule) for rule in meaning["rules"]],
        *[("behaviour", name, keys) for name, keys in meaning["behaviours"].items()],
        *[("fact", name, {"values": values}) for name, values in meaning["facts"].items()],
        *[
            (kind, name, keys)
            for kind in ("cue", "tool")
            for name, keys in meaning.get(f"{kind}s", {}).items()
        ],
        ("setting", "convergence", meaning["convergence"]),
        *[("setting", f"thresholds of {name}", keys) for name, keys in thresholds.items()],
        ("setting", "tie_order", {"order": shared}),
    ]
    return {(kind, normalise_name(name)): (name, keys) for kind, name, keys in named}
