"""Runs a host's own reader, so that whatever it does, the turn is still read."""

from __future__ import annotations

import json
from typing import Any

from ..domain.narrative import parse_turn
from ..domain.text import ReadTurn
from ..support.wording import clipped, repair_surrogates
from .memory import ReaderMemory
from .protocol import SPOKEN, Exchange, Reader, keys_of
from .text import TextReader

_QUOTED = 200


class CustomReader:
    def __init__(self, reader: Reader):
        self.name = str(getattr(reader, "name", type(reader).__name__))
        self._reader = reader
        self._text = TextReader()

    def read(self, exchange: Exchange, memory: ReaderMemory) -> ReadTurn:
        try:
            # It works on copies, which a failure cannot spoil. What it gives must be fit to be stored.
            own = _as_saved(memory.own.get(self.name, {}))
            given = self._reader.read(exchange.turn.model_copy(deep=True), own)
            found = {} if given is None else keys_of(parse_turn(_as_saved(keys_of(parse_turn(given)))))
            memory.own[self.name] = _as_saved(own)
        except Exception as error:  # a host's code may fail in any way
            read = self._text.read(exchange, memory)
            cause = f"{type(error).__name__}: {repair_surrogates(clipped(str(error), _QUOTED))}"
            read.warnings.append(f"The reader '{self.name}' failed ({cause}), so text read this turn.")
            read.by_mishap = True
            return read
        return self._text.read_with({key: found[key] for key in found if key not in SPOKEN}, exchange, memory)


def _as_saved(data: dict[str, Any]) -> Any:
    return json.loads(json.dumps(data, allow_nan=False))
