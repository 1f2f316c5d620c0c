"""YAML as nodes that keep their position and the text that was typed.

PyYAML's own loading reads `no` as false and `1.10` as 1.1, lets the last of two equal keys win and drops
positions. So only its parser is used, and each scalar is typed later by the field that it is in.
Nodes are built from the parser's events without recursion, and aliases are counted as expanded,
so neither deep nesting nor an alias bomb gets any further than this module.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from . import indentation

PARSER: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # the C parser is eight times as fast
COMPARING = "To compare a number, write {at_least: 4} or {at_most: 2}."
_BULLET = re.compile(r"(\s*)[–—−•·◦▪]\s")
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_LAYOUT = re.compile(r"^[ \xa0-]*(?:\w{1,200}:[ \xa0]+)?", re.MULTILINE)
_UNPRINTABLE = re.compile("[^\t\n\r\x20-\x7e\x85\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


@dataclass(slots=True, eq=False)
class Node:
    line: int
    column: int
    size: int = field(default=1, kw_only=True)  # nodes below and including this one, aliases expanded
    depth: int = field(default=0, kw_only=True)


@dataclass(slots=True, eq=False)
class Scalar(Node):
    text: str
    plain: bool  # written without quotes
    end: tuple[int, int]

    @property
    def null(self) -> bool:
        return self.plain and self.text in _NULLS


@dataclass(slots=True, eq=False)
class Items(Node):
    items: list[Node]


@dataclass(slots=True, eq=False)
class Pairs(Node):
    pairs: list[tuple[Scalar, Node]]


class YamlError(Exception):
    def __init__(self, code: str, message: str, line: int, column: int, help: str = ""):
        super().__init__(message)
        self.code, self.message, self.line, self.column, self.help = code, message, line, column, help


def compose(text: str, *, nesting: int, nodes: int) -> list[Node]:
    """The documents in `text`, refusing more than `nesting` levels or `nodes` nodes."""
    if bad := _UNPRINTABLE.search(text):
        line, column = text.count("\n", 0, bad.start()) + 1, bad.start() - text.rfind("\n", 0, bad.start())
        raise YamlError("syntax", f"the control character U+{ord(bad[0]):04X} is not allowed", line, column)
    text = plain_spaces(text)
    parser = PARSER(text)
    try:
        return _documents(parser, nesting, nodes)
    except yaml.MarkedYAMLError as error:
        explained = _explained(error, text)
        raise (explained.code == "syntax" and _misindented(error, text)) or explained from None
    finally:
        parser.dispose()


def plain_spaces(text: str) -> str:
    """Web pages and word processors put no-break spaces where YAML needs plain ones."""
    return _LAYOUT.sub(lambda match: match[0].replace("\xa0", " "), text) if "\xa0" in text else text


def _documents(parser: Any, nesting: int, most: int) -> list[Node]:
    documents: list[Node] = []
    anchors: dict[str, Node] = {}
    unfinished: list[tuple[Any, list[Node]]] = []
    total = 0
    while (event := parser.get_event()) is not None:
        kind = type(event)
        node: Node
        if kind is yaml.ScalarEvent:
            end = (event.end_mark.line + 1, event.end_mark.column + 1)
            node = Scalar(*_place(event), event.value, not event.style and not event.tag, end)
            total += 1 + len(event.value) // 64
            node.size += len(event.value) // 64  # or one long text could be aliased without end
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                message = f"'*{event.anchor}' refers to nothing above it"
                raise YamlError("syntax", message, *_place(event), "Put text that starts with * in quotes.")
            node = anchors[event.anchor]
            total += node.size
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            unfinished.append((event, []))
            if len(unfinished) > nesting:
                raise _too_deep(event)
            continue
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            event, children = unfinished.pop()
            place = _place(event)
            node = (
                Pairs(*place, _paired(children)) if kind is yaml.MappingEndEvent else Items(*place, children)
            )
            node.size += sum([child.size for child in children])
            node.depth = 1 + max([child.depth for child in children], default=0)
            total += 1
        else:
            continue
        if total > most:
            message = "the file is over the size limit once its aliases are expanded"
            raise YamlError("limit", message, *_place(event))
        if node.depth + len(unfinished) > nesting:
            raise _too_deep(event)
        if kind is not yaml.AliasEvent and event.anchor:
            anchors[event.anchor] = node
        (unfinished[-1][1] if unfinished else documents).append(node)
    return documents


def _place(event: Any) -> tuple[int, int]:
    return event.start_mark.line + 1, event.start_mark.column + 1


def _too_deep(event: Any) -> YamlError:
    return YamlError("limit", "this is nested deeper than the nesting limit of 20 levels", *_place(event))


def _paired(children: list[Node]) -> list[tuple[Scalar, Node]]:
    """Keys with their values. `<<: *other` brings in the keys that are not given beside it."""
    pairs: list[tuple[Scalar, Node]] = []
    merged: dict[str, tuple[Scalar, Node]] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key, Scalar):
            help = "Put text that starts with { or [ in quotes."
            raise YamlError("syntax", "a key must be a plain word", key.line, key.column, help)
        if pairs and (whole := _rejoined(pairs[-1][1], key, value)):
            pairs[-1] = pairs[-1][0], whole
            continue
        others = value.items if isinstance(value, Items) else [value]
        if key.text == "<<" and key.plain and all(isinstance(other, Pairs) for other in others):
            for other in others:
                for pair in other.pairs if isinstance(other, Pairs) else ():
                    merged.setdefault(pair[0].text, pair)
        else:
            pairs.append((key, value))
    if merged:
        own = {key.text for key, _ in pairs}
        pairs += [pair for name, pair in merged.items() if name not in own]
    return pairs


def _rejoined(before: Node, key: Scalar, value: Node) -> Scalar | None:
    """YAML reads `{weight: 0,5}` as a weight of 0 and a key `5` with no value. This gives `0,5` back."""
    if not (isinstance(before, Scalar) and isinstance(value, Scalar) and not value.text):
        return None
    touching = before.plain and key.plain and before.end == (key.line, key.column - 1)
    if touching and before.text[-1:].isdigit() and key.text[:1].isdigit():
        return Scalar(before.line, before.column, f"{before.text},{key.text}", True, key.end)
    return None


def _misindented(error: yaml.MarkedYAMLError, text: str) -> YamlError | None:
    if (
        error.problem_mark is None
        or (slip := indentation.slip(text, error.problem_mark.line, PARSER)) is None
    ):
        return None
    line, indent, shift = slip
    help = f"{'Add a' if shift > 0 else 'Remove one'} space at its start, to line it up with the others."
    return YamlError(
        "syntax",
        f"this line's indent is one space too {'short' if shift > 0 else 'long'}",
        line + 1,
        indent + 1,
        help,
    )


def _explained(error: yaml.MarkedYAMLError, text: str) -> YamlError:
    """The parser's complaint in the author's words, at the place where the slip most likely is."""
    lines = text.split("\n")
    mark = error.problem_mark or error.context_mark
    line, column = (min(mark.line + 1, len(lines)), mark.column + 1) if mark else (1, 1)
    opened = (error.context_mark.line + 1, error.context_mark.column + 1) if error.context_mark else (1, 1)
    problem, context, source = error.problem or "", error.context or "", lines[line - 1]
    indent = source[: len(source) - len(source.lstrip())]
    if "\t" in indent:
        return YamlError(
            "tab", "a tab is used to indent", line, indent.index("\t") + 1, "Indent with spaces."
        )
    if "quoted scalar" in context and "escape" not in problem:
        return YamlError("syntax", "this quotation mark is never closed", *opened)
    if quote := re.search("[“”‘’]", source[: column + 1]):
        help = "Use straight quotes (\" or ') around text."
        return YamlError("smart-quotes", "curly quotes do not quote text", line, quote.start() + 1, help)
    for number in range(line, max(line - 3, 0), -1):  # the parser may stumble only a line or two later
        if bullet := _BULLET.match(lines[number - 1]):
            message = "a word processor's dash or bullet does not start a list"
            return YamlError("syntax", message, number, bullet.end(1) + 1, "Type a plain hyphen: -")
    if "block scalar" in context:
        help = f"{COMPARING} Put text that starts with > or | in quotes."
        return YamlError("syntax", "a value cannot start with > or |", *opened, help)
    if "mapping values are not allowed" in problem:
        help = "If the text holds a colon, put the whole text in quotes. If this is a new key, line it up."
        return YamlError("syntax", "a colon is not expected here", line, column, help)
    if "flow" in context and "node" not in context:
        help = "Close the bracket, separate entries with commas, and quote text that holds : ? [ ] { or }."
        return YamlError("syntax", "this bracket is not closed where expected", *opened, help)
    if "simple key" in context:
        return YamlError("syntax", "a colon is missing", *opened, "Write `key: value`, with a space.")
    if "block" in context and source[: column - 1].rstrip().endswith(("}", "]", '"', "'")):
        help = "If it starts with a bracket or a quotation mark, put the whole text in quotes."
        return YamlError("syntax", "this value goes on after it has been closed", line, column, help)
    if "block" in context and "expected" in problem:
        help = "Check the spaces at the start of the line."
        return YamlError("syntax", "this does not line up with what is above it", line, column, help)
    return YamlError("syntax", f"this is not valid YAML: {problem or context}", line, column)
