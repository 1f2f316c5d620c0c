"""Races, kills, outages and rule changes, on real server processes."""

import json
import os
import select
import socket
import subprocess
import threading
from collections import Counter, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from random import Random

import httpx
import pytest
from sqlalchemy import make_url
from support import generators
from support.servers import CHECKOUT, eventually, fault
from support.stores import everything_in

from confidence import Facilitator
from confidence.store import NotFoundError, Store, StoreError


def serially(facilitator, id, turns):
    conversation = facilitator.start(id)
    return [conversation.step(turn).to_dict() for turn in turns]


@pytest.mark.soak
def test_replicas_that_race_on_the_same_turns_give_the_serial_history(serve, db_url):
    # They also race to make the tables.
    replicas = [serve("--db", db_url, "--strategy", "weighted", wait=False) for _ in range(2)]
    replicas = [replica.ready() for replica in replicas]
    facilitator, turns = Facilitator(strategy="weighted"), generators.turns(Random(4), 30)
    together = threading.Barrier(4, timeout=60)

    def send(replica, id, word):
        replies = []
        for number, turn in enumerate(turns, 1):
            together.wait()
            replies.append(replica.turn(id, number, turn | {"speaker": word}))
        return replies

    with ThreadPoolExecutor(4) as pool:
        agreeing = list(pool.map(send, replicas * 2, ["same"] * 4, "aaaa"))
        differing = list(pool.map(send, replicas * 2, ["rivals"] * 4, "abcd"))

    serial = serially(facilitator, "same", [turn | {"speaker": "a"} for turn in turns])
    assert [[reply.json() for reply in replies] for replies in agreeing] == [serial] * 4
    winners = []
    for turn, replies in zip(turns, zip(*differing, strict=True), strict=True):
        statuses = [reply.status_code for reply in replies]
        assert Counter(statuses) == {200: 1, 409: 3}
        winners.append(turn | {"speaker": "abcd"[statuses.index(200)]})
    for replica in replicas:
        assert replica.http.get("/v1/conversations/same").json()["decisions"] == serial
        stored = replica.http.get("/v1/conversations/rivals").json()
        assert [turn["speaker"] for turn in stored["turns"]] == [turn["speaker"] for turn in winners]
        assert stored["decisions"] == serially(facilitator, "rivals", winners)


@pytest.mark.soak
def test_twenty_kills_lose_no_acknowledged_turn_and_leave_no_half_turn(serve, db_url, facilitator):
    rng = Random(5)
    turns = {f"c{n}": generators.turns(rng, 2000) for n in range(4)}
    acknowledged = {id: [] for id in turns}

    def send(server, id):
        with suppress(httpx.TransportError):
            while True:  # after a kill it sends again the turn that had no reply, as a host would
                number = len(acknowledged[id]) + 1
                reply = server.turn(id, number, turns[id][number - 1])
                acknowledged[id].append(reply.raise_for_status().json())

    def total():
        return sum(map(len, acknowledged.values()))

    # The next is started meanwhile, to save time. It has seen none of the conversations.
    starting = deque([serve("--db", db_url, wait=False)])
    for kill in range(20):
        if kill < 19:
            starting.append(serve("--db", db_url, wait=False))
        server, enough = starting.popleft().ready(), total() + rng.randint(1, 25)
        with ThreadPoolExecutor(4) as pool, server:
            sending = [pool.submit(send, server, id) for id in turns]
            eventually(lambda enough=enough: total() >= enough)
            server.process.kill()
            assert [each.result() for each in sending] == [None] * 4
        with Store(db_url) as store:
            stored = {each["id"]: store.get(each["id"]) for each in store.conversations()["conversations"]}
        for id, heard in acknowledged.items():
            kept = stored.get(id, {"turn": 0, "turns": [], "decisions": []})
            assert kept["decisions"][: len(heard)] == heard
            assert (
                len(heard) <= kept["turn"] == len(kept["decisions"]) == len(kept["turns"]) <= len(heard) + 1
            )

    for id, heard in acknowledged.items():  # a state that was half written would have bent what came after
        assert heard == serially(facilitator, id, turns[id][: len(heard)])


