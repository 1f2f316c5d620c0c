"""Compares a tool's result with the remembered ones."""

from __future__ import annotations

from .memory import TurnRecord


def compare(seen: TurnRecord, earlier: list[TurnRecord]) -> None:
    """A result is news unless the same call gave it before, or it is an error that has been met."""
    seen.recurs = seen.same_exchange(earlier)
    seen.recurrence = float(bool(seen.recurs))
    met = seen.text.failure and any(other.text.failure == seen.text.failure for other in earlier)
    seen.advance = seen.overlap.novelty = float(not (seen.recurs or met))
