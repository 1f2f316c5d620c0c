"""From the way a host names a database to where it is. No message or name here holds a password."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field

from sqlalchemy import URL, exc, make_url

from ..errors import InputError
from ..support import extras
from ..support.wording import clipped

_FORMS = "Give a file's path, sqlite:///PATH or postgresql://USER:PASSWORD@HOST:PORT/DATABASE"
_POSTGRES = re.compile(r"postgres(ql)?(\+\w+)?://")
# libpq's other form. Any case and separator, so that a near miss is refused and not made into a file.
_KEYWORDS = re.compile(r"(^['\"]?|[\s;])(host|hostaddr|port|dbname|user|password|service)\s*=", re.IGNORECASE)
# A URL that has lost a slash or its scheme. As a file it would be a new store, perhaps named by a password.
_BROKEN_URL = re.compile(r"(postgres(ql)?|sqlite)(\+\w+)?:|[^/\\:]{2,}:[^\\]+@[^\\]*/|.*\?(.*&)?mode=", re.I)
_MODES = ("ro", "rw", "rwc", "memory")


@dataclass(frozen=True, slots=True)
class SqliteAddress:
    path: str | None  # None is in memory
    mode: str = "rwc"

    @property
    def name(self) -> str:
        return self.path or ":memory:"


@dataclass(frozen=True, slots=True)
class PostgresAddress:
    name: str
    url: URL
    parameters: dict[str, str] = field(default_factory=dict, repr=False)  # libpq's, where `url` is empty


def parse_address(where: object) -> SqliteAddress | PostgresAddress:
    if not isinstance(where, str | os.PathLike) or not os.fspath(where):
        raise InputError(f"is not a database. {_FORMS}", ("db",))
    if isinstance(where, str):
        if _POSTGRES.match(text := where.strip()):
            return _postgres_url(text)
        exists = os.path.exists(where)  # noqa: PTH110 (Path's own raises for a name that is too long)
        if _KEYWORDS.search(text) and not (exists or re.match(r"[\w+:]+://", text)):
            return _as_libpq_reads(text)
        if "://" in text or (_BROKEN_URL.match(text) and not exists):
            return _sqlite_url(text)
    return _sqlite(os.fspath(where))


def _sqlite(path: str | None, mode: str = "rwc") -> SqliteAddress:
    return SqliteAddress(None if path in ("", ":memory:") or mode == "memory" else path, mode)


def _sqlite_url(text: str) -> SqliteAddress:
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        raise InputError(f"is not a database's URL. {_FORMS}", ("db",)) from None
    if url.get_backend_name() != "sqlite":
        raise InputError(f"'{clipped(url.get_backend_name())}' is not supported. {_FORMS}", ("db",))
    if url.host:
        raise InputError("a file's URL has three slashes before its path: sqlite:///PATH", ("db",))
    if (mode := url.query.get("mode", "rwc")) not in _MODES:
        raise InputError("its `mode` must be ro, rw, rwc or memory", ("db",))
    path = url.database or ""
    return _sqlite(path.removeprefix("file:") if "uri" in url.query else path, str(mode))


def _postgres_url(text: str) -> PostgresAddress:
    """SQLAlchemy forgives odd passwords. Only libpq knows several hosts, or a socket's folder."""
    extras.require("postgres", "psycopg")
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        url = None
    if url is None or re.search("[%,]", url.host or ""):
        return _as_libpq_reads(_POSTGRES.sub("postgresql://", text, count=1))
    _refuse_stray_password(url.host or "")
    return PostgresAddress(url.set(query={}).render_as_string(hide_password=True), url)


def _as_libpq_reads(text: str) -> PostgresAddress:
    extras.require("postgres", "psycopg")
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict, make_conninfo

    try:
        parameters = {key: str(value) for key, value in conninfo_to_dict(text).items()}
    except (ProgrammingError, UnicodeError):  # its message may quote the password
        cause = "is not a PostgreSQL URL, or settings such as 'host=HOST dbname=DATABASE user=USER'"
        raise InputError(cause, ("db",)) from None
    shown = {
        key: parameters[key] for key in ("service", "host", "port", "dbname", "user") if key in parameters
    }
    if not re.fullmatch(r"[\d,]*", shown.get("port", "")):
        raise InputError("its port must be a number", ("db",))
    if any("=" in value for value in shown.values()):
        raise InputError("its settings must each have a value, and be separated by spaces", ("db",))
    _refuse_stray_password(shown.get("host", "").removeprefix("@"))  # a leading one is an abstract socket
    return PostgresAddress(f"PostgreSQL ({make_conninfo('', **shown)})", URL.create("postgresql"), parameters)


def _refuse_stray_password(host: str) -> None:
    if "@" in host:
        raise InputError("write an @ in its password as %40", ("db",))
