"""Collects what the adapters find in a host's message, in order, and divides it where the speaker changes."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from ..errors import InputError, KeyPath
from ..support.wording import clipped, repair_surrogates
from . import attachments
from .model import Call, Message, Result, Role
from .plain_data import as_text, is_object, plain

Keys = Mapping[Any, Any]
# Gives False, having added nothing, if the part is not what its type led it to expect.
PartReader = Callable[[Any, "Builder"], bool | None]
_MCP_KEYS = frozenset({"content", "isError", "is_error", "structuredContent", "structured_content", "meta"})
_SAY_NOTHING = ("type", "kind", "id", "text", "refusal", "thought", "thought_signature", "thoughtSignature")
_SCALARS = (str, int, float)


def make_call(id: object, name: object, arguments: object) -> Call:
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):  # a model may loop on broken JSON, too
            arguments = json.loads(arguments)
    text, _ = attachments.split("" if arguments in (None, {}) else as_text(arguments), named=True)
    tool = repair_surrogates(str(name or "tool"))
    return Call(_id(id), tool, f"{tool}({repair_surrogates(text)})")


def _id(id: object) -> str:
    return repair_surrogates(str(id)) if id else ""


class Builder:
    __slots__ = ("_caller", "_in_steps", "_texts", "find", "in_result", "pieces", "role", "warnings")

    def __init__(self, role: Role, find: Callable[[Keys, bool], tuple[PartReader | None, Any]]):
        self.role = role
        self.find = find  # a part's reader and what to give it; with True, only for text and files
        self.in_result = False
        self.pieces: list[Message] = []
        self.warnings: list[str] = []
        self._texts: list[str] = []  # of the last piece
        self._in_steps = False
        self._caller: Message | None = None

    def say(self, text: object) -> None:
        if not isinstance(text, _SCALARS):
            if text is not None:
                raise InputError("must be text", ("text",))
            return
        words, digests = attachments.split(str(text))
        if words or digests:
            piece = self._piece(self.role)
            piece.attachments += digests
            if words:
                self._texts.append(words)
            if piece is not self._caller:
                self._caller = None

    def attach(self, part: object) -> bool:
        if digest := attachments.digest_of_part(part):
            self._piece(self.role).attachments += (digest,)
        return bool(digest)

    def call(self, id: object, name: object, arguments: object) -> None:
        self.add_call(make_call(id, name, arguments))

    def add_call(self, call: Call) -> None:
        caller = self._caller or self._piece("assistant")
        caller.calls.append(call)
        self._caller = caller if self._in_steps else None

    def step(self) -> None:
        """From here on, the calls within a step were made together, though each stands beside its result."""
        self._in_steps, self._caller = True, None

    def begin(self, role: Role) -> None:
        """What follows is a message of its own."""
        self.role = role
        self._close()
        self.pieces.append(Message(role))

    def result(
        self,
        id: object,
        content: Any,
        failed: bool | None = None,
        name: object = "",
        *,
        parts: bool = False,
    ) -> None:
        """`content` is a tool's own data, unless it is plainly a list of parts or `parts` says so."""
        if isinstance(content, str):
            text, digests = attachments.split(content)
        else:
            inner = Builder("tool", self.find)
            inner.in_result = True
            content = plain(content) if is_object(content) else content
            if _is_mcp_result(content):
                failed = failed or flag(content.get("isError", content.get("is_error")))
                content = (
                    content.get("structuredContent")
                    or content.get("structured_content")
                    or content["content"]
                )
            if parts:
                inner.read(content)
            else:
                inner.read_data(content)
            whole = inner.finish()[0]
            text, digests = whole.text, whole.attachments
            self.warnings += inner.warnings
        result = Result(_id(id), repair_surrogates(text), _id(name), failed, digests)
        self._piece("user" if self.role == "user" else "tool").results.append(result)

    def unread(self, what: str) -> None:
        self.warnings.append(f"{what} was not read.")

    def read(self, content: object, path: KeyPath = ()) -> None:
        """Text, a part, or a list of parts."""
        if content is None or isinstance(content, _SCALARS):
            return self.say(content)
        content = plain(content) if is_object(content) else content
        if isinstance(content, Mapping) and ("type" in content or self.find(content, False)[0]):
            content = [content]
        if not isinstance(content, list | tuple):
            raise InputError("must be text, or a list of content parts", path)
        for index, part in enumerate(content):
            try:
                self._read_part(part)
            except InputError as error:
                raise error.under(*path, index) from None
        return None

    def _read_part(self, part: object) -> None:
        if isinstance(part, str):
            return self.say(part)
        if not isinstance(part, Mapping):
            if not is_object(part):
                raise InputError("must be text, or a content part with a `type`")
            return self._read_part(plain(part))
        if self.known(part):
            return None
        if self.in_result:
            return self.say(as_text(part))
        text = part.get("text", part.get("refusal"))
        self.say(text)
        kind = part.get("type") or part.get("part_kind") or part.get("kind")
        others = [key for key in part if key not in _SAY_NOTHING and part[key]]
        if kind and (others or not text):
            self.unread(f"{'The rest of a' if text else 'A'} part of type '{quoted(kind)}'")
        elif others:
            self.unread(f"A part's `{quoted(others[0])}`")
        return None

    def known(self, part: Keys) -> bool:
        """Reads a part if an adapter knows it."""
        read, given = self.find(part, self.in_result)
        return read is not None and self.attempt(read, given)

    def attempt(self, read: PartReader, given: object) -> bool:
        """What is not laid out as its shape should be is reported, like what is of no known shape."""
        try:
            return read(given, self) is not False
        except (AttributeError, LookupError, TypeError):
            return False

    def read_data(self, content: object) -> None:
        """Whatever is not plainly text or a file is kept whole, as JSON."""
        if content is None or isinstance(content, _SCALARS):
            return self.say(content)
        items = content if isinstance(content, list | tuple) else [content]
        trial, all_parts = Builder("tool", self.find), True
        trial.in_result = True
        for item in items:
            each: Any = item if isinstance(item, (Mapping, *_SCALARS)) else plain(item)
            tagged = isinstance(each, Mapping) and ("type" in each or "kind" in each)
            if not (tagged and trial.known(each)):
                all_parts = False
                trial.say(as_text(each))
        whole = trial.finish()[0]
        if (all_parts and items) or (whole.attachments and isinstance(content, list | tuple)):
            self.pieces = [whole]
            return None
        return self.say(as_text(content))

    def finish(self) -> list[Message]:
        self._close()
        return self.pieces or [Message(self.role)]

    def _piece(self, role: Role) -> Message:
        if not self.pieces or self.pieces[-1].role != role:
            self._close()
            self.pieces.append(Message(role))
        return self.pieces[-1]

    def _close(self) -> None:
        if self._texts:
            self.pieces[-1].text = repair_surrogates("\n".join(self._texts))
            self._texts = []


def flag(value: object) -> bool | None:
    return {"true": True, "false": False, "1": True, "0": False}.get(str(value).lower())


def quoted(name: object) -> str:
    return repair_surrogates(clipped(str(name)))


def _is_mcp_result(content: Any) -> bool:
    """Hosts pass on what an MCP server gave them, within any shape."""
    return (
        isinstance(content, Mapping)
        and isinstance(content.get("content"), list)
        and ("isError" in content or "is_error" in content)
        and all(key in _MCP_KEYS or not value for key, value in content.items())
    )
