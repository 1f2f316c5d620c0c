"""The integrations, in the real frameworks. The same agent is supervised alike in each."""

import asyncio
import inspect

import pytest
from support.frameworks import LangChain, OpenAIAgents, PydanticAI

from confidence import Conversation, RuleError
from confidence.readers.tool_steps import HELD_BACK

pytestmark = pytest.mark.framework
EVERY_WAY = pytest.mark.parametrize("how", ["sync", "async", "streamed"])
CONCLUSION = {
    "id": "why",
    "text": "The pool is small",
    "kind": "conclusion",
    "status": "supported",
    "sources": ["look"],
}
REPORTS = [
    [("report_step", {"goal": "Why is it slow?", "unknowns": [{"id": "u", "text": "How big is the pool?"}]})],
    [("look", {"path": "pool.cfg"})],
    [("report_step", {"findings": [CONCLUSION], "unknowns": [{"id": "u", "status": "resolved"}]})],
]


@pytest.fixture(autouse=True)
def no_tracing(monkeypatch):
    for name in ("LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2"):
        monkeypatch.setenv(name, "false")


@pytest.fixture(params=[LangChain, OpenAIAgents, PydanticAI])
def framework(request):
    return request.param


def loops(task, number):
    return [("look", {"path": "a.cfg"})]


def works(task, number):
    return [("look", {"path": f"part{number}.cfg"})] if number < 6 else "Done."


def follows(steps):
    return lambda task, number: steps[min(number, len(steps) - 1)]


@EVERY_WAY
def test_a_good_run_is_left_as_it_is(framework, how, caplog):
    agent = framework(works)
    assert agent.run("Read it all.", how) == "Done."
    log = agent.logs["Read it all."]
    assert (len(agent.ran), set(log.prompts)) == (6, {"Be brief."})
    assert sorted(log.offered[0]) == ["look", "report_step"]
    assert not caplog.records


@EVERY_WAY
def test_a_loop_is_advised_then_held_back_then_ended(framework, how, caplog):
    decisions = []
    agent = framework(loops, on_decision=decisions.append)
    assert "Could someone take a look?" in agent.run("Find it.", how)
    log = agent.logs["Find it."]
    assert log.prompts[:3] == ["Be brief."] * 3
    assert log.prompts[3].startswith("Be brief.\n\nYou are repeating steps")
    assert len(agent.ran) == 3
    assert log.replies[4].startswith(HELD_BACK)
    assert "Make no more tool calls" in log.prompts[-1]
    assert "repeating" not in log.prompts[-1]  # advice is for one call, and does not pile up
    assert (len(log.prompts), decisions[-1].action) == (9, "hand_over")
    assert not caplog.records


def test_an_agent_that_takes_the_advice_goes_on(framework):
    agent = framework(follows([loops("", 0)] * 4 + [[("look", {"path": "b.cfg"})], "Found it."]))
    assert agent.run("Find it.", "sync") == "Found it."
    assert agent.ran == ["a.cfg"] * 3 + ["b.cfg"]
    assert agent.logs["Find it."].prompts[-1] == "Be brief."


@pytest.mark.parametrize(
    ("then", "last"),
    [
        ("The pool is too small.", "The pool is too small."),
        ([("look", {"path": "more.cfg"})], "enough to decide"),
    ],
)
def test_it_stops_once_it_has_reported_enough(framework, then, last):
    decisions = []
    agent = framework(follows([*REPORTS, then]), on_decision=decisions.append)
    assert last in agent.run("Why is it slow?", "sync")
    log = agent.logs["Why is it slow?"]
    assert "How big is the pool?" in log.replies[1]
    assert "Stop investigating" in log.prompts[3]
    assert agent.ran == ["pool.cfg"]
    assert (decisions[-1].action, decisions[-1].assessment.phase.value) == ("stop", "concluding")


def test_a_bad_report_is_explained_to_the_agent(framework):
    agent = framework(follows([[("report_step", {"findings": [{"id": "a", "status": "sure"}]})], "Done."]))
    assert agent.run("Go.", "sync") == "Done."
    assert "findings[0].status" in agent.logs["Go."].replies[1]


