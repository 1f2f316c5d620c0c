"""The situation graph: what a case holds. These names are offered to hosts, and need no model."""

from .build import Reconstruction, build_initial_graph, build_minimal_graph, describe_graph
from .model import (
    GraphUpdate,
    SituationEdge,
    SituationGraph,
    SituationNode,
    make_edge,
    make_graph,
    make_node,
    make_node_id,
)
from .query import (
    detect_duplicate_edges,
    detect_duplicate_node_ids,
    find_affected_nodes,
    find_dependent_nodes,
    select_active_unknown_candidate,
    validate_graph_references,
)
from .update import GraphError, apply_graph_update, resolve_unknown_node, validate_graph_update

__all__ = [
    "GraphError",
    "GraphUpdate",
    "Reconstruction",
    "SituationEdge",
    "SituationGraph",
    "SituationNode",
    "apply_graph_update",
    "build_initial_graph",
    "build_minimal_graph",
    "describe_graph",
    "detect_duplicate_edges",
    "detect_duplicate_node_ids",
    "find_affected_nodes",
    "find_dependent_nodes",
    "make_edge",
    "make_graph",
    "make_node",
    "make_node_id",
    "resolve_unknown_node",
    "select_active_unknown_candidate",
    "validate_graph_references",
    "validate_graph_update",
]
