"""OpenTelemetry, through the SDK's own in-memory exporter."""

import asyncio
import subprocess
import sys

import httpx
import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from confidence import Experiment, Store
from confidence.domain.vocabulary import DIMENSIONS
from confidence.service.http.app import create_app

ID = "zebra@example.com"
CHAT = [{"role": "user", "content": "This is useless, the zebra pump still stops. I want a human."}] * 4


@pytest.fixture
def spans(monkeypatch):
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "_TRACER_PROVIDER", provider)  # the API lets it be set only once
    return exporter.get_finished_spans


def test_a_decision_is_a_span_within_the_hosts_own_and_holds_no_words_or_id(spans, facilitator):
    with trace.get_tracer("host").start_as_current_span("request") as request:
        decision = asyncio.run(facilitator.adecide(CHAT, id=ID, facts={"zebra": 1}))
    span, _ = spans()
    assert (span.name, span.parent.span_id) == ("confidence.decision", request.context.span_id)
    assert request.start_time <= span.start_time < span.end_time <= request.end_time
    told = {key.removeprefix("confidence."): value for key, value in span.attributes.items()}
    for name in ("turn", "behaviour", "basis", "steps_in", "action", "rules_revision"):
        assert told[name] == getattr(decision, name)
    assert [told[name] for name in DIMENSIONS] == [
        getattr(decision.assessment, name).value for name in DIMENSIONS
    ]
    assert "wants_human" in told["said"]
    assert told["warnings"] == len(decision.warnings) > 0
    assert "zebra" not in span.to_json()


def test_the_id_is_added_only_on_request(spans, facilitator, monkeypatch):
    monkeypatch.setenv("CONFIDENCE_TRACE_IDS", "true")
    facilitator.start(ID).feed(CHAT[:2])
    assert [span.attributes["gen_ai.conversation.id"] for span in spans()] == [ID, ID]


def test_a_holdout_is_traced_as_the_host_was_told_it(spans, write):
    file = write("e.yaml", "format: 1\nname: e\narms: {a: {weight: 1, deliver: false}, b: {shadow: true}}\n")
    with Experiment(file, ":memory:") as experiment:
        given = experiment.start("c").feed(CHAT)
    assert any(each.basis in ("pattern", "convergence") for each in given)
    assert [span.attributes["confidence.steps_in"] for span in spans()] == [False] * 4


def test_the_service_joins_its_callers_trace_and_shows_no_path(spans, tmp_path):
    caller = "0af7651916cd43dd8448eb211c80319c"

    async def call(app):
        headers = {"traceparent": f"00-{caller}-b7ad6b7169203331-01"}
        transport = httpx.ASGITransport(app)
        async with httpx.AsyncClient(
            transport=transport, base_url="http://localhost", headers=headers
        ) as http:
            for path in ("decide", *[f"conversations/{ID}/messages"] * 2):
                (await http.post(f"/v1/{path}", json={"messages": CHAT[:2], "unit": ID})).raise_for_status()
            (await http.delete(f"/v1/conversations?unit={ID}")).raise_for_status()

    with Store(tmp_path / "s.db") as store:
        asyncio.run(call(create_app(store._backend)))
    assert [span.attributes["confidence.source"] for span in spans()] == ["decide", "store", "store"]
    assert {f"{span.context.trace_id:032x}" for span in spans()} == {caller}
    assert not any("zebra" in span.to_json() for span in spans())


def test_a_host_that_has_not_set_it_up_never_loads_it():
    program = "import sys, confidence; confidence.Facilitator().decide([]); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert "confidence.runtime.tracing" in loaded
    assert "opentelemetry" not in loaded.split()
