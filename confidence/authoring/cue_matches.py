"""Where cues are heard in a conversation, and where they nearly are."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..messages.transcript import Transcript
from ..readers.near_misses import near_misses
from ..readers.text import spoken_in
from ..rulebase.model import RuleSet
from ..runtime.policy import Policy
from ..runtime.session import Session
from ..support.wording import clipped, normalise_name
from .explain import likeness, not_known

_QUOTED = 500


class Match(NamedTuple):
    conversation_id: str
    turn: int
    cue: str
    heard: bool
    words: str  # those that gave it or came near; empty if the host stated it
    why: str | None  # it was not heard, or which example it was like
    text: str  # the message


def chosen_cues(names: Iterable[str], rules: RuleSet) -> list[str]:
    """Those named, or else all of them with the author's first."""
    known = rules.cue_names
    for name in names:
        if normalise_name(name) not in known:
            raise not_known(name, "cue", known.values(), rules)
    return [known[key] for key in dict.fromkeys([*map(normalise_name, names)] or [*rules.cues, *known])]


def matches_in(transcript: Transcript, policy: Policy, cues: Sequence[str]) -> Iterator[list[Match]]:
    """A list for each turn."""
    session, rules = Session.of(transcript), policy.rules
    for read in session.read(transcript.steps, policy.reader, rules):
        if read.outage:
            raise read.outage
        session.advance(read, policy)
        spoken = spoken_in(read.turn, read.narration, tool=read.tool)
        nearly, found = near_misses(read, rules.custom_cues, policy.reader), []
        for cue in cues:
            key = normalise_name(cue)
            if (heard := key in read.heard) or cue in nearly:
                words, why = (
                    (read.heard[key], likeness(cue, read.heard[key], rules, policy.reader))
                    if heard
                    else (nearly[cue]["words"], nearly[cue]["why"])
                )
                text = (
                    spoken.get(rules.cues[key].speaker if key in rules.cues else "user") or read.turn.answer
                )
                quoted = clipped(words, _QUOTED), why, clipped(text or "", _QUOTED)
                found.append(Match(session.state.id, session.turn, cue, heard, *quoted))
        yield found
