"""Names as people type them, and small pieces of the sentences in messages."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_SEPARATORS = re.compile(r"[\s_-]+")
_AMERICAN = re.compile(r"(?<=[a-z]{3})iz(?=e|ing|ation)|behavior|spiraling")
_BRITISH = {"iz": "is", "behavior": "behaviour", "spiraling": "spiralling"}
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def normalise_name(word: str) -> str:
    """The form in which names are compared: `Too broad` is `too_broad`, `Summarize` is `summarise`."""
    return _normalise_short(word) if len(word) <= 40 else _normalise(word)


def _normalise(word: str) -> str:
    if not word.isascii() and len(word) <= 1000:
        word = unicodedata.normalize("NFKC", word)
    joined = _SEPARATORS.sub("_", word.strip().casefold())
    return _AMERICAN.sub(lambda match: _BRITISH[match[0]], joined)


_normalise_short = lru_cache(maxsize=1024)(_normalise)  # the same few names come on every turn


def parse_boolean(word: str) -> bool | None:
    """The yes or no that a word spells, if it spells one."""
    return _BOOLEANS.get(word.strip().casefold())


def closest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a slip for."""
    from difflib import get_close_matches  # only errors need it, and it slows start-up

    by_name = {normalise_name(candidate): candidate for candidate in known}
    matches = get_close_matches(normalise_name(word[:100]), by_name, n=1, cutoff=0.7)
    return by_name[matches[0]] if matches else None


def suggest(word: str, known: Iterable[str]) -> str:
    """A line of help for a word that is not known: the likely one, or else the choices."""
    choices = list(known)
    if likely := closest(word, choices):
        return f"Did you mean '{likely}'?"
    if not choices:
        return ""
    shown = choices if len(choices) <= 24 else [*choices[:24], "…"]
    return f"Choose from: {', '.join(shown)}."


def listed(words: Iterable[str], joiner: str = "and") -> str:
    """`a, b and c`."""
    *first, last = list(words) or [""]
    return f"{', '.join(first)} {joiner} {last}" if first else last


def counted(number: int, noun: str) -> str:
    """`1 turn`, `2,000 turns`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clipped(text: str, most: int = 60) -> str:
    """Text on one line and no longer than `most`, for quoting in a message."""
    line = " ".join(text[: most * 4].split())
    return line if len(line) <= most and len(text) <= most * 4 else line[: most - 1].rstrip() + "…"


def repair_surrogates(text: str) -> str:
    """Text without half characters, which appear where a log was cut in the middle of an emoji."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
