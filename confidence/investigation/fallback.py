"""The model-free reader stands in for a model that is absent or has failed, until it returns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from ..domain.narrative import Contradiction, Finding, Item, Turn, Unknown
from ..graph.narrate import make_turn
from ..messages.model import Message
from ..readers.model.reader import retired
from ..readers.model.record import Evidence
from ..readers.protocol import ITEMS
from ..readers.text import TextReader
from ..runtime.session import Session


def read(session: Session, evidence: Evidence) -> Turn:
    """The turn as its words alone show it."""
    if evidence.tool:
        return _spoken(evidence, inferred=True)
    asked = [Message("assistant", evidence.question)] if evidence.question else []
    messages = [*asked, Message("user", evidence.answer, evidence.speaker or "")]
    turn = next(session.read(messages, TextReader())).turn
    # The reader keeps a question that went unanswered as an unknown. Ours would be quoted back.
    held, question = session.state.memory.record.unknowns, " ".join((evidence.question or "").split())
    theirs = [
        each
        for each in turn.unknowns or ()
        if each.id in held or (each.text and each.text.rstrip("…") not in question)
    ]
    return turn.model_copy(update={"unknowns": theirs})


def retire(session: Session, evidence: Evidence) -> Turn:
    """The turn without guesses. Those still open are closed."""
    closed, held = retired(session.state.reader), session.state.memory.record
    closed["unknowns"] = [each for each in closed["unknowns"] if each["id"] in held.unknowns]  # see `read`
    return _spoken(evidence, **closed)


def guesses(session: Session, evidence: Sequence[Evidence]) -> Turn:
    """What the reader has made of the answers that no model has read."""
    held, read_up_to = session.state.memory.record, sum(each.read for each in evidence)

    def items(kind: type[Item], among: Iterable[Any]) -> list[Item]:
        fresh = [each for each in among if each.inferred and each.turn > read_up_to]
        return [kind(**{name: getattr(each, name) for name in kind.model_fields}) for each in fresh]

    return make_turn(
        findings=items(Finding, held.findings.values()),
        unknowns=items(Unknown, held.unknowns.values()),
        contradictions=items(Contradiction, held.contradictions.values()),
    )


def joined(*turns: Turn) -> Turn:
    """One turn from several. Each item stays a guess or a statement, and a later turn's keys win."""
    keys: dict[str, Any] = {}
    items: dict[str, dict[str, Any]] = {kind: {} for kind in ITEMS}
    for turn in turns:
        keys |= {name: value for name, value in vars(turn).items() if value is not None}
        for kind, found in items.items():
            for item in getattr(turn, kind) or ():
                guessed = bool(turn.inferred) if item.inferred is None else item.inferred
                found[item.id] = item.model_copy(update={"inferred": guessed})
    return make_turn(**keys | {kind: list(found.values()) for kind, found in items.items()})


def _spoken(evidence: Evidence, **keys: Any) -> Turn:
    said = evidence.model_dump(include={"question", "answer", "speaker"})
    return make_turn(**said, tool=evidence.tool or None, **keys)
