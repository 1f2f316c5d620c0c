"""Real databases and real server processes.

PYTEST_DONT_REWRITE, since those modules have imported it before pytest could.
"""

import json
import os
import re
import threading
import time
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest
import yaml
from support.paths import ROOT
from support.processes import Command

CHECKOUT = yaml.safe_load((ROOT / "examples" / "checkout.yaml").read_text(encoding="utf-8"))


def environment(**more):
    """Without the settings of whoever runs the tests, which could name a real database or model.

    Bytecode is kept, or each process would compile the package again.
    """
    theirs = re.compile("CONFIDENCE_|OLLAMA_|OPENAI_|.*_PROXY|PYTHONDONTWRITEBYTECODE", re.IGNORECASE)
    return {name: value for name, value in os.environ.items() if not theirs.match(name)} | more


def eventually(found, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := found()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def fault(reply):
    """Status, code and field, from the one shape that every error has."""
    error = reply.json()["error"]
    assert reply.headers["content-type"] == "application/json"
    assert error["message"]
    return reply.status_code, error["code"], error["field"]


@contextmanager
def made_up_model(answer):
    """An OpenAI-style server, whose replies `answer` makes from the messages. Gives its URL."""

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            choice = {"message": {"content": answer(asked["messages"])}, "finish_reason": "stop"}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [choice]}).encode())

    with HTTPServer(("127.0.0.1", 0), Model) as model:
        threading.Thread(target=model.serve_forever, args=(0.02,)).start()
        try:
            yield f"http://127.0.0.1:{model.server_port}/v1"
        finally:
            model.shutdown()


class Server:
    """`confidence serve`, on a free port of loopback."""

    def __init__(self, folder, *arguments, **variables):
        self._log = folder / f"{os.urandom(4).hex()}.log"
        command = ["serve", "--port", "0", *arguments]
        self.process = Command(command, folder, environment(**variables), self._log, self._log)

    def ready(self):
        eventually(lambda: "are kept in" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        self.url = re.search(r"Listening on (\S+)", self.log)[1]
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=60)
        return self

    @property
    def log(self):
        return self._log.read_text()

    def turn(self, id, number, turn=None):
        return self.http.post(f"/v1/conversations/{id}/turns", json={"turn": number, **(turn or {})})

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        if hasattr(self, "http"):
            self.http.close()


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as servers:

        def serve(*arguments, wait=True, **variables):
            server = servers.enter_context(Server(tmp_path, *arguments, **variables))
            return server.ready() if wait else server

        yield serve


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """One with every default, shared by the tests that only send it requests."""
    with Server(tmp_path_factory.mktemp("service")) as server:
        yield server.ready()


@pytest.fixture
def postgres_url():
    """An empty database of its own."""
    if not (url := os.environ.get("CONFIDENCE_TEST_POSTGRES")):
        pytest.skip("there is no PostgreSQL: .ci/run starts one, and names it in CONFIDENCE_TEST_POSTGRES")
    import psycopg

    def run(statement):
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute(statement)

    name = f"test_{os.urandom(6).hex()}"
    run(f"CREATE DATABASE {name}")
    yield f"{url.rpartition('/')[0]}/{name}"
    run(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def db_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'store.db'}"
    return request.getfixturevalue("postgres_url")
