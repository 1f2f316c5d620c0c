"""Files that an export names, and does not hold."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any


def with_files(text: str, files: Iterable[str]) -> str | list[dict[str, Any]]:
    """A message's content. Each file counts by its name or id, so the same one again is a repeat."""
    parts: list[dict[str, Any]] = [{"type": "file", "file": {"file_id": name}} for name in files]
    return [*([{"type": "text", "text": text}] if text else []), *parts] if parts else text
