"""The conversations that are open, and the sources from which they are opened again after a restart."""

from __future__ import annotations

import io
import os
import threading
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, Literal

from ..domain.vocabulary import NOTHING_DELIVERED
from ..errors import ConfidenceError, InputError
from ..formats import detect
from ..formats.speakers import SpeakerRoles
from ..messages.model import Message
from ..messages.transcript import Transcript, parse_transcript, turns_in
from ..runtime.session import UNNAMED
from .stored import Stored
from .unsaved import UnsavedWork

_STORE = "store"


@dataclass(slots=True)
class Source:
    """Its fields are stored by name."""

    id: str
    kind: Literal["example", "file", "pasted", "typed", "stored"]
    name: str
    facilitators: list[str] = field(default_factory=list)
    facts: dict[str, str] = field(default_factory=dict)
    goal: str | None = None
    typed: list[dict[str, str]] = field(default_factory=list)  # `question`, `behaviour` and `answer`
    stored: list[str] = field(default_factory=list)  # ids alone, so that what the store deletes is gone
    closed: list[str] = field(default_factory=list)  # handles


@dataclass(eq=False)
class Opened:
    """It is never changed, only replaced, so one that is being replayed needs no lock."""

    handle: str
    source: Source
    transcript: Transcript
    note: str = ""

    @cached_property
    def turns(self) -> int:
        return turns_in(self.transcript.steps)

    @cached_property
    def words(self) -> str:
        """For searching."""
        parts = [self.transcript.id, self.transcript.goal]
        for step in self.transcript.steps:
            if isinstance(step, Message):
                parts += [
                    step.text,
                    *[each.text for each in step.calls],
                    *[each.text for each in step.results],
                ]
            else:
                parts += [step.question, step.answer]
        return "\n".join(filter(None, parts)).casefold()


