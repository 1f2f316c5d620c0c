"""A rule file once it is resolved: everything that it extends is merged in, and every name is checked."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal, get_args

from ..domain.decision import Action
from ..domain.declarations import Cue, Tool
from ..domain.narrative import Flag
from ..domain.thresholds import Thresholds
from ..domain.vocabulary import (
    ASSESSED,
    BUILT_IN_PREFIX,
    COUNTS,
    CUES,
    NOTHING_DELIVERED,
    OTHER_TOOL,
    UNDETERMINED,
)
from ..errors import Problem
from ..language.cues.custom.hearer import CustomCues
from ..support import bundled, limits
from ..support.wording import listed, normalise_name, parse_boolean
from ..support.yaml_entries import Entry, names
from .conditions import ALWAYS, NEVER, Condition, Test
from .state import Count, Measured, Value

FORMAT = 1
WEIGHT_PLACES = 6  # weights and their sums are rounded to this, so that 0.1 + 0.2 ties with 0.3


@dataclass(frozen=True)
class Fact:
    name: str
    kind: Literal[
        "choice", "boolean", "integer", "number", "several"
    ]  # `several` has any number of its values at once
    values: tuple[str, ...] = ()
    least: int = -limits.LARGEST_NUMBER
    one_turn: bool = False  # it is forgotten after the turn that gives it

    @property
    def numeric(self) -> bool:
        return self.kind in ("integer", "number")

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each value, `undetermined` too, by the forms in which it may be typed."""
        known = names(self.values if self.kind == "several" else (*self.values, UNDETERMINED))
        if self.name == "last_behaviour":
            known[NOTHING_DELIVERED] = UNDETERMINED
        if self.kind == "boolean":
            known |= {"yes": "true", "on": "true", "no": "false", "off": "false"}
        return known

    def read(self, given: object) -> Measured | None:
        """A host's value in this fact's own terms, or None if it is not one of its values."""
        if type(given) is int and self.kind == "integer" and self.least <= given <= limits.LARGEST_NUMBER:
            return given
        if type(given) is str and given in self.spellings:
            return self.spellings[given]
        if self.kind == "number" and given is not None:
            return self._decimal(given)
        if isinstance(given, float) and given.is_integer():
            given = int(given)
        if given is None or not isinstance(given, str | int | float):
            return UNDETERMINED if given is None else None
        if isinstance(given, int) and abs(given) > limits.LARGEST_NUMBER:
            return None
        text = str(given)
        if (value := self.spellings.get(text) or self.spellings.get(normalise_name(text))) is not None:
            return value
        if self.kind == "integer":
            digits = text.strip().removeprefix("-")
            whole = digits.isascii() and digits.isdigit() and len(digits) < 17
            return int(text) if whole and self.least <= int(text) <= limits.LARGEST_NUMBER else None
        # JSON's true is the `yes` of `consent: [yes, no]`.
        answer = parse_boolean(text)
        return next(
            (value for value in self.values if answer is not None and parse_boolean(value) == answer), None
        )

    def _decimal(self, given: object) -> Measured | None:
        if isinstance(given, bool) or not isinstance(given, str | int | float):
            return None
        try:
            number = float(given)
        except (ValueError, OverflowError):
            return self.spellings.get(normalise_name(given)) if isinstance(given, str) else None
        return number if self.least <= number <= limits.LARGEST_NUMBER else None


def owners_of_values(facts: Iterable[Fact]) -> dict[str, str]:
    """Help for a value that is given to the wrong fact, by the value's normalised name."""
    owners: dict[str, list[str]] = {}
    for fact in facts:
        for value in fact.values:
            owners.setdefault(normalise_name(value), []).append(fact.name)
    return {value: f"{value} is a value of {listed(names)}." for value, names in owners.items()}


def built_in_facts(
    behaviours: Iterable[str], own_facts: Iterable[str], tools: Iterable[str], cues: Iterable[str]
) -> dict[str, Fact]:
    """One whose name the author has taken for one of `own_facts` goes by its prefixed name."""
    facts = [
        *[Fact(name, "choice", values) for name, values in ASSESSED.items()],
        *[Fact(name, "integer", least=0) for name in COUNTS],
        Fact("last_behaviour", "choice", tuple(behaviours)),
        Fact("said", "several", tuple(dict.fromkeys([*CUES, *cues]))),
        Fact("items_from", "choice", ("host", "words")),
        Fact("answered_by", "choice", ("user", "tool")),
        Fact("tool", "choice", (*tools, OTHER_TOOL)),
        *[Fact(name, "integer", least=0) for name in ("tool_failures", "tool_calls", "tokens")],
        *[Fact(name, "number", least=0) for name in ("minutes", "idle_minutes")],
        Fact("flag", "several", get_args(Flag)),
    ]
    taken = names(own_facts)
    renamed = [replace(f, name=BUILT_IN_PREFIX + f.name) if f.name in taken else f for f in facts]
    return {fact.name: fact for fact in renamed}


