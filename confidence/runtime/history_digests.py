"""Digests of the beginnings of a history, as a host sent it.

Checking a message takes far longer than hashing it, so a history is recognised by its raw form, and only
what is new gets checked. That form is pickle's, which tells `1` from `True` and is written in C. Nothing
here is ever unpickled.
"""

from __future__ import annotations

import pickle
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import is_dataclass
from datetime import date, time, timedelta, tzinfo
from decimal import Decimal
from enum import Enum
from hashlib import sha256
from io import BytesIO
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any
from uuid import UUID

from pydantic import BaseModel

# Besides plain data and dataclasses, what is wholly described by its pickle. Classes and functions are how
# pickle says to rebuild the others.
_VALUES = (BaseModel, date, time, timedelta, tzinfo, Decimal, Enum, UUID, OrderedDict)
_MAKERS = (type, FunctionType, BuiltinFunctionType, MethodType)
_PROTOCOL = 3  # the last without frames, so that a tuple is written as its members, one after another
_PADDING = (None,) * 4  # shorter tuples have forms of their own
_TUPLE_END, _PICKLE_ENDS = 2, 3  # bytes: after a tuple's last member; around a whole pickle
_FIRST_LOOK, _WIDER = 3, 8  # how many messages back to look, and by what factor to go further


class Opaque(Exception):
    """The history holds an object that might give other messages tomorrow, though it looked the same."""


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, _VALUES + _MAKERS) or is_dataclass(value):
            return NotImplemented
        raise Opaque


def _written(value: object) -> bytes:
    pickler = _Pickler(file := BytesIO(), _PROTOCOL)
    pickler.fast = True  # no memo, with which equal values differ by whether they are the same object
    try:
        pickler.dump(value)
    except Exception:  # a host's objects may fail in any way
        raise Opaque from None
    return file.getvalue()


class HistoryDigests:
    """`setting` is all else that the state depends on. Raises Opaque."""

    def __init__(self, setting: object, items: Sequence[object]):
        self._items = items
        self._text = memoryview(_written((setting, *_PADDING, *items)))[:-_TUPLE_END]
        self._ends = {len(items): len(self._text)}  # where the first so many items end
        self._digests: dict[int, bytes] = {}

    def longest_first(self) -> Iterator[tuple[int, bytes]]:
        """Each number of items down to one, with their digest. The usual match is among the first few."""
        high, back = len(self._items), _FIRST_LOOK
        while high > 0:
            low = max(high - back, 0)
            for count in range(high, low, -1):
                length = len(_written(self._items[count - 1])) - _PICKLE_ENDS
                self._ends[count - 1] = self._ends[count] - length
            running, start = sha256(), 0
            for count in range(low + 1, high + 1):
                running.update(self._text[start : (start := self._ends[count])])
                self._digests[count] = running.digest()
            yield from ((count, self._digests[count]) for count in range(high, low, -1))
            high, back = low, back * _WIDER

    def of(self, count: int) -> bytes:
        """Of the first `count` items, once `longest_first` has got that far."""
        return self._digests[count]

    def bytes_between(self, first: int, last: int) -> int:
        return self._ends[last] - self._ends[first]
