"""The analysis against brute force, on small made-up rule bases.

Brute force shares nothing with it: states are typed out, and the real evaluator and selector decide them.
"""

import random
from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, cycle, product

import pytest
from support import generators

from confidence import Facilitator
from confidence.authoring.analysis import space
from confidence.authoring.analysis.axes import axes, put
from confidence.authoring.analysis.census import Census
from confidence.authoring.analysis.delivery_solver import realise
from confidence.authoring.check import analysed
from confidence.authoring.diff import diff
from confidence.authoring.explain import explain_state
from confidence.domain.vocabulary import ASSESSED
from confidence.rulebase.conditions import supporting_dimensions
from confidence.rulebase.conditions import tests as parts_of
from confidence.rulebase.state import State
from confidence.rulebase.typed_state import read_state, set_deliveries
from confidence.runtime.decide import decide, typed_input

FACT_SETS = [
    ["evidence", "understanding"],
    ["evidence", "tier", "urgent"],
    ["uncertainty", "delivered"],
    ["phase", "spend"],
    ["evidence", "delivered", "last_behaviour"],
    ["sufficiency", "turn", "evidence"],
    ["evidence", "said", "answered_by"],
    ["said", "said", "urgent"],
    ["cost", "tool", "flag"],
]


@cache
def typings(fact):
    """More ways to give a fact than any made-up rule can tell apart."""
    if fact in ASSESSED:
        values = ["undetermined", *ASSESSED[fact]]
        return [list(past) for length in (1, 2, 3) for past in product(values, repeat=length)]
    if fact == "delivered":
        lately = list(product(["none", *generators.BEHAVIOURS], repeat=3))
        earlier = [["ask"] * asked + ["push"] * pushed for asked, pushed in product(range(4), repeat=2)]
        earlier += [[*each, name] for each in earlier[::5] for name in generators.BEHAVIOURS]
        return [[*first, *last] for first in earlier for last in lately]
    if fact == "said":
        lately = list(product(generators.TURNS_OF_CUES, repeat=3))
        earlier = [
            each for n in range(4) for each in combinations_with_replacement(generators.TURNS_OF_CUES[1:], n)
        ]
        earlier += [("asks",) * asked + ("unsure",) * hedged for asked, hedged in product(range(4), repeat=2)]
        return [",".join([*first, *last]) for first in earlier for last in lately]
    if fact == "answered_by":
        return ["undetermined", "user", "tool"]
    if fact == "flag":
        return [[], *[[flag] for flag in generators.FLAGS], generators.FLAGS]
    values = {
        "tier": generators.HOST_FACTS["tier"],
        "urgent": [True, False],
        "spend": range(-1, 6),
        "cost": [-1, 0, 0.25, 0.5, 0.75, 1, 2],
        "tool": [*generators.TOOLS, "other"],
    }.get(fact, range(6))
    values = ["undetermined", *values]
    return [*values, *map(list, product(values, repeat=2))] if fact in generators.HOST_FACTS else values


def decided(facilitator, state):
    evaluator, strategy = facilitator.in_force().evaluator, facilitator.in_force().strategy
    return decide(typed_input(state, evaluator.rules), evaluator, strategy)


class BruteForce:
    def __init__(self, seed, size=7):
        self.rng = rng = random.Random(seed)
        self.facts = FACT_SETS[seed % len(FACT_SETS)]
        self.data = generators.rule_file(rng, size, self.facts)
        self.rules = generators.loaded(self.data)
        self.facilitator = Facilitator(self.rules, engine="builtin")
        names = [fact for fact in dict.fromkeys([*self.facts, "delivered"]) if fact != "last_behaviour"]
        self.given = [dict(zip(names, each, strict=True)) for each in product(*map(self.unlike, names))]
        self.states = [read_state(given, self.rules) for given in self.given]
        self.decisions = [decided(self.facilitator, state) for state in self.states]

    def unlike(self, fact):
        asked = [test for condition in self.rules.conditions for test in parts_of(condition)]
        found = {}
        for typed in typings(fact):
            state = read_state({fact: typed}, self.rules)
            answers = [test.accepts(test.quantity.of(state)) for test in asked]
            found.setdefault(tuple(answers), typed)
        return list(found.values())

    def matching(self, rule):
        return [
            at for at, state in enumerate(self.states) if supporting_dimensions(rule.when, state) is not None
        ]


