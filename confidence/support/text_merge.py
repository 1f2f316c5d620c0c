"""Joins two people's changes to one text, line by line."""

from __future__ import annotations

from difflib import SequenceMatcher

_Change = tuple[int, int, tuple[str, ...]]  # the lines of the original that go, and those that replace them


def merged(original: str, mine: str, theirs: str) -> str | None:
    """None if both changed the same lines. Where both add at one place, theirs comes first."""
    if mine in (original, theirs) or theirs == original:
        return theirs if mine == original else mine
    lines = _lines(original)
    changes = dict.fromkeys([*_changes(lines, _lines(theirs)), *_changes(lines, _lines(mine))])
    result: list[str] = []
    reached = 0
    for start, end, new in sorted(changes, key=lambda change: change[:2]):
        if start < reached:
            return None
        result += [*lines[reached:start], *new]
        reached = end
    return "".join(result + lines[reached:])


def _lines(text: str) -> list[str]:
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")]


def _changes(old: list[str], new: list[str]) -> list[_Change]:
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [
        (start, end, tuple(new[first:last])) for kind, start, end, first, last in steps if kind != "equal"
    ]