def prefixed(built_in: Iterable[str]) -> dict[str, str]:
    """The names that built-in facts go by, by their prefixed names."""
    return {BUILT_IN_PREFIX + name.removeprefix(BUILT_IN_PREFIX): name for name in built_in}


@dataclass(frozen=True)
class Behaviour:
    name: str
    guidance: str
    say: tuple[str, ...] = ()
    about: tuple[str, ...] = ()
    phases: tuple[str, ...] = ()
    requires: Condition = ALWAYS
    cooldown: int = 0
    stable: bool = False
    min_dimensions: int | None = None
    action: Action = "continue"
    place: Entry | None = field(default=None, compare=False, repr=False)

    @property
    def availability(self) -> Condition:
        return Test(Value("phase"), frozenset(self.phases)) if self.phases else ALWAYS

    @property
    def cooling(self) -> Condition:
        return Test(Count(frozenset([self.name]), self.cooldown), least=1) if self.cooldown else NEVER


@dataclass(frozen=True)
class Rule:
    id: str
    when: Condition
    supports: tuple[str, ...] = ()
    presses: tuple[str, ...] = ()
    forbids: tuple[str, ...] = ()
    companion: str | None = None
    weight: float = 1.0
    because: str = ""
    single_signal: bool = False
    place: Entry | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, eq=False)
class RuleSet:
    name: str
    description: str
    min_dimensions: int
    min_certainty: float
    thresholds: Thresholds
    host_facts: Mapping[str, Fact]
    behaviours: Mapping[str, Behaviour]  # in tie order
    rules: tuple[Rule, ...]
    source: str = ""  # the name by which problems refer to the outermost file
    files: tuple[Path, ...] = ()  # the file itself first, then those that it extends
    warnings: tuple[Problem, ...] = ()  # from reading alone
    replaced: tuple[str, ...] = ()  # the ids of its rules that stand in place of inherited ones
    tools: Mapping[str, Tool] = field(default_factory=dict)  # by normalised name
    cues: Mapping[str, Cue] = field(default_factory=dict)  # likewise
    cue_places: Mapping[str, dict[str, Entry]] = field(
        default_factory=dict
    )  # of each example, and "" its own

    @cached_property
    def facts(self) -> dict[str, Fact]:
        return built_in_facts(
            self.behaviours,
            self.host_facts,
            self.tool_names.values(),
            [cue.name for cue in self.cues.values()],
        ) | dict(self.host_facts)

    @cached_property
    def plain_values(self) -> dict[str, frozenset[str]]:
        """The values that can be taken just as they are typed, by fact."""
        plain = [f for f in self.facts.values() if f.name != "last_behaviour" and f.kind != "several"]
        return {fact.name: frozenset(fact.values) for fact in plain}

    @cached_property
    def fact_names(self) -> dict[str, str]:
        return names(self.facts) | prefixed(self.facts.keys() - self.host_facts.keys())

    @cached_property
    def shadowed(self) -> dict[str, str]:
        """The prefixed names of the built-in facts whose own names the author has taken."""
        renamed = [name for name in self.facts if name.startswith(BUILT_IN_PREFIX)]
        return {name.removeprefix(BUILT_IN_PREFIX): name for name in renamed}

    def built_in(self, fact: str) -> str:
        """The name that a built-in fact goes by here."""
        return self.shadowed.get(fact, fact)

    @cached_property
    def tool_names(self) -> dict[str, str]:
        return {key: tool.name for key, tool in self.tools.items()}

    def has_past(self, fact: str) -> bool:
        """Whether rules may ask about it with `for_turns` and `was`."""
        return fact in ASSESSED or fact in self.host_facts

    @cached_property
    def custom_cues(self) -> CustomCues | None:
        taught = [cue for cue in self.cues.values() if cue.phrases or cue.examples or cue.not_examples]
        return CustomCues(taught) if taught else None

    @cached_property
    def cue_names(self) -> dict[str, str]:
        return self.facts[self.built_in("said")].spellings

    @cached_property
    def behaviour_names(self) -> dict[str, str]:
        return names(self.behaviours)

    @cached_property
    def by_id(self) -> dict[str, Rule]:
        return {rule.id: rule for rule in self.rules}

    @cached_property
    def conditions(self) -> list[Condition]:
        """All that an engine matches: each rule's, then each behaviour's three."""
        own = [(each.availability, each.requires, each.cooling) for each in self.behaviours.values()]
        return [rule.when for rule in self.rules] + [condition for three in own for condition in three]

    def is_own(self, subject: Rule | Behaviour) -> bool:
        """Whether it was written by the author of these rules, and not inherited from a bundled pack."""
        source = subject.place.source.name if subject.place else self.source
        return source == self.source or Path(source).parent != bundled.folder("rules")

    @property
    def title(self) -> str:
        """What to call them in a message."""
        path = Path(self.source or self.name)
        return f"the pack '{path.stem}'" if path.parent == bundled.folder("rules") else path.name

    def needed(self, behaviour: str) -> int:
        """The dimensions that must agree on a behaviour."""
        return self.behaviours[behaviour].min_dimensions or self.min_dimensions
