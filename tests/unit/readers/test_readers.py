"""Naming a reader, a host's own, and the `llm` reader."""

import json
import random
import subprocess
import sys

import pytest
from support.manual import blocks
from support.model_doubles import ANALYSIS, BROWSERS, NOTHING, SCENARIO, Scripted
from support.reading import MESSAGES, TURNS, Counting, Model, decided

from confidence import Facilitator, InputError, ModelError
from confidence.llm.caching import CachingProvider


def llm(provider, **more):
    return Facilitator(reader={"name": "llm", "provider": provider, **more})


def without_warnings(decisions):
    return [each | {"warnings": []} for each in decisions]


def missing(decision):
    return " ".join(each["text"] for each in decision.to_dict()["assessment"]["sufficiency"]["missing"])


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        ("txet", "Did you mean 'text'?"),
        ({"model": "m"}, "reader: needs a name"),
        ({"name": "text", "model": "m"}, "reader.model: is not a parameter of 'text'"),
        ({"name": "llm", "modle": "m"}, "Did you mean 'model'?"),
        ("LLM", "no model is configured"),
        ({"name": "llm", "provider": 3}, "reader.provider: must be"),
        ({"name": "llm", "provider": Model(), "timeout": "soon"}, "reader.timeout: must be a number"),
        (Counting, "an object with a read"),
        (None, "an object with a read"),
    ],
)
def test_a_reader_that_cannot_be_set_up_is_refused(spec, said):
    with pytest.raises(InputError) as raised:
        Facilitator(reader=spec)
    assert said in str(raised.value)


def test_the_model_reader_loads_only_if_it_is_used():
    code = "import sys, confidence; confidence.Facilitator().decide([]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "confidence.readers.text" in loaded
    assert not [name for name in ("readers.model", "llm", "graph") if f"confidence.{name}" in loaded]


def raises(turn, memory):
    memory["seen"] = "spoilt"
    raise KeyError("\ud800")


def changes_the_turn(turn, memory):
    (turn.facts or {}).clear()
    raise ValueError


FAULTS = {
    "raises": raises,
    "changes the turn": changes_the_turn,
    "a number": lambda turn, memory: 7,
    "a list": lambda turn, memory: [{}],
    "a misspelt key": lambda turn, memory: {"finding": []},
    "an item with no id": lambda turn, memory: {"unknowns": [{"text": "?"}]},
    "an infinite fact": lambda turn, memory: {"facts": {"size": float("inf")}},
    "an unchecked turn": lambda turn, memory: turn.model_copy(update={"flags": ["nonsense"]}),
    "a set in memory": lambda turn, memory: memory.update(seen={1}),
    "a circle in memory": lambda turn, memory: memory.update(seen=memory),
    "not a number in memory": lambda turn, memory: memory.update(seen=float("nan")),
}


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_text_stands_in_for_a_hosts_reader_that_fails(facilitator, fault):
    class Faulty:
        read = staticmethod(fault)

    for steps in (MESSAGES, [turn | {"facts": {"tier": "paid"}} for turn in TURNS]):
        decisions = decided(Facilitator(reader=Faulty()), steps)
        assert all("The reader 'Faulty' failed" in each["warnings"][0] for each in decisions)
        decisions[0]["warnings"][0].encode()
        assert [each | {"warnings": each["warnings"][1:]} for each in decisions] == decided(
            facilitator, steps
        )


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_failure_leaves_the_readers_memory_as_it_was(fault):
    class Flaky(Counting):
        def read(self, turn, memory):
            return fault(turn, memory) if "Safari" in turn.answer else super().read(turn, memory)

    conversation = Facilitator(reader=Flaky()).start()
    conversation.feed(MESSAGES)
    assert json.loads(conversation.to_json())["reader"]["own"] == {"Flaky": {"seen": 2}}


@pytest.mark.parametrize("steps", [MESSAGES, TURNS], ids=["messages", "turns"])
def test_a_model_reads_a_conversation_to_its_conclusion(steps):
    values = [each["assessment"]["sufficiency"]["value"] for each in decided(llm(Model()), steps)]
    assert values == ["insufficient", "insufficient", "sufficient"]


def test_the_model_is_told_the_goal_and_the_timeout_and_is_not_asked_about_a_hosts_items():
    model = Scripted(ANALYSIS)
    conversation = llm(model, timeout=5).start(goal="Do we ship on Friday?")
    assert "Do we ship on Friday?" in missing(conversation.step(TURNS[0]))
    conversation.step({"answer": "It is so.", "findings": [{"id": "mine", "text": "It is so"}]})
    (request,) = model.requests
    assert "Do we ship on Friday?" in request.user and 0 < request.seconds <= 5


@pytest.mark.parametrize("failure", [ModelError("unreachable", "down"), RuntimeError(), "no"])
def test_text_stands_in_for_a_model_that_fails(facilitator, failure):
    decisions = decided(llm(Scripted(failure)), MESSAGES)
    assert all("The model did not read this turn" in each["warnings"][0] for each in decisions)
    assert without_warnings(decisions) == decided(facilitator, MESSAGES)


def test_a_model_that_comes_back_reads_what_it_missed_and_the_guesses_are_closed():
    model = Scripted(ANALYSIS, ModelError("timeout", "late"), NOTHING)
    said = [SCENARIO, "Does the warehouse printer matter here?", "Fine."]
    _, failed, back = llm(model).start().feed([{"role": "user", "content": each} for each in said])
    assert "warehouse" in missing(failed) and "warehouse" not in missing(back) and BROWSERS in missing(back)
    assert [each["said"] for each in model.view["new"]] == said[1:]


@pytest.mark.parametrize("reader", ["text", Counting(), {"name": "llm", "provider": Model()}])
def test_a_conversation_resumes_at_any_message(reader):
    state, decisions = Facilitator(reader=reader).start("c").to_json(), []
    for message in MESSAGES:
        conversation = Facilitator(reader=reader).resume(state)
        decisions += [json.loads(json.dumps(each.to_dict())) for each in conversation.feed([message])]
        state = conversation.to_json()
    assert decisions == decided(Facilitator(reader=reader), MESSAGES)


def places(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from places(value)


@pytest.mark.soak
def test_damage_to_what_the_model_reader_saved_never_crashes_a_turn():
    facilitator, draw, warned = llm(Model()), random.Random(1), 0
    conversation = facilitator.start()
    conversation.feed(MESSAGES[:3])
    for _ in range(300):
        state = json.loads(conversation.to_json())
        within, key = draw.choice(list(places(state["reader"]["own"])))
        within[key] = draw.choice([None, "", "x", "\ud800", 7, True, [], {}, ["x"], [{}]])
        try:
            resumed = facilitator.resume(json.dumps(state))
        except InputError as error:
            assert "damaged" in str(error)
            continue
        (decision,) = resumed.feed(MESSAGES[3:])
        warned += any("is damaged" in warning for warning in decision.warnings)
        assert facilitator.resume(resumed.to_json()).turn == 3
    assert warned > 100


@pytest.mark.parametrize(("code", "asked"), [("timeout", 3), ("unreachable", 6)])
def test_a_failure_is_cached_unless_the_server_may_come_back(code, asked):
    model = Scripted(ModelError(code, "no"))
    facilitator = llm(CachingProvider(model))
    assert decided(facilitator, MESSAGES) == decided(facilitator, MESSAGES)
    assert len(model.requests) == asked


def test_the_example_in_the_manual(capsys):
    (code,) = blocks("readers.md", "python")
    exec(code, {})
    assert "What did OPS-41 find?" in capsys.readouterr().out
