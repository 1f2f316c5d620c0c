"""The meaning reader with its default model, on the made-up chats of `benchmarks/rewordings.py`."""

import json
import runpy
import subprocess
import sys

import pytest
from support.chats import progress
from support.paths import ROOT

from confidence import Facilitator

pytestmark = pytest.mark.model
rewordings = runpy.run_path(str(ROOT / "benchmarks" / "rewordings.py"))
CHATS = {name: (stuck, messages) for stuck, name, messages in rewordings["chats"]()}
SUPPORT_CHATS = ROOT.parent / "shared" / "inputs" / "support-chats.jsonl"


@pytest.fixture(scope="module")
def facilitator():
    return Facilitator(reader="meaning")


@pytest.mark.parametrize("name", [name for name, (stuck, _) in CHATS.items() if not stuck])
def test_a_chat_that_moves_on_is_never_stuck(facilitator, name):
    assert not rewordings["called_stuck"](facilitator, CHATS[name][1])


@pytest.mark.parametrize(
    "name", ["parcel", "double-charge", "sleep", "cancel", "wifi", "fractions", "bot-says-restart"]
)
def test_a_rewording_is_stuck(facilitator, name):
    assert rewordings["called_stuck"](facilitator, CHATS[name][1])


@pytest.mark.skipif(not SUPPORT_CHATS.exists(), reason="the shared inputs are not beside this checkout")
def test_support_chats(facilitator):
    chats = map(json.loads, SUPPORT_CHATS.read_text(encoding="utf-8").splitlines())
    found = {chat["id"]: progress(facilitator, chat["messages"]) for chat in chats}
    assert set(found["rephrase"][3:]) <= {"looping", "stalled"}
    assert set(found["topic-change"][1:] + found["long-paste"][1:]) <= {"steady", "accelerating"}


def test_worker_processes_agree_with_one(tmp_path):
    lines = [json.dumps({"id": name, "messages": messages}) for name, (_, messages) in CHATS.items()]
    (tmp_path / "chats.jsonl").write_text("\n".join(lines), encoding="utf-8")
    (tmp_path / "readers.yaml").write_text(
        "name: readers\narms:\n  words: {weight: 0.5}\n  meaning: {weight: 0.5, reader: meaning}\n"
        "metrics: {resolved: yes_no}\nprimary: {metric: resolved, direction: increase}\n",
        encoding="utf-8",
    )
    command = [sys.executable, "-m", "confidence", "experiment", "compare", "readers.yaml", "chats.jsonl"]
    one, two = (subprocess.check_output([*command, "--json", "--jobs", jobs], cwd=tmp_path) for jobs in "12")
    assert one == two
    assert b"parcel" in one
