"""Units, erasure and retention, on both databases."""

import sqlite3
import time
from contextlib import closing
from datetime import UTC, date, datetime, timedelta, timezone
from random import Random

import pytest
from support.servers import eventually, fault
from support.stores import everything_in

from confidence import ConflictError, InputError, Store, StoreError
from confidence.store import tables


@pytest.fixture
def store(db_url, facilitator):
    with Store(db_url, facilitator) as store:
        yield store


def ids(store, **filters):
    return [each["id"] for each in store.conversations(**filters)["conversations"]]


def last_added_to(store, id, when):
    with store._backend.database.writing() as connection:
        connection.execute(tables.conversations.update().filter_by(id=id).values(updated_at=when))


def test_conversations_are_listed_and_erased_by_unit_by_age_or_by_both(store):
    for id, unit, day in [("a", "ann", 1), ("b", "ann", 3), ("c", 7, 1), ("d", None, 1), ("e", "Ann", 3)]:
        store.step(id, 1, {}, unit=unit)
        last_added_to(store, id, datetime(2026, 3, day, 12, tzinfo=UTC))
    assert (ids(store, unit="ann"), ids(store, unit="7"), ids(store, unit="%")) == (["b", "a"], ["c"], [])
    assert ids(store, unit="ann", limit=1, after=store.conversations(unit="ann", limit=1)["next"]) == ["a"]
    east = timezone(timedelta(hours=5))
    for before in ("2026-03-02", date(2026, 3, 2), "2026-03-01T12:00:01z", "2026-03-01T07:00:01-05:00"):
        assert ids(store, before=before) == ["d", "c", "a"]
    for before in ("2026-03-01 12:00", datetime(2026, 3, 1, 16, tzinfo=east)):
        assert ids(store, before=before) == []
    store.step("d", 2, {})  # which makes it young again
    assert [store.erase(unit="ann", before="2026-03-02") for _ in range(2)] == [1, 0]
    assert (store.erase(before="2026-03-02"), ids(store)) == (1, ["e", "d", "b"])
    assert (store.erase(unit="ann"), ids(store)) == (1, ["e", "d"])


@pytest.mark.parametrize(
    "filters",
    [
        {},
        *({"unit": unit, "before": "2100-01-01"} for unit in (None, "", True, ["ann"], "a\0")),
        *(
            {"unit": "ann", "before": time}
            for time in (None, "", "30d", 2e9, "20990101", "2099-01-01T00:00 01:00")
        ),
    ],
    ids=repr,
)
def test_a_missing_or_empty_filter_deletes_nothing(filters):
    with Store(":memory:") as store:
        store.step("c", 1, {}, unit="ann")
        with pytest.raises(InputError):
            store.erase(**filters)
        assert ids(store) == ["c"]


def test_a_unit_may_come_late_but_never_changes(store):
    first = store.step("c", 1, {})
    assert store.step("c", 1, {}, unit="ann") == first
    store.step("c", 2, {})
    with pytest.raises(ConflictError) as raised:
        store.step("c", 3, {}, unit="bob")
    assert (raised.value.field, store.get("c")["turn"], ids(store, unit="ann")) == ("unit", 2, ["c"])


def test_erased_words_are_nowhere_at_once_though_other_connections_stay_open(db_url, store, monkeypatch):
    """Rows of many sizes, written by turns, so that pages split and rows move between them."""
    monkeypatch.setattr("confidence.store.erasure._AT_A_TIME", 4)
    rng, counts = Random(1), dict.fromkeys(range(30), 0)
    for number in range(150):
        id = number % 30 if number < 30 else rng.randrange(30)
        message = {"role": "user", "content": f"zebra{id % 3}q " * rng.choice([1, 5, 40, 600])}
        store.feed(f"zebra{id % 3}q-{id}", counts[id], [message], unit=f"zebra{id % 3}q")
        counts[id] += 1
    with Store(db_url) as other:
        for unit in (b"zebra1q", b"zebra0q"):
            assert unit in everything_in(db_url)
            assert other.erase(unit=unit.decode()) == 10
            assert everything_in(db_url).count(unit) == 0
        for id in ids(store):
            store.delete(id)
        assert everything_in(db_url).count(b"zebra") == 0


