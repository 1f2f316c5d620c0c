"""Why a behaviour was selected, and why another was not, as data for any front end to show."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ..domain.decision import Decision
from ..domain.readiness import Pressure, Readiness
from ..domain.vocabulary import CUES, DIMENSIONS, UNDETERMINED
from ..errors import InputError
from ..rulebase.conditions import Condition, Test, in_words, supporting_dimensions, verb_of
from ..rulebase.model import Rule, RuleSet
from ..rulebase.state import Count, Heard, Previous, Run, State, Value, plain
from ..rulebase.typed_state import TOGETHER, read_state
from ..runtime.decide import DecisionInput, decide, heard_in_order, typed_input
from ..support.wording import clipped, closest, counted, listed, normalise_name, suggest
from .analysis import CUE_AXIS

if TYPE_CHECKING:
    from ..readers.protocol import TurnReader
    from ..runtime.facilitator import Facilitator

_OF_A_CONVERSATION = ("conversation_id", "turn", "about")
TEACHING = (
    "If a near miss should count, add it to the cue: as a phrase, with any negation in it "
    '("haven\'t had my refund"), or as an example.'
)
_PLACES = 4  # of a decimal that is shown


def explain_state(
    facilitator: Facilitator, facts: Mapping[str, Any], why_not: str | None = None
) -> dict[str, Any]:
    """For a state that is given outright. An InputError names the argument that is at fault."""
    policy = facilitator.in_force()
    try:
        inputs = typed_input(read_state(facts, policy.rules), policy.rules)
    except InputError as error:
        raise error.under("facts") from None
    decision = decide(inputs, policy.evaluator, policy.strategy)
    try:
        return of_a_state(explain_decision(inputs, decision, policy.rules, why_not))
    except InputError as error:
        raise error.under("why_not") from None


def of_a_state(explained: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in explained.items() if key not in _OF_A_CONVERSATION}


def explain_decision(
    inputs: DecisionInput, decision: Decision, rules: RuleSet, why_not: str | None = None
) -> dict[str, Any]:
    """The decision's own keys, the rules that `matched`, the words `heard` and, if asked, `why_not`."""
    matched = [
        _rule(rule) for rule in rules.rules if supporting_dimensions(rule.when, inputs.state) is not None
    ]
    explained = decision.to_dict() | {
        "matched": matched,
        "heard": heard_in_order(inputs, rules),
        "nearly_heard": inputs.near_misses(),
    }
    if why_not is not None:
        explained["why_not"] = _asked_about(why_not, inputs, decision, rules)
    return explained


def _asked_about(word: str, inputs: DecisionInput, decision: Decision, rules: RuleSet) -> dict[str, Any]:
    """A behaviour; or a rule, in which case it is about that rule's behaviour, and has the `rule` too."""
    key = normalise_name(word)
    if name := rules.behaviour_names.get(key):
        return _why_not(name, inputs, decision, rules)
    if (rule := next((each for each in rules.rules if normalise_name(each.id) == key), None)) is None:
        ids = [] if closest(word, rules.behaviours) or not closest(word, rules.by_id) else rules.by_id
        raise not_known(word, "behaviour or rule", ids or rules.behaviours, rules)
    wanted = rule.presses + rule.supports
    name = decision.behaviour if decision.behaviour in wanted else (*wanted, *rule.forbids)[0]
    return _why_not(name, inputs, decision, rules) | {"rule": _tried(rule, inputs, rules)}


def not_known(word: str, noun: str, known: Iterable[str], rules: RuleSet) -> InputError:
    return InputError(f"'{clipped(word)}' is not a known {noun} in {rules.title}. {suggest(word, known)}")


def likeness(cue: str, words: str, rules: RuleSet, reader: TurnReader | None) -> str | None:
    """Which example the words that gave a cue were like, if it was examples that heard them."""
    if not (words and rules.custom_cues and (taught := rules.cues.get(normalise_name(cue)))):
        return None
    example = rules.custom_cues.likest_example(taught, words, getattr(reader, "embed", None))
    return example and f"it is most like the example '{clipped(example)}'"


def heard_in_words(inputs: DecisionInput, rules: RuleSet, reader: TurnReader | None) -> str:
    """`frustrated ("useless") and asks`."""
    heard = heard_in_order(inputs, rules).items()
    return listed([_quoted(cue, words, likeness(cue, words, rules, reader)) for cue, words in heard])


def nearly_heard_in_words(cue: str, miss: Mapping[str, str]) -> str:
    return _quoted(cue, miss["words"], miss["why"])


def _quoted(cue: str, words: str, remark: str | None) -> str:
    return f'{cue} ("{clipped(words)}"{f": {remark}" if remark else ""})' if words else cue


