"""The orchestrator. A turn is four steps: hear the answer, read it into the graph, decide, and ask.

Hearing cannot fail and comes first, so whatever a model does, the answer is kept. One that could not be
read stays unread, and goes to the model again with the next.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from ..domain.decision import Decision
from ..domain.narrative import FactValue, Turn
from ..domain.vocabulary import NOTHING_DELIVERED
from ..graph.build import Reconstruction, build_initial_graph, describe_graph
from ..graph.model import GraphUpdate, NodeChange, SituationGraph, digest, wording
from ..graph.narrate import make_turn, narrate
from ..graph.story import story
from ..graph.update import apply_graph_update
from ..llm import ModelError, Provider, Request
from ..llm.asking import Outcome, ask
from ..llm.settings import NO_MODEL
from ..messages.transcript import check_length
from ..readers.model import prompts, proposals
from ..readers.model.record import Evidence, Record, Reply
from ..readers.model.replies import AnalysisReply, UpdateReply, checked
from ..readers.model.working_view import working_view
from ..readers.text import TextReader
from ..runtime import state_format
from ..runtime.facilitator import Facilitator
from ..runtime.session import Session
from ..selection.strategy import Strategy
from ..support.wording import counted, repair_surrogates
from . import archive, fallback, questions
from .archive import Archive

REPAIRS = 2
# Sufficiency needs a goal, and any case has at least this one.
OPEN_GOAL = "Understand what is going on, well enough to decide what to do."

_IN_PART = "The model managed only to list this turn's findings, and not to relate them to the rest."

_Value = TypeVar("_Value")


class Case:
    def __init__(self, kept: Archive, facilitator: Facilitator, provider: Provider | None):
        self.archive, self.record = kept, kept.case
        self.provider = provider
        self.on_attempt: Callable[[str, int], None] = lambda task, number: None
        self._facilitator = facilitator
        self._warnings: list[str] = []  # for the next decision
        resumed = kept.conversation
        self._session = Session(state_format.from_json(resumed)) if resumed else Session.new(kept.case.id)

    @classmethod
    def new(cls, id: str, version: str | None, facilitator: Facilitator, provider: Provider | None) -> Case:
        record = Record(id=id, prompt_version=version or prompts.DEFAULT_PROMPT_VERSION)
        return cls(Archive(case=record), facilitator, provider)

    @property
    def graph(self) -> SituationGraph:
        return self.record.graph

    @property
    def unread(self) -> list[Evidence]:
        return [each for each in self.record.evidence if not each.read]

    def dumps(self, indent: int | None = None) -> str:
        self.archive.conversation = state_format.to_json(self._session.state)
        return archive.dumps(self.archive, indent)

    def story(self) -> dict[str, list[str]]:
        """The graph, and the guesses that stand in for whatever no model has read."""
        guesses = fallback.guesses(self._session, self.record.evidence)
        return story(fallback.joined(narrate(self.graph), guesses))

    def set_facts(self, facts: Mapping[str, FactValue] | None) -> None:
        self._session.assessor.ledger.open(None, facts)

    def set_goal(self, goal: str | None) -> None:
        """A conclusion that was drawn for another decision has to be earned again."""
        if not goal or wording(goal) == wording(self.graph.goal or ""):
            return
        doubts = [
            NodeChange(node_id=node.id, new_status="provisional", reason="The goal changed.")
            for node in self.graph.nodes
            if node.kind == "conclusion" and node.status in ("supported", "known", "resolved")
        ]
        if doubts and self.graph.goal:
            self._apply(GraphUpdate(updated_nodes=tuple(doubts)))
        self._become(self.graph.but(goal=goal))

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
        id = f"answer-{len(evidence) + 1}-{digest(f'{question} {answer}')}"
        about = self.archive.about if question == self.archive.question else None
        evidence.append(
            Evidence(
                id=id,
                answer=repair_surrogates(answer),
                question=question,
                about=about,
                speaker=speaker,
                tool=tool,
            )
        )

    def read(self) -> ModelError | None:
        """Have the model read all that is unread into the graph. On failure the graph is as it was."""
        unread = self.unread
        opening = not self.graph.nodes and len(self.record.evidence) == 1
        error = self.analyse().error if opening and not unread[0].question else self._update()
        if error is None:
            for each in unread:
                each.read = True
            self.set_goal(self.graph.goal or OPEN_GOAL)
        return error

    def analyse(self) -> Outcome[tuple[AnalysisReply, Reconstruction]]:
        scenario = self.record.evidence[0]

        def check(data: dict[str, Any]) -> tuple[AnalysisReply, Reconstruction]:
            reply = checked(AnalysisReply, data)
            return reply, proposals.interpretation(reply, scenario)

        request = prompts.analysis_request(self.record.prompt_version, scenario.answer, self.graph.goal)
        outcome = self._ask("analysis", request, check, REPAIRS)
        if outcome.value:
            self.archive.interpretation = outcome.value[1]
            graph = build_initial_graph(scenario.answer, outcome.value[1])
            self._become(graph.but(goal=self.graph.goal or graph.goal))
        return outcome

    def _update(self) -> ModelError | None:
        view = working_view(self.record)
        request = prompts.update_request(self.record.prompt_version, view)
        outcome = self._ask(
            "update",
            request,
            lambda data: proposals.proposed_update(checked(UpdateReply, data), self.record, view),
            REPAIRS,
        )
        if outcome.value is not None:
            self._apply(outcome.value)
        return outcome.error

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
        decision.warnings += self._warnings
        self._warnings = []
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
        question = questions.compose(decision, behaviour, unknown, standing.text if standing else None)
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

    def _ask(
        self, task: str, request: Request, check: Callable[[dict[str, Any]], _Value], repairs: int = 0
    ) -> Outcome[_Value]:
        if self.provider is None:
            return Outcome(error=ModelError("no_model", NO_MODEL))
        said = [each.answer for each in self.unread]
        plain = prompts.plain_request(said, opening=task == "analysis") if repairs else None
        outcome = ask(
            self.provider, request, check, repairs, lambda number: self.on_attempt(task, number), plain
        )
        if plain and not outcome.error and outcome.attempts[-1].request == plain.sha256:
            self._warnings.append(_IN_PART)
        self.archive.replies += [
            Reply(
                task=task,
                evidence_id=self.record.evidence[-1].id,
                model=attempt.model,
                request_sha256=attempt.request,
                raw=attempt.raw,
                milliseconds=attempt.milliseconds,
                problems=[repair_surrogates(problem) for problem in attempt.problems],
            )
            for attempt in outcome.attempts
        ]
        if outcome.error and outcome.error.code == "context_overflow":
            size = counted(len(request.system) + len(request.user), "character")
            outcome.error = ModelError(
                "context_overflow",
                f"the case ({size}) does not fit the model's context, and no evidence is ever cut to make it "
                f"fit. Raise the context (--context, or CONFIDENCE_CONTEXT). {outcome.error}",
            )
        return outcome

    def _apply(self, update: GraphUpdate) -> None:
        self._become(apply_graph_update(self.graph, update))
        self.archive.updates.append(update)

    def _become(self, graph: SituationGraph) -> None:
        self.archive.narrated = self.archive.narrated or self.graph
        self.record.graph = graph
