"""The orchestrator. A turn is four steps: hear the answer, read it into the graph, decide, and ask.

Hearing cannot fail and comes first, so whatever a model does, the answer is kept. One that could not be
read stays unread, and goes to the model again with the next.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from ..domain.decision import Decision
from ..domain.narrative import FactValue, Turn
from ..domain.vocabulary import NOTHING_DELIVERED
from ..graph.build import describe_graph
from ..graph.model import SituationGraph
from ..graph.narrate import make_turn, narrate
from ..graph.story import story
from ..llm import Provider
from ..messages.transcript import check_length
from ..readers.model import prompts
from ..readers.model.builder import OPEN_GOAL, GraphBuilder
from ..readers.model.record import Record
from ..readers.text import TextReader
from ..runtime import state_format
from ..runtime.facilitator import Facilitator
from ..runtime.session import Session
from ..selection.strategy import Strategy
from . import archive, fallback, questions
from .archive import Archive


class Case(GraphBuilder):
    def __init__(self, kept: Archive, facilitator: Facilitator, provider: Provider | None):
        super().__init__(kept, provider)
        self.archive = kept
        self._facilitator = facilitator
        resumed = kept.conversation
        self._session = Session(state_format.from_json(resumed)) if resumed else Session.new(kept.case.id)

    @classmethod
    def new(cls, id: str, version: str | None, facilitator: Facilitator, provider: Provider | None) -> Case:
        record = Record(id=id, prompt_version=version or prompts.DEFAULT_PROMPT_VERSION)
        return cls(Archive(case=record), facilitator, provider)

    def dumps(self, indent: int | None = None) -> str:
        self.archive.conversation = state_format.to_json(self._session.state)
        return archive.dumps(self.archive, indent)

    def story(self) -> dict[str, list[str]]:
        """The graph, and the guesses that stand in for whatever no model has read."""
        guesses = fallback.guesses(self._session, self.record.evidence)
        return story(fallback.joined(narrate(self.graph), guesses))

    def set_facts(self, facts: Mapping[str, FactValue] | None) -> None:
        self._session.assessor.ledger.open(None, facts)

    def adopt(self, graph: SituationGraph) -> None:
        """Take a sound graph from elsewhere in place of ours. What it replaces stays in the archive."""
        edges = {edge.id: edge for edge in graph.edges}
        self.archive.replaced_nodes += [node for node in self.graph.nodes if graph.by_id.get(node.id) != node]
        self.archive.replaced_edges += [edge for edge in self.graph.edges if edges.get(edge.id) != edge]
        self._become(graph.but(goal=self.graph.goal))
        self.set_goal(graph.goal or self.graph.goal or OPEN_GOAL)

    def hear(
        self, answer: str, question: str | None = None, speaker: str | None = None, *, tool: bool = False
    ) -> None:
        evidence, question = self.record.evidence, question or self.archive.question
        last = evidence[-1] if evidence else None
        if (
            last
            and last.behaviour is None
            and not last.read
            and (last.question, last.answer) == (question, answer)
        ):
            return  # it is being sent again after a failure
        check_length(len(evidence) + 1)
        heard = self.note(answer, question, speaker, tool=tool)
        heard.about = self.archive.about if question == self.archive.question else None

    def decide(self, stated: Turn | None = None, *, in_passing: bool = False) -> Decision:
        """Assess the last answer, with whatever else the host `stated` about its turn.

        A decision that is made `in_passing` is seen by nobody, so no costly selector is asked for it.
        """
        policy = replace(self._facilitator.in_force(), reader=TextReader())  # the graph has been read already
        unseen = replace(policy, strategy=Strategy("priority"))
        *missed, last = [each for each in self.record.evidence if each.behaviour is None]
        for each in missed:
            # What they added is told with the last. Nobody saw these decisions, so none was delivered.
            said = make_turn(question=each.question, answer=each.answer, inferred=True)
            each.behaviour = next(self._session.run([said], unseen)).decision.behaviour
            stated = make_turn(delivered=NOTHING_DELIVERED)
        changes = narrate(self.graph, self.archive.narrated) if self.archive.narrated else make_turn()
        said = fallback.retire(self._session, last) if last.read else fallback.read(self._session, last)
        turn = fallback.joined(said, changes, stated or make_turn())
        decision = next(self._session.run([turn], unseen if in_passing else policy)).decision
        decision.warnings += self.warnings
        self.warnings = []
        unknown = questions.target(self.record)
        questions.aim(decision, policy.rules.behaviours[decision.behaviour], unknown, self.record)
        self.record.graph = self.graph.but(
            active_unknown_node_id=unknown and unknown.id, current_summary=describe_graph(self.graph)
        )
        last.behaviour, self.archive.narrated = decision.behaviour, None
        self.archive.decision = decision.to_dict()
        return decision

    def ask(self, decision: Decision) -> str:
        """The next question. The model may improve on the rule file's wording, but not change its aim."""
        rules = self._facilitator.in_force().rules
        behaviour = rules.behaviours.get(decision.behaviour) or next(iter(rules.behaviours.values()))
        standing = self._session.assessor.ledger.standing_conclusion()
        unknown = self.graph.by_id.get(self.graph.active_unknown_node_id or "")
        question = questions.compose(decision, behaviour, unknown, standing.text if standing else None, rules)
        kept, last = self.archive, self.record.evidence[-1]
        if question.text == last.question and not question.unknown:
            question = questions.varied(question, decision, behaviour)
        kept.question, kept.about = question.text, question.unknown.id if question.unknown else None
        if unknown and not question.fixed and last.read:
            message = {"lastAnswer": last.answer, "manner": decision.guidance, "draft": question.text}
            request = prompts.question_request({**message, "ask": unknown.label})
            outcome = self._ask(
                "question", request, lambda data: questions.recast(data, unknown, self.record)
            )
            kept.question = outcome.value or question.text
        return kept.question
