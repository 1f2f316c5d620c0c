"""The turns of real conversations that two rule sets decide differently, or hear different cues in."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..domain.vocabulary import ASSESSED
from ..messages.transcript import Transcript
from ..runtime.facilitator import Facilitator
from ..runtime.session import replay
from ..support.wording import clipped
from .diff import alike, outcome_data

_QUOTED = 200


def changed_turns(old: Facilitator, new: Facilitator, transcript: Transcript) -> Iterator[dict[str, Any]]:
    """Where the transcript does not say what was delivered, each side is taken to have been followed."""
    both = zip(replay(transcript, old.in_force()), replay(transcript, new.in_force()), strict=True)
    for (turn, then, was), (_, now, decision) in both:
        before, after = (was.behaviour, was.companion), (decision.behaviour, decision.companion)
        cues = sorted(set(was.said) ^ set(decision.said))
        if cues or not alike(before, after):
            values = {fact: (then.state.values[fact], now.state.values[fact]) for fact in ASSESSED}
            yield {
                "conversation_id": decision.conversation_id,
                "turn": decision.turn,
                "text": clipped(turn.answer or turn.question or "", _QUOTED),
                "old": outcome_data(before) | {"reason": was.reason},
                "new": outcome_data(after) | {"reason": decision.reason},
                "reassessed": {fact: {"old": a, "new": b} for fact, (a, b) in values.items() if a != b},
                "cues": {
                    "gained": [cue for cue in cues if cue in decision.said],
                    "lost": [cue for cue in cues if cue in was.said],
                },
                "behaviour_changes": not alike(before, after),
            }
