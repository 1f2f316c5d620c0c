"""The store from Python, on both databases."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select, text
from support import generators
from support.servers import CHECKOUT

from confidence import Choice, Facilitator, InputError
from confidence.store import ConflictError, NotFoundError, Store, StoreError, tables
from confidence.store.hooks import StoreHooks

CHAT = [
    {"role": "system", "content": "Be kind."},
    {"role": "user", "content": "The pump stops at night."},
    {"role": "assistant", "content": "Since when?"},
    {"role": "user", "content": "Since Monday."},
]
ONLY_REST = "format: 1\nbehaviours: {rest: {guidance: Rest., stable: true}}\n"


@pytest.fixture
def store(db_url, facilitator):
    with Store(db_url, facilitator) as store:
        yield store


def rows_in(store):
    with store._backend.database.reading() as connection:
        counts = {
            name: connection.scalar(select(func.count()).select_from(table))
            for name, table in tables.metadata.tables.items()
        }
    return {name for name, count in counts.items() if count}


@pytest.mark.soak
def test_whichever_process_takes_a_turn_it_decides_as_one_in_memory_would(db_url):
    """Long enough to pass checkpoints, with stores that are current, behind, or new to the conversation."""
    rng, facilitator = Random(1), Facilitator(strategy={"name": "weighted", "seed": 3})
    stores, serial = [Store(db_url, facilitator) for _ in range(3)], facilitator.start("c")
    offset = 0
    for turn in generators.turns(rng, 150):
        if rng.random() < 0.1:
            stores.pop(0).close()
            stores.append(Store(db_url, facilitator))
        turn["facts"] = {"tier": rng.choice(["paid", None])}
        assert rng.choice(stores).step("c", serial.turn + 1, turn) == serial.step(turn)
        for message in generators.messages(rng, rng.choice([0, 0, 1])):
            assert rng.choice(stores).feed("c", offset, [message]) == serial.feed([message])
            offset += 1
    assert "confidence_checkpoints" in rows_in(stores[0])
    for store in stores:
        store.close()


def test_a_repeat_gets_the_same_decision_however_it_is_spelt(store):
    first = store.step("c", 1, {"answer": "a", "facts": {"x": 1, "y": 2}, "flags": ["consumer_missing"]})
    store.step("c", 2, {})
    again = {"flags": "Consumer missing", "facts": {"y": 2, "x": 1}, "speaker": None, "Answer": "a"}
    assert store.step("c", 1, again) == first
    assert store.get("c")["turn"] == 2


@pytest.mark.parametrize(("id", "number", "expected"), [("c", 1, 2), ("c", 3, 2), ("new", 2, 1)])
def test_other_content_or_a_gap_is_a_conflict_and_changes_nothing(store, id, number, expected):
    store.step("c", 1, {"answer": "a"})
    before = list(store.export(decisions=True))
    with pytest.raises(ConflictError) as raised:
        store.step(id, number, {"answer": "b"})
    assert (raised.value.field, raised.value.expected) == ("turn", expected)
    assert list(store.export(decisions=True)) == before


def test_messages_may_be_sent_whole_or_in_pieces_that_overlap(store, facilitator):
    expected = facilitator.start("c", goal="Replace it?").feed(CHAT)
    assert store.feed("c", 0, CHAT[:3], goal="Replace it?") == expected[:1]
    assert store.feed("c", 2, CHAT[2:]) == expected[1:]
    guided = [{"role": "system", "content": "Be kind. Ask what they mean."}, *CHAT[1:]]
    assert asyncio.run(store.afeed("c", 0, guided, goal="Replace it?")) == expected
    for offset, messages, goal, field in [
        (5, CHAT[3:], None, "offset"),
        (2, [CHAT[2], CHAT[1], CHAT[3]], None, "messages[1]"),
        (4, CHAT[3:], "Repair it?", "goal"),
    ]:
        with pytest.raises(ConflictError) as raised:
            store.feed("c", offset, messages, goal=goal)
        assert (raised.value.field, raised.value.expected) == (field, 4)
    with pytest.raises(InputError, match=r"messages\[1\].role"):
        store.feed("c", 4, [CHAT[3], {"role": "nobody"}])
    assert store.get("c")["message_count"] == 4


def test_a_write_that_fails_at_the_last_moment_leaves_nothing(db_url, facilitator):
    class Failing(StoreHooks):
        failing = False

        def committing(self, connection, written):
            if self.failing:
                connection.execute(text("SELECT * FROM no_such_table"))

    hooks, serial = Failing(facilitator), facilitator.start("c")
    with Store(db_url, hooks) as store:
        for number, turn in enumerate(CHECKOUT["turns"][:3], 1):
            before, hooks.failing = list(store.export(decisions=True)), True
            with pytest.raises(StoreError):
                store.step("c", number, {"findings": [{"id": "lost"}]})
            assert list(store.export(decisions=True)) == before
            hooks.failing = False
            assert store.step("c", number, turn) == serial.step(turn)


@pytest.mark.parametrize("number", [1, 2])
def test_of_two_that_have_both_decided_a_turn_only_one_is_stored(db_url, number):
    together = threading.Barrier(2, timeout=30)

    class Meeting:
        def select(self, readiness, context):
            if context.turn == number:
                together.wait()
            return Choice(readiness.stable[0])

    facilitator = Facilitator(strategy=Meeting())
    with Store(db_url, facilitator) as one, Store(db_url, facilitator) as other, ThreadPoolExecutor() as pool:
        if number == 2:
            one.step("c", 1, {})
        calls = {
            word: pool.submit(s.step, "c", number, {"answer": word}) for word, s in (("a", one), ("b", other))
        }
        outcomes = {type(call.exception()): word for word, call in calls.items()}
        assert outcomes.keys() == {type(None), ConflictError}
        assert one.get("c")["turns"][number - 1 :] == [{"answer": outcomes[type(None)]}]


def test_any_text_comes_back_as_it_went_in(store):
    id, said = "'; DROP TABLE x; -- %s :a ü/😀", "\x00 \\u0000 ' \" %(a)s :b \u2028 😀"
    turn = {"answer": said, "findings": [{"id": said, "text": said}]}
    assert store.step(id, 1, turn) == store.step(id, 1, turn)
    assert store.get(id)["turns"] == [turn]
    cut = {"goal": "half \ud83d", "unknowns": [{"id": "u", "text": "of an emoji \ud83d"}]}
    assert store.step(id, 2, cut) == store.step(id, 2, cut)
    assert store.step("😀" * 500, 1, {}).turn == 1


def test_deleting_leaves_nothing_that_was_said_and_frees_the_id(db_url, store, facilitator):
    store.feed("c", 0, [{"role": "user", "content": f"Pump {n} stops.", "name": "a"} for n in range(70)])
    with Store(db_url, facilitator) as other:
        assert (other.delete("c"), other.delete("c")) == (True, False)
        assert rows_in(store) == {"confidence_rules"}
        with pytest.raises(NotFoundError):
            other.get("c")
        serial, chat = facilitator.start("c"), [{"role": "user", "content": "Thanks"}] * 71
        assert other.feed("c", 0, chat) == serial.feed(chat)
    assert store.step("c", 72, {}) == serial.step({})  # it remembered the earlier conversation of that id


def test_pages_neither_skip_nor_repeat_while_conversations_come_and_go(store):
    for id in range(5):
        store.step(id, 1, {})
    first = store.conversations(limit=2)
    store.delete(3)
    store.step("later", 1, {})
    second = store.conversations(after=first["next"], limit=3)
    assert [each["id"] for each in first["conversations"] + second["conversations"]] == list("43210")
    assert second["next"] is None


def test_a_past_decision_is_explained_under_the_rules_of_its_day(db_url, write):
    path = write("rules.yaml", "format: 1\nextends: default\n")
    facilitator = Facilitator(path, {"name": "weighted", "temperature": 2, "seed": 5})
    with Store(db_url, facilitator) as store:
        made = [store.step("c", number, turn) for number, turn in enumerate(CHECKOUT["turns"], 1)]
        path.write_text(ONLY_REST)
        facilitator.reload()
        made.append(store.step("c", len(made) + 1, {}))
    path.unlink()
    assert made[-1].behaviour == "rest"
    with Store(db_url) as store:
        for decision in made:
            past = store.explain("c", decision.turn)
            assert past["reproduced"]
            assert past["decision"] == decision.to_dict()
            assert past["explanation"]["reason"] == decision.reason
            kept = Facilitator(write("kept.yaml", store.rules(decision.rules_revision)))
            assert kept.rules_revision == decision.rules_revision
        assert store.explain("c", 1, why_not="conclude")["explanation"]["why_not"]
        with pytest.raises(NotFoundError):
            store.explain("c", len(made) + 1)


def test_a_decision_that_the_rules_did_not_make_is_not_called_reproduced(store):
    store.step("c", 1, {})
    with store._backend.database.writing() as connection:
        altered = store.get("c")["decisions"][0] | {"behaviour": "conclude"}
        connection.execute(tables.turns.update().values(decision=json.dumps(altered)))
    assert not store.explain("c", 1)["reproduced"]


def test_run_decides_an_export_as_the_store_did(db_url, store, cli, write):
    rng = Random(2)
    for number, turn in enumerate(CHECKOUT["turns"], 1):
        store.step("turns", number, turn | {"goal": CHECKOUT["goal"]})
    store.feed(
        "chat", 0, [CHAT[0], *generators.messages(rng, 30)], goal="Replace it?", facts={"tier": "paid"}
    )
    store.feed("both", 0, CHAT)
    store.step("both", 3, {"answer": "The valve is stuck."})
    exported = cli("export", "--db", db_url)
    assert [("messages" in line) for line in exported.lines] == [False, True, False]
    stored = [
        each for line in cli("export", "--db", db_url, "--decisions").lines for each in line["decisions"]
    ]
    rules = write("rules.yaml", cli("export", "--db", db_url, "--revision", stored[0]["rules_revision"]).out)
    assert cli("run", write("all.jsonl", exported.out), "--rules", rules, "--json").lines == stored
    some = cli("export", "--db", db_url, "absent", "chat")
    assert (some.status, [line["id"] for line in some.lines]) == (2, ["chat"])
    assert "'absent'" in some.err


def test_the_migrations_make_the_tables_that_the_code_uses(store):
    with store._backend.database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "confidence_format"})
        assert compare_metadata(context, tables.metadata) == []


def test_a_newer_store_is_refused_untouched_even_by_one_that_has_it_open(db_url, store, tmp_path):
    store.step("c", 1, {})
    with store._backend.database.writing() as connection:
        connection.execute(text("UPDATE confidence_format SET version_num = '0099'"))
    for call in (lambda: store.step("c", 2, {}), lambda: store.delete("c"), lambda: store.get("c")):
        with pytest.raises(StoreError, match="newer version"):
            call()
    store.close()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(StoreError, match=r"format 99.*Upgrade"):
        Store(db_url)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    with store._backend.database.reading() as connection:
        assert connection.scalars(select(tables.turns.c.turn)).all() == [1]
    store.close()


@pytest.mark.parametrize(
    ("db", "words"),
    [
        ("absent.db", "no such file"),
        (".", "folder"),
        ("notes.txt", "not a database"),
        ("other.db", "no store in this database"),
        ("mysql://user:secret@/db", "'mysql' is not supported"),
        ("sqlite://two.db", "three slashes"),
        ("sqlite:///absent.db?mode=ro", "no such file"),
        ("sqlite:///other.db?mode=readonly", "`mode` must be"),
    ],
)
def test_what_is_not_a_store_is_refused_in_plain_words(cli, tmp_path, monkeypatch, db, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("Not a database at all. " * 20)
    (tmp_path / "other.db").touch()
    ran = cli("export", "--db", db)
    assert (ran.status, ran.out) == (2, "")
    assert words in ran.err
    assert "secret" not in ran.err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["notes.txt", "other.db"]


def test_a_refused_password_is_not_shown(postgres_url):
    with pytest.raises(StoreError, match="cannot be used") as raised:
        Store(postgres_url.replace("@", "-mistyped@"))
    assert "mistyped" not in str(raised.value)
