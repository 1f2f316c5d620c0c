"""Runs a sentence-embedding model. One encoder serves every reader of that model, from any thread."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from functools import lru_cache
from hashlib import file_digest
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from ...errors import InputError
from ...language.words import fingerprint
from ...support.wording import repair_surrogates
from . import files

Vector = NDArray[np.float32]

_POOLINGS: dict[str, Callable[[Vector], Any]] = {
    "mean": lambda tokens: tokens.mean(axis=0),
    "cls": lambda tokens: tokens[0],
    "max": lambda tokens: tokens.max(axis=0),
    "lasttoken": lambda tokens: tokens[-1],
}
_OUTPUTS = ("sentence_embedding", "last_hidden_state", "token_embeddings")  # the most finished first
_MOST_TOKENS = 512  # whatever a model allows, since the time grows faster than the length
_CHARACTERS_A_TOKEN = 8  # more than any ordinary text has, so cutting there first loses nothing
_CACHED = 2048
_FINGERPRINT = 8  # characters
_MODELS_KEPT = 2

# Some models find any two sentences alike. What these unrelated ones share is taken from every vector, so
# that unrelated messages come out near 0 with any model.
_UNRELATED = (
    "The river froze early that winter.",
    "Could you pass me the salt?",
    "She plays the cello in a quartet.",
    "I think that owls hunt at dusk.",
    "Copper conducts heat well.",
    "We painted the fence green last May.",
    "Who won the match on Saturday?",
    "My uncle collects old maps.",
    "Parliament sits again in autumn.",
    "Knead the dough until it is smooth.",
    "Saturn has dozens of moons.",
    "They never liked that novel.",
    "Why do cats purr?",
    "The desert is cold at night, isn't it?",
    "He was a tall and quiet man.",
    "You should see the tulips!",
)


def load(model: str) -> Encoder:
    folder, network = files.locate(model)
    try:
        return _loaded(folder.absolute(), network.absolute(), network.stat().st_mtime_ns)
    except Exception as error:  # the runtime's errors have no base of their own
        cause = error.cause if isinstance(error, InputError) else files.cause_of(error)
        raise files.unusable(model, f"cannot be used as a sentence-embedding model: {cause}") from None


@lru_cache(maxsize=_MODELS_KEPT)
def _loaded(folder: Path, network: Path, _changed: int) -> Encoder:
    return Encoder(folder, network)


class Encoder:
    def __init__(self, folder: Path, network: Path):
        try:
            tokenizer = Tokenizer.from_file(folder / files.TOKENIZER)
        except ValueError as error:
            raise InputError(f"{files.TOKENIZER} is damaged ({files.cause_of(error)})") from None
        longest, pooling = _longest(folder, tokenizer), _pooling(folder)
        tokenizer.truncation, tokenizer.padding = Truncation(max_length=longest), None
        self._tokenizer, self._pool = tokenizer.compile(), _POOLINGS[pooling]
        self._characters = longest * _CHARACTERS_A_TOKEN
        self._session = _session(network)
        self._inputs = {each.name: each.type for each in self._session.get_inputs()}
        outputs = [each.name for each in self._session.get_outputs()]
        if (output := next((name for name in _OUTPUTS if name in outputs), None)) is None:
            raise InputError(f"it gives {', '.join(outputs)}, and none of {', '.join(_OUTPUTS)}")
        self._output = output
        self._run("a " * longest)  # so that a model that cannot take its longest input says so now
        self._centre = np.mean([self._run(text) for text in _UNRELATED], axis=0)
        self._remembered = lru_cache(maxsize=_CACHED)(self._centred)
        digests = [_digest(each) for each in (folder / files.TOKENIZER, network)]
        self.fingerprint = fingerprint(repr((digests, pooling, longest, _UNRELATED)))[:_FINGERPRINT]

    def encode(self, text: str) -> Vector:
        """A read-only unit vector for as much of `text` as the model takes."""
        return self._remembered(text.strip()[: self._characters])

    def _centred(self, text: str) -> Vector:
        vector = _unit(self._run(repair_surrogates(text)) - self._centre)
        vector.flags.writeable = False
        return vector

    def _run(self, text: str) -> Vector:
        """One text at a time: padding to others' lengths costs more than a batch saves on one core."""
        encoded = self._tokenizer.encode(text, encode_special_tokens=True)  # a user's "[SEP]" is only text
        ids = encoded.ids or [0]
        given = {
            "input_ids": ids,
            "attention_mask": [1] * len(ids),
            "token_type_ids": [0] * len(ids),
            "position_ids": list(range(len(ids))),
        }
        feed = {
            name: np.array([given[name]], np.int32 if kind == "tensor(int32)" else np.int64)
            for name, kind in self._inputs.items()
            if name in given
        }
        found = self._session.run([self._output], feed)[0][0].astype(np.float32)
        return _unit(found if found.ndim == 1 else self._pool(found))


def _session(network: Path) -> Any:
    # The runtime reports its use to its makers unless this is set before it loads.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the host's threads and processes are what share the cores
    options.log_severity_level = 4  # its errors are raised, and need not be printed too
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])


def _unit(vector: Vector) -> Vector:
    length = float(np.linalg.norm(vector))
    if not np.isfinite(length):
        raise InputError("it gives values that are not numbers")
    return vector / np.float32(length or 1)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _settings(folder: Path, name: str) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / name).read_bytes()))
    except FileNotFoundError:
        return {}
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} is damaged ({files.cause_of(error)})") from None


def _longest(folder: Path, tokenizer: Tokenizer) -> int:
    stated = (
        _settings(folder, files.SENTENCE_SETTINGS).get("max_seq_length")
        or (tokenizer.truncation and tokenizer.truncation.max_length)
        or _settings(folder, files.TOKENIZER_SETTINGS).get("model_max_length")
    )
    return int(min(stated or _MOST_TOKENS, _MOST_TOKENS))


def _pooling(folder: Path) -> str:
    """It is written as `"pooling_mode": "cls"`, or as `"pooling_mode_cls_token": true`."""
    settings = _settings(folder, files.POOLING)
    modes = [
        key.removeprefix("pooling_mode_").removesuffix("_tokens").removesuffix("_token")
        for key, chosen in settings.items()
        if key.startswith("pooling_mode_") and chosen
    ]
    mode = str(settings.get("pooling_mode") or " and ".join(modes) or "mean")
    if mode not in _POOLINGS:
        raise InputError(f"{files.POOLING} asks for {mode} pooling, which is none of {', '.join(_POOLINGS)}")
    return mode
