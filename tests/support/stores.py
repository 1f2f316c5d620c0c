"""What is really in a database, and the stored samples put into either kind."""

import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from sqlalchemy import MetaData, create_engine, make_url, select, text
from support.paths import STORED

from confidence.store import migrations, tables


def engine_of(db_url):
    return create_engine(db_url.replace("postgresql:", "postgresql+psycopg:"))


def everything_in(db_url):
    """Of SQLite, every byte of its files. Of PostgreSQL, every row, since only VACUUM clears its files."""
    if db_url.startswith("sqlite"):
        # By another process, since to close a file here would drop this one's locks on it.
        file = Path(make_url(db_url).database)
        return subprocess.run(["cat", *file.parent.glob(f"{file.name}*")], capture_output=True).stdout
    engine = engine_of(db_url)
    with engine.connect() as connection:
        rows = [connection.execute(select(table)).all() for table in tables.metadata.sorted_tables]
    engine.dispose()
    return repr([[tuple(row) for row in each] for each in rows]).encode()


def load_sample(version, db_url):
    """A sample is SQLite's dump. For PostgreSQL, that format's migrations make the tables for its rows."""
    script = (STORED / f"store-{version}.sql").read_text(encoding="utf-8")
    if db_url.startswith("sqlite"):
        with closing(sqlite3.connect(make_url(db_url).database)) as connection:
            connection.executescript(script)
        return
    source, target, held = create_engine("sqlite://"), engine_of(db_url), MetaData()
    with source.connect() as reading, target.begin() as writing:
        reading.connection.executescript(script)
        held.reflect(reading)
        writing.execute(text("SET LOCAL timezone = 'UTC'"))
        migrations.upgrade(writing, f"{version:04}")
        for table in held.sorted_tables:
            rows = [dict(row) for row in reading.execute(select(table)).mappings()]
            if rows and table.name != migrations.formats.name:
                writing.execute(table.insert(), rows)
        numbers = "pg_get_serial_sequence('confidence_conversations', 'number')"
        writing.execute(text(f"SELECT setval({numbers}, max(number)) FROM confidence_conversations"))
    target.dispose()
