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


def _window(default: int, meaning: str = "The recent turns that are looked at.") -> Any:
    return _setting(default, 2, MEMORY, meaning)


@dataclass(frozen=True)
class Common:
    min_score: float = _setting(0.6, 0.05, 1, "The score that a value needs before it is reported.")
    min_lead: float = _setting(0.05, 0, 1, "How far it must lead a value that says the opposite.")
    text_trust: float = _setting(0.75, 0, 1, "The share of certainty left when items are guessed from text.")


@dataclass(frozen=True)
class Phase(Common):
    min_score: float = _setting(0.35, 0.05, 1, "The score that a value needs before it is reported.")
    window: int = _window(4)
    established: int = _setting(3, 1, 1000, "The findings and answers that end orienting.")
    switch_lead: float = _setting(0.12, 0, 1, "How far a phase must lead the present one to replace it.")
    min_stay: int = _setting(2, 1, 100, "The turns that a phase lasts at least.")


@dataclass(frozen=True)
class Progress(Common):
    window: int = _window(4)
    stalled_turns: int = _setting(3, 1, MEMORY, "The turns running that add nothing before it is stalled.")
    loop_turns: int = _setting(2, 1, MEMORY, "The turns running that repeat earlier ones in a loop.")
    fast_resolution: float = _setting(1.0, 0.1, 100, "The items settled a turn that count as fast.")
    widening: int = _setting(4, 1, 100, "The new areas and unknowns in the window that make a spiral.")


@dataclass(frozen=True)
class Evidence(Common):
    window: int = _window(6, "The recent turns whose guessed findings count. Stated findings always do.")
    min_findings: int = _setting(2, 1, 1000, "The findings needed to judge at all.")
    diverse_sources: int = _setting(2, 1, 100, "The distinct sources that strong evidence needs.")
    firm_share: float = _setting(0.7, 0.1, 1, "The share of firm findings that strong evidence needs.")


@dataclass(frozen=True)
class Understanding(Common):
    window: int = _window(4)
    insights: int = _setting(2, 1, 100, "The connections in the window that show growth.")
    unconnected_facts: int = _setting(4, 1, 100, "The facts without a connection that make it static.")
    confusions: float = _setting(2.0, 0.5, 100, "The setbacks, less clarifications, that make it confused.")


@dataclass(frozen=True)
class Uncertainty(Common):
    window: int = _window(4)
    shift: float = _setting(1.5, 0.25, 100, "The net weight of unknowns opened or closed that is a trend.")
    deep: float = _setting(2.0, 0.25, 100, "The weight of open unknowns that makes an area deeply uncertain.")


@dataclass(frozen=True)
class Conversation(Common):
    window: int = _window(4)
    repetition: float = _setting(0.7, 0.1, 1, "The overlap with one's own earlier words that is repetitive.")
    broad_areas: int = _setting(3, 2, 100, "The areas in one reply that are too broad.")
    narrow_turns: int = _setting(6, 2, MEMORY, "The turns running in a single area that are too narrow.")
    many_questions: int = _setting(3, 2, 100, "The questions in one utterance that overload.")
    long_prompt: int = _setting(180, 20, 100_000, "The words in one utterance that overload.")


@dataclass(frozen=True)
class Thresholds:
    phase: Phase = field(default_factory=Phase)
    progress: Progress = field(default_factory=Progress)
    evidence: Evidence = field(default_factory=Evidence)
    understanding: Understanding = field(default_factory=Understanding)
    uncertainty: Uncertainty = field(default_factory=Uncertainty)
    conversation: Conversation = field(default_factory=Conversation)
