"""What counts as stuck in an agent's run, and what does not. The runs are made up."""

import json
from random import Random

import pytest
from support import agent_runs
from support.chats import assistant, progress, trace, user
from support.paths import ROOT

from confidence import Facilitator
from confidence.rulebase.loading import loader

INPUTS = ROOT.parent / "shared" / "inputs"
STUCK = {"looping", "stalled"}
AGENT = Facilitator("agent")
FILES = ["cart", "users", "mail", "tax", "auth", "search", "admin", "audit"]
PAGE = "Harbour Ferries. Timetables, tickets, parking and contact details for the island routes."
REMINDER = "Each reply must hold exactly one command. Send it again with a single command block."


def bash(command, result=""):
    return "bash", {"command": command}, result


def each(*makers):
    return [make(name) for name in FILES for make in makers]


def edit(name):
    return "edit", {"file": f"{name}.py", "new": "x = 1"}, "Edit applied"


def is_stuck(messages, facilitator=AGENT):
    return not STUCK.isdisjoint(progress(facilitator, messages))


def judging_cases():
    cases = json.loads((INPUTS / "expect.json").read_text()) if INPUTS.exists() else []
    judged = {"some_progress", "never_progress", "last_behaviour_not"}
    chosen = [case for case in cases if "agent" in case["flags"] and judged & case["expect"].keys()]
    absent = pytest.param(None, marks=pytest.mark.skip(reason="../shared/inputs is absent"))
    return [pytest.param(case, id=case["file"]) for case in chosen] or [absent]


@pytest.mark.parametrize("case", judging_cases())
def test_the_shared_inputs(cli, case):
    decisions, expect = cli("run", INPUTS / case["file"], *case["flags"], "--json").lines, case["expect"]
    values = {decision["assessment"]["progress"]["value"] for decision in decisions}
    wanted = expect.get("some_progress", values)
    assert values & ({wanted} if isinstance(wanted, str) else set(wanted))
    assert values.isdisjoint(expect.get("never_progress", ()))
    assert decisions[-1]["behaviour"] != expect.get("last_behaviour_not")


