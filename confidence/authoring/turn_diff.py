"""The turns of real conversations that two rule sets decide differently, or hear different cues in."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from ..domain.decision import Decision
from ..domain.vocabulary import ASSESSED
from ..messages.transcript import Transcript, turns_in
from ..readers.registry import ReaderSpec, SharedReaders
from ..rulebase.model import RuleSet
from ..rulebase.state import State
from ..runtime.batches import batches, facilitator_of, portable
from ..runtime.facilitator import Facilitator
from ..runtime.session import replay
from ..support.executors import Workers
from ..support.wording import clipped
from .diff import alike, outcome_data

_QUOTED = 200


def changed_turns(old: Facilitator, new: Facilitator, transcript: Transcript) -> Iterator[dict[str, Any]]:
    """Where the transcript does not say what was delivered, each side is taken to have been followed."""
    both = zip(replay(transcript, old.in_force()), replay(transcript, new.in_force()), strict=True)
    for (turn, then, was), (_, now, decision) in both:
        if change := turn_change(then.state, was, now.state, decision, turn.answer or turn.question or ""):
            yield change


def turn_change(
    then: State, was: Decision, now: State, decision: Decision, text: str
) -> dict[str, Any] | None:
    before, after = (was.behaviour, was.companion), (decision.behaviour, decision.companion)
    cues = sorted(set(was.said) ^ set(decision.said))
    if alike(before, after) and not cues:
        return None
    values = {fact: (then.values.get(fact), now.values.get(fact)) for fact in ASSESSED}
    return {
        "conversation_id": decision.conversation_id,
        "turn": decision.turn,
        "text": clipped(text, _QUOTED),
        "old": outcome_data(before) | {"reason": was.reason},
        "new": outcome_data(after) | {"reason": decision.reason},
        "reassessed": {fact: {"old": a, "new": b} for fact, (a, b) in values.items() if a != b},
        "cues": {
            "gained": [cue for cue in cues if cue in decision.said],
            "lost": [cue for cue in cues if cue in was.said],
        },
        "behaviour_changes": not alike(before, after),
    }


class _Comparer:
    def __init__(self, old: str, new: str, reader: ReaderSpec):
        shared = SharedReaders(reader).chosen  # both sides get one reading
        self._old, self._new = (facilitator_of(rules, reader=shared) for rules in (old, new))

    def __call__(self, batch: list[Transcript]) -> list[tuple[int, list[dict[str, Any]]]]:
        return [(turns_in(each.steps), list(changed_turns(self._old, self._new, each))) for each in batch]


def compared(
    old: RuleSet, new: RuleSet, transcripts: Iterable[Transcript], reader: ReaderSpec, workers: Workers
) -> Iterator[tuple[int, list[dict[str, Any]]]]:
    """For each conversation in order, how many turns it has and those that change."""
    for batch in workers.map(partial(_Comparer, portable(old), portable(new), reader), batches(transcripts)):
        yield from batch
