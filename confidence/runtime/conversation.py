"""One conversation in progress."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, ParamSpec, TypeVar

from ..assessment import subjects
from ..assessment.assessor import Assessor
from ..domain.assessment import Assessment
from ..domain.decision import Decision
from ..domain.narrative import Turn, parse_turn
from ..domain.vocabulary import NOTHING_DELIVERED
from ..errors import InputError
from ..messages.model import is_message, parse_message
from ..messages.transcript import Step, check_length, parse_each, turns_in
from ..readers import pairing
from ..rulebase.engines.evaluator import Evaluator
from ..rulebase.history import History, believed, host_facts, state_of
from ..rulebase.model import RuleSet
from ..selection.strategy import Strategy
from ..support.wording import clipped, normalise_name
from . import snapshot
from .decide import DecisionInput, decide

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


async def in_thread(
    call: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
) -> _Result:
    import asyncio  # whoever awaits this has loaded it; nobody else should wait for it

    return await asyncio.to_thread(call, *args, **kwargs)


class Session:
    """The course of a conversation, for this package's own front ends. It takes no lock."""

    def __init__(self, state: snapshot.SessionState):
        self.state = state
        self.assessor = Assessor(state.memory)

    def turns(self, steps: Iterable[Step]) -> Iterator[Turn]:
        """The turns that checked steps come to. Each must be taken before the next is asked for."""
        for step in steps:
            if isinstance(step, Turn):
                yield step
            else:
                yield from pairing.read(step, self.state.reader, self.state.memory.turn)

    def advance(self, turn: Turn, evaluator: Evaluator, strategy: Strategy) -> tuple[DecisionInput, Decision]:
        """Assess and decide a checked turn."""
        state, rules = self.state, evaluator.rules
        assessment, warnings = self.assessor.step(turn, rules.thresholds)
        self._note_delivery(turn, rules, warnings)
        state.history.record(assessment, rules.min_certainty, state.memory.turn)
        inputs = self.decision_input(assessment, state.history, rules, warnings)
        decision = decide(inputs, evaluator, strategy)
        state.selected = decision.behaviour
        return inputs, decision

    def opening(self, evaluator: Evaluator, strategy: Strategy) -> Decision:
        """The decision before any turn. It changes nothing."""
        return decide(self.opening_input(evaluator.rules), evaluator, strategy)

    def opening_input(self, rules: RuleSet) -> DecisionInput:
        assessment = self.assessor.opening()
        return self.decision_input(assessment, History(believed(assessment, rules.min_certainty)), rules, [])

    def _note_delivery(self, turn: Turn, rules: RuleSet, warnings: list[str]) -> None:
        state = self.state
        named = turn.delivered
        if named is None:
            # A companion is not counted: it is a manner of delivering the behaviour.
            if state.selected and turn.question and not turn.question.isspace():
                state.history.deliver(state.selected, state.memory.turn)
        elif (key := normalise_name(named)) != NOTHING_DELIVERED:
            if key not in rules.behaviour_names:
                warnings.append(
                    f"The rules do not declare the behaviour '{clipped(named)}', so they ignore it."
                )
            state.history.deliver(rules.behaviour_names.get(key, named), state.memory.turn)

    def decision_input(
        self, assessment: Assessment, history: History, rules: RuleSet, warnings: list[str]
    ) -> DecisionInput:
        ledger, turn = self.assessor.ledger, self.state.memory.turn
        facts = host_facts(ledger.record.facts, rules, warnings)
        facts["open_unknowns"], facts["contested_areas"] = ledger.open_unknowns, ledger.contested_areas
        return DecisionInput(
            self.state.id,
            turn,
            state_of(history, turn, facts, rules),
            assessment,
            tuple(history.recent),
            warnings,
            lambda kinds: subjects.find(kinds, ledger, turn),
        )


class Conversation:
    """Made by `Facilitator.start` and `Facilitator.resume`. Calls from several threads take turns."""

    def __init__(self, session: Session, in_force: Callable[[], Evaluator], strategy: Strategy):
        self._session = session
        self._in_force = in_force
        self._strategy = strategy
        self._lock = threading.RLock()

    @property
    def id(self) -> str:
        return self._session.state.id

    @property
    def turn(self) -> int:
        """How many turns it has had."""
        return self._session.state.memory.turn

    def step(self, turn: Turn | Mapping[str, Any]) -> Decision:
        """Take one turn and decide. A turn that is refused changes nothing."""
        try:
            checked = parse_turn(turn)
        except InputError:
            if isinstance(turn, Mapping) and is_message(turn):
                raise InputError("this is a chat message, not a turn: pass messages to feed()") from None
            raise
        return self._advance([checked])[0]

    def feed(self, messages: Iterable[Any]) -> list[Decision]:
        """Take new chat messages, and give a decision for each turn that they end.

        A trailing assistant message is held for the next call. If one message is refused, none is taken.
        """
        return self._advance(
            parse_each([messages] if isinstance(messages, Mapping) else messages, parse_message)
        )

    async def astep(self, turn: Turn | Mapping[str, Any]) -> Decision:
        return await in_thread(self.step, turn)

    async def afeed(self, messages: Iterable[Any]) -> list[Decision]:
        return await in_thread(self.feed, messages)

    def to_json(self) -> str:
        """Everything that `Facilitator.resume` needs. The text is opaque, and later versions will read it."""
        with self._lock:
            return snapshot.to_json(self._session.state)

    def _advance(self, steps: Iterable[Step]) -> list[Decision]:
        session = self._session
        with self._lock:
            check_length(self.turn + turns_in(steps))
            return [
                session.advance(turn, self._in_force(), self._strategy)[1] for turn in session.turns(steps)
            ]
