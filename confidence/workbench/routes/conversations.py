"""Routes for opening, listing, typing and looking into conversations."""

from __future__ import annotations

import base64
from typing import Any, Literal

from ...errors import InputError
from ..conversation_list import Query
from ..forms import Form
from ..workspace import Workspace

LARGEST_FILE = 100 * 1024 * 1024


class TypedTurn(Form):
    question: str = ""
    behaviour: str = ""
    answer: str


class ConversationRoutes:
    def __init__(self, workspace: Workspace):
        self._workspace, self._open = workspace, workspace.conversations
        self._upload = "", bytearray()

    def upload(self, name: str, data: str) -> None:
        """The next piece of a file, in Base64. A new `name` starts another."""
        if self._upload[0] != name:
            self._upload = name, bytearray()
        try:
            self._upload[1].extend(base64.b64decode(data, validate=True))
        except ValueError:
            raise InputError("must be Base64", ("data",)) from None
        if len(self._upload[1]) > LARGEST_FILE:
            self._upload = "", bytearray()
            raise InputError(f"this is over the limit of {LARGEST_FILE >> 20} MB. Use `confidence scan`")

    def open_file(
        self, upload: str, name: str | None, facilitators: list[str], facts: dict[str, str]
    ) -> object:
        (held, data), self._upload = self._upload, ("", bytearray())
        if held != upload:
            raise InputError("another tab was opening a file too. Try again")
        return _opened(*self._open.open_file(bytes(data), name, facilitators, facts))

    def open_stored(self, id: str | None = None) -> object:
        return _opened(self._open.open_stored(None if id is None else [id]))

    def list_stored(self, after: str | None = None) -> object:
        return self._workspace.stored.listing(after)

    def start_typed(self, goal: str, facts: dict[str, str]) -> object:
        return _opened([self._open.start_typed(goal.strip() or None, facts)])

    def put_turn(self, handle: str, turn: int | None = None, typed: TypedTurn | None = None) -> None:
        self._open.put_turn(handle, turn, typed.model_dump() if typed else None)

    def close(self, handle: str | None = None, source: str | None = None) -> None:
        self._open.close(
            [each.handle for each in self._open.all() if each.handle == handle or each.source.id == source]
        )

    def reopen(self) -> object:
        return _opened(self._open.reopen())

    def listing(self, query: Query) -> object:
        return self._workspace.listing.page(self._open.all(), self._workspace.policy(), query)

    def next_after(self, handle: str, query: Query, by: Literal[1, -1], stepping_in: bool = False) -> object:
        self.listing(query)  # it may never have been looked at
        return self._workspace.listing.next_after(
            self._open.all(), query, handle, by, stepping_in=stepping_in
        )

    def timeline(self, handle: str) -> object:
        """None if it is no longer open."""
        if (opened := next((each for each in self._open.all() if each.handle == handle), None)) is None:
            return None
        replay, source = self._workspace.replay(opened), opened.source
        return replay.timeline() | {
            "handle": handle,
            "id": opened.transcript.id,
            "source": source.name,
            "note": opened.note,
            "typed": source.typed if source.kind == "typed" else None,
            "marks": self._workspace.marks.on(replay),
        }

    def chain(self, handle: str, turn: int, why_not: str | None = None) -> object:
        return self._workspace.replay(self._open.get(handle)).chain(turn, why_not)

    def mark(self, handle: str, turn: int, behaviour: str, name: str = "", as_state: bool = False) -> None:
        replay = self._workspace.replay(self._open.get(handle))
        self._workspace.marks.mark(replay, turn, behaviour, name, as_state=as_state)
        self._workspace.draft.start_file()


def _opened(handles: list[str], notes: list[str] | None = None) -> dict[str, Any]:
    return {"first": next(iter(handles), None), "count": len(handles), "notes": notes or []}
