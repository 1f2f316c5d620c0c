"""Opens a database, and gives transactions that behave alike on SQLite and PostgreSQL."""

from __future__ import annotations

import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, StaticPool, Table, create_engine, event, exc, make_url, select
from sqlalchemy.dialects import postgresql, sqlite

from ..errors import InputError
from ..support import extras
from ..support.wording import clipped
from . import migrations
from .errors import StoreError

BATCH = 500  # rows in one statement, which must not run into the limit on waiting
_WAIT = 10  # seconds, for a connection from the pool or for another process's write
_POOL: dict[str, Any] = {"pool_size": 10, "max_overflow": 10, "pool_timeout": _WAIT}
_FORMS = "Give a file's path, sqlite:///PATH or postgresql://USER:PASSWORD@HOST:PORT/DATABASE"


class Database:
    """Every failure of the database leaves here as a StoreError, but for a broken constraint."""

    def __init__(self, where: str | os.PathLike[str], *, create: bool = True):
        url = _url(where)
        self.name = url.set(query={}).render_as_string(hide_password=True)
        self._sqlite = url.get_backend_name() == "sqlite"
        self._in_memory = self._sqlite and url.database in (None, "", ":memory:")
        # SQLite's own wait for a writer is a sleep, so this process's writers queue here instead.
        self._writer: AbstractContextManager[Any] = threading.RLock() if self._sqlite else nullcontext()
        self._queries = self._writer if self._in_memory else nullcontext()
        if self._sqlite:
            self.name = url.database or ":memory:"
            self.engine = _sqlite_engine(None if self._in_memory else Path(self.name), create)
            self._snapshots = self._writes = self.engine
        else:
            extras.require("postgres", "psycopg")
            from . import postgres

            self.engine = postgres.engine_for(url, hide_parameters=True, **_POOL)
            self._snapshots = self.engine.execution_options(isolation_level="REPEATABLE READ")
            self._writes = self.engine.execution_options(isolation_level="READ COMMITTED")
        try:
            self._prepare(create)
        except BaseException as error:
            self.close()
            if isinstance(error, StoreError):
                raise StoreError(f"{self.name}: {error}") from None
            raise

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def reading(self, *, patient: bool = False) -> Iterator[Connection]:
        """One consistent view. Only if `patient` may a statement take as long as it likes."""
        with self._queries, self._connected(self._snapshots, patient) as connection:
            if self._sqlite:
                connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self, *, patient: bool = False) -> Iterator[Connection]:
        """One transaction, which is on disk when the block ends."""
        with self._writer, self._connected(self._writes, patient) as connection:
            if self._sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                from .postgres import BEGIN_WRITING

                connection.exec_driver_sql(BEGIN_WRITING)
            yield connection
            connection.commit()

    @contextmanager
    def checked(self, *, patient: bool = False) -> Iterator[Connection]:
        """As `reading`, of a store that is still in our format."""
        with self.reading(patient=patient) as connection:
            self.check(connection)
            yield connection

    def check(self, connection: Connection) -> None:
        """Raises if the store is no longer in our format, as when a newer replica has migrated it."""
        if (found := connection.scalar(select(migrations.formats.c.version_num))) != migrations.FORMAT:
            raise migrations.other_format(found)

    @contextmanager
    def _connected(self, engine: Engine, patient: bool) -> Iterator[Connection]:
        try:
            with engine.connect() as connection:
                if patient and not self._sqlite:
                    connection.connection.dbapi_connection.patient = True  # type: ignore[union-attr]
                yield connection
        except exc.IntegrityError:
            raise
        except exc.TimeoutError:
            raise StoreError("the database cannot be used: every connection to it is busy") from None
        except (exc.DBAPIError, sqlite3.Error) as error:
            # Later lines may quote a row, and so what someone said.
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            raise StoreError(f"the database cannot be used: {cause}") from None

    def _prepare(self, create: bool) -> None:
        with self.reading() as connection:
            found = migrations.stored_format(connection)
        if found is None and not create:
            raise StoreError("there is no store in this database")
        if found == migrations.FORMAT:
            return
        if self._sqlite:
            self._use_write_ahead_log()
        with self.writing(patient=True) as connection:
            if not self._sqlite:
                from .postgres import LOCK_FOR_MIGRATING

                connection.exec_driver_sql(LOCK_FOR_MIGRATING)
            if migrations.stored_format(connection) != migrations.FORMAT:  # a replica may have been quicker
                migrations.upgrade(connection)

    def _use_write_ahead_log(self) -> None:
        """With a write-ahead log, readers and the writer do not wait for each other. The file remembers."""
        deadline = time.monotonic() + _WAIT
        while True:
            try:
                with self._connected(self.engine, False) as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                return
            except StoreError as error:  # this statement does not wait its turn as others do
                if "locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)


def upsert(connection: Connection, table: Table) -> Any:
    """An INSERT that can be told what to do on a conflict."""
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)


def insert_all(
    connection: Connection, table: Table, common: dict[str, Any], rows: Sequence[dict[str, Any]]
) -> None:
    for start in range(0, len(rows), BATCH):
        connection.execute(table.insert(), [common | row for row in rows[start : start + BATCH]])


def _url(where: object) -> URL:
    if not isinstance(where, str | os.PathLike) or not os.fspath(where):
        raise InputError(f"is not a database. {_FORMS}", ("db",))
    if not isinstance(where, str) or "://" not in where:
        return URL.create("sqlite", database=os.fspath(where))
    try:
        url = make_url(where.strip())
    except (exc.ArgumentError, ValueError):
        raise InputError(f"is not a database's URL. {_FORMS}", ("db",)) from None  # it may hold a password
    if url.get_backend_name() not in ("sqlite", "postgresql", "postgres"):
        raise InputError(f"'{clipped(url.get_backend_name())}' is not supported. {_FORMS}", ("db",))
    if url.get_backend_name() == "sqlite" and url.host:
        raise InputError("a file's URL has three slashes before its path: sqlite:///PATH", ("db",))
    return url


def _sqlite_engine(path: Path | None, create: bool) -> Engine:
    if path is not None:
        path = _ready_file(path, create)
    engine = create_engine(
        URL.create("sqlite", database=str(path) if path else None),
        connect_args={"timeout": _WAIT, "check_same_thread": False, "isolation_level": None},
        hide_parameters=True,
        **(_POOL if path else {"poolclass": StaticPool}),
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, record: Any) -> None:
        for setting in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
            connection.execute(f"PRAGMA {setting}")

    return engine


def _ready_file(path: Path, create: bool) -> Path:
    try:
        whole = Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 (Path's own raises for an unknown user)
        if whole.is_dir():
            raise StoreError(f"{path}: this is a folder. Name a file in it, such as confidence.db")
        if not whole.exists():
            if not create:
                raise StoreError(f"{path}: there is no such file")
            whole.parent.mkdir(parents=True, exist_ok=True)
            whole.touch(mode=0o600)  # it will hold what people said
    except (OSError, ValueError) as error:
        cause = str(getattr(error, "strerror", None) or error).lower()
        raise StoreError(f"{path}: the store cannot be made: {cause}") from None
    return whole
