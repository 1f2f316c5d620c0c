"""JSON as text: its values, the lines that they are on, and long lists that are read an item at a time."""

from __future__ import annotations

import json
import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from ..errors import InputError, KeyPath
from ..support.wording import clipped, normalise_name
from .source import Source

_SPACE = re.compile(r"[\s,:]*")
_BLANK = re.compile(r"\s*")
# Data takes several times the memory of its text. Past this many characters, long lists are left as text.
LARGE = 4_000_000
_LONG = frozenset(
    {"conversations", "messages", "turns", "events", "chats", "left_chats", "list", "data", "items"}
)
_DEEPEST_LONG_LIST = 4
_PIECE = 65_536
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class _Twice(ValueError):
    pass


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    if len(data) < len(pairs):
        for key, value in pairs:
            if data[key] != value:
                raise _Twice(key, pairs)
    return data


# Not strict, because hand-written files have raw tabs and line breaks in their text.
_DECODER = json.JSONDecoder(object_pairs_hook=_no_repeats, strict=False)
_SKIPPER = json.JSONDecoder(
    object_pairs_hook=lambda pairs: None, strict=False
)  # it checks, and keeps nothing


def json_value(text: str, start: int = 0, decoder: json.JSONDecoder = _DECODER) -> tuple[Any, int]:
    """The value at `start`, and where the next one starts. An error's line counts from the top of `text`."""
    start = _BLANK.match(text, start).end()  # type: ignore[union-attr]
    try:
        value, end = decoder.raw_decode(text, start)
    except json.JSONDecodeError as error:
        cause = _cause(text, error)
        raise InputError(
            f"this is not valid JSON: {cause} at column {error.colno}", line=error.lineno
        ) from None
    except _Twice as error:
        line = text.count("\n", 0, _repeated_key(text, start) or start) + 1
        raise InputError(f"the key '{clipped(error.args[0])}' is given twice", line=line) from None
    except (RecursionError, ValueError):
        cause = "this JSON is nested too deeply, or holds a number that is too long"
        raise InputError(cause, line=text.count("\n", 0, start) + 1) from None
    return value, _BLANK.match(text, end).end()  # type: ignore[union-attr]


def _cause(text: str, error: json.JSONDecodeError) -> str:
    if _BLANK.fullmatch(text, error.pos):
        return "it stops short"
    if text.startswith(("//", "/*", "#"), error.pos):
        return "it allows no comments, and there is one"
    if text[error.pos] in "]}" and text[max(0, error.pos - _PIECE) : error.pos].rstrip().endswith(","):
        return "a comma comes before the closing bracket"
    return error.msg.removesuffix(" at").lower()


def _members(text: str, start: int) -> Iterator[tuple[str | int, int, int]]:
    """Each key or index of the object or array at `start`, with where it and its value start."""
    at, index = start + 1, 0
    while text[start] in "{[" and text[(at := _SPACE.match(text, at).end())] not in "}]":  # type: ignore[union-attr]
        key: str | int = index
        begins = at
        if text[start] == "{":
            key, at = _SKIPPER.raw_decode(text, at)
            at = _SPACE.match(text, at).end()  # type: ignore[union-attr]
        yield key, begins, at
        at, index = _SKIPPER.raw_decode(text, at)[1], index + 1


def _repeated_key(text: str, start: int) -> int | None:
    seen = set()
    try:
        for key, begins, value in _members(text, start):
            if key in seen:
                return begins
            seen.add(key)
            if found := _repeated_key(text, value):
                return found
    except (ValueError, IndexError, RecursionError):
        pass  # it is broken further on as well
    return None


class JsonPlaces:
    """Finds the line of a path. Positions are wanted only for errors, so they are not kept while parsing."""

    def __init__(self, text: str):
        self._text = text
        self._known: dict[int, dict[str, tuple[int, int]]] = {}
        self._counted = (0, 1)

    def line(self, start: int, path: KeyPath) -> int:
        place = start
        for step in path:
            if start not in self._known:
                self._known[start] = {
                    normalise_name(str(key)): (at, value) for key, at, value in _members(self._text, start)
                }
            if (found := self._known[start].get(normalise_name(str(step)))) is None:
                break
            place, start = found
        at, line = self._counted if self._counted[0] <= place else (0, 1)
        self._counted = place, line + self._text.count("\n", at, place)
        return self._counted[1]


class LongList(Sequence[Any]):
    """A JSON array whose items are parsed each time that they are asked for."""

    def __init__(self, text: str, start: int, holders: int | None):
        """`holders` is the depth of its items, if they are to have long lists of their own."""
        self._text, self._holders = text, holders
        self._starts = array("q", (at for _, _, at in _members(text, start)))

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, index: Any) -> Any:
        start = self._starts[index]
        return (
            json_value(self._text, start)[0]
            if self._holders is None
            else _lazily(self._text, start, self._holders)
        )


def _lazily(text: str, start: int, depth: int, key: str = "") -> Any:
    if depth > _DEEPEST_LONG_LIST or text[start] not in "[{":
        return json_value(text, start)[0]
    if text[start] == "[":
        return LongList(text, start, depth + 1 if key == "list" else None)  # Telegram's chats
    data: dict[Any, Any] = {}
    for name, begins, at in _members(text, start):
        if name in data:
            raise InputError(
                f"the key '{clipped(str(name))}' is given twice", line=text.count("\n", 0, begins) + 1
            )
        data[name] = _lazily(text, at, depth + 1, str(name)) if name in _LONG else json_value(text, at)[0]
    return data


def documents(text: str) -> Iterator[tuple[int, Any]]:
    """Where each starts, and its value. Several may follow one another, as `jq` writes them."""
    start = _BLANK.match(text).end()  # type: ignore[union-attr]
    while start < len(text):
        value, end = json_value(text, start, _SKIPPER if len(text) > LARGE else _DECODER)
        if len(text) > LARGE:
            value = _lazily(text, start, 0) if end - start > LARGE // 2 else json_value(text, start)[0]
        yield start, value
        start = end


def whole_text(source: Source) -> str:
    """One emoji would make every character take four bytes, so in a large file each becomes its escape."""
    pieces, blocks = source.lines(_PIECE), []
    while block := "".join(islice(pieces, 100)):
        escape = source.size > LARGE and not block.isascii()
        blocks.append(_ASTRAL.sub(lambda emoji: json.dumps(emoji[0])[1:-1], block) if escape else block)
    return "".join(blocks)
