"""What the rules need to know of a conversation's past. It does not depend on which rules they are."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ..domain.assessment import Assessment
from ..domain.vocabulary import DIMENSIONS, UNDETERMINED
from ..support import limits
from ..support.wording import clipped, normalise_name, suggest
from .model import RuleSet
from .state import BEFORE_THE_START, Measured, State

_RECENT = 16
_NUMBERS = {"integer": "It takes whole numbers.", "number": "It takes numbers."}


@dataclass(slots=True)
class History:
    """`runtime.state_format` says how it is saved."""

    values: dict[str, Measured] = field(default_factory=dict)
    previous: dict[str, Measured] = field(default_factory=dict)
    last_held: dict[str, dict[str, int]] = field(default_factory=dict)
    deliveries: dict[str, list[int]] = field(default_factory=dict)
    recent: list[str] = field(default_factory=list)  # the latest deliveries, oldest first
    said: dict[str, list[int]] = field(default_factory=dict)  # by folded cue: the turns that had it

    def deliver(self, behaviour: str, turn: int) -> None:
        turns = self.deliveries.setdefault(normalise_name(behaviour), [])
        turns.append(turn)
        del turns[: -limits.DELIVERIES]
        self.recent.append(behaviour)
        del self.recent[:-_RECENT]

    def hear(self, cue: str, turn: int) -> None:
        turns = self.said.setdefault(cue, [])
        turns.append(turn)
        del turns[: -limits.DELIVERIES]

    def record(self, values: dict[str, Measured], turn: int) -> None:
        """`values` has every fact with a past, the undetermined ones too."""
        self.previous, self.values = self.values, values
        for fact, value in values.items():
            held = self.last_held.get(fact)
            if held is None or fact not in self.previous:  # other rules were in force until now
                held = self.last_held[fact] = {BEFORE_THE_START: turn - 1}
            if isinstance(value, str):
                held[value] = turn
                continue
            held[str(value)] = turn
            if len(held) > limits.PAST_NUMBERS + 1:
                oldest = min(held.keys() - {BEFORE_THE_START}, key=held.__getitem__)
                held[BEFORE_THE_START] = held.pop(oldest)


def certain_values(assessment: Assessment, min_certainty: float) -> dict[str, str]:
    """The assessed values as the rules see them."""
    values = {}
    for dimension in DIMENSIONS:
        reading = getattr(assessment, dimension)
        values[dimension] = reading.value if reading.certainty >= min_certainty else UNDETERMINED
    values["sufficiency"] = assessment.sufficiency.value
    return values


def unusable_facts(given: Mapping[str, object], rules: RuleSet) -> list[str]:
    """A warning for each of a host's facts that the rules ignore."""
    warnings = []
    for key, raw in given.items():
        name = key if key in rules.host_facts else rules.fact_names.get(normalise_name(key), "")
        if (fact := rules.host_facts.get(name)) is None:
            if raw is not None:
                warnings.append(f"The rules do not declare the fact '{clipped(key)}', so they ignore it.")
        elif fact.read(raw) is None:
            word = clipped(str(raw))
            help = _NUMBERS.get(fact.kind) or suggest(word, fact.values)
            warnings.append(
                f"The rules do not declare '{word}' as a value of '{name}', so they ignore it. {help}"
            )
    return warnings


def state_of(
    history: History, turn: int, facts: Mapping[str, Measured], flags: Iterable[str], rules: RuleSet
) -> State:
    """It shares the history's records, so it is good only until the next turn."""
    values: dict[str, Measured] = {**history.values, **facts}
    if history.recent:
        last = history.recent[-1]
        known = last if last in rules.behaviours else rules.behaviour_names.get(normalise_name(last))
        values["last_behaviour"] = known or UNDETERMINED
    return State(
        values,
        history.previous,
        turn,
        history.last_held,
        history.deliveries,
        {"said": history.said, "flag": {flag: [turn] for flag in flags} if flags else {}},
    )
