"""What a reader found in a turn's words. The assessment works from this, and never from the words."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..errors import ConfidenceError
from .narrative import Turn

Terms = frozenset[str]


@dataclass(slots=True)
class TextFeatures:
    """One turn's words, taken by themselves. The `prompt` is what the facilitator said."""

    terms: Terms = frozenset()
    ending: Terms = frozenset()  # the terms of the answer's last statement
    words: int = 0
    questions: int = 0
    cues: frozenset[str] = frozenset()
    topic_shifts: int = 0
    yes_or_no: bool = False  # the answer opens with one
    responsive: float | None = None  # how far it takes up the question, if that can be told
    prompt: Terms = frozenset()
    prompt_frame: Terms = frozenset()  # all its words, where it is short enough to be a template
    prompt_words: int = 0
    prompt_questions: int = 0
    exchange: str = ""  # a fingerprint of question and answer together
    failure: str = ""  # a fingerprint of a tool's error


@dataclass(slots=True)
class ReadTurn:
    """A turn as it leaves the reader."""

    turn: Turn
    text: TextFeatures
    tool: bool  # whether a tool answered, as the host said or as was worked out
    warnings: list[str] = field(default_factory=list)
    outage: ConfidenceError | None = None  # why the reader will fail on every other turn too
