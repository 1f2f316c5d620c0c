"""Bounded caches for the places where `functools.lru_cache` is too slow or cannot make the value."""

from __future__ import annotations

import threading
from collections import OrderedDict
from typing import Generic, TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class BoundedCache(dict[_Key, _Value]):
    """Starts again when it is full, so a hit is a plain dict look-up and threads need no lock."""

    __slots__ = ("_size",)

    def __init__(self, size: int):
        self._size = size

    def keep(self, key: _Key, value: _Value) -> _Value:
        return keep(self, self._size, key, value)


def keep(cache: dict[_Key, _Value], size: int, key: _Key, value: _Value) -> _Value:
    """The same for a plain dict, which Python reads a little faster than any subclass."""
    if len(cache) >= size:
        cache.clear()
    cache[key] = value
    return value


class SizedCache(Generic[_Key, _Value]):
    """Holds values up to a total size, and drops those least lately used. Any thread may use it.

    A value that is to be changed is taken out first, so no two users share it and a failure cannot spoil it.
    """

    def __init__(self, capacity: int):
        self._capacity = capacity
        self._entries: OrderedDict[_Key, tuple[_Value, int]] = OrderedDict()
        self._size = 0
        self._lock = threading.RLock()

    def get(self, key: _Key) -> _Value | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def take(self, key: _Key) -> _Value | None:
        with self._lock:
            value, size = self._entries.pop(key, (None, 0))
            self._size -= size
            return value

    def put(self, key: _Key, value: _Value, size: int) -> None:
        """One that is larger than the whole cache is not kept."""
        with self._lock:
            self.take(key)
            if size > self._capacity:
                return
            while self._size + size > self._capacity:
                self.take(next(iter(self._entries)))
            self._entries[key] = value, size
            self._size += size
