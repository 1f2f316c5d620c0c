"""The situation graph and an update to it. Names are snake_case in Python and camelCase on the wire."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from ..domain.narrative import CouldChange, Flag, Id, Importance, Text
from ..errors import InputError
from ..support import limits
from ..support.validation import input_error
from ..support.wording import repair_surrogates

SituationKind = Literal[
    "observation",
    "reported_claim",
    "metric",
    "state",
    "transition",
    "relationship",
    "assumption",
    "unknown",
    "conclusion",
]
SituationStatus = Literal[
    "known", "unknown", "provisional", "supported", "weakened", "contradicted", "resolved"
]
ConfidenceLevel = Literal["low", "medium", "high"]
SituationRelationship = Literal[
    "supports",
    "weakens",
    "contradicts",
    "depends_on",
    "causes",
    "may_cause",
    "measures",
    "compares_with",
    "updates",
    "other",
]
Value = Text | bool | int | float | None
Label = Annotated[Text, Field(pattern=r"\S")]

_Model = TypeVar("_Model", bound="Wire")
_SLUG = 32


class Wire(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        populate_by_name=True,
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True)


class SituationNode(Wire):
    """One thing that is known, claimed, assumed, concluded or asked."""

    id: Id
    label: Label
    description: Text = ""
    kind: SituationKind = "observation"
    status: SituationStatus = "provisional"
    confidence: ConfidenceLevel = "medium"
    value: Value = Field(default=None, description="A metric's reading, or the answer to an unknown.")
    unit: Text | None = None
    area: Text | None = None
    sources: tuple[Text, ...] = Field(default=(), description="Who or what it is known from.")
    evidence_ids: tuple[Id, ...] = Field(default=(), description="The answers that it was read from.")
    notes: tuple[Text, ...] = Field(default=(), description="Why its status changed, oldest first.")
    depends_on: tuple[Id, ...] = ()
    affects: tuple[Id, ...] = ()
    mechanism: Text = Field(default="", description="Of a hypothesis: how it would bring about what is seen.")
    falsified_by: Text = Field(default="", description="Of a hypothesis: what would show it to be false.")
    importance: Importance = Field(default="material", description="Of an unknown.")
    could_change: CouldChange | None = Field(default=None, description="Of an unknown.")
    needs_observation: bool = Field(
        default=False, description="Of an unknown: only a live check can answer it."
    )

    @property
    def is_open(self) -> bool:
        """Whether it is a question that has no answer yet."""
        return self.kind == "unknown" and self.status in ("unknown", "provisional", "weakened")


class SituationEdge(Wire):
    """Read as a sentence: from, relationship, to."""

    id: Id
    from_node_id: Id
    to_node_id: Id
    relationship: SituationRelationship = "other"
    confidence: ConfidenceLevel = "medium"
    description: Text = ""

    @property
    def sense(self) -> tuple[str, str, str]:
        """Equal for two edges that say the same thing."""
        ends = self.from_node_id, self.to_node_id
        if self.relationship in ("contradicts", "compares_with"):
            return min(ends), self.relationship, max(ends)
        return ends[0], self.relationship, ends[1]


class SituationGraph(Wire):
    """Everything that a case holds at one moment."""

    central_statement: Text = ""
    goal: Text | None = Field(default=None, description="The decision that the case serves.")
    nodes: tuple[SituationNode, ...] = ()
    edges: tuple[SituationEdge, ...] = ()
    active_unknown_node_id: Id | None = None
    resolved_node_ids: tuple[Id, ...] = ()
    current_summary: Text = ""
    next_check: Text | None = None
    flags: tuple[Flag, ...] = Field(default=(), description="Grounds to keep going, which only a host sets.")

    @cached_property
    def by_id(self) -> dict[str, SituationNode]:
        return {node.id: node for node in self.nodes}

    @cached_property
    def open_unknowns(self) -> dict[str, SituationNode]:
        resolved = set(self.resolved_node_ids)
        return {node.id: node for node in self.nodes if node.is_open and node.id not in resolved}

    def but(self, **changes: Any) -> SituationGraph:
        """A changed copy. `model_copy` would carry the cached indexes over."""
        kept = {name: getattr(self, name) for name in type(self).model_fields}
        return SituationGraph(**kept | changes)


class NodeChange(Wire):
    """Whatever is left out keeps its value."""

    node_id: Id
    new_status: SituationStatus | None = None
    new_value: Value = None
    confidence: ConfidenceLevel | None = None
    importance: Importance | None = None
    needs_observation: bool | None = None
    added_sources: tuple[Text, ...] = ()
    added_evidence_ids: tuple[Id, ...] = ()
    reason: Text = ""


class GraphUpdate(Wire):
    added_nodes: tuple[SituationNode, ...] = ()
    updated_nodes: tuple[NodeChange, ...] = ()
    removed_node_ids: tuple[Id, ...] = ()
    added_edges: tuple[SituationEdge, ...] = ()
    removed_edge_ids: tuple[Id, ...] = ()
    resolved_unknown_node_ids: tuple[Id, ...] = ()
    next_check: Text | None = None


def wording(text: str) -> str:
    """Equal for texts that differ only in case, spacing or the closing stop. `-5%` and `5%` differ."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".!?。 ")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:10]


def make_node_id(label: str) -> str:
    """The same label always has the same id, so a model that repeats itself adds nothing."""
    words = wording(label)
    slug = re.sub(r"[^a-z0-9]+", "-", words[: 4 * _SLUG])[:_SLUG].strip("-")
    return f"{slug or 'node'}-{digest(words)}"


def make_node(label: str, **fields: Any) -> SituationNode:
    status = "unknown" if fields.get("kind") == "unknown" else "provisional"
    return SituationNode.model_validate(
        {"id": make_node_id(label), "label": label, "status": status} | fields
    )


def make_edge(
    from_node_id: str, to_node_id: str, relationship: SituationRelationship = "other", **fields: Any
) -> SituationEdge:
    id = f"{relationship}-{digest(repr((from_node_id, to_node_id)))}"
    ends = {"from_node_id": from_node_id, "to_node_id": to_node_id}
    return SituationEdge.model_validate({"id": id, "relationship": relationship} | ends | fields)


def make_graph(**fields: Any) -> SituationGraph:
    return SituationGraph(**fields)


def parse(model: type[_Model], data: object) -> _Model:
    """Check data from outside, or raise an InputError that names the field and the cause."""
    try:
        return model.model_validate(mended(data))
    except ValidationError as error:
        fault = input_error(error.errors()[0], model)
    if "value" in fault.path[:-1] or "facts" in fault.path[:-2]:  # pydantic names each type that it tried
        raise InputError("must be text, a number, true or false", fault.path[:-1])
    raise fault


def mended(value: object, depth: int = 0) -> Any:
    """The same data without half characters, which JSON can carry and nothing can then save."""
    if isinstance(value, str):
        return repair_surrogates(value)
    if depth < limits.NESTING and isinstance(value, list | tuple):
        return [mended(each, depth + 1) for each in value]
    if depth < limits.NESTING and isinstance(value, Mapping):
        return {mended(key, limits.NESTING): mended(each, depth + 1) for key, each in value.items()}
    return value
