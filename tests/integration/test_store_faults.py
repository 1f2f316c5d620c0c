"""A database that cannot keep a turn says so, and every way of naming one means what it says."""

import os
import resource
import socket
import sys
from urllib.parse import quote

import pytest
from sqlalchemy import make_url
from support.servers import fault
from support.stores import load_sample

from confidence import InputError, Store, StoreError
from confidence.store.address import parse_address
from confidence.store.hooks import StoreHooks


def healthy(server):
    up = server.http.get("/healthz").status_code == 200
    assert f"confidence_database_up {int(up)}" in server.http.get("/metrics").text
    return up


@pytest.mark.parametrize("name", ["s.db", "s.db-wal", "s.db-shm"])
@pytest.mark.soak
def test_with_its_file_gone_nothing_is_acknowledged_until_it_is_back(serve, tmp_path, name):
    server = serve("--db", "s.db")
    server.turn("c", 1).raise_for_status()
    (tmp_path / name).rename(tmp_path / "elsewhere")
    assert [fault(server.turn("c", number))[0] for number in (1, 2)] == [503, 503]
    assert not healthy(server)
    assert not (tmp_path / name).exists()
    assert "deleted, moved or replaced" in server.log
    (tmp_path / "elsewhere").rename(tmp_path / name)
    assert healthy(server)
    assert server.turn("c", 2).status_code == 200


def test_a_file_that_goes_during_a_write_fails_that_write(tmp_path, facilitator):
    class Deleting(StoreHooks):
        def committing(self, connection, written):
            (tmp_path / "s.db").unlink()
            (tmp_path / "s.db").touch()

    with (
        Store(tmp_path / "s.db", Deleting(facilitator)) as store,
        pytest.raises(StoreError, match="replaced"),
    ):
        store.step("c", 1, {})


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit the files of another process")
def test_with_no_room_left_health_fails_until_there_is(serve):
    server, most = serve("--db", "s.db"), resource.RLIM_INFINITY
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (400_000, most))
    number = 1
    while (reply := server.turn("c", number, {"answer": "It leaks. " * 9000})).status_code == 200:
        number += 1
    assert fault(reply) == (503, "unavailable", "")
    assert [healthy(server) for _ in range(3)] == [False] * 3  # though a few bytes would still fit
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (most, most))
    assert healthy(server)
    assert server.http.get("/v1/conversations/c").json()["turn"] == number - 1 > 0


def test_a_full_disk_fails_the_health_check_before_any_turn_is_tried(tmp_path, monkeypatch):
    with Store(tmp_path / "s.db") as store:
        store._backend.database.check_health()
        full = os.statvfs_result((4096, 4096, 100, 0, 0, 0, 0, 0, 0, 255))
        monkeypatch.setattr(os, "statvfs", lambda path: full)
        with pytest.raises(StoreError, match="is full"):
            store._backend.database.check_health()


@pytest.mark.parametrize("form", ["sqlite:///{}?mode=ro", "sqlite:///file:{}?mode=ro&uri=true"])
@pytest.mark.soak
def test_a_read_only_store_is_read_and_never_written(serve, tmp_path, form):
    with Store(file := tmp_path / "s.db") as store:
        store.step("c", 1, {})
    before, server = file.read_bytes(), serve("--db", form.format(file))
    assert server.http.get("/v1/conversations/c").json()["turn"] == 1
    assert (server.turn("c", 2).status_code, server.http.delete("/v1/conversations/c").status_code) == (
        503,
        503,
    )
    assert not healthy(server)
    assert file.read_bytes() == before


def test_an_older_store_that_is_read_only_says_what_it_needs(tmp_path):
    load_sample(1, url := f"sqlite:///{tmp_path / 's.db'}")
    with pytest.raises(StoreError, match="must be written to once"):
        Store(f"{url}?mode=ro")


@pytest.mark.parametrize("name", ["a=b.db", "what?.db", "100%.db", "#1 ü.db", "12:30@home.db"])
def test_a_file_may_have_any_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with Store(name) as store:
        store.step("c", 1, {})
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_every_form_that_libpq_takes_is_postgresql(postgres_url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    url = make_url(postgres_url)
    with socket.socket() as held:  # bound, so that it is ours, and not listening
        held.bind(("127.0.0.1", 0))
        down, user = held.getsockname()[1], f"{url.username}:{url.password}"
        names = f"dbname={url.database} user={url.username}"
        forms = [
            f"host={url.host} port={url.port} {names} password={url.password}",
            f" password = '{url.password}' host=127.0.0.1,{url.host} port={down},{url.port} {names}\n",
            f"postgres://{user}@127.0.0.1:{down},{url.host}:{url.port}/{url.database}?target_session_attrs=primary",
            f"postgresql+psycopg://{user}@/{url.database}?host=127.0.0.1:{down}&host={url.host}:{url.port}",
        ]
        for number, form in enumerate(forms, 1):
            with Store(form) as store:
                assert store.step("c", number, {}).turn == number
                assert url.password not in store._backend.database.name
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("db", "words"),
    [
        ("host=db passwd=secret", "not a PostgreSQL URL, or settings"),
        ("Host=db;Password=secret", "not a PostgreSQL URL, or settings"),
        ('"host=db password=secret"', "not a PostgreSQL URL, or settings"),
        ("host=db;password=secret", "separated by spaces"),
        ("host=db user= password=secret", "each have a value"),
        ("postgresql://me:top@secret@db/db", "%40"),
        ("postgresql://me:secret/db", "port must be a number"),
        ("postgresql:/me:secret@db/db", "not a database's URL"),
        ("me:secret@db:5432/db", "not a database's URL"),
        ("sqlite:s.db", "not a database's URL"),
        ("s.db?mode=ro", "not a database's URL"),
        ("file:s.db?cache=shared&mode=ro", "not a database's URL"),
    ],
)
def test_a_near_miss_is_refused_without_its_password_being_shown(db, words):
    with pytest.raises(InputError, match=words) as raised:
        parse_address(db)
    assert "secret" not in str(raised.value)


def test_each_of_several_hosts_has_its_own_port():
    assert parse_address("postgresql://one,two:5433/db").parameters["port"] == ",5433"


def test_a_sockets_folder_is_where_postgresql_is_looked_for(tmp_path):
    url = f"postgresql://me:secret@{quote(str(tmp_path), safe='')}/db"
    assert parse_address(url).parameters["host"] == str(tmp_path)
    with pytest.raises(StoreError, match=r"socket|No such file") as raised:
        Store(url)
    assert "secret" not in str(raised.value)


def test_a_postgresql_that_takes_no_writes_is_not_healthy(serve, postgres_url):
    Store(postgres_url).close()
    assert healthy(serve("--db", postgres_url))
    assert not healthy(serve("--db", f"{postgres_url}?options=-c%20default_transaction_read_only%3Don"))
