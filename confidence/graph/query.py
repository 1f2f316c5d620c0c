"""Questions about a graph. Each walk visits a node once, so cycles are safe."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from typing import NamedTuple

from ..support.wording import clipped
from .model import SituationEdge, SituationGraph, SituationNode

Links = defaultdict[str, list[str]]

# A critical unknown outranks a material one, however much hangs on the second.
_IMPORTANCE = {"critical": 2.0, "material": 1.0}
_RANKED = 50  # unknowns whose reach is measured, so that the cost grows only in line with the graph


class DuplicateId(NamedTuple):
    node_id: str
    times: int


class Candidate(NamedTuple):
    node_id: str
    label: str
    score: float


def detect_duplicate_node_ids(nodes: Iterable[SituationNode]) -> list[DuplicateId]:
    return [DuplicateId(id, times) for id, times in Counter(node.id for node in nodes).items() if times > 1]


def detect_duplicate_edges(edges: Iterable[SituationEdge]) -> list[SituationEdge]:
    """The edges that say what an earlier one said."""
    first: dict[tuple[str, str, str], int] = {}
    return [edge for index, edge in enumerate(edges) if first.setdefault(edge.sense, index) != index]


def validate_graph_references(graph: SituationGraph) -> list[str]:
    """What is wrong with it; nothing if it is sound."""
    errors = [f"{times} nodes have the id '{id}'" for id, times in detect_duplicate_node_ids(graph.nodes)]
    edge_ids = Counter(edge.id for edge in graph.edges)
    errors += [f"{times} edges have the id '{id}'" for id, times in edge_ids.items() if times > 1]
    errors += [f"edge '{edge.id}' repeats another" for edge in detect_duplicate_edges(graph.edges)]
    errors += [
        f"edge '{edge.id}' joins a node to itself"
        for edge in graph.edges
        if edge.from_node_id == edge.to_node_id
    ]
    references = [
        *((f"node '{node.id}'", id) for node in graph.nodes for id in (*node.depends_on, *node.affects)),
        *((f"edge '{edge.id}'", id) for edge in graph.edges for id in (edge.from_node_id, edge.to_node_id)),
        *(("resolvedNodeIds", id) for id in graph.resolved_node_ids),
        *(("activeUnknownNodeId", id) for id in [graph.active_unknown_node_id] if id),
    ]
    return errors + [
        f"{owner} names '{clipped(id)}', which is not a node"
        for owner, id in references
        if id not in graph.by_id
    ]


def dependencies(graph: SituationGraph) -> list[tuple[str, str]]:
    """Each node that rests directly on another, with that other."""
    pairs = [(node.id, base) for node in graph.nodes for base in node.depends_on]
    for edge in graph.edges:
        if edge.relationship == "depends_on":
            pairs.append((edge.from_node_id, edge.to_node_id))
        elif edge.relationship == "supports":
            pairs.append((edge.to_node_id, edge.from_node_id))
    return pairs


def find_dependent_nodes(graph: SituationGraph, node_id: str) -> list[str]:
    """What rests on a node, however indirectly, nearest first."""
    return _reached(_dependants(graph), node_id)


def find_affected_nodes(graph: SituationGraph, node_id: str) -> list[str]:
    """What a change to a node could bear on, however indirectly, nearest first."""
    return _reached(_influence(graph), node_id)


def select_active_unknown_candidate(
    graph: SituationGraph, resolved_node_ids: Iterable[str] = ()
) -> Candidate | None:
    """The open unknown most worth asking about, of those that could change the decision.

    One that can be answered now comes before one that needs observation; then the more important; then
    the one on which more hangs; then the older.
    """
    passed_over = set(resolved_node_ids)
    decisive = [
        (node, _IMPORTANCE[node.importance] + len(_IMPORTANCE) * (not node.needs_observation))
        for node in graph.open_unknowns.values()
        if node.importance in _IMPORTANCE and node.id not in passed_over
    ]
    influence = _influence(graph)
    candidates = [
        Candidate(node.id, node.label, rank + len(_reached(influence, node.id)) / len(graph.nodes))
        for node, rank in sorted(decisive, key=lambda pair: -pair[1])[:_RANKED]
    ]
    return max(candidates, key=lambda candidate: candidate.score, default=None)


def _dependants(graph: SituationGraph) -> Links:
    links: Links = defaultdict(list)
    for node, base in dependencies(graph):
        links[base].append(node)
    return links


def _influence(graph: SituationGraph) -> Links:
    links = _dependants(graph)
    for node in graph.nodes:
        links[node.id] += node.affects
    for edge in graph.edges:
        if edge.relationship not in ("depends_on", "compares_with", "other"):
            links[edge.from_node_id].append(edge.to_node_id)
    return links


def _reached(links: Links, start: str) -> list[str]:
    reached, waiting = {start: None}, deque([start])
    while waiting:
        for id in links.get(waiting.popleft(), ()):
            if id not in reached:
                reached[id] = None
                waiting.append(id)
    return list(reached)[1:]
