"""What must hold for any rules and any conversation."""

import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import generators

from confidence import Context, Facilitator
from confidence.rulebase import export
from confidence.rulebase.engines import durable_matcher
from confidence.rulebase.loading.loader import load_text
from confidence.selection.priority import Priority
from confidence.selection.weighted import Weighted

randoms = st.integers(0, 2**32).map(Random)
needs_durable = pytest.mark.skipif(
    not durable_matcher.AVAILABLE, reason="durable-rules does not build on this Python"
)


def dicts(decisions):
    return [decision.to_dict() for decision in decisions]


@pytest.mark.soak
@needs_durable
@pytest.mark.parametrize("size", [5, 40, 200])
@settings(max_examples=15)
@given(rng=randoms)
def test_both_engines_give_the_same_signals_and_reasons(size, rng):
    rules = generators.loaded(generators.rule_file(rng, size))
    real, plain = Facilitator(rules, engine="durable"), Facilitator(rules, engine="builtin")
    for _ in range(40):
        state = generators.state(rng)
        # A new facilitator has no cache, so a key that lost a distinction would show here too.
        assert (
            real.readiness(state)
            == plain.readiness(state)
            == Facilitator(rules, engine="builtin").readiness(state)
        )
    first, second = real.start("same"), plain.start("same")
    for turn in generators.turns(rng, 10):
        assert first.step(turn).to_dict() == second.step(turn).to_dict() | {"engine": "durable"}


@needs_durable
def test_durable_copes_with_hundreds_of_facts_values_and_rules_true_at_once():
    many = [f"v{number}" for number in range(600)]
    data = {
        "extends": "default",
        "facts": {f"x{number}": "boolean" for number in range(400)} | {"big": many},
        "rules": [{"id": f"a{n}", "when": {f"x{n}": True}, "supports": "pause"} for n in range(400)]
        + [
            {"id": f"b{n}", "when": {"big": [many[n], "v0"], "x0": True}, "forbids": "pause"}
            for n in range(600)
        ]
        + [{"id": "wide", "when": {f"x{n}": True for n in range(240)}, "presses": "pause"}]
        + [{"id": "holes", "when": {"big": many[::2]}, "presses": "connect"}],
    }
    rules = generators.loaded(data)
    real, plain = Facilitator(rules, engine="durable"), Facilitator(rules, engine="builtin")
    for big in ("v0", "v1", "v598"):
        state = {f"x{number}": True for number in range(400)} | {"big": big}
        assert real.readiness(state) == plain.readiness(state)
        assert (
            "wide" in real.readiness(state).pressed_for[0].rules + real.readiness(state).pressed_for[-1].rules
        )


@given(randoms)
@pytest.mark.soak
def test_no_selector_returns_an_ineligible_behaviour(rng):
    facilitator = Facilitator(generators.loaded(generators.rule_file(rng, 25)))
    for turn in range(20):
        readiness = facilitator.readiness(generators.state(rng))
        context = Context(tuple(rng.choices(generators.BEHAVIOURS[:2], k=3)), turn, seed=str(turn))
        for selector in (Priority(), Weighted(0), Weighted(0.01), Weighted(50)):
            choice = selector.select(readiness, context)
            assert choice.behaviour in readiness.eligible
            assert choice.companion in (None, *readiness.eligible)
            assert 0 < choice.probability <= 1


@pytest.mark.soak
@given(randoms)
def test_the_order_of_rules_changes_nothing(rng):
    data = generators.rule_file(rng, 30)
    first = Facilitator(generators.loaded(data))
    rng.shuffle(data["rules"])
    second = Facilitator(generators.loaded(data))
    assert first.rules_revision == second.rules_revision
    for state in (generators.state(rng) for _ in range(20)):
        assert first.readiness(state) == second.readiness(state)


@pytest.mark.soak
@given(randoms)
def test_a_pinned_copy_means_the_same(rng):
    rules = generators.loaded(generators.rule_file(rng, 20))
    first, second = Facilitator(rules), Facilitator(load_text(export.to_yaml(rules)))
    assert first.rules_revision == second.rules_revision
    for state in (generators.state(rng) for _ in range(10)):
        assert first.readiness(state) == second.readiness(state)


@pytest.mark.soak
@given(rng=randoms)
def test_deltas_and_snapshots_give_the_same_decisions(facilitator, rng):
    by_delta, by_snapshot = facilitator.start("same"), facilitator.start("same")
    held = {"findings": {}, "unknowns": {}, "contradictions": {}}
    for turn in generators.turns(rng, 25):
        for kind, items in held.items():
            for item in turn.get(kind, ()):
                items[item["id"]] = items.get(item["id"], {}) | item
        snapshot = turn | {kind: rng.sample(list(items.values()), len(items)) for kind, items in held.items()}
        assert by_delta.step(turn).to_dict() == by_snapshot.step(snapshot).to_dict()


@pytest.mark.soak
@pytest.mark.parametrize("strategy", ["priority", "weighted"])
@given(rng=randoms)
def test_saving_and_resuming_at_every_turn_changes_nothing(strategy, rng):
    facilitator = Facilitator(strategy=strategy)
    unbroken, saved = facilitator.start("same"), facilitator.start("same").to_json()
    for step in rng.choice([generators.turns, generators.messages])(rng, 24):
        resumed = facilitator.resume(saved)
        if "role" in step:
            assert dicts(resumed.feed([step])) == dicts(unbroken.feed([step]))
        else:
            assert resumed.step(step).to_dict() == unbroken.step(step).to_dict()
        saved = resumed.to_json()
    assert saved == unbroken.to_json()


@given(rng=randoms)
def test_decide_agrees_with_a_conversation_that_is_fed(facilitator, rng):
    messages = [*generators.messages(rng, 12), {"role": "user", "content": "And so?"}]
    assert facilitator.decide(messages, id="x") == facilitator.start("x").feed(messages)[-1]


@given(rng=randoms)
@pytest.mark.soak
def test_every_reading_is_well_formed(facilitator, rng):
    conversation = facilitator.start()
    for turn in generators.turns(rng, 30):
        decision = json.loads(json.dumps(conversation.step(turn).to_dict(), allow_nan=False))
        sufficiency = decision["assessment"].pop("sufficiency")
        for reading in decision["assessment"].values():
            assert all(0 <= number <= 1 for number in (reading["certainty"], *reading["scores"].values()))
            assert reading["value"] in (*reading["scores"], "undetermined")
        assert sufficiency["missing"] or sufficiency["value"] not in ("insufficient", "reopened")
        assert decision["behaviour"] != "conclude" or sufficiency["value"] == "sufficient"
        assert decision["behaviour"] != "orient" or decision["assessment"]["phase"]["value"] == "orienting"


@given(texts=st.lists(st.text(st.characters(), max_size=60), min_size=1, max_size=6))
def test_any_text_is_read_and_saved(facilitator, texts):
    conversation = facilitator.start()
    decisions = conversation.feed(
        [{"role": role, "content": text} for text in texts for role in ("assistant", "user")]
    )
    assert len(decisions) == len(texts)
    assert facilitator.resume(conversation.to_json()).turn == len(texts)
