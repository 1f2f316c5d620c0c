"""Every example of embedding, and the code in its two pages, run as its reader would run it."""

import json
import shutil
import subprocess
import sys
import tomllib

import pytest
from support.manual import blocks
from support.paths import ROOT, STORED
from support.servers import environment, made_up_model

from confidence.store import Store

pytestmark = pytest.mark.soak  # they start processes

TODAYS, RELEASED = ROOT / "examples" / "embedding", STORED / "examples-0.1.0"


def versions(name):
    """An example as release 0.1.0 had it, which must keep running as it is, and today's if that differs."""

    def contents(path):
        return [file.read_bytes() for file in sorted(path.glob("*.*")) or [path]]

    found = {"released": RELEASED / name}
    if contents(TODAYS / name) != contents(RELEASED / name):
        found["today"] = TODAYS / name
    return pytest.mark.parametrize("example", found.values(), ids=list(found))


@pytest.fixture
def run(tmp_path):
    def run(*command, typed="", **variables):
        ran = subprocess.run(
            command, input=typed, cwd=tmp_path, env=environment(**variables), capture_output=True, text=True
        )
        assert ran.returncode == 0, ran.stderr
        return ran.stdout.splitlines()

    return run


@versions("chat_loop.py")
def test_the_chat_loop_puts_advice_in_the_system_prompt(example, run, facilitator):
    asked, said = [], "The pump stops at night.\n" * 5
    with made_up_model(lambda messages: asked.append(messages) or "What else?") as url:
        run(sys.executable, example, url, "made-up", typed=said)
    assert len(asked) == 5
    for system, *history in asked:
        decision = facilitator.decide(history)
        assert system["content"].endswith(
            decision.guidance if RELEASED in example.parents else decision.advice
        )
    assert any(facilitator.decide(history).advice for _, *history in asked)
    assert len({messages[0]["content"] for messages in asked}) > 1
    assert facilitator.decide(asked[2][1:]).guidance in run(sys.executable, example, typed=said)[2]


@versions("agent_loop.py")
def test_the_agent_loop_stops_at_sufficiency(example, run):
    printed = run(sys.executable, example)
    assert "   missing: What began at 14:02?" in printed
    assert printed[-2].endswith(": sufficient")
    assert printed[-1].startswith("Stopped after 3 of 5 steps.")


@versions("asyncio_host.py")
@pytest.mark.soak
def test_the_asyncio_host_can_be_run_twice(example, run, tmp_path):
    first, second = [sorted(run(sys.executable, example)) for _ in range(2)]
    assert first == second
    with Store(tmp_path / "confidence.db", create=False) as store:
        assert [each["turn"] for each in store.conversations()["conversations"]] == [3, 3]


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
@versions("client.mjs")
def test_the_node_client_holds_a_conversation(example, run, serve):
    server = serve(CONFIDENCE_TOKEN="made-up")
    printed = run("node", example, server.url, CONFIDENCE_TOKEN="made-up")
    [exported] = run(sys.executable, "-m", "confidence", "export", "--decisions")
    decisions = json.loads(exported)["decisions"]
    told = [
        each["guidance"] if RELEASED in example.parents else each["advice"] or "no advice"
        for each in decisions
    ]
    assert printed == [f"{n}. {each['behaviour']}: {told[n - 1]}" for n, each in enumerate(decisions, 1)]
    assert len(printed) == 3


@versions("selector")
def test_a_selector_is_found_by_its_entry_point(example, run, write, tmp_path):
    # What pip would install, without asking a registry for a build tool.
    project = tomllib.loads((example / "pyproject.toml").read_text())["project"]
    [(group, points)] = project["entry-points"].items()
    write("varied_selector-1.0.dist-info/METADATA", f"Name: {project['name']}\nVersion: 1.0\n")
    write("varied_selector-1.0.dist-info/entry_points.txt", f"[{group}]\nvaried = {points['varied']}\n")
    shutil.copy(example / "varied_selector.py", tmp_path)

    def behaviours(memory):
        arguments = (
            ROOT / "examples" / "checkout.yaml",
            "--json",
            "--strategy",
            f"name: varied, memory: {memory}",
        )
        decisions = [json.loads(line) for line in run(sys.executable, "-m", "confidence", "run", *arguments)]
        assert {(each["strategy"], *each["warnings"]) for each in decisions} == {("varied",)}
        return [each["behaviour"] for each in decisions]

    assert behaviours(4) != behaviours(0)


def test_the_python_in_the_manual_runs(run):
    first, *rest = blocks("embedding.md", "python")
    assert len(first.split("\n")) - first.count("\n\n") - 1 <= 5
    action, _ = run(sys.executable, "-c", "\n".join([first, *rest]))[0].split(" ", 1)
    assert action == "continue"


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_requests_in_the_manual_succeed(run, serve):
    server = serve()
    requests = [block for block in blocks("service.md", "sh") if block.startswith("curl")]
    assert requests
    for block in requests:
        assert block.count("curl ") == block.count("localhost:8000/")
        commands = block.replace("localhost:8000", server.url).replace("curl ", "curl --fail --silent ")
        assert run("bash", "-ec", commands)