def test_parallel_calls_are_all_followed(framework):
    decisions = []
    batch = [("look", {"path": path}) for path in ("a.cfg", "b.cfg", "c.cfg")]
    agent = framework(follows([batch, batch, "Done."]), on_decision=decisions.append, report=False)
    agent.run("Go.", "async")
    assert decisions[-1].assessment.progress.value == "looping"
    assert agent.logs["Go."].offered[0] == ["look"]


@pytest.mark.parametrize("width", [3, 8])
def test_a_loop_of_parallel_calls_is_ended(framework, width):
    agent = framework(lambda *_: [("look", {"path": f"part{n}.cfg"}) for n in range(width)])
    assert "Could someone take a look?" in agent.run("Go.", "sync")
    assert len(agent.ran) == 2 * width


def test_an_openai_run_is_followed_through_approvals():
    from agents import Runner

    agent = OpenAIAgents(loops).agent
    agent.tools[0].needs_approval = True
    result = Runner.run_sync(agent, "Go.")
    while result.interruptions:
        state = result.to_state()
        state.approve(result.interruptions[0])
        result = Runner.run_sync(agent, state)
    assert "Could someone take a look?" in result.final_output


def test_runs_at_once_and_in_turn_are_kept_apart(framework):
    agent = framework(lambda task, number: (loops if task == "stuck" else works)(task, number))

    async def together():
        return await asyncio.gather(*map(agent.run_async, ("one", "stuck", "two")))

    one, stuck, two = asyncio.run(together())
    assert (one, two, agent.run("three", "async")) == ("Done.",) * 3
    assert "Could someone take a look?" in stuck
    assert {prompt for task in ("one", "two", "three") for prompt in agent.logs[task].prompts} == {
        "Be brief."
    }


@pytest.mark.parametrize("broken", ["feed", "peek", "to_json", "on_decision"])
def test_a_fault_of_ours_never_ends_the_run(framework, broken, monkeypatch, caplog):
    def fail(*_):
        raise RuntimeError("broken")

    if broken != "on_decision":
        monkeypatch.setattr(Conversation, broken, fail)
    agent = framework(follows([*REPORTS[:2], "Done."]), on_decision=fail if broken == "on_decision" else None)
    assert (agent.run("Go.", "sync"), agent.ran) == ("Done.", ["pool.cfg"])
    assert "The supervisor failed" in caplog.text or (broken == "to_json" and framework is not LangChain)


def test_a_rule_file_of_ones_own_is_obeyed_and_a_broken_one_is_refused_at_once(framework, write):
    rule = "{id: budget, when: {tool_calls: {at_least: 2}}, presses: hand_over, weight: 20, because: Spent.}"
    agent = framework(works, rules=write("own.yaml", f"extends: agent\nrules: [{rule}]"))
    agent.run("Go.", "sync")
    assert len(agent.ran) == 2
    with pytest.raises(RuleError):
        framework(works, rules=write("bad.yaml", "extends: agent\nrules: [{id: x}]"))


def test_what_is_offered_keeps_its_arguments():
    from confidence.integrations import langchain, openai_agents, pydantic_ai

    for offered in (langchain.Supervisor, pydantic_ai.Supervisor, openai_agents.supervise):
        given = {name: each.default for name, each in inspect.signature(offered).parameters.items()}
        assert given.items() >= {"rules": "agent", "report": True, "on_decision": None}.items()


def test_the_next_request_on_a_langgraph_thread_is_a_new_run():
    from langgraph.checkpoint.memory import InMemorySaver

    scripts = {"first": follows([*REPORTS, "Small pool."]), "second": works}
    agent = LangChain(lambda task, number: scripts[task](task, number), checkpointer=InMemorySaver())
    assert [agent.run_sync(task, thread_id="t") for task in scripts] == ["Small pool.", "Done."]
    assert len(agent.ran) == 7


def test_an_openai_agent_keeps_its_own_way_of_ending_and_its_clones_are_supervised():
    agent = OpenAIAgents(follows(REPORTS), agent={"tool_use_behavior": "stop_on_first_tool"})
    assert agent.run("Go.", "sync").startswith("The file pool.cfg")
    agent = OpenAIAgents(loops)
    agent.agent = agent.agent.clone(name="Other")
    assert "Could someone take a look?" in agent.run("Go.", "sync")
