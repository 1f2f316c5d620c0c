"""One conversation's state, and the steps of a turn: read, assess, decide. It takes no lock."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from ..assessment import facts as assessed_facts
from ..assessment import subjects
from ..assessment.assessor import Assessor
from ..assessment.tracking.ledger import Ledger
from ..assessment.tracking.memory import PhaseMemory
from ..domain.assessment import Assessment
from ..domain.decision import Decision
from ..domain.declarations import Tool
from ..domain.narrative import FactValue, Turn, parse_turn
from ..domain.text import ReadTurn, TextFeatures
from ..domain.vocabulary import NOTHING_DELIVERED, UNDETERMINED
from ..language import tool_calls
from ..messages.transcript import Step, Transcript, parse_id
from ..readers import features, pairing, tool_steps
from ..readers.near_misses import near_misses
from ..readers.protocol import Exchange, TurnReader
from ..rulebase.history import History, certain_values, state_of, unusable_facts
from ..rulebase.model import RuleSet
from ..rulebase.state import Measured
from ..support.wording import clipped, normalise_name
from .decide import DecisionInput, decide
from .policy import Policy
from .state import SessionState

UNNAMED = "conversation-1"  # as the first in a file would be


class Decided(NamedTuple):
    """`inputs` shares the session's records, so it is good only until the next turn."""

    turn: Turn
    inputs: DecisionInput
    decision: Decision


