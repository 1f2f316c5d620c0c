"""Conversation files as commands take them: bad conversations are reported, and the rest go on."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError
from ..formats import detect
from ..formats.speakers import SpeakerRoles
from ..messages.transcript import Transcript, turns_in
from ..support import bundled
from .output import UNUSABLE, complain, console, note
from .pipe import NAME

_EMPTY_SHOWN = 10


def speaker_roles(facilitators: tuple[str, ...], facts: Mapping[str, str]) -> SpeakerRoles:
    return SpeakerRoles(facilitators, lambda notice: note(f"note: {notice}"), facts)


def _located(path: Path) -> Path:
    """The manual's commands name files in `examples/`, which only a clone has as a folder."""
    if path.parent == Path("examples") and not os.path.lexists(path.parent):
        for example in bundled.examples().values():
            if example.name == path.name:
                note(f"note: there is no {path} here, so this is the example that came with the engine.")
                return example
    return path


class Conversations:
    def __init__(
        self,
        file: str,
        facilitators: tuple[str, ...],
        facts: Mapping[str, str],
        stream: BinaryIO | None = None,
        *,
        keep_empty: bool = False,
    ):
        self.name = NAME if file == "-" else file
        self.status = 0
        self._stream = stream or (sys.stdin.buffer if file == "-" else detect.opened(_located(Path(file))))
        self._speaker_roles = speaker_roles(facilitators, facts)
        self._keep_empty = keep_empty

    def __iter__(self) -> Iterator[Transcript]:
        empty, usable = [], False
        with self._stream:
            for item in detect.read(self._stream, self.name, self._speaker_roles):
                if isinstance(item, InputError):
                    complain(item)
                    self.status = UNUSABLE
                elif self._keep_empty or turns_in(item.steps):
                    usable = True
                    yield item
                else:
                    empty.append(item.id)
        if not usable and not self.status:
            raise InputError(
                "there is no turn to decide: it holds no reply from a user or a tool", file=self.name
            )
        for id in empty[:_EMPTY_SHOWN]:
            note(f"note: {self.name}: '{id}' has no turn to decide, as no user or tool replies in it.")
        if len(empty) > _EMPTY_SHOWN:
            note(f"note: {self.name}: the same goes for {len(empty) - _EMPTY_SHOWN:,} more.")

    def only(self, id: str) -> Iterator[Transcript]:
        found = False
        for transcript in self:
            if transcript.id == id:
                found = True
                yield transcript
        if not found:
            raise InputError(f"no usable conversation has the id '{id}'", file=self.name)

    @contextmanager
    def progress(self, *, wanted: bool = True) -> Iterator[Callable[[], None]]:
        """Gives a function to call after each conversation. A bar is drawn only on a terminal."""
        if not wanted or not sys.stderr.isatty():
            yield lambda: None
            return
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

        size = os.path.getsize(self.name) if os.path.isfile(self.name) else None  # noqa: PTH113, PTH202
        size = None if self.name.endswith(".gz") else size  # it is unpacked first
        columns = (
            "{task.fields[done]:,} conversations",
            BarColumn(),
            TaskProgressColumn(),
            TimeRemainingColumn(),
        )
        with Progress(*columns, console=console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task("", total=size, done=0)

            def advance() -> None:
                read = self._stream.tell() if size and not self._stream.closed else size
                bar.update(task, completed=read, done=bar.tasks[0].fields["done"] + 1)

            yield advance