class OpenConversations:
    def __init__(self, unsaved: UnsavedWork, stored: Stored, examples: Iterable[Path]):
        self._unsaved, self._stored = unsaved, stored
        self._sources: dict[str, Source] = {}
        self._all: dict[str, Opened] = {}  # by handle, the closed ones too
        self._closings: list[list[str]] = []
        self._lock = threading.RLock()
        self.version = os.urandom(4).hex()  # new with each change
        self.notes: list[str] = []  # on what could not be opened again
        kept = [Source(**each) for each in unsaved.get("sources") or ()]
        for path in examples:
            self._read(Source(path.stem, "example", f"example {path.name}"), path.read_bytes())
        for source in kept:
            try:
                self._reopen(source)
            except (ConfidenceError, OSError) as error:
                self._sources[source.id] = source  # it may be back next time
                self.notes.append(f"{source.name} could not be opened again: {error}")
        still_open = {each.source.id for each in self.all()}
        for id in {each.source.id for each in self._all.values()} - still_open:
            del self._sources[id]
        self._all = {handle: each for handle, each in self._all.items() if each.source.id in still_open}
        unsaved.keep_attached(set(self._sources))
        self._changed()

    def _reopen(self, source: Source) -> None:
        if source.kind == "typed":
            self._retype(source, source.typed)
        elif source.kind == "stored":
            self._fetch(source, source.stored)
        else:
            self._read(source, self._unsaved.attached(source.id))

    def all(self) -> list[Opened]:
        with self._lock:
            closed = {handle for source in self._sources.values() for handle in source.closed}
            return [each for handle, each in self._all.items() if handle not in closed]

    def get(self, handle: str) -> Opened:
        if (found := self._all.get(handle)) is None or handle in found.source.closed:
            raise InputError("that conversation is no longer open")
        return found

    def sample(self, turns: int, first: str | None) -> list[Opened]:
        """`first`, and then the most lately opened, until there are that many turns."""
        order = {id: -at for at, id in enumerate(self._sources)}
        taken = []
        for each in sorted(self.all(), key=lambda each: (each.handle != first, order[each.source.id])):
            taken.append(each)
            if (turns := turns - each.turns) <= 0:
                break
        return taken

    def status(self) -> dict[str, Any]:
        opened = self.all()
        sources = {each.source.id: each.source.name for each in opened}
        return {
            "version": self.version,
            "count": len(opened),
            "first": opened[0].handle if opened else None,
            "sources": list(sources.items()),
            "can_reopen": bool(self._closings),
        }

    def open_file(
        self, data: bytes, name: str | None, facilitators: list[str], facts: dict[str, str]
    ) -> tuple[list[str], list[str]]:
        """Without a name it was pasted. Gives the handles, and remarks on what was left out or assumed."""
        with self._lock:
            kind: Literal["file", "pasted"] = "file" if name else "pasted"
            source = Source(os.urandom(4).hex(), kind, name or self._free_name("pasted"), facilitators, facts)
            opened = self._read(source, data)
            self._unsaved.attach(source.id, data)
            self._changed()
            return opened

    def open_stored(self, ids: list[str] | None) -> list[str]:
        """By default, the latest."""
        with self._lock:
            source = self._sources.get(_STORE) or Source(_STORE, "stored", "the store")
            handles = self._fetch(source, self._stored.latest() if ids is None else ids)
            if not handles:
                raise InputError("the store has no such conversation" if ids else "the store is empty")
            source.closed = sorted(set(source.closed) - set(handles))
            self._changed()
            return handles

    def start_typed(self, goal: str | None, facts: dict[str, str]) -> str:
        with self._lock:
            source = Source(os.urandom(4).hex(), "typed", self._free_name("typed"), facts=facts, goal=goal)
            self._retype(source, [])
            self._changed()
            return source.id

    def put_turn(self, handle: str, turn: int | None, typed: dict[str, str] | None) -> None:
        """Without a `turn` it is added, and without `typed` that turn is taken out."""
        with self._lock:
            source = self.get(handle).source
            turns = list(source.typed)
            if source.kind != "typed" or not (turn is None or 1 <= turn <= len(turns)):
                raise InputError(f"there is no typed turn {turn}")
            at = len(turns) if turn is None else turn - 1
            turns[at : at + 1] = [typed] if typed else []
            self._retype(source, turns)
            self._changed()

    def close(self, handles: list[str]) -> None:
        with self._lock:
            for each in [self.get(handle) for handle in handles]:
                each.source.closed.append(each.handle)
            self._closings.append(handles)
            self._changed()

    def reopen(self) -> list[str]:
        """Undoes the last closing."""
        with self._lock:
            handles = self._closings.pop() if self._closings else []
            for source in self._sources.values():
                source.closed = sorted(set(source.closed) - set(handles))
            self._changed()
            return handles

    def _free_name(self, stem: str) -> str:
        taken = {source.name for source in self._sources.values()}
        return next(name for number in count(1) if (name := f"{stem} {number}") not in taken)

    def _add(self, source: Source, opened: list[Opened]) -> list[str]:
        self._sources[source.id] = source
        self._all = self._all | {each.handle: each for each in opened}
        return [each.handle for each in opened]

    def _read(self, source: Source, data: bytes) -> tuple[list[str], list[str]]:
        notes: list[str] = []
        usable, faults = [], []
        roles = SpeakerRoles(tuple(source.facilitators), notes.append, source.facts, "when you open it")
        for item in detect.read(io.BytesIO(data), source.name, roles):
            if isinstance(item, InputError):
                faults.append(item)
            elif turns_in(item.steps):
                usable.append(item)
            else:
                notes.append(f"Left out: '{item.id}', as no user or tool replies in it.")
        if not usable:
            raise faults[0] if faults else InputError("no user or tool replies in it", file=source.name)
        if len(usable) == 1 and usable[0].id == UNNAMED:
            usable = [replace(usable[0], id=source.name)]
        handles = self._add(
            source, [Opened(f"{source.id}/{n}", source, each) for n, each in enumerate(usable, 1)]
        )
        return handles, notes + [f"Left out: {fault}" for fault in faults]

    def _fetch(self, source: Source, ids: list[str]) -> list[str]:
        found = [
            Opened(f"{_STORE}/{each.id}", source, each, note)
            for each, note in self._stored.conversations(ids)
        ]
        source.stored = list(dict.fromkeys([*source.stored, *[str(each.transcript.id) for each in found]]))
        return self._add(source, found)

    def _retype(self, source: Source, turns: list[dict[str, str]]) -> None:
        messages = []
        for at, turn in enumerate(turns):
            used = turn["behaviour"]
            # Advice counts as delivered only if the facilitator speaks, so an ellipsis stands for its words.
            implied = "…" if (used != NOTHING_DELIVERED if used else at) else ""
            if said := turn["question"].strip() or implied:
                messages.append(
                    {"role": "assistant", "content": said} | ({"behaviour": used} if used else {})
                )
            messages.append({"role": "user", "content": turn["answer"]})
        whole = {"id": source.name, "goal": source.goal, "facts": source.facts or None, "messages": messages}
        self._add(source, [Opened(source.id, source, parse_transcript(whole))])
        source.typed = turns

    def _changed(self) -> None:
        self.version = os.urandom(4).hex()
        kept = [asdict(source) for source in self._sources.values() if source.kind != "example"]
        self._unsaved.put("sources", kept or None)
