"""Finds text that a message holds under a key where no shape keeps it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping

from ..support.wording import closest
from .builder import Keys, quoted
from .model import Message

BODIES = ("content", "parts", "text", "message", "value")
_NOT_SPEECH = frozenset(
    """type kind at time date model status state phase channel recipient language from speaker author
    confidence confidence_warnings behaviour behavior tokens usage usage_metadata finish_reason stop_reason
    stop_sequence stop_details metadata response_metadata provideroptions provider_details
    provider_specific_fields annotations artifact instructions failed_attempts tool_call_chunks
    reasoning reasoning_content reasoning_details thinking thinking_blocks""".split()  # noqa: SIM905
)
_LABELS = ("id", "_at", "createdat", "_name", "_url", "timestamp")  # the endings of keys that hold no speech
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]")  # scripts with no spaces between words
_DEEPEST = 6


def warnings(keys: Keys, others: Iterable[object], pieces: list[Message]) -> Iterator[str]:
    """`others` are the keys that were not read. Beside text that was, nearly all are a host's own labels."""
    said = [
        text for each in pieces for text in (each.text, *[result.text for result in each.results]) if text
    ]
    # Where there is a call, or a place for text, a single word elsewhere is a label too.
    words = 2 if "content" in keys or "parts" in keys or any(each.calls for each in pieces) else 1
    for other in others:
        key, value = str(other), keys[other]
        if said:
            if key in BODIES and isinstance(value, str) and _squeezed(value) not in _squeezed("".join(said)):
                yield f"A message's `{key}` was not read, as it has other text too."
        elif key not in _NOT_SPEECH and not key.endswith(_LABELS) and has_text(value, 1):
            slip = closest(key, BODIES)
            if slip or has_text(value, words):
                hint = " Is it meant to be `content`?" if slip else ""
                yield f"A message has no text in `content`, and its `{quoted(key)}` was not read.{hint}"


def _squeezed(text: str) -> str:
    return "".join(text.split())


def has_text(value: object, words: int, depth: int = 0) -> bool:
    if isinstance(value, str):
        unspaced = not value.isascii() and len(_UNSPACED.findall(value[:200])) >= words
        return unspaced or len(value.split(maxsplit=words)) >= words
    inner = value.values() if isinstance(value, Mapping) else value if isinstance(value, list | tuple) else ()
    return depth < _DEEPEST and any(has_text(each, words, depth + 1) for each in inner)
