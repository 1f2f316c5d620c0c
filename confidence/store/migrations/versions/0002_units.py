"""A unit and a named rule set for any conversation, and the indexes by which conversations are erased."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_TABLE = "confidence_conversations"
_BATCH = 500


def upgrade() -> None:
    for name in ("unit", "rule_set"):
        op.add_column(_TABLE, sa.Column(name, sa.Text))
    _copy_units(op.get_bind())
    for name in ("unit", "updated_at"):
        op.create_index(f"ix_{_TABLE}_{name}", _TABLE, [name])


def _copy_units(connection: sa.Connection) -> None:
    """Only experiments had units. Their notes have one even for a conversation that was not enrolled."""
    table = sa.table(_TABLE, sa.column("number"), sa.column("notes"), sa.column("unit"))
    noted = sa.select(table.c.number, table.c.notes).where(table.c.notes != "{}").order_by(table.c.number)
    update = table.update().where(table.c.number == sa.bindparam("known"))
    last = 0
    while rows := connection.execute(noted.where(table.c.number > last).limit(_BATCH)).all():
        units = [
            {"known": number, "unit": json.loads(notes).get("experiment", {}).get("unit")}
            for number, notes in rows
        ]
        connection.execute(update, units)
        last = rows[-1].number
