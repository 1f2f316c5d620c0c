"""Opens a database, and gives transactions that behave alike on SQLite and PostgreSQL."""

from __future__ import annotations

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Engine, Table, exc, select
from sqlalchemy.dialects.postgresql import insert as postgres_insert
from sqlalchemy.dialects.sqlite import insert as sqlite_insert

from . import migrations, sqlite
from .address import SqliteAddress, parse_address
from .errors import StoreError
from .tables import rules

BATCH = 500  # rows in one statement, which must not run into the limit on waiting
_POOL: dict[str, Any] = {"pool_size": 10, "max_overflow": 10, "pool_timeout": 10}
# After a failed write, a health check must write more than a turn does: a nearly full disk takes a little.
_PROOF_BYTES = 256 * 1024
_HEALTH, _OWED = "health-", "rewrite-"  # kinds of note


class Database:
    """Every failure of the database leaves here as a StoreError, but for a broken constraint."""

    def __init__(self, where: str | os.PathLike[str], *, create: bool = True):
        address = parse_address(where)
        self.name = address.name
        self._sqlite = isinstance(address, SqliteAddress)
        self._file: sqlite.SqliteFile | None = None
        self._write_failed = False
        # SQLite's own wait for a writer is a sleep, so this process's writers queue here instead.
        self._writer: AbstractContextManager[Any] = threading.RLock() if self._sqlite else nullcontext()
        if isinstance(address, SqliteAddress):
            self._file = sqlite.SqliteFile(address, create) if address.path else None
            self._snapshots = self._writes = self.engine = sqlite.engine_for(self._file, **_POOL)
        else:
            from . import postgres

            self.engine = postgres.engine_for(address, hide_parameters=True, **_POOL)
            self._snapshots = self.engine.execution_options(isolation_level="REPEATABLE READ")
            self._writes = self.engine.execution_options(isolation_level="READ COMMITTED")
        self._queries = nullcontext() if self._file else self._writer  # in memory there is one connection
        try:
            with _as_store_errors():
                self._prepare(create)
                if self._file:
                    self._file.hold()
        except BaseException as error:
            self.close()
            if isinstance(error, StoreError):
                raise StoreError(f"{self.name}: {error}") from None
            raise

    def close(self) -> None:
        self.engine.dispose()
        if self._file:
            self._file.close()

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
        try:
            with self._writer, self._connected(self._writes, patient) as connection:
                if self._sqlite:
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                else:
                    from .postgres import BEGIN_WRITING

                    connection.exec_driver_sql(BEGIN_WRITING)
                yield connection
                connection.commit()
                if self._file:
                    self._file.check_in_place()
        except StoreError:
            self._write_failed = True
            raise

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

    def check_health(self) -> None:
        """Raises unless a turn could be kept. Only a write shows that, so it adds a row and takes it away."""
        filler = os.urandom(_PROOF_BYTES // 2 * self._write_failed).hex()
        with self.writing() as connection:
            self.check(connection)
            if self._file:
                self._file.check_writable()
            key = _leave_note(connection, _HEALTH, filler)
            connection.execute(rules.delete().filter_by(revision=key))
        if filler:
            self._write_failed = False

    def owe_rewrite(self, connection: Connection, up_to: int) -> None:
        """Have `scrub` rewrite a SQLite file of up to so many bytes, in whichever process next calls it."""
        if self._file:
            _leave_note(connection, _OWED, str(up_to))

    def scrub(self) -> bool:
        """Clear deleted text out of SQLite's files, and say whether that could be done."""
        if self._file is None:
            return True
        with self._writer, _as_store_errors():
            with self.reading() as connection:
                owed = connection.execute(rules.select().where(rules.c.revision.startswith(_OWED))).all()
            if owed and self._file.rewrite(max([int(each.yaml) for each in owed])):
                with suppress(StoreError), self.writing() as connection:  # or else it is done again
                    for each in owed:
                        connection.execute(rules.delete().filter_by(revision=each.revision))
        return self.empty_log(wait=True)

    def empty_log(self, *, wait: bool) -> bool:
        with _as_store_errors():
            return self._file is None or self._file.empty_log(wait=wait)

    @contextmanager
    def _connected(self, engine: Engine, patient: bool) -> Iterator[Connection]:
        if self._file:
            self._file.check_in_place()
        with _as_store_errors(), engine.connect() as connection:
            if patient and not self._sqlite:
                connection.connection.dbapi_connection.patient = True  # type: ignore[union-attr]
            yield connection

    def _prepare(self, create: bool) -> None:
        with self.reading() as connection:
            found = migrations.stored_format(connection)
        if found == migrations.FORMAT:
            return
        read_only = self._file is not None and self._file.read_only
        if found is None and (read_only or not create):
            raise StoreError("there is no store in this database")
        try:
            self._migrate()
        except StoreError as error:
            if found is None:
                raise
            raise StoreError(
                f"the store is in format {found.lstrip('0')}, and must be written to once to bring it up to "
                f"date, but {error}. It has been left as it was."
            ) from None

    def _migrate(self) -> None:
        if self._file:
            with _as_store_errors():
                self._file.use_write_ahead_log()
        with self.writing(patient=True) as connection:
            if not self._sqlite:
                from .postgres import LOCK_FOR_MIGRATING

                connection.exec_driver_sql(LOCK_FOR_MIGRATING)
            if migrations.stored_format(connection) != migrations.FORMAT:  # a replica may have been quicker
                migrations.upgrade(connection)


def _leave_note(connection: Connection, kind: str, text: str) -> str:
    """A passing row among the rules, under a key that no revision has. It gives that key."""
    key = kind + os.urandom(8).hex()
    connection.execute(rules.insert(), {"revision": key, "yaml": text, "created_at": datetime.now(UTC)})
    return key


@contextmanager
def _as_store_errors() -> Iterator[None]:
    try:
        yield
    except exc.IntegrityError:
        raise
    except exc.TimeoutError:
        raise StoreError("the database cannot be used: every connection to it is busy") from None
    except (exc.DBAPIError, sqlite3.Error) as error:
        # Later lines may quote a row, and so what someone said.
        cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
        raise StoreError(f"the database cannot be used: {cause}") from None


def upsert(connection: Connection, table: Table) -> Any:
    """An INSERT that can be told what to do on a conflict."""
    return (sqlite_insert if connection.dialect.name == "sqlite" else postgres_insert)(table)


def insert_all(
    connection: Connection, table: Table, common: dict[str, Any], rows: Sequence[dict[str, Any]]
) -> None:
    for start in range(0, len(rows), BATCH):
        connection.execute(table.insert(), [common | row for row in rows[start : start + BATCH]])
