"""How `run` gets from a conversation to its decisions: with the model-free reader, or through a model."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..domain.decision import Decision
from ..domain.narrative import Turn
from ..messages.transcript import Step, Transcript, check_length, turns_in
from ..runtime.facilitator import Facilitator
from ..runtime.session import Session

if TYPE_CHECKING:
    from ..llm import Provider

Decided = Iterator[tuple[Turn, Decision]]
Take = Callable[[list[Step]], Decided]


@dataclass(frozen=True, slots=True)
class Reader:
    facilitator: Facilitator
    provider: Provider | None = None

    @property
    def slow(self) -> bool:
        return self.provider is not None

    def replay(self, transcript: Transcript) -> Decided:
        return self.follow(transcript, strict=True)(transcript.steps)

    def follow(self, opening: Transcript, *, strict: bool = False) -> Take:
        """For a conversation that comes in pieces. Unless `strict`, a model's failure is only a warning."""
        if self.provider:
            return self._through(self.provider, opening, strict=strict)
        session = Session.of(opening)

        def take(steps: list[Step]) -> Decided:
            check_length(session.turn + turns_in(steps))
            for turn, _, decision in session.run(steps, self.facilitator.in_force()):
                yield turn, decision

        return take

    def _through(self, provider: Provider, opening: Transcript, *, strict: bool) -> Take:
        from ..investigation.model_reader import ModelReader  # slow to load, and most runs have no model

        return ModelReader(opening, self.facilitator, provider, strict=strict).take
