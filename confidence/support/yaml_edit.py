"""Changes YAML text in place, so that its comments, order and layout stay as their author left them.

A library that loads and dumps would rewrite the indents, quotes and wrapping of lines that were not edited.
Here every byte outside the changed item stays. An item that is removed takes the comments on its own lines.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any

import yaml
from yaml.composer import Composer
from yaml.resolver import BaseResolver

from ..errors import KeyPath
from .wording import normalise_name
from .yaml_nodes import PARSER, plain_spaces

_LINE = re.compile("[^\n\x85\u2028\u2029]*[\n\x85\u2028\u2029]?")  # as the parser counts them
_WIDTH = 110
_REST_OF_LINE = re.compile(r"[ \t]*(,?)[ \t]*(?:#.*)?\n")  # after a member in brackets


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
    lines, inner = [], " " * (column + 2)
    for key, value in data.items():
        name = inline(key, in_brackets=False)
        line = f"{name}: {inline(value, in_brackets=False)}"
        # Sections and sentences are laid out to be added to, however few they start with.
        spread = column + len(line) > _WIDTH or (not column and bool(value)) or _has_sentences(value)
        if spread and isinstance(value, dict):
            line = f"{name}:\n{inner}{block(value, column + 2)}"
        elif spread and isinstance(value, list) and (column or isinstance(value[0], dict)):
            nested = column + 2 if not column else None
            line = f"{name}:" + "".join(f"\n{inner}- {_member(each, nested)}" for each in value)
        lines.append(line)
    return f"\n{' ' * column}".join(lines)


def _has_sentences(value: object) -> bool:
    members = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(" " in each if isinstance(each, str) else _has_sentences(each) for each in members)


def _member(item: object, dash: int | None) -> str:
    """What follows a dash. Without the dash's column, it stays on one line."""
    if isinstance(item, dict) and dash is not None:
        return block(item, dash + 2)
    return inline(item, in_brackets=False)


