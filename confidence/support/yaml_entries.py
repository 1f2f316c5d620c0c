"""Reads the YAML files that people write by hand, noting every fault with its place instead of stopping.

An `Entry` is one value in a file. Asking it for a number, a list or a choice either gives that or notes a
problem and gives None, so a loader reads straight through and raises once, at the end.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ..errors import Problem, RuleError
from . import limits
from .encoding import decode, other_kind
from .wording import clipped, normalise_name, parse_boolean, suggest
from .yaml_nodes import COMPARING, Items, Node, Pairs, Scalar, YamlError, compose

_NODES = 400_000  # about what 2 MB can hold without aliases
_NUMBER = re.compile(r"[+-]?(?:\d{1,16}(?:\.\d{0,30})?|\.\d{1,30})(?:[eE][+-]?\d{1,2})?", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?:,\d{3}){1,5}(?:\.\d{1,30})?", re.ASCII)
_CURLY = "“”‘’"
_LONGEST_NAME = 200
_NONE: Mapping[str, str] = {}
_SUGGESTIONS = 200  # looking for a likely word is slow, and nobody reads further than this


@dataclass(slots=True)
class Report:
    """What has been found wrong with a file and with those that it draws on."""

    problems: dict[tuple[str, int, int, str], Problem] = field(default_factory=dict)
    errors: int = 0  # counts repeats too, so a reader can tell whether the part that it just read was valid

    def add(self, problem: Problem) -> None:
        self.errors += problem.severity == "error"
        self.problems.setdefault((problem.file, problem.line, problem.column, problem.message), problem)

    def sorted(self) -> list[Problem]:
        return [self.problems[key] for key in sorted(self.problems)]

    def raise_errors(self) -> None:
        if self.errors:
            raise RuleError(problem for problem in self.sorted() if problem.severity == "error")


@dataclass(slots=True, eq=False)
class Source:
    name: str
    lines: list[str]

    def problem(
        self,
        line: int,
        column: int,
        code: str,
        message: str,
        help: str = "",
        severity: Literal["error", "warning"] = "error",
    ) -> Problem:
        text = self.lines[line - 1][:2000] if 0 < line <= len(self.lines) else ""
        return Problem(self.name, line, column, code, message, help, text, severity)


def names(words: Iterable[str]) -> dict[str, str]:
    """Words by the form in which they are compared, as `Entry.choice` and `Entry.keys` take them."""
    return {normalise_name(word): word for word in words}


def comma_help(number: str) -> str:
    """A comma marks thousands in some countries and decimals in others, so it is never guessed at."""
    if _THOUSANDS.fullmatch(number):
        return f"Leave out the comma, as in {number.replace(',', '')}. A decimal takes a point."
    return "Write decimals with a point, not a comma, as in 1.5." if "," in number else ""


@dataclass(slots=True, eq=False)
class Entry:
    node: Node
    key: Scalar | None
    source: Source
    report: Report

    @property
    def name(self) -> str:
        """The key as it was typed."""
        return self.key.text.strip() if self.key else ""

    @property
    def null(self) -> bool:
        return isinstance(self.node, Scalar) and self.node.null

    @property
    def has_keys(self) -> bool:
        return isinstance(self.node, Pairs)

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, Items)

    def says(self, word: str) -> bool:
        return isinstance(self.node, Scalar) and normalise_name(self.node.text[:_LONGEST_NAME]) == word

    def at_key(self) -> Entry:
        return Entry(self.key or self.node, self.key, self.source, self.report)

    def fail(self, code: str, message: str, help: str = "") -> None:
        self.report.add(self.source.problem(self.node.line, self.node.column, code, message, help))

    def warning(self, code: str, message: str, help: str = "") -> Problem:
        return self.source.problem(self.node.line, self.node.column, code, message, help, "warning")

    def keys(
        self, known: Mapping[str, str] | None = None, noun: str = "key", hints: Mapping[str, str] = _NONE
    ) -> dict[str, Entry]:
        """Its keys and values: by the `known` spelling, or else by normalised key."""
        if not isinstance(self.node, Pairs):
            if not self.null:
                self._wrong("keys and values", "Write them as `key: value`, with a space after the colon.")
            return {}
        found: dict[str, Entry] = {}
        for key, node in self.node.pairs:
            entry = Entry(node, key, self.source, self.report)
            word = entry.at_key().word() if known is None else entry.at_key().choice(known, noun, hints=hints)
            if word is None:
                continue
            if (
                first := found.setdefault(normalise_name(word) if known is None else word, entry)
            ) is not entry:
                line = first.at_key().node.line
                message = f"'{clipped(key.text)}' is given twice, on line {line} and line {key.line}"
                entry.at_key().fail("duplicate-key", message, "Keep one, or merge the two.")
        return found

    def each(self) -> list[Entry]:
        """The members of a list. A single value stands for a list of one."""
        if isinstance(self.node, Items):
            return [Entry(node, self.key, self.source, self.report) for node in self.node.items]
        return [] if self.null else [self]

    def some(self) -> list[Entry]:
        """The members of a list that must not be empty."""
        if not (members := self.each()):
            self.at_key().fail("missing", f"'{self.name}' has no value", "Give it one, or remove the key.")
        return members

    def text(self) -> str | None:
        if isinstance(self.node, Scalar):
            return self.node.text
        self._wrong("text", "Put text in quotes if it starts with { or [, or holds a colon.")
        return None

    def prose(self) -> str | None:
        """Text for people to read."""
        node = self.node
        if isinstance(node, Scalar) and node.plain and node.end[0] <= len(self.source.lines):
            rest = self.source.lines[node.end[0] - 1][node.end[1] - 1 :][:200]
            finished = node.text.endswith((".", "?", "!", '"', "。"))
            # A comment stands apart or follows a finished sentence; `ticket #42` does neither.
            if re.match(r"\s+#\S", rest) or (node.text and not finished and rest.startswith(" # ")):
                message = f"this text is cut short at the #: '{clipped(rest)}' is read as a comment"
                help = "Put the whole text in quotes, or set a real comment off with two spaces and '# '."
                column = node.end[1] + rest.index("#")
                self.report.add(
                    self.source.problem(node.end[0], column, "cut-text", message, help, "warning")
                )
        text = "" if self.null else self.text()
        return None if text is None else text.strip()

    def word(self) -> str | None:
        """A name: short text that is not empty."""
        if not isinstance(self.node, Scalar):
            self._wrong("a single word or name")
            return None
        word = self.node.text.strip()
        if not word:
            self.at_key().fail("missing", f"'{self.name}' has no value" if self.name else "a name is missing")
        elif word[0] in _CURLY:
            self.fail("smart-quotes", "curly quotes do not quote text", "Use straight quotes, or none.")
        elif len(word) > _LONGEST_NAME:
            self.fail("limit", f"this is over the limit of {_LONGEST_NAME} characters for a name")
        else:
            return word
        return None

    def choice(
        self, known: Mapping[str, str], noun: str, of: str = "", hints: Mapping[str, str] = _NONE
    ) -> str | None:
        """One of the `known` words, however it is spelt. `hints` has help for words often put here."""
        if (word := self.word()) is None:
            return None
        if (chosen := known.get(word) or known.get(normalise_name(word))) is not None:
            return chosen
        help = suggest(word, dict.fromkeys(known.values())) if self.report.errors < _SUGGESTIONS else ""
        if normalise_name(word) in hints:
            help = hints[normalise_name(word)]
        elif ":" in word:
            help = "Put a space after the colon."
        elif "," in word:
            help = f"Put a list in square brackets: [{clipped(word)}]."
        where = f" of {of}" if of else ""
        self.fail(f"unknown-{noun}", f"'{clipped(word)}' is not a known {noun}{where}", help)
        return None

    def choices(
        self, known: Mapping[str, str], noun: str, of: str = "", hints: Mapping[str, str] = _NONE
    ) -> tuple[str, ...]:
        chosen = [member.choice(known, noun, of, hints) for member in self.some()]
        return tuple(dict.fromkeys(word for word in chosen if word is not None))

    def number(self, least: float, most: float) -> float | None:
        text = self.node.text.strip() if isinstance(self.node, Scalar) else ""
        if not _NUMBER.fullmatch(text):
            self._wrong("a number", COMPARING if text.startswith(("<", ">", "≤", "≥")) else comma_help(text))
        elif not least <= float(text) <= most:
            span = f"from {least:,.16g} to {most:,.16g}"
            self.fail("out-of-range", f"'{self.name}' must be {span}, not {text}")
        else:
            return float(text)
        return None

    def integer(self, least: int = -limits.LARGEST_NUMBER, most: int = limits.LARGEST_NUMBER) -> int | None:
        number = self.number(least, most)
        if number is not None and not number.is_integer():
            self._wrong("a whole number")
            return None
        return None if number is None else int(number)

    def flag(self) -> bool | None:
        answer = parse_boolean(self.node.text) if isinstance(self.node, Scalar) else None
        if answer is None:
            self._wrong("true or false")
        return answer

    def _wrong(self, wanted: str, help: str = "") -> None:
        node = self.node
        if isinstance(node, Scalar):
            found = f"'{clipped(node.text)}'" if node.text else "empty"
        else:
            found = "a list" if isinstance(node, Items) else "keys and values"
        subject = f"'{self.name}'" if self.key else "the file"
        self.fail("wrong-type", f"{subject} must hold {wanted}, not {found}", help)


def read_text(path: Path) -> str:
    """A file's text. An OSError carries the cause in plain words."""
    if path.exists() and not path.is_file():
        raise OSError("it is a folder" if path.is_dir() else "it is not an ordinary file")
    try:
        with path.open("rb") as stream:
            data = stream.read(limits.RULE_FILE_BYTES + 1)
    except FileNotFoundError:
        raise OSError("there is no such file") from None
    except (OSError, ValueError) as error:
        raise OSError(str(getattr(error, "strerror", None) or error).lower()) from None
    if kind := other_kind(data):
        raise OSError(f"it is {kind}. Save it as plain text")
    # Cut at the limit, UTF-16 would decode to text that is under it; the padding keeps it over.
    return decode(data) if len(data) <= limits.RULE_FILE_BYTES else " " * len(data)


