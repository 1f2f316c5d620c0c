"""What the modules of this package share: a record that knows its place, and the shape of a module."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from ...errors import InputError, KeyPath
from ...support.wording import normalise_name
from ..source import Omissions


@dataclass(slots=True)
class Said:
    """A message, as a host would give it. With a `speaker`, its role is still to be worked out."""

    path: KeyPath
    message: dict[str, Any]
    conversation: str = ""
    speaker: str = ""
    bot: bool = False


class Record:
    """A JSON object. A key that is absent or null is empty, and one of the wrong type is an error."""

    __slots__ = ("keys", "path")

    def __init__(self, keys: object, path: KeyPath):
        if not isinstance(keys, Mapping):
            raise InputError("must be a set of keys and values", path)
        self.keys: Mapping[str, Any] = keys
        self.path = path

    def get(self, key: str) -> Any:
        return self.keys.get(key)

    def text(self, *keys: str) -> str:
        """The first of them that has any."""
        for key in keys:
            if (value := self.keys.get(key)) not in (None, ""):
                if not isinstance(value, str | int | float):
                    raise InputError("must be text", (*self.path, key))
                return str(value)
        return ""

    def word(self, key: str) -> str:
        """One of a fixed set, in the form in which those are compared."""
        return normalise_name(self.text(key))

    def child(self, key: str) -> Record:
        return Record(self.keys.get(key) or {}, (*self.path, key))

    def items(self, key: str) -> Sequence[Any]:
        value = self.keys.get(key) or []
        if not isinstance(value, list):
            raise InputError("must be a list", (*self.path, key))
        return value

    def children(self, key: str) -> list[Record]:
        return [Record(each, (*self.path, key, index)) for index, each in enumerate(self.items(key))]

    def parts(self, key: str) -> list[Record]:
        """Content, which may be text or a list of parts, as a list of parts."""
        value = self.keys.get(key)
        return [
            Record(
                {"type": "text", "text": each} if isinstance(each, str) else each, (*self.path, key, index)
            )
            for index, each in enumerate([value] if isinstance(value, str) else self.items(key))
            if each is not None
        ]


class Export(Protocol):
    NAME: str

    def recognises(self, keys: Mapping[str, Any]) -> bool:
        """Whether one record is of this format."""

    def messages(self, records: Iterable[Record], holder: Record, omissions: Omissions) -> Iterator[Said]:
        """`holder` is the object that the records are listed in, and is empty if there is none."""


def tool_call(id: str, name: str, arguments: object) -> dict[str, Any]:
    call = {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}
    return {"role": "assistant", "tool_calls": [call]}


def tool_result(id: str, content: object, *, failed: bool | None = None, name: str = "") -> dict[str, Any]:
    """`failed` is None where the file does not say."""
    result = {"type": "tool_result", "tool_use_id": id, "content": content, "is_error": failed}
    return {"role": "tool", "name": name or None, "content": [result]}


def live_branch(parents: Mapping[str, str], leaf: str) -> list[str]:
    """The ids from the root to `leaf`. An edit, or asking again, starts a branch beside the old one."""
    branch: dict[str, None] = {}
    while leaf in parents and leaf not in branch:
        branch[leaf], leaf = None, parents[leaf]
    return [*reversed(branch)]


def without_tags(text: str, tags: re.Pattern[str]) -> str:
    """Without the elements that `tags` opens: what a harness adds to a message. Its group is the name."""
    kept, at = [], 0
    while (opening := tags.search(text, at)) and (end := text.find(f"</{opening[1]}>", opening.end())) >= 0:
        kept.append(text[at : opening.start()])
        at = end + len(opening[1]) + len("</>")
    return "".join([*kept, text[at:]]).strip() if kept else text
