"""The situation graph, its updates and its narrator."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from confidence import InputError
from confidence.graph import build, query
from confidence.graph.model import (
    GraphUpdate,
    NodeChange,
    SituationGraph,
    make_edge,
    make_graph,
    make_node,
    make_node_id,
    parse,
)
from confidence.graph.narrate import narrate
from confidence.graph.story import story
from confidence.graph.update import (
    GraphError,
    apply_graph_update,
    resolve_unknown_node,
    validate_graph_update,
)

GRAPH = make_graph(
    goal="Roll back?",
    nodes=[
        make_node(
            "Error rate", id="rate", kind="metric", status="known", value=6, unit="%", sources=["logs"]
        ),
        make_node("Nothing changed", id="claim", kind="reported_claim"),
        make_node("The form is broken", id="form", kind="conclusion", depends_on=["which"]),
        make_node("Which browsers?", id="which", kind="unknown"),
        make_node("Any outage?", id="outage", kind="unknown"),
    ],
    edges=[
        make_edge("rate", "form", "supports", id="e1"),
        make_edge("rate", "claim", "contradicts", id="e2"),
    ],
)


def test_ids_come_from_the_words_of_a_label():
    assert make_node_id("Errors  rose.") == make_node_id("errors rose")
    labels = ["-5%", "5%", "错误", "失败", "x" * 99 + "a", "x" * 99 + "b"]
    assert len(set(map(make_node_id, labels))) == len(labels)


def test_the_wire_is_camel_case_and_comes_back_the_same():
    wire = GRAPH.to_dict()
    assert wire["edges"][0]["fromNodeId"] == "rate" and wire["nodes"][2]["dependsOn"] == ["which"]
    assert parse(SituationGraph, wire) == GRAPH


@pytest.mark.parametrize(
    ("node", "message"),
    [
        ({"kind": "metirc"}, r"nodes\[0\].kind: .*Did you mean 'metric'"),
        ({"dependson": []}, "Did you mean 'dependsOn'"),
        ({"label": " "}, "label: must not be empty"),
        ({"value": [1]}, r"nodes\[0\].value: must be text, a number"),
        ({"value": float("nan")}, r"nodes\[0\].value: must be text, a number"),
    ],
)
def test_a_bad_node_is_named(node, message):
    with pytest.raises(InputError, match=message):
        parse(SituationGraph, {"nodes": [{"id": "a", "label": "A", **node}]})


def test_duplicates_and_loose_ends_are_all_reported():
    again = make_edge("claim", "rate", "contradicts", id="e3")
    graph = GRAPH.but(
        nodes=[*GRAPH.nodes, GRAPH.nodes[0]],
        edges=[*GRAPH.edges, again, make_edge("rate", "gone")],
        active_unknown_node_id="lost",
    )
    assert query.detect_duplicate_node_ids(graph.nodes) == [("rate", 2)]
    assert query.detect_duplicate_edges(graph.edges) == [again]
    assert len(query.validate_graph_references(graph)) == 4
    assert query.validate_graph_references(GRAPH) == []


def test_a_long_cycle_is_walked_once():
    nodes = [make_node(str(n), id=str(n), depends_on=[str((n - 1) % 3000)]) for n in range(3000)]
    graph = make_graph(nodes=[*nodes, make_node("Cause", id="cause", affects=["0"])])
    assert query.find_dependent_nodes(graph, "0") == [str(n) for n in range(1, 3000)]
    assert query.find_dependent_nodes(graph, "cause") == []
    assert len(query.find_affected_nodes(graph, "cause")) == 3000


def test_the_active_unknown_is_the_one_on_which_most_hangs_and_never_a_peripheral_one():
    graph = GRAPH.but(nodes=[make_node("Font?", kind="unknown", importance="peripheral"), *GRAPH.nodes[::-1]])
    assert query.select_active_unknown_candidate(graph).node_id == "which"
    assert query.select_active_unknown_candidate(graph, ["which"]).node_id == "outage"
    assert query.select_active_unknown_candidate(graph, ["which", "outage"]) is None


def test_resolving_an_unknown_says_what_it_was_and_what_it_bears_on():
    done = resolve_unknown_node(GRAPH, "which", "resolved", "Safari", "Dana looked")
    assert (done.previous_status, done.new_value, done.affected_nodes) == ("unknown", "Safari", ["form"])
    assert done.graph.resolved_node_ids == ("which",) and "which" in GRAPH.open_unknowns
    assert "which" in resolve_unknown_node(done.graph, "which", "unknown", None, "").graph.open_unknowns
    with pytest.raises(GraphError, match="not an unknown"):
        resolve_unknown_node(GRAPH, "rate", "resolved", 1, "")


def test_removing_a_node_removes_every_reference_to_it():
    after = apply_graph_update(GRAPH, GraphUpdate(removed_node_ids=["rate", "which"]))
    assert after.edges == () and after.by_id["form"].depends_on == ()


IDS = st.sampled_from([*GRAPH.by_id, "new", "other"])
FEW = {"max_size": 1}
UPDATES = st.builds(
    GraphUpdate,
    added_nodes=st.lists(st.builds(make_node, st.just("New"), id=st.sampled_from(["new", "rate"])), **FEW),
    updated_nodes=st.lists(
        st.builds(NodeChange, nodeId=IDS, newStatus=st.sampled_from(["supported", "contradicted"])), **FEW
    ),
    removed_node_ids=st.lists(IDS, **FEW),
    added_edges=st.lists(st.builds(make_edge, IDS, IDS, st.sampled_from(["supports", "contradicts"])), **FEW),
    resolved_unknown_node_ids=st.lists(IDS, **FEW),
)


@given(st.lists(UPDATES, min_size=6, max_size=12))
def test_updates_are_all_or_nothing_and_their_narration_adds_up(facilitator, updates):
    graph, conversation = GRAPH, facilitator.start()
    decision = conversation.step(narrate(graph))
    for update in updates:
        before, wire = graph, graph.to_dict()
        if validate_graph_update(graph, update):
            with pytest.raises(GraphError):
                apply_graph_update(graph, update)
        else:
            graph = apply_graph_update(graph, update)
            decision = conversation.step(narrate(graph, before))
        assert before.to_dict() == wire and query.validate_graph_references(graph) == []
        assert decision.warnings == []

    def still_open(decision):
        return {
            each["id"] for each in decision.assessment.sufficiency.missing if each["kind"] != "conclusion"
        }

    assert still_open(decision) == still_open(facilitator.start().step(narrate(graph)))


def test_only_what_changed_is_narrated():
    change = NodeChange(node_id="claim", new_status="contradicted")
    turn = narrate(apply_graph_update(GRAPH, GraphUpdate(updated_nodes=[change])), GRAPH)
    assert [(each.id, each.status) for each in turn.findings] == [("claim", "contradicted")]
    assert [(each.id, each.status) for each in turn.contradictions] == [("e2", "resolved")]
    assert turn.unknowns == [] and turn.goal is None


def test_the_story_reads_as_sentences():
    assert story(narrate(GRAPH)) == {
        "known": ["Error rate: 6 % (from logs)"],
        "assumed": [
            'Hypothesis: The form is broken (rests on "Error rate: 6 %")',
            "Nothing changed (reported, not checked)",
        ],
        "open": ["Which browsers?", "Any outage?"],
        "conflicts": ['"Error rate: 6 %" and "Nothing changed" cannot both be right.'],
        "ruledOut": [],
    }


def test_a_minimal_graph_holds_the_scenario():
    graph = build.build_minimal_graph("It broke. " * 100)
    assert graph.central_statement == "It broke. " * 100
    assert build.describe_graph(graph) == "1 node (1 reported claim), 0 edges; 0 unknowns open."
