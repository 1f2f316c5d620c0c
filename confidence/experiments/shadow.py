"""Shadow arms: a turn that one arm has taken, as another arm's rules would see it.

What was said and what was delivered are the same whoever looks. Only the phase, which is slow to change, and
the history of assessed values depend on the thresholds, so each shadow arm keeps its own of those two.
"""

from __future__ import annotations

from copy import copy, deepcopy
from dataclasses import asdict, replace
from typing import Any

from ..assessment.tracking.memory import PhaseMemory
from ..domain.decision import Decision
from ..domain.text import ReadTurn
from ..domain.vocabulary import CUES
from ..language.cues.custom.similarity import Embed
from ..readers.text import excepted, spoken_in
from ..rulebase.history import History, certain_values
from ..rulebase.model import RuleSet
from ..runtime.decide import DecisionInput, decide
from ..runtime.facilitator import Facilitator
from ..runtime.policy import Policy
from ..runtime.session import Session

STUCK = ("stalled", "looping")


def is_stuck(session: Session, decision: Decision, deciding_rules: RuleSet, control: RuleSet) -> bool:
    """Whether the latest turn is stuck by the control's thresholds, whichever rules decided it."""
    assessment = decision.assessment
    if deciding_rules.thresholds != control.thresholds:
        assessment = session.with_phase(copy(session.state.memory.phase)).assessor.judge(control.thresholds)
    return certain_values(assessment, control.min_certainty)["progress"] in STUCK


def would_decide(session: Session, arm: Facilitator, own: dict[str, Any]) -> Decision:
    """Its decision on the latest turn. `own` is plain data that it keeps between turns, empty at first."""
    policy = arm.in_force()
    return decide(follow(session, policy, own), policy.evaluator, policy.strategy)


def follow(session: Session, policy: Policy, own: dict[str, Any]) -> DecisionInput:
    """Bring `own` up to the latest turn, and give that turn as the policy's rules see it."""
    rules, real, turn = policy.rules, session.state.history, session.turn
    if not own:
        # One that joins half way starts from the deciding arm's view of the past.
        phase = session.state.memory.phase if turn > 1 else PhaseMemory()
        last_held = deepcopy(real.last_held) if turn > 1 else {}
        own.update(phase=asdict(phase), values=dict(real.previous), last_held=last_held)
    view = session.with_phase(PhaseMemory(**own["phase"]))
    history = replace(real, values=own["values"], previous={}, last_held=own["last_held"])
    assessment = view.assessor.judge(rules.thresholds)
    if rules.custom_cues and session.latest:
        _hear(session.latest, rules, getattr(policy.reader, "embed", None), view, history, own)
    inputs = view.decision_input(assessment, history, rules, [])
    own.update(phase=asdict(view.state.memory.phase), values=history.values)
    return inputs


def _hear(
    read: ReadTurn, rules: RuleSet, embed: Embed | None, view: Session, history: History, own: dict[str, Any]
) -> None:
    """An arm with cues of its own hears those in place of the deciding arm's, and keeps its own count."""
    assert rules.custom_cues is not None
    spoken = spoken_in(read.turn, read.narration, tool=read.tool)
    said = {cue for cue, words in read.heard.items() if cue in CUES or not words}  # or stated by the host
    said -= {cue for cue in excepted(read.turn, rules.custom_cues) if read.heard.get(cue)}
    said.update(rules.custom_cues.hear(spoken, embed))
    view.state.counters = replace(view.state.counters, said=sorted(said))
    if "said" not in own:
        own["said"] = {
            cue: [each for each in turns if each < view.turn] for cue, turns in history.said.items()
        }
    history.said = own["said"]
    for cue in said & rules.cue_names.keys():
        history.hear(cue, view.turn)
