"""The seam between the store, which keeps conversations, and whoever says how they are decided."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from ..domain.decision import Decision
from ..errors import InputError
from ..runtime.facilitator import Facilitator
from ..runtime.session import Session
from ..support.wording import clipped, normalise_name, suggest
from .errors import ConflictError

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from .database import Database

Notes = dict[str, Any]  # plain data, saved with a conversation at every write


DEFAULT_RULES = "default"  # names the rule set that has no other name


@dataclass(slots=True)
class Written:
    """One write to one conversation, before it commits."""

    number: int  # the conversation's key in the tables
    id: str
    created: bool
    notes: Notes
    decisions: list[str]  # the new ones, as the JSON that is stored
    at: datetime


class StoreHooks:
    """This one has every conversation decided by the same facilitator, unless it opens under a `named` one.

    A write that loses a race is thrown away and made again, so only `committing` may have effects outside
    `notes`. Any method may refuse a call by raising InputError, and then nothing is stored.
    """

    def __init__(self, facilitator: Facilitator):
        self.default = facilitator
        self.named: dict[str, Facilitator] = {}

    def facilitators(self) -> Iterable[Facilitator]:
        """All that it may name, for whoever watches over their rule files."""
        return (self.default, *self.named.values())

    def rule_set(self, name: str | None) -> str | None:
        """The key in `named` that a caller means, or None for the default."""
        if name is None or name in self.named:
            return name
        known = {normalise_name(each): each for each in self.named}
        if (key := normalise_name(name)) in known or key == DEFAULT_RULES:
            return known.get(key)
        help = suggest(name, [DEFAULT_RULES, *self.named])
        raise InputError(f"'{clipped(name)}' is not one of this service's rule sets. {help}", ("rules",))

    def under(self, rule_set: str | None) -> StoreHooks:
        """The hooks for a stored conversation. One with a named rule set is outside any experiment."""
        if rule_set is None:
            return self
        try:
            return StoreHooks(self.named[self.rule_set(rule_set) or ""])
        except (InputError, KeyError):
            cause = (
                f"the conversation is decided by the rule set '{rule_set}', which is not served here. "
                f"Start the service with --rules {rule_set}=FILE"
            )
            raise ConflictError(cause, ("rules",)) from None

    def facilitator(self, id: str, notes: Notes, unit: str | None, new: bool) -> Facilitator:
        """Who decides this call, which may be a repeat. `unit` is the one that the call gave, if any."""
        return self.default

    def rewinding(self, notes: Notes) -> None:
        """The history has been edited. Forget what turns have added; `replayed` follows for each one kept."""

    def replayed(self, notes: Notes, session: Session) -> None:
        """Do to `notes` what `decided` did on this turn."""

    def decided(self, notes: Notes, session: Session, decision: Decision) -> Mapping[str, Any]:
        """Keys to lay over the decision that is stored and returned."""
        return {}

    def committing(self, connection: Connection, written: Written) -> None:
        """Rows that are written here commit with the turn, or not at all."""

    def report(self, database: Database, id: object, outcomes: object, at: object = None) -> dict[str, Any]:
        """Keep what a host says of how a conversation turned out, and give what to answer."""
        raise ConflictError("have nowhere to go: the service was started without --experiment", ("outcomes",))
