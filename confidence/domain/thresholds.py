"""The windows and thresholds of the assessment, which a rule file may set under `thresholds`.

Each is declared once here, with its range and meaning; the loader, the schema and the docs' test read them.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

# The turns that a conversation remembers in detail, and so the longest window.
MEMORY = 16


def _setting(default: float, least: float, most: float, meaning: str) -> Any:
    return field(default=default, metadata={"least": least, "most": most, "meaning": meaning})


def _window(default: int, meaning: str = "How many recent turns are looked at.") -> Any:
    return _setting(default, 2, MEMORY, meaning)


@dataclass(frozen=True)
class Common:
    min_score: float = _setting(0.6, 0.05, 1, "The lowest score at which a value is reported.")
    min_lead: float = _setting(0.05, 0, 1, "How far a value's score must be above its opposite's.")
    text_trust: float = _setting(0.75, 0, 1, "Multiplies certainty when items are guessed from text.")


@dataclass(frozen=True)
class Phase(Common):
    min_score: float = _setting(0.35, 0.05, 1, "The lowest score at which a value is reported.")
    window: int = _window(4)
    established: int = _setting(3, 1, 1000, "How many findings and answers it takes to end orienting.")
    switch_lead: float = _setting(0.12, 0, 1, "How far a new phase must outscore the present one.")
    min_stay: int = _setting(2, 1, 100, "The fewest turns that a phase lasts.")


@dataclass(frozen=True)
class Progress(Common):
    window: int = _window(4)
    stalled_turns: int = _setting(3, 1, MEMORY, "How many turns in a row must add nothing to be stalled.")
    loop_turns: int = _setting(2, 1, MEMORY, "How many turns in a row must be repeats to be looping.")
    patience: int = _setting(20, 1, 100_000, "How many unmarked polls with no news count as stalled.")
    fast_resolution: float = _setting(1.0, 0.1, 100, "How many items settled per turn count as fast.")
    widening: int = _setting(4, 1, 100, "How many recent new areas and unknowns count as spiralling.")


@dataclass(frozen=True)
class Evidence(Common):
    window: int = _window(6, "For how many turns a guessed finding counts. Stated findings always do.")
    min_findings: int = _setting(2, 1, 1000, "How many findings are needed to judge the evidence.")
    diverse_sources: int = _setting(2, 1, 100, "How many different sources strong evidence needs.")
    firm_share: float = _setting(0.7, 0.1, 1, "What share of findings must be firm in strong evidence.")


@dataclass(frozen=True)
class Understanding(Common):
    window: int = _window(4)
    insights: int = _setting(2, 1, 100, "How many recent connections between findings count as growing.")
    unconnected_facts: int = _setting(4, 1, 100, "How many unconnected findings count as static.")
    confusions: float = _setting(2.0, 0.5, 100, "How many more setbacks than clarifications mean confused.")


@dataclass(frozen=True)
class Uncertainty(Common):
    window: int = _window(4)
    shift: float = _setting(1.5, 0.25, 100, "How much the weight of open unknowns must change in a trend.")
    deep: float = _setting(2.0, 0.25, 100, "What weight of open unknowns makes an area deeply uncertain.")


@dataclass(frozen=True)
class Conversation(Common):
    window: int = _window(4)
    repetition: float = _setting(0.7, 0.1, 1, "What overlap with a speaker's earlier reply is repetitive.")
    broad_areas: int = _setting(3, 2, 100, "How many areas in one reply count as too broad.")
    narrow_turns: int = _setting(6, 2, MEMORY, "How many turns in a row in one area count as too narrow.")
    many_questions: int = _setting(3, 2, 100, "How many questions from the facilitator at once are too many.")
    long_prompt: int = _setting(180, 20, 100_000, "How many words from the facilitator at once are too many.")


@dataclass(frozen=True)
class Thresholds:
    phase: Phase = field(default_factory=Phase)
    progress: Progress = field(default_factory=Progress)
    evidence: Evidence = field(default_factory=Evidence)
    understanding: Understanding = field(default_factory=Understanding)
    uncertainty: Uncertainty = field(default_factory=Uncertainty)
    conversation: Conversation = field(default_factory=Conversation)
