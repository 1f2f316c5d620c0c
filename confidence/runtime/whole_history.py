"""`Facilitator.decide`: the decision after the last turn of a whole history."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from ..domain.decision import Decision
from ..domain.narrative import FactValue, parse_turn
from ..errors import InputError
from ..messages.transcript import Step, Transcript, parse_transcript, turns_in
from ..rulebase.history import unusable_facts
from ..selection.strategy import Strategy
from .decide import decide
from .policy import Policy
from .session import UNNAMED, Decided, Session

Facts = Mapping[str, FactValue]
_PRIORITY = Strategy("priority")


@dataclass(slots=True)
class Arguments:
    """Those of `decide`, which outrank a conversation's own."""

    id: str | int | None
    goal: str | None
    facts: Facts | None
    facts_now: Facts | None

    def session(self, transcript: Transcript) -> Session:
        id = transcript.id or UNNAMED if self.id is None else self.id
        session = Session.new(id, transcript.goal, transcript.facts)
        session.open(self.goal, self.facts)
        return session

    def for_the_last_turn(self, history: object) -> dict[str, FactValue]:
        own = history.get("facts_now") if isinstance(history, Mapping) else None
        if own is None and self.facts_now is None:
            return {}
        try:
            given = [
                parse_turn({"facts": each}).facts or {} for each in (own, self.facts_now) if each is not None
            ]
        except InputError as error:
            raise InputError(error.cause, ("facts_now", *error.path[1:])) from None
        return {name: value for each in given for name, value in each.items()}


class Run:
    """Takes the steps of one call, up to turn `last`.

    Selections before the last only stand in for what was delivered. So a costly selector is asked for the
    answer alone, and the session's state never depends on it.
    """

    def __init__(self, session: Session, policy: Policy, last: int, facts_now: dict[str, FactValue]):
        self._session, self._policy = session, policy
        self._last, self._facts_now = last, facts_now
        self._standing_in = policy if policy.strategy.replayable else replace(policy, strategy=_PRIORITY)
        self._decided: Decided | None = None
        self.repeatable = True  # whether any call with these steps would come to the same state

    def take(self, steps: Iterable[Step]) -> None:
        session, policy = self._session, self._standing_in
        for read in session.read(steps, policy.reader, policy.rules):
            if self._facts_now and session.turn + 1 == self._last:
                read.turn = read.turn.model_copy(update={"facts": (read.turn.facts or {}) | self._facts_now})
                self.repeatable = False
            self.repeatable &= not read.by_mishap
            self._decided = session.advance(read, policy)

    def decision(self) -> Decision:
        session, policy = self._session, self._policy
        if self._decided is None:
            session.open(None, self._facts_now)
            decision = session.opening(policy).decision
        elif self._standing_in is policy:
            decision = self._decided.decision
        else:
            decision = decide(self._decided.inputs, policy.evaluator, policy.strategy)
        # No earlier decision is seen, so this one has their warnings about facts.
        ignored = unusable_facts(session.state.memory.record.facts, policy.rules)
        decision.warnings = list(dict.fromkeys(decision.warnings + ignored))
        return decision


def decide_afresh(history: object, arguments: Arguments, policy: Policy) -> Decision:
    transcript = parse_transcript(history)
    session = arguments.session(transcript)
    run = Run(session, policy, turns_in(transcript.steps), arguments.for_the_last_turn(history))
    run.take(transcript.steps)
    return run.decision()
