"""JSON and YAML documents."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from ..errors import InputError, KeyPath
from ..messages.parse import is_message
from ..messages.transcript import Transcript
from ..support import limits
from ..support.wording import clipped, normalise_name
from ..support.yaml_nodes import Items, Node, Pairs, Scalar, YamlError, compose
from . import json_text, records, yaml_cuts
from .source import Source

_ALIAS_ALLOWANCE = 100_000
_Document = tuple[Any, Callable[[KeyPath], int]]


def read_json(source: Source) -> Iterator[Transcript | InputError]:
    source.check_size(limits.JSON_FILE_BYTES, "a JSON document")
    text = json_text.whole_text(source)
    places = json_text.JsonPlaces(text)
    try:
        documents: list[_Document] = [
            (value, partial(places.line, at)) for at, value in json_text.documents(text)
        ]
    except InputError as error:
        raise error.at(source.name, error.line) from None
    return _conversations(documents, source)


def read_yaml(source: Source) -> Iterator[Transcript | InputError]:
    source.check_size(limits.TEXT_FILE_BYTES, "YAML")
    text = "".join(source.lines())
    try:
        tops = compose(text, nesting=limits.NESTING, nodes=len(text) + _ALIAS_ALLOWANCE)
        documents: list[_Document] = [(yaml_data(top), partial(yaml_line, top)) for top in tops]
    except YamlError as error:
        raise InputError(
            f"{error.message}. {error.help}".strip(), file=source.name, line=error.line
        ) from None
    cuts = yaml_cuts.Cuts(text)
    for top, (data, _) in zip(tops, documents, strict=True):
        cuts.mark(top, data)
    return _conversations([document for document in documents if document[0] is not None], source)


def yaml_data(node: Node) -> Any:
    """Scalars stay the text that was typed, so `answer: no` is a word. Each field types its own."""
    if isinstance(node, Scalar):
        return None if node.null else node.text
    if isinstance(node, Items):
        return [yaml_data(item) for item in node.items]
    assert isinstance(node, Pairs)
    yaml_cuts.refuse_comma(node)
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


def _conversations(documents: list[_Document], source: Source) -> Iterator[Transcript | InputError]:
    """Several documents are as the items of a list, and so is a message that stands alone."""
    if not documents:
        return iter(())
    data, line_of = documents[0]
    alone = len(documents) == 1 and (records.holds_conversations(data) or not _is_step(data))

    def place(error: InputError) -> InputError:
        if error.line or alone:
            return error.at(source.name, error.line or line_of(error.path))
        number, *path = error.path or (0,)
        return InputError(error.cause, tuple(path), source.name, documents[int(number)][1](tuple(path)))

    return records.conversations(data if alone else [each for each, _ in documents], source, place)


def _is_step(data: object) -> bool:
    return isinstance(data, Mapping) and (is_message(data) or "answer" in data)
