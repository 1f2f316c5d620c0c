"""What the assessment carries from turn to turn. Apart from the narrative's items, its size is bounded."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from ...domain.text import TextFeatures
from .ledger import Record

Ids = tuple[str, ...]
_FRICTION = 0.4


@dataclass(slots=True)
class Overlap:
    """How a turn's words compare with the remembered ones."""

    novelty: float = 0.0  # the share of terms that no remembered answer had
    echo: float = 0.0  # the overlap with the closest of this speaker's earlier answers
    echo_of: int = 0
    ending_echo: float = 0.0  # how far it ends where one of them ended
    prompt_echo: float = 0.0
    prompt_echo_of: int = 0
    prompt_novelty: float = 0.0  # the share of the facilitator's terms that it had not used
    recitals: int = 0  # how often the facilitator has said this before, unless it only invites more
    uptake: float = 0.0  # how far the facilitator used what the last reply brought
    next_item: bool = False  # an earlier turn's form with a new subject, as in batch work


@dataclass(slots=True)
class ItemChanges:
    """What a turn did to the narrative, by item."""

    facts: Ids = ()  # new findings that stand alone
    insights: Ids = ()  # new connections and conclusions
    syntheses: Ids = ()  # those among them that draw several findings together, or conclude
    firmed: Ids = ()  # known findings that gained support or sources
    setbacks: Ids = ()  # findings weakened or contradicted
    withdrawn: Ids = ()
    opened: Ids = ()  # unknowns
    reopened: Ids = ()
    closed: Ids = ()
    sharpened: Ids = ()  # open unknowns that became better defined
    clashes: Ids = ()  # contradictions opened
    reconciled: Ids = ()
    raised: float = 0.0  # the weight of unknowns that was added
    lowered: float = 0.0
    settled: float = 0.0  # unknowns, contradictions and findings that were settled, by weight
    gain: float = 0.0  # everything that the host stated to be new, by weight
    stated_facts: int = 0
    depth: int = 0
    areas: Ids = ()
    new_areas: Ids = ()


NO_CHANGES = ItemChanges()  # shared, so never changed


class Sense(NamedTuple):
    """What one turn's words show of understanding."""

    chat: bool  # a person's reply, whose items are guessed
    realised: bool
    lost: bool
    crossed: float = 0.0  # how far the two sides misunderstood each other
    built: float = 0.0  # and how far they built on each other
    agreed: bool = False
    rutted: bool = False  # it got nowhere


@dataclass(slots=True)
class TurnRecord:
    """One turn, reduced to what the dimensions look at."""

    turn: int
    text: TextFeatures
    overlap: Overlap
    changes: ItemChanges
    speaker: str = ""
    tool: bool = False
    waiting: bool = False
    from_text: bool = False  # the host does not state the items, so the words must serve
    aside: bool = False  # a courtesy, or waiting that brought nothing: no sign of pace either way
    advance: float = 0.0  # how much it added, from 0 to 1
    recurrence: float = 0.0  # how far it is an earlier turn over again, from 0 to 1
    recurs: int = 0  # which turn that is
    resemblance: float = 0.0  # how like its last few an agent's step is, from 0 to 1
    fruitless: float = 0.0  # how far an agent's step was wasted, from 0 to 1
    setbacks: float = 0.0  # the attempts in a row before this one that ended as it did, by weight
    waited: int = 0  # the patience used up by the unmarked polls or reminders that end with this one
    sense: Sense | None = field(default=None, compare=False)  # worked out once from the rest, and not saved

    @property
    def is_setback(self) -> bool:
        """In chat, something has just gone wrong, which ends any run of good signs."""
        text = self.text
        plain = text.friction >= _FRICTION or "misheard" in text.prompt_signs or "unable" in text.prompt_signs
        return self.from_text and (plain or bool(self.changes.setbacks))

    @property
    def recited(self) -> bool:
        return self.overlap.recitals > 0

    def same_exchange(self, earlier: list[TurnRecord]) -> int:
        """The latest turn with the same question, answer and speaker, or 0."""
        exchange = self.text.exchange
        for other in reversed(earlier):
            if other.text.exchange == exchange and other.speaker == self.speaker and not other.waiting:
                return other.turn
        return 0


@dataclass(slots=True)
class PhaseMemory:
    """All of the memory that depends on thresholds: the phase, and the values of the last turns."""

    value: str = "orienting"
    since: int = 0
    goal: int = 0
    before_goal: float = 0.0  # what had been established when the goal last changed
    recent_values: tuple[tuple[int, tuple[str, ...]], ...] = ()  # turns, each with its dimensions' values


@dataclass(slots=True)
class StepMemory:
    """An agent's steps, from further back than the turns that are remembered in detail."""

    made: dict[str, int] = field(default_factory=dict)  # each step's last turn, by fingerprint, oldest first
    change: int = 0  # the turn on which something was last changed
    new_change: int = 0  # and on which that change had not been made before


@dataclass(slots=True)
class Memory:
    turn: int = 0
    record: Record = field(default_factory=Record)
    recent: list[TurnRecord] = field(default_factory=list)
    steps: StepMemory = field(default_factory=StepMemory)
    has_stated_items: bool = False  # the host has stated items of its own
    informative_turns: int = 0
    phase: PhaseMemory = field(default_factory=PhaseMemory)
    sufficient_under: int = 0  # the goal under which it was last sufficient
