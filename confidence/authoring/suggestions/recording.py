"""A conversation that is read and assessed once, and can then be decided under many edits of the rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ...domain.decision import Decision
from ...messages.transcript import Transcript
from ...rulebase.conditions import Condition, supporting_dimensions
from ...rulebase.engines.evaluator import Evaluator
from ...rulebase.history import History
from ...rulebase.state import State
from ...runtime.decide import DecisionInput, decide, typed_input
from ...runtime.policy import Policy
from ...runtime.session import Session
from ...selection.strategy import Strategy
from ...support.wording import normalise_name


@dataclass(frozen=True, slots=True)
class Moment:
    inputs: DecisionInput
    decision: Decision
    text: str = ""  # the reply
    delivered: str | None = None  # before this turn
    followed: bool = False  # what was delivered is taken to be the last advice, whatever that was


class Recording:
    """It holds for edits of rules and behaviours. Cues, facts and thresholds change what is read."""

    def __init__(self, given: State | Transcript, policy: Policy):
        self._strategy: Strategy = policy.strategy
        self._holds: dict[Condition, set[int]] = {}
        self.moments: list[Moment] = []  # the first is before any turn, so a turn's number is its position
        if isinstance(given, State):
            inputs = typed_input(given, policy.rules)
            self.moments.append(Moment(inputs, decide(inputs, policy.evaluator, policy.strategy)))
            return
        session = Session.of(given)
        self.moments.append(Moment(*session.opening(policy)[1:]))
        for turn, inputs, decision in session.run(given.steps, policy, recorded=True):
            state = inputs.state.copy()
            given_now = any(turns[-1] == inputs.turn for turns in state.deliveries.values())
            self.moments.append(
                Moment(
                    replace(inputs, state=state),
                    decision,
                    turn.answer or "",
                    inputs.recent[-1] if given_now else None,
                    turn.delivered is None,
                )
            )

    def where(self, conditions: Iterable[Condition]) -> set[int]:
        """The turns on which any of these holds. An edit of a rule can begin to tell only there."""
        found: set[int] = set()
        for condition in conditions:
            if (turns := self._holds.get(condition)) is None:
                spoken = [supporting_dimensions(condition, each.inputs.state) for each in self.moments]
                turns = self._holds[condition] = {at for at, each in enumerate(spoken) if each is not None}
            found |= turns
        return found

    def decided(self, evaluator: Evaluator, touched: set[int]) -> Iterator[tuple[DecisionInput, Decision]]:
        """Under rules that differ from the recorded ones only on the `touched` turns."""
        history, advised, parted = History(), "", False
        for at, moment in enumerate(self.moments):
            inputs, decision = moment.inputs, moment.decision
            if moment.delivered:
                delivered = advised if moment.followed else moment.delivered
                history.deliver(delivered, at)
                parted = parted or delivered != moment.delivered
            if parted:
                last = evaluator.rules.behaviour_names.get(normalise_name(history.recent[-1]))
                values = {key: value for key, value in inputs.state.values.items() if key != "last_behaviour"}
                state = replace(
                    inputs.state,
                    values=values | ({"last_behaviour": last} if last else {}),
                    deliveries={name: list(turns) for name, turns in history.deliveries.items()},
                )
                inputs = replace(inputs, state=state, recent=tuple(history.recent))
            if parted or at in touched:
                decision = decide(inputs, evaluator, self._strategy)
            advised = decision.behaviour
            yield inputs, decision
