"""A store of any format opens whole, in either database."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text
from support.stores import engine_of, everything_in, load_sample

from confidence import Choice, Experiment, Facilitator, Store, StoreError
from confidence.store import choices, tables
from confidence.store.hooks import StoreHooks

CHAT = [
    {"role": "system", "content": "Be kind."},
    {"role": "user", "content": "The pump stops at night."},
    {"role": "assistant", "content": "Since when?"},
    {"role": "user", "content": "Since Monday."},
]
TRIAL = "format: 1\nname: trial\narms: {a: {weight: 0.5}, b: {weight: 0.5}}\n"


def run(db_url, statement):
    engine = engine_of(db_url)
    with engine.begin() as connection:
        result = connection.execute(text(statement))
        rows = result.all() if result.returns_rows else None
    engine.dispose()
    return rows


def test_format_1_opens_and_goes_on(db_url, write):
    load_sample(1, db_url)
    with Store(db_url) as store:
        listed = store.conversations()["conversations"]
        assert [(each["id"], each["unit"]) for each in listed] == [("chat", "user-1"), ("pump", None)]
        with store._backend.database.reading() as connection:
            context = MigrationContext.configure(connection, opts={"version_table": "confidence_format"})
            assert compare_metadata(context, tables.metadata) == []
        pump = store.get("pump")
        assert pump["created_at"].startswith("2026-12-25T08:32:04")
        assert store.step("pump", 1, pump["turns"][0]).behaviour == pump["decisions"][0]["behaviour"]
        assert all(store.explain(*turn)["reproduced"] for turn in [("pump", 1), ("pump", 2), ("chat", 1)])
        settled = store.step("pump", 3, {"unknowns": [{"id": "why", "status": "resolved"}]})
        assert settled.assessment.sufficiency.value == "sufficient"
        assert [each.turn for each in store.feed("chat", 0, CHAT)] == [1, 2]
        assert store.get("chat")["turns"][1]["question"] == "Since when?"
        assert store.step("new", 1, {}).turn == 1
    with Experiment(write("trial.yaml", TRIAL), db_url) as experiment:
        assert experiment.record("chat", {"resolved": True})["outcomes"] == {"resolved": "repeated"}


@pytest.mark.parametrize("recipe", ['"priority"', '{"name":"weighted","temperature":0,"seed":0}'])
def test_what_an_earlier_edition_of_a_selector_chose_still_reproduces(db_url, facilitator, recipe):
    """In 0.1.0, a stable behaviour gave way to another once it had been delivered twice running."""
    usual = facilitator.decide(CHAT[:2]).behaviour

    class Earlier:
        def select(self, readiness, context):
            return Choice(next(each for each in readiness.stable if each != usual))

    with Store(db_url, Facilitator(strategy=Earlier())) as store:
        [decision] = store.feed("chat", 0, CHAT[:2])
        for stored, same in ((recipe, True), (choices.recipe_of(facilitator.in_force().strategy), False)):
            with store._backend.database.writing() as connection:
                connection.execute(tables.turns.update().values(strategy=stored))
            past = store.explain("chat", 1)
            assert (past["reproduced"], past["explanation"]["behaviour"] == decision.behaviour) == (
                same,
                same,
            )


def test_a_conversation_of_format_1_can_be_edited_and_erased(db_url):
    load_sample(1, db_url)
    with Store(db_url) as store:
        first = store.get("chat")["decisions"]
        store.feed("chat", 2, [{"role": "assistant", "content": "How often?"}, CHAT[3]], replace=True)
        edited = store.get("chat")
        assert (edited["decisions"][:1], edited["turns"][1]["question"]) == (first, "How often?")
        assert store.erase(unit="user-1") == 1
        assert b"user-1" not in everything_in(db_url)
        assert store.erase(before="2026-12-25T08:33:00Z") == 1


def test_format_2_opens_and_goes_on(db_url):
    load_sample(2, db_url)
    hooks = StoreHooks(Facilitator())
    hooks.named["lessons"] = Facilitator("format: 1\nbehaviours: {rest: {guidance: Rest., stable: true}}\n")
    with Store(db_url, hooks) as store:
        (listed,) = store.conversations(unit="user-2")["conversations"]
        assert (listed["id"], listed["rules"], listed["turn"]) == ("lesson", "lessons", 2)
        assert all(store.explain(id, 2)["reproduced"] for id in ("lesson", "pump"))
        assert store.step("lesson", 3, {}).behaviour == "rest"
        assert [each.turn for each in store.feed("lesson", 0, CHAT)] == [1, 2]
        settled = store.step("pump", 3, {"unknowns": [{"id": "why", "status": "resolved"}]})
        assert settled.assessment.sufficiency.value == "sufficient"


def test_replicas_that_start_together_migrate_it_once(db_url):
    load_sample(1, db_url)

    def listed(_):
        with Store(db_url) as store:
            return len(store.conversations(unit="user-1")["conversations"])

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(listed, range(4))) == [1] * 4


def test_a_migration_that_fails_leaves_the_store_as_it_was(db_url):
    load_sample(1, db_url)
    run(db_url, "CREATE INDEX ix_confidence_conversations_updated_at ON confidence_rules (created_at)")
    with pytest.raises(StoreError, match=r"format 1.*left as it was"):
        Store(db_url)
    assert run(db_url, "SELECT * FROM confidence_format") == [("0001",)]
    run(db_url, "DROP INDEX ix_confidence_conversations_updated_at")
    with Store(db_url) as store:
        assert store.get("chat")["unit"] == "user-1"
