"""The facts, beside the assessed values, that are computed from a conversation for the rules to test."""

from __future__ import annotations

from .tracking.ledger import Ledger
from .tracking.memory import Memory


def of(memory: Memory, ledger: Ledger) -> dict[str, str | int]:
    """A fact that is left out is undetermined."""
    return {
        "turn": memory.turn,
        "open_unknowns": ledger.open_unknowns,
        "contested_areas": ledger.contested_areas,
    }