APPLY, REVERT = bash("git stash pop", "Dropped stash"), bash("git stash", "Saved working directory")
CHECKS = [bash(f"pytest tests/{name}", "1 failed: test_locale, 40 passed") for name in FILES[:1]] + [
    bash("ruff check", "All checks passed"),
    bash("mypy", "Found 0 issues in 12 files"),
]
WORKING = {
    "rows inserted": each(lambda name: ("query", {"sql": f"INSERT INTO pages VALUES ('{name}')"}, "[]")),
    "a function that returns nothing": each(
        lambda name: ("notify", {"text": f"The {name} page is up"}, "null")
    ),
    "a verdict of no on each item": each(lambda name: ("check_code", {"code_id": name}, "invalid")),
    "an edit that echoes code about errors": [
        step
        for name in FILES
        for step in (
            ("edit", {"file": name}, "The file was edited.\nlog('error')\n" + "pass\n" * 80),
            *CHECKS,
        )
    ],
    "checks after each edit": [step for name in FILES for step in (edit(name), *CHECKS)],
    "revert, baseline, apply again": [APPLY, *CHECKS, REVERT, *CHECKS, APPLY, *CHECKS],
    "a batch with one ok": each(lambda name: ("translate", {"page": name}, "ok")),
    "a batch with one long answer": each(
        lambda name: ("stock", {"sku": name}, "This item is in stock and ships today")
    ),
    "a batch by name": each(
        lambda name: ("get_plan", {"who": f"Ann {name.title()}"}, "This customer is on the basic plan")
    ),
    "a batch in a shell": each(
        lambda name: bash(f"./valid {name}.csv", "Every row of this file is well formed")
    ),
    "a batch that finds nothing wrong": each(lambda name: ("list_alerts", {"service": name}, "[]")),
    "a batch in German": each(
        lambda name: ("speichern", {"datei": name}, "Die Datei wurde ohne Fehler gespeichert")
    ),
    "tickets that differ in their description": each(
        lambda name: ("create_ticket", {"queue": "ops", "description": f"Check the {name} page"}, "Created")
    ),
    "one error in a productive batch": each(
        lambda name: ("read", {"path": name}, f"def {name}(): ..."),
        lambda _: bash("lint", "lint: command not found"),
    ),
    "every other item is missing": each(
        lambda name: ("fetch", {"url": f"/{name}"}, f"About {name}"),
        lambda name: ("fetch", {"url": f"/{name}2"}, "404 Not Found"),
    ),
    "one retry": [bash("curl a", "ECONNRESET"), bash("curl a", "ECONNRESET"), bash("curl a", "hello")],
    "a second look at three files": [bash(f"cat {name}.py", f"{name} = 1") for name in FILES + FILES[:3]],
    "a sleep and a poll by turns": [("sleep", {"seconds": 30}, "Slept"), ("get_job", {"id": 7}, "amber")]
    * 12,
    "a poll with no sleep": [("get_job", {"id": 7}, '{"state": "queued"}')] * 8,
    "the next id": [
        ("pop_job", {}, f'{{"job_id": "{n * 7919:08x}-1c2d-4e5f-8a9b-0c1d2e3f4a5b"}}') for n in range(1, 8)
    ],
    "the next time": [("click", {"button": "Next slot"}, f"Selected 10:{n}0") for n in range(6)],
    "a count that falls": [
        ("depth", {}, f"The queue now holds {90 - 7 * n} messages for the mail workers") for n in range(8)
    ],
    "cells of a grid": [("click", {"x": n, "y": 2}, "ok") for n in range(8)],
    "files that mention errors": each(
        lambda name: bash(f"cat {name}.py", "<returncode>0</returncode>\nlog.error('failed')")
    ),
}
NOT_WORKING = {
    "thinking between repeats": each(
        lambda name: ("think", {"thought": f"Is it {name}?"}, ""), lambda _: ("open", {}, PAGE)
    ),
    "edit and revert for ever": [APPLY, CHECKS[0], REVERT, CHECKS[0]] * 3,
    "edit and revert with no check": [APPLY, REVERT] * 3,
    "the same edit and check": [edit("cart"), CHECKS[0]] * 3,
    "a timeout drifts": [("bash", {"command": "make", "timeout": 30 * n}, "Killed") for n in range(1, 5)],
    "an unknown remark drifts": each(lambda name: ("open", {"url": "/", "note": f"look for {name}"}, PAGE)),
    "clicks drift between screenshots": [
        step
        for n in range(4)
        for step in (("click", {"coordinate": [400 + n, 220 - n]}, "ok"), ("screenshot", {}, PAGE))
    ],
    "a line number shifts": [
        bash(f"python -c 'try{n}'", f"File x, line {n}\nNameError: no 'db'") for n in range(5)
    ],
    "no word like error": each(lambda name: bash(f"curl api/{name}", "connect ECONNREFUSED 10.0.0.1:443")),
    "a status code": each(lambda name: ("http", {"auth": name}, '{"status": 403}')),
    "silent searches": each(
        lambda name: bash(f"grep -r {name} src", "<returncode>1</returncode>\n<output>\n</output>")
    ),
    "searches with no results": each(lambda name: ("web", {"query": name}, f"No results found for {name}")),
    "a sweep of fifty": [("read", {"offset": n}, f"part {n}") for n in range(50)] * 2,
    "sleeping without end": [bash("sleep 60; ci status", "in progress")] * 25,
    "polling without end": [("get_job", {"id": 7}, '{"state": "queued"}')] * 12,
    "sleeping between failures": [bash("sleep 5; curl api", "Connection refused")] * 7,
    "reporting nothing between repeats": [
        step
        for name in FILES
        for step in (("open", {}, PAGE), ("report_step", {"next_check": name}, "Recorded."))
    ],
}


