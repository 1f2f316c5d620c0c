"""A conversation decided under some rules, kept whole so that any turn can be looked into at once."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..authoring.explain import explain_decision, hindrances
from ..domain.decision import Decision
from ..domain.narrative import Turn
from ..domain.text import TextFeatures
from ..domain.thresholds import MEMORY
from ..domain.vocabulary import ASSESSED, DIMENSIONS, NOTHING_DELIVERED, UNDETERMINED
from ..errors import InputError
from ..language.words import overlap
from ..messages.model import Message
from ..messages.transcript import Transcript, turns_in
from ..readers.text import spoken_in
from ..rulebase.engines.state_key import Classifier
from ..rulebase.model import RuleSet
from ..rulebase.state import Measured, Previous, Run, plain
from ..rulebase.typed_state import heard_by_turn, read_state, timeline_of, written
from ..runtime.decide import DecisionInput, heard_in_order
from ..runtime.policy import Policy
from ..runtime.session import Session
from ..support.wording import clipped
from . import signal_words

_SHOWN = 20_000  # characters of one message


@dataclass(slots=True)
class _Step:
    turn: Turn
    text: TextFeatures
    spoken: dict[str, str]
    inputs: DecisionInput
    decision: Decision


class Replay:
    def __init__(self, policy: Policy, transcript: Transcript):
        self.transcript, self.rules = transcript, policy.rules
        self._steps: list[_Step] = []
        self._items: dict[str, list[tuple[int, str]]] = {}  # each item's wordings, with their turns
        session = Session.of(transcript)
        for read in session.read(transcript.steps, policy.reader, policy.rules):
            if read.outage:
                raise read.outage
            turn, inputs, decision = session.advance(read, policy)
            spoken = spoken_in(read.turn, read.narration, tool=read.tool)
            self._steps.append(
                _Step(turn, read.text, spoken, replace(inputs, state=inputs.state.copy()), decision)
            )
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

    @property
    def turns(self) -> int:
        return len(self._steps)

    def values(self, turn: int) -> Mapping[str, Measured]:
        return self._step(turn).inputs.state.values

    def timeline(self) -> dict[str, Any]:
        """`unanswered` is what the facilitator said after the last turn."""
        *before, after = _facilitator_messages(self.transcript)
        return {"goal": self.transcript.goal, "turns": self._lines(before), "unanswered": after}

    def _lines(self, spoken: list[list[dict[str, str]]]) -> list[dict[str, Any]]:
        """A value is `doubted` if it is too uncertain for the rules to see."""
        return [
            {
                "before": messages + _question(step.turn, messages),
                "answer": _cut(step.turn.answer),
                "speaker": step.turn.speaker or ("tool" if step.turn.tool else "user"),
                "heard": heard_in_order(step.inputs, self.rules),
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
            for step, messages in zip(self._steps, spoken, strict=True)
        ]

    def chain(self, turn: int, why_not: str | None) -> dict[str, Any]:
        """The explanation of a turn, with the words of each item that a signal names."""
        step = self._step(turn)
        explained = explain_decision(step.inputs, step.decision, self.rules, why_not)
        readings = [explained["assessment"][name] for name in DIMENSIONS]
        for reading in readings:
            for name, signal in reading["signals"].items():
                if name == "same_ending" and len(signal["turns"]) == 1:
                    signal["turns"] = [self._ended_alike(turn), turn]
                signal["words"] = signal_words.in_words(name, signal)
        ids = {
            id for reading in readings for each in reading["signals"].values() for id in each.get("ids", ())
        }
        return explained | {
            "items": {id: self._item(id, turn) for id in ids},
            "obstacles": obstacles(step.inputs, step.decision, self.rules),
            "roles": roles(step.decision),
            "spoken": {speaker: _cut(text) for speaker, text in step.spoken.items() if text.strip()},
            "state": self.state(turn),
        }

    def _ended_alike(self, turn: int) -> int:
        """The earlier turn of the same speaker whose last statement is most like this one's."""
        now = self._step(turn)
        earlier = [
            each for each in self._steps[: turn - 1][-MEMORY:] if each.turn.speaker == now.turn.speaker
        ]
        likest = max(
            reversed(earlier), key=lambda each: overlap(now.text.ending, each.text.ending), default=now
        )
        return likest.decision.turn

    def state(self, turn: int) -> dict[str, Any]:
        """A turn's facts as they would be typed, with only as much of the past as the rules can see."""
        inputs, rules = self._step(turn).inputs, self.rules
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


def roles(decision: Decision) -> dict[str, str]:
    """By rule: whether it `decided`, was `blocked`, or is a veto that `blocks` one."""
    readiness = decision.readiness
    found: dict[str, str] = {}
    for pressure in readiness.pressed_for:
        rules = pressure.rules[:1] if pressure.basis == "pattern" else pressure.rules
        if pressure.behaviour == decision.behaviour:
            return found | dict.fromkeys(rules, "decided")
        if pressure.behaviour not in readiness.eligible:
            found |= dict.fromkeys(pressure.rules, "blocked")
            for veto in readiness.inappropriate:
                found |= dict.fromkeys(veto.rules if veto.behaviour == pressure.behaviour else (), "blocks")
    return found


def _facilitator_messages(transcript: Transcript) -> list[list[dict[str, str]]]:
    """Those before each turn, and lastly those after all."""
    groups: list[list[dict[str, str]]] = [[]]
    for step in transcript.steps:
        if isinstance(step, Message) and step.role == "assistant" and step.text.strip():
            groups[-1].append({"speaker": step.name or "assistant", "text": _cut(step.text)})
        groups += [[] for _ in range(turns_in([step]))]
    return groups


def _question(turn: Turn, messages: list[dict[str, str]]) -> list[dict[str, str]]:
    """A call, or a question that came in a turn and not in a message."""
    if not turn.question or (messages and (not turn.tool or messages[-1]["text"] in turn.question)):
        return []
    return [{"speaker": "call" if turn.tool else "facilitator", "text": _cut(turn.question)}]


def _typed(past: list[str]) -> str:
    return written(timeline_of(past))


def _cut(text: str | None) -> str:
    return f"{text[:_SHOWN]}…" if text and len(text) > _SHOWN else text or ""
