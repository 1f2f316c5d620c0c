import asyncio
import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from support import generators

from confidence import Choice, Facilitator, InputError
from confidence.rulebase.engines import durable_matcher, evaluator
from confidence.support import limits

LOOP = [{"question": "Why?", "answer": "The pump overheats at night."}] * 3


def test_the_opening_decision(facilitator):
    decision = facilitator.decide([{"role": "system", "content": "Be kind."}])
    assert (decision.turn, decision.behaviour) == (0, "orient")
    assert decision.engine == ("durable" if durable_matcher.AVAILABLE else "builtin")


def test_importing_loads_nothing_heavy_and_starts_no_thread():
    heavy = {"httpx", "fastapi", "sqlalchemy", "click", "rich", "jsonschema", "scipy", "durable"}
    code = "import confidence, sys, threading; confidence.Facilitator().decide([]); "
    code += "print(threading.active_count(), *sys.modules)"
    threads, *modules = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert (threads, heavy & set(modules)) == ("1", set())


@pytest.mark.parametrize(
    ("turn", "message"),
    [
        ({"anser": "x"}, "anser: is not a known key. Did you mean 'answer'"),
        (
            {"findings": [{"id": "a"}, {"id": "b", "status": "suported"}]},
            r"findings\[1\].status.*'supported'",
        ),
        ({"findings": [{"text": "x"}]}, r"findings\[0\].id: is needed"),
        ({"answer": "x" * (limits.MESSAGE_BYTES + 1)}, "limit of 1 MB"),
        ({"role": "user", "content": "x"}, "feed"),
        ("hello", "a turn must be"),
    ],
)
def test_a_refused_turn_changes_nothing(facilitator, turn, message):
    conversation = facilitator.start()
    conversation.step(LOOP[0])
    before = conversation.to_json()
    with pytest.raises(InputError, match=message):
        conversation.step(turn)
    assert conversation.to_json() == before


def test_if_one_message_is_refused_none_is_taken(facilitator):
    conversation = facilitator.start()
    with pytest.raises(InputError, match=r"\[1\].role"):
        conversation.feed([{"role": "user", "content": "a"}, {"role": "wizard", "content": "b"}])
    assert conversation.turn == 0


def test_the_limit_on_turns(facilitator, monkeypatch):
    monkeypatch.setattr(limits, "TURNS", 2)
    with pytest.raises(InputError, match="limit of 2 turns"):
        facilitator.decide(LOOP)


def test_what_the_rules_do_not_declare_is_kept_and_named(facilitator, write):
    conversation = facilitator.start(facts={"tier": "Paid"})
    first, second = conversation.step({"delivered": "escalate"}).warnings
    assert "'escalate'" in first
    assert "'tier'" in second
    rules = """
        extends: default
        facts: {tier: [free, paid]}
        behaviours: {escalate: {guidance: Hand over.}}
        rules: [{id: again, when: {tier: paid, last_behaviour: escalate}, presses: escalate}]
    """
    decision = Facilitator(write("r.yaml", rules)).resume(conversation.to_json()).step({})
    assert (decision.behaviour, decision.warnings) == ("escalate", [])


@pytest.mark.parametrize(("then", "behaviour"), [({}, "decide_direction"), ({"delivered": "none"}, "pause")])
def test_unused_advice_is_given_again(facilitator, then, behaviour):
    assert facilitator.decide(LOOP).behaviour == "pause"
    assert facilitator.decide([*LOOP, LOOP[0] | then]).behaviour == behaviour


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a saved"),
        ("[]", "not a saved"),
        ('{"format": 1}', "not a saved"),
        ('{"format": 99}', "Upgrade"),
    ],
)
def test_a_state_that_cannot_be_resumed(facilitator, text, message):
    with pytest.raises(InputError, match=message):
        facilitator.resume(text)


def test_a_damaged_state_names_the_place(facilitator):
    state = json.loads(facilitator.start().to_json())
    state["memory"]["turn"] = "soon"
    with pytest.raises(InputError, match=r"memory\.turn.*damaged"):
        facilitator.resume(json.dumps(state))


@pytest.mark.soak
def test_sixteen_threads_get_what_one_does_and_the_cache_stays_bounded(monkeypatch):
    monkeypatch.setattr(evaluator, "CACHED", 50)
    rng = Random(1)
    rules = generators.loaded(generators.rule_file(rng, 80))
    states = [generators.state(rng) for _ in range(2000)]
    serial = list(map(Facilitator(rules, engine="builtin").readiness, states))
    shared = Facilitator(rules)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(16) as pool:
            assert list(pool.map(shared.readiness, states)) == serial
    finally:
        sys.setswitchinterval(interval)
    assert len(shared.in_force().evaluator._cache) <= 50 + 16


class Scripted:
    def __init__(self, answer):
        self.answer, self.calls = answer, []

    def select(self, readiness, context):
        self.calls.append((context, threading.current_thread()))
        return self.answer()


def test_a_hosts_selector_is_asked_once_by_decide():
    selector = Scripted(lambda: Choice("clarify"))
    decision = Facilitator(strategy=selector).decide(LOOP)
    assert (decision.behaviour, decision.strategy, decision.propensity) == ("clarify", "Scripted", None)
    [(context, _)] = selector.calls
    assert (context.turn, len(context.recent), len(context.guidance)) == (3, 2, 16)


@pytest.mark.parametrize(
    "answer",
    [
        lambda: 1 / 0,
        lambda: None,
        lambda: Choice("conclude"),
        lambda: Choice("clarify", "conclude"),
        lambda: Choice("x"),
    ],
)
def test_priority_decides_when_a_selector_fails(answer):
    decision = Facilitator(strategy=Scripted(answer)).decide(LOOP)
    assert (decision.behaviour, decision.strategy) == ("pause", "priority")
    assert "so priority decided" in decision.warnings[0]


def test_the_async_calls_keep_selectors_off_the_event_loop():
    selector = Scripted(lambda: Choice("clarify"))
    facilitator = Facilitator(strategy=selector)

    async def host():
        conversation = facilitator.start()
        await conversation.astep(LOOP[0])
        return await conversation.afeed([{"role": "user", "content": "a"}]), await facilitator.adecide(LOOP)

    [fed], decided = asyncio.run(host())
    assert (fed.turn, decided.turn) == (2, 3)
    assert threading.main_thread() not in [thread for _, thread in selector.calls]


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ({"progres": "stalled"}, "'progress'"),
        ({"progress": "staled"}, "'stalled'"),
        ({"turn": "x"}, "whole number"),
        ([], "a state"),
    ],
)
def test_a_bad_state(facilitator, state, message):
    with pytest.raises(InputError, match=message):
        facilitator.readiness(state)
