"""The variables, statuses, codes and protocols of release 0.1.0, each tried as a user would try it.

Nothing private is imported, so that this runs against any release.
"""

import io
import json
import re
import shutil
import subprocess
import sys

import pytest
from support.model_doubles import ANALYSIS, SCENARIO, Scripted, ollama, openai, serve  # noqa: F401
from support.paths import ROOT, STORED
from support.servers import Server, environment, fault

import confidence
from confidence import Facilitator, InputError, ModelError, Store, analyse_scenario, make_provider, start_case

pytestmark = pytest.mark.soak  # they start processes

SAID = [{"role": "user", "content": "The pump stops at night."}]


def python(*arguments, **options):
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=environment(), capture_output=True, text=True, **options)


def test_the_version():
    assert re.match(r"\d+\.\d+\.\d+", confidence.__version__)
    assert python("-m", "confidence", "--version").stdout.strip() == confidence.__version__


def test_the_schemas_can_be_written_again(tmp_path):
    shutil.copytree(ROOT / "confidence", tmp_path / "confidence")  # so that the checkout is left alone
    (tmp_path / "schemas").mkdir()
    python("-m", "confidence.schemas", cwd=tmp_path, check=True)
    written, kept = [sorted(each.name for each in (root / "schemas").iterdir()) for root in (tmp_path, ROOT)]
    assert written == kept


def test_strategies_and_engines():
    for strategy in (
        "priority",
        "weighted",
        {"name": "llm", "provider": Scripted({"behaviour": "acknowledge"})},
    ):
        assert Facilitator(strategy=strategy).decide(SAID).behaviour
    assert Facilitator(engine="builtin").decide(SAID).engine == "builtin"
    pytest.importorskip("durable_rules_engine", reason="durable-rules does not build on this Python")
    assert Facilitator(engine="durable").decide(SAID).engine == "durable"


def test_exit_statuses(cli, write, monkeypatch):
    assert cli("check", STORED / "rules-1.yaml").status == 0
    assert cli("check", write("broken.yaml", "rule: []")).status == 1
    assert cli("check", "no-such-file.yaml").status == cli("check", "--no-such-flag").status == 2

    monkeypatch.setattr(Facilitator, "__init__", lambda *arguments, **keywords: 1 / 0)
    talk = write("talk.json", json.dumps(SAID))
    monkeypatch.setenv("CONFIDENCE_TRACEBACK", "1")
    with pytest.raises(ZeroDivisionError):
        cli("run", talk)
    monkeypatch.delenv("CONFIDENCE_TRACEBACK")
    assert cli("run", talk).status == 70


@pytest.mark.parametrize(
    ("api", "address", "model", "context"),
    [
        ("ollama", "OLLAMA_HOST", "OLLAMA_MODEL", "OLLAMA_CONTEXT_LENGTH"),
        ("ollama", "OLLAMA_HOST", "CONFIDENCE_MODEL", "CONFIDENCE_CONTEXT"),
        ("openai", "OPENAI_BASE_URL", "OPENAI_MODEL", None),
    ],
)
def test_variables_that_name_a_model(serve, monkeypatch, api, address, model, context):  # noqa: F811
    server = serve(ollama(ANALYSIS) if api == "ollama" else openai(json.dumps(ANALYSIS)))
    variables = {
        "CONFIDENCE_PROVIDER": api,
        address: server.url,
        model: "small",
        f"{api.upper()}_API_KEY": "k",
    }
    for name, value in (variables | ({context: "20000"} if context else {})).items():
        monkeypatch.setenv(name, value)
    assert analyse_scenario(SCENARIO, provider=make_provider())["success"]
    sent = server.seen[-1]
    assert (sent["body"]["model"], sent["headers"]["Authorization"]) == ("small", "Bearer k")
    assert sent["body"].get("options", {}).get("num_ctx") == (20000 if context else None)