def unmet_in_words(failed: Iterable[Mapping[str, str]]) -> str:
    return "; ".join(f"needs that {each['condition']}, but {each['found']}" for each in failed)


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.id,
        "when": in_words(rule.when),
        "supports": list(rule.supports),
        "presses": list(rule.presses),
        "forbids": list(rule.forbids),
        "weight": rule.weight,
        "because": rule.because,
    }


def hindrances(name: str, inputs: DecisionInput, decision: Decision, rules: RuleSet) -> list[dict[str, Any]]:
    """All that keeps a behaviour from being selected, the most decisive first."""
    if name == decision.behaviour:
        return []
    obstacles = list(_obstacles(name, inputs, decision.readiness, rules))
    return [*obstacles, *_standing(name, inputs, decision, rules, eligible=not obstacles)]


def _tried(rule: Rule, inputs: DecisionInput, rules: RuleSet) -> dict[str, Any]:
    return _rule(rule) | {"failed": failures(rule.when, inputs, rules)}


def unmatched_for(name: str, inputs: DecisionInput, rules: RuleSet) -> list[dict[str, Any]]:
    """The rules that would have called for a behaviour, each with the conditions that `failed`."""
    unmatched = [
        _tried(rule, inputs, rules)
        for rule in rules.rules
        if name in rule.presses + rule.supports and supporting_dimensions(rule.when, inputs.state) is None
    ]
    # The nearest misses first: patterns before votes, by the part that did hold, and the author's own.
    unmatched.sort(
        key=lambda rule: (
            name not in rule["presses"],
            len(rule["failed"]),
            not rules.is_own(rules.by_id[rule["id"]]),
        )
    )
    return unmatched


def _why_not(name: str, inputs: DecisionInput, decision: Decision, rules: RuleSet) -> dict[str, Any]:
    reasons = hindrances(name, inputs, decision, rules)
    return {
        "behaviour": name,
        "verdict": reasons[0]["kind"] if reasons else "selected",
        "reasons": reasons,
        "unmatched": unmatched_for(name, inputs, rules),
        "smallest_change": _smallest_change(name, inputs.state, rules) if reasons else None,
    }


def _reason(kind: str, text: str, rules: tuple[str, ...] = ()) -> dict[str, Any]:
    return {"kind": kind, "text": text, "rules": list(rules)}


def _obstacles(
    name: str, inputs: DecisionInput, readiness: Readiness, rules: RuleSet
) -> Iterator[dict[str, Any]]:
    behaviour = rules.behaviours[name]
    if name not in readiness.available:
        found = failures(behaviour.availability, inputs, rules)[0]["found"]
        yield _reason(
            "unavailable", f"It needs the phase to be {listed(behaviour.phases, 'or')}, but {found}."
        )
    for veto in [each for each in readiness.inappropriate if each.behaviour == name]:
        for rule in map(rules.by_id.__getitem__, veto.rules):
            text = f"'{rule.id}' forbids it when {in_words(rule.when)}. {rule.because}"
            yield _reason("vetoed", text.replace("when always", "always").rstrip(), (rule.id,))
        if veto.unmet_requirement:
            seen = dict.fromkeys(each["found"] for each in failures(behaviour.requires, inputs, rules))
            yield _reason("vetoed", f"It requires that {in_words(behaviour.requires)}, but {listed(seen)}.")
        if veto.cooling_down:
            lately = counted(behaviour.cooldown, "turn")
            yield _reason("vetoed", f"It is cooling down: it was delivered within the last {lately}.")


def _standing(
    name: str, inputs: DecisionInput, decision: Decision, rules: RuleSet, *, eligible: bool
) -> Iterator[dict[str, Any]]:
    readiness, winner = decision.readiness, decision.behaviour
    own = next((each for each in readiness.pressed_for if each.behaviour == name), None)
    best = next((each for each in readiness.pressed_for if each.behaviour == winner), None)
    stable = name in readiness.stable
    if own is None and not (stable and best is None):
        support = next((each for each in readiness.supported if each.behaviour == name), None)
        agreeing = support.dimensions if support else ()
        votes = (
            f"only {listed(agreeing)} {'does' if len(agreeing) == 1 else 'do'}" if agreeing else "none does"
        )
        needed = counted(rules.needed(name), "dimension")
        text = f"No pattern presses for it, and it needs {needed} to agree: {votes}."
        if not any(name in rule.supports for rule in rules.rules):  # votes are then beside the point
            pressed = any(name in rule.presses for rule in rules.rules)
            text = "No rule that presses for it matched." if pressed else "No rule presses or votes for it."
        yield _reason("short_of_convergence", text, support.rules if support else ())
    if not eligible or (own is None and not stable):
        return
    if decision.strategy != "priority":
        yield _reason("outranked", f"It could have been selected, but '{decision.strategy}' chose {winner}.")
    elif best is None:
        yield _reason(
            "outranked", f"Nothing eligible is pressed for, and {winner} has as much support or more."
        )
    elif own is None:
        yield _reason(
            "outranked", f"As a fallback it gives way to {winner}, which has {_claim(best)}.", best.rules
        )
    else:
        tied = (own.basis, own.strength) == (best.basis, best.strength)
        rule = " They tie, and the order of the behaviours decides." if tied else ""
        rule = rule or (" A pattern outranks any convergence." if own.basis != best.basis else "")
        yield _reason(
            "outranked", f"It has {_claim(own)}, but {winner} has {_claim(best)}.{rule}", best.rules
        )


