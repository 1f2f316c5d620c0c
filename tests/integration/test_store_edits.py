"""`replace`: an edited or regenerated history, on both databases."""

import threading
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from sqlalchemy import select, text
from support import generators
from support.stores import everything_in

from confidence import Choice, ConflictError, Facilitator, InputError, Store, StoreError
from confidence.experiments.store_hooks import ExperimentHooks
from confidence.store import tables
from confidence.store.hooks import StoreHooks


def said(*texts):
    """The user first, and then by turns."""
    return [{"role": ("user", "assistant")[n % 2], "content": each} for n, each in enumerate(texts)]


CHAT = said("The pump stops.", "When?", "At night.", "Since when?", "Since Monday.")
EDITED = [*CHAT[:2], *said("When it rains.")]


class Counting:
    def read(self, turn, memory):
        memory["turns"] = memory.get("turns", 0) + 1
        return {"findings": [{"id": f"n{memory['turns']}", "text": turn.answer or "Nothing"}]}


@pytest.mark.parametrize("reader", ["text", Counting()], ids=["text", "own"])
@pytest.mark.soak
def test_whichever_process_takes_an_edit_it_is_as_if_that_had_always_been_the_history(db_url, reader):
    """Long enough to pass a checkpoint, with stores whose memory of it is current, behind or replaced."""
    rng, facilitator = Random(1), Facilitator(strategy={"name": "weighted", "seed": 3}, reader=reader)
    stores, history = [Store(db_url, facilitator) for _ in range(3)], generators.messages(rng, 80)
    for round in range(14):
        if round % 2:
            del history[rng.choice([0 if round == 11 else -1, -1, -2, -9]) :]
            history.append({"role": rng.choice(["user", "assistant"]), "content": f"Edit {round}"})
        offset = rng.choice([0, len(history) - 1]) if round else 0
        history += generators.messages(rng, rng.choice([0, 1, 4]))
        serial = facilitator.start("c", goal="Why?")
        before, expected = serial.feed(history[:offset]), serial.feed(history[offset:])
        for store in rng.sample(stores, 2):  # the second is a repeat
            assert store.feed("c", offset, history[offset:], goal="Why?", replace=True) == expected
        stored = rng.choice(stores).get("c")
        assert stored["decisions"] == [each.to_dict() for each in before + expected]
        assert (stored["message_count"], stored["behaviour"]) == (
            len(history),
            (before + expected)[-1].behaviour if serial.turn else None,
        )
        if round % 4 == 1:
            stores.pop(0).close()
            stores.append(Store(db_url, facilitator))
    assert stores[0].explain("c", serial.turn)["reproduced"]
    for store in stores:
        store.close()


def test_without_replace_a_difference_is_a_conflict_and_with_it_the_old_words_go(db_url):
    with Store(db_url) as store:
        store.feed("c", 0, CHAT, unit="ann")
        with pytest.raises(ConflictError, match="`replace`"):
            store.feed("c", 0, EDITED)
        for refused, field in [
            ({"offset": 6}, "offset"),
            ({"goal": "Why?"}, "goal"),
            ({"replace": 1}, "replace"),
        ]:
            with pytest.raises(InputError) as raised:
                store.feed("c", **{"offset": 0, "messages": EDITED, "replace": True} | refused)
            assert raised.value.field == field
        assert b"Since Monday" in everything_in(db_url)
        store.feed("c", 0, EDITED, replace=True)
        assert b"Since Monday" not in everything_in(db_url)
        assert store.get("c")["unit"] == "ann"


def test_a_request_that_comes_again_late_undoes_nothing_that_followed_it(db_url):
    with Store(db_url) as store:
        store.feed("c", 0, CHAT)
        first = store.feed("c", 0, EDITED, replace=True)
        store.feed("c", 3, CHAT[3:])
        assert store.feed("c", 0, EDITED, replace=True) == first
        assert store.get("c")["message_count"] == 5