@pytest.mark.parametrize("kind", WORKING)
def test_an_agent_that_learns_or_changes_something_is_left_alone(kind):
    assert {each.behaviour for each in AGENT.start().feed(trace(*WORKING[kind]))} == {"carry_on"}


@pytest.mark.parametrize("kind", NOT_WORKING)
def test_an_agent_that_does_neither_is_stuck(kind):
    assert is_stuck(trace(*NOT_WORKING[kind]))


@pytest.mark.parametrize("kind", agent_runs.WORKING)
def test_work_in_any_domain_is_left_alone(kind):
    decisions = AGENT.start().feed(agent_runs.messages(agent_runs.WORKING[kind]))
    assert {each.behaviour for each in decisions} == {"carry_on"}


@pytest.mark.parametrize("kind", agent_runs.NOT_WORKING)
def test_being_stuck_in_any_domain_is_noticed(kind):
    assert is_stuck(agent_runs.messages(agent_runs.NOT_WORKING[kind]))


@pytest.mark.parametrize("kind", agent_runs.THANKS)
def test_agents_that_keep_thanking_each_other_are_stopped(kind):
    assert "stop" in {each.action for each in AGENT.start().feed(agent_runs.THANKS[kind])}


def test_an_empty_value_may_be_checked_once_more_than_other_results():
    look = ("query", {"sql": "SELECT * FROM late"}, "[]")
    assert (is_stuck(trace(*[look] * 3)), is_stuck(trace(*[look] * 4))) == (False, True)


def test_an_agent_that_flounders_in_several_ways_gets_one_nudge():
    errors = ["no column a", "no table b", "no column a", "bad join", "no table b", "bad group", "bad order"]
    steps = [("query", {"sql": name}, f"Error: {error}") for name, error in zip(FILES, errors, strict=False)]
    assert [each.behaviour for each in AGENT.start().feed(trace(*steps)) if each.steps_in] == ["step_back"]


def test_the_score_rises_as_steps_grow_alike():
    def score(*steps):
        return AGENT.decide(trace(*steps)).assessment.progress.scores["looping"]

    first, like = bash("grep -n total cart.py", "3: total"), bash("grep -n sum cart.py", "9: sum")
    assert score(first, ("open", {}, PAGE)) < score(first, like) < score(first, first)


def test_the_same_screenshot_again_is_a_loop_and_a_new_one_is_not():
    def shots(ids):
        turns = [{"question": 'key({"text": "Page_Down"})', "answer": "", "attachments": [id]} for id in ids]
        return AGENT.decide(turns).assessment.progress.value

    assert (shots("aaaa"), shots("abcd")) == ("looping", "steady")


def test_hand_over_comes_only_after_warnings():
    for steps in NOT_WORKING.values():
        chosen = [each.behaviour for each in AGENT.start().feed(trace(*steps)) if each.steps_in]
        assert "hand_over" not in chosen[:4]


@pytest.mark.parametrize(
    ("declared", "steps"),
    [
        ("{build: {waits: true}}", [("build", {}, "amber")] * 40),
        (
            "{turn: {changes_state: true}}",
            each(lambda name: ("turn", {"how": f"a bit {name}"}, PAGE), lambda _: ("gauge", {}, "4")),
        ),
    ],
)
def test_declared_tools_are_not_stuck(declared, steps):
    assert is_stuck(trace(*steps))
    assert not is_stuck(trace(*steps), Facilitator(loader.load_text(f"extends: agent\ntools: {declared}")))


def test_ignored_arguments_do_not_hide_a_loop():
    steps = trace(*each(lambda name: ("ping", {"host": "a", "tag": name}, "up")))
    rules = loader.load_text("extends: agent\ntools: {ping: {ignore_arguments: [tag]}}")
    assert (is_stuck(steps), is_stuck(steps, Facilitator(rules))) == (False, True)


def test_a_new_request_may_take_the_same_steps():
    asked = (
        "Look up the ferry times.",
        "Which routes take cars?",
        "Is parking free at the harbour?",
        "Are dogs allowed?",
    )
    assert not is_stuck(
        [message for text in asked for message in (user(text), *trace(("open", {}, PAGE))[1:])]
    )