@pytest.mark.parametrize("name", ["CONFIDENCE_TIMEOUT", "CONFIDENCE_PROVIDER"])
def test_a_variable_that_makes_no_sense_is_refused(monkeypatch, name):
    monkeypatch.setenv(name, "soon")
    with pytest.raises(InputError, match=f"{name}|soon"):
        make_provider("small")


def test_the_services_variables(tmp_path):
    with Server(tmp_path, CONFIDENCE_DB=str(tmp_path / "named.db"), CONFIDENCE_TOKEN="made-up") as server:
        assert fault(server.ready().turn("a", 1))[:2] == (401, "unauthorised")
        server.http.headers["Authorization"] = "Bearer made-up"
        assert server.turn("a", 1).status_code == 200
    with Store(tmp_path / "named.db", create=False) as store:
        assert store.get("a")["turn"] == 1


@pytest.mark.parametrize(
    ("status", "code", "request_", "options"),
    [
        (400, "malformed", "POST /v1/decide", {"content": "{"}),
        (403, "foreign_host", "GET /v1/conversations", {"headers": {"Host": "other.example"}}),
        (
            403,
            "foreign_origin",
            "POST /v1/decide",
            {"json": [], "headers": {"Origin": "http://other.example"}},
        ),
        (404, "not_found", "GET /v1/conversations/never-begun", {}),
        (404, "no_such_route", "GET /v1/nothing", {}),
        (405, "wrong_method", "GET /v1/decide", {}),
        (409, "conflict", "POST /v1/conversations/never-begun/turns", {"json": {"turn": 3}}),
        (409, "no_model", "POST /v1/cases/start", {"json": {"scenario": SCENARIO}}),
        (415, "compressed", "POST /v1/decide", {"json": [], "headers": {"Content-Encoding": "gzip"}}),
        (422, "invalid", "POST /v1/conversations/never-begun/turns", {"json": {"turn": 1, "anser": ""}}),
    ],
)
def test_http_error_codes(service, status, code, request_, options):
    assert fault(service.http.request(*request_.split(), **options))[:2] == (status, code)


@pytest.mark.parametrize(
    ("status", "codes"),
    [
        (413, ["context_overflow"]),
        (502, ["invalid_reply", "incomplete", "rejected", "refused", "server_error"]),
        (503, ["no_model", "unreachable", "busy"]),
        (504, ["timeout"]),
    ],
)
def test_model_error_codes(status, codes):
    for code in codes:
        result = start_case({"scenario": SCENARIO}, provider=Scripted(ModelError(code, "It failed.")))
        assert (result["errorCode"], result["statusCode"]) == (code, status)


def test_a_bad_case_request_has_its_code():
    result = start_case({}, provider=Scripted(ANALYSIS))
    assert (result["errorCode"], result["statusCode"]) == ("invalid_request", 400)


