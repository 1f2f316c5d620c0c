"""One adapter a message shape. To add a shape, write its module and list it here.

Hosts mix shapes, even within a message, so no shape is chosen: every adapter reads what it knows.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from ..builder import Builder, Keys, PartReader
from . import (
    anthropic,
    bedrock,
    gemini,
    langchain,
    openai_chat,
    openai_responses,
    opentelemetry,
    pydantic_ai,
    sharegpt,
    vercel,
)
from .adapter import Readers, skipped

ADAPTERS = (
    *(openai_chat.ADAPTER, openai_responses.ADAPTER, anthropic.ADAPTER, langchain.ADAPTER, vercel.ADAPTER),
    *(opentelemetry.ADAPTER, pydantic_ai.ADAPTER, pydantic_ai.CONTENT, sharegpt.ADAPTER),
    *(gemini.ADAPTER, bedrock.ADAPTER),
)
KEY_READERS = {key: read for adapter in ADAPTERS for key, read in adapter.keys.items()}
_UNWRAPPERS = [adapter.unwrap for adapter in ADAPTERS if adapter.unwrap]


def _table(tag: str | None, *groups: str) -> Readers:
    tables: Iterable[Readers] = (
        getattr(each, group) for each in ADAPTERS if each.tag == tag for group in groups
    )
    return {kind: read for table in tables for kind, read in table.items()}


_TAGS = ("type", "part_kind", "kind")  # a part that has a `part_kind` may have a `kind` of another sort
_GROUPS = {"content": ("content",), "items": ("items",), "all": ("content", "parts", "items")}
_TABLES = {(tag, name): _table(tag, *groups) for tag in (*_TAGS, None) for name, groups in _GROUPS.items()}


@lru_cache(maxsize=512)
def _reader(tag: str, group: str, kind: str) -> PartReader | None:
    table = _TABLES[tag, group]
    if kind in _TABLES[tag, "all"]:
        return table.get(kind)
    for pattern, read in table.items():
        start, star, end = pattern.partition("*")
        if star and kind.startswith(start) and kind.endswith(end):
            return read
    return None


def find(part: Keys, only_content: bool) -> tuple[PartReader | None, Any]:
    """A part's reader, and what to give it."""
    group = "content" if only_content else "all"
    for tag in _TAGS:
        if isinstance(kind := part.get(tag), str):
            return _reader(tag, group, kind[:200]), part
    if gemini.is_reasoning(part):
        return skipped, part
    table = _TABLES[None, group]
    held = [(table[key], part[key]) for key in part if key in table and part[key] is not None]
    if only_content and len(held) < sum([value is not None for value in part.values()]):
        return None, None  # a tool's own data, which happens to have such a key
    return (_read_each, held) if held else (None, None)


def _read_each(held: list[tuple[PartReader, Any]], builder: Builder) -> bool:
    return False not in [read(value, builder) for read, value in held]


def is_item(keys: Keys) -> bool:
    """Whether it is a part that may stand alone."""
    kind = keys.get("type")
    return isinstance(kind, str) and _reader("type", "items", kind[:200]) is not None


def unwrapped(keys: Keys) -> Keys | None:
    return next(filter(None, (unwrap(keys) for unwrap in _UNWRAPPERS)), None)
