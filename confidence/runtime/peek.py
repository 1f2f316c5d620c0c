"""The decision that a turn would get, worked out on a copy of the conversation."""

from __future__ import annotations

import pickle
from dataclasses import replace

from ..assessment.tracking.ledger import Record
from ..assessment.tracking.memory import Memory
from ..domain.decision import Decision
from ..domain.narrative import Turn
from ..domain.text import ReadTurn
from ..messages.transcript import check_length
from ..readers.protocol import ITEMS
from .policy import Policy
from .session import Session
from .state import SessionState


def peek(session: Session, turn: Turn, policy: Policy) -> tuple[Session, Decision]:
    """The copy as it stands after the turn, and the decision."""
    check_length(session.turn + 1)
    state, ledger = _copy(session.state), session.assessor.ledger
    read = next(Session(state, ledger).read([_with_what_is_held(turn, state)], policy.reader, policy.rules))
    if read.tool and read.turn.answer is None and read.turn.failed is None:
        _foresee(read, state.memory)
    ledger = ledger.copy(items=any(getattr(read.turn, kind) for kind in ITEMS))
    state.memory.record = ledger.record
    twin = Session(state, ledger)
    return twin, twin.advance(read, policy).decision


def _copy(state: SessionState) -> SessionState:
    """It shares the record, which alone grows with the conversation. Pickling is the quickest deep copy."""
    rest = replace(state, memory=replace(state.memory, record=Record()))
    twin: SessionState = pickle.loads(pickle.dumps(rest))
    twin.memory.record = state.memory.record
    return twin


def _with_what_is_held(turn: Turn, state: SessionState) -> Turn:
    """Messages since the last turn have been delivered and paid for, though nobody has answered them."""
    held = state.reader
    tokens = turn.tokens if held.tokens is None else held.tokens + (turn.tokens or 0)
    return turn.model_copy(update={"delivered": turn.delivered or held.behaviour, "tokens": tokens})


def _foresee(read: ReadTurn, memory: Memory) -> None:
    """A call that gave one result twice running, with no advance since, is taken to give it again.

    Any other call may bring something new, so it is no sign of being stuck.
    """
    made = [seen for seen in memory.recent if seen.tool and seen.text.call == read.text.call][-2:]
    same = len(made) == 2 and made[0].text.exchange == made[1].text.exchange
    if same and not any(seen.advance for seen in memory.recent if seen.turn > made[1].turn):
        read.text = replace(made[1].text, said=read.text.said)
    else:
        read.turn = read.turn.model_copy(update={"waiting": True})
