"""A hypothesis says how it would work, and what would show it to be false."""

import pytest
from support.model_doubles import ANALYSIS, SAFARI, SAFARI_READ, SCENARIO, Scripted, answered, started

from confidence import Facilitator, InputError, graph
from confidence.investigation import archive
from confidence.investigation.orchestrator import Case
from confidence.investigation.report import report

FORM = {"id": "h1", "text": "The new form is broken", "confidence": "high"}
FORM |= {"mechanism": "Its script fails | so no card is sent", "falsifiedBy": "The old form fails as often"}
RIVAL = {
    "id": "h2",
    "text": "The provider is down",
    "mechanism": "null",
    "falsifiedBy": "Other shops are fine",
}
REASONED = ANALYSIS | {"hypotheses": [FORM, RIVAL]}


def test_they_are_kept_shown_to_the_model_again_and_reported():
    model = Scripted({"findings": SAFARI_READ["findings"]})
    result = answered(started(REASONED), SAFARI, model)
    nodes = [node for node in result["situationGraph"]["nodes"] if node["kind"] == "conclusion"]
    assert [(node["mechanism"], node["falsifiedBy"]) for node in nodes] == [
        (FORM["mechanism"], FORM["falsifiedBy"]),
        ("", RIVAL["falsifiedBy"]),
    ]
    assert model.view["hypothesis"]["mechanism"] == FORM["mechanism"]
    assert model.view["alternatives"][0]["falsifiedBy"] == RIVAL["falsifiedBy"]
    written = report(Case(archive.loads(result["state"]), Facilitator(), None))
    assert "| Its script fails \\| so no card is sent | The old form fails as often |" in written


@pytest.mark.parametrize(("named", "asked"), [({}, True), ({"prompt_version": "v0.3"}, False)])
def test_the_reader_asks_for_them_unless_an_earlier_version_is_named(named, asked):
    model = Scripted(REASONED, {"findings": SAFARI_READ["findings"]})
    conversation = Facilitator(reader={"name": "llm", "provider": model, **named}).start()
    conversation.step({"answer": SCENARIO})
    Facilitator(reader={"name": "llm", "provider": model}).resume(conversation.to_json()).step(
        {"answer": SAFARI}
    )
    assert ["falsifiedBy" in request.messages[0]["content"] for request in model.requests] == [asked, asked]


def test_an_unknown_version_is_refused():
    with pytest.raises(InputError, match=r"reader.prompt_version.*v0.4"):
        Facilitator(reader={"name": "llm", "provider": Scripted({}), "prompt_version": "v9"})


def test_a_host_can_work_on_a_cases_graph_and_hand_it_back():
    result = started()
    held = graph.SituationGraph.model_validate(result["situationGraph"])
    asked = graph.select_active_unknown_candidate(held)
    resolved = graph.resolve_unknown_node(held, asked.node_id, "resolved", "Safari", "From the logs").graph
    after = answered(result, "Thanks, go on.", situationGraph=resolved.to_dict())
    assert asked.node_id in after["situationGraph"]["resolvedNodeIds"]