def test_turns_that_the_host_stated_stay_if_they_came_before_the_edit(db_url, facilitator):
    stated, serial = {"findings": [{"id": "worn", "text": "It is worn"}]}, facilitator.start("c")
    with Store(db_url, facilitator) as store:
        store.feed("c", 0, CHAT[:1])
        store.step("c", 2, stated)
        store.feed("c", 1, CHAT[1:3])
        store.step("c", 4, {"findings": [{"id": "later"}]})
        expected = [*serial.feed(EDITED[:1]), serial.step(stated), *serial.feed(EDITED[1:])]
        assert store.feed("c", 2, EDITED[2:], replace=True) == expected[2:]
        assert store.get("c")["decisions"] == [each.to_dict() for each in expected]


def test_what_was_chosen_under_earlier_rules_still_counts_as_delivered(db_url):
    rules = "format: 1\nbehaviours: {%s: {guidance: Go on., stable: true}, rest: {guidance: Rest.}}\n"

    class Watching:
        def select(self, readiness, context):
            seen.append(context.recent)
            return Choice(readiness.stable[0])

    seen, facilitator = [], Facilitator(rules % "early", Watching())
    with Store(db_url, facilitator) as store:
        store.feed("c", 0, CHAT)
        facilitator.reload(rules % "late")
        store.feed("c", 4, said("Since Friday."), replace=True)
        assert [each["behaviour"] for each in store.get("c")["decisions"]] == ["early", "early", "late"]
    assert seen[3:] == [("early", "early")]  # and it was not asked about the earlier turns again


def test_an_edit_that_fails_at_the_last_moment_leaves_the_old_history(db_url, facilitator):
    class Failing(StoreHooks):
        def committing(self, connection, written):
            if len(written.decisions) == 1:
                connection.execute(text("SELECT * FROM no_such_table"))

    with Store(db_url, Failing(facilitator)) as store:
        store.feed("c", 0, CHAT[:3])
        before = list(store.export(decisions=True))
        with pytest.raises(StoreError):
            store.feed("c", 0, EDITED, replace=True)
        assert list(store.export(decisions=True)) == before
        assert store.feed("c", 0, CHAT + CHAT) == facilitator.start("c").feed(CHAT + CHAT)


def test_of_two_edits_that_race_one_stands_whole(db_url, facilitator):
    together, waiting = threading.Barrier(2, timeout=30), []

    class Meeting:
        def select(self, readiness, context):
            if waiting and context.turn == 2:
                waiting.pop()
                together.wait()
            return Choice(readiness.stable[0])

    meeting, edits = (
        Facilitator(strategy=Meeting()),
        [EDITED, [*CHAT[:2], *said("At noon.", "Why?", "Heat.")]],
    )
    with Store(db_url, meeting) as one, Store(db_url, meeting) as other, ThreadPoolExecutor() as pool:
        one.feed("c", 0, CHAT)
        waiting += [1, 1]
        calls = [
            pool.submit(s.feed, "c", 0, edit, replace=True)
            for s, edit in zip((one, other), edits, strict=True)
        ]
        results = [call.result() for call in calls]
        assert results == (expected := [meeting.start("c").feed(edit) for edit in edits])
        assert one.get("c")["decisions"] in [[each.to_dict() for each in made] for made in expected]


@pytest.mark.parametrize("deliver", ["true", "false"])
def test_an_edit_keeps_its_arm_and_its_shadows_follow(db_url, write, deliver):
    arms = f"{{a: {{weight: 1, deliver: {deliver}}}, b: {{shadow: true, rules: tutor}}}}"
    hooks = ExperimentHooks.load(write("e.yaml", f"format: 1\nname: e\narms: {arms}\n"))
    history = generators.messages(Random(2), 25)
    with Store(db_url, hooks) as store:
        store.feed("edited", 0, [*history[:20], *generators.messages(Random(3), 20)], unit="ann")
        store.feed("edited", 0, history, replace=True)
        store.feed("direct", 0, history, unit="ann")
        edited, direct = (store.get(id)["decisions"] for id in ("edited", "direct"))
        assert [each | {"conversation_id": "direct"} for each in edited] == direct
        with store._backend.database.reading() as connection:
            assert len(connection.execute(select(tables.exposures)).all()) == 2 * len(direct)
            assert len(connection.execute(select(tables.enrolments)).all()) == 2
            assert len(set(connection.scalars(select(tables.conversations.c.notes)))) == 1
