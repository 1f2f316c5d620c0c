"""Replays recorded conversations through every arm, to see where the arms would have parted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ..domain.decision import Decision
from ..domain.narrative import Turn
from ..domain.vocabulary import NOTHING_DELIVERED
from ..messages.transcript import Transcript
from ..readers.registry import SharedReaders
from ..runtime.batches import batches, facilitator_of, portable
from ..runtime.session import Session
from ..support.executors import Workers
from ..support.wording import clipped
from .definition import Definition

CAVEAT = (
    "Replay shows what each arm would have chosen. It cannot show how users would have reacted: every "
    "recorded reply answers what was really said. Only a live experiment can tell which arm helps more."
)
_QUOTED = 200

# An arm's name, resolved rules, strategy, reader and `deliver`.
Recipe = tuple[str, str, Mapping[str, Any], Mapping[str, Any], bool]


@dataclass(slots=True)
class Tally:
    conversations: int = 0
    turns: int = 0
    differing: int = 0
    chosen: Counter[tuple[str, str, str]] = field(
        default_factory=Counter
    )  # arm, the control's choice, its own
    reworded: Counter[str] = field(default_factory=Counter)  # the same behaviour, with other guidance
    warnings: Counter[tuple[str, str]] = field(default_factory=Counter)
    differences: list[dict[str, Any]] = field(default_factory=list)

    def add(self, other: Tally, keep: int) -> None:
        self.conversations += other.conversations
        self.turns += other.turns
        self.differing += other.differing
        self.chosen.update(other.chosen)
        self.reworded.update(other.reworded)
        for key, turns in other.warnings.items():
            if key in self.warnings or len(self.warnings) < 20:
                self.warnings[key] += turns
        self.differences += other.differences[: keep - len(self.differences)]


class _Replayer:
    def __init__(self, recipes: list[Recipe], engine: str | None):
        readers = SharedReaders()  # arms with one reader must not differ by the chance of a model's reply
        self._arms = {
            name: (
                facilitator_of(rules, strategy, engine=engine, reader=readers.get(reader)).in_force(),
                deliver,
            )
            for name, rules, strategy, reader, deliver in recipes
        }

    def __call__(self, transcripts: list[Transcript]) -> Tally:
        tally = Tally(len(transcripts))
        for transcript in transcripts:
            for taken in zip(*[self._replay(arm, transcript) for arm in self._arms], strict=True):
                self._count(
                    tally, taken[0][0], dict(zip(self._arms, [each for _, each in taken], strict=True))
                )
        return tally

    def _replay(self, arm: str, transcript: Transcript) -> Iterator[tuple[Turn, Decision]]:
        (policy, deliver), session = self._arms[arm], Session.of(transcript)
        for turn, _, decision in session.run(transcript.steps, policy):
            if not deliver:
                session.state.selected = decision.companion = None
                decision.behaviour, decision.guidance = NOTHING_DELIVERED, ""
                decision.steps_in, decision.advice, decision.action = False, "", "continue"
                decision.reason = "A holdout is given no advice."
            yield turn, decision

    def _count(self, tally: Tally, turn: Turn, decisions: dict[str, Decision]) -> None:
        control = next(iter(decisions.values()))
        tally.turns += 1
        for arm, decision in decisions.items():
            tally.chosen[arm, control.behaviour, decision.behaviour] += 1
            tally.reworded[arm] += (
                decision.behaviour == control.behaviour and decision.guidance != control.guidance
            )
            for warning in decision.warnings:
                tally.warnings[arm, warning] += 1
        # A holdout differs from every other arm at every turn, which would bury the differences that matter.
        advice = {decision.behaviour for arm, decision in decisions.items() if self._arms[arm][1]}
        if len(advice) > 1:
            tally.differing += 1
            tally.differences.append(
                {
                    "conversation_id": control.conversation_id,
                    "turn": control.turn,
                    "answer": clipped(turn.answer or "", _QUOTED),
                    "arms": {
                        arm: {"behaviour": each.behaviour, "companion": each.companion, "reason": each.reason}
                        for arm, each in decisions.items()
                    },
                }
            )


def replayed(
    definition: Definition, transcripts: Iterable[Transcript], workers: Workers, engine: str | None = None
) -> Iterator[Tally]:
    """A tally for each batch of conversations, in the order of the file."""
    recipes = [
        (arm.name, portable(arm.rules), arm.strategy, arm.reader, arm.deliver) for arm in definition.arms
    ]
    return workers.map(partial(_Replayer, recipes, engine), batches(transcripts))


def summary(definition: Definition, tally: Tally) -> dict[str, Any]:
    arms = []
    for arm in definition.arms:
        own = [
            (control, its, turns)
            for (name, control, its), turns in tally.chosen.most_common()
            if name == arm.name
        ]
        behaviours: Counter[str] = Counter()
        for _, behaviour, turns in own:
            behaviours[behaviour] += turns
        changes = [
            {"control": control, "arm": its, "turns": turns} for control, its, turns in own if control != its
        ]
        agreed = sum([turns for control, its, turns in own if control == its])
        arms.append(
            {
                "name": arm.name,
                "deliver": arm.deliver,
                "agreement": agreed / tally.turns if tally.turns else None,
                "other_guidance": tally.reworded[arm.name],
                "behaviours": dict(behaviours.most_common()),
                "changes": changes,
                "warnings": {
                    text: turns for (name, text), turns in tally.warnings.items() if name == arm.name
                },
            }
        )
    return {
        "format": 1,
        "experiment": definition.name,
        "conversations": tally.conversations,
        "turns": tally.turns,
        "differing_turns": tally.differing,
        "arms": arms,
        "differences": tally.differences,
        "caveat": CAVEAT,
    }
