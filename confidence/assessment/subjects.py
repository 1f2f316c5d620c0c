"""Finds the narrative item of a given kind that most deserves attention now."""

from __future__ import annotations

from collections.abc import Iterable

from ..domain.assessment import About
from ..support.wording import clipped
from .tracking.items import HeldContradiction
from .tracking.ledger import Ledger, latest

_STALE = 6  # turns after which a guessed finding is no longer what people are talking about
_QUOTED = 200


def find(kinds: Iterable[str], ledger: Ledger, turn: int) -> About | None:
    """The best item of the first of `kinds` that has one."""
    record = ledger.record
    for kind in kinds:
        if kind == "unknown":
            # A peripheral unknown cannot change the decision, so nothing is aimed at one.
            for status in ("open", "needs_observation"):
                for importance in ("critical", "material"):
                    for id in latest(ledger.unknowns[status, importance], 1):
                        return About(id, record.unknowns[id].text or id)
        elif kind == "contradiction":
            for conflicts in ledger.conflicts.values():
                for id in latest(conflicts, 1):
                    return About(id, describe_contradiction(record.contradictions[id], ledger))
        else:
            standing = ledger.standing_conclusion() if kind == "finding" else None
            ids = (
                [standing.id]
                if standing
                else latest(ledger.live if kind == "finding" else ledger.untested, 1)
            )
            for finding in (record.findings[id] for id in ids):
                if not finding.inferred or turn - finding.turn < _STALE:
                    return About(finding.id, finding.text or finding.id)
    return None


def describe_contradiction(contradiction: HeldContradiction, ledger: Ledger) -> str:
    findings = ledger.record.findings
    sides = [(findings[id].text if id in findings else "") or id for id in contradiction.between[:4]]
    return contradiction.text or " versus ".join(clipped(side, _QUOTED) for side in sides) or contradiction.id
