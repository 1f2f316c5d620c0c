"""Tries edits against the cases, and ranks those that work.

Edits are first tried on recordings, which is quick. One that is to be offered is then written into the text,
loaded, and put through every case as `confidence test` would. No clock is read, so the numbering is stable.
"""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import unified_diff
from functools import cached_property
from itertools import accumulate, groupby, islice
from typing import Any

from ...domain.vocabulary import ASSESSED, UNDETERMINED
from ...errors import ConfidenceError
from ...messages.transcript import Transcript, turns_in
from ...readers.protocol import TurnReader
from ...rulebase.conditions import ALWAYS
from ...rulebase.engines.evaluator import Evaluator
from ...rulebase.model import RuleSet
from ...rulebase.state import State, Value
from ...rulebase.typed_state import read_state
from ...runtime.policy import Policy
from ...selection.strategy import Strategy
from ...support.wording import listed
from ..editing import RuleFile
from ..testing import runner
from ..testing.loader import Case, Expectation
from ..turn_diff import turn_change
from .edits import Edit, Example
from .moves import Moves
from .recording import Moment, Recording

OFFERED = 5
_OF_A_SORT = 2  # of those offered, so that they are not all variants of one idea
_DEEPEST = 4  # edits in one suggestion
_BEAM = 2  # unfinished suggestions that are built on
_RIVALS = 5  # of one rank, whose side effects are worked out: those that match least often
_SAMPLED_STATES = 120
_RANKING_TURNS = 200  # real turns on which rivals are compared; those that are offered are tried on all
_KNOWN = 0.5  # the chance that a fact is determined, or a cue heard, in a sampled state


@dataclass(slots=True)
class Suggestion:
    edits: tuple[Edit, ...]
    file: RuleFile
    diff: str
    changes: list[dict[str, Any]]  # the real turns, as `diff --conversations` gives them
    states: float  # the share of sampled states that change
    overrules: list[str]  # the inherited pack's cases that it breaks

    @property
    def memorises(self) -> bool:
        return any(edit.memorises for edit in self.edits)

    def cautions(self) -> Iterator[str]:
        if self.memorises:
            yield "This merely memorises the case's state, and will seldom match another."
        if self.overrules:
            yield f"It goes against the pack's own {listed([repr(name) for name in self.overrules])}."
        for reason in dict.fromkeys(filter(None, [edit.reason_in_doubt for edit in self.edits])):
            yield f'Check that the reason it gives is still true: "{reason}"'

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.edits[-1].kind,
            "words": " ".join(edit.words for edit in self.edits),
            "cautions": list(self.cautions()),
            "memorises": self.memorises,
            "conditions": sum([edit.conditions for edit in self.edits]),
            "diff": self.diff,
            "changed": len(self.changes),
            "changes": self.changes,
            "share_of_states": round(self.states, 3),
            "overrules": self.overrules,
        }


@dataclass(slots=True)
class Outcome:
    suggestions: list[Suggestion]
    conflicts: list[str] = field(default_factory=list)  # the cases that stand in the way, if there is none
    why_none: str | None = None


class _Trial:
    """The rules with some edits made."""

    def __init__(self, base: RuleSet, edits: tuple[Edit, ...]):
        self.edits, self.rules = edits, base
        self._touches = [condition for edit in edits for condition in edit.touches(base)]
        for edit in edits:
            self.rules = edit.tried_on(self.rules)

    @cached_property
    def evaluator(self) -> Evaluator:
        evaluator = Evaluator(self.rules, "builtin")  # the other engine is slower to set up
        evaluator.revision = ""  # nobody sees it, and it takes longer than the trial
        return evaluator

    @property
    def teaches(self) -> bool:
        return any(isinstance(edit.result, Example) for edit in self.edits)

    @property
    def rank(self) -> tuple[bool, bool, int, int]:
        edits = self.edits
        memorises, adds = any(e.memorises for e in edits), any(e.adds for e in edits)
        return memorises, adds, sum([edit.conditions for edit in edits]), len(edits)

    def moments(self, recording: Recording) -> list[Moment] | None:
        """None if they are as recorded."""
        if not (touched := recording.where(self._touches)):
            return None
        both = zip(recording.moments, recording.decided(self.evaluator, touched), strict=True)
        return [Moment(inputs, decision, was.text) for was, (inputs, decision) in both]

    def unmet(self, case: Case, moments: Sequence[Moment]) -> list[Expectation]:
        return [
            each
            for each in case.expectations
            if not runner.is_met(each, moments[each.turn].inputs, moments[each.turn].decision, self.rules)
        ]


