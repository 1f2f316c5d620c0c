"""The three calls. Each returns JSON-ready data with `success`; bad input or a bad model raises nothing."""

from __future__ import annotations

import os
import time
from collections.abc import Mapping
from functools import cache
from typing import Any

from ..domain.vocabulary import UNDETERMINED
from ..errors import InputError
from ..graph.build import build_minimal_graph, describe_graph
from ..graph.model import SituationGraph, digest, parse
from ..graph.query import select_active_unknown_candidate, validate_graph_references
from ..llm import ModelError, Provider, configured_provider
from ..llm.asking import model_name
from ..readers.model import prompts
from ..runtime.facilitator import Facilitator
from . import archive
from .orchestrator import Case
from .requests import StartCaseRequest, UpdateCaseRequest

Result = dict[str, Any]


def analyse_scenario(
    scenario: str, *, prompt_version: str | None = None, provider: Provider | None = None
) -> Result:
    """A model's breakdown of a scenario into findings, hypotheses and unknowns. It starts no case."""
    began = time.monotonic()
    result: Result = {"success": False, "validationStatus": "invalid", "responseDurationMs": 0}
    result |= dict.fromkeys(
        ("modelName", "rawResponse", "promptVersion", "inputClassification", "reconstruction")
    )
    try:
        request = parse(StartCaseRequest, {"scenario": scenario, "promptVersion": prompt_version})
        case = Case.new("analysis", request.prompt_version, _default(), _provider(provider))
    except InputError as error:
        return result | _failure(error)
    case.hear(request.scenario)
    outcome = case.analyse()
    result |= {
        "modelName": case.provider and model_name(case.provider),
        "responseDurationMs": round(1000 * (time.monotonic() - began)),
        "rawResponse": outcome.attempts[-1].raw if outcome.attempts else None,
        "promptVersion": case.record.prompt_version,
    }
    if outcome.value is None:
        assert outcome.error
        return result | _failure(outcome.error, case)
    reply, reconstruction = outcome.value
    candidate = select_active_unknown_candidate(case.graph)
    return result | {
        "success": True,
        "validationStatus": "valid",
        "inputClassification": {
            "type": reply.input_type if reply.input_type in prompts.INPUT_TYPES else "other"
        },
        "reconstruction": reconstruction.to_dict(),
        "evidence": [node.to_dict() for node in case.graph.nodes if node.kind in prompts.FINDING_KINDS],
        "nextQuestion": candidate.label if candidate else None,
    }


def start_case(
    body: Mapping[str, Any], *, provider: Provider | None = None, facilitator: Facilitator | None = None
) -> Result:
    """Open a case on `body["scenario"]`. If the analysis fails, the case still opens, on a minimal graph."""
    try:
        request = parse(StartCaseRequest, body)
        id = request.id or os.urandom(8).hex()
        case = Case.new(id, request.prompt_version, facilitator or _default(), _provider(provider))
    except InputError as error:
        return _failure(error) | {"graphSummary": "", "nodeCount": 0, "edgeCount": 0}
    case.set_facts(request.facts)
    case.set_goal(request.goal)
    case.hear(request.scenario)
    if failed := case.read():
        case.adopt(build_minimal_graph(request.scenario))
    question = case.ask(case.decide())
    return (_failure(failed, case) if failed else {"success": True}) | _standing(case, question)


def update_case(
    body: Mapping[str, Any], *, provider: Provider | None = None, facilitator: Facilitator | None = None
) -> Result:
    """Take `body["answer"]` into a case. If the model fails, the `state` that comes back holds the answer."""
    unchanged: Result = {"nodeChanges": {}, "edgeChanges": {}, "resolvedNodes": []}
    try:
        request = parse(UpdateCaseRequest, body)
        case = _reopened(request, facilitator or _default(), _provider(provider))
        case.hear(request.answer, request.previous_question)
    except InputError as error:
        return _failure(error) | unchanged | {"graphSummary": "", "nextQuestion": None}
    before = case.graph
    if failed := case.read():
        return _failure(failed, case) | unchanged | _standing(case, None)
    question = case.ask(case.decide())
    return {"success": True} | _changes(before, case.graph) | _standing(case, question)


@cache
def _default() -> Facilitator:
    return Facilitator()


def _provider(given: Provider | None) -> Provider | None:
    if given is not None and not callable(getattr(given, "complete", None)):
        raise InputError("must come from make_provider(), or have a complete method", ("provider",))
    return given or configured_provider()


def _reopened(request: UpdateCaseRequest, facilitator: Facilitator, provider: Provider | None) -> Case:
    graph = request.situation_graph
    if graph and (errors := validate_graph_references(graph)):
        raise InputError("; ".join(errors[:5]), ("situationGraph",))
    if request.state is not None:
        try:
            case = Case(archive.loads(request.state), facilitator, provider)
        except InputError as error:
            raise error.under("state") from None
        if request.prompt_version not in (None, version := case.record.prompt_version):
            raise InputError(f"this case started with {version}, and keeps it", ("promptVersion",))
    elif graph is None:
        raise InputError("is needed, or else situationGraph and previousQuestion", ("state",))
    elif request.previous_question is None:
        raise InputError("is needed when there is no state", ("previousQuestion",))
    else:
        case = Case.new(digest(graph.central_statement), request.prompt_version, facilitator, provider)
    if graph:
        case.adopt(graph)
    case.set_facts(request.facts)
    case.set_goal(request.goal)
    if request.state is None:
        # The graph is the case's first turn, so that the answer is judged by what it alone adds.
        case.hear(case.graph.central_statement)
        case.record.evidence[0].read = True
        case.decide(in_passing=True)
    return case


def _failure(error: InputError | ModelError, case: Case | None = None) -> Result:
    result: Result = {"success": False, "error": str(error), "errors": [str(error)]}
    if isinstance(error, InputError):
        details = {"errorCode": "invalid_request", "field": error.field}
        return result | details | {"statusCode": 400, "retryable": False}
    if case and error.code == "invalid_reply":
        result["errors"] = case.archive.replies[-1].problems
    return result | {"errorCode": error.code, "statusCode": error.status, "retryable": error.retryable}


def _standing(case: Case, question: str | None) -> Result:
    graph, decision = case.graph, case.archive.decision
    return {
        "graphSummary": describe_graph(graph),
        "nodeCount": len(graph.nodes),
        "edgeCount": len(graph.edges),
        "activeUnknownNodeId": graph.active_unknown_node_id,
        "nextQuestion": question,
        "completionStatus": decision["assessment"]["sufficiency"]["value"] if decision else UNDETERMINED,
        "narrative": case.story(),
        "decision": decision,
        "promptVersion": case.record.prompt_version,
        "situationGraph": graph.to_dict(),
        "state": case.dumps(),
    }


def _changes(before: SituationGraph, after: SituationGraph) -> Result:
    was, now = ({edge.id: None for edge in graph.edges} for graph in (before, after))
    return {
        "nodeChanges": {
            "added": [id for id in after.by_id if id not in before.by_id],
            "updated": [id for id, node in after.by_id.items() if before.by_id.get(id, node) != node],
            "removed": [id for id in before.by_id if id not in after.by_id],
        },
        "edgeChanges": {
            "added": [id for id in now if id not in was],
            "removed": [id for id in was if id not in now],
        },
        "resolvedNodes": [id for id in before.open_unknowns if id not in after.open_unknowns],
    }
