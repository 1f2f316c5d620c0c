"""A message's meaning as it is kept on a turn: short text, which is compared without the model.

It is the model's fingerprint, a colon, and four bits for each dimension in base 64.
"""

from __future__ import annotations

import re
from base64 import b64decode, b64encode
from collections.abc import Sequence
from functools import lru_cache
from math import hypot, sqrt
from operator import mul

_LEVELS = 16
_STEP = 0.335  # in standard deviations: with sixteen levels, the step that loses least of a normal variable
_PACKED = re.compile(r"\w+:(?:[A-Za-z0-9+/]{4})+")
_DIGITS = 6  # that many fill a group of base 64 exactly
_CACHED = 512


def pack(model: str, unit: Sequence[float]) -> str:
    scale = sqrt(len(unit)) / _STEP
    digits = "".join([f"{min(_LEVELS - 1, max(0, int(value * scale + _LEVELS / 2))):x}" for value in unit])
    digits += f"{_LEVELS // 2:x}" * (-len(digits) % _DIGITS)
    return f"{model}:{b64encode(bytes.fromhex(digits)).decode()}"


def is_packed(vector: str) -> bool:
    return bool(_PACKED.fullmatch(vector))


def cosine(first: str, second: str) -> float | None:
    """None unless both are there, and come from one model."""
    if not first or len(first) != len(second):
        return None
    (model, ours), (other_model, theirs) = _unpacked(first), _unpacked(second)
    return sum(map(mul, ours, theirs)) if model == other_model else None


@lru_cache(maxsize=_CACHED)
def _unpacked(vector: str) -> tuple[str, list[float]]:
    model, _, packed = vector.partition(":")
    values = [int(digit, _LEVELS) - (_LEVELS - 1) / 2 for digit in b64decode(packed).hex()]
    length = hypot(*values)
    return model, [value / length for value in values]
