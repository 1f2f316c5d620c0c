"""A real Ollama with a very small model: this tests the wire, and says nothing of reasoning."""

import json
import os

import pytest
from support.model_doubles import NO_OUTAGE, SAFARI, SCENARIO

from confidence import Facilitator
from confidence.graph.model import SituationGraph, parse
from confidence.graph.query import validate_graph_references
from confidence.investigation import analyse_scenario, archive, start_case, update_case
from confidence.llm import ModelError, Request, make_provider, shapes

URL, MODEL = os.environ.get("CONFIDENCE_TEST_OLLAMA"), os.environ.get("CONFIDENCE_TEST_MODEL")
pytestmark = [
    pytest.mark.model,
    pytest.mark.skipif(not URL, reason="CONFIDENCE_TEST_OLLAMA is not set: see examples/local-model.sh"),
    pytest.mark.parametrize("path", ["", "/v1"], ids=["native", "v1"]),
]
SCHEMA = shapes.record(story=shapes.TEXT)


def provider(path, model=MODEL, **settings):
    return make_provider(model, URL + path, timeout=900, **settings)


def hurried(path):
    """Left alone, so small a model repeats itself for minutes before it is found out."""
    return provider(path, options={"max_tokens" if path else "num_predict": 300})


def test_start_and_two_updates(path):
    results = [start_case({"scenario": SCENARIO}, provider=hurried(path))]
    for answer in (SAFARI, NO_OUTAGE):
        results.append(update_case({"state": results[-1]["state"], "answer": answer}, provider=hurried(path)))
    for result in results:
        # So small a model may talk nonsense, which must be refused. The server may not fail.
        assert result["success"] or result["errorCode"] in ("invalid_reply", "incomplete"), result["error"]
        assert validate_graph_references(parse(SituationGraph, result["situationGraph"])) == []
    kept = archive.loads(results[-1]["state"])
    assert [each.answer for each in kept.case.evidence] == [SCENARIO, SAFARI, NO_OUTAGE]
    assert all(reply.raw for reply in kept.replies)
    assert any(result["success"] for result in results[1:]), [each.problems for each in kept.replies]


def test_the_reader_from_the_command_line(path, cli, write):
    """One version of the prompts on each API, to save time."""
    talk = write("talk.json", json.dumps([{"role": "user", "content": said} for said in (SCENARIO, SAFARI)]))
    reader = f"{{name: llm, prompt_version: {'v0.3' if path else 'v0.4'}}}"
    settings = ["--model", MODEL, "--url", URL + path, "--timeout", 900, "--max-tokens", 300]
    ran = cli("run", talk, "--json", "--reader", reader, *settings)
    assert (ran.status, [line["turn"] for line in ran.lines]) == (0, [1, 2]), ran.err
    unread = [each for line in ran.lines for each in line["warnings"] if "did not read" in each]
    assert len(unread) < 2 and all("no usable reply" in each for each in unread), unread


def test_the_selector(path):
    facilitator = Facilitator(strategy={"name": "llm", "provider": provider(path), "timeout": 600})
    decision = facilitator.decide([{"role": "user", "content": SCENARIO}])
    assert (decision.strategy, decision.warnings) == ("llm", [])
    assert decision.behaviour in decision.readiness.eligible


@pytest.mark.parametrize(
    ("request_", "code"),
    [
        (Request("Tell a story.", "A long one.", SCHEMA, 3), "incomplete"),
        (Request("Tell a story.", " ".join(map(str, range(3000))), SCHEMA, 3), "context_overflow"),
    ],
    ids=["reply", "prompt"],
)
def test_nothing_is_cut_in_silence(path, request_, code):
    with pytest.raises(ModelError) as caught:
        provider(path).complete(request_)
    assert caught.value.code == code


def test_a_missing_model(path):
    assert analyse_scenario(SCENARIO, provider=provider(path, "no-such-model"))["errorCode"] == "rejected"
