"""What can go wrong with a store."""

from __future__ import annotations

from ..errors import ConfidenceError, InputError, KeyPath


class StoreError(ConfidenceError):
    """The database cannot be used just now. The same call is safe to make again."""


class NotFoundError(InputError, LookupError):
    """The store has no such conversation, turn or revision."""


class ConflictError(InputError):
    """A call disagrees with the stored history. `expected` is the turn number or offset that comes next."""

    def __init__(self, cause: str, path: KeyPath = (), expected: int | None = None):
        super().__init__(cause, path)
        self.args = (cause, path, expected)
        self.expected = expected
