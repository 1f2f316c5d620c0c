"""Conversations, with their turns, messages and checkpoints, the rules that decided them, and experiments."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_TIME = sa.DateTime(timezone=True)


def _owner() -> sa.Column[int]:
    owner = sa.ForeignKey("confidence_conversations.number", ondelete="CASCADE")
    return sa.Column("conversation", _NUMBER, owner, primary_key=True, autoincrement=False)


def upgrade() -> None:
    op.create_table(
        "confidence_rules",
        sa.Column("revision", sa.String(64), primary_key=True),
        sa.Column("yaml", sa.Text, nullable=False),
        sa.Column("created_at", _TIME, nullable=False),
    )
    op.create_table(
        "confidence_conversations",
        sa.Column("number", _NUMBER, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        *[sa.Column(name, sa.Integer, nullable=False) for name in ("turn", "message_count")],
        sa.Column("behaviour", sa.Text),
        *[sa.Column(name, sa.Text, nullable=False) for name in ("opening", "notes", "head")],
        sa.Column("stamp", sa.String(16), nullable=False),
        sa.Column("checkpoint_turn", sa.Integer, nullable=False),
        *[sa.Column(name, _TIME, nullable=False) for name in ("created_at", "updated_at")],
        sqlite_autoincrement=True,
    )
    op.create_table(
        "confidence_turns",
        _owner(),
        sa.Column("turn", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("message", sa.Integer),
        sa.Column("stamp", sa.String(16), nullable=False),
        sa.Column("behaviour", sa.Text, nullable=False),
        sa.Column(
            "rules_revision", sa.String(64), sa.ForeignKey("confidence_rules.revision"), nullable=False
        ),
        sa.Column("strategy", sa.Text),
        sa.Column("created_at", _TIME, nullable=False),
        *[sa.Column(name, sa.Text, nullable=False) for name in ("content", "decision")],
    )
    op.create_table(
        "confidence_messages",
        _owner(),
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("content", sa.Text, nullable=False),
    )
    op.create_table("confidence_checkpoints", _owner(), sa.Column("state", sa.Text, nullable=False))
    _experiments()


def _experiments() -> None:
    op.create_table(
        "confidence_experiments",
        sa.Column("hash", sa.String(64), primary_key=True),
        *[sa.Column(name, sa.Text, nullable=False) for name in ("name", "definition")],
    )
    op.create_table(
        "confidence_enrolments",
        _owner(),
        sa.Column("unit", sa.Text, nullable=False, index=True),
        *[sa.Column(name, sa.Text, nullable=False) for name in ("experiment", "arm")],
        sa.Column("definition", sa.String(64), nullable=False),
        sa.Column("at", sa.Double, nullable=False),
    )
    op.create_table(
        "confidence_exposures",
        _owner(),
        sa.Column("turn", sa.Integer, primary_key=True, autoincrement=False),
        *[sa.Column(name, sa.String(64), nullable=False) for name in ("definition", "rules_revision")],
        *[sa.Column(name, sa.Text, nullable=False) for name in ("behaviour", "shadow")],
        *[sa.Column(name, sa.Boolean, nullable=False) for name in ("stuck", "sufficient")],
        sa.Column("at", sa.Double, nullable=False),
    )
    op.create_table(
        "confidence_outcomes",
        _owner(),
        sa.Column("metric", sa.Text, primary_key=True),
        sa.Column("at", sa.Double, primary_key=True),
        sa.Column("value", sa.Double, nullable=False),
        sa.Column("yes_no", sa.Boolean, nullable=False),
    )