@pytest.fixture(params=range(54))
def brute(request, monkeypatch):
    if request.param % 4 == 3:  # so that little is laid out, and the search has to do the work
        monkeypatch.setattr(space, "_BITS", 40)
    return BruteForce(request.param)


def subject(problem):
    return problem.message.partition("'")[2].partition("'")[0]


@pytest.mark.soak
def test_warnings_are_those_that_brute_force_finds(brute):
    problems = analysed(brute.rules).problems
    found = {code: [p for p in problems if p.code == code] for code in {p.code for p in problems}}
    rules, matching = brute.rules.rules, {rule.id: brute.matching(rule) for rule in brute.rules.rules}
    assert "too-intricate" not in found
    assert set(map(subject, found.get("never-matches", []))) == {id for id in matching if not matching[id]}
    assert {p.message.split()[0] for p in found.get("never-selected", [])} == set(generators.BEHAVIOURS) - {
        decision.behaviour for decision in brute.decisions
    }
    stopped = found.get("always-vetoed", []) + found.get("always-unavailable", [])
    assert {(subject(p), p.message.split()[2].rstrip(",")) for p in stopped} == {
        (rule.id, name)
        for rule in rules
        for name in rule.presses + rule.supports
        if matching[rule.id]
        and not any(name in brute.decisions[at].readiness.eligible for at in matching[rule.id])
    }
    tied = False
    for decision in brute.decisions:
        live = [p for p in decision.readiness.pressed_for if p.basis == "pattern"]
        live = [p for p in live if p.behaviour in decision.readiness.eligible]
        top = [
            (brute.rules.by_id[id], p.behaviour)
            for p in live
            for id in p.rules
            if brute.rules.by_id[id].weight == live[0].strength
        ]
        tied |= any(
            a not in second.presses and b not in first.presses
            for (first, a), (second, b) in product(top, top)
        )
    assert tied == ("tie" in found)

    for problem in found.get("redundant", []):
        fewer = brute.data | {
            "rules": [rule for rule in brute.data["rules"] if rule["id"] != subject(problem)]
        }
        facilitator = Facilitator(generators.loaded(fewer), engine="builtin")
        for state, decision in zip(brute.states, brute.decisions, strict=True):
            after = decided(facilitator, state)
            assert (after.behaviour, after.companion) == (decision.behaviour, decision.companion)
    for problem in problems:
        if problem.example is not None and problem.code != "never-selected":
            matches = supporting_dimensions(
                brute.rules.by_id[subject(problem)].when, read_state(problem.example, brute.rules)
            )
            assert (matches is None) == (problem.code == "undetermined-defeats-veto")

    for origin in brute.rng.sample(brute.given, min(2, len(brute.given))):
        for name in generators.BEHAVIOURS:
            check_smallest_change(brute, origin, name)


def check_smallest_change(brute, origin, name):
    why_not = explain_state(brute.facilitator, origin, name)["why_not"]
    distances = [
        sum([given[fact] != origin[fact] for fact in origin])
        for given, decision in zip(brute.given, brute.decisions, strict=True)
        if decision.behaviour == name
    ]
    if why_not["verdict"] == "selected":
        assert min(distances) == 0
    elif (change := why_not["smallest_change"]["facts"]) is None:
        assert not distances
    else:
        # Each cue is a fact to the search, though all are typed as one.
        assert (
            len(change) >= min(distances) > 0
            if {"said", "flag"} & origin.keys()
            else len(change) == min(distances) > 0
        )
        assert explain_state(brute.facilitator, origin | change)["behaviour"] == name


