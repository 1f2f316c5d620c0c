"""`run - --json`: each line is answered before the next is read, so any language can embed it."""

from __future__ import annotations

import io
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

from ..errors import InputError
from ..formats import detect, json_lines
from ..formats.grouping import Row
from ..formats.speakers import SpeakerRoles
from ..messages.transcript import Transcript, check_length, turns_in
from ..runtime.policy import Policy
from ..runtime.session import Session
from ..support import encoding
from .output import UNUSABLE, complain, print_json

NAME = "standard input"


def sniff(stream: BinaryIO) -> Iterator[str] | BinaryIO:
    """The lines as they come, if this is JSON Lines. Any other form has to be read to its end first."""
    head = b""
    while not head.strip() and (line := stream.readline()):
        head += line
    first = head.decode("utf-8-sig", "replace").strip()
    if first.startswith("{") and first.endswith("}") and not first.startswith('{"conversations"'):
        return chain(encoding.lines(io.BytesIO(head)), encoding.lines(stream))
    return io.BytesIO(head + stream.read())


def serve(lines: Iterator[str], policy: Policy, speaker_roles: SpeakerRoles) -> int:
    sessions: dict[str, Session] = {}
    status = number = 0
    latest: dict[str, Session] = {}  # of the conversations that came whole, so a batch takes no more memory
    gone: set[str] = set()
    whole = False  # whether lines have been conversations, as in a batch, and not a host's turns
    for record in json_lines.records(lines, NAME):
        if isinstance(record, Transcript):
            whole, number = True, number + 1
            id, session = record.id, Session.of(detect.ready(record, number, speaker_roles))
            for _, _, decision in session.run(record.steps, policy, recorded=True):
                print_json(decision.to_dict())
            print(end="", flush=True)
            gone.update(latest)
            latest = {id: session} if id else {}
            if id:
                sessions.pop(id, None)
            continue
        try:
            if isinstance(record, InputError):
                raise record
            if record.id in latest:
                sessions[record.id] = latest.pop(record.id)
            elif record.id in gone and record.id not in sessions:
                cause = "this conversation came whole, and only the latest that did can be added to"
                raise InputError(cause, ("conversation_id",))
            _answer(record, sessions, policy, speaker_roles)
        except InputError as error:
            status = UNUSABLE
            placed = error.at(NAME, record.line)
            complain(placed)
            # A host that sent a turn is waiting for a line; it must get one.
            if isinstance(record, Row) or not whole:
                print_json(
                    {"error": {"message": error.cause, "field": error.field, "line": placed.line}}, flush=True
                )
    return status


def _answer(row: Row, sessions: dict[str, Session], policy: Policy, speaker_roles: SpeakerRoles) -> None:
    if isinstance(row.step, InputError):
        raise row.step
    piece = detect.ready(Transcript(row.id or None, steps=[row.step]), 1, speaker_roles)
    session = sessions.get(row.id) or sessions.setdefault(row.id, Session.of(piece))
    check_length(session.turn + turns_in(piece.steps))
    for _, _, decision in session.run(piece.steps, policy):
        print_json(decision.to_dict(), flush=True)
