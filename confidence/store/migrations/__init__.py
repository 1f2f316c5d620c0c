"""Brings a store up to this version's format, and refuses one that a later version has written.

Formats are numbered, and `versions/` has one Alembic migration for each: `0002_what_it_adds.py`.
"""

from __future__ import annotations

import threading
from pathlib import Path

from sqlalchemy import Connection, column, inspect, select, table

from ..errors import StoreError

_FOLDER = Path(__file__).parent
FORMAT = max(path.name[:4] for path in (_FOLDER / "versions").glob("[0-9]*.py"))
formats = table("confidence_format", column("version_num"))
_ONE_AT_A_TIME = threading.Lock()  # Alembic keeps the running migration in a global


def stored_format(connection: Connection) -> str | None:
    if not inspect(connection).has_table(formats.name):
        return None
    found: str | None = connection.scalar(select(formats.c.version_num))
    if found is not None and not (len(found) == len(FORMAT) and found <= FORMAT):
        raise other_format(found)
    return found


def other_format(found: str | None) -> StoreError:
    if found is None or found < FORMAT:
        return StoreError("the store was replaced while it was open. Start again, to bring it up to date.")
    return StoreError(
        f"the store is in format {found.lstrip('0')}, from a newer version, and this version reads up to "
        f"format {FORMAT.lstrip('0')}. It has been left untouched. Upgrade confidence-engine."
    )


def upgrade(connection: Connection, to: str = FORMAT) -> None:
    """All that is due, in the caller's transaction, so that a failure leaves the store as it was."""
    from alembic import command  # slow to load, and needed once in a store's life
    from alembic.config import Config

    config = Config(attributes={"connection": connection, "version_table": formats.name})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    with _ONE_AT_A_TIME:
        command.upgrade(config, to)
