import gc
import json
import os
import textwrap
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings
from support.paths import ROOT

from confidence import Facilitator
from confidence.cli import main

# The same examples on every run, and no time limit: speed belongs to the benchmarks.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# The workers fill the cores already, so numpy's own threads would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

pytest_plugins = ["support.servers", "support.workbench"]
_VARIABLES = (
    *("CONFIDENCE_MODEL", "CONFIDENCE_PROVIDER", "CONFIDENCE_TIMEOUT", "CONFIDENCE_CONTEXT"),
    *("OLLAMA_HOST", "OLLAMA_MODEL", "OLLAMA_API_KEY", "OLLAMA_CONTEXT_LENGTH"),
    *("OPENAI_BASE_URL", "OPENAI_MODEL", "OPENAI_API_KEY"),
    *("CONFIDENCE_DB", "CONFIDENCE_TOKEN", "CONFIDENCE_MAX_TOKENS", "CONFIDENCE_TRACE_IDS"),
)


def pytest_xdist_auto_num_workers(config):
    """Only the whole quick suite runs in parallel.

    A few chosen tests finish sooner without workers. Marked ones must not overlap, as one stops PostgreSQL.
    """
    chosen = config.option.file_or_dir or config.option.keyword
    return 0 if chosen or config.option.markexpr not in config.getini("addopts") else None


def pytest_collection_finish():
    """What has been imported lives to the end, so the garbage collector need not keep searching it."""
    gc.freeze()


def pytest_itemcollected(item):
    """A test that uses a service is marked by that alone, so that no mark can be forgotten."""
    for fixture, mark in (("postgres_url", "postgres"), ("browser", "browser")):
        if fixture in item.fixturenames:
            item.add_marker(mark)


@pytest.fixture(autouse=True)
def no_settings_in_the_environment(monkeypatch):
    """Those of whoever runs the tests could name a real model or database."""
    for name in _VARIABLES:
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def facilitator():
    return Facilitator()


@pytest.fixture
def write(tmp_path):
    """Writes a file in a scratch folder, and gives its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode()
        )
        return path

    return write


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the command in this process."""
    monkeypatch.setenv("CONFIDENCE_TRACEBACK", "1")
    monkeypatch.setenv("COLUMNS", "200")

    def cli(*arguments):
        status = main([str(each) for each in arguments])
        return Ran(status, *capsys.readouterr())

    return cli


@pytest.fixture(scope="session")
def public_data():
    folder = ROOT.parent / "shared" / "conversations"
    if not folder.is_dir():
        pytest.skip("the public conversations are not beside this checkout")
    return folder
