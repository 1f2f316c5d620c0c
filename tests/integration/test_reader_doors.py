"""One conversation gives the same decisions through every door, whichever reader reads it."""

import asyncio
import io
import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from fastapi.testclient import TestClient
from mcp import Client, StdioServerParameters
from support.model_doubles import serve  # noqa: F401 (a fixture)
from support.reading import MESSAGES, TURNS, Counting, Model, decided, reply_to
from support.servers import Server, made_up_model

from confidence import Experiment, Facilitator, InputError, RuleError, Store
from confidence.experiments.loading import loader as experiments
from confidence.readers.registry import SharedReaders
from confidence.service.http.app import create_app
from confidence.workbench.stored import Stored
from confidence.workbench.workspace import Workspace

EDITED = "extends: default\nconvergence: {min_certainty: 0.9}\n"


@pytest.fixture
def asked():
    return []


@pytest.fixture
def llm(asked):
    with made_up_model(lambda messages: asked.append(messages) or reply_to(messages)) as url:
        yield {"name": "llm", "model": "m", "url": url}


@pytest.fixture(params=["text", "llm"])
def named(request):
    return request.getfixturevalue("llm") if request.param == "llm" else {"name": "text"}


@pytest.fixture(params=["text", "own", "llm"])
def reader(request):
    return {"text": "text", "own": Counting(), "llm": {"name": "llm", "provider": Model()}}[request.param]


def plain(decisions):
    return json.loads(json.dumps([each.to_dict() for each in decisions]))


def trial(write, **arm):
    arms = {"a": {"weight": 0}, "b": {"weight": 1, **arm}}
    return write("trial.yaml", yaml.safe_dump({"name": "trial", "arms": arms}))


@pytest.mark.soak
def test_the_store_carries_on_in_a_new_process(reader, tmp_path):
    facilitator = Facilitator(reader=reader)
    by_turn, by_message = [], []
    for index, message in enumerate(MESSAGES):
        with Store(tmp_path / "s.db", facilitator) as store:
            by_message += store.feed("m", index, [message])
    for number, turn in enumerate(TURNS, 1):
        with Store(tmp_path / "s.db", facilitator) as store:
            by_turn.append(store.step("t", number, turn))
    assert plain(by_message) == decided(facilitator, MESSAGES, "m")
    assert plain(by_turn) == decided(facilitator, TURNS, "t")
    with Store(tmp_path / "s.db", facilitator) as store:
        assert plain([store.step("t", 2, TURNS[1])]) == plain(by_turn[1:2])
        with pytest.raises(InputError, match="other content"):
            store.step("t", 2, TURNS[2])
        assert store.get("t")["turns"] == TURNS
        assert all(store.explain(id, turn)["reproduced"] for id in "mt" for turn in (1, 2, 3))


def test_the_service_and_the_workbench(reader, tmp_path, write):
    facilitator = Facilitator(reader=reader)
    expected = decided(facilitator, MESSAGES)
    assert plain([facilitator.decide(MESSAGES, id="c")]) == expected[-1:]
    with Store(tmp_path / "s.db", facilitator) as store:
        http = TestClient(create_app(store._backend), base_url="http://localhost")
        assert http.post("/v1/decide", json={"id": "c", "messages": MESSAGES}).json() == expected[-1]
        sent = http.post("/v1/conversations/c/messages", json={"offset": 0, "messages": MESSAGES})
        assert sent.json()["decisions"] == expected
    workspace, talk = opened(write, tmp_path, SharedReaders(reader))
    timeline = workspace.replay(talk).timeline()["turns"]
    assert [each["behaviour"] for each in timeline] == [each["behaviour"] for each in expected]


def opened(write, home, readers):
    workspace = Workspace(
        str(write("r.yaml", "extends: default\n")), home, Stored("absent.db", None), readers
    )
    workspace.conversations.close([each.handle for each in workspace.conversations.all()])
    workspace.conversations.open_file(json.dumps(MESSAGES).encode(), "talk.json", [], {})
    (talk,) = workspace.conversations.all()
    return workspace, talk


def test_the_workbench_asks_a_model_once_however_often_it_decides(write, tmp_path, llm, asked):
    workspace, talk = opened(write, tmp_path, SharedReaders(llm))
    replay = workspace.replay(talk)
    workspace.marks.mark(replay, 3, replay.timeline()["turns"][-1]["behaviour"], "", as_state=False)
    assert "reader: llm" in workspace.marks.file.read()[0]
    workspace.draft.replace("extends: default\n", EDITED)
    assert workspace.replay(talk) is not replay
    assert workspace.suites()["own"]["cases"][0]["passed_before"]
    assert len(asked) == len(TURNS)


def test_a_slow_reader_does_not_hold_up_the_service(tmp_path):
    reading, done = threading.Event(), threading.Event()

    class Slow:
        def read(self, turn, memory):
            reading.set()
            assert done.wait(10)

    with (
        Store(tmp_path / "s.db", Facilitator(reader=Slow())) as store,
        TestClient(create_app(store._backend), base_url="http://localhost") as http,
        ThreadPoolExecutor() as pool,
    ):
        slow = pool.submit(http.post, "/v1/decide", json=TURNS[:1])
        assert reading.wait(10) and http.post("/v1/decide", json=[]).is_success
        done.set()
        assert slow.result().json()["warnings"] == []


