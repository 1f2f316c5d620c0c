"""A conversation decided under some rules, kept whole so that any turn can be looked into at once."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ..authoring.explain import explain_decision, hindrances
from ..domain.decision import Decision
from ..domain.narrative import Turn
from ..domain.vocabulary import ASSESSED, DIMENSIONS, NOTHING_DELIVERED, UNDETERMINED
from ..errors import InputError
from ..messages.transcript import Transcript
from ..rulebase.engines.state_key import Classifier
from ..rulebase.model import RuleSet
from ..rulebase.state import Previous, Run, plain
from ..rulebase.typed_state import heard_by_turn, read_state, timeline_of, written
from ..runtime.decide import DecisionInput
from ..runtime.facilitator import Facilitator
from ..runtime.session import replay
from ..support.wording import clipped

_SHOWN = 4000  # characters of one message


@dataclass(slots=True)
class _Step:
    turn: Turn
    inputs: DecisionInput
    decision: Decision


class Replay:
    def __init__(self, facilitator: Facilitator, transcript: Transcript):
        self.transcript = transcript
        policy = facilitator.in_force()
        self._rules = policy.rules
        self._steps: list[_Step] = []
        self._items: dict[str, list[tuple[int, str]]] = {}  # each item's wordings, with their turns
        for turn, inputs, decision in replay(transcript, policy):
            self._steps.append(_Step(turn, replace(inputs, state=inputs.state.copy()), decision))
            for item in (*(turn.findings or ()), *(turn.unknowns or ()), *(turn.contradictions or ())):
                between = " against ".join(
                    self._item(id, inputs.turn)["text"] for id in getattr(item, "between", None) or ()
                )
                if text := item.text or between:
                    self._items.setdefault(item.id, []).append((inputs.turn, clipped(text, 300)))

    def _item(self, id: str, turn: int) -> dict[str, Any]:
        at, text = next((each for each in reversed(self._items.get(id, [])) if each[0] <= turn), (None, id))
        return {"turn": at, "text": text}

    def _step(self, turn: int) -> _Step:
        if not 1 <= turn <= len(self._steps):
            raise InputError(f"there is no turn {turn}")
        return self._steps[turn - 1]

    def timeline(self) -> list[dict[str, Any]]:
        """A line for each turn. A value is `doubted` if it is too uncertain for the rules to see."""
        return [
            {
                "question": _cut(step.turn.question),
                "answer": _cut(step.turn.answer),
                "speaker": step.turn.speaker,
                "tool": bool(step.turn.tool),
                "behaviour": step.decision.behaviour,
                "companion": step.decision.companion,
                "basis": step.decision.basis,
                "values": {
                    name: {
                        "value": (reading := getattr(step.decision.assessment, name)).value,
                        "certainty": reading.certainty,
                        "doubted": reading.value != step.inputs.state.values[name],
                    }
                    for name in DIMENSIONS
                },
            }
            for step in self._steps
        ]

    def chain(self, turn: int, why_not: str | None) -> dict[str, Any]:
        """The explanation of a turn, with the words of each item that a signal names."""
        step = self._step(turn)
        explained = explain_decision(step.inputs, step.decision, self._rules, why_not)
        readings = [explained["assessment"][name] for name in DIMENSIONS]
        ids = {
            id for reading in readings for each in reading["signals"].values() for id in each.get("ids", ())
        }
        return explained | {
            "items": {id: self._item(id, turn) for id in ids},
            "obstacles": obstacles(step.inputs, step.decision, self._rules),
            "state": self.state(turn),
        }

    def state(self, turn: int) -> dict[str, Any]:
        """A turn's facts as they would be typed, with only as much of the past as the rules can see."""
        inputs, rules = self._step(turn).inputs, self._rules
        values, classifier = inputs.state.values, Classifier(rules.conditions)
        asked = {each.fact for each in classifier.position if isinstance(each, Previous | Run)}
        pasts = {
            fact: [str(plain(step.inputs.state.values[fact])) for step in self._steps[:turn]]
            for fact in (*ASSESSED, *sorted(asked - ASSESSED.keys()))
        }
        delivered = pasts["delivered"] = [NOTHING_DELIVERED] * turn
        for name, turns in inputs.state.deliveries.items():
            for at in turns:
                delivered[at - 1] = rules.behaviour_names.get(name, NOTHING_DELIVERED)
        facts: dict[str, Any] = {key: value for key, value in values.items() if key != "last_behaviour"}
        for fact in inputs.state.heard:
            pasts[rules.built_in(fact)] = heard_by_turn(inputs.state, fact, turn)
        facts |= {fact: _typed(past) for fact, past in pasts.items()}

        seen = classifier.key
        whole = seen(read_state(facts, rules))
        for fact, past in pasts.items():
            for length in (*range(1, 9), *[2**power for power in range(4, turn.bit_length())]):
                if seen(read_state(shorter := facts | {fact: _typed(past[-length:])}, rules)) == whole:
                    facts = shorter
                    break
        return {
            fact: value for fact, value in facts.items() if value not in (UNDETERMINED, NOTHING_DELIVERED)
        }


def obstacles(inputs: DecisionInput, decision: Decision, rules: RuleSet) -> dict[str, list[str]]:
    """For each behaviour that is not eligible, why."""
    return {
        name: [
            reason["text"]
            for reason in hindrances(name, inputs, decision, rules)
            if reason["kind"] in ("unavailable", "vetoed")
        ]
        for name in rules.behaviours
        if name not in decision.readiness.eligible
    }


def _typed(past: list[str]) -> str:
    return written(timeline_of(past))


def _cut(text: str | None) -> str:
    return f"{text[:_SHOWN]}…" if text and len(text) > _SHOWN else text or ""
