"""Any number of conversations, each summed up in a row, and ranked."""

from __future__ import annotations

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ..domain.vocabulary import DIMENSIONS, UNDETERMINED
from ..messages.transcript import Transcript
from ..readers.registry import ReaderSpec
from ..rulebase.model import RuleSet
from ..runtime.batches import batches, facilitator_of, portable
from ..runtime.policy import Policy
from ..runtime.session import replay
from ..support.executors import Workers
from .trouble import Trouble

Row = dict[str, Any]
# Each key that rows can be sorted by, and whether the greatest comes first.
SORT_KEYS = {"trouble": True, "stepped_in": True, "turns": True, "first_turn": False, "id": False}


def row_of(transcript: Transcript, policy: Policy) -> Row:
    """`behaviours`, `cues` and `values` count turns."""
    trouble, turns, stepped_in = Trouble(), 0, 0
    behaviours: Counter[str] = Counter()
    cues: Counter[str] = Counter()
    values: Counter[str] = Counter()
    for _, inputs, decision in replay(transcript, policy):
        trouble.add(decision)
        turns += 1
        stepped_in += decision.steps_in
        behaviours[decision.behaviour] += 1
        cues.update(decision.said)
        seen = inputs.state.values
        values.update([f"{name}={seen[name]}" for name in DIMENSIONS if seen[name] != UNDETERMINED])
    return {
        "id": transcript.id,
        "turns": turns,
        "trouble": trouble.score,
        "stepped_in": stepped_in,
        "first_turn": trouble.first_turn,
        "why": trouble.why,
        "behaviours": dict(behaviours.most_common()),
        "cues": dict(cues.most_common()),
        "values": dict(values.most_common()),
    }


class _Scanner:
    def __init__(self, rules: str, reader: ReaderSpec):
        self._policy = facilitator_of(rules, reader=reader).in_force()

    def __call__(self, batch: list[Transcript]) -> list[Row]:
        return [row_of(transcript, self._policy) for transcript in batch]


def scanned(
    transcripts: Iterable[Transcript], rules: RuleSet, reader: ReaderSpec, workers: Workers
) -> Iterator[Row]:
    """In the order given."""
    for rows in workers.map(partial(_Scanner, portable(rules), reader), batches(transcripts)):
        yield from rows


def sort_key(row: Row, key: str) -> tuple[Any, float]:
    """What sorts upwards. Rows that tie go by their trouble, and those without a value come last."""
    value = float("inf") if row[key] is None else row[key]
    return -value if SORT_KEYS[key] else value, -row["trouble"]


def ranked(rows: Iterable[Row], key: str = "trouble", top: int | None = None) -> Iterator[Row]:
    """Ties stay in the order given. The rows wait in a temporary database, so that memory stays flat."""
    with closing(sqlite3.connect("")) as spool:
        spool.execute("CREATE TABLE rows (first, second, data)")
        keyed = ((*sort_key(row, key), json.dumps(row)) for row in rows)
        spool.executemany("INSERT INTO rows VALUES (?, ?, ?)", keyed)
        wanted = "SELECT data FROM rows ORDER BY first, second, rowid LIMIT ?"
        for (data,) in spool.execute(wanted, (-1 if top is None else top,)):
            yield json.loads(data)


@dataclass(slots=True)
class Summary:
    """Over all the rows. `behaviours` and `cues` count turns."""

    conversations: int = 0
    troubled: int = 0
    turns: int = 0
    stepped_in: int = 0
    behaviours: Counter[str] = field(default_factory=Counter)
    cues: Counter[str] = field(default_factory=Counter)

    def add(self, row: Row) -> None:
        self.conversations += 1
        self.troubled += row["first_turn"] is not None
        self.turns += row["turns"]
        self.stepped_in += row["stepped_in"]
        self.behaviours.update(row["behaviours"])
        self.cues.update(row["cues"])
