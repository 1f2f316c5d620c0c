"""Runs a host's own reader, so that whatever it does, the turn is still read."""

from __future__ import annotations

import json

from ..domain.narrative import parse_turn
from ..domain.text import ReadTurn
from ..support.wording import clipped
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
        own = json.loads(json.dumps(memory.own.get(self.name, {})))  # a copy, which a failure cannot spoil
        try:
            given = self._reader.read(exchange.turn, own)
            found = {} if given is None else keys_of(parse_turn(given))
            memory.own[self.name] = json.loads(json.dumps(own, allow_nan=False))
        except Exception as error:  # a host's code may fail in any way
            read = self._text.read(exchange, memory)
            cause = f"{type(error).__name__}: {clipped(str(error), _QUOTED)}"
            read.warnings.append(f"The reader '{self.name}' failed ({cause}), so text read this turn.")
            return read
        return self._text.read_with({key: found[key] for key in found if key not in SPOKEN}, exchange, memory)
