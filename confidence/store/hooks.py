"""The seam between the store, which keeps conversations, and whoever says how they are decided."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from ..domain.decision import Decision
from ..runtime.facilitator import Facilitator
from ..runtime.session import Session
from .errors import ConflictError

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from .database import Database

Notes = dict[str, Any]  # plain data, saved with a conversation at every write


@dataclass(slots=True)
class Written:
    """One write to one conversation, before it commits."""

    number: int  # the conversation's key in the tables
    id: str
    created: bool
    notes: Notes
    decisions: list[dict[str, Any]]  # the new ones, as they are stored
    at: datetime


class StoreHooks:
    """This one has every conversation decided by the same facilitator.

    A write that loses a race is thrown away and made again, so only `committing` may have effects outside
    `notes`. Any method may refuse a call by raising InputError, and then nothing is stored.
    """

    # Keys that a request may carry besides its turn or messages, each with its JSON Schema.
    keys: Mapping[str, Mapping[str, Any]] = {}

    def __init__(self, facilitator: Facilitator):
        self.default = facilitator

    def facilitators(self) -> Iterable[Facilitator]:
        """All that it may name, for whoever watches over their rule files."""
        return (self.default,)

    def facilitator(self, id: str, notes: Notes, given: Mapping[str, Any], new: bool) -> Facilitator:
        """Who decides this call, which may be a repeat. `given` holds any of `keys`."""
        return self.default

    def decided(self, notes: Notes, session: Session, decision: Decision) -> Mapping[str, Any]:
        """Keys to lay over the decision that is stored and returned."""
        return {}

    def committing(self, connection: Connection, written: Written) -> None:
        """Rows that are written here commit with the turn, or not at all."""

    def report(self, database: Database, id: object, outcomes: object, at: object = None) -> dict[str, Any]:
        """Keep what a host says of how a conversation turned out, and give what to answer."""
        raise ConflictError("have nowhere to go: the service was started without --experiment", ("outcomes",))
