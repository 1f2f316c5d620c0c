"""Finds the phrases of `english` in a sentence.

In a phrase, `(a|b)` is a choice, which may be empty; `^` and `$` are the ends of the sentence; `~` is any
run of words of degree ("still a bit"). The longest phrase wins. One is *denied* if it follows a negation
("not confused"), or is a state of mind that is placed outside the conversation ("confused in the mornings").
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from ..words import NEGATIONS
from .english import DEGREES

_STATES_OF_MIND = frozenset({"confusion", "overload", "anger"})
_UNDENIABLE = frozenset({"thanks", "farewell", "reason"})  # "no I don't thanks" has no comma to help
_ELSEWHERE = frozenset({"at", "in", "during", "after", "every", "most", "when", "whenever", "sometimes"})
_ABOUT = frozenset({"with", "by"})
_OWN_AFFAIRS = frozenset({"my", "our", "work", "life"})
_HERE = frozenset({"this", "these", "that", "all", "you", "your", "step", "once"})
# A negation reaches past these to the phrase: "don't want to speak to an agent".
_BETWEEN = frozenset(
    {"want", "need", "to", "wish", "really", "very", "too", "that", "so", "even", "at", "all"}
)
_DEGREES = frozenset(DEGREES.split())
_MOST_DEGREES = 6  # the longest run of them, or of words after a negation
_INNERMOST = re.compile(r"\(([^()]*)\)")
_SIGN = ""  # in a branch of the tree: the sign of the phrase that ends there

_Branch = dict[str, Any]


class Match(NamedTuple):
    sign: str
    start: int
    end: int
    denied: bool


class Matcher:
    def __init__(self, phrases: Mapping[str, tuple[str, ...]]):
        self._phrases = phrases

    @cached_property
    def _tree(self) -> _Branch:
        root: _Branch = {}
        for sign, patterns in self._phrases.items():
            for phrase in sorted({spelling for pattern in patterns for spelling in _spelt_out(pattern)}):
                branch = root
                for word in phrase.replace("^", "^ ").replace("$", " $").split():
                    branch = branch.setdefault(word, {})
                branch[_SIGN] = sign
        return root

    def find(self, words: list[str]) -> list[Match]:
        tree, marked = self._tree, ["^", *words, "$", ""]
        found: list[Match] = []
        covered = 0
        for start, word in enumerate(marked[:-2]):
            if word in tree and start >= covered:
                branch = tree[word]
                if marked[start + 1] not in branch and _SIGN not in branch and "~" not in branch:
                    continue  # as nearly always
                end, sign = _longest(branch, marked, start + 1)
                if not start and end and _longest(tree, marked, 1)[0] > end:
                    continue  # "no idea" is longer than "^no"
                if sign:
                    covered = end
                    negated = sign not in _UNDENIABLE and _negated(marked, start)
                    denied = negated or _placed_elsewhere(sign, *marked[end : end + 2])
                    found.append(Match(sign, max(start - 1, 0), end - 1, denied))
        return found


def _longest(branch: _Branch, marked: list[str], at: int) -> tuple[int, str]:
    """Where the longest phrase that goes on from `branch` ends, and its sign."""
    best = (at, branch[_SIGN]) if _SIGN in branch else (0, "")
    if marked[at] and marked[at] in branch:
        best = max(best, _longest(branch[marked[at]], marked, at + 1))
    if "~" in branch:
        best = max(best, _longest(branch["~"], marked, at))
        for skipped in range(at, min(at + _MOST_DEGREES, len(marked))):
            if marked[skipped] not in _DEGREES:
                break
            best = max(best, _longest(branch["~"], marked, skipped + 1))
    return best


def _spelt_out(phrase: str) -> Iterator[str]:
    parts = _INNERMOST.split(phrase)
    if len(parts) == 1:
        yield phrase
        return
    choices = [part.split("|") if index % 2 else [part] for index, part in enumerate(parts)]
    for chosen in product(*choices):
        yield from _spelt_out("".join(chosen))


def _negated(marked: list[str], start: int) -> bool:
    before = start - 1
    while before > 0 and marked[before] in _BETWEEN and start - before < _MOST_DEGREES:
        before -= 1
    return before > 0 and (marked[before] in NEGATIONS or (marked[before] == "no" and before < start - 1))


def _placed_elsewhere(sign: str, first: str = "", second: str = "") -> bool:
    if sign not in _STATES_OF_MIND:
        return False
    return (first in _ELSEWHERE and second not in _HERE) or (first in _ABOUT and second in _OWN_AFFAIRS)
