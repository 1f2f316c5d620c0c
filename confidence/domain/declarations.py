"""What a rule file declares for a reader to use: its tools and its cues."""

from __future__ import annotations

from dataclasses import dataclass

SPEAKERS = ("user", "assistant", "tool")


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    waits: bool = False  # polling it is never a loop
    ignore_arguments: tuple[str, ...] = ()  # calls that differ only in these are the same call
    changes_state: bool = False  # after it, the same call may give another result


@dataclass(frozen=True, slots=True)
class Cue:
    """With neither phrases nor examples, it is heard only where a host states it."""

    name: str
    phrases: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    not_examples: tuple[str, ...] = ()
    speaker: str = "user"
