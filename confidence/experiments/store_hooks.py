"""Runs an experiment in a store: picks each conversation's arm, and records what it was exposed to."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from ..domain.decision import Decision
from ..runtime.facilitator import Facilitator
from ..runtime.prefix_cache import CACHE_MB
from ..runtime.session import Session
from ..store.errors import ConflictError
from ..store.hooks import Notes, StoreHooks, Written
from ..store.payloads import stored_id
from . import shadow
from .definition import Definition
from .exposure import Exposure, Shadow
from .loading import loader

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from ..store.database import Database

_WITHHELD = "This conversation is held out of the advice, so do as you did before. Withheld: "


class ExperimentHooks(StoreHooks):
    """A conversation's place in the experiment is settled at its first write, and kept in its notes.

    Those outside it (left out by its coverage, or started before it) get `default`, or else the control.
    """

    def __init__(
        self,
        definition: Definition,
        default: Facilitator | None = None,
        *,
        engine: str | None = None,
        watch: bool = False,
        cache_mb: float = CACHE_MB,
    ):
        self.definition = definition
        self._arms = {arm.name: arm for arm in definition.arms}
        self._facilitators = {
            arm.name: Facilitator(
                arm.path if watch else arm.rules,
                arm.strategy,
                engine=engine,
                watch=watch,
                reader=arm.reader,
                cache_mb=cache_mb,
            )
            for arm in definition.arms
        }
        self._control = self._facilitators[definition.control.name]
        self._delivers_outside = default is not None or definition.control.deliver
        super().__init__(default or self._control)

    @classmethod
    def load(
        cls,
        file: str | os.PathLike[str],
        default: Facilitator | None = None,
        *,
        engine: str | None = None,
        watch: bool = False,
        cache_mb: float = CACHE_MB,
    ) -> ExperimentHooks:
        return cls(loader.load(file), default, engine=engine, watch=watch, cache_mb=cache_mb)

    def facilitators(self) -> Iterable[Facilitator]:
        return dict.fromkeys([*super().facilitators(), *self._facilitators.values()])

    def arm_of(self, notes: Notes) -> str | None:
        place = notes.get("experiment")
        return place["arm"] if place and place["name"] == self.definition.name else None

    def delivers(self, notes: Notes) -> bool:
        arm = self._arms.get(self.arm_of(notes) or "")
        return arm.deliver if arm else self._delivers_outside

    def facilitator(self, id: str, notes: Notes, unit: str | None, new: bool) -> Facilitator:
        if new:
            arm = self.definition.assign(unit or id).arm
            notes["experiment"] = {"name": self.definition.name, "arm": arm, "unit": unit or id}
        if unit and "experiment" in notes and unit != notes["experiment"]["unit"]:
            raise ConflictError(
                "is not the unit that the conversation began with. Give it from the start", ("unit",)
            )
        return self._facilitators.get(self.arm_of(notes) or "", self.default)

    def rewinding(self, notes: Notes) -> None:
        notes.get("experiment", {}).pop("shadows", None)

    def replayed(self, notes: Notes, session: Session) -> None:
        for name, own in self._shadows(notes):
            shadow.follow(session, self._facilitators[name].in_force(), own)

    def _shadows(self, notes: Notes) -> Iterator[tuple[str, dict[str, Any]]]:
        """The name of each arm that shadows a conversation, with what it keeps between turns."""
        arm = self.arm_of(notes)
        for each in self.definition.arms:
            if arm and each.shadow and each.name != arm:
                yield each.name, notes["experiment"].setdefault("shadows", {}).setdefault(each.name, {})

    def decided(self, notes: Notes, session: Session, decision: Decision) -> Mapping[str, Any]:
        arm, place = self.arm_of(notes), notes.get("experiment", {})
        control = self._control.in_force().rules
        rules = self._facilitators.get(arm or "", self.default).in_force().rules
        exposure = Exposure(
            self.definition.name,
            arm,
            self.definition.hash,
            place.get("unit", decision.conversation_id),
            self.delivers(notes),
            shadow.is_stuck(session, decision, rules, control),
        )
        warnings = list(decision.warnings)
        for name, own in self._shadows(notes):
            would = shadow.would_decide(session, self._facilitators[name], own)
            exposure.shadow[name] = Shadow(
                would.behaviour, would.companion, would.propensity, would.rules_revision
            )
            if would.strategy != self._facilitators[name].in_force().strategy.name:  # its selector failed
                warnings.append(f"In the shadow arm '{name}': {would.warnings[-1]}")
        if arm and arm not in self._arms:
            gone = f"The arm '{arm}' is no longer in the experiment, so its rules did not decide this turn."
            warnings.append(gone)
        keys: dict[str, Any] = {"experiment": asdict(exposure), "warnings": warnings}
        if not exposure.deliver:
            # A host that passes guidance on without a look stays uncontaminated, and no cooldown starts.
            keys |= {"guidance": "", "say": None, "reason": _WITHHELD + decision.reason}
            keys |= {"steps_in": False, "advice": "", "action": "continue"}
            session.withhold()
        return keys

    def committing(self, connection: Connection, written: Written) -> None:
        from ..store import tables
        from ..store.database import insert_all, upsert

        if (arm := self.arm_of(written.notes)) is None:
            return
        definition = self.definition
        version = {
            "hash": definition.hash,
            "name": definition.name,
            "definition": json.dumps(definition.meaning),
        }
        connection.execute(upsert(connection, tables.experiments).on_conflict_do_nothing(), version)
        common = {"conversation": written.number, "definition": definition.hash, "at": written.at.timestamp()}
        if written.created:
            place = {"experiment": definition.name, "unit": written.notes["experiment"]["unit"], "arm": arm}
            connection.execute(tables.enrolments.insert(), common | place)
        insert_all(
            connection, tables.exposures, common, [_row(json.loads(each)) for each in written.decisions]
        )

    def report(self, database: Database, id: object, outcomes: object, at: object = None) -> dict[str, Any]:
        """Take a host's report of how a conversation turned out."""
        from .outcomes import record

        return record(database, self.definition, stored_id(id), outcomes, at)


def _row(decision: Mapping[str, Any]) -> dict[str, Any]:
    exposure = decision["experiment"]
    return {
        "turn": decision["turn"],
        "rules_revision": decision["rules_revision"],
        "behaviour": decision["behaviour"],
        "shadow": json.dumps({arm: would["behaviour"] for arm, would in exposure["shadow"].items()}),
        "stuck": exposure["stuck"],
        "sufficient": decision["assessment"]["sufficiency"]["value"] == "sufficient",
    }
