"""Text that YAML misreads without complaint: at a `#`, a comma between braces, a stray quote, `&` or `!`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..messages.model import WARNINGS_KEY
from ..support.wording import clipped
from ..support.yaml_nodes import Items, Node, Pairs, Scalar, YamlError
from .columns import HEADINGS, compact
from .records import holds_conversations

_TEXT_KEYS = frozenset(
    {*HEADINGS["text"], "question", "answer", "goal", "nextcheck", "value", "output", "parts"}
)
# Two spaces before a # and one after it is how a comment is set off, and not how anybody writes a sentence.
_CUT = re.compile(r"\s?#.*\S|\s+#[^\s#].*")
_CUT_LINE = re.compile(r"(\s+)(#[^\s#].*)")
_PROPERTY = re.compile(r"![^!\s]\S*|!+(?=\s)|&\S+")
_ENTRY = re.compile(r"( *)(?:- +)?\{? *\w+: ")
_HELP = "Put the text in quotes."


def refuse_comma(node: Pairs) -> None:
    """In `{content: Yes, it stops}`, the rest of the sentence has become a key."""
    for (key, text), (following, value) in zip(node.pairs, node.pairs[1:], strict=False):
        if not (
            compact(key.text) in _TEXT_KEYS and isinstance(text, Scalar) and text.plain and following.plain
        ):
            continue
        bare = isinstance(value, Scalar) and value.plain and not value.text
        if following.line == text.end[0] and (bare or (" " in following.text and following.text.islower())):
            message = f"a comma ends the text of `{key.text}`, and cuts off '{clipped(following.text)}'"
            raise YamlError("syntax", message, following.line, following.column, _HELP)


class Cuts:
    def __init__(self, text: str):
        self._aliases = set(re.findall(r"\*([^\s,\]}]+)", text))
        self._lines = re.split("[\n\x85\u2028\u2029]", text)

    def mark(self, node: Node, data: Any) -> None:
        """Puts a warning on each message, turn or conversation in `data` that has lost some text."""
        if isinstance(node, Items):
            for item, each in zip(node.items, data, strict=True):
                self.mark(item, each)
        elif isinstance(node, Pairs):
            holder, warnings = holds_conversations(data), []
            for key, value in node.pairs:
                if holder and not isinstance(value, Scalar):
                    self.mark(value, data[key.text])
                else:
                    warnings += [warning for _, warning in self.within(value, key)]
            if warnings:
                data[WARNINGS_KEY] = warnings

    def within(self, node: Node, key: Scalar | None = None) -> Iterator[tuple[Scalar, str]]:
        """Each text below a node that was cut, with a warning."""
        if isinstance(node, Pairs):
            for inner, value in node.pairs:
                yield from self.within(value, inner)
        elif isinstance(node, Items):
            for item in node.items:
                yield from self.within(item, key)
        elif isinstance(node, Scalar) and key and compact(key.text) in _TEXT_KEYS:
            for lost, taken_for in self._lost(node, key):
                cause = f"'{clipped(lost)}' was not read, as YAML takes it for {taken_for}"
                yield node, f"Line {node.line}: {cause}. {_HELP}"
            if swallowed := self._swallowed(node, key):
                cause = f"a quote here runs on over line {swallowed}, which is read as part of this text"
                yield node, f"Line {node.line}: {cause}."

    def _swallowed(self, text: Scalar, key: Scalar) -> int | None:
        """Two stray quotation marks make one text of all the entries between them."""
        if text.plain or self._line(text.line)[text.column - 1 : text.column] not in ("'", '"'):
            return None
        for number in range(text.line + 1, text.end[0] + 1):
            if (entry := _ENTRY.match(self._line(number))) and len(entry[1]) < key.column:
                return number
        return None

    def _lost(self, text: Scalar, key: Scalar) -> Iterator[tuple[str, str]]:
        start = _PROPERTY.match(self._line(text.line), text.column - 1)
        if start and not (start[0][0] == "&" and start[0][1:] in self._aliases):
            yield start[0], "a tag or an anchor"
        if not text.plain:
            return
        line, column = text.end
        rest = self._line(line)[column - 1 :]
        if cut := _CUT.match(rest) or (not text.text and re.match(r"\s*#.*\S", rest)):
            yield cut[0].strip(), "a comment (#)"
        if (below := _CUT_LINE.match(self._line(line + 1))) and len(below[1]) >= key.column:
            yield below[2], "a comment (#)"

    def _line(self, number: int) -> str:
        return self._lines[number - 1] if number <= len(self._lines) else ""
