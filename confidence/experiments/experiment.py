"""An experiment as a host in Python runs it."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, Any, Self

from pydantic import TypeAdapter

from ..domain.decision import completed
from ..domain.narrative import FactValue, Turn
from ..errors import InputError
from ..store.payloads import stored_id
from ..store.store import DEFAULT
from ..support import extras
from ..support.threads import in_thread
from .assignment import Assignment
from .exposure import ExperimentDecision
from .store_hooks import ExperimentHooks

if TYPE_CHECKING:
    from ..store.backend import Backend
    from ..store.writer import Answer


class Experiment:
    """An A/B test, as its file declares it. One may serve any number of threads.

    `db` is a SQLite file or a `postgresql://` URL, which any number of processes may share. It is opened when
    it is first needed, so `assign` works without one. With `watch`, the arms' rule files reload.
    """

    def __init__(
        self,
        file: str | os.PathLike[str],
        db: str | os.PathLike[str] = DEFAULT,
        *,
        engine: str | None = None,
        watch: bool = False,
    ):
        if not isinstance(file, str | os.PathLike):
            raise InputError("must be the path of an experiment file", ("file",))
        self._hooks = ExperimentHooks.load(file, engine=engine, watch=watch)
        self._db = db
        self._store: Backend | None = None
        self._opening = threading.Lock()

    @property
    def name(self) -> str:
        return self._hooks.definition.name

    def assign(self, id: str | int) -> Assignment:
        """The `id`, `bucket` and `arm` that a new conversation or unit would get. Nothing is stored."""
        return self._hooks.definition.assign(id)

    def start(
        self,
        id: str | int | None = None,
        *,
        unit: str | int | None = None,
        goal: str | None = None,
        facts: Mapping[str, FactValue] | None = None,
    ) -> ExperimentConversation:
        """A new conversation, in the arm of its `unit` or else of its id. A stored one carries on."""
        store = self._opened()
        id = os.urandom(8).hex() if id is None else id
        answer = store.open(id, goal, facts, {"unit": unit})
        place = self._hooks.arm_of(answer.notes), self._hooks.delivers(answer.notes)
        return ExperimentConversation(store, stored_id(id), answer, *place)

    def record(
        self, id: str | int, outcomes: Mapping[str, bool | float], *, at: datetime | str | None = None
    ) -> dict[str, Any]:
        """Report how a conversation turned out, and when if not just now. It is safe to repeat."""
        return self._hooks.report(self._opened().database, id, outcomes, at)

    def report(self) -> dict[str, Any]:
        """What `confidence experiment report --json` prints."""
        from .report.data import report_of

        return report_of(self._hooks.definition, self._opened().database)

    def close(self) -> None:
        with self._opening:
            if self._store:
                self._store.close()
            self._store = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _opened(self) -> Backend:
        with self._opening:
            if self._store is None:
                extras.require("experiments", "sqlalchemy", "alembic")
                from ..store.backend import Backend

                self._store = Backend(self._db, self._hooks)
            return self._store


class ExperimentConversation:
    """Made by `Experiment.start`. Each turn is stored before its decision is returned.

    `arm` is None outside the experiment. Where `deliver` is false, the host does as it did before.
    """

    def __init__(self, store: Backend, id: str, stored: Answer, arm: str | None, deliver: bool):
        self.id = id
        self.arm = arm
        self.deliver = deliver
        self._store = store
        self._turn, self._messages = stored.turn, stored.message_count
        self._lock = threading.RLock()

    @property
    def turn(self) -> int:
        """How many turns it has had."""
        return self._turn

    def step(self, turn: Turn | Mapping[str, Any]) -> ExperimentDecision:
        """Take one turn and decide. A turn that is refused changes nothing."""
        with self._lock:
            return self._taken(self._store.add_turn(self.id, self._turn + 1, turn))[0]

    def feed(self, messages: Iterable[Any]) -> list[ExperimentDecision]:
        """Take new chat messages, and give a decision for each turn that they end."""
        with self._lock:
            return self._taken(self._store.add_messages(self.id, self._messages, messages))

    def peek(self, turn: Turn | Mapping[str, Any]) -> ExperimentDecision:
        """The decision that a turn would get. Nothing is stored, and it is no exposure."""
        return _adapter().validate_python(self._store.peek(self.id, turn))

    async def apeek(self, turn: Turn | Mapping[str, Any]) -> ExperimentDecision:
        return await in_thread(self.peek, turn)

    async def astep(self, turn: Turn | Mapping[str, Any]) -> ExperimentDecision:
        return await in_thread(self.step, turn)

    async def afeed(self, messages: Iterable[Any]) -> list[ExperimentDecision]:
        return await in_thread(self.feed, messages)

    def _taken(self, answer: Answer) -> list[ExperimentDecision]:
        self._turn, self._messages = answer.turn, answer.message_count
        return [_adapter().validate_python(completed(json.loads(text))) for text in answer.texts]


@cache
def _adapter() -> TypeAdapter[ExperimentDecision]:
    return TypeAdapter(ExperimentDecision)