def test_the_commands(named, cli, write, monkeypatch):
    expected, flag = decided(Facilitator(reader=named), MESSAGES), ("--reader", json.dumps(named))
    file = write("talk.json", json.dumps({"id": "c", "messages": MESSAGES}))
    assert cli("run", file, *flag, "--json").lines == expected
    assert cli("explain", file, *flag, "--json").json.items() >= expected[-1].items()
    lines = "".join(json.dumps({"conversation_id": "c", **each}) + "\n" for each in MESSAGES)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    assert cli("run", "-", *flag, "--json").lines == expected
    expect = [
        {
            "turn": each["turn"],
            "behaviour": each["behaviour"],
            "sufficiency": each["assessment"]["sufficiency"]["value"],
        }
        for each in expected
    ]
    case, own = {"conversation": "talk.json", "expect": expect}, {"reader": named}
    for top, within, flags in ((own, {}, ()), ({"reader": "text"}, own, ()), ({}, {}, flag)):
        cases = write("a.cases.yaml", yaml.safe_dump({"rules": "default", "cases": [case | within], **top}))
        assert cli("test", cases, *flags).status == 0


@pytest.mark.soak
def test_diff_reads_once_for_both_sides(llm, asked, cli, write):
    file, flags = write("talk.json", json.dumps(MESSAGES)), ("--model", "m", "--url", llm["url"], "--json")
    ran = cli("diff", "default", write("r.yaml", EDITED), "--conversations", file, "--reader", "llm", *flags)
    old = decided(Facilitator(reader={"name": "llm", "provider": Model()}), MESSAGES)
    changes = ran.json["conversations"]["changes"]
    assert changes and all(each["old"]["reason"] == old[each["turn"] - 1]["reason"] for each in changes)
    assert len(asked) == len(TURNS)


@pytest.mark.soak
def test_serve_and_mcp(named, tmp_path):
    expected, flag = decided(Facilitator(reader=named), TURNS), ("--reader", json.dumps(named))
    with Server(tmp_path, *flag) as server:
        server.ready()
        assert [server.turn("c", number, turn).json() for number, turn in enumerate(TURNS, 1)] == expected

    async def advised():
        command = StdioServerParameters(command=sys.executable, args=["-m", "confidence", "mcp", *flag])
        async with Client(command) as client:
            return [await client.call_tool("report_step", {"investigation": "c", **turn}) for turn in TURNS]

    assert [each.structured_content["reason"] for each in asyncio.run(advised())] == [
        each["reason"] for each in expected
    ]


def test_an_arm_has_its_own_reader(named, write, tmp_path, cli):
    file, expected = trial(write, reader=named), decided(Facilitator(reader=named), MESSAGES)
    with Experiment(file, tmp_path / "e.db") as experiment:
        decisions = plain(experiment.start("c").feed(MESSAGES))
        assert named.get("url", "no address") not in json.dumps(experiment.report())
    assert all(each.items() >= wanted.items() for each, wanted in zip(decisions, expected, strict=True))
    compared = cli("experiment", "compare", file, write("talk.json", json.dumps(MESSAGES)), "--json").json
    assert compared["arms"][1]["behaviours"].keys() == {each["behaviour"] for each in expected}


def test_only_a_reader_other_than_text_changes_an_experiments_hash(write):
    readers = [{}, {"reader": "Text"}, *({"reader": {"name": "llm", "model": each}} for each in "xy")]
    unnamed, text, one, other = [experiments.load(trial(write, **arm)).hash for arm in readers]
    assert unnamed == text and len({text, one, other}) == 3


@pytest.mark.parametrize(
    ("arm", "said"),
    [
        ({"reader": "text", "shadow": True}, "a shadow arm cannot have a reader of its own"),
        ({"reader": "lmm"}, "'lmm' is not a known reader"),
        ({"reader": {"name": "llm", "modle": "m"}}, "'modle' is not a parameter of 'llm'"),
    ],
)
def test_a_fault_in_an_arms_reader_is_named(write, arm, said):
    with pytest.raises(RuleError, match=said):
        experiments.load(trial(write, **arm))


@pytest.mark.soak
def test_commands_that_read_a_file_stop_if_the_server_rejects_them(cli, write, serve):  # noqa: F811
    file, flags = write("talk.json", json.dumps(MESSAGES)), ("--reader", "llm", "--model", "m")
    cases = write("a.cases.yaml", "rules: default\ncases: [{conversation: talk.json, expect: pause}]")
    server = serve((404, {"error": "model 'm' not found"}))
    for command in (
        ("explain", file),
        ("diff", "default", "tutor", "--conversations", file),
        ("test", cases),
    ):
        ran = cli(*command, *flags, "--url", server.url)
        assert ran.status == 2 and "ollama pull m" in ran.err
        assert "needs a model" in cli(*command, *flags[:2]).err


def test_a_model_in_the_environment_does_not_disturb_a_command_that_has_no_use_for_it(cli, monkeypatch):
    monkeypatch.setenv("CONFIDENCE_MODEL", "m")
    monkeypatch.setenv("CONFIDENCE_PROVIDER", "nonsense")
    assert cli("explain", "progress=looping").status == 0
