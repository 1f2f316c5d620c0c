"""PostgreSQL, with a limit on every wait: a database that has gone quiet must not hold requests for ever."""

from __future__ import annotations

from collections.abc import Generator
from time import monotonic
from typing import Any

import psycopg
from sqlalchemy import Engine, create_engine, event

from .address import PostgresAddress

PATIENCE = 10.0  # seconds for one statement
_DEFAULTS = {"connect_timeout": "3", "application_name": "confidence", "client_encoding": "utf8"}
# A replica that freezes in mid-write must let go of its rows, and no reply may run ahead of the disk.
BEGIN_WRITING = (
    "SELECT set_config('idle_in_transaction_session_timeout', '8s', true), "
    "CASE current_setting('synchronous_commit') WHEN 'off' "
    "THEN set_config('synchronous_commit', 'local', true) END"
)
LOCK_FOR_MIGRATING = (
    "SELECT set_config('idle_in_transaction_session_timeout', '0', true), "
    "pg_advisory_xact_lock(hashtext('confidence_format'))"
)


class _TimeLimited(psycopg.Connection[Any]):
    """The server's own timeouts are no help when it is the server, or the way to it, that has stopped.

    It needs psycopg 3.2.11: earlier versions do not come back to `_limited` until there is something to read.
    """

    patient = False

    def wait(self, gen: Any, *args: Any, **kwargs: Any) -> Any:
        return super().wait(gen if self.patient else self._limited(gen), *args, **kwargs)

    def _limited(self, steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        deadline = monotonic() + PATIENCE
        try:
            wanted = next(steps)
            while (ready := (yield wanted)) or monotonic() < deadline:  # psycopg looks in ten times a second
                wanted = steps.send(ready)
        except StopIteration as finished:
            return finished.value
        self.close()
        raise psycopg.OperationalError(f"no answer in {PATIENCE:g} seconds")


def engine_for(address: PostgresAddress, **options: Any) -> Engine:
    url = address.url.set(drivername="postgresql+psycopg", query={**_DEFAULTS, **address.url.query})
    engine = create_engine(url, connect_args=address.parameters, pool_pre_ping=True, **options)

    @event.listens_for(engine, "do_connect")
    def connect(dialect: Any, record: Any, args: Any, parameters: Any) -> _TimeLimited:
        # Prepared statements would rule out a pooler in transaction mode.
        return _TimeLimited.connect(*args, **parameters, prepare_threshold=None)

    @event.listens_for(engine, "checkin")
    def restore_time_limit(connection: _TimeLimited | None, record: Any) -> None:
        if connection is not None:
            connection.patient = False

    return engine
