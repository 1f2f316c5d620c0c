"""A conversation as JSON Lines that are read back as the same conversation."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..messages.model import WARNINGS_KEY, Message
from ..messages.to_openai import to_openai
from ..messages.transcript import Step, Transcript


def json_lines_of(transcript: Transcript) -> list[dict[str, Any]]:
    """One record. A host's turns are not messages, so a conversation that mixes them takes a line a step."""
    opening = {"id": transcript.id, "goal": transcript.goal, "facts": transcript.facts}
    opening = {key: value for key, value in opening.items() if value is not None}
    steps = list(_records(transcript.steps))
    messages = ["role" in step for step in steps]
    if all(messages) or not any(messages):
        return [opening | {"messages" if all(messages) else "turns": steps}]
    return [opening | {"messages": []}, *[{"conversation_id": transcript.id} | step for step in steps]]


def _records(steps: list[Step]) -> Iterator[dict[str, Any]]:
    carried: dict[str, Any] = {}
    for step, following in zip(steps, [*steps[1:], None], strict=False):
        if not isinstance(step, Message):
            yield step.model_dump(mode="json", exclude_unset=True) | carried
            carried = {}
        elif _only_warns(step) and following is not None and not isinstance(following, Message):
            carried = {WARNINGS_KEY: step.warnings}
        else:
            yield from to_openai(step)


def _only_warns(message: Message) -> bool:
    return (
        message == Message("system") and bool(message.warnings) and message.tokens is None and not message.at
    )
