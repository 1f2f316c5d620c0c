"""The working view: a case as a model is shown it. Smaller than the archive, it holds all the evidence.

It saves by aliases, by leaving out defaults and by saying nothing twice, never by judging what matters. This
layout is part of every prompt protocol, so a change to it needs a new one.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ...graph.model import SituationGraph, SituationNode
from ...graph.narrate import conflicts
from .record import Evidence, Record

CATALOGUE = 12
_WORTH_A_POINTER = 20  # shorter text costs less to repeat than to point at
_STANDING = {"supported": 3, "known": 3, "resolved": 3, "provisional": 2, "unknown": 2, "weakened": 1}
_CONFIDENCE = ("low", "medium", "high")


@dataclass(slots=True)
class View:
    """What is sent, and what each alias in it stands for."""

    content: dict[str, Any] = field(default_factory=dict)
    nodes: dict[str, str] = field(default_factory=dict)
    unknowns: dict[str, str] = field(default_factory=dict)  # those among the nodes that are open questions
    conflicts: dict[str, str] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)


def working_view(case: Record) -> View:
    return _Viewer(case).view()


def active_hypothesis(graph: SituationGraph) -> SituationNode | None:
    """The conclusion that stands best: by status, then support, then confidence, then the latest."""
    support = Counter(edge.to_node_id for edge in graph.edges if edge.relationship == "supports")
    return max(
        (node for node in reversed(graph.nodes) if node.kind == "conclusion" and node.status in _STANDING),
        key=lambda node: (_STANDING[node.status], support[node.id], _CONFIDENCE.index(node.confidence)),
        default=None,
    )


class _Viewer:
    def __init__(self, case: Record):
        self._case, self._graph = case, case.graph
        self._evidence = {each.id: f"e{number}" for number, each in enumerate(case.evidence, 1)}
        self._first_said: dict[str, str] = {}
        self._answers: dict[str, list[Any]] = {}  # by evidence: what it settled, in other words than its own
        said = {each.id: each.answer for each in case.evidence}
        # By position, so that a node keeps its alias as the case grows.
        self._shown = {
            f"n{number}": node
            for number, node in enumerate(self._graph.nodes, 1)
            if not self._counted(node, said)
        }
        self._aliases = {node.id: alias for alias, node in self._shown.items()}
        cited = Counter([each.speaker for each in case.evidence if each.speaker])
        cited.update(source for node in self._shown.values() for source in node.sources)
        self._sources = {name: f"@{number}" for number, name in enumerate(cited, 1)}
        self._catalogue = [name for name, _ in cited.most_common(CATALOGUE)]
        self._named = set(self._catalogue)

    def _counted(self, node: SituationNode, said: dict[str, str]) -> bool:
        """Whether it is a settled question that can be left to the count with no evidence lost."""
        if node.kind != "unknown" or node.id in self._graph.open_unknowns:
            return False
        if node.notes or node.sources or node.description or node.status == "contradicted":
            return False
        if node.value is None:
            return True
        origin = next((id for id in reversed(node.evidence_ids) if id in said), None)
        if origin and (node.unit or str(node.value) not in said[origin]):
            self._answers.setdefault(origin, []).append(f"{node.value} {node.unit or ''}".rstrip())
        return origin is not None

    def view(self) -> View:
        graph, shown, evidence = self._graph, self._shown, self._case.evidence
        active = active_hypothesis(graph)
        questions = {alias: node for alias, node in shown.items() if node.id in graph.open_unknowns}
        clashes = {f"c{number}": edge for number, edge in enumerate(conflicts(graph), 1)}
        clash_aliases = {edge.id: alias for alias, edge in clashes.items()}
        # The words themselves are written first, so that it is a node that points at them.
        said = [self._said(each) for each in evidence]
        told = bool(evidence) and evidence[0].answer == graph.central_statement
        situation = None if told else self._once(graph.central_statement, "situation")
        nodes = {alias: self._node(alias, node, active) for alias, node in shown.items()}
        hypotheses = [alias for alias, node in shown.items() if node.kind == "conclusion"]
        apart = {*hypotheses, *questions}
        content = _filled(
            goal=graph.goal,
            situation=situation,
            sources=self._sources_listed(),
            evidence=[entry for entry, each in zip(said, evidence, strict=True) if each.read],
            findings=[node for alias, node in nodes.items() if alias not in apart],
            hypothesis=active and nodes[self._aliases[active.id]],
            alternatives=[nodes[alias] for alias in hypotheses if shown[alias] is not active],
            links=list(self._links(clash_aliases)),
            open=[nodes[alias] for alias in questions],
            settledQuestions=len(graph.nodes) - len(shown) or None,
            flags=list(graph.flags),
            nextCheck=graph.next_check,
            new=[entry for entry, each in zip(said, evidence, strict=True) if not each.read],
        )
        return View(
            content,
            {alias: node.id for alias, node in shown.items()},
            {alias: node.id for alias, node in questions.items()},
            {alias: edge.id for alias, edge in clashes.items()},
            {alias: name for name, alias in self._sources.items()},
        )

    def _said(self, evidence: Evidence) -> dict[str, Any]:
        alias = self._evidence[evidence.id]
        return _filled(
            id=alias,
            about=self._aliases.get(evidence.about or "") if not evidence.read else None,
            asked=self._once(evidence.question, f"{alias}.asked"),
            by=self._source(evidence.speaker) if evidence.speaker else None,
            said=self._once(evidence.answer, alias),
            settled=self._answers.get(evidence.id),
        )

    def _node(self, alias: str, node: SituationNode, active: SituationNode | None) -> dict[str, Any]:
        asks = node.id in self._graph.open_unknowns
        brief = node.kind == "conclusion" and node is not active
        # A host's own evidence ids have no text here, but still show which findings share an origin.
        origins = [self._evidence.setdefault(id, f"e{len(self._evidence) + 1}") for id in node.evidence_ids]
        return _filled(
            id=alias,
            kind=None if asks or node.kind == "conclusion" else node.kind,
            text=self._once(node.label, alias),
            detail=None if brief else self._once(node.description, f"{alias}.detail"),
            # A rival keeps these too: they are how a later answer can rule it out.
            mechanism=self._once(node.mechanism, f"{alias}.mechanism"),
            falsifiedBy=self._once(node.falsified_by, f"{alias}.falsifiedBy"),
            value=node.value,
            unit=node.unit,
            status=None if asks else node.status,
            confidence=None if brief or node.confidence == "medium" else node.confidence,
            importance=node.importance if asks else None,
            needsObservation=(asks and node.needs_observation) or None,
            area=None if brief else node.area,
            notes=[self._once(note, f"{alias}.notes") for note in node.notes],
            origin=[*([] if asks else origins), *map(self._source, node.sources)],
        )

    def _links(self, clashes: dict[str, str]) -> Iterable[str]:
        graph, aliases = self._graph, self._aliases
        links: dict[tuple[str, str, str], tuple[str, str]] = {}
        for node in graph.nodes:
            links |= {(node.id, "depends_on", id): ("", "") for id in node.depends_on}
            links |= {(node.id, "affects", id): ("", "") for id in node.affects}
        for edge in graph.edges:
            around = (f"{clashes[edge.id]}: " if edge.id in clashes else "", edge.description)
            links[edge.from_node_id, edge.relationship, edge.to_node_id] = around
        for (start, relationship, end), (lead, remark) in links.items():
            if remark or (start in aliases and end in aliases):
                link = f"{lead}{aliases.get(start, 'settled')} {relationship} {aliases.get(end, 'settled')}"
                yield f"{link}: {remark}" if remark else link

    def _sources_listed(self) -> dict[str, Any]:
        listed = {alias: name for name, alias in self._sources.items() if name in self._catalogue}
        rest = len(self._sources) - len(listed)
        return {**listed, "total": len(self._sources), "unlisted": rest} if rest else listed

    def _source(self, name: str) -> str | dict[str, str]:
        """One that the catalogue has no room for is named where it is first cited."""
        if name in self._named:
            return self._sources[name]
        self._named.add(name)
        return {self._sources[name]: name}

    def _once(self, text: str | None, place: str) -> str | dict[str, str] | None:
        if text is None or len(text) < _WORTH_A_POINTER:
            return text
        if text in self._first_said:
            return {"sameAs": self._first_said[text]}
        self._first_said[text] = place
        return text


def _filled(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, "", [], {})}
