"""`run - --json`: each line is answered before the next is read, so any language can embed it."""

from __future__ import annotations

import io
import pickle
from collections.abc import Iterator
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import IO, BinaryIO

from ..errors import InputError
from ..formats import detect, exports, json_lines
from ..formats.grouping import Row
from ..formats.source import Source
from ..formats.speakers import SpeakerRoles
from ..messages.transcript import Transcript, check_length, turns_in
from ..runtime.policy import Policy
from ..runtime.session import Session
from ..support import encoding
from .output import UNUSABLE, complain, print_json

NAME = "standard input"
_IN_MEMORY_BYTES = 4 * 1024 * 1024


def sniff(stream: BinaryIO) -> Iterator[str] | BinaryIO:
    """The lines as they come, if this is JSON Lines. A log, or any other form, is read to its end."""
    head = b""
    while not head.strip() and (line := stream.readline()):
        head += line
    first = head.decode("utf-8-sig", "replace").strip()
    if first.startswith("{") and first.endswith("}") and not exports.export_of([json_lines.record_on(first)]):
        return chain(encoding.lines(io.BytesIO(head)), encoding.lines(stream))
    return io.BytesIO(head + stream.read())


class _Sessions:
    """One that came whole is seldom added to. It waits in a file, so that a batch takes no more memory."""

    def __init__(self, spool: IO[bytes]):
        self._open: dict[str, Session] = {}
        self._spool = spool
        self._offsets: dict[str, int] = {}

    def put_aside(self, id: str, session: Session) -> None:
        self._open.pop(id, None)
        self._offsets[id] = self._spool.seek(0, io.SEEK_END)
        pickle.dump(session.state, self._spool)

    def get(self, id: str, opening: Transcript) -> Session:
        if id in self._offsets:
            self._spool.seek(self._offsets.pop(id))
            self._open[id] = Session(pickle.load(self._spool))  # only ever what this process wrote
        return self._open.get(id) or self._open.setdefault(id, Session.of(opening))


def serve(lines: Iterator[str], policy: Policy, speaker_roles: SpeakerRoles) -> int:
    source, status = Source(NAME, speaker_roles), 0
    batch = False  # whether lines have been conversations, and not a host's turns
    with SpooledTemporaryFile(_IN_MEMORY_BYTES) as spool:
        sessions = _Sessions(spool)
        for row in json_lines.rows(lines, source):
            try:
                if isinstance(row, InputError):
                    raise row
                batch = batch or isinstance(row.step, Transcript)
                _answer(row, sessions, policy, source)
            except InputError as error:
                status = UNUSABLE
                placed = error.at(NAME, row.line)
                complain(placed)
                # A host that sent a turn is waiting for a line; it must get one.
                if isinstance(row, Row) or not batch:
                    fault = {"message": error.cause, "field": error.field, "line": placed.line}
                    print_json({"error": fault}, flush=True)
    source.finish()
    return status


def _answer(row: Row, sessions: _Sessions, policy: Policy, source: Source) -> None:
    if isinstance(row.step, InputError):
        raise row.step
    whole = isinstance(row.step, Transcript)
    given = (
        row.step
        if isinstance(row.step, Transcript)
        else Transcript(row.id or row.default_id, steps=row.steps())
    )
    piece = detect.ready(given, 1, source)
    session = Session.of(piece) if whole else sessions.get(row.id, piece)
    check_length(session.turn + turns_in(piece.steps))
    for _, _, decision in session.run(piece.steps, policy, recorded=whole):
        print_json(decision.to_dict(), flush=not whole)
    print(end="", flush=True)
    if whole and row.id:
        sessions.put_aside(row.id, session)
