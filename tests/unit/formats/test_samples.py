"""Made-up files of each kind that users have, with what must hold of each in `samples/expect.json`."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

from confidence.formats import json_text

SAMPLES = Path(__file__).parent / "samples"
CASES = json.loads((SAMPLES / "expect.json").read_text())
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])


def listed(value):
    return {value} if isinstance(value, str) else set(value)


@each_case
def test_what_is_expected_holds(cli, case):
    path, expect = SAMPLES / case["file"], dict(case["expect"])
    ran, converted = cli("run", path, "--json", *case["flags"]), cli("convert", path)
    if named := expect.pop("note_or_refusal", None):
        assert named in ran.err
        assert ran.status == 2 or any(named in each for line in ran.lines for each in line["warnings"])
        return
    progress = {line["assessment"]["progress"]["value"] for line in ran.lines}
    speakers = {message.get("name") for each in converted.lines for message in each.get("messages", ())} - {
        None
    }
    roles = {message["role"] for each in converted.lines for message in each.get("messages", ())}
    holds = {
        "turns": lambda value: len(ran.lines) == value,
        "conversations": lambda value: len({line["conversation_id"] for line in ran.lines}) == value,
        "some_progress": lambda value: progress & listed(value),
        "never_progress": lambda value: not progress & listed(value),
        "speakers": lambda value: speakers == set(value),
        "speaker_count": lambda value: len(speakers) == value,
        "text_has": lambda value: value in converted.out,
        "last_sufficiency": lambda value: ran.lines[-1]["assessment"]["sufficiency"]["value"] == value,
    }
    assert ran.status == 0, ran.err
    assert [key for key, value in expect.items() if not holds[key](value)] == [], (speakers, roles, progress)


@each_case
@pytest.mark.soak
def test_converted_gzipped_or_read_as_a_large_file_it_decides_the_same(cli, write, monkeypatch, case):
    path = SAMPLES / case["file"]

    def decided(path):
        return cli("run", path, "--json", *case["flags"]).lines

    expected, converted = decided(path), cli("convert", path)
    assert decided(write(f"{path.name}.gz", gzip.compress(path.read_bytes()))) == expected
    if converted.status == 0:
        again = write("converted.jsonl", converted.out)
        assert decided(again) == expected
        assert cli("convert", again).out == converted.out
    monkeypatch.setattr(json_text, "LARGE", 0)
    assert decided(path) == expected


@pytest.mark.parametrize("name", [case["file"] for case in CASES if case["file"].endswith(".jsonl")])
@pytest.mark.soak
def test_the_same_lines_decide_the_same_through_the_pipe(cli, name):
    command = [sys.executable, "-m", "confidence", "run", "-", "--json"]
    piped = subprocess.run(command, input=(SAMPLES / name).read_bytes(), capture_output=True, check=True)
    assert piped.stdout.decode() == cli("run", SAMPLES / name, "--json").out
