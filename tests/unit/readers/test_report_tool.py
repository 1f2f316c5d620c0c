"""An agent's own reports, in a trace."""

import json

import jsonschema
import pytest
from support.chats import trace

from confidence import Facilitator, InputError
from confidence.domain.vocabulary import UNDETERMINED
from confidence.integrations import report_tool


def seen(id, source):
    return {"id": id, "text": f"Fact {id}", "status": "supported", "sources": [source]}


REPORTS = [
    {"goal": "Why is it slow?", "unknowns": [{"id": id, "text": f"{id}?"} for id in ("pool", "deploy")]},
    {"findings": [seen("a", "log"), seen("b", "config")], "unknowns": [{"id": "pool", "status": "resolved"}]},
    {
        "findings": [{**seen("why", "test"), "kind": "conclusion", "rests_on": ["a", "b"]}],
        "unknowns": [{"id": "deploy", "status": "resolved"}],
    },
]


def run(name="report_step", **more):
    steps = [
        step
        for number, report in enumerate(REPORTS)
        for step in (("read", {"page": number}, f"Page {number}"), (name, report | more, "Recorded."))
    ]
    return Facilitator("agent").start().feed(trace(*steps))


@pytest.mark.parametrize(
    ("name", "more"),
    [
        ("report_step", {}),
        ("report_step", {"flags": None}),
        ("mcp__confidence__report_step", {"investigation": "x"}),
    ],
)
def test_reports_become_items_and_stop_the_run(name, more):
    *before, last = run(name, **more)
    assert {each.action for each in before} == {"continue"}
    assert (last.behaviour, last.action, last.about.id) == ("stop_and_report", "stop", "why")
    assessment = last.assessment
    assert (assessment.phase.value, assessment.evidence.value) == ("concluding", "strong")
    assert UNDETERMINED not in (assessment.progress.value, assessment.uncertainty.value)


def test_another_tool_with_those_arguments_reports_nothing():
    assert run("misreport_step")[-1].assessment.sufficiency.value == UNDETERMINED


@pytest.mark.parametrize(
    ("arguments", "cause"), [({"findings": [{"text": "x"}]}, "findings[0].id"), ([1], "JSON object")]
)
def test_a_report_that_cannot_be_read_gives_a_warning(arguments, cause):
    (warning,) = Facilitator("agent").decide(trace(("report_step", arguments, "Recorded."))).warnings
    assert cause in warning


def test_a_report_counts_in_a_turn_as_in_messages():
    turns = [{"question": f"report_step({json.dumps(report)})", "answer": "Recorded."} for report in REPORTS]
    assert Facilitator("agent").decide(turns).action == "stop"


def test_the_schema_is_plain_and_takes_real_reports():
    schema = report_tool()["function"]["parameters"]
    for report in REPORTS:
        jsonschema.validate(report, schema)
    assert not any(
        word in json.dumps(schema) for word in ("$ref", "anyOf", "additionalProperties", "inferred")
    )
    assert report_tool("anthropic")["input_schema"] == report_tool("openai_responses")["parameters"] == schema
    assert report_tool("bedrock")["toolSpec"]["inputSchema"]["json"] == schema
    with pytest.raises(InputError, match="anthropic"):
        report_tool("antropic")


def test_geminis_own_library_takes_the_tool():
    from google.genai.types import FunctionDeclaration

    assert FunctionDeclaration(**report_tool("gemini")).parameters.properties["findings"].items.required == [
        "id"
    ]