@pytest.mark.parametrize("seed", range(24))
def test_a_copy_of_a_rule_is_always_found_redundant(seed):
    rng = random.Random(seed)
    data = generators.rule_file(rng, 6, FACT_SETS[seed % len(FACT_SETS)])
    original = rng.choice(data["rules"])
    data["rules"].append(
        original | {"id": "copy", "when": {"all": [original["when"], {"progress": "steady"}]}}
    )
    if "supports" in original:  # the copy's vote for progress would be a new one
        data["rules"][-1]["when"] = {"all": [original["when"], {"not": {"progress": "steady"}}]}
    codes = {p.code for p in analysed(generators.loaded(data)).problems if subject(p) == "copy"}
    assert codes & {"redundant", "never-matches", "no-dimension"}


@pytest.mark.parametrize("seed", range(18))
@pytest.mark.soak
def test_shares_and_differences_are_counted_exactly(seed, monkeypatch):
    if seed % 2:  # as if the first layout were too much work, so that the axes are laid out again
        answers = cycle([True, False])
        monkeypatch.setattr(Census, "_too_much", lambda self: next(answers))
    rng, facts = random.Random(seed), FACT_SETS[seed % len(FACT_SETS)]
    data = generators.rule_file(rng, 8, facts)
    old, new = (
        generators.loaded(data),
        generators.loaded(generators.rule_file(rng, 3, facts) | {"rules": data["rules"][2:]}),
    )
    facilitators = [Facilitator(rules, engine="builtin") for rules in (old, new)]

    def count(rule_sets, facilitators):
        every = axes(rule_sets)
        asked = [axis for axis in every if axis.name in facts or axis.name not in ASSESSED]
        counts = Counter()
        for cases in product(*[axis.cases for axis in asked]):
            outcomes = []
            for rules, facilitator in zip(rule_sets, facilitators, strict=True):
                state = State()
                for axis, case in zip(asked, cases, strict=True):
                    put(state, axis.name, case, rules)
                decision = decided(facilitator, state)
                outcomes.append((decision.behaviour, decision.companion))
            counts[tuple(outcomes)] += 1
        return {outcomes: n / counts.total() for outcomes, n in counts.items()}

    difference = diff(old, new)
    assert not difference.sampled
    assert {(s.old, s.new): s.states / difference.states for s in difference.shifts} == pytest.approx(
        {pair: share for pair, share in count([old, new], facilitators).items() if pair[0] != pair[1]}
    )
    for change in difference.to_dict()["changes"]:
        for side, facilitator in zip(("old", "new"), facilitators, strict=True):
            assert explain_state(facilitator, change["example"])["behaviour"] == change[side]["behaviour"]

    survey, shares = Census([old]), Counter()
    for part in survey.parts():
        for outcome, states in part.selections[0].items():
            shares[(outcome,)] += states.bit_count() * part.times / survey.states
    assert shares == pytest.approx(count([old], facilitators[:1]))


@pytest.mark.parametrize("seed", range(6))
def test_the_smallest_change_works_on_large_rule_bases(seed):
    rng = random.Random(seed)
    facilitator = Facilitator(generators.loaded(generators.rule_file(rng, 40)), engine="builtin")
    state = generators.state(rng)
    changes = {}
    for name in generators.BEHAVIOURS:
        if change := (explain_state(facilitator, state, name)["why_not"]["smallest_change"] or {}).get(
            "facts"
        ):
            changes[name] = explain_state(facilitator, state | change)["behaviour"]
    assert changes
    assert list(changes) == list(changes.values())


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.soak
def test_a_history_is_found_exactly_where_one_exists(seed):
    rng = random.Random(seed)
    rules = generators.loaded(generators.rule_file(rng, 5, ["delivered", "delivered", "last_behaviour"]))
    asked = list(dict.fromkeys(test for rule in rules.rules for test in parts_of(rule.when)))[:5]

    def answers(state):
        return tuple([test.accepts(test.quantity.of(state)) for test in asked])

    possible = {answers(read_state({"delivered": typed}, rules)) for typed in typings("delivered")}
    for wanted in product([True, False], repeat=len(asked)):
        history = realise(dict(zip(asked, wanted, strict=True)), rules.behaviours)
        if history is None:
            assert wanted not in possible
        else:
            set_deliveries(state := State(), history)
            assert answers(state) == wanted
