"""The tables as they are now. Every change to them needs a migration, and a test holds the two together.

Their names have a prefix so that they can share a database with a host's own. JSON is kept as ASCII text,
since PostgreSQL's JSON types refuse some of what people type, and a reply is repeated byte for byte.
"""

from __future__ import annotations

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Integer,
    MetaData,
    String,
    Table,
    Text,
)

metadata = MetaData()
Number = BigInteger().with_variant(Integer(), "sqlite")  # SQLite counts up only a column of this very type


def of_a_conversation() -> Column[int]:
    """The first column of any table whose rows must go when their conversation is deleted."""
    owner = ForeignKey("confidence_conversations.number", ondelete="CASCADE")
    return Column("conversation", Number, owner, primary_key=True, autoincrement=False)


rules = Table(
    "confidence_rules",
    metadata,
    Column("revision", String(64), primary_key=True),
    Column("yaml", Text, nullable=False),
    Column("created_at", DateTime(timezone=True), nullable=False),
)

conversations = Table(
    "confidence_conversations",
    metadata,
    Column("number", Number, primary_key=True),  # in order of creation, and never used again
    Column("id", Text, nullable=False, unique=True),
    Column("turn", Integer, nullable=False),
    Column("message_count", Integer, nullable=False),
    Column("behaviour", Text),  # the latest selected
    Column("opening", Text, nullable=False),  # `goal` and `facts`
    Column("notes", Text, nullable=False),  # the hooks'
    Column("head", Text, nullable=False),  # see `checkpoints.py`
    Column("stamp", String(16), nullable=False),  # random, and new with each write
    Column("checkpoint_turn", Integer, nullable=False),
    Column("created_at", DateTime(timezone=True), nullable=False),
    Column("updated_at", DateTime(timezone=True), nullable=False, index=True),
    Column("unit", Text, index=True),  # whose it is
    Column("rule_set", Text),  # the name of the one that decides it, unless the default does
    sqlite_autoincrement=True,
)

turns = Table(
    "confidence_turns",
    metadata,
    of_a_conversation(),
    Column("turn", Integer, primary_key=True, autoincrement=False),
    Column("message", Integer),  # the position of the message that ended it, if one did
    Column("stamp", String(16), nullable=False),  # of the write that added it
    Column("behaviour", Text, nullable=False),
    Column("rules_revision", String(64), ForeignKey(rules.c.revision), nullable=False),
    Column("strategy", Text),  # see `choices.py`
    Column("created_at", DateTime(timezone=True), nullable=False),
    Column("content", Text, nullable=False),
    Column("decision", Text, nullable=False),
)

messages = Table(
    "confidence_messages",
    metadata,
    of_a_conversation(),
    Column("position", Integer, primary_key=True, autoincrement=False),  # from 0
    Column("content", Text, nullable=False),
)

checkpoints = Table(
    "confidence_checkpoints",
    metadata,
    of_a_conversation(),
    Column("state", Text, nullable=False),
)

# The rest belong to experiments.

experiments = Table(
    "confidence_experiments",
    metadata,
    Column("hash", String(64), primary_key=True),  # one row for each version of an experiment's file
    Column("name", Text, nullable=False),
    Column("definition", Text, nullable=False),
)

enrolments = Table(
    "confidence_enrolments",
    metadata,
    of_a_conversation(),
    Column("experiment", Text, nullable=False),
    Column("unit", Text, nullable=False, index=True),  # what was randomised
    Column("arm", Text, nullable=False),
    Column("definition", String(64), nullable=False),
    Column("at", Double, nullable=False),  # seconds since 1970, to which either database can add a window
)

exposures = Table(
    "confidence_exposures",
    metadata,
    of_a_conversation(),
    Column("turn", Integer, primary_key=True, autoincrement=False),
    Column("definition", String(64), nullable=False),
    Column("rules_revision", String(64), nullable=False),
    Column("behaviour", Text, nullable=False),
    Column("shadow", Text, nullable=False),  # what each shadow arm would have chosen
    Column("stuck", Boolean, nullable=False),  # by the control's thresholds
    Column("sufficient", Boolean, nullable=False),
    Column("at", Double, nullable=False),
)

outcomes = Table(
    "confidence_outcomes",
    metadata,
    of_a_conversation(),
    Column("metric", Text, primary_key=True),
    Column("at", Double, primary_key=True),  # a correction is a later row
    Column("value", Double, nullable=False),
    Column("yes_no", Boolean, nullable=False),
)
