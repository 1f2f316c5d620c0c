"""Which conversation a message or a turn says that it belongs to."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..errors import InputError
from ..messages.transcript import parse_id
from ..support.wording import closest
from .columns import CONVERSATION_KEYS, compact

_RANKS = {key: CONVERSATION_KEYS.index(key) for key in CONVERSATION_KEYS}
OURS = "conversationid"
_ID_LIKE = re.compile(r".(?:id|number|no|nr|num|ref|key|#)$")
_NOT_A_CONVERSATION = re.compile(
    r"speaker|author|sender|user|agent|participant|message|msg|tool|parent|reply|response|request|turn|uuid|model"
)
_ROWS_LOOKED_AT = 10_000


def id_keys(keys: Mapping[Any, Any]) -> list[str]:
    """Those of a record's keys that name its conversation, the likeliest first."""
    found = [key for key in keys if compact(key) in _RANKS]
    return sorted(found, key=lambda key: _RANKS[compact(key)]) if len(found) > 1 else found


class ConversationIds:
    """Follows a run of records. It never looks ahead, so a pipe and a file agree.

    A record without `conversation_id` is in the unnamed conversation. A key of another name may be there for
    some other purpose, and on replies alone; so a record without it carries on from the one before.
    """

    def __init__(self) -> None:
        self.carried = ""
        self._began_unnamed: bool | None = None
        self._unnamed: str | None = None  # the id that the opening records turned out to have

    def of(self, keys: Mapping[Any, Any]) -> str:
        key = next((key for key in id_keys(keys) if _is_id(key, keys[key])), None)
        if key is None and isinstance(inner := keys.get("metadata"), Mapping):
            found = (
                inner[key] for key in id_keys(inner) if type(inner[key]) in (str, int) and inner[key] != ""
            )
            key, keys = (
                ("metadata", {"metadata": nested})
                if (nested := next(found, None)) is not None
                else (None, keys)
            )
        if self._began_unnamed is None:
            self._began_unnamed = key is None
        if key is None:
            return self.carried
        try:
            id = parse_id(whole(keys[key]))
        except InputError as error:
            raise InputError(error.cause, (key,)) from None
        if compact(key) == OURS:
            self.carried = ""
            return id
        if self._began_unnamed and self._unnamed is None:
            self._unnamed = id
        self.carried = "" if id == self._unnamed else id
        return self.carried


def whole(id: object) -> object:
    """A data frame with a gap in a column writes its ids as 17.0."""
    return int(id) if isinstance(id, float) and id.is_integer() else id


def _is_id(key: str, value: object) -> bool:
    return value not in (None, "") and (compact(key) == OURS or type(whole(value)) in (str, int))


@dataclass(slots=True)
class _Values:
    seen: set[str] = field(default_factory=set)
    last: str = ""
    runs: int = 0
    rows: int = 0


class PossibleIds:
    """Watches the columns or keys that are not read, for one that may tell conversations apart."""

    def __init__(self) -> None:
        self._columns: dict[str, _Values] = {}
        self._rows = 0

    def observe(self, unread: Mapping[Any, Any]) -> None:
        self._rows += 1
        for name, value in unread.items() if self._rows <= _ROWS_LOOKED_AT else ():
            if type(value) in (str, int) and (text := str(value)[:100]):
                values = self._columns.setdefault(str(name), _Values())
                values.seen.add(text)
                values.rows, values.runs, values.last = (
                    values.rows + 1,
                    values.runs + (text != values.last),
                    text,
                )

    def remark(self, noun: str, *, by_name_only: bool = False) -> str | None:
        for name, values in self._columns.items():
            word = compact(name)
            if (
                not 1 < len(values.seen) < values.rows
                or _NOT_A_CONVERSATION.search(word)
                or (word == "callid" and by_name_only)
            ):
                continue
            in_blocks = values.runs == len(values.seen) and 2 * values.runs <= values.rows + 1
            if _ID_LIKE.search(word) or closest(word, [OURS]) or (in_blocks and not by_name_only):
                return (
                    f"all of it is read as one conversation. If the {noun} '{name}' tells conversations "
                    "apart, rename it conversation_id."
                )
        return None
