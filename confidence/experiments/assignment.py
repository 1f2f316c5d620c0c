"""Which arm an id belongs to: GrowthBook's hash, version 2, so that its SDKs give the same answer."""

from __future__ import annotations

import struct
from collections.abc import Iterable
from dataclasses import dataclass

BUCKETS = 10_000
_FNV_OFFSET, _FNV_PRIME = 0x811C9DC5, 0x01000193

Range = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Assignment:
    """`arm` is None for an id that the experiment's coverage leaves out."""

    id: str
    bucket: float
    arm: str | None


def _fnv(text: str) -> int:
    """32-bit FNV-1a over UTF-16 code units, which are what JavaScript's strings are made of."""
    state = _FNV_OFFSET
    for (unit,) in struct.iter_unpack("<H", text.encode("utf-16-le", "surrogatepass")):
        state = (state ^ unit) * _FNV_PRIME & 0xFFFFFFFF
    return state


def bucket(seed: str, id: str) -> float:
    return _fnv(str(_fnv(seed + id))) % BUCKETS / BUCKETS


def ranges(weights: Iterable[float], coverage: float) -> list[Range]:
    """Each starts where it would at full coverage, so raising the coverage moves nobody between arms."""
    found, start = [], 0.0
    for weight in weights:
        found.append((start, start + coverage * weight))
        start += weight  # rounding errors and all, to agree with JavaScript at the edges
    return found


def choose(bucket: float, ranges: Iterable[Range]) -> int | None:
    return next((index for index, (start, end) in enumerate(ranges) if start <= bucket < end), None)
