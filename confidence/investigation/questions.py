"""What to say next: in the selected behaviour's manner, about an unknown that could change the decision."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from ..domain.assessment import About
from ..domain.decision import Decision
from ..graph.model import SituationNode, wording
from ..graph.query import select_active_unknown_candidate
from ..language import sentences
from ..llm.asking import Unusable
from ..readers.model.record import Record
from ..rulebase.conditions import Condition, tests
from ..rulebase.model import Behaviour, RuleSet
from ..rulebase.state import Value

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_LONGEST = 400
_GO_ON = "What else do you know that bears on this?"


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    unknown: SituationNode | None = None  # what it asks about
    fixed: bool = True  # its wording commits us to something, so no model may recast it


def _asks_for(condition: Condition, fact: str, value: str) -> bool:
    return any(t.quantity == Value(fact) and value in t.values and not t.negated for t in tests(condition))


def _pressed_when(rules: RuleSet, behaviour: Behaviour, fact: str, value: str) -> bool:
    """A pack names its behaviours as it likes, so what one is for is told from when the pack calls for it."""
    return any(behaviour.name in rule.presses and _asks_for(rule.when, fact, value) for rule in rules.rules)


def _is_final(behaviour: Behaviour) -> bool:
    return _asks_for(behaviour.requires, "sufficiency", "sufficient")


def _closes(rules: RuleSet, behaviour: Behaviour) -> bool:
    return _is_final(behaviour) or _pressed_when(rules, behaviour, "sufficiency", "sufficient")


def _gives_room(rules: RuleSet, behaviour: Behaviour) -> bool:
    aimless = not (behaviour.about or behaviour.stable)
    return aimless and _pressed_when(rules, behaviour, "conversation", "overloaded")


def takes_stock(rules: RuleSet, name: str) -> bool:
    """Whether a behaviour speaks of the whole investigation, so that the narrative should be on show."""
    if (behaviour := rules.behaviours.get(name)) is None:  # the rules have been reloaded since
        return False
    draws_together = not behaviour.about and _pressed_when(rules, behaviour, "phase", "synthesising")
    return draws_together or _is_final(behaviour)


def target(case: Record) -> SituationNode | None:
    """The best unknown of those least asked about, so that one that gets no answer is not pressed."""
    graph, asked = case.graph, Counter(each.about for each in case.evidence)
    if (best := select_active_unknown_candidate(graph)) is None:
        return None
    rivals = [
        node.id
        for node in graph.open_unknowns.values()
        if node.importance != "peripheral"
        and node.needs_observation == graph.by_id[best.node_id].needs_observation
    ]
    fewest = min(asked[id] for id in rivals)
    fresh = {id for id in rivals if asked[id] == fewest}
    chosen = select_active_unknown_candidate(graph, graph.open_unknowns.keys() - fresh) or best
    return graph.by_id[chosen.node_id]


def aim(decision: Decision, behaviour: Behaviour, unknown: SituationNode | None, case: Record) -> None:
    """The assessment points at the latest unknown. The graph knows which matters most."""
    if unknown and decision.about and decision.about.id in case.graph.open_unknowns:
        decision.about = About(unknown.id, unknown.label)
        if lines := [line for line in behaviour.say if "{about}" in line]:
            decision.say = lines[decision.turn % len(lines)].replace("{about}", unknown.label)


def compose(
    decision: Decision,
    behaviour: Behaviour,
    unknown: SituationNode | None,
    conclusion: str | None,
    rules: RuleSet,
) -> Question:
    """From the rule file's phrasings alone."""
    sufficiency, line = decision.assessment.sufficiency, decision.say or ""
    check = f" The next check: {sufficiency.next_check}" if sufficiency.next_check else ""
    if sufficiency.value == "sufficient":
        closing = [each for each in rules.behaviours.values() if _closes(rules, each)]
        if not line or (closing and behaviour not in closing):
            line = f'Nothing that is still open could change the decision. Shall we settle on "{conclusion}"?'
        return Question(line + check)
    if line and _gives_room(rules, behaviour):
        return Question(line)  # the point of it is to stop asking
    if unknown and unknown.needs_observation and sufficiency.value == "awaiting_observation":
        wanted = f'More talk will not settle this: "{unknown.label}"{check}'
        return Question(f"{_stopped(wanted)} What do you see when you check?", unknown)
    if unknown is None:
        return Question(_without_an_unknown(decision, line, check))
    if decision.about and decision.about.id == unknown.id and unknown.label in line:
        return Question(line, unknown, fixed=False)
    if not line or (not decision.about and (behaviour.stable or behaviour.phases == ("orienting",))):
        # These ask nothing in particular, so the unknown takes the place of their question.
        lead = _SENTENCE_END.split(line)[0]
        return Question(f"{'' if lead.endswith('?') else lead} {unknown.label}".strip(), unknown, fixed=False)
    return Question(f'{_one_question(line)} Still open: "{unknown.label}"', unknown, fixed=False)


def _one_question(line: str) -> str:
    """Without its follow-up, to make room for the unknown: three questions at once overload."""
    *first, last = _SENTENCE_END.split(line)
    return " ".join(first) if last.endswith("?") and any(each.endswith("?") for each in first) else line


def varied(question: Question, decision: Decision, behaviour: Behaviour) -> Question:
    """The same move in the rule file's other words, if it has any, for when it has just been made."""
    others = [line for line in behaviour.say if line != decision.say and "{about}" not in line]
    if not (others and decision.say):
        return question
    said = decision.say if decision.say in question.text else _one_question(decision.say)
    return Question(question.text.replace(said, _one_question(others[0])))


def _without_an_unknown(decision: Decision, line: str, check: str) -> str:
    for missing in decision.assessment.sufficiency.missing:
        if missing["kind"] in ("contradiction", "flag") and not (missing["id"] or "").startswith("~"):
            if decision.about and decision.about.id == missing["id"] and line:
                return line
            return f"{line} Still to be settled: {missing['text']}".strip()
    return f"{line or _GO_ON}{check}"


def _stopped(text: str) -> str:
    return text if text.rstrip('"').endswith((".", "?", "!")) else f"{text}."


def recast(reply: dict[str, Any], unknown: SituationNode, case: Record) -> str:
    """A model's wording, if it is still a question about the unknown."""
    text = reply.get("question")
    if not isinstance(text, str) or not re.search("[?？؟]", text):
        raise Unusable(["it asks no question"])
    text = " ".join(text.split())
    if len(text) > _LONGEST + len(unknown.label) or not text.isprintable():
        raise Unusable(["it is not one or two plain sentences"])
    wanted, said = sentences.read(unknown.label).terms, sentences.read(text)
    asked = frozenset().union(*[sentence.terms for sentence in said.sentences if sentence.asks])
    if wording(unknown.label) not in wording(text) and (
        not wanted or 3 * len(wanted & asked) < 2 * len(wanted)
    ):
        raise Unusable(["it does not ask about the unknown"])
    if wording(text) == wording(unknown.label):
        raise Unusable(["it asks the bare question, and leaves the behaviour out"])
    if any(wording(text) == wording(each.question or "") for each in case.evidence):
        raise Unusable(["it was asked before in those words"])
    return text
