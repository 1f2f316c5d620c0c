"""Conversations and rules in the form in which they are sent to workers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from ..messages.transcript import Transcript
from ..rulebase.export import to_yaml
from ..rulebase.loading.loader import load_text
from ..rulebase.model import RuleSet
from ..selection.strategy import StrategySpec
from .facilitator import Facilitator

_STEPS = 400  # in a batch: enough to be worth the journey to a worker, and few enough to share out evenly


def batches(transcripts: Iterable[Transcript]) -> Iterator[list[Transcript]]:
    batch, steps = [], 0
    for transcript in transcripts:
        batch.append(transcript)
        if (steps := steps + len(transcript.steps)) >= _STEPS:
            yield batch
            batch, steps = [], 0
    if batch:
        yield batch


def portable(rules: RuleSet) -> str:
    """Rules travel as text, since a worker may not have the file, or may find it saved meanwhile."""
    return to_yaml(rules)


def facilitator_of(rules: str, strategy: StrategySpec = "priority", **options: Any) -> Facilitator:
    return Facilitator(load_text(rules), strategy, **options)
