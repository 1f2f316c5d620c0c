"""Tools, counts, the clock and an author's own facts, as rules see them turn by turn."""

import pytest

from confidence import Facilitator, InputError, RuleError
from confidence.rulebase import export
from confidence.rulebase.loading.loader import load_text

FILE = """
tools: {bash: , Wait for build: {waits: true, ignore_arguments: [timeout]}}
facts: {spent: number, tier: [free, paid], clicked: {type: boolean, lasts: turn}}
behaviours: {rest: {guidance: Rest., stable: true}, act: {guidance: Act.}}
rules: [{id: r, presses: act, single_signal: true, when: %s}]
"""


def matches(when, turns, **opening):
    """It saves and resumes at every turn, under the rules flattened."""
    rules = load_text(FILE % when)
    flat = load_text(export.to_yaml(rules))
    assert export.revision(flat) == export.revision(rules)
    facilitator = Facilitator(flat)
    conversation, found = facilitator.start(**opening), []
    for turn in turns:
        found.append(int(conversation.step(turn).steps_in))
        conversation = facilitator.resume(conversation.to_json())
    return found


def call(name, result):
    return {"question": f"{name}()", "answer": result}


CALLS = [
    *(call("bash", "Error: a"), call("grep", "found"), call("bash", "Error: b"), {"answer": "Go on"}),
    *(call("grep", "Error: c"), call("bash", "Error: d"), call("bash", "done"), call("bash", "Error: e")),
]


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("{tool: bash}", [1, 0, 1, 0, 0, 1, 1, 1]),
        ("{tool: other}", [0, 1, 0, 0, 1, 0, 0, 0]),
        ("{not: {tool: bash}}", [0, 1, 0, 0, 1, 0, 0, 0]),
        ("{tool_failures: {at_least: 3}}", [0, 0, 0, 0, 0, 1, 0, 0]),
        ("{tool_failures: 1}", [1, 0, 0, 0, 1, 0, 0, 1]),
        ("{tool_calls: 3}", [0, 0, 1, 1, 0, 0, 0, 0]),
        ("{tokens: undetermined, minutes: undetermined, idle_minutes: undetermined}", [1] * 8),
    ],
)
def test_tools(when, expected):
    assert matches(when, CALLS) == expected


def test_the_clock_and_tokens():
    times = ["10:00", "10:00:30", None, "10:20", "12:30+02:00", "10:29"]
    turns = [{"at": at and f"2026-03-01T{at}", "tokens": 100 if at else None} for at in times]
    assert matches("{minutes: {at_least: 0.5, at_most: 29.5}}", turns) == [0, 1, 0, 1, 0, 1]
    assert matches("{idle_minutes: {at_least: 10}}", turns) == [0, 0, 0, 0, 1, 0]
    assert matches("{idle_minutes: 0}", turns) == [0, 0, 0, 0, 0, 1]
    assert matches("{tokens: 200}", turns) == [0, 1, 1, 0, 0, 0]


def test_flags():
    turns = [{}, {"flags": ["consumer_missing", "verification_failed"]}, {}, {"flags": []}]
    assert matches("{flag: verification_failed}", turns) == [0, 1, 1, 0]


def test_a_tool_that_waits_never_loops():
    assert any(matches("{progress: looping}", [call("bash", "amber")] * 6))
    assert not any(matches("{progress: [looping, stalled]}", [call("wait_for_build", "amber")] * 30))


def test_own_facts_have_decimals_and_a_past():
    spent = [{"facts": {"Spent": each}} for each in (0.5, "2.5", 3, 2.4, None, 7)]
    assert matches("{spent: {at_least: 2.5}}", spent) == [0, 1, 1, 0, 0, 1]
    assert matches("{spent: {at_most: 2.5}}", spent) == [1, 1, 0, 1, 0, 0]
    assert matches("{spent: {at_least: 2, for_turns: 2}}", spent) == [0, 0, 1, 1, 0, 0]
    assert matches("{spent: {was: {at_least: 2.5}}}", spent) == [0, 0, 1, 1, 0, 0]
    tiers = [{}, {}, {"facts": {"tier": "paid"}}, {}]
    assert matches("{tier: {is: free, for_turns: 2}}", tiers, facts={"tier": "free"}) == [0, 1, 0, 0]
    assert matches("{tier: {is: paid, was: free}}", tiers, facts={"tier": "free"}) == [0, 0, 1, 0]


def test_a_numbers_past_is_bounded_and_still_exact():
    conversation = Facilitator(load_text(FILE % "{spent: {at_least: 150, for_turns: 100}}")).start()
    stepped_in = [conversation.step({"facts": {"spent": n}}).steps_in for n in range(300)]
    assert stepped_in.index(True) == 249
    assert len(conversation._session.state.history.last_held["spent"]) == 101


def test_a_fact_may_last_one_turn():
    turns = [{}, {}, {"facts": {"clicked": True}}, {}, {"facts": {"clicked": True}}]
    assert matches("{clicked: true}", turns, facts={"clicked": True}) == [1, 0, 1, 0, 1]


def test_each_undeclared_fact_is_warned_of_once(facilitator):
    conversation = facilitator.start(facts={"opening": 1})
    counts = [len(conversation.step({"facts": {f"f{n}": n}}).warnings) for n in range(50)]
    assert counts == [2] + [1] * 49
    assert len(facilitator.decide([{"answer": "a"}, {"answer": "b"}], facts={"typo": 1}).warnings) == 1


def test_facts_now_are_not_back_dated():
    text = (FILE % "{tier: paid}").replace("guidance: Act.", "guidance: Act., cooldown: 9")
    facilitator, history = Facilitator(load_text(text)), [{"question": "Yes?", "answer": "Hello"}] * 3
    assert facilitator.decide(history, facts={"tier": "paid"}).basis == "blocked"
    assert facilitator.decide(history, facts_now={"tier": "paid"}).behaviour == "act"
    assert facilitator.decide({"turns": history, "facts_now": {"tier": "paid"}}).behaviour == "act"
    assert facilitator.decide([], facts_now={"tier": "paid"}).behaviour == "act"
    with pytest.raises(InputError, match="facts_now"):
        facilitator.decide(history, facts_now={"tier": []})


@pytest.mark.parametrize(("tool", "help"), [("bahs", "Did you mean 'bash'?"), ("curl", "under `tools:`")])
def test_an_unknown_tool(tool, help):
    with pytest.raises(RuleError) as raised:
        load_text(FILE % f"{{tool: {tool}}}")
    (problem,) = raised.value.problems
    assert problem.code == "unknown-tool"
    assert help in problem.help
