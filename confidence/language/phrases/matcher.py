"""Finds the phrases of `english` in a sentence.

In a phrase, `(a|b)` is a choice, which may be empty; `^` and `$` are the ends of the sentence; `~` is any
run of words of degree ("still a bit"). The longest phrase wins. One is *denied* if it follows a negation
("not confused"), or is a state of mind that is placed outside the conversation ("confused in the mornings").
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Mapping
from functools import cached_property
from itertools import compress, count, product, repeat
from operator import contains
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

    @cached_property
    def _followers(self) -> dict[str, Container[str]]:
        """The words that may come next, after each word that begins a phrase."""
        return {
            word: _AnyWord() if _SIGN in branch or "~" in branch else branch
            for word, branch in self._tree.items()
        }

    def find(self, words: list[str]) -> list[Match]:
        tree, marked = self._tree, ["^", *words, "$", ""]
        found: list[Match] = []
        covered = 0
        # Few pairs of words begin a phrase, and this finds them without a loop in Python.
        begins = map(contains, map(self._followers.get, marked, repeat(())), marked[1:-1])
        for start in compress(count(), begins):
            if start < covered:
                continue
            end, sign = _longest(tree[marked[start]], marked, start + 1)
            if not sign or (not start and _longest(tree, marked, 1)[0] > end):
                continue  # "no idea" is longer than "^no"
            covered = end
            negated = sign not in _UNDENIABLE and _negated(marked, start)
            denied = negated or (sign in _STATES_OF_MIND and _placed_elsewhere(*marked[end : end + 2]))
            found.append(Match(sign, start and start - 1, end - 1, denied))
        return found


class _AnyWord:
    def __contains__(self, word: object) -> bool:
        return True


def _longest(branch: _Branch, marked: list[str], at: int) -> tuple[int, str]:
    """Where the longest phrase that goes on from `branch` ends, and its sign."""
    best = (0, "")
    while True:
        if _SIGN in branch:
            best = max(best, (at, branch[_SIGN]))
        if "~" in branch:
            for after in range(at, at + _MOST_DEGREES + 1):
                if marked[after] in branch["~"] or _SIGN in branch["~"]:
                    best = max(best, _longest(branch["~"], marked, after))
                if marked[after] not in _DEGREES:
                    break
        if not marked[at] or marked[at] not in branch:
            return best
        branch, at = branch[marked[at]], at + 1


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


def _placed_elsewhere(first: str = "", second: str = "") -> bool:
    return (first in _ELSEWHERE and second not in _HERE) or (first in _ABOUT and second in _OWN_AFFAIRS)
