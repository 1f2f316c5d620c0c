"""The open conversations as `confidence scan` ranks them, to be sorted, filtered and searched."""

from __future__ import annotations

import threading
import time
from collections import Counter
from typing import Any, Literal
from weakref import WeakKeyDictionary

from ..authoring.scan import Row, row_of, sort_key
from ..runtime.policy import Policy
from .forms import Form
from .open_conversations import Opened

PAGE = 50
_SLICE = 0.5  # seconds of scanning in one request, so that the page fills as it goes and stays usable
_FACETS = ("behaviours", "values", "cues")


class Query(Form):
    sort: Literal["trouble", "stepped_in", "turns", "first_turn", "id"] = "trouble"
    reverse: bool = False
    search: str = ""
    source: str = ""
    behaviours: str = ""
    values: str = ""
    cues: str = ""
    page: int = 0


class ConversationList:
    """After a change of rules, a conversation keeps its old row until it has been scanned again."""

    def __init__(self) -> None:
        self._rows: WeakKeyDictionary[Opened, tuple[str, Row]] = WeakKeyDictionary()
        self._scanning = threading.Lock()

    def page(self, opened: list[Opened], policy: Policy, query: Query) -> dict[str, Any]:
        waiting = self._scan(opened, policy, query)
        found = self._in_order(searched := _searched(opened, query), query)
        page = max(0, min(query.page, (len(found) - 1) // PAGE))
        facets = {key: self._choices(searched, query, key) for key in _FACETS}
        return {
            "rows": [
                self._rows[each][1] | {"handle": each.handle, "source": each.source.name, "note": each.note}
                for each in found[page * PAGE : (page + 1) * PAGE]
            ],
            "page": page,
            "page_size": PAGE,
            "found": len(found),
            "total": len(opened),
            "waiting": waiting,
            "facets": facets,
        }

    def _filtered(self, opened: list[Opened], query: Query, but: str = "") -> dict[Opened, Row]:
        rows = {each: self._rows[each][1] for each in opened if each in self._rows}
        for key in _FACETS:
            if key != but and (wanted := getattr(query, key)):
                rows = {each: row for each, row in rows.items() if wanted in row[key]}
        return rows

    def _choices(self, opened: list[Opened], query: Query, key: str) -> list[tuple[str, int]]:
        """Each with the number of conversations that choosing it would list."""
        rows = self._filtered(opened, query, but=key).values()
        return sorted(Counter(name for row in rows for name in row[key]).items())

    def _in_order(self, opened: list[Opened], query: Query) -> list[Opened]:
        rows = self._filtered(opened, query)
        return sorted(rows, key=lambda each: sort_key(rows[each], query.sort), reverse=query.reverse)

    def next_after(
        self, opened: list[Opened], query: Query, handle: str, by: int, *, stepping_in: bool
    ) -> str | None:
        order = self._in_order(_searched(opened, query), query)[::by]
        at = next((at for at, each in enumerate(order) if each.handle == handle), -1)
        later = (each for each in order[at + 1 :] if not stepping_in or self._rows[each][1]["stepped_in"])
        return next((each.handle for each in later), None)

    def _scan(self, opened: list[Opened], policy: Policy, query: Query) -> int:
        """Gives how many are still to do. What is being looked for comes first."""
        revision = policy.evaluator.revision
        with self._scanning:
            stale = [each for each in opened if self._rows.get(each, ("",))[0] != revision]
            ordered = dict.fromkeys([*_searched(stale, query), *stale])
            deadline = time.monotonic() + _SLICE
            for done, each in enumerate(ordered, 1):
                self._rows[each] = revision, row_of(each.transcript, policy)
                if time.monotonic() > deadline:
                    return len(stale) - done
        return 0


def _searched(opened: list[Opened], query: Query) -> list[Opened]:
    words = query.search.casefold().split()
    within = [each for each in opened if query.source in ("", each.source.id)]
    return [each for each in within if all(word in each.words for word in words)]
