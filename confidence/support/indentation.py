"""Finds the line whose indent is one space off. A YAML parser stumbles only at some later line."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

import yaml

_ABOVE, _BELOW = 4, 12  # the lines before the stumble that are suspected, and after it that must then parse
_LONGEST_EXCERPT = 10_000  # lines: each try parses from the top-level key before the stumble
_STARTS = re.compile(r" *(?:- |\w+:)")


def slip(text: str, stumble: int, parser: Any) -> tuple[int, int, int] | None:
    """A line, its indent, and the shift that mends it. Lines count from 0."""
    lines = text.split("\n")
    indents = {
        at: len(line) - len(line.lstrip(" ")) for at, line in enumerate(lines) if line.strip()[:1] not in "#"
    }
    suspects = [at for at in indents if at <= stumble][-_ABOVE:]
    if not suspects:
        return None
    top = [at for at, indent in indents.items() if at < suspects[0] and not indent and lines[at][0] != "-"]
    start = top[-1] if top else 0
    # An excerpt ends before a line that starts a key or a member, so that it cuts no bracket or quotation.
    later = [at for at in indents if at > stumble][_BELOW:]
    end = next(
        (at for at in later if indents[at] <= indents[suspects[-1]] and _STARTS.match(lines[at])), len(lines)
    )
    if end - start > _LONGEST_EXCERPT:
        return None
    usual = Counter(indents.values())
    # Where either of two lines could be moved, it is the one whose indent is the odd one out.
    tries = [
        (at, shift) for at in suspects for shift in (-1, 1) if indents[at] % 2 or usual[indents[at] + shift]
    ]
    tries.sort(key=lambda each: (not indents[each[0]] % 2, usual[indents[each[0]]], -each[0]))
    for at, shift in tries:
        mended = " " * (indents[at] + shift) + lines[at].lstrip(" ")
        if _parses("\n".join([*lines[start:at], mended, *lines[at + 1 : end]]), parser):
            return at, indents[at], shift
    return None


def _parses(text: str, parser: Any) -> bool:
    try:
        for _ in yaml.parse(text, parser):
            pass
    except yaml.YAMLError:
        return False
    return True
