import json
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

pytest_plugins = ["support.servers"]
_VARIABLES = (
    *("CONFIDENCE_MODEL", "CONFIDENCE_PROVIDER", "CONFIDENCE_TIMEOUT", "CONFIDENCE_CONTEXT"),
    *("OLLAMA_HOST", "OLLAMA_MODEL", "OLLAMA_API_KEY", "OLLAMA_CONTEXT_LENGTH"),
    *("OPENAI_BASE_URL", "OPENAI_MODEL", "OPENAI_API_KEY"),
    *("CONFIDENCE_DB", "CONFIDENCE_TOKEN"),
)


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
