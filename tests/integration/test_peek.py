"""`peek` gives the decision that a turn would get, and changes nothing."""

from random import Random

import pytest
from fastapi.testclient import TestClient
from support import generators

from confidence import Facilitator, InputError
from confidence.experiments import Experiment
from confidence.service.http.app import create_app
from confidence.store import NotFoundError, Store

RULES = """
    extends: default
    behaviours: {check_in: {guidance: Ask if they are there., cooldown: 3}}
    rules: [{id: silent, when: {idle_minutes: {at_least: 10}}, presses: check_in, weight: 20}]
"""
FIRST = {"answer": "The pump stops.", "at": "2026-03-01T10:00:00Z"}
SOON, LATE = {"at": "2026-03-01T10:05:00Z"}, {"at": "2026-03-01T10:10:00Z"}


@pytest.mark.parametrize("seed", range(8))
def test_it_foretells_a_step_and_changes_nothing(seed, facilitator):
    conversation, unpeeked = facilitator.start("c"), facilitator.start("c")
    rng = Random(seed)
    for turn in generators.turns(rng, 12):
        saved = conversation.to_json()
        conversation.peek(generators.turns(rng, 1)[0] | {"facts": {"x": 1}, "goal": "Other?"})
        conversation.peek({"facts": {"x": 1}, "goal": "Other?", "flags": ["consumer_missing"]})
        peeked = conversation.peek(turn)
        assert conversation.to_json() == saved
        assert peeked == conversation.step(turn) == unpeeked.step(turn)


def test_a_silence_is_not_asked_about_twice(write):
    conversation = Facilitator(write("r.yaml", RULES)).start()
    conversation.step(FIRST)
    assert [conversation.peek(each).behaviour == "check_in" for each in (SOON, LATE, LATE)] == [0, 1, 1]
    conversation.feed([{"role": "assistant", "content": "Still there?", "behaviour": "check_in"}])
    assert conversation.peek(LATE).behaviour != "check_in"
    with pytest.raises(InputError, match="chat message"):
        conversation.peek({"role": "user", "content": "Hello"})


def test_a_call_that_has_looped_is_told_from_a_new_one():
    conversation, again = Facilitator("agent").start(), {"question": "run_tests()"}
    for _ in range(3):
        conversation.step(again | {"answer": "Error: no module named x"})
    assert conversation.peek(again).assessment.progress.value == "looping"
    assert conversation.peek({"question": "install(x)"}).assessment.progress.value != "looping"
    conversation.step({"question": "install(x)", "answer": "Installed x 1.2"})
    assert conversation.peek(again).assessment.progress.value != "looping"


def test_in_the_store_and_over_http(write, tmp_path):
    with Store(tmp_path / "db", Facilitator(write("r.yaml", RULES))) as store:
        store.step("c", 1, FIRST)
        before = store.get("c")
        with TestClient(create_app(store._backend), base_url="http://localhost") as client:
            assert (
                client.post("/v1/conversations/c/peek", json=LATE).json() == store.peek("c", LATE).to_dict()
            )
            assert client.post("/v1/conversations/c/peek", json={"at": "soon"}).status_code == 422
        assert store.get("c") == before
        assert store.peek("c", LATE) == store.step("c", 2, LATE)
        assert store.explain("c", 2)["explanation"]["behaviour"] == "check_in"
        with pytest.raises(NotFoundError):
            store.peek("unknown", LATE)


def test_a_holdout_is_not_advised_by_a_peek(write, tmp_path):
    write("r.yaml", RULES)
    arms = (
        "name: e\narms:\n held: {weight: 0.5, rules: r.yaml, deliver: no}\n b: {weight: 0.5, rules: r.yaml}"
    )
    with Experiment(write("e.yaml", arms), tmp_path / "db") as experiment:
        seen = {each.arm: (each.step(FIRST), each.peek(LATE))[1] for each in map(experiment.start, range(8))}
    assert (seen["held"].advice, seen["b"].advice) == ("", "Ask if they are there.")
