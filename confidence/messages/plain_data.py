"""A library's own objects as JSON data, without importing the library."""

from __future__ import annotations

import json
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from math import isfinite
from typing import Any

from ..domain.narrative import Turn, keys_of


def is_object(value: object) -> bool:
    """Whether it is one that `plain` gives keys for."""
    dumps = callable(getattr(value, "model_dump", None) or getattr(value, "to_dict", None))
    return (dumps or is_dataclass(value)) and not isinstance(value, type)


def plain(value: Any) -> Any:
    """Storing the result as JSON and loading it again changes nothing."""
    if isinstance(value, Enum):
        return plain(value.value)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(plain(key)): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=str)
    if isinstance(value, bytes | bytearray | memoryview):
        return b64encode(value).decode()
    if isinstance(value, Turn):
        return keys_of(value)
    return plain(_keys(value)) if is_object(value) else str(value)


def _keys(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump()
    if is_dataclass(value):
        return {each.name: getattr(value, each.name, None) for each in fields(value)}
    return value.to_dict()


_encode = json.JSONEncoder(sort_keys=True, ensure_ascii=False, default=plain).encode


def as_text(value: object) -> str:
    """Text as it is, and data as JSON with its keys in order."""
    if isinstance(value, str):
        return value
    try:
        return _encode(value)
    except (TypeError, ValueError):  # keys that are not all text
        return _encode(plain(value))
