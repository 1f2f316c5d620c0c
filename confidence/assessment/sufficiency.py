"""Sufficiency: can anything that is still unknown change the decision?

No count of turns enters it. A hard question may need many, and an easy one is over-investigated by three.
"""

from __future__ import annotations

from ..domain.assessment import Missing, Sufficiency
from ..domain.vocabulary import UNDETERMINED
from ..support.wording import counted
from .subjects import describe_contradiction
from .tracking.ledger import Ledger, latest
from .tracking.memory import Memory

_LISTED = 20  # of each kind; the rest are counted, so that a turn's cost does not grow
_DECISIVE = ("critical", "material")
_FLAGS = {
    "verification_failed": "Why did verification fail?",
    "ownership_unresolved": "Who or what owns this?",
    "blast_radius_unclear": "What else would be affected?",
    "consumer_missing": "What is meant to use this, and where is it?",
    "coverage_incomplete": "What has not been covered yet?",
}


def assess(ledger: Ledger, memory: Memory) -> Sufficiency:
    record = ledger.record
    next_check = record.next_check or None
    if not record.goal:
        return Sufficiency(UNDETERMINED, [], next_check)
    contested = bool(ledger.conflicts[False] or ledger.conflicts[True] or record.flags)
    open_ = _any_decisive(ledger, "open")
    awaited = _any_decisive(ledger, "needs_observation")
    stands = ledger.standing_conclusion() is not None

    if memory.sufficient_under == record.goals and (contested or open_ or not stands):
        value = "reopened"
    elif awaited and not contested and not open_:
        value = "awaiting_observation"
    elif stands and not contested and not open_:
        memory.sufficient_under = record.goals
        return Sufficiency("sufficient", [], next_check)
    else:
        value = "insufficient"
    missing = _missing(ledger)
    if not stands and value != "awaiting_observation":
        missing.append(_wanted_conclusion(ledger))
    return Sufficiency(value, missing, next_check)


def _any_decisive(ledger: Ledger, status: str) -> bool:
    return bool(ledger.unknowns[status, "critical"] or ledger.unknowns[status, "material"])


def _missing(ledger: Ledger) -> list[Missing]:
    record = ledger.record
    missing: list[Missing] = []
    unlisted = 0
    for conflicts in ledger.conflicts.values():
        unlisted += max(0, len(conflicts) - _LISTED)
        for id in latest(conflicts, _LISTED):
            text = describe_contradiction(record.contradictions[id], ledger)
            missing.append({"kind": "contradiction", "id": id, "text": text, "could_change": None})
    missing += [
        {"kind": "flag", "id": flag, "text": _FLAGS[flag], "could_change": None} for flag in record.flags
    ]
    for status in ("open", "needs_observation"):
        for importance in _DECISIVE:
            if not (ids := ledger.unknowns[status, importance]):
                continue
            unlisted += max(0, len(ids) - _LISTED)
            for id in latest(ids, _LISTED):
                unknown = record.unknowns[id]
                text = unknown.text or id
                missing.append(
                    {"kind": "unknown", "id": id, "text": text, "could_change": unknown.could_change}
                )
    if unlisted:
        text = f"{counted(unlisted, 'older open item')} not listed here."
        missing.append({"kind": "more", "id": None, "text": text, "could_change": None})
    return missing


def _wanted_conclusion(ledger: Ledger) -> Missing:
    record = ledger.record
    id = next(reversed(ledger.conclusions), None)
    text = f"What conclusion does the evidence support on: {record.goal}"
    if id is not None:
        if record.findings[id].goal != record.goals:
            text = f"Does conclusion '{id}' still hold for the new goal: {record.goal}"
        elif id in ledger.undermined.ids:
            text = f"Conclusion '{id}' rests on a finding that has fallen. What supports it now?"
    return {"kind": "conclusion", "id": id, "text": text, "could_change": None}
