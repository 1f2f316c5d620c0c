"""The safe defaults. Every server, file and port here is the test's own, and on loopback."""

import asyncio
import json
import socket
import subprocess
import sys
from http.client import HTTPResponse
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import httpx
import pytest
from fastapi import Request as Incoming
from fastapi.staticfiles import StaticFiles
from support.servers import environment, fault

from confidence.cli.commands.serve import _guards
from confidence.service.http.app import bare_app
from confidence.service.http.bodies import read_json
from confidence.service.http.guards import BODY_BYTES, Guards
from confidence.service.http.worker_pool import WorkerPool

TOKEN = "made-up-token"


def connect(server):
    return socket.create_connection(("127.0.0.1", httpx.URL(server.url).port), timeout=30)


def answer_on(connection):
    reply = HTTPResponse(connection)
    reply.begin()
    return reply.status, json.loads(reply.read())


def ask(app, method, path, **more):
    async def ask():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost") as http:
            return await http.request(method, path, **more)

    return asyncio.run(ask())


def test_it_listens_on_loopback_and_keeps_a_private_file_without_any_set_up(serve, tmp_path):
    assert serve().url.startswith("http://127.0.0.1:")
    assert (tmp_path / "confidence.db").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--host", "0.0.0.0"], "needs a token"),
        (["--host", "::"], "needs a token"),
        (["--host", ""], "needs a token"),
        (["--host", "0.0.0.0", "--token", " "], "token: must be"),
        (["--allow-host", "https://a.example/"], "a name alone"),
        (["--rules", "absent.yaml"], "cannot be read"),
    ],
)
def test_it_does_not_start_on_unsafe_or_unusable_settings(cli, tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CONFIDENCE_TOKEN", raising=False)
    monkeypatch.setattr("confidence.service.http.server.listen", lambda *where: pytest.fail("it listened"))
    ran = cli("serve", *arguments)
    assert (ran.status, list(tmp_path.iterdir())) == (2, [])
    assert words in ran.err


def test_a_busy_port_is_named(cli, service, tmp_path):
    ran = cli("serve", "--port", httpx.URL(service.url).port, "--db", tmp_path / "unmade.db")
    assert (ran.status, list(tmp_path.iterdir())) == (2, [])
    assert "is in use" in ran.err


@pytest.mark.parametrize(
    ("command", "absent", "extra"),
    [
        (["serve", "--port", "0"], "fastapi", "server"),
        (["export"], "sqlalchemy", "server"),
        (["export", "--db", "postgresql:///unused"], "psycopg", "postgres"),
        (["mcp"], "mcp", "mcp"),
    ],
)
@pytest.mark.soak
def test_without_its_extra_a_command_says_what_to_install(tmp_path, command, absent, extra):
    program = f"import sys; sys.modules[{absent!r}] = None; from confidence.cli import main; sys.exit(main())"
    ran = subprocess.run(
        [sys.executable, "-c", program, *command],
        cwd=tmp_path,
        env=environment(),
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 2
    assert f"pip install '.[{extra}]'" in ran.stderr


def test_a_token_is_asked_for_everywhere_but_the_health_probe(serve):
    http = serve("--allow-host", "Engine.example", CONFIDENCE_TOKEN=TOKEN + "\n").http
    for path in ("/v1/conversations", "/metrics", "/openapi.json", "/absent", "/healthz/"):
        for sent in ("", "Bearer", f"Bearer {TOKEN}x", f"Basic {TOKEN}", "Bearer é"):
            refused = http.get(path, headers={"Authorization": sent.encode()})
            assert fault(refused) == (401, "unauthorised", "Authorization")
            assert refused.headers["WWW-Authenticate"] == "Bearer"
    assert http.get("/healthz").json() == {"status": "ok"}
    http.headers.update({"Authorization": f"bearer {TOKEN}", "Host": "engine.example:443"})
    assert http.get("/healthz").json()["rules_problems"] == []
    assert http.get("/openapi.json").json()["security"] == [{"token": []}]
    assert fault(http.get("/healthz", headers={"Host": "other.example"}))[1] == "foreign_host"


def test_on_another_address_it_answers_to_addresses_but_not_to_strange_names():
    guards = _guards("0.0.0.0", TOKEN, ())
    assert [guards.answers_to(name) for name in ("192.0.2.7", "other.example")] == [True, False]
    assert _guards("0.0.0.0", TOKEN, ("*",)).answers_to("other.example")


@pytest.mark.parametrize(
    ("header", "value"),
    [
        *[
            ("Host", name)
            for name in ("other.example", "localhost.other.example", "192.0.2.7", "a@localhost", "")
        ],
        *[("Origin", site) for site in ("https://other.example", "null", "http://localhost:1", "")],
    ],
)
def test_a_foreign_host_or_origin_is_refused(service, header, value):
    reply = service.http.post("/v1/conversations/foreign/turns", json={"turn": 1}, headers={header: value})
    assert fault(reply) == (403, f"foreign_{header.lower()}", header)
    assert service.http.get("/v1/conversations/foreign").status_code == 404


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:9", "[::1]:9", "127.0.0.1"])
def test_its_own_pages_are_not_foreign(service, host):
    assert service.http.get("/healthz", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


def test_a_body_is_refused_before_it_has_all_been_sent(service):
    start = b"POST /v1/decide HTTP/1.1\r\nHost: localhost\r\n"
    with connect(service) as connection:
        connection.sendall(start + b"Content-Length: %d\r\n\r\n" % (BODY_BYTES + 1))
        status, reply = answer_on(connection)
    assert (status, reply["error"]["message"]) == (413, "the body is over the limit of 10 MB")
    with connect(service) as connection:
        connection.sendall(start + b"Transfer-Encoding: chunked\r\n\r\n")
        connection.sendall(b"%x\r\n%s\r\n" % (BODY_BYTES + 1, b" " * (BODY_BYTES + 1)))  # and no last chunk
        assert answer_on(connection)[0] == 413
    assert service.http.post("/v1/decide", content=b"[]".ljust(BODY_BYTES)).status_code == 200


def test_a_client_that_sends_all_before_it_reads_still_hears_why(service):
    with pytest.raises(HTTPError) as raised:
        build_opener(ProxyHandler({})).open(Request(f"{service.url}/v1/decide", b" " * 3 * BODY_BYTES))
    assert json.load(raised.value)["error"]["code"] == "too_large"


def test_no_request_can_name_a_file_or_a_model(service, facilitator, write):
    file = str(write("private.yaml", "format: 1\nbehaviours: {private: {guidance: Hidden., stable: true}}\n"))
    with socket.create_server(("127.0.0.1", 0)) as model:
        url = f"http://127.0.0.1:{model.getsockname()[1]}"
        named = {
            "rules": file,
            "model": "m",
            "url": url,
            "strategy": {"name": "llm", "model": "m", "url": url},
        }
        decided = service.http.post("/v1/decide", json={"messages": [], **named})
        assert decided.json() == facilitator.decide([]).to_dict()
        for path, body in [
            ("explain", {"facts": {}}),
            ("conversations/named/turns", {"turn": 1}),
            ("conversations/named/messages", {"messages": []}),
            ("cases/start", {"scenario": "It leaks."}),
        ]:
            assert service.http.post(f"/v1/{path}", json=body | named).status_code in (409, 422)
        for text in (file, f"format: 1\nextends: {file}\n"):
            assert service.http.post("/v1/check", json={"rules": text}).json()["errors"]
        model.setblocking(False)
        with pytest.raises(BlockingIOError):
            model.accept()


def test_nothing_that_was_said_reaches_the_log_or_the_metrics(serve):
    server, said = serve("--access-log"), "zanzibar"
    server.turn(said, 1, {"answer": said, "delivered": said, "facts": {said: said}})
    server.turn(said, 1, {"answer": said * 2})
    server.turn(said, 2, {said: said})
    server.http.post("/v1/decide", content=said)
    server.http.request(said, f"/{said}?{said}={said}", headers={"Host": said})
    with connect(server) as connection:
        connection.sendall(
            f"POST /v1/decide HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{said}".encode()
        )
    metrics = server.http.get("/metrics").text
    server.process.terminate()
    assert server.process.wait() == 0
    assert "POST /v1/conversations/{id}/turns 409" in server.log
    assert said not in (server.log + metrics).lower()
    assert "ERROR" not in server.log


def test_what_is_added_to_an_app_is_behind_the_same_guards(tmp_path, caplog):
    app, said = bare_app(Guards(patience=0.05)), "zanzibar"
    (tmp_path / "page.html").write_text("A page.")
    app.mount("/static", StaticFiles(directory=tmp_path))

    @app.post("/faulty")
    async def faulty(request: Incoming):
        raise ValueError(await read_json(request))

    async def stalling():
        yield b"{"
        await asyncio.Event().wait()

    assert ask(app, "GET", "/static/page.html").text == "A page."
    assert fault(ask(app, "GET", "/static/page.html", headers={"Host": "other.example"}))[0] == 403
    assert fault(ask(app, "GET", "/static/absent.html"))[0] == 404
    assert fault(ask(app, "POST", "/faulty", content=stalling()))[:2] == (408, "too_slow")
    assert fault(ask(app, "POST", "/faulty", json={"answer": said}))[:2] == (500, "our_fault")
    assert "ValueError" in caplog.text
    assert said not in caplog.text


def test_work_that_cannot_begin_is_refused_and_never_done():
    app, pool, done = bare_app(), WorkerPool(1, patience=0.05), []
    ours, theirs = socket.socketpair()

    @app.get("/busy")
    async def busy():
        first = asyncio.create_task(pool.run(theirs.recv, 1))
        await asyncio.sleep(0.01)
        try:
            await pool.run(done.append, "second")
        finally:
            ours.send(b"x")
            done.append(await first)

    with ours, theirs:
        assert fault(ask(app, "GET", "/busy"))[:2] == (503, "unavailable")
    assert done == [b"x"]
