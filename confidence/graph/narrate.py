"""The only way from a graph to the assessment: a graph and its changes, told as a narrative turn."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from ..domain.narrative import (
    Contradiction,
    Finding,
    FindingKind,
    FindingStatus,
    Item,
    Turn,
    Unknown,
    UnknownStatus,
)
from ..support import limits
from .model import SituationEdge, SituationGraph, SituationNode
from .query import dependencies

_KINDS: dict[str, FindingKind] = {
    "observation": "observation",
    "metric": "observation",
    "state": "observation",
    "transition": "observation",
    "reported_claim": "claim",
    "relationship": "connection",
    "assumption": "assumption",
    "conclusion": "conclusion",
}
_STATUSES: dict[str, FindingStatus] = {
    "known": "supported",
    "supported": "supported",
    "resolved": "supported",
    "unknown": "provisional",
    "provisional": "provisional",
    "weakened": "weakened",
    "contradicted": "contradicted",
}


def narrate(graph: SituationGraph, before: SituationGraph | None = None) -> Turn:
    """What differs from `before`, or the whole graph if there was nothing before."""
    now, then = _whole(graph), _whole(before or SituationGraph())
    return make_turn(
        goal=graph.goal if now.goal != then.goal else None,
        next_check=now.next_check if now.next_check != then.next_check else None,
        flags=now.flags if now.flags != then.flags else None,
        findings=_differing(now.findings, then.findings, "withdrawn"),
        unknowns=_differing(now.unknowns, then.unknowns, "dropped"),
        contradictions=_differing(now.contradictions, then.contradictions, "resolved"),
    )


def make_turn(**keys: Any) -> Turn:
    """For the type checker, which does not see that every key of a turn is optional."""
    return Turn(**keys)


def conflicts(graph: SituationGraph) -> list[SituationEdge]:
    """The contradictions of which neither side has given way. A question contradicts nothing."""
    standing = {node.id for node in graph.nodes if node.kind != "unknown" and node.status != "contradicted"}
    return [
        edge
        for edge in graph.edges
        if edge.relationship == "contradicts" and {edge.from_node_id, edge.to_node_id} <= standing
    ]


def _whole(graph: SituationGraph) -> Turn:
    stated = {node.id: node for node in graph.nodes if node.kind != "unknown"}
    answered = {id for id in graph.by_id if id not in stated and id not in graph.open_unknowns}
    bases: defaultdict[str, list[str]] = defaultdict(list)
    by_answers: defaultdict[str, list[str]] = defaultdict(list)
    for id, base in dependencies(graph):
        if base in stated and base != id:
            bases[id].append(base)
        elif base in answered and graph.by_id[base].value is not None:
            # A finding can rest only on findings, so an answered question backs it as a source does.
            by_answers[id].append(_text(graph.by_id[base]))
    findings = [
        Finding(
            id=id,
            text=_text(node),
            kind=_KINDS[node.kind],
            status=_STATUSES[node.status],
            sources=[*node.sources, *by_answers[id]],
            area=node.area or "",
            rests_on=sorted(set(bases[id])),
            inferred=False,
        )
        for id, node in stated.items()
    ]
    return make_turn(
        goal=graph.goal,
        next_check=graph.next_check or "",
        flags=list(graph.flags),
        findings=findings,
        unknowns=[_unknown(node, node.id in answered) for node in graph.nodes if node.id not in stated],
        contradictions=[
            Contradiction(
                id=edge.id,
                text=edge.description,
                between=[edge.from_node_id, edge.to_node_id],
                status="open",
                inferred=False,
            )
            for edge in conflicts(graph)
        ],
    )


def _unknown(node: SituationNode, answered: bool) -> Unknown:
    status: UnknownStatus = "needs_observation" if node.needs_observation else "open"
    if answered:
        status = "dropped" if node.status == "contradicted" else "resolved"  # its premise was false
    return Unknown(
        id=node.id,
        text=_text(node) if answered else node.label,
        status=status,
        importance=node.importance,
        area=node.area or "",
        could_change=node.could_change,
        inferred=False,
    )


def _text(node: SituationNode) -> str:
    if node.value is None or (node.kind != "unknown" and str(node.value) in node.label.split()):
        return node.label
    joint = " " if node.label.endswith("?") else ": "
    text = f"{node.label.rstrip('.')}{joint}{node.value} {node.unit or ''}".rstrip()
    return node.label if limits.too_long(text) else text


def _differing(now: list[Item] | None, then: list[Item] | None, gone: Any) -> list[Item]:
    was = {item.id: item for item in then or ()}
    changed = [item for item in now or () if was.pop(item.id, None) != item]
    return changed + [item.model_copy(update={"status": gone}) for item in was.values()]
