"""Rules that load, but probably do not do what their author meant. Each method finds one kind."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

from ....domain.vocabulary import COUNTS, UNDETERMINED
from ....errors import Problem
from ....rulebase.conditions import AnyOf, Condition, Test, branches, in_words, joined, tests
from ....rulebase.loading.loader import EFFECTS
from ....rulebase.model import Behaviour, Rule, RuleSet
from ....rulebase.state import Count, State
from ....support.wording import closest, counted, listed
from ....support.yaml_entries import Entry
from .. import TooHard
from ..axes import DELIVERED
from ..search import Changes, Holds, Search, Selects, as_typed
from ..space import Each, Formula, NoneOf, Some
from ..symbolic_priority import Chooser, speaking

_NAMED = 4  # rules, in one message
_ABANDONED = 3  # questions that prove too hard, after which no more are asked


def gaps(rules: RuleSet) -> dict[str, Condition]:
    """For each veto with a `not`: its condition as it would be if an undetermined fact passed the `not`."""
    vetoes = [rule for rule in rules.rules if rule.forbids and any(map(_has_gap, tests(rule.when)))]
    return {rule.id: _lenient(rule.when) for rule in vetoes}


def _has_gap(test: Test) -> bool:
    always_known = isinstance(test.quantity, Count) or test.quantity.fact in COUNTS
    return test.negated and not always_known and UNDETERMINED not in test.values


def _lenient(condition: Condition) -> Condition:
    if not isinstance(condition, Test):
        return joined(type(condition), map(_lenient, condition.parts))
    unknown = Test(condition.quantity, frozenset([UNDETERMINED]))
    return joined(AnyOf, [condition, unknown]) if _has_gap(condition) else condition


class Linter:
    def __init__(self, chooser: Chooser, lenient: dict[str, Condition]):
        self._chooser, self._space, self._rules = chooser, chooser.space, chooser.space.rules
        self._lenient = lenient
        self._order = {rule.id: index for index, rule in enumerate(self._rules.rules)}
        self._search = Search(self._space, State())
        self._matching: dict[str, Rule] = {}  # the rules that can match
        self._outweighed: set[str] = set()  # those that a heavier one makes redundant, and so never tie
        self._outlines: dict[str, int] = {}
        self._groups: dict[tuple[str, str], list[Rule]] = {}  # by effect and behaviour
        self._spoken: dict[str, dict[str, Condition]] = {}

    def all(self, selected: Iterable[str]) -> Iterator[Problem]:
        """`selected` are behaviours that some state is already known to select."""
        rules, unseen = self._rules.rules, self._rules.behaviours.keys() - set(selected)
        questions: list[tuple[Rule | Behaviour, Callable[[], Iterator[Problem]]]] = []
        for ask in (
            self._never_matches,
            self._voiceless,
            self._redundant,
            self._without_effect,
            self._defeated,
        ):
            questions += [(rule, partial(ask, rule)) for rule in rules]
        questions += [(contest[0], partial(self._tie, *contest)) for contest in self._contests()]
        behaviours = [each for name, each in self._rules.behaviours.items() if name in unseen]
        questions += [(each, partial(self._never_selected, each)) for each in behaviours]
        abandoned = 0
        for subject, question in questions:
            try:
                yield from question()
            except TooHard:
                abandoned += 1
                rest = " Nothing further was analysed." if abandoned == _ABANDONED else ""
                message = f"this depends on too many facts together to be analysed in full.{rest}"
                yield _warning(subject, "too-intricate", message.rstrip("."), "Cases can still test it.")
                if rest:
                    return

    def _find(self, *holding: Formula, failing: Iterable[Formula] = ()) -> Changes | None:
        return self._search.find(Holds(holding, tuple(failing)))

    def _editable(self, *subjects: Rule | Behaviour) -> Rule | Behaviour:
        """The first that is in the author's own files, since that is where a warning can be acted on."""
        return next(filter(self._rules.is_own, subjects), subjects[0])

    def _never_matches(self, rule: Rule) -> Iterator[Problem]:
        if self._find(rule.when) is None:
            help = "All the conditions under `when` must hold together. For either-or, use a list or `any:`."
            message = f"'{rule.id}' can never match: there is no state in which {in_words(rule.when)}"
            yield _warning(rule, "never-matches", message, help)
            return
        self._matching[rule.id] = rule
        self._outlines[rule.id] = self._outline(rule.when)
        self._spoken[rule.id] = speaking(rule.when)
        for effect in _effects(rule):
            self._groups.setdefault(effect, []).append(rule)

    def _outline(self, condition: Condition) -> int:
        """The cases of each axis with which a condition can hold, side by side in one mask.

        One condition can imply another only if its outline lies inside the other's, which is quick to see.
        """
        axes, outline = self._space.layout.axes, 0
        ways = branches(condition)
        for way in ways:
            if len(ways) > 1 and self._find(*way) is None:
                continue
            allowed = {key: (1 << len(axis.cases)) - 1 for key, axis in axes.items() if key != DELIVERED}
            for key, passing in map(self._space.passing, way):
                if key != DELIVERED:
                    allowed[key] &= passing
            box = 0
            for key, cases in allowed.items():
                box = box << len(axes[key].cases) | cases
            outline |= box
        return outline

    def _voiceless(self, rule: Rule) -> Iterator[Problem]:
        if rule.id in self._matching and rule.supports and not self._spoken[rule.id]:
            message = f"the support of '{rule.id}' counts for nothing, as it asks about no dimension"
            help = "Votes are counted by dimension, `not` aside. Add one to `when`, or use `presses`."
            yield _warning(rule, "no-dimension", message, help, self._find(rule.when))

    def _redundant(self, rule: Rule) -> Iterator[Problem]:
        if rule.id not in self._matching or (rule.supports and not self._spoken[rule.id]):
            return
        outline, effects = self._outlines[rule.id], _effects(rule)
        for other in min([self._groups[effect] for effect in effects], key=len):
            if other is rule or outline & ~self._outlines[other.id] or not self._covers(other, rule):
                continue
            # Of two that do just the same, only the later is reported.
            if self._order[other.id] > self._order[rule.id] and self._covers(rule, other):
                continue
            if other.weight > rule.weight:
                self._outweighed.add(rule.id)
            at = self._editable(rule, other)
            message = (
                f"{_cited(rule, at)} is redundant: wherever it matches, {_cited(other, at)} does as much"
            )
            help = f"Give '{rule.id}' more weight, or" if not rule.forbids else f"Change '{rule.id}', or"
            help += f" add `disable: [{rule.id}]`." if not self._rules.is_own(rule) else " remove it."
            yield _warning(at, "redundant", message, help, self._find(rule.when))
            return

    def _covers(self, other: Rule, rule: Rule) -> bool:
        if not _effects(rule) <= _effects(other):
            return False
        if (rule.supports or rule.presses) and other.weight < rule.weight:
            return False
        if rule.companion not in (None, other.companion) and other.weight == rule.weight:
            return False
        own, its = self._spoken[rule.id] if rule.supports else {}, self._spoken[other.id]
        if not own.keys() <= its.keys():
            return False
        pairs = [(rule.when, other.when), *[(when, its[dimension]) for dimension, when in own.items()]]
        return all(self._find(narrow, failing=[wide]) is None for narrow, wide in pairs)

    def _without_effect(self, rule: Rule) -> Iterator[Problem]:
        for name in dict.fromkeys(rule.presses + rule.supports) if rule.id in self._matching else ():
            if self._find(rule.when, self._chooser.eligible[name]) is not None:
                continue
            behaviour = self._rules.behaviours[name]
            does = f"{'presses' if name in rule.presses else 'supports'} {name}, but wherever it matches"
            example = self._find(rule.when, behaviour.availability)
            if example is None:
                phases = listed(behaviour.phases, "or")
                message = f"'{rule.id}' {does}, {name} is unavailable: it needs the phase to be {phases}"
                help = f"Change the phase in this rule, or the `phases` of {name}."
                yield _warning(rule, "always-unavailable", message, help, self._find(rule.when))
                continue
            causes, at = self._obstacles(behaviour, Each((rule.when, behaviour.availability)), rule)
            help = f"Narrow what stands in the way, or take {name} out of '{rule.id}'."
            yield _warning(at, "always-vetoed", f"{_cited(rule, at)} {does}, {causes}", help, example)

    def _obstacles(
        self, behaviour: Behaviour, where: Formula, subject: Rule | Behaviour
    ) -> tuple[str, Rule | Behaviour]:
        """Why a behaviour is inappropriate throughout `where`, and the best place to say so."""
        vetoes = self._chooser.vetoes[behaviour.name]
        reasons: list[tuple[Formula, Rule | str]] = [
            *[(veto.when, veto) for veto in vetoes],
            (NoneOf((behaviour.requires,)), f"its requirement ({in_words(behaviour.requires)}) is not met"),
            (behaviour.cooling, f"its cooldown of {counted(behaviour.cooldown, 'turn')} is running"),
        ]
        needed = next(([each] for each in reasons if self._find(where, failing=[each[0]]) is None), [])
        for each in [] if needed else reasons:
            if (
                len(needed) <= _NAMED
                and self._find(where, each[0], failing=[n[0] for n in needed]) is not None
            ):
                needed.append(each)
        at = self._editable(subject, *[why for _, why in needed if isinstance(why, Rule)])
        words = [f"{_cited(why, at)} forbids it" if isinstance(why, Rule) else why for _, why in needed]
        return listed(words[:_NAMED] + ["something else stops it"] * (len(words) > _NAMED), "or"), at

    def _defeated(self, rule: Rule) -> Iterator[Problem]:
        if rule.id not in self._lenient:
            return
        permitted = Some(tuple([self._chooser.eligible[name] for name in rule.forbids]))
        if (example := self._find(self._lenient[rule.id], permitted)) is not None:
            facts = listed(
                dict.fromkeys(test.quantity.fact for test in filter(_has_gap, tests(rule.when))), "or"
            )
            message = f"'{rule.id}' does not forbid {listed(rule.forbids)} while {facts} is undetermined"
            help = (
                'An undetermined fact does not pass a `not`. For "never, unless", give the behaviour a '
                "`requires`. If this is what you mean, list the values in place of the `not`."
            )
            yield _warning(rule, "undetermined-defeats-veto", message, help, example)

    def _contests(self) -> Iterator[tuple[Rule, str, Formula, list[tuple[Rule, str]], Formula]]:
        """Each rule that presses a behaviour, where heavier ones win, and those ahead by order alone."""
        levels: list[Formula] = []
        for count, (_, alike) in enumerate(groupby(self._chooser.patterns, lambda each: each.weight), 1):
            heavier = Some(tuple(levels))
            rivals: list[tuple[Rule, str]] = []
            ahead: list[Formula] = []
            for name, patterns in groupby(alike, lambda pattern: pattern.behaviour):
                own = list(patterns)
                rules, before = [rule for pattern in own for rule in pattern.rules], Some(tuple(ahead))
                yield from ((rule, name, heavier, rivals, before) for rule in rules if ahead)
                rivals = rivals + [(rule, name) for rule in rules]
                ahead.append(Each((self._chooser.eligible[name], Some(tuple([each.when for each in own])))))
            levels.append(Some(tuple(ahead)))
            # Merged as in a binary counter, so that many weights make neither a long list nor a deep one.
            merges = (count & -count).bit_length() - 1
            levels[-merges - 1 :] = [Some(tuple(levels[-merges - 1 :]))]

    def _tie(
        self, rule: Rule, name: str, heavier: Formula, rivals: list[tuple[Rule, str]], ahead: Formula
    ) -> Iterator[Problem]:
        eligible = self._chooser.eligible
        if (
            rule.id not in self._matching
            or rule.id in self._outweighed
            or self._find(rule.when, eligible[name], ahead, failing=[heavier]) is None
        ):
            return
        for other, winner in rivals:
            if name in other.presses or winner in rule.presses:
                continue  # one rule presses both, so its author left the choice to the order
            both = (rule.when, other.when, eligible[name], eligible[winner])
            if (example := self._find(*both, failing=[heavier])) is not None:
                at = self._editable(rule, other)
                message = (
                    f"{_cited(rule, at)} and {_cited(other, at)} can match together with the same weight, so "
                    f"only the order of the behaviours puts {winner} before {name}"
                )
                yield _warning(at, "tie", message, "Give the one that should win a higher weight.", example)
                return

    def _never_selected(self, behaviour: Behaviour) -> Iterator[Problem]:
        name = behaviour.name
        if self._search.find(Selects(self._chooser, name)) is not None:
            return
        backers = [rule for rule in self._matching.values() if name in rule.presses + rule.supports]
        at, example = self._editable(behaviour, *backers), None
        if self._find(self._chooser.eligible[name]) is None:
            causes, at = self._obstacles(behaviour, behaviour.availability, behaviour)
            cause, help = f"wherever it is available, {causes}", "Narrow what stands in its way."
        elif not backers and not behaviour.stable:
            cause, help = "no rule that can match presses or supports it", "Add a rule that presses it."
            if likely := closest(name, self._rules.behaviours.keys() - {name}):
                help = f"Did you mean '{likely}'? If not, add a rule that presses it."
        else:
            cause = "wherever it is eligible, too few dimensions support it or something else outranks it"
            help = f"`confidence explain --why-not {name}` shows which, for any state."
            example = self._find(self._chooser.eligible[name], Some(tuple([rule.when for rule in backers])))
        yield _warning(at, "never-selected", f"{name} can never be selected: {cause}", help, example)


def _effects(rule: Rule) -> set[tuple[str, str]]:
    return {(effect, name) for effect in EFFECTS for name in getattr(rule, effect)}


def _place(subject: Rule | Behaviour) -> Entry:
    assert subject.place is not None, "only rules that were read from a file are analysed"
    return subject.place


def _cited(rule: Rule, reader: Rule | Behaviour) -> str:
    """A rule's id, and where to find it from the place that is being read."""
    place = _place(rule)
    file = "" if place.source is _place(reader).source else f"{Path(place.source.name).name}, "
    return f"'{rule.id}'" if rule is reader else f"'{rule.id}' ({file}line {place.node.line})"


def _warning(
    subject: Rule | Behaviour, code: str, message: str, help: str, example: Changes | None = None
) -> Problem:
    problem = _place(subject).warning(code, message, help)
    return replace(problem, example=None if example is None else as_typed(example))