BASE = """\
behaviours:
  rest: {guidance: Rest., stable: true}
  push: {guidance: Push.}
  stop: {guidance: Stop.}
rules:
  - {id: go, when: {phase: exploring, evidence: weak}, presses: push, weight: 2}
"""
CHECK_CODES = {
    "syntax": "rules: [",
    "tab": "rules:\n\t- id: x",
    "smart-quotes": BASE + "  - {id: x, when: {phase: “exploring”}, forbids: push}",
    "empty": "",
    "unknown-key": BASE + "rule: []",
    "unknown-fact": BASE + "  - {id: x, when: {phaze: exploring}, forbids: push}",
    "unknown-value": BASE + "  - {id: x, when: {phase: dozing}, forbids: push}",
    "unknown-behaviour": BASE + "  - {id: x, when: {phase: exploring}, forbids: shove}",
    "unknown-rule": "extends: default\ndisable: [no-such-rule]",
    "unknown-threshold": BASE + "thresholds: {progress: {no_such: 1}}",
    "unknown-dimension": BASE + "thresholds: {no_such: {min_lead: 1}}",
    "duplicate-key": BASE + "rules: []",
    "duplicate-id": BASE + "  - {id: go, when: {phase: exploring}, forbids: stop}",
    "duplicate-value": BASE + "facts: {tier: [free, free]}",
    "missing": BASE + "  - {when: {phase: exploring}, forbids: stop}",
    "wrong-type": BASE + "  - {id: x, when: {phase: exploring, evidence: weak}, presses: stop, weight: much}",
    "out-of-range": BASE + "  - {id: x, when: {phase: exploring, evidence: weak}, presses: stop, weight: -1}",
    "reserved-name": BASE + "facts: {phase: [early, late]}",
    "single-signal": BASE + "  - {id: x, when: {phase: concluding}, presses: stop}",
    "stray-companion": BASE + "  - {id: x, when: {phase: concluding}, forbids: stop, companion: push}",
    "no-fallback": "behaviours: {push: {guidance: Push.}}",
    "extends-cycle": "extends: rules.yaml",
    "unreadable": "extends: no-such-file.yaml",
    "limit": "rules: " + "[" * 500 + "]" * 500,
    "newer-format": "format: 999",
    "never-matches": BASE + "  - {id: x, when: {phase: focusing, not: {phase: focusing}}, forbids: stop}",
    "redundant": BASE
    + "  - {id: x, when: {phase: exploring, evidence: weak, progress: steady}, presses: push}",
    "always-vetoed": BASE + "  - {id: x, when: {evidence: weak}, forbids: push}",
    "always-unavailable": BASE.replace("Push.}", "Push., phases: [concluding]}"),
    "never-selected": BASE,
    "tie": BASE + "  - {id: x, when: {phase: exploring, progress: steady}, presses: stop, weight: 2}",
    "no-dimension": BASE + "  - {id: x, when: {turn: {at_least: 2}}, supports: stop}",
    "undetermined-defeats-veto": BASE + "  - {id: x, when: {not: {evidence: strong}}, forbids: stop}",
    "cut-text": "extends: default\nbehaviours:\n  pause:\n    guidance: See ticket #42 first.",
    "unfilled-blank": BASE.replace("Push.}", "Push., say: ['Try {this}.']}"),
}


@pytest.mark.parametrize("code", CHECK_CODES)
def test_check_codes(cli, write, code):
    problems = cli("check", write("rules.yaml", CHECK_CODES[code]), "--json").json["problems"]
    assert code in [problem["code"] for problem in problems]


def test_the_code_for_an_unknown_pack(service):
    """Only text that is in no file has it, since a file may extend another file."""
    problems = service.http.post("/v1/check", json={"rules": "extends: defualt"}).json()["problems"]
    assert [problem["code"] for problem in problems] == ["unknown-pack"]


def test_the_chats_commands(cli, monkeypatch, tmp_path):
    def chat(*typed):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        ran = cli("chat", tmp_path / "case.json")
        assert ran.status == 0
        return ran.out + ran.err

    chat(SCENARIO)
    silence = chat()
    assert "error:" in chat("/zzzz")
    for name in ("narrative", "assessment", "why", "reason", "goal", "report", "export", "help", "?"):
        assert (said := chat(f"/{name}")) != silence
        assert "error:" not in said
    assert (tmp_path / "case.md").exists()
    for name in ("quit", "exit", "q"):
        assert chat(f"/{name}", "/help") == silence


def test_a_pipe_answers_each_line_before_it_reads_the_next():
    command = [sys.executable, "-m", "confidence", "run", "-", "--json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=environment(), text=True, **pipes) as process:

        def send(*lines):
            print(*map(json.dumps, lines), sep="\n", file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        assert send({"conversation_id": "a", "answer": "It leaks."})["turn"] == 1
        error = send({"conversation_id": "a", "findings": 3})["error"]
        assert (error["field"], error["line"], bool(error["message"])) == ("findings", 2, True)
        assert send({"conversation_id": "a", "answer": "Since Monday."})["turn"] == 2
        other = {"conversation_id": "b"}
        decision = send(other | {"role": "assistant", "content": "What is wrong?"}, other | SAID[0])
        assert (decision["conversation_id"], decision["turn"]) == ("b", 1)
