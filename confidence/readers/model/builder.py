"""Has a model read answers into a situation graph. It decides nothing.

An answer that could not be read stays unread, and goes to the model again with the next.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from ...graph.build import Reconstruction, build_initial_graph
from ...graph.model import GraphUpdate, NodeChange, SituationGraph, digest, wording
from ...graph.update import apply_graph_update
from ...llm import ModelError, Provider, Request
from ...llm.asking import Outcome, ask
from ...llm.settings import NO_MODEL
from ...support.wording import counted, repair_surrogates
from . import prompts, proposals
from .record import Evidence, GraphHistory, Reply
from .replies import AnalysisReply, UpdateReply, checked
from .working_view import working_view

REPAIRS = 2
# Sufficiency needs a goal, and any case has at least this one.
OPEN_GOAL = "Understand what is going on, well enough to decide what to do."

_IN_PART = "The model managed only to list this turn's findings, and not to relate them to the rest."

_Value = TypeVar("_Value")


class GraphBuilder:
    def __init__(self, history: GraphHistory, provider: Provider | None, seconds: float | None = None):
        self.history, self.record = history, history.case
        self.provider = provider
        self.on_attempt: Callable[[str, int], None] = lambda task, number: None
        self.warnings: list[str] = []  # for the next decision
        self._seconds = seconds  # for one reading, in place of the provider's own timeout

    @property
    def graph(self) -> SituationGraph:
        return self.record.graph

    @property
    def unread(self) -> list[Evidence]:
        return [each for each in self.record.evidence if not each.read]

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

    def note(self, answer: str, question: str | None, speaker: str | None, *, tool: bool) -> Evidence:
        """Keep what was said, unread. This cannot fail."""
        id = f"answer-{len(self.record.evidence) + 1}-{digest(f'{question} {answer}')}"
        said = Evidence(
            id=id, answer=repair_surrogates(answer), question=question, speaker=speaker, tool=tool
        )
        self.record.evidence.append(said)
        return said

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
            self.history.interpretation = outcome.value[1]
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

    def _ask(
        self, task: str, request: Request, check: Callable[[dict[str, Any]], _Value], repairs: int = 0
    ) -> Outcome[_Value]:
        if self.provider is None:
            return Outcome(error=ModelError("no_model", NO_MODEL))
        said = [each.answer for each in self.unread]
        plain = prompts.plain_request(said, opening=task == "analysis") if repairs else None
        request = replace(request, seconds=request.seconds or self._seconds)
        outcome = ask(
            self.provider, request, check, repairs, lambda number: self.on_attempt(task, number), plain
        )
        if plain and not outcome.error and outcome.attempts[-1].request == plain.sha256:
            self.warnings.append(_IN_PART)
        self.history.replies += [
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
            size = counted(request.characters, "character")
            outcome.error = ModelError(
                "context_overflow",
                f"the case ({size}) does not fit the model's context, and no evidence is ever cut to make it "
                f"fit. Raise the context (--context, or CONFIDENCE_CONTEXT). {outcome.error}",
            )
        return outcome

    def _apply(self, update: GraphUpdate) -> None:
        self._become(apply_graph_update(self.graph, update))
        self.history.updates.append(update)

    def _become(self, graph: SituationGraph) -> None:
        self.history.narrated = self.history.narrated or self.graph
        self.record.graph = graph
