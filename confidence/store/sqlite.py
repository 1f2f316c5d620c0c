"""A SQLite file, and what SQLite does not do for one: notice that it has gone, and forget deleted text."""

from __future__ import annotations

import logging
import os
import shutil
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import Engine, QueuePool, StaticPool, create_engine

from .address import SqliteAddress
from .errors import StoreError

WAIT = 10.0  # seconds, for another process's write
_BRIEFLY = 0.1  # seconds for which emptying the log may hold up writers, before it lets them by
_LEAST_FREE_BYTES = 1024 * 1024
_Identity = tuple[int, int] | None


def engine_for(file: SqliteFile | None, **pool: Any) -> Engine:
    """With no file, the database is in memory."""
    return create_engine(
        "sqlite://",
        creator=file.connect if file else lambda: _connect(":memory:", WAIT),
        hide_parameters=True,
        **({"poolclass": QueuePool, **pool} if file else {"poolclass": StaticPool}),
    )


def _connect(uri: str, wait: float) -> sqlite3.Connection:
    connection = sqlite3.connect(uri, wait, isolation_level=None, check_same_thread=False, uri=True)
    try:
        for setting in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
            connection.execute(f"PRAGMA {setting}")
    except BaseException:
        connection.close()
        raise
    return connection


class SqliteFile:
    def __init__(self, address: SqliteAddress, create: bool):
        self.read_only = address.mode == "ro"
        self._path = _ready(Path(address.name), create and address.mode == "rwc")
        # Never `rwc`, or a new connection would put an empty file in the place of a deleted one.
        self._uri = f"{self._path.as_uri()}?mode={'ro' if self.read_only else 'rw'}"
        self._identities: dict[str, _Identity] = {}
        self._holder: sqlite3.Connection | None = None

    def connect(self) -> sqlite3.Connection:
        return _connect(self._uri, WAIT)

    def use_write_ahead_log(self) -> None:
        """With a write-ahead log, readers and the writer do not wait for each other. The file remembers."""

        def switched(connection: sqlite3.Connection) -> bool:
            try:
                connection.execute("PRAGMA journal_mode = WAL")
            except sqlite3.OperationalError as error:  # this statement does not wait its turn as others do
                if "locked" not in str(error):
                    raise
                return False
            return True

        if not self._persist(switched, WAIT):
            raise sqlite3.OperationalError("database is locked")

    def hold(self) -> None:
        """SQLite removes the log when its last connection closes. With one held open, only a mishap does."""
        self._holder = self.connect()
        self._holder.execute("SELECT count(*) FROM sqlite_master").fetchall()
        paths = [f"{self._path}{ending}" for ending in ("", "-wal", "-shm")]
        self._identities = {path: found for path in paths if (found := _identity(path))}

    def close(self) -> None:
        self._identities = {}
        if self._holder:
            self._holder.close()

    def check_in_place(self) -> None:
        """SQLite goes on writing to a file that has been deleted, and all of that is lost.

        The `-shm` file holds the locks. The next process would make its own, and write over this one's turns.
        """
        for path, identity in self._identities.items():
            if _identity(path) != identity:
                raise StoreError(
                    f"{path} was deleted, moved or replaced while it was open. Put it back, or start again."
                )

    def check_writable(self) -> None:
        """Open connections outlast a change of permissions, and a log with room in it hides a full disk."""
        if not os.access(self._path, os.W_OK):
            raise StoreError(f"{self._path} is read-only")
        if shutil.disk_usage(self._path.parent).free < _LEAST_FREE_BYTES:
            raise StoreError(f"the disk that holds {self._path} is full")

    def rewrite(self, up_to: int) -> bool:
        """If it has no more than so many bytes, since writers wait meanwhile. False if it was tried in vain.

        `secure_delete` overwrites a deleted row, but not the stale copy that SQLite now and then leaves in a
        page's free space on moving a row. Only VACUUM is rid of those.
        """
        with closing(self.connect()) as connection:
            size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            try:
                if connection.execute(size).fetchone()[0] <= up_to:
                    connection.execute("VACUUM")
            except sqlite3.OperationalError as error:  # deleting is how a full disk is mended
                logging.getLogger("confidence").warning("%s could not be rewritten: %s", self._path, error)
                return False
        return True

    def empty_log(self, *, wait: bool) -> bool:
        """Deleted text stays in the file and its log until this succeeds, which a reader can prevent."""
        checkpoint = "PRAGMA wal_checkpoint(TRUNCATE)"
        return self._persist(lambda connection: not connection.execute(checkpoint).fetchone()[0], WAIT * wait)

    def _persist(self, attempt: Callable[[sqlite3.Connection], bool], seconds: float) -> bool:
        deadline, connection = time.monotonic() + seconds, self.connect()
        try:
            connection.execute(f"PRAGMA busy_timeout = {_BRIEFLY * 1000:.0f}")
            while not (done := attempt(connection)) and time.monotonic() < deadline:
                time.sleep(_BRIEFLY)
            return done
        finally:
            connection.close()


def _identity(path: str) -> _Identity:
    try:
        status = os.stat(path)  # noqa: PTH116 (quicker, and this is on every turn)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _ready(path: Path, create: bool) -> Path:
    try:
        # SQLite follows links, and keeps its log beside the real file.
        whole = Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 (Path's own raises for an unknown user)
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
