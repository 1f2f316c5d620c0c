"""JSON and YAML documents: one conversation, a list of them, or a bare list of messages or turns."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from ..errors import InputError, KeyPath
from ..messages.parse import folded, is_message
from ..messages.transcript import Transcript, is_conversation, parse_transcript
from ..support import limits
from ..support.wording import clipped, normalise_name
from ..support.yaml_nodes import Items, Node, Pairs, Scalar, YamlError, compose

_SPACE = re.compile(r"[\s,:]*")
_BLANK = re.compile(r"\s*")
_ALIAS_ALLOWANCE = 100_000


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
_LENIENT = json.JSONDecoder(strict=False)


def json_value(text: str, start: int = 0) -> tuple[Any, int]:
    """The value at `start`, and where the next one starts. An error's line counts from the top of `text`."""
    start = _BLANK.match(text, start).end()  # type: ignore[union-attr]
    try:
        value, end = _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        cause = "it stops short" if not text[error.pos :].strip() else error.msg.removesuffix(" at").lower()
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


def _members(text: str, start: int) -> Iterator[tuple[str | int, int, int]]:
    """Each key or index of the object or array at `start`, with where it and its value start."""
    at, index = start + 1, 0
    while text[start] in "{[" and text[(at := _SPACE.match(text, at).end())] not in "}]":  # type: ignore[union-attr]
        key: str | int = index
        begins = at
        if text[start] == "{":
            key, at = _LENIENT.raw_decode(text, at)
            at = _SPACE.match(text, at).end()  # type: ignore[union-attr]
        yield key, begins, at
        at, index = _LENIENT.raw_decode(text, at)[1], index + 1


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


class _JsonPlaces:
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


def read_json(text: str, file: str) -> Iterator[Transcript | InputError]:
    """Several documents may follow one another, as `jq` writes them."""
    documents: list[_Document] = []
    places = _JsonPlaces(text)
    start = len(text) - len(text.lstrip())
    while start < len(text):
        try:
            value, end = json_value(text, start)
        except InputError as error:
            raise error.at(file, error.line) from None
        documents.append((value, partial(places.line, start)))
        start = end
    return _conversations(documents, file)


def read_yaml(text: str, file: str) -> Iterator[Transcript | InputError]:
    try:
        tops = compose(text, nesting=limits.NESTING, nodes=len(text) + _ALIAS_ALLOWANCE)
        documents = [(yaml_data(top), partial(yaml_line, top)) for top in tops]
    except YamlError as error:
        raise InputError(f"{error.message}. {error.help}".strip(), file=file, line=error.line) from None
    return _conversations([document for document in documents if document[0] is not None], file)


def yaml_data(node: Node) -> Any:
    """Scalars stay the text that was typed, so `answer: no` is a word. Each field types its own."""
    if isinstance(node, Scalar):
        return None if node.null else node.text
    if isinstance(node, Items):
        return [yaml_data(item) for item in node.items]
    assert isinstance(node, Pairs)
    lines: dict[str, int] = {}
    for key, _ in node.pairs:
        if key.text in lines:
            message = f"'{clipped(key.text)}' is given twice, on line {lines[key.text]} and line {key.line}"
            raise YamlError("duplicate-key", message, key.line, key.column)
        lines[key.text] = key.line
    return {key.text: yaml_data(value) for key, value in node.pairs}


def yaml_line(node: Node, path: KeyPath) -> int:
    line = node.line
    for step in path:
        if isinstance(node, Items) and isinstance(step, int) and step < len(node.items):
            node = node.items[step]
            line = node.line
        elif isinstance(node, Pairs):
            for key, value in node.pairs:
                if normalise_name(key.text) == normalise_name(str(step)):
                    node, line = value, key.line
                    break
    return line


_Document = tuple[Any, Callable[[KeyPath], int]]


def _conversations(documents: list[_Document], file: str) -> Iterator[Transcript | InputError]:
    if documents and all(isinstance(data, Mapping) and is_message(data) for data, _ in documents):
        messages = documents
        documents = [
            ([data for data, _ in messages], lambda at: messages[int(at[0] if at else 0)][1](at[1:]))
        ]
    for data, line_of in documents:
        within: KeyPath = ()
        if isinstance(data, Mapping) and not is_conversation(data) and "conversations" in folded(data):
            data, within = folded(data)["conversations"], ("conversations",)
        many = isinstance(data, list) and any(
            is_conversation(each) or isinstance(each, list) for each in data
        )
        for path, each in [((*within, n), each) for n, each in enumerate(data)] if many else [(within, data)]:
            try:
                yield parse_transcript(each)
            except InputError as error:
                yield error.at(file, line_of((*path, *error.path)))
