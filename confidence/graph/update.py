"""Changing a graph. Graphs are immutable, so an update is taken whole or leaves no trace."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any

from ..errors import ConfidenceError
from .model import GraphUpdate, NodeChange, SituationGraph, SituationNode, SituationStatus, Value
from .query import find_affected_nodes, validate_graph_references


class GraphError(ConfidenceError, ValueError):
    """An update does not fit its graph. `errors` holds every reason."""

    def __init__(self, errors: list[str]):
        super().__init__("; ".join(errors))
        self.errors = errors


@dataclass(frozen=True, slots=True)
class Resolution:
    graph: SituationGraph
    previous_status: SituationStatus
    new_status: SituationStatus
    previous_value: Value
    new_value: Value
    reason: str
    affected_nodes: list[str]


def validate_graph_update(graph: SituationGraph, update: GraphUpdate) -> list[str]:
    """Why the update cannot be applied; nothing if it can."""
    try:
        apply_graph_update(graph, update)
    except GraphError as error:
        return error.errors
    return []


def apply_graph_update(graph: SituationGraph, update: GraphUpdate) -> SituationGraph:
    """The graph after the update. Raises GraphError if any part of it does not fit."""
    if errors := _misfits(graph, update):
        raise GraphError(errors)
    gone, cut = set(update.removed_node_ids), set(update.removed_edge_ids)
    changes = {change.node_id: change for change in update.updated_nodes}
    answered = set(update.resolved_unknown_node_ids)
    nodes = [
        _changed(node, changes.get(node.id), node.id in answered, gone)
        for node in (*graph.nodes, *update.added_nodes)
        if node.id not in gone
    ]
    edges = [edge for edge in graph.edges if not {edge.from_node_id, edge.to_node_id} & gone]
    restated = {id for id, change in changes.items() if change.new_status}
    resolved = [id for id in graph.resolved_node_ids if id not in gone and id not in restated]
    resolved += [node.id for node in nodes if node.kind == "unknown" and not node.is_open]
    active = graph.active_unknown_node_id
    after = graph.but(
        nodes=nodes,
        edges=[edge for edge in edges if edge.id not in cut] + list(update.added_edges),
        resolved_node_ids=tuple(dict.fromkeys(resolved)),
        active_unknown_node_id=None if active in gone or active in resolved else active,
        next_check=update.next_check or graph.next_check,
    )
    if errors := validate_graph_references(after):
        raise GraphError(errors)
    return after


def resolve_unknown_node(
    graph: SituationGraph, node_id: str, new_status: SituationStatus, new_value: Value, reason: str
) -> Resolution:
    node = graph.by_id.get(node_id)
    if node is None or node.kind != "unknown":
        raise GraphError([f"'{node_id}' is not an unknown"])
    change = NodeChange(node_id=node_id, new_status=new_status, new_value=new_value, reason=reason)
    after = apply_graph_update(graph, GraphUpdate(updated_nodes=(change,)))
    affected = find_affected_nodes(after, node_id)
    return Resolution(
        after, node.status, new_status, node.value, after.by_id[node_id].value, reason, affected
    )


def _misfits(graph: SituationGraph, update: GraphUpdate) -> list[str]:
    """What only the update can show. Loose ends and duplicates are found in the result."""
    nodes = graph.by_id | {node.id: node for node in update.added_nodes}
    edges = {edge.id for edge in graph.edges}
    changed = [change.node_id for change in update.updated_nodes]
    answered, removed = set(update.resolved_unknown_node_ids), set(update.removed_node_ids)
    touched = [*changed, *update.resolved_unknown_node_ids]
    return [
        *(f"there is no node '{id}'" for id in (*touched, *update.removed_node_ids) if id not in nodes),
        *(f"there is no edge '{id}'" for id in update.removed_edge_ids if id not in edges),
        *(f"'{id}' is changed twice" for id, times in Counter(changed).items() if times > 1),
        *(f"'{id}' is both changed and removed" for id in touched if id in removed),
        *(f"'{node.id}' is both added and removed" for node in update.added_nodes if node.id in removed),
        *(
            f"'{id}' is not an unknown, so it cannot be resolved"
            for id in update.resolved_unknown_node_ids
            if id in nodes and nodes[id].kind != "unknown"
        ),
        *(
            f"'{change.node_id}' is both resolved and made {change.new_status}"
            for change in update.updated_nodes
            if change.node_id in answered and change.new_status not in (None, "resolved")
        ),
    ]


def _changed(node: SituationNode, change: NodeChange | None, answered: bool, gone: set[str]) -> SituationNode:
    fields: dict[str, Any] = {}
    if change:
        fields = {
            "status": change.new_status,
            "value": change.new_value,
            "confidence": change.confidence,
            "importance": change.importance,
            "needs_observation": change.needs_observation,
            "sources": tuple(dict.fromkeys((*node.sources, *change.added_sources))),
        }
    if answered:
        fields["status"] = "resolved"
    if gone:
        fields["depends_on"] = tuple(id for id in node.depends_on if id not in gone)
        fields["affects"] = tuple(id for id in node.affects if id not in gone)
    fields = {name: value for name, value in fields.items() if value not in (None, getattr(node, name))}
    if not fields:
        return node  # a fresh reason for the same status is not a change
    if change:
        fields["evidence_ids"] = tuple(dict.fromkeys((*node.evidence_ids, *change.added_evidence_ids)))
        fields["notes"] = (*node.notes, change.reason) if change.reason else node.notes
    return node.model_copy(update=fields)
