"""Carries word of what a file's reader left unread to the decision on that turn."""

from __future__ import annotations

from collections.abc import Iterable

from ..messages.model import Message
from ..messages.transcript import Step, Transcript


def with_warnings(step: Step | None, warnings: Iterable[str]) -> list[Step]:
    """A turn has nowhere to keep them, so they go before it, on a message that ends no turn."""
    if isinstance(step, Message):
        step.warnings += warnings
        return [step]
    carrier = Message("system", warnings=list(warnings))
    return [*([carrier] if carrier.warnings else []), *([step] if step is not None else [])]


def add_warnings(transcript: Transcript, warnings: Iterable[str]) -> Transcript:
    """For its first turn."""
    transcript.steps[:1] = with_warnings(next(iter(transcript.steps), None), warnings)
    return transcript
