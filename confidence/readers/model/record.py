"""What has been said, and the graph that a model has made of it.

These are stored. A field may be added, with a default; to rename or remove one needs a migration.
"""

from __future__ import annotations

from pydantic import ConfigDict, Field

from ...graph.build import Reconstruction
from ...graph.model import GraphUpdate, SituationEdge, SituationGraph, SituationNode, Wire


class _Kept(Wire):
    model_config = ConfigDict(frozen=False, extra="ignore")


class Evidence(_Kept):
    """Something that was said, word for word. The first is the scenario."""

    id: str
    answer: str
    question: str | None = None
    about: str | None = None  # the unknown that the question was aimed at
    speaker: str | None = None
    tool: bool = False
    read: bool = False  # by a model, into the graph
    behaviour: str | None = None  # selected in reply; None until it has been assessed


class Record(_Kept):
    """The case itself: all that the working view is made from."""

    id: str
    prompt_version: str
    graph: SituationGraph = Field(default_factory=SituationGraph)
    evidence: list[Evidence] = Field(default_factory=list)


class Reply(_Kept):
    """One attempt by a model, whether it was accepted or not."""

    task: str
    evidence_id: str
    model: str
    request_sha256: str
    raw: str | None
    milliseconds: int
    problems: list[str]


class GraphHistory(_Kept):
    """A record, and how its graph came about."""

    case: Record
    interpretation: Reconstruction | None = None  # of the scenario, as it was accepted
    updates: list[GraphUpdate] = Field(default_factory=list)
    replaced_nodes: list[SituationNode] = Field(default_factory=list)  # by a host's own edits
    replaced_edges: list[SituationEdge] = Field(default_factory=list)
    replies: list[Reply] = Field(default_factory=list)
    narrated: SituationGraph | None = None  # the graph as last assessed, while it differs from the case's
