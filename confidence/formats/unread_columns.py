"""Watches the columns or keys that are not read, for any that should have been."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..messages.unread import has_text
from ..support.wording import clipped, closest, listed
from .columns import HEADINGS, compact
from .conversation_ids import OURS

_ID_LIKE = re.compile(r".(?:id|number|no|nr|num|ref|key|#)$")
_PLACES = frozenset({*HEADINGS["conversation"], "chat", "room", "channel", "call", "customer", "ref"})
_NOT_A_CONVERSATION = re.compile(
    r"speaker|author|sender|user|agent|participant|message|msg|tool|parent|reply|response|request|turn|uuid|model"
)
_FILES = re.compile(r"attachment|^(?:file|photo|image|media)s?(?:urls?)?$")
_NO_FILES = ("", "0", "[]", "false", "no", "none")
_SENTENCE_WORDS = 4
_ROWS_LOOKED_AT = 10_000
_SHOWN = 4


@dataclass(slots=True)
class _Values:
    seen: set[str] = field(default_factory=set)
    last: str = ""
    runs: int = 0
    rows: int = 0


class UnreadColumns:
    def __init__(self, noun: str) -> None:
        self._noun = noun
        self._columns: dict[str, _Values] = {}
        self._with_content: dict[str, None] = {}
        self._rows = 0

    def observe(self, unread: Mapping[Any, Any]) -> None:
        self._rows += 1
        for name, value in unread.items() if self._rows <= _ROWS_LOOKED_AT else ():
            if name not in self._with_content and _is_content(str(name), value):
                self._with_content[name] = None
            if type(value) in (str, int) and (text := str(value)[:100]):
                values = self._columns.setdefault(str(name), _Values())
                values.seen.add(text)
                values.rows += 1
                values.runs += text != values.last
                values.last = text

    def remarks(self, *, has_ids: bool) -> Iterator[str]:
        """For a table, whose rows have no warnings of their own."""
        if not has_ids:
            yield from self.possible_id(by_name_only=False)
        if names := [f"'{clipped(name)}'" for name in self._with_content][:_SHOWN]:
            yield f"there are words or files under {listed(names)}, which are not read."

    def possible_id(self, *, by_name_only: bool) -> Iterator[str]:
        for name, values in self._columns.items():
            word = compact(name)
            if not 1 < len(values.seen) < values.rows or _NOT_A_CONVERSATION.search(word):
                continue
            in_blocks = values.runs == len(values.seen) and 2 * values.runs <= values.rows + 1
            named_so = word in _PLACES or _ID_LIKE.search(word) or closest(word, [OURS])
            if named_so or (in_blocks and (word == "id" or not by_name_only)):
                yield (
                    f"all of it is read as one conversation. If the {self._noun} '{name}' tells "
                    "conversations apart, rename it conversation_id."
                )
                return


def _is_content(name: str, value: object) -> bool:
    if _FILES.search(compact(name)):
        return bool(value) and str(value).lower() not in _NO_FILES
    return has_text(value, _SENTENCE_WORDS)