@pytest.mark.parametrize("cut_short", [False, True])
def test_no_stale_copy_of_a_row_outlasts_an_erasure(tmp_path, monkeypatch, cut_short):
    """SQLite leaves them rarely, and by chance. This one is left on purpose."""
    url = f"sqlite:///{tmp_path / 's.db'}"
    with Store(url) as store, closing(sqlite3.connect(tmp_path / "s.db", isolation_level=None)) as other:
        store.step("c", 1, {}, unit="ann")
        other.executescript(
            "PRAGMA secure_delete = OFF; CREATE TABLE t (a); INSERT INTO t VALUES ('a stale zebra'), (1);"
            "DELETE FROM t WHERE a != 1"
        )
        if cut_short:  # another process deletes the rows, and gets no further
            with Store(url) as killed:
                monkeypatch.setattr(killed._backend.database, "scrub", lambda: True)
                killed.erase(unit="ann")
        assert store.erase(unit="ann") == (not cut_short)
        assert b"zebra" not in everything_in(url)
        assert other.execute("SELECT count(*) FROM confidence_rules").fetchall() == [(1,)]


def test_if_a_reader_keeps_the_words_in_the_file_that_is_said_and_a_repeat_clears_them(tmp_path, monkeypatch):
    url = f"sqlite:///{tmp_path / 's.db'}"
    with Store(url) as store, closing(sqlite3.connect(tmp_path / "s.db")) as backup:
        store.step("c", 1, {"answer": "zebra"}, unit="ann")
        backup.execute("BEGIN").execute("SELECT * FROM confidence_turns")
        monkeypatch.setattr("confidence.store.sqlite.WAIT", 0.2)
        with pytest.raises(StoreError, match="Delete again"):
            store.erase(unit="ann")
        backup.rollback()
        assert store.erase(unit="ann") == 0
        assert b"zebra" not in everything_in(url)


def test_over_http(serve, db_url):
    server = serve("--db", db_url)
    http, chat = server.http, {"messages": [{"role": "user", "content": "zebra"}]}
    server.turn("a", 1, {"unit": "ann & co"}).raise_for_status()
    http.post("/v1/conversations/b/messages", json=chat | {"unit": 7}).raise_for_status()
    assert fault(server.turn("a", 2, {"unit": "bob"})) == (409, "conflict", "unit")
    assert fault(server.turn("c", 1, {"unit": ""})) == (422, "invalid", "unit")
    for query, field in [
        ("", ""),
        ("?unit=", "unit"),
        ("?unit", "unit"),
        ("?unit=&before=2100-01-01", "unit"),
        ("?unit=7&before=", "before"),
        ("?units=7&before=2100-01-01", "units"),
        ("?unit=7&limit=1", "limit"),
        ("?unit=7&unit=8", "unit"),
        ("?before=2100-01-01T00:00:00+01:00", "before"),
    ]:
        assert fault(http.delete(f"/v1/conversations{query}")) == (422, "invalid", field)
    assert http.request("DELETE", "/v1/conversations?before=2100-01-01", json={"unit": 7}).status_code == 422
    assert fault(http.get("/v1/conversations?unit=")) == (422, "invalid", "unit")
    (listed,) = http.get("/v1/conversations", params={"unit": "ann & co"}).json()["conversations"]
    assert (listed["id"], listed["unit"]) == ("a", "ann & co")
    assert http.delete("/v1/conversations?unit=7").json() == {"deleted": 1}
    assert b"zebra" not in everything_in(db_url)
    assert http.delete("/v1/conversations?before=2100-01-01").json() == {"deleted": 1}


@pytest.mark.soak
def test_keep_deletes_at_the_start_and_then_as_conversations_fall_silent(serve, db_url, store):
    for id, days in (("old", 31), ("young", 29)):
        store.step(id, 1, {})
        last_added_to(store, id, datetime.now(UTC) - timedelta(days=days))
    with serve("--db", db_url, "--keep", "30d") as server:
        eventually(lambda: ids(store) == ["young"])
        assert "for 30 days" in server.log
    server, began = serve("--db", db_url, "--keep", "1s"), time.monotonic()
    server.turn("new", 1).raise_for_status()
    eventually(lambda: not ids(store))
    assert time.monotonic() - began >= 1


@pytest.mark.parametrize("keep", ["30", "0d", "-1d", "6m", "6M", "soon", "99999w"])
def test_a_time_to_keep_that_could_be_misread_is_refused(cli, keep, tmp_path):
    ran = cli("serve", "--port", "0", "--db", tmp_path / "s.db", f"--keep={keep}")
    assert (ran.status, "--keep" in ran.err, list(tmp_path.iterdir())) == (2, True, [])
