"""From what a model proposes to an update that fits the graph, or to reasons why it does not.

A model never names a real id and cannot remove a node. Aliases are expanded in reference fields alone; free
text is kept as it was written. Whatever merely repeats the graph changes nothing.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ...graph.build import Reconstruction
from ...graph.model import (
    GraphUpdate,
    NodeChange,
    SituationEdge,
    SituationGraph,
    SituationNode,
    make_edge,
    make_node,
    make_node_id,
    wording,
)
from ...graph.query import dependencies
from ...graph.update import validate_graph_update
from ...language import sentences
from ...llm.asking import Unusable
from ...support.wording import clipped
from .record import Evidence, Record
from .replies import Additions, AnalysisReply, NewFinding, UpdateReply
from .working_view import View

_SEEN = ("observation", "metric", "state", "transition")
_SOURCE_ALIAS = re.compile(r"@\d+")
_YES_OR_NO = re.compile(r"\W*(yes|yeah|no|nope)\s*[,.;]", re.IGNORECASE)  # "no idea" is neither
_GROUNDED = 1 / 3  # the share of a finding's terms that must have been said; it leaves room for paraphrase
_RESTATED = 0.8  # and the share at which an old finding has really been said again
_AREA = 40  # characters. Anything longer is a sentence, and every such area would count as a new one.
_OWN_CONTENT = 3  # terms. A shorter answer, such as "yes", means what its question makes it mean.


def interpretation(reply: AnalysisReply, scenario: Evidence) -> Reconstruction:
    draft = _Draft(SituationGraph(), View(), [scenario])
    draft.add(reply)
    update = draft.finished()
    if not update.added_nodes:
        raise Unusable(["it has no findings and no unknowns"])
    return Reconstruction(
        summary=reply.summary, goal=reply.decision or None, nodes=update.added_nodes, edges=update.added_edges
    )


def proposed_update(reply: UpdateReply, case: Record, view: View) -> GraphUpdate:
    unread = [each for each in case.evidence if not each.read]
    draft = _Draft(case.graph, view, unread)
    draft.add(reply)
    draft.revise(reply)
    update = draft.finished(reply.next_check)
    if not all(map(_brief, unread)) and draft.only_copies(reply):
        raise Unusable(["findings: these are already recorded; take them from the NEW answer alone"])
    # Models find news in anything, and a loop would then pass for progress.
    if all(_no_answer(each) for each in unread):
        checks = [each.node_id for each in update.updated_nodes if each.needs_observation]
        return GraphUpdate(
            updated_nodes=tuple(NodeChange(node_id=id, needs_observation=True) for id in checks)
        )
    earlier = {(each.speaker, wording(each.answer)): each for each in case.evidence if each.read}
    exchanges = {_exchange(each) for each in case.evidence if each.read}
    if all(_exchange(each) in exchanges and not _brief(each) for each in unread):
        return GraphUpdate()
    if all((each.speaker, wording(each.answer)) in earlier and not _brief(each) for each in unread):
        # Old words may still answer a new question.
        kept = tuple(each for each in update.updated_nodes if each.node_id in case.graph.by_id)
        return update if unread[-1].tool else GraphUpdate(updated_nodes=kept)
    return update


def _exchange(evidence: Evidence) -> tuple[str | None, str, str]:
    return evidence.speaker, wording(evidence.question or ""), wording(evidence.answer)


def _brief(evidence: Evidence) -> bool:
    return len(sentences.read(evidence.answer).terms) < _OWN_CONTENT


def _no_answer(evidence: Evidence) -> bool:
    said = sentences.read(evidence.answer)
    only_that = said.terms <= {"sorry"} and not _YES_OR_NO.match(evidence.answer)
    return not evidence.tool and "not_knowing" in said.signs and only_that


def _area(words: str) -> str | None:
    return words if 0 < len(words) <= _AREA else None


def _told(words: str) -> str:
    """Empty where a model only filled the space."""
    return words if any(map(str.isalnum, words)) and words != "null" else ""


def _identity(kind: str, label: str) -> str:
    """A question, a hypothesis and a finding may share their words and still be three things."""
    return f"{kind} {wording(label)}" if kind in ("unknown", "conclusion") else wording(label)


class _Draft:
    def __init__(self, graph: SituationGraph, view: View, unread: Sequence[Evidence]):
        self._graph, self._view = graph, view
        self._origin = tuple(each.id for each in unread)
        self._answer = unread[-1].answer
        self._answered_in = frozenset().union(*[sentences.read(each.answer).terms for each in unread])
        self._speaker = unread[-1].speaker if unread[-1].tool else None
        said = [text or "" for each in unread for text in (each.question, each.answer, each.speaker)]
        self._words = "\n".join(said).casefold()
        self._terms = frozenset().union(*[sentences.read(text).terms for text in said])
        self._ids = {_identity(node.kind, node.label): node.id for node in graph.nodes}
        self._references: dict[str, str | None] = dict(view.nodes)  # None where it could mean two things
        self._nodes: dict[str, SituationNode] = {}
        self._edges: dict[tuple[str, str, str], SituationEdge] = {}
        self._changes: dict[str, dict[str, Any]] = {}
        self._cut: list[str] = []
        self._problems: list[str] = []

    def add(self, reply: Additions) -> None:
        for finding in reply.findings:
            self._add_finding(finding)
        for guess in reply.hypotheses:
            reasoning = {"mechanism": _told(guess.mechanism), "falsified_by": _told(guess.falsified_by)}
            self._add_node(guess.id, guess.text, kind="conclusion", confidence=guess.confidence, **reasoning)
        for unknown in reply.unknowns:
            fields = unknown.model_dump(exclude={"id", "question", "area"})
            self._add_node(unknown.id, unknown.question, kind="unknown", area=_area(unknown.area), **fields)
        held = {edge.sense for edge in self._graph.edges}
        for link in reply.links:
            start, end = (self._expand(each, self._references, "links") for each in (link.start, link.to))
            if start and end and start != end:
                edge = make_edge(start, end, link.relationship)
                if edge.sense not in held:
                    self._edges.setdefault(edge.sense, edge)

    def revise(self, reply: UpdateReply) -> None:
        view = self._view
        for answered in reply.answered:
            id = self._expand(answered.unknown, view.unknowns, "answered")
            if id and answered.answer and not answered.answer.endswith("?"):
                # An answer is shown as known, so an embroidered one gives way to what was said.
                value = answered.answer if self._was_said(answered.answer) else self._answer
                self._change(id, new_status="resolved", new_value=value)
        for rank in reply.reranked:
            if id := self._expand(rank.unknown, view.unknowns, "reranked"):
                self._change(id, importance=rank.importance, needs_observation=rank.needs_observation)
        for verdict in reply.changes:
            if not (id := self._expand(verdict.node, self._references, "changes")):
                continue
            node = self._nodes.get(id) or self._graph.by_id[id]
            if node.kind == "unknown":
                self._problems.append(f"changes: {verdict.node} is a question; use answered")
            elif self._changes.get(id, {}).get("new_status", verdict.status) != verdict.status:
                self._problems.append(f"changes: {verdict.node} is given two statuses")
            elif node.status != "known" or verdict.status in ("weakened", "contradicted"):
                self._change(id, new_status=verdict.status, reason=verdict.reason)
                if verdict.status == "supported":
                    if node.kind == "conclusion" and not self._has_support(node):
                        self._problems.append(f"changes: no finding is linked as supporting {verdict.node}")
                    self._cut += self._fallen_supports(id)
        self._cut += filter(
            None, [self._expand(each, view.conflicts, "reconciled") for each in reply.reconciled]
        )

    def only_copies(self, reply: UpdateReply) -> bool:
        """Whether it hands back old findings, and shows no sign of having read what was said."""
        said = self._answered_in
        quotes = reply.new_answer.isascii() and len(sentences.read(reply.new_answer).terms) >= _OWN_CONTENT
        if quotes and not self._echoes(reply.new_answer, said, _GROUNDED):
            return True
        return (
            bool(reply.findings)
            and not any(each.answer for each in reply.answered)
            and all(node.kind in ("unknown", "conclusion") for node in self._nodes.values())
            and not any("added_sources" in fields for fields in self._changes.values())
            and not any(self._echoes(each.text, said, _RESTATED) for each in reply.findings)
        )

    @staticmethod
    def _echoes(text: str, said: frozenset[str], share: float) -> bool:
        terms = sentences.read(text).terms
        return bool(terms) and len(terms & said) >= share * len(terms)

    def finished(self, next_check: str = "") -> GraphUpdate:
        changes = [
            NodeChange(node_id=id, added_evidence_ids=self._origin, **fields)
            for id, fields in self._changes.items()
        ]
        update = GraphUpdate(
            added_nodes=tuple(self._nodes.values()),
            updated_nodes=tuple(changes),
            added_edges=tuple(self._edges.values()),
            removed_edge_ids=tuple(self._cut),
            next_check=_told(next_check) or None,
        )
        if problems := self._problems or validate_graph_update(self._graph, update):
            raise Unusable(problems)
        return update

    def _add_finding(self, finding: NewFinding) -> None:
        source = finding.source
        if _SOURCE_ALIAS.fullmatch(source):
            source = self._expand(source, self._view.sources, "source") or ""
        elif source not in self._view.sources.values() and not self._was_said(source, share=1):
            source = ""  # a wrong attribution is worse than none
        sources = tuple(filter(None, [source or self._speaker]))
        fields: dict[str, Any] = {"kind": finding.kind, "confidence": finding.confidence, "sources": sources}
        if finding.text.isascii() and self._words.isascii() and not self._was_said(finding.text):
            fields = {"kind": "assumption", "confidence": "low"}  # it is the model's own idea
        elif finding.kind in _SEEN and finding.confidence != "low":
            fields["status"] = "known"
        id = self._add_node(finding.id, finding.text, area=_area(finding.area), **fields)
        if id and id not in self._nodes and fields.get("sources"):
            self._change(id, added_sources=sources)  # the same again from elsewhere is corroboration

    def _was_said(self, text: str, share: float = _GROUNDED) -> bool:
        return text.casefold() in self._words or self._echoes(text, self._terms, share)

    def _add_node(self, reference: str, label: str, **fields: Any) -> str | None:
        if not any(map(str.isalnum, label)):
            self._problems.append(f"{clipped(reference) or 'an item'} has no text")
            return None
        identity = _identity(fields["kind"], label)
        if (id := self._ids.get(identity)) is None:
            id = self._ids[identity] = make_node_id(identity)
            self._nodes[id] = make_node(label, id=id, evidence_ids=self._origin, **fields)
        if reference:
            self._references[reference] = id if self._references.get(reference, id) == id else None
        return id

    def _change(self, id: str, **fields: Any) -> None:
        self._changes.setdefault(id, {}).update(fields)

    def _has_support(self, node: SituationNode) -> bool:
        whole = self._graph.but(edges=(*self._graph.edges, *self._edges.values()))
        return bool(node.sources) or any(id == node.id for id, _ in dependencies(whole))

    def _fallen_supports(self, id: str) -> list[str]:
        """What is affirmed again after one of its supports fell no longer leans on that one."""
        graph = self._graph
        return [
            edge.id
            for edge in graph.edges
            if edge.sense[1:] == ("supports", id) and graph.by_id[edge.from_node_id].status == "contradicted"
        ]

    def _expand(self, alias: str, known: Mapping[str, str | None], field: str) -> str | None:
        if (id := known.get(alias)) is None:
            fault = "is the id of two items" if alias in known else "is not an id that can be used here"
            self._problems.append(f"{field}: '{clipped(alias)}' {fault}")
        return id
