"""Changes YAML text in place, so that its comments, order and layout stay as their author left them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import yaml
from yaml.composer import Composer
from yaml.resolver import BaseResolver

from ..support.wording import normalise_name
from ..support.yaml_nodes import PARSER, plain_spaces

_LINE = re.compile("[^\n\x85\u2028\u2029]*[\n\x85\u2028\u2029]?")  # as the parser counts them
_WIDTH = 110


class _Indented(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def ignore_aliases(self, data: Any) -> bool:
        return True


class _AsWritten(Composer, BaseResolver):
    """Leaves an alias as a word in its own place. PyYAML would give the node that it stands for."""

    def __init__(self, text: str):
        Composer.__init__(self)
        BaseResolver.__init__(self)
        parser = PARSER(text)
        self.check_event, self.peek_event = parser.check_event, parser.peek_event
        self.get_event, self.dispose = parser.get_event, parser.dispose

    def compose_node(self, parent: Any, index: Any) -> Any:
        if not self.check_event(yaml.AliasEvent):
            return super().compose_node(parent, index)
        alias = self.get_event()
        return yaml.ScalarNode("", f"*{alias.anchor}", alias.start_mark, alias.end_mark)


def inline(value: object, *, in_brackets: bool = True) -> str:
    """A value on one line. Outside brackets, less text needs quoting."""
    flow = in_brackets or isinstance(value, list | dict)
    breaks = isinstance(value, str) and not value.isprintable()
    options: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "width": 2**31 - 1}
    text: str = yaml.dump(
        [value], Dumper=_Indented, default_flow_style=flow, default_style='"' * breaks, **options
    )
    return text.strip()[1:-1] if flow else text.strip()[2:]


def block(data: dict[str, Any], column: int) -> str:
    """Keys one under another. The first is not indented, as it goes where the caller is."""
    lines = []
    for key, value in data.items():
        line = f"{key}: {inline(value, in_brackets=False)}"
        if column + len(line) > _WIDTH and isinstance(value, dict):
            line = f"{key}:\n{' ' * (column + 2)}{block(value, column + 2)}"
        elif column + len(line) > _WIDTH and isinstance(value, list):
            line = f"{key}:" + "".join(f"\n{' ' * (column + 2)}- {inline(each)}" for each in value)
        lines.append(line)
    return f"\n{' ' * column}".join(lines)


class Document:
    """Text that is known to parse. Each change gives a new document, since it moves what follows."""

    def __init__(self, text: str):
        self.text = text = plain_spaces(text) if text.endswith("\n") else plain_spaces(text) + "\n"
        self._starts = [0, *accumulate(map(len, _LINE.findall(text)))]
        composer: Any = _AsWritten
        self.top: Any = next(each for each in yaml.compose_all(text, composer) if each.value)

    def find(self, mapping: yaml.Node, name: str) -> tuple[yaml.Node, yaml.Node] | None:
        pairs = mapping.value if isinstance(mapping, yaml.MappingNode) else []
        return next(((key, value) for key, value in pairs if normalise_name(str(key.value)) == name), None)

    def members(self, name: str) -> list[yaml.Node]:
        """Of a list at the top, which may be written as a single value."""
        if (pair := self.find(self.top, name)) is None or pair[1].value in ("", "~", "null"):
            return []
        return list(pair[1].value) if isinstance(pair[1], yaml.SequenceNode) else [pair[1]]

    def set(self, mapping: yaml.Node, name: str, value: object) -> Document:
        """A value of None takes the key out."""
        flow = bool(getattr(mapping, "flow_style", False))
        column = mapping.value[0][0].start_mark.column
        written = f"{name}: {inline(value)}" if flow else block({name: value}, column)
        if pair := self.find(mapping, name):
            start, end = self._at(pair[0].start_mark), self._end(pair[1])
            return self._without(start, end, flow) if value is None else self._with(start, end, written)
        if value is None:
            return self
        end = self._end(mapping.value[-1][1])
        if flow:
            return self._with(end, end, f", {written}")
        end = self.text.index("\n", end)
        gap = "\n" * (mapping is self.top)
        return self._with(end, end, f"\n{gap}{' ' * column}{written}")

    def append(self, name: str, item: dict[str, Any]) -> Document:
        """Adds to a list of mappings at the top, which is started if it is missing."""
        pair, members = self.find(self.top, name), self.members(name)
        if pair is None:
            return self.set(self.top, name, []).append(name, item)
        key, value = pair
        if not members and self.top.flow_style:
            return self.set(self.top, name, [item])
        if not members:
            column, end = key.start_mark.column + 2, self._end(value)
            after = self._with(self._at(key.start_mark), end, f"{name}:")
            end = after.text.index("\n", self._at(key.start_mark))
            return after._with(end, end, f"\n{' ' * column}- {block(item, column + 2)}")
        end = self._end(members[-1])
        if not isinstance(value, yaml.SequenceNode):
            return self.set(self.top, name, [yaml.load(yaml.serialize(value), PARSER), item])
        if value.flow_style:
            return self._with(end, end, f", {inline(item)}")
        column, end = value.start_mark.column, self.text.index("\n", end)
        spaced = "\n\n" in self.text[self._at(value.start_mark) : end]
        return self._with(end, end, f"\n{chr(10) * spaced}{' ' * column}- {block(item, column + 2)}")

    def drop(self, name: str, member: yaml.Node) -> Document:
        """Takes a member out of a list at the top."""
        pair = self.find(self.top, name)
        assert pair is not None
        start, flow = self._at(member.start_mark), getattr(pair[1], "flow_style", False)
        if pair[1] is member:
            return self.set(self.top, name, None)
        return self._without(
            start if flow else self.text.rindex("-", 0, start), self._end(member), bool(flow)
        )

    def _at(self, mark: Any) -> int:
        return int(self._starts[mark.line] + mark.column)

    def _end(self, node: yaml.Node) -> int:
        """Where its last word ends. The parser's own mark is past any comments that follow a block."""
        while isinstance(node, yaml.CollectionNode) and not node.flow_style:
            node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
        return len(self.text[: self._at(node.end_mark)].rstrip())

    def _comments(self, start: int, end: int) -> Iterator[str]:
        """They are whatever lies between the scanner's tokens."""
        if "#" not in self.text[start:end]:
            return
        for token in yaml.scan(self.text, PARSER):
            if start < (following := min(self._at(token.start_mark), end)):
                yield from re.findall("#.*", self.text[start:following])
            start = max(start, self._at(token.end_mark))

    def _with(self, start: int, end: int, written: str) -> Document:
        """Comments in what is replaced move to the line above it."""
        line = self.text.rfind("\n", 0, start) + 1
        indent = re.sub(r"\S.*", "", self.text[line:start])
        kept = "".join(f"{indent}{comment}\n" for comment in self._comments(start, end))
        return Document(f"{self.text[:line]}{kept}{self.text[line:start]}{written}{self.text[end:]}")

    def _without(self, start: int, end: int, flow: bool) -> Document:
        text = self.text
        if flow:
            if comma := re.match(r"\s*,\s*", text[end:]):
                return self._with(start, end + comma.end(), "")
            return self._with(len(text[:start].rstrip().removesuffix(",")), end, "")
        line, rest = text.rfind("\n", 0, start) + 1, text.index("\n", end)
        if text[line:start].strip():  # it follows a dash, which the next key must then do
            following = re.match(r"(?:\s|#.*)*", text[end:])
            assert following is not None
            return self._with(start, end + following.end(), "")
        kept = "".join(f"{text[line:start]}{comment}\n" for comment in self._comments(start, rest))
        return Document(text[:line] + kept + text[rest + 1 :])