def parse_file(path: Path, report: Report) -> Entry | None:
    """As `parse`, noting it if the file cannot be read."""
    try:
        return parse(read_text(path), str(path), report)
    except OSError as error:
        report.add(Problem(str(path), 0, 0, "unreadable", f"'{path}' cannot be read: {error}"))
        return None


def parse(text: str, name: str, report: Report) -> Entry | None:
    """The top of a file, or None if it is not YAML that can be read on."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    source = Source(name, re.split("[\n\x85\u2028\u2029]", text))
    try:
        if len(text.encode("utf-8", "replace")) > limits.RULE_FILE_BYTES:
            raise YamlError("limit", "the file is over the size limit of 2 MB", 1, 1)
        documents = compose(text, nesting=limits.NESTING, nodes=_NODES)
        documents = [node for node in documents if not (isinstance(node, Scalar) and node.null)]
        if not documents:
            raise YamlError("empty", "the file is empty", 1, 1)
        if len(documents) > 1:
            second = documents[1]
            help = "Remove the --- line above this."
            raise YamlError("syntax", "a second document starts here", second.line, second.column, help)
    except YamlError as error:
        report.add(source.problem(error.line, error.column, error.code, error.message, error.help))
        return None
    top = Entry(documents[0], None, source, report)
    if not top.has_keys:
        top.keys()
        return None
    return top


def readable_format(top: Entry, newest: int) -> bool:
    """Checks `format`. A later format's keys would only give misleading errors, so it stops the reading."""
    for key, node in top.node.pairs if isinstance(top.node, Pairs) else ():
        entry = Entry(node, key, top.source, top.report)
        if normalise_name(key.text) == "format" and (version := entry.integer(1) or 1) > newest:
            message = f"this file is in format {version}, and this version reads up to format {newest}"
            entry.fail("newer-format", message, "Upgrade confidence-engine.")
            return False
    return True
