"""What the checks share: the search for a state, what earlier checks found, and how a warning is placed."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ....errors import Problem
from ....rulebase.conditions import Condition, in_words
from ....rulebase.loading.loader import EFFECTS
from ....rulebase.model import Behaviour, Rule
from ....rulebase.state import State
from ....support.wording import counted, listed
from ....support.yaml_entries import Entry
from ..search import Changes, Holds, Search, as_typed
from ..space import Formula, NoneOf
from ..symbolic_priority import SymbolicPriority

_NAMED = 4  # rules, in one message


class Context:
    def __init__(self, chooser: SymbolicPriority, lenient: dict[str, Condition]):
        self.chooser, self.space, self.rules = chooser, chooser.space, chooser.space.rules
        self.lenient = lenient
        self.order = {rule.id: index for index, rule in enumerate(self.rules.rules)}
        self.search = Search(self.space, State())
        self.matching: dict[str, Rule] = {}  # the rules that can match
        self.outweighed: set[str] = set()  # those that a heavier one makes redundant, and so never tie
        self.outlines: dict[str, int] = {}
        self.groups: dict[tuple[str, str], list[Rule]] = {}  # by effect and behaviour
        self.spoken: dict[str, dict[str, Condition]] = {}

    def find(self, *holding: Formula, failing: Iterable[Formula] = ()) -> Changes | None:
        return self.search.find(Holds(holding, tuple(failing)))

    def warning(
        self, subject: Rule | Behaviour, code: str, message: str, help: str, example: Changes | None = None
    ) -> Problem:
        problem = _place(subject).warning(code, message, help)
        return replace(problem, example=None if example is None else as_typed(example, self.rules))

    def editable(self, *subjects: Rule | Behaviour) -> Rule | Behaviour:
        """The first that is in the author's own files, since that is where a warning can be acted on."""
        return next(filter(self.rules.is_own, subjects), subjects[0])

    def obstacles(
        self, behaviour: Behaviour, where: Formula, subject: Rule | Behaviour
    ) -> tuple[str, Rule | Behaviour]:
        """Why a behaviour is inappropriate throughout `where`, and the best place to say so."""
        vetoes = self.chooser.vetoes[behaviour.name]
        reasons: list[tuple[Formula, Rule | str]] = [
            *[(veto.when, veto) for veto in vetoes],
            (NoneOf((behaviour.requires,)), f"its requirement ({in_words(behaviour.requires)}) is not met"),
            (behaviour.cooling, f"its cooldown of {counted(behaviour.cooldown, 'turn')} is running"),
        ]
        needed = next(([each] for each in reasons if self.find(where, failing=[each[0]]) is None), [])
        for each in [] if needed else reasons:
            if (
                len(needed) <= _NAMED
                and self.find(where, each[0], failing=[n[0] for n in needed]) is not None
            ):
                needed.append(each)
        at = self.editable(subject, *[why for _, why in needed if isinstance(why, Rule)])
        words = [f"{cited(why, at)} forbids it" if isinstance(why, Rule) else why for _, why in needed]
        return listed(words[:_NAMED] + ["something else stops it"] * (len(words) > _NAMED), "or"), at


def effects_of(rule: Rule) -> set[tuple[str, str]]:
    return {(effect, name) for effect in EFFECTS for name in getattr(rule, effect)}


def _place(subject: Rule | Behaviour) -> Entry:
    assert subject.place is not None, "only rules that were read from a file are analysed"
    return subject.place


def cited(rule: Rule, reader: Rule | Behaviour) -> str:
    """A rule's id, and where to find it from the place that is being read."""
    place = _place(rule)
    file = "" if place.source is _place(reader).source else f"{Path(place.source.name).name}, "
    return f"'{rule.id}'" if rule is reader else f"'{rule.id}' ({file}line {place.node.line})"
