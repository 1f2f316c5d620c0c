"""From a state to a decision: readiness, the selector's choice, and the words that go with it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..domain.assessment import About, Assessment, Reading, Sufficiency
from ..domain.decision import STEPPING_IN, Basis, Decision
from ..domain.readiness import Pressure, Readiness
from ..domain.vocabulary import CUES, DIMENSIONS, UNDETERMINED
from ..rulebase.conditions import in_words
from ..rulebase.engines.evaluator import Evaluator
from ..rulebase.model import Behaviour, RuleSet
from ..rulebase.state import State
from ..selection.protocol import Context
from ..selection.strategy import Strategy
from ..support.wording import clipped, listed

_ENOUGH_KNOWN = 2  # with fewer dimensions than this determined, "carry on" would be a guess
_QUOTED = 160
_CUE_ORDER = {cue: place for place, cue in enumerate(CUES)}


@dataclass(slots=True)
class DecisionInput:
    """One turn of one conversation, or a typed state, ready to be decided."""

    conversation_id: str
    turn: int
    state: State
    assessment: Assessment
    recent: tuple[str, ...]
    warnings: list[str]
    subject: Callable[[Sequence[str]], About | None]
    heard: dict[str, str]  # this turn's cues, folded, each with the words that gave it if any did
    near_misses: Callable[[], dict[str, dict[str, str]]] = dict


def typed_input(state: State, rules: RuleSet) -> DecisionInput:
    """A state that someone typed, in which every given value is certain."""
    readings = {}
    for dimension, values in DIMENSIONS.items():
        value = str(state.values.get(dimension, UNDETERMINED))
        scores = {each: float(each == value) for each in values}
        readings[dimension] = Reading(value, float(value != UNDETERMINED), scores, {})
    sufficiency = Sufficiency(str(state.values.get("sufficiency", UNDETERMINED)), [], None)
    delivered = sorted((turn, name) for name, turns in state.deliveries.items() for turn in turns)
    recent = tuple(rules.behaviour_names.get(name, name) for _, name in delivered)
    turn = state.values.get("turn")
    assessment = Assessment(**readings, sufficiency=sufficiency)
    heard = {cue: "" for cue, turns in state.heard.get("said", {}).items() if state.now in turns}
    return DecisionInput(
        "", turn if isinstance(turn, int) else 0, state, assessment, recent, [], lambda kinds: None, heard
    )


def decide(inputs: DecisionInput, evaluator: Evaluator, strategy: Strategy) -> Decision:
    rules, warnings = evaluator.rules, list(inputs.warnings)
    readiness = evaluator.readiness(inputs.state)
    seed = f"{strategy.seed}:{inputs.conversation_id}:{inputs.turn}"
    context = Context(inputs.recent, inputs.turn, evaluator.guidance, seed)
    choice, chooser = strategy.choose(readiness, context, warnings)
    behaviour = rules.behaviours[choice.behaviour]
    companion = choice.companion if choice.companion != choice.behaviour else None
    basis, reason = _grounds(choice.behaviour, readiness, inputs.state, rules)
    about = inputs.subject(behaviour.about) if behaviour.about else None
    guidance, steps_in = behaviour.guidance, basis in STEPPING_IN
    if companion:
        guidance += f" Also: {rules.behaviours[companion].guidance}"
    elif steps_in:
        warnings += _lost_companion(choice.behaviour, readiness, rules)
    return Decision(
        inputs.conversation_id,
        inputs.turn,
        choice.behaviour,
        companion,
        basis,
        str(choice.reason or reason),
        guidance,
        _say(behaviour, about, inputs.turn),
        about,
        warnings,
        chooser,
        choice.probability,
        evaluator.revision,
        evaluator.engine,
        inputs.assessment,
        readiness,
        said=list(heard_in_order(inputs, rules)) if inputs.heard else [],
        steps_in=steps_in,
        advice=guidance if steps_in else "",
        action=behaviour.action,
    )


def heard_in_order(inputs: DecisionInput, rules: RuleSet) -> dict[str, str]:
    """This turn's cues and their words, as the rules spell them: the built-in ones first."""
    heard, known = inputs.heard, rules.cue_names
    in_order = (
        sorted(heard, key=lambda cue: (_CUE_ORDER.get(cue, len(CUES)), cue)) if len(heard) > 1 else heard
    )
    return {known.get(cue, cue): heard[cue] for cue in in_order}


def _lost_companion(behaviour: str, readiness: Readiness, rules: RuleSet) -> list[str]:
    wanted = next(each.companion for each in readiness.pressed_for if each.behaviour == behaviour)
    if wanted is None or wanted in readiness.eligible:
        return []
    return [f"The companion {wanted} is left out, as {obstacle(wanted, readiness, rules)}"]


def _say(behaviour: Behaviour, about: About | None, turn: int) -> str | None:
    """A line that names the subject if there is one. Lines of the same sort take turns."""
    plain = [line for line in behaviour.say if "{about}" not in line]
    lines = ([line for line in behaviour.say if "{about}" in line] if about else []) or plain
    if not lines:
        return None
    line = lines[turn % len(lines)]
    return line.replace("{about}", clipped(about.text, _QUOTED).rstrip(".")) if about else line


def _grounds(behaviour: str, readiness: Readiness, state: State, rules: RuleSet) -> tuple[Basis, str]:
    for pressure in readiness.pressed_for:
        if pressure.behaviour == behaviour:
            return pressure.basis, _pressed(pressure, state, rules)
    if readiness.pressed_for:
        eligible = readiness.eligible
        if passed_over := [each.behaviour for each in readiness.pressed_for if each.behaviour in eligible]:
            return "steady", f"The selector chose this, though the rules press for {passed_over[0]}."
        wanted = readiness.pressed_for[0].behaviour
        return "blocked", f"The rules press for {wanted}, but {obstacle(wanted, readiness, rules)}"
    values = list(map(state.values.get, DIMENSIONS))
    if len(values) - values.count(UNDETERMINED) - values.count(None) < _ENOUGH_KNOWN:
        return "uncertain", "Too little can be told yet to say what would help."
    return "steady", "Nothing calls for stepping in, so carry on."


def _pressed(pressure: Pressure, state: State, rules: RuleSet) -> str:
    rule = rules.by_id[pressure.rules[0]]
    if pressure.basis == "pattern":
        return rule.because or f"The rule '{rule.id}' matched: {in_words(rule.when)}."
    agreeing = listed([f"{each} is {state.values.get(each, UNDETERMINED)}" for each in pressure.dimensions])
    return f"{agreeing.replace('_', ' ').capitalize()}. {rule.because}".rstrip()


def obstacle(behaviour: str, readiness: Readiness, rules: RuleSet) -> str:
    """The end of a sentence that says why an ineligible behaviour is so."""
    for veto in readiness.inappropriate:
        if veto.behaviour == behaviour:
            if veto.rules:
                return f"'{veto.rules[0]}' forbids it. {rules.by_id[veto.rules[0]].because}".rstrip()
            if veto.unmet_requirement:
                return f"it requires that {in_words(rules.behaviours[behaviour].requires)}."
            return "it was delivered too lately to be used again."
    return f"it is available only when the phase is {listed(rules.behaviours[behaviour].phases, 'or')}."
