"""The conversations that are open. They are kept in memory only."""

from __future__ import annotations

import io
import threading
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..errors import InputError
from ..formats import detect
from ..formats.speakers import SpeakerRoles
from ..messages.model import Message
from ..messages.transcript import Step, Transcript, check_length, turns_in


class OpenConversations:
    """A conversation is never changed, only replaced, so one that is being replayed needs no lock."""

    def __init__(self) -> None:
        self._open: dict[int, tuple[Transcript, str]] = {}  # by handle, each with where it came from
        self._together: dict[int, list[int]] = {}
        self._handles = 0
        self._lock = threading.Lock()

    def listing(self) -> list[dict[str, Any]]:
        return [
            {"handle": handle, "id": each.id, "source": source, "turns": turns_in(each.steps)}
            for handle, (each, source) in self._open.copy().items()
        ]

    def all(self) -> dict[int, Transcript]:
        return {handle: each for handle, (each, _) in self._open.copy().items()}

    def get(self, handle: int) -> Transcript:
        if (found := self._open.get(handle)) is None:
            raise InputError("that conversation is no longer open")
        return found[0]

    def add(self, transcript: Transcript, source: str) -> int:
        with self._lock:
            self._handles += 1
            self._open[self._handles] = transcript, source
            return self._handles

    def read(
        self, data: bytes, name: str, facilitators: list[str], facts: Mapping[str, str] | None = None
    ) -> tuple[int, list[str]]:
        """Opens each usable conversation of a file. Gives the first's handle, and remarks on the rest."""
        notes: list[str] = []
        usable, faults = [], []
        roles = SpeakerRoles(tuple(facilitators), notes.append, facts or {}, how_to_name="when you open it")
        for item in detect.read(io.BytesIO(data), name, roles):
            if isinstance(item, InputError):
                faults.append(item)
            elif turns_in(item.steps):
                usable.append(item)
        if not usable:
            raise faults[0] if faults else InputError("no user or tool replies in it", file=name)
        handles = [self.add(transcript, name) for transcript in usable]
        self._together |= dict.fromkeys(handles, handles)
        return handles[0], notes + [f"Left out: {fault}" for fault in faults]

    def extend(self, handle: int, steps: list[Step]) -> None:
        with self._lock:
            transcript = self.get(handle)
            check_length(turns_in(transcript.steps) + turns_in(steps))
            self._open[handle] = replace(transcript, steps=transcript.steps + steps), self._open[handle][1]

    def shorten(self, handle: int) -> None:
        """Takes off the last turn, with whatever the facilitator said before it."""
        with self._lock:
            transcript = self.get(handle)
            ends = [at for at, step in enumerate(transcript.steps, 1) if turns_in([step])]
            kept = transcript.steps[: ends[-2] if len(ends) > 1 else 0]
            self._open[handle] = replace(transcript, steps=kept), self._open[handle][1]

    def close(self, handle: int) -> None:
        """With the others that came from the same file."""
        with self._lock:
            for each in self._together.get(handle, [handle]):
                self._open.pop(each, None)
                self._together.pop(each, None)


def written(transcript: Transcript, turns: int) -> dict[str, Any]:
    """A conversation's first turns as plain data, which reads back the same."""
    steps, taken = [], 0
    for step in transcript.steps:
        if taken >= turns:
            break
        steps.append(_message(step) if isinstance(step, Message) else step.model_dump(exclude_unset=True))
        taken += turns_in([step])
    opening = {"id": transcript.id, "goal": transcript.goal, "facts": dict(transcript.facts or {})}
    kinds = {isinstance(step, Message) for step in transcript.steps}
    if len(kinds) > 1:
        raise InputError("this conversation mixes messages and turns, so save it as a state")
    return {key: value for key, value in opening.items() if value} | {
        "messages" if True in kinds else "turns": steps
    }


def _message(message: Message) -> dict[str, Any]:
    content: Any = message.text
    if message.results:
        content = [
            {"type": "tool_result", "tool_use_id": r.call_id, "content": r.text} for r in message.results
        ]
        content += [{"type": "text", "text": message.text}] * bool(message.text)
    data = {
        "role": message.role,
        "name": message.name,
        "behaviour": message.behaviour,
        "content": content,
        "tool_calls": [
            {"id": call.id, "function": {"name": call.name, "arguments": call.text[len(call.name) + 1 : -1]}}
            for call in message.calls
        ],
        "confidence": message.stated and message.stated.model_dump(exclude_unset=True),
    }
    return {key: value for key, value in data.items() if value or key == "content"}
