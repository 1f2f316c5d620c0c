"""Which conversation a message or a turn says that it belongs to."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..errors import InputError
from ..messages.transcript import parse_id
from .columns import CONVERSATION_KEYS, compact

_RANKS = {key: CONVERSATION_KEYS.index(key) for key in CONVERSATION_KEYS}
OURS = "conversationid"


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
