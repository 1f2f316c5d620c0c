"""A case's first graph, and a line that describes any."""

from __future__ import annotations

from collections import Counter

from ..domain.narrative import Text
from ..support.wording import clipped, counted, listed
from .model import GraphUpdate, SituationEdge, SituationGraph, SituationNode, Wire, make_graph, make_node
from .update import apply_graph_update

_LABEL = 160


class Reconstruction(Wire):
    """A scenario, as a model has understood it."""

    summary: Text = ""
    goal: Text | None = None
    nodes: tuple[SituationNode, ...] = ()
    edges: tuple[SituationEdge, ...] = ()


def build_initial_graph(scenario: str, reconstruction: Reconstruction) -> SituationGraph:
    empty = make_graph(central_statement=scenario, goal=reconstruction.goal)
    update = GraphUpdate(added_nodes=reconstruction.nodes, added_edges=reconstruction.edges)
    return apply_graph_update(empty, update)


def build_minimal_graph(scenario: str) -> SituationGraph:
    """All that can be held without a model: that someone said this."""
    node = make_node(clipped(scenario.strip(), _LABEL), kind="reported_claim", confidence="low")
    return make_graph(central_statement=scenario, nodes=[node])


def describe_graph(graph: SituationGraph) -> str:
    """`4 nodes (2 observations, 1 metric and 1 unknown), 3 edges; 1 unknown open.`"""
    kinds = Counter(node.kind.replace("_", " ") for node in graph.nodes)
    detail = f" ({listed([counted(times, kind) for kind, times in kinds.most_common()])})" if kinds else ""
    return (
        f"{counted(len(graph.nodes), 'node')}{detail}, {counted(len(graph.edges), 'edge')}; "
        f"{counted(len(graph.open_unknowns), 'unknown')} open."
    )