def test_a_reminder_is_no_loop_until_nothing_else_happens_and_hides_none():
    def reminded(times):
        return trace(bash("ls", "a.py")) + [
            each for n in range(times) for each in (assistant(f"Plan {FILES[n % 8]} {n}."), user(REMINDER))
        ]

    assert (is_stuck(reminded(6)), is_stuck(reminded(12))) == (False, True)
    assert is_stuck([each for _ in range(5) for each in (*trace(bash("ls", "a.py"))[1:], user(REMINDER))])


LOGS = {
    "wrapped": ("```bash\n{}\n```", "<returncode>0</returncode>\n<output>\n{}</output>"),
    "observation": ("Thought: I should look.\nAction: {}", "Observation: {}"),
    "tags": ("<execute_bash>{}</execute_bash>", "EXECUTION RESULT of [execute_bash]:\n{}"),
    "bare": ("I'll do the next part.\n```sh\n{}\n```", "{}"),
}


@pytest.mark.parametrize("log", LOGS)
def test_results_in_user_messages_are_judged_as_a_tools(log):
    def logged(steps):
        said, came = LOGS[log]
        return [
            user("Tidy up."),
            *[each for a, b in steps for each in (assistant(said.format(a)), user(came.format(b)))],
        ]

    assert not is_stuck(logged([(f"touch {name}.py", "") for name in FILES]))
    assert is_stuck(logged([(f"python {name}.py", "ImportError: no module named 'db'") for name in FILES]))


@pytest.mark.parametrize(
    "reply", ["I ran it and it's still broken.", "same error", "done", "E: unable to locate package x"]
)
def test_a_person_who_is_given_a_command_is_not_a_tool(facilitator, reply):
    decision = facilitator.decide(
        [user("It won't start."), assistant("Try this:\n```\napt install x\n```"), user(reply)]
    )
    assert decision.assessment.conversation.signals


def test_code_and_tables_may_repeat_themselves():
    code = (
        "Here it is:\n```\n"
        + "assert total(cart) == expected\n" * 9
        + "```\n"
        + "| not yet known | none |\n" * 9
    )
    assert not is_stuck([user("Write the tests."), assistant(code), user("Go on.")])


@pytest.mark.parametrize("arguments", ["", "{", "[1]", '{"x": [true, null]}', '{"a": "\\ud800"}', "9" * 5000])
def test_odd_arguments_are_compared_like_any_others(arguments):
    assert AGENT.decide([{"question": f"run({arguments})", "answer": "4"}] * 3).behaviour == "break_loop"


def test_arguments_of_any_depth_are_taken():
    for depth in range(800, 1000):
        assert (
            AGENT.start()
            .step({"question": 'f({"a": ' + "[" * depth + "]" * depth + "})", "answer": "4"})
            .turn
            == 1
        )


def test_a_run_that_calls_its_finishing_tool_is_concluding():
    steps = [*each(edit), ("final_answer", {"answer": "Fixed."}, "")]
    assert AGENT.decide(trace(*steps)).assessment.phase.value == "concluding"


@pytest.mark.soak
def test_a_saved_run_goes_on_alike_and_its_steps_take_bounded_room():
    rng = Random(0)
    pool = [step for steps in (*WORKING.values(), *NOT_WORKING.values()) for step in steps[:4]]
    whole, resumed = AGENT.start("a"), AGENT.start("a")
    for message in trace(*[step for _ in range(30) for step in [rng.choice(pool)] * rng.randint(1, 3)]):
        resumed = AGENT.resume(resumed.to_json())
        assert [each.to_dict() for each in resumed.feed([message])] == [
            each.to_dict() for each in whole.feed([message])
        ]
    sizes = []
    for number in range(100, 700):
        whole.step({"question": f"read({number})", "answer": f"part {number}"})
        sizes += [len(whole.to_json())] if number in (400, 699) else []
    assert sizes[1] < 1.02 * sizes[0]
