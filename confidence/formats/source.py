"""A file that is being read, and the record of what was not read in it."""

from __future__ import annotations

import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import BinaryIO

from ..errors import InputError
from ..support import encoding
from ..support.wording import clipped, counted, listed
from .speakers import SpeakerRoles

_REMARKS = 30  # on one file: an export may have something to remark on in each of its conversations


@dataclass(slots=True)
class Omissions:
    """What a file holds and its turns do not. Each kind is a noun that takes an -s."""

    skipped: Counter[str] = field(default_factory=Counter)  # on purpose, as nobody said it: worth a remark
    unread: Counter[str] = field(default_factory=Counter)  # somebody said it: worth a warning
    assumed: list[str] = field(default_factory=list)  # remarks
    doubts: list[str] = field(default_factory=list)  # warnings that words may have gone to the wrong speaker

    def warnings(self) -> list[str]:
        return ([f"Not read: {_tally(self.unread)}."] if +self.unread else []) + self.doubts


@dataclass(slots=True)
class Source:
    name: str
    speaker_roles: SpeakerRoles
    stream: BinaryIO = field(default_factory=io.BytesIO)
    size: int = 0
    saved_as: str = "utf-8"
    has_many: bool = False  # whether other conversations may follow the one that is being read
    _skipped: Counter[str] = field(default_factory=Counter)
    _remarks: set[str] = field(default_factory=set)
    _unsaid: int = 0

    def lines(self, longest: int = -1) -> Iterator[str]:
        """From the top, each time. A line of more than `longest` characters comes in pieces."""
        self.stream.seek(0)
        return encoding.unfenced(encoding.lines(self.stream, self.saved_as, longest))

    def check_size(self, limit: int, kind: str) -> None:
        if self.size > limit:
            cause = f"this is over the limit of {limit // 2**20:,} MB for {kind}"
            raise InputError(f"{cause}. Split it, or save it as JSON Lines or CSV", file=self.name)

    def notify(self, remark: str, conversation: str | None = None) -> None:
        """Each remark once, on the first conversation that calls for it."""
        if remark in self._remarks:
            return
        if len(self._remarks) >= _REMARKS:
            self._unsaid += 1
            return
        self._remarks.add(remark)
        place = f"{self.name}, '{clipped(conversation)}'" if conversation else self.name
        self.speaker_roles.notify(f"{place}: {remark}")

    def account_for(self, omissions: Omissions) -> None:
        self._skipped += omissions.skipped
        for remark in omissions.assumed:
            self.notify(remark)

    def finish(self) -> None:
        if self._skipped:
            self.speaker_roles.notify(f"{self.name}: left out: {_tally(self._skipped)}.")
        if self._unsaid:
            more = counted(self._unsaid, "more note")
            self.speaker_roles.notify(f"{self.name}: {more}. `confidence convert` shows how it was all read.")


def _tally(kinds: Counter[str]) -> str:
    return listed([counted(number, clipped(kind)) for kind, number in (+kinds).most_common()])
