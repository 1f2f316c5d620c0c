"""A decision is announced once, when it is given out."""

import time

import pytest
from sqlalchemy import text

from confidence import Choice, ConflictError, Experiment, Facilitator, InputError, Store, StoreError
from confidence.runtime import events
from confidence.store.hooks import StoreHooks

CHAT = [{"role": "user", "content": said} for said in ("The pump stops.", "At night.", "Since Monday.")]


@pytest.fixture
def heard(monkeypatch):
    found = []
    monkeypatch.setattr(events, "listeners", [found.append])
    return found


def test_a_conversation_announces_each_decision_with_its_own_time(heard, facilitator):
    conversation, before = facilitator.start(), time.time_ns()
    given = [*conversation.feed(CHAT), conversation.step({})]
    with pytest.raises(InputError):
        conversation.feed([CHAT[0], {"role": "nobody"}])
    assert [(each.decision, each.source) for each in heard] == [(each, "conversation") for each in given]
    times = [before, *[at for each in heard for at in (each.started_ns, each.ended_ns)], time.time_ns()]
    assert times == sorted(times)


@pytest.mark.parametrize("messages", [CHAT, []])
def test_decide_announces_only_the_decision_that_it_gives(heard, facilitator, messages):
    given = facilitator.decide(messages)
    assert [(each.decision, each.source) for each in heard] == [(given, "decide")]


def test_the_store_announces_no_repeat_audit_or_failed_write(heard, db_url, facilitator):
    class Failing(StoreHooks):
        def committing(self, connection, written):
            connection.execute(text("SELECT * FROM no_such_table"))

    with Store(db_url, Failing(facilitator)) as store, pytest.raises(StoreError):
        store.feed("c", 0, CHAT)
    with Store(db_url, facilitator) as store:
        store.feed("c", 0, CHAT[:2])
        given = store.feed("c", 0, CHAT)
        store.explain("c", 3)
    assert [(each.decision, each.source) for each in heard] == [(each, "store") for each in given]


def test_a_write_that_loses_a_race_announces_nothing(heard, db_url, facilitator):
    class Overtaken:
        def select(self, readiness, context):
            won.append(winner.step("c", 2, {"answer": "first"}))
            return Choice(readiness.stable[0])

    with Store(db_url, facilitator) as winner, Store(db_url, Facilitator(strategy=Overtaken())) as loser:
        won = [winner.step("c", 1, {})]
        with pytest.raises(ConflictError):
            loser.step("c", 2, {"answer": "second"})
    assert [each.decision for each in heard] == won


def test_a_shadow_arm_announces_nothing(heard, db_url, write):
    file = write("e.yaml", "format: 1\nname: e\narms:\n  control: {weight: 1}\n  other: {shadow: true}\n")
    with Experiment(file, db_url) as experiment:
        given = experiment.start("c").step({})
    assert given.experiment.shadow
    assert [each.decision.turn for each in heard] == [1]


def test_a_listener_that_fails_loses_nothing_and_logs_no_words(heard, facilitator, caplog):
    events.listeners.insert(0, lambda event: int(CHAT[0]["content"]))
    given = facilitator.start().feed(CHAT)
    assert [each.decision for each in heard] == given
    assert "ValueError" in caplog.text
    assert "pump" not in caplog.text