def _is_null(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style and node.value in ("", "~", "null")


def _in_brackets(node: yaml.Node | None) -> bool:
    return bool(getattr(node, "flow_style", False))


def _same(one: object, other: object) -> bool:
    return normalise_name(str(one)) == normalise_name(str(other))


class Document:
    """Text that is known to parse. Each change gives a new document, since it moves what follows.

    A path is keys and positions. A single value counts as a list of one, as it does for the loaders.
    """

    def __init__(self, text: str):
        self.text = text = plain_spaces(text) if text.endswith("\n") else plain_spaces(text) + "\n"
        self._starts = [0, *accumulate(map(len, _LINE.findall(text)))]
        composer: Any = _AsWritten
        self.top: Any = next(each for each in yaml.compose_all(text, composer) if each.value)

    def node(self, path: KeyPath) -> Any:
        if not path:
            return self.top
        if isinstance(path[-1], int):
            members = self.members(path[:-1])
            return members[path[-1]] if path[-1] < len(members) else None
        return (self._pair(path) or (None, None))[1]

    def members(self, path: KeyPath) -> list[Any]:
        if (node := self.node(path)) is None or _is_null(node):
            return []
        return list(node.value) if isinstance(node, yaml.SequenceNode) else [node]

    def words(self, path: KeyPath) -> list[str]:
        return [each.value.strip() for each in self.members(path) if isinstance(each, yaml.ScalarNode)]

    def keys(self, path: KeyPath) -> list[str]:
        node = self.node(path)
        return [str(key.value) for key, _ in node.value] if isinstance(node, yaml.MappingNode) else []

    def path_at(self, line: int, column: int) -> KeyPath:
        """Of the innermost item that starts at or before a place, which counts from 1."""
        path: list[str | int] = []
        node = self.top
        while isinstance(node, yaml.CollectionNode):
            keyed = isinstance(node, yaml.MappingNode)
            items = (
                [(k.value, k, v) for k, v in node.value]
                if keyed
                else [(n, v, v) for n, v in enumerate(node.value)]
            )
            begun = [
                each
                for each in items
                if (each[1].start_mark.line, each[1].start_mark.column) < (line - 1, column)
            ]
            if not begun:
                break
            path.append(begun[-1][0])
            node = begun[-1][2]
        return tuple(path)

    def update(self, path: KeyPath, old: Any, new: Any) -> Document:
        """From one value to another, touching only the parts in which they differ. None is no value."""
        node = self.node(path)
        if old == new:
            return self
        if new is None:
            return self.remove(path)
        if isinstance(old, dict) and isinstance(new, dict) and isinstance(node, yaml.MappingNode):
            for key in new | old:  # what is new goes in first, so that the mapping is never empty
                self = self.update((*path, key), old.get(key), new.get(key))
            return self
        olds, news = (each if isinstance(each, list) else [each] for each in (old, new))
        if isinstance(node, yaml.SequenceNode) and len(node.value) == len(olds) and old is not None:
            if not any(isinstance(each, dict | list) for each in olds + news):
                return self._update_words(path, olds, news)
            if isinstance(old, list) and isinstance(new, list):
                return self._update_members(path, olds, news)
        if isinstance(node, yaml.ScalarNode) and len(news) > 1 and old in news:
            return self._update_words(path, olds, news)
        return self.set(path, new)

    def _update_words(self, path: KeyPath, old: list[Any], new: list[Any]) -> Document:
        """Those that stay keep their order."""
        gone, come = [each for each in old if each not in new], [each for each in new if each not in old]
        written = self.words(path)
        # Where the words are as given, that also tells apart two that differ only in case.
        places = [
            old.index(each)
            if written == old
            else next((at for at, word in enumerate(written) if _same(word, each)), -1)
            for each in gone
        ]
        if -1 in places or not (gone or come):
            return self.set(path, new)
        for each in come:
            self = self.append(path, each)
        for at in sorted(set(places), reverse=True):
            self = self.remove((*path, at))
        return self

    def _update_members(self, path: KeyPath, old: list[Any], new: list[Any]) -> Document:
        gone: list[int] = []
        for _, start, end, first, last in SequenceMatcher(
            None, [*map(repr, old)], [*map(repr, new)]
        ).get_opcodes():
            paired = min(end - start, last - first)
            for step in range(paired):
                self = self.update((*path, start + step), old[start + step], new[first + step])
            for each in new[first + paired : last]:
                self = self.append(path, each)
            gone += range(start + paired, end)
        for at in reversed(gone):
            self = self.remove((*path, at))
        return self

    def set(self, path: KeyPath, value: object) -> Document:
        """Whatever leads to it is started if it is missing."""
        parent, node, name = self.node(path[:-1]), self.node(path), path[-1]
        flow = _in_brackets(parent)
        if isinstance(name, int):
            if parent is node:
                return self.set(path[:-1], value)
            written = inline(value) if flow else _member(value, node.start_mark.column - 2)
            return self._with(self._at(node.start_mark), self._end(node), written)
        if not isinstance(parent, yaml.MappingNode) or not parent.value:
            return self.set(path[:-1], {name: value})
        key = (self._pair(path) or parent.value[0])[0]
        name, column = key.value if node else name, key.start_mark.column
        written = inline({name: value})[1:-1] if flow else block({name: value}, column)
        if node is None:
            return self._after_last(parent, written, column, gap=parent is self.top)
        start, end = self._at(key.start_mark), self._end(node)
        if "\n" in written and (
            remark := re.match(r"[ \t]+#.*", self.text[end:])
        ):  # it stays on the key's line
            written, end = written.replace("\n", f"{remark[0]}\n", 1), end + remark.end()
            return self._with(start, end, written, comments_to=end - remark.end())
        return self._with(start, end, written)

    def append(self, path: KeyPath, item: object) -> Document:
        """Adds to a list, which is started if it is missing."""
        node, members = self.node(path), self.members(path)
        if not members:
            return self.set(path, [item])
        if not isinstance(node, yaml.SequenceNode):
            if isinstance(node, yaml.MappingNode) and not node.flow_style:
                return self._as_list(node).append(path, item)
            start, end = self._at(node.start_mark), self._end(node)
            if isinstance(node, yaml.ScalarNode) and node.style in ("|", ">", None, ""):
                return self._with(start, end, inline([node.value.strip(), item]))
            return self._with(start, end, f"[{self.text[start:end]}, {inline(item)}]", comments_to=start)
        if node.flow_style:
            return self._after_last(node, inline(item), members[-1].start_mark.column)
        dash = self._dash(members[-1])
        column = dash - self._line(dash)
        spaced = "\n\n" in self.text[self._at(node.start_mark) : self._end(node)]
        one_line = _in_brackets(members[-1]) and len(inline(item)) + column < _WIDTH
        return self._after_last(node, f"- {_member(item, None if one_line else column)}", column, gap=spaced)

    def rename(self, path: KeyPath, name: str) -> Document:
        """Gives a key another name. Its place, value and comments stay."""
        if (pair := self._pair(path)) is None:
            return self
        return self._with(self._at(pair[0].start_mark), self._end(pair[0]), inline(name))

    def nest(self, path: KeyPath, name: str) -> Document:
        """Puts a key's word or list, as it is written, under a further key."""
        node, text = self.node(path), self.text
        start, end = self._at(node.start_mark), self._end(node)
        if isinstance(node, yaml.ScalarNode):
            return self._with(start, end, inline({name: node.value.strip()}))
        if node.flow_style:
            return Document(f"{text[:start]}{{{name}: {text[start:end]}}}{text[end:]}")
        key = (self._pair(path) or (node,))[0]
        below = text.index("\n", self._at(key.end_mark))
        deeper = " " * (key.start_mark.column + 4 - node.start_mark.column)
        members = re.sub(r"\n(?!\n)", f"\n{deeper}", text[below:end])
        return Document(f"{text[:below]}\n{' ' * (key.start_mark.column + 2)}{name}:{members}{text[end:]}")

    def remove(self, path: KeyPath) -> Document:
        parent, node = self.node(path[:-1]), self.node(path)
        if node is None:
            return self
        if parent is node:
            return self.remove(path[:-1])
        pair, text, end = self._pair(path), self.text, self._end(node)
        flow = _in_brackets(parent)
        start = self._at((pair[0] if pair else node).start_mark) if pair or flow else self._dash(node)
        line = self._line(start)
        alone = not text[line:start].strip()
        if flow and not (alone and _REST_OF_LINE.match(text, end)):
            if comma := re.match(r"\s*, *", text[end:]):
                return Document(text[:start] + text[end + comma.end() :])
            before = re.sub(r",[ \t]*$", "", text[:start]) if len(parent.value) > 1 else text[:start]
            return Document(before + text[end:])
        if not alone:  # it follows a dash, which the next key must then do
            following = re.match(r"(?:\s|#.*)*", text[end:])
            assert following is not None
            return self._with(start, end + following.end(), "")
        rest = text[self._below(end, start - line, level_too=False) + 1 :]
        spaced = text[:line].endswith("\n\n") and rest[:1] in ("", "\n")
        return Document(text[: line - spaced] + rest)

    def _pair(self, path: KeyPath) -> tuple[Any, Any] | None:
        parent = self.node(path[:-1])
        pairs = parent.value if isinstance(parent, yaml.MappingNode) and isinstance(path[-1], str) else []
        return next(((key, value) for key, value in pairs if _same(key.value, path[-1])), None)

    def _as_list(self, mapping: yaml.Node) -> Document:
        start, end = self._at(mapping.start_mark), self._end(mapping)
        return Document(
            self.text[:start] + "- " + self.text[start:end].replace("\n", "\n  ") + self.text[end:]
        )

    def _after_last(self, collection: Any, written: str, column: int, *, gap: bool = False) -> Document:
        last = collection.value[-1]
        text, end = self.text, self._end(last[1] if isinstance(last, tuple) else last)
        if not collection.flow_style:
            end = self._below(end, column, level_too=column > 0)
            return Document(f"{text[:end]}\n{chr(10) * gap}{' ' * column}{written}{text[end:]}")
        if rest := _REST_OF_LINE.match(text, end):  # the bracket closes on a later line
            added = f"{' ' * column}{written}{rest[1]}\n"
            return Document(f"{text[:end]}{'' if rest[1] else ','}{rest[0]}{added}{text[rest.end() :]}")
        return Document(f"{text[:end]}, {written}{text[end:]}")

    def _below(self, end: int, column: int, *, level_too: bool) -> int:
        """The end of an item's last line, or of the comments under it that are indented as part of it."""
        end, unbroken = self.text.index("\n", end), True
        for line in re.compile("(.*)\n").finditer(self.text, end + 1):
            words = line[1].lstrip()
            indent = len(line[1]) - len(words)
            if not words:
                unbroken = False
            elif words[0] == "#" and (indent > column or (indent == column and level_too and unbroken)):
                end = line.end() - 1
            else:
                break
        return end

    def _at(self, mark: Any) -> int:
        return int(self._starts[mark.line] + mark.column)

    def _line(self, at: int) -> int:
        return self.text.rfind("\n", 0, at) + 1

    def _dash(self, member: yaml.Node) -> int:
        start = self._at(member.start_mark)
        if self.text[self._line(start) : start].strip():
            return self.text.rindex("-", 0, start)
        return [*re.finditer(r"(?m)^[ \t]*-", self.text[:start])][-1].end() - 1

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

    def _with(self, start: int, end: int, written: str, comments_to: int | None = None) -> Document:
        """Comments in what is replaced move to the line above it."""
        line = self._line(start)
        indent = re.sub(r"\S.*", "", self.text[line:start])
        comments = self._comments(start, end if comments_to is None else comments_to)
        kept = "".join(f"{indent}{comment}\n" for comment in comments)
        return Document(f"{self.text[:line]}{kept}{self.text[line:start]}{written}{self.text[end:]}")
