"""The words that assessment, rules and output share, and how loosely people may type them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

UNDETERMINED = "undetermined"
NOTHING_DELIVERED = "none"

DIMENSIONS: dict[str, tuple[str, ...]] = {
    "phase": ("orienting", "exploring", "focusing", "deepening", "synthesising", "concluding"),
    "progress": ("accelerating", "steady", "stalled", "looping", "spiralling"),
    "evidence": ("weak", "mixed", "strong", "contradictory"),
    "understanding": ("growing", "static", "confused", "consolidating"),
    "uncertainty": ("increasing", "reducing", "stable", "asymmetric"),
    "conversation": ("healthy", "repetitive", "too_broad", "too_narrow", "overloaded", "under_informed"),
}
SUFFICIENCY = ("insufficient", "awaiting_observation", "sufficient", "reopened")

# The facts whose past a rule may ask about, with `for_turns` and `was`.
ASSESSED: dict[str, tuple[str, ...]] = {**DIMENSIONS, "sufficiency": SUFFICIENCY}
COUNTS = ("turn", "open_unknowns", "contested_areas")
BUILT_IN_FACTS = (*ASSESSED, *COUNTS, "last_behaviour", "delivered")

ITEM_KINDS = ("unknown", "assumption", "contradiction", "finding")

_SEPARATORS = re.compile(r"[\s_-]+")
_AMERICAN = re.compile(r"(?<=[a-z]{3})iz(?=e|ing|ation)|behavior|spiraling")
_BRITISH = {"iz": "is", "behavior": "behaviour", "spiraling": "spiralling"}
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def fold(word: str) -> str:
    """The form in which names are compared: `Too broad` is `too_broad`, `Summarize` is `summarise`."""
    return _fold_short(word) if len(word) <= 40 else _fold(word)


def _fold(word: str) -> str:
    if not word.isascii() and len(word) <= 1000:
        word = unicodedata.normalize("NFKC", word)
    joined = _SEPARATORS.sub("_", word.strip().casefold())
    return _AMERICAN.sub(lambda match: _BRITISH[match[0]], joined)


_fold_short = lru_cache(maxsize=1024)(_fold)  # the same few names come on every turn


def truth(word: str) -> bool | None:
    """The yes or no that a word spells, if it spells one."""
    return _TRUTH.get(word.strip().casefold())


def closest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a slip for."""
    from difflib import get_close_matches  # only errors need it, and it slows start-up

    by_fold = {fold(candidate): candidate for candidate in known}
    matches = get_close_matches(fold(word[:100]), by_fold, n=1, cutoff=0.7)
    return by_fold[matches[0]] if matches else None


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
