"""Everything that a rule may ask about, at one turn, and the quantities that conditions measure in it."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field

from ..domain.vocabulary import BUILT_IN_PREFIX, UNDETERMINED
from ..support.wording import normalise_name

Measured = str | float
BEFORE_THE_START = ""  # in `last_held`: no run reaches back past this


def within(number: float, least: float | None, most: float | None) -> bool:
    return (least is None or least <= number) and (most is None or number <= most)


def plain(value: Measured) -> Measured:
    """10.0 as 10."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


@dataclass(slots=True)
class State:
    values: dict[str, Measured] = field(default_factory=dict)  # a fact that is absent is undetermined
    previous: dict[str, Measured] = field(default_factory=dict)
    now: int = 0
    last_held: dict[str, dict[str, int]] = field(default_factory=dict)  # by fact and value: the latest turn
    deliveries: dict[str, list[int]] = field(default_factory=dict)  # by folded behaviour: turns, in order
    heard: dict[str, dict[str, list[int]]] = field(default_factory=dict)  # by fact and folded cue: the same

    def copy(self) -> State:
        """One that later turns leave as it is."""
        held = {fact: dict(turns) for fact, turns in self.last_held.items()}
        deliveries = {name: list(turns) for name, turns in self.deliveries.items()}
        heard = {fact: {cue: list(turns) for cue, turns in cues.items()} for fact, cues in self.heard.items()}
        return State(dict(self.values), dict(self.previous), self.now, held, deliveries, heard)


@dataclass(frozen=True, slots=True)
class Value:
    fact: str

    def of(self, state: State) -> Measured:
        return state.values.get(self.fact, UNDETERMINED)


@dataclass(frozen=True, slots=True)
class Previous:
    fact: str

    def of(self, state: State) -> Measured:
        return state.previous.get(self.fact, UNDETERMINED)


@dataclass(frozen=True, slots=True)
class Run:
    """The turns in a row, this one included, for which a fact has had one of `values` or been in bounds."""

    fact: str
    values: frozenset[Measured]
    least: float | None = None
    most: float | None = None
    numeric: bool = False

    def covers(self, value: Measured) -> bool:
        """A number's past is kept as text."""
        try:
            number = float(value) if self.numeric else None
        except ValueError:
            number = None
        if number is None:
            return value in self.values
        return number in self.values if self.values else within(number, self.least, self.most)

    def of(self, state: State) -> Measured:
        value = state.values.get(self.fact, UNDETERMINED)
        if not self.covers(value):
            return UNDETERMINED if value == UNDETERMINED else 0
        held = state.last_held.get(self.fact)
        if not held:
            return 1
        return state.now - max([turn for other, turn in held.items() if not self.covers(other)])


@dataclass(frozen=True, slots=True)
class Count:
    """How often any of `behaviours` was delivered in the last `within` turns, or ever."""

    behaviours: frozenset[str]
    within: int | None
    fact: str = field(default="delivered", init=False)
    folded: tuple[str, ...] = field(init=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "folded", tuple(map(normalise_name, self.behaviours)))

    def of(self, state: State) -> Measured:
        count = 0
        for behaviour in self.folded:
            if turns := state.deliveries.get(behaviour):
                count += len(turns) - (bisect_right(turns, state.now - self.within) if self.within else 0)
        return count


@dataclass(frozen=True, slots=True)
class Heard:
    """On how many of the last `within` turns, or of them all, any of `cues` was heard.

    It serves every fact that has several values at once, so its cues may also be flags.
    """

    fact: str  # as the rules name it
    cues: frozenset[str]
    within: int | None
    built_in: str = field(init=False, compare=False)
    folded: tuple[str, ...] = field(init=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "built_in", self.fact.removeprefix(BUILT_IN_PREFIX))
        object.__setattr__(self, "folded", tuple(sorted(map(normalise_name, self.cues))))

    def of(self, state: State) -> Measured:
        heard = state.heard.get(self.built_in, {})
        if len(self.folded) == 1:  # as nearly always
            own = heard.get(self.folded[0], ())
            return len(own) - (bisect_right(own, state.now - self.within) if self.within else 0)
        found: set[int] = set()
        for cue in self.folded:
            if turns := heard.get(cue):
                found.update(turns[bisect_right(turns, state.now - self.within) if self.within else 0 :])
        return len(found)


Quantity = Value | Previous | Run | Count | Heard
