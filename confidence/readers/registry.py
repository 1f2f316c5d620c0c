"""From the way a host names a reader to the reader."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..errors import InputError
from ..support.wording import clipped, normalise_name, suggest
from .custom import CustomReader
from .protocol import Reader, TurnReader
from .text import TextReader

ReaderSpec = str | Mapping[str, Any] | Reader
NAMES = ("text",)


def make_reader(spec: ReaderSpec) -> TurnReader:
    if not isinstance(spec, str | Mapping):
        if isinstance(spec, type) or not callable(getattr(spec, "read", None)):
            raise InputError("must be a name, or an object with a read(turn, memory) method", ("reader",))
        return CustomReader(spec)
    name = spec if isinstance(spec, str) else str(spec.get("name", ""))
    if normalise_name(name) not in NAMES:
        raise InputError(f"'{clipped(name)}' is not a known reader. {suggest(name, NAMES)}", ("reader",))
    return TextReader()