def _claim(pressure: Pressure) -> str:
    if pressure.basis == "pattern":
        return f"the pattern '{pressure.rules[0]}', of weight {pressure.strength:g}"
    return f"the support of {listed(pressure.dimensions)}, of strength {pressure.strength:g}"


def failures(condition: Condition, inputs: DecisionInput, rules: RuleSet) -> list[dict[str, str]]:
    """The tests that keep a condition from holding, each with what was found instead."""
    if supporting_dimensions(condition, inputs.state) is not None:
        return []
    if not isinstance(condition, Test):
        return [failure for part in condition.parts for failure in failures(part, inputs, rules)]
    return [{"condition": in_words(condition), "found": found_instead(condition, inputs, rules)}]


def found_instead(test: Test, inputs: DecisionInput, rules: RuleSet) -> str:
    quantity, state = test.quantity, inputs.state
    fact, measured = quantity.fact, quantity.of(state)
    if isinstance(quantity, Count | Heard):
        subject = "it" if isinstance(quantity, Count) else listed(sorted(quantity.cues), "or")
        misses = inputs.near_misses() if isinstance(quantity, Heard) and not measured else {}
        if isinstance(quantity, Heard) and (near := sorted(quantity.cues & misses.keys())):
            return f"it only nearly heard {listed([nearly_heard_in_words(cue, misses[cue]) for cue in near])}"
        if isinstance(quantity, Heard) and not measured and all(_untaught(c, rules) for c in quantity.cues):
            return f"{subject} has no phrases or examples to be heard by"
        if test.is_heard_now or not measured:
            return f"{subject} was{'' if measured else ' not'} {verb_of(quantity)}"
        return f"{subject} was {verb_of(quantity)} {counted(int(measured), 'time')}"
    if isinstance(quantity, Previous):
        return f"{fact} was {plain(measured)}"
    value = Value(fact).of(state)
    if isinstance(quantity, Run) and quantity.covers(value):
        return f"{fact} has been so for {counted(int(measured), 'turn')}"
    if fact in DIMENSIONS and value == UNDETERMINED:
        reading = getattr(inputs.assessment, fact)
        if reading.value != UNDETERMINED:
            short = f"{reading.certainty:.2f}, under the {rules.min_certainty:g} needed"
            return f"{fact} is undetermined (it looks {reading.value}, but with a certainty of {short})"
    return f"{fact} is {plain(round(value, _PLACES)) if isinstance(value, float) else value}"


def _untaught(cue: str, rules: RuleSet) -> bool:
    declared = rules.cues.get(normalise_name(cue))
    return declared is not None and cue not in CUES and not (declared.phrases or declared.examples)


def _smallest_change(name: str, state: State, rules: RuleSet) -> dict[str, Any]:
    """`facts` is None if no change would do, or if that could not be settled."""
    from .analysis import TooHard  # a plain explanation has no need to wait for the analysis
    from .analysis.search import as_typed, nearest_selecting

    try:
        changes = nearest_selecting(name, state, rules)
    except TooHard:
        return {"facts": None, "text": "Too many facts bear on it together to find the smallest change."}
    if changes is None:
        return {"facts": None, "text": "No change of facts would select it."}
    if not changes:
        return {"facts": {}, "text": "The priority strategy selects it as things stand."}
    words = listed([_in_words(fact, list(case)) for fact, case in changes.items()])
    return {"facts": as_typed(changes, rules, state), "text": f"It would be selected if {words}."}


def _in_words(fact: str, timeline: list[tuple[str, int]]) -> str:
    several, _, cues = fact.partition(CUE_AXIS)
    if fact == "delivered" or cues:
        verb = "delivered" if not cues else "heard" if several == "said" else "flagged"
        events, age = [], 0
        for name, turns in reversed(timeline):
            if name != "none":
                when = f"{counted(age, 'turn')} ago" if age else "just now"
                often = f"{turns} times, the last " if turns > 1 else ""
                events.append(f"{listed(name.split(TOGETHER))} had been {verb} {often}{when}")
            age += turns
        if cues:
            return listed(events) or f"{listed(cues.split(TOGETHER), 'or')} had not been {verb}"
        return f"{listed(events)} (and nothing else)" if events else "nothing had been delivered"
    *past, (value, turns) = timeline
    now = f"{fact} were {value}" if turns == 1 else f"{fact} had been {value} for {turns} turns"
    return f"{now}, after being {listed([value for value, _ in past], 'then')}" if past else now