def history(word, length):
    return [
        {"role": "user", "content": f"Probe {n} reads {word if n else 'nothing'}."} for n in range(length)
    ]


def edit(server, id, messages):
    body = {"messages": messages, "replace": True, "unit": f"unit-{id}"}
    return server.http.post(f"/v1/conversations/{id}/messages", json=body)


def whole(store, facilitator, id):
    """The stored messages, or None, once it is checked that the rest is just what they come to."""
    try:
        stored = json.loads(next(store.export([id], decisions=True)))
    except NotFoundError:
        return None
    assert stored["decisions"] == [each.to_dict() for each in facilitator.start(id).feed(stored["messages"])]
    return stored["messages"]


@pytest.mark.soak
def test_replicas_that_race_to_edit_and_erase_leave_one_whole_history_or_none(serve, db_url, facilitator):
    replicas = [replica.ready() for replica in [serve("--db", db_url, wait=False) for _ in range(2)]]
    together = threading.Barrier(4, timeout=60)

    def act(number, round):
        together.wait()
        if number == 3 and round % 2:
            return replicas[1].http.delete("/v1/conversations?unit=unit-c").raise_for_status() and None
        messages = history(f"zebra{round}x{number // 2}", 3 + number // 2)  # each is sent to both replicas
        reply = edit(replicas[number % 2], "c", messages).raise_for_status().json()
        assert reply["decisions"] == [each.to_dict() for each in facilitator.start("c").feed(messages)]
        return messages

    with ThreadPoolExecutor(4) as pool, Store(db_url) as store:
        for round in range(16):
            sent = list(pool.map(act, range(4), [round] * 4))
            assert whole(store, facilitator, "c") in sent
        assert replicas[0].http.delete("/v1/conversations?unit=unit-c").status_code == 200
    assert b"zebra" not in everything_in(db_url)


@pytest.mark.soak
def test_kills_leave_each_edit_and_erasure_done_or_not_begun(serve, db_url, facilitator):
    rng, numbers = Random(6), count()
    acknowledged, under_way = dict.fromkeys("abc"), {}

    def send(server, id):
        with suppress(httpx.TransportError):
            while True:
                number = next(numbers)
                under_way[id] = None if number % 4 == 3 else history(f"zebra{number}", 2 + number % 5)
                if under_way[id]:
                    edit(server, id, under_way[id]).raise_for_status()
                else:
                    server.http.delete(f"/v1/conversations?unit=unit-{id}").raise_for_status()
                acknowledged[id] = under_way[id]
                done.append(number)

    for _ in range(8):
        server, done, enough = serve("--db", db_url), [], rng.randint(2, 12)
        with ThreadPoolExecutor(3) as pool, server:
            sending = [pool.submit(send, server, id) for id in acknowledged]
            eventually(lambda done=done, enough=enough: len(done) >= enough)
            server.process.kill()
            assert [each.result() for each in sending] == [None] * 3
        with Store(db_url) as store:
            for id, heard in acknowledged.items():
                acknowledged[id] = whole(store, facilitator, id)
                assert acknowledged[id] in (heard, under_way[id])
    with Store(db_url) as store:
        for id in acknowledged:
            store.erase(unit=f"unit-{id}")
        assert b"zebra" not in everything_in(db_url)


def test_with_the_database_down_requests_get_503_and_service_resumes(serve, postgres_url, facilitator):
    if not (control := os.environ.get("CONFIDENCE_TEST_POSTGRES_CONTROL")):
        pytest.skip("this PostgreSQL is not ours to stop: .ci/run starts one that is")
    server, turns = serve("--db", postgres_url), CHECKOUT["turns"]
    replies = [server.turn("c", 1, turns[0])]
    subprocess.run(["bash", control, "stop", "--mode", "immediate"], check=True)
    try:
        paths = ("/healthz", "/v1/conversations", "/v1/conversations/c")
        for reply in (server.turn("c", 2, turns[1]), *map(server.http.get, paths)):
            assert fault(reply) == (503, "unavailable", "")
            assert reply.headers["Retry-After"] == "1"
        assert server.http.post("/v1/decide", json=CHECKOUT).status_code == 200
        assert "confidence_database_up 0" in server.http.get("/metrics").text
    finally:
        subprocess.run(["bash", control, "start"], check=True)
    replies.append(server.turn("c", 2, turns[1]))
    assert [reply.json() for reply in replies] == serially(facilitator, "c", turns[:2])
    assert server.http.get("/healthz").status_code == 200
    assert "the database cannot be used" in server.log
    assert make_url(postgres_url).password not in server.log


def test_a_database_that_goes_silent_is_given_up_on(postgres_url, monkeypatch):
    """As when a cable is pulled: the connection stays open, and nothing comes back."""
    monkeypatch.setattr("confidence.store.postgres.PATIENCE", 1.0)
    url, silent, finished = make_url(postgres_url), threading.Event(), threading.Event()

    def relay(listener):
        peers = {}
        while not finished.is_set():
            for end in select.select([] if silent.is_set() else [listener, *peers], [], [], 0.02)[0]:
                if end is listener:
                    near, far = listener.accept()[0], socket.create_connection((url.host, url.port))
                    peers |= {near: far, far: near}
                elif end in peers:
                    with suppress(OSError):
                        if data := end.recv(65536):
                            peers[end].sendall(data)
                            continue
                    end.close()
                    peers.pop(other := peers.pop(end))
                    other.close()

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as pool:
        pool.submit(relay, listener)
        try:
            with Store(
                url.set(port=listener.getsockname()[1]).render_as_string(hide_password=False)
            ) as store:
                store.step("c", 1, {})
                silent.set()
                with pytest.raises(StoreError):
                    store.step("c", 2, {})
                silent.clear()
                assert store.step("c", 2, {}).turn == 2
        finally:
            finished.set()


@pytest.mark.soak
def test_rules_reload_under_traffic_and_a_broken_file_changes_nothing(serve, db_url, write):
    def rules(word):
        return f"format: 1\nbehaviours: {{{word}: {{guidance: Now {word}., stable: true}}}}\n"

    file = write("rules.yaml", rules("rest"))
    server, heard, enough = serve("--db", db_url, "--rules", file), [], threading.Event()

    def send(id):
        for number in count(1):
            heard.append(server.turn(id, number).raise_for_status().json())
            if enough.wait(0.01):
                return

    def problems():
        return server.http.get("/healthz").json()["rules_problems"]

    with ThreadPoolExecutor(2) as pool:
        sending = [pool.submit(send, id) for id in "ab"]
        try:
            for broken, word, following in ((rules("ask")[:30], "rest", "ask"), ("", "ask", "stop")):
                eventually(lambda word=word: heard and heard[-1]["behaviour"] == word)
                file.write_text(broken)
                assert eventually(problems)[0]["file"] == "rules.yaml"
                assert server.http.post("/v1/decide", json=[]).json()["behaviour"] == word
                assert "confidence_rules_broken 1" in server.http.get("/metrics").text
                file.write_text(rules(following))
                eventually(lambda: not problems())
            eventually(lambda: heard[-1]["behaviour"] == "stop")
        finally:
            enough.set()
    assert [each.result() for each in sending] == [None, None]
    assert "The old rules stay in force" in server.log
    pairs = {(decision["rules_revision"], decision["behaviour"]) for decision in heard}
    assert len(pairs) == len(dict(pairs)) == 3
    for revision, word in pairs:
        assert f"Now {word}." in server.http.get(f"/v1/rules/{revision}").json()["rules"]
