"""The model-backed reader: a plain transcript is read into a graph, and assessed through it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..domain.decision import Decision
from ..domain.narrative import Turn
from ..llm import Provider
from ..messages.transcript import Step, Transcript
from ..readers import pairing
from ..readers.memory import ReaderMemory
from ..readers.protocol import ITEMS
from ..readers.text import TextReader
from ..runtime.facilitator import Facilitator
from .orchestrator import Case

# Every later turn would fail in the same way.
_HOPELESS = ("unreachable", "rejected")


class ModelReader:
    """One conversation. Where the model fails on a turn, the model-free reader stands in, with a warning."""

    def __init__(self, opening: Transcript, facilitator: Facilitator, provider: Provider, *, strict: bool):
        self.case = Case.new(opening.id or "conversation-1", None, facilitator, provider)
        self.case.set_goal(opening.goal)
        self.case.set_facts(opening.facts)
        self._strict = strict  # whether a server that cannot be used is an error
        self._pairing = ReaderMemory()

    def take(self, steps: Iterable[Step]) -> Iterator[tuple[Turn, Decision]]:
        for step in steps:
            if isinstance(step, Turn):
                yield step, self._decide(step, given=True)
            else:
                # The model-free reader pairs each reply with its question or call. Its guesses are not used.
                for exchange in pairing.pair(step, self._pairing, len(self.case.record.evidence)):
                    turn = TextReader().read(exchange, self._pairing).turn
                    yield turn, self._decide(_stated(turn), given=False)

    def _decide(self, turn: Turn, *, given: bool) -> Decision:
        case, answer = self.case, turn.answer or ""
        case.set_goal(turn.goal)
        case.hear(answer, turn.question, turn.speaker, tool=bool(turn.tool))
        error = None
        # A host's own turn is narrative already, unless it is only words.
        if not answer.strip() or (given and any(getattr(turn, kind) for kind in ITEMS)):
            case.record.evidence[-1].read = True
        else:
            error = case.read()
        if error and self._strict and error.code in _HOPELESS:
            raise error
        decision = case.decide(turn)
        if error:
            decision.warnings.append(
                f"The model did not read this turn, so its words alone were used: {error}"
            )
        return decision


def _stated(turn: Turn) -> Turn:
    """Only what the host said itself. The reader marks each of those items as a guess or not."""
    own = {kind: [item for item in getattr(turn, kind) or () if item.inferred is not None] for kind in ITEMS}
    return turn.model_copy(update={**own, "inferred": None})
