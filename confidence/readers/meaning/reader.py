"""The `meaning` reader. It puts vectors on the turn, by which the assessment knows a rewording."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ...domain import vectors
from ...domain.text import ReadTurn
from ...errors import InputError
from ...language import pasted
from ...support.extras import require
from ..memory import ReaderMemory
from ..protocol import Exchange
from ..text import TextReader

if TYPE_CHECKING:
    from .encoder import Vector

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"


class MeaningReader:
    name = "meaning"

    def __init__(self, model: str | os.PathLike[str] = DEFAULT_MODEL):
        """`model` is a folder, or else a name on the Hugging Face hub."""
        if not isinstance(model, str | os.PathLike) or not os.fspath(model).strip():
            raise InputError(f"must be a folder, or a name on the hub such as {DEFAULT_MODEL}", ("model",))
        require("meaning", "huggingface_hub", "numpy", "onnxruntime", "tokenizers")
        from .encoder import load

        self._encoder = load(os.fspath(model))
        self._text = TextReader()
        self._text.embed = self.embed

    def embed(self, texts: Iterable[str]) -> list[Vector]:
        """A unit vector for each; unrelated texts have a product near 0. Recent ones are not run again."""
        return [self._encoder.encode(text) for text in texts]

    def read(self, exchange: Exchange, memory: ReaderMemory) -> ReadTurn:
        try:
            read = self._text.read(exchange, memory)
        except Exception as error:  # it hears the cues that need the model before it changes any memory
            return _warned(TextReader().read(exchange, memory), error)
        if read.tool:
            return read  # tools are exact
        text, question, answer = read.text, exchange.turn.question or "", exchange.turn.answer or ""
        try:
            # So is pasted output: two logs that differ in the one word that matters look alike to a model.
            if text.terms and pasted.split(answer)[1] is None:
                text.vector = self._packed(answer)
            if text.prompt and not text.prompt_open:
                text.prompt_vector = self._packed(question)
        except Exception as error:  # the runtime's errors have no base of their own
            return _warned(read, error)
        return read

    def _packed(self, text: str) -> str:
        return vectors.pack(self._encoder.fingerprint, self._encoder.encode(text).tolist())


def _warned(read: ReadTurn, error: Exception) -> ReadTurn:
    from .files import cause_of

    read.warnings.append(f"The embedding model failed ({cause_of(error)}), so text read this turn.")
    return read
