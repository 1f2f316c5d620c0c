"""Takes one conversation's turns in order and assesses each."""

from __future__ import annotations

from ..domain.assessment import Assessment, Reading
from ..domain.narrative import Turn
from ..domain.text import ReadTurn
from ..domain.thresholds import MEMORY, Thresholds
from ..domain.vocabulary import DIMENSIONS
from . import cross_check, sufficiency
from .dimensions import conversation, evidence, phase, progress, uncertainty, understanding
from .scoring import nothing_known, of_turns
from .tracking.ledger import Changes, Ledger
from .tracking.memory import Memory
from .tracking.movement import movement
from .tracking.observation import observe
from .tracking.window import View

_INFORMATIVE = 0.5  # the advance of a turn that tells as much as a finding would


class Assessor:
    def __init__(self, memory: Memory, ledger: Ledger | None = None):
        self.memory = memory
        self.ledger = ledger or Ledger(memory.record)

    def opening(self) -> Assessment:
        """Before anything has been said, only the phase is known."""
        readings = {dimension: nothing_known(dimension) for dimension in DIMENSIONS}
        scores = readings["phase"].scores | {"orienting": 1.0}
        readings["phase"] = Reading("orienting", 1.0, scores, {"footing": of_turns(0, [])})
        return Assessment(**readings, sufficiency=sufficiency.assess(self.ledger, self.memory))

    def record(self, turn: Turn) -> Changes:
        """Count a turn, and take its items into the narrative."""
        self.memory.turn += 1
        return self.ledger.apply(turn, self.memory.turn)

    def step(self, read: ReadTurn, thresholds: Thresholds) -> tuple[Assessment, list[str]]:
        """The assessment after a turn, and any warnings about the turn."""
        memory, recorded = self.memory, self.record(read.turn)
        changes = movement(recorded)
        memory.has_stated_items = memory.has_stated_items or changes.gain > 0
        now = observe(read, changes, memory)
        memory.informative_turns += now.from_text and now.advance >= _INFORMATIVE and not now.aside
        memory.recent.append(now)
        del memory.recent[:-MEMORY]
        return self.judge(thresholds), recorded.warnings

    def judge(self, thresholds: Thresholds) -> Assessment:
        """The assessment of the latest turn. Of all that is remembered, it changes only `phase`."""
        memory = self.memory
        view = View(
            memory, self.ledger, memory.recent[-1], [seen for seen in memory.recent if not seen.aside]
        )
        assessment = Assessment(
            phase.assess(view, thresholds.phase),
            progress.assess(view, thresholds.progress),
            evidence.assess(view, thresholds.evidence),
            understanding.assess(view, thresholds.understanding),
            uncertainty.assess(view, thresholds.uncertainty),
            conversation.assess(view, thresholds.conversation),
            sufficiency.assess(self.ledger, memory),
        )
        cross_check.apply(assessment, view)
        return assessment