class Session:
    def __init__(self, state: SessionState, ledger: Ledger | None = None):
        """Give the `ledger` of the state's record if there is one: building it takes time for every item."""
        self.state = state
        self.assessor = Assessor(state.memory, ledger)
        self.latest: ReadTurn | None = None  # for a shadow arm, which may hear other cues in it

    @classmethod
    def new(
        cls, id: object, goal: str | None = None, facts: Mapping[str, FactValue] | None = None
    ) -> Session:
        session = cls(SessionState(parse_id(id)))
        session.open(goal, facts)
        return session

    @classmethod
    def of(cls, transcript: Transcript) -> Session:
        """As the conversation stands before its first step."""
        return cls.new(transcript.id or UNNAMED, transcript.goal, transcript.facts)

    @property
    def turn(self) -> int:
        return self.state.memory.turn

    def open(self, goal: str | None, facts: Mapping[str, FactValue] | None) -> None:
        if goal is not None or facts is not None:
            opening = parse_turn({"goal": goal, "facts": facts})
            self.assessor.ledger.open(opening.goal, opening.facts)

    def with_phase(self, phase: PhaseMemory) -> Session:
        """For judging the latest turn again. All but the phase is shared, so it must take no turn."""
        state = replace(self.state, memory=replace(self.state.memory, phase=phase))
        return Session(state, self.assessor.ledger)

    def withhold(self) -> None:
        """The last decision's advice was not given, so the next turn does not count it as delivered."""
        self.state.selected = None

    def run(self, steps: Iterable[Step], policy: Policy, *, recorded: bool = False) -> Iterator[Decided]:
        """Decide each turn that checked steps come to. Only `recorded` ones stop at a reader's outage."""
        for read in self.read(steps, policy.reader, policy.rules):
            if recorded and read.outage:
                raise read.outage
            yield self.advance(read, policy)

    def read(
        self, steps: Iterable[Step], reader: TurnReader, rules: RuleSet | None = None
    ) -> Iterator[ReadTurn]:
        """Each turn must be taken, with `advance`, before the next is asked for."""
        memory = self.state.reader
        for step in steps:
            turn = self.turn
            if isinstance(step, Turn):
                exchanges, memory.warnings = [Exchange(turn + 1, step, warnings=memory.warnings)], []
            else:
                exchanges = pairing.pair(step, memory, turn)
            for exchange in exchanges:
                exchange.goal = self.state.memory.record.goal
                exchange.cues = rules.custom_cues if rules else None
                if rules and rules.tools:
                    _note_tool(exchange, rules.tools)
                read = reader.read(exchange, memory)
                read.warnings[:0] = exchange.warnings
                yield read

    def advance(self, read: ReadTurn, policy: Policy) -> Decided:
        assessment, warnings = self.assessor.step(read, policy.rules.thresholds)
        return self._decide(read, assessment, read.warnings + warnings, policy)

    def advance_as_decided(self, turn: Turn, past: Decision, policy: Policy) -> Decided:
        """Take a turn with the cues and the assessment that it once had, whatever they would be today."""
        tool = features.by_tool(turn)
        text = replace(tool_steps.of_result(turn) if tool else TextFeatures(), said=frozenset(past.said))
        read = ReadTurn(turn, text, tool, heard=dict.fromkeys(past.said, ""))
        return self._decide(read, past.assessment, self.assessor.record(turn).warnings, policy)

    def opening(self, policy: Policy) -> Decided:
        """The decision before any turn. It changes nothing."""
        warnings = self.state.reader.warnings + unusable_facts(self.state.memory.record.facts, policy.rules)
        inputs = self.decision_input(self.assessor.opening(), History(), policy.rules, warnings)
        return Decided(Turn(), inputs, decide(inputs, policy.evaluator, policy.strategy))

    def decision_input(
        self, assessment: Assessment, history: History, rules: RuleSet, warnings: list[str]
    ) -> DecisionInput:
        """It records the latest turn in `history`."""
        ledger, turn = self.assessor.ledger, self.turn
        values: dict[str, Any] = certain_values(assessment, rules.min_certainty)
        history.record(values | self._host_facts(rules) if rules.host_facts else values, turn)
        facts = assessed_facts.of(turn, self.state.counters, ledger, rules.tool_names)
        if rules.shadowed:
            facts = {rules.built_in(name): value for name, value in facts.items()}
        return DecisionInput(
            self.state.id,
            turn,
            state_of(history, turn, facts, ledger.record.flags, rules),
            assessment,
            tuple(history.recent),
            warnings,
            lambda kinds: subjects.find(kinds, ledger, turn),
            dict.fromkeys(self.state.counters.said, ""),
        )

    def _decide(self, read: ReadTurn, assessment: Assessment, warnings: list[str], policy: Policy) -> Decided:
        state, rules, turn = self.state, policy.rules, read.turn
        self._note_delivery(turn, rules, warnings)
        state.counters.count(read, _tool_name(turn) if read.tool else None)
        self._note_cues(rules, warnings)
        # A fact is warned of when it is given. Those that open a conversation come with its first turn.
        if given := state.memory.record.facts if self.turn == 1 else turn.facts:
            warnings += unusable_facts(given, rules)
        inputs = self.decision_input(assessment, state.history, rules, warnings)
        inputs.heard |= read.heard
        inputs.near_misses = partial(near_misses, read, rules.custom_cues, policy.reader)
        self.latest = read
        decision = decide(inputs, policy.evaluator, policy.strategy)
        state.selected = decision.behaviour
        return Decided(turn, inputs, decision)

    def _host_facts(self, rules: RuleSet) -> dict[str, Measured]:
        ledger, values = self.assessor.ledger, dict[str, Measured]()
        for name, fact in rules.host_facts.items():
            key = normalise_name(name)
            over = fact.one_turn and self.turn > 1 and key not in self.state.counters.given
            value = None if over else fact.read(ledger.record.facts.get(ledger.fact_names.get(key, "")))
            values[name] = UNDETERMINED if value is None else value
        return values

    def _note_cues(self, rules: RuleSet, warnings: list[str]) -> None:
        for cue in self.state.counters.said:
            if cue in rules.cue_names:
                self.state.history.hear(cue, self.turn)
            else:
                warnings.append(f"The rules do not declare the cue '{clipped(cue)}', so they ignore it.")

    def _note_delivery(self, turn: Turn, rules: RuleSet, warnings: list[str]) -> None:
        state = self.state
        named = turn.delivered
        if named is None:
            # A companion is not counted: it is a manner of delivering the behaviour.
            if state.selected and turn.question and not turn.question.isspace():
                state.history.deliver(state.selected, self.turn)
        elif (key := normalise_name(named)) != NOTHING_DELIVERED:
            if key not in rules.behaviour_names:
                warnings.append(
                    f"The rules do not declare the behaviour '{clipped(named)}', so they ignore it."
                )
            state.history.deliver(rules.behaviour_names.get(key, named), self.turn)


def _tool_name(turn: Turn) -> str:
    return normalise_name(tool_calls.tool_name(turn.question, turn.speaker))


def _note_tool(exchange: Exchange, tools: Mapping[str, Tool]) -> None:
    turn = exchange.turn
    if features.by_tool(turn):
        exchange.tool = tools.get(_tool_name(turn))
        if exchange.tool and exchange.tool.waits and turn.waiting is None:
            exchange.turn = turn.model_copy(update={"waiting": True})


def replay(transcript: Transcript, policy: Policy) -> Iterator[Decided]:
    """Every turn of a checked conversation."""
    return Session.of(transcript).run(transcript.steps, policy, recorded=True)
