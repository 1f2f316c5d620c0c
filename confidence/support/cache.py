"""A bounded cache for the places where `functools.lru_cache` is too slow or cannot make the value."""

from __future__ import annotations

from typing import TypeVar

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