class Suggester:
    """`cases` must not be broken. A pack's `inherited` ones are, but only where nothing else works."""

    def __init__(
        self,
        file: RuleFile,
        cases: Sequence[Case],
        inherited: Sequence[Case],
        conversations: Sequence[Transcript],
        reader: TurnReader,
    ):
        self._file, self._rules, self._cases = file, file.rules, [*cases, *inherited]
        self._own, self._conversations, self._reader = len(cases), conversations, reader
        self._unedited = _Trial(file.rules, ())
        evaluator = self._unedited.evaluator
        self._policy = Policy(evaluator, Strategy("priority"), reader)
        self._recorded = [Recording(c.given, Policy(evaluator, c.strategy, c.reader)) for c in self._cases]
        self._passing = [
            at
            for at, case in enumerate(self._cases)
            if not self._unedited.unmet(case, self._recorded[at].moments)
        ]
        self.failing = [at for at in range(len(cases)) if at not in self._passing]
        self.turns = sum([turns_in(each.steps) for each in conversations])

    @cached_property
    def _real(self) -> list[Recording]:
        return [Recording(transcript, self._policy) for transcript in self._conversations]

    def _expected_of(self, positions: Iterable[int]) -> list[State]:
        """The states of which these cases expect something."""
        return [
            self._recorded[at].moments[each.turn].inputs.state
            for at in positions
            for each in self._cases[at].expectations
        ]

    @cached_property
    def _settled(self) -> list[State]:
        return self._expected_of([at for at in self._passing if at < self._own])

    @cached_property
    def _states(self) -> list[Recording]:
        rng, facts = random.Random(0), self._rules.facts
        valued = [facts[name] for name in (*ASSESSED, *self._rules.host_facts) if facts[name].values]
        states: list[dict[str, Any]] = [
            {each.name: rng.choice(each.values) if rng.random() < _KNOWN else UNDETERMINED for each in valued}
            for _ in range(_SAMPLED_STATES)
        ]
        in_cases = self._expected_of(range(self._own))
        for name in [name for name, fact in self._rules.host_facts.items() if fact.numeric]:
            given = [value for state in in_cases if not isinstance(value := Value(name).of(state), str)]
            for state in states if given else ():
                if rng.random() < _KNOWN:  # up to twice what a case has, so as to lie on both sides of it
                    state[name] = facts[name].read(round(rng.choice(given) * rng.uniform(0, 2)))
        for state in states:
            if rng.random() < _KNOWN:
                state[self._rules.built_in("said")] = [rng.choice(facts[self._rules.built_in("said")].values)]
        return [Recording(read_state(state, self._rules), self._policy) for state in states]

    def mend(self, at: int) -> Outcome:
        """For the case at a position."""
        mending = sorted(self._mending(at), key=lambda trial: trial.rank)
        own = [each for each in self._passing if each < self._own]
        for guarded in dict.fromkeys([tuple(self._passing), tuple(own)]):
            if suggestions := self._best(at, mending, guarded):
                return Outcome(suggestions)
        working = [t for t in mending if not t.teaches and not list(self._broken(t, [at]))]
        broken = [self._broken(trial, own) for trial in working]
        fewest = min(filter(None, map(list, broken)), key=len, default=[])
        if conflicts := [self._cases[each].name for each in fewest]:
            names = listed([f"'{name}'" for name in conflicts])
            return Outcome(
                [], conflicts, f"It conflicts with {names}: no edit was found that satisfies them all."
            )
        return Outcome([], [], self._why_none(at))

    def _why_none(self, at: int) -> str:
        moments = self._recorded[at].moments
        unmet = self._unedited.unmet(self._cases[at], moments)
        if assessed := [each.key for each in unmet if each.key in ASSESSED]:
            return f"No rule can change what {assessed[0]} is assessed to be. Its thresholds may."
        for expected in unmet:
            readiness = moments[expected.turn].decision.readiness
            for name in expected.values if expected.key == "behaviour" and not expected.negated else ():
                if any(veto.behaviour == name and veto.unmet_requirement for veto in readiness.inappropriate):
                    return f"What {name} requires does not hold here, and that is left to you."
        return "No small edit makes it pass."

    def _mending(self, at: int) -> Iterator[_Trial]:
        """Those that make the case pass, whatever they do to others.

        Examples, and new rules that could finish the job, are many or costly, so are taken on trust for now.
        """
        case, recording, taken = self._cases[at], self._recorded[at], self._file.taken_ids()
        unfinished, seen = [self._unedited], set()
        for _ in range(_DEEPEST):
            hopeful = []
            for base in unfinished:
                moments = base.moments(recording) or recording.moments
                before = base.unmet(case, moments)
                expected = min(before, key=lambda each: each.turn)
                for edit in Moves(base.rules, taken, moments[expected.turn], expected, self._settled).all():
                    if (key := (*[each.result for each in base.edits], edit.result)) in seen:
                        continue
                    seen.add(key)
                    trial = _Trial(self._rules, (*base.edits, edit))
                    if not _has_a_fallback(trial.rules):
                        continue
                    on_trust = trial.teaches or (edit.adds_a_rule and len(before) == 1)
                    if on_trust or not (
                        left := trial.unmet(case, trial.moments(recording) or recording.moments)
                    ):
                        yield trial
                    elif edit.unblocks or (expected not in left and len(left) < len(before)):
                        hopeful.append(trial)
            unfinished = sorted(hopeful, key=lambda t: (len(list(self._broken(t, self._passing))), t.rank))[
                :_BEAM
            ]

    def _broken(self, trial: _Trial, guarded: Iterable[int]) -> Iterator[int]:
        for at in guarded:
            if (moments := trial.moments(self._recorded[at])) and trial.unmet(self._cases[at], moments):
                yield at

    def _best(self, at: int, ranked: list[_Trial], guarded: Sequence[int]) -> list[Suggestion]:
        found: list[Suggestion] = []
        for (memorises, adds, *_), alike_in_rank in groupby(ranked, key=lambda trial: trial.rank):
            # Changes to what exists leave room for new rules, which are often the narrower.
            room = (OFFERED if adds else OFFERED - _OF_A_SORT) - len(found)
            if room <= 0 or (memorises and found and found[-1].memorises):
                continue
            rivals, offered = list(alike_in_rank), list[Suggestion]()
            examples = [trial for trial in rivals if trial.teaches]  # their effects show only when confirmed
            for sort in (examples, self._mildest([t for t in rivals if not t.teaches], (*guarded, at))):
                confirmed = filter(None, (self._confirmed(at, trial, guarded) for trial in sort))
                offered += islice(confirmed, min(room, 1 if memorises else _OF_A_SORT))
            found += sorted(offered, key=lambda each: (len(each.changes), each.states))[:room]
        return found

    def _mildest(self, trials: list[_Trial], guarded: Sequence[int]) -> list[_Trial]:
        """A few that break no case, those with the fewest side effects first."""
        working = (t for t in sorted(trials, key=self._reach) if next(self._broken(t, guarded), None) is None)
        safe = list(islice(working, _RIVALS))
        return sorted(safe, key=self._side_effects) if len(safe) > 1 else safe

    @cached_property
    def _ranking_sample(self) -> list[Recording]:
        reached = accumulate([len(recording.moments) for recording in self._real], initial=0)
        return [each for each, turns in zip(self._real, reached, strict=False) if turns < _RANKING_TURNS]

    def _reach(self, trial: _Trial) -> int:
        """How often its last edit applies: a quick stand-in for its side effects."""
        touches = trial.edits[-1].touches(self._rules)
        return sum([len(each.where(touches)) for each in (*self._ranking_sample, *self._states)])

    def _side_effects(self, trial: _Trial) -> tuple[int, float]:
        changed = sum([len(list(_changes(each, trial.moments(each)))) for each in self._ranking_sample])
        return changed, self._share_of_states(trial)

    def _share_of_states(self, trial: _Trial) -> float:
        changed = [any(_changes(each, trial.moments(each), first=0)) for each in self._states]
        return sum(changed) / len(changed)

    def _confirmed(self, at: int, trial: _Trial, guarded: Sequence[int]) -> Suggestion | None:
        file = self._file
        try:
            for edit in trial.edits:
                file = edit.written_to(file)
        except ConfidenceError:
            return None
        evaluator = Evaluator(file.rules, "builtin")
        if runner.run_case(self._cases[at], evaluator).failures:
            return None
        failed = [each for each in self._passing if runner.run_case(self._cases[each], evaluator).failures]
        if set(failed) & set(guarded):
            return None
        policy = Policy(evaluator, Strategy("priority"), self._reader)
        changes: list[dict[str, Any]] = []
        for transcript, was in zip(self._conversations, self._real, strict=True):
            changes += _changes(
                was, Recording(transcript, policy).moments if trial.teaches else trial.moments(was)
            )
        lines = unified_diff(self._file.text.splitlines(), file.text.splitlines(), n=1, lineterm="")
        diff = "\n".join(line for line in list(lines)[2:] if not line.startswith("@@"))
        overruled = [self._cases[each].name for each in failed]
        return Suggestion(trial.edits, file, diff, changes, self._share_of_states(trial), overruled)


def _has_a_fallback(rules: RuleSet) -> bool:
    """Without one the rules would not load, and a turn might have no behaviour."""
    forbidden = {name for rule in rules.rules for name in rule.forbids}
    free = [each for each in rules.behaviours.values() if each.stable and each.name not in forbidden]
    return any(each == replace(each, phases=(), cooldown=0, requires=ALWAYS) for each in free)


def _changes(recording: Recording, moments: list[Moment] | None, first: int = 1) -> Iterator[dict[str, Any]]:
    for was, now in list(zip(recording.moments, moments or (), strict=False))[first:]:
        if change := turn_change(was.inputs.state, was.decision, now.inputs.state, now.decision, was.text):
            yield change
