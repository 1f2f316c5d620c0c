"""The examples that the manual names, for someone who has no clone."""

import pytest
from support.paths import ROOT

from confidence.support import bundled


@pytest.fixture(autouse=True)
def outside_a_clone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", [path.name for path in bundled.examples().values()])
def test_a_bundled_example_is_read_and_a_note_says_so(cli, name):
    ran = cli("run", f"examples/{name}", "--json")
    assert ran.status == 0
    assert "the example that came with the engine" in ran.err
    assert ran.out == cli("run", ROOT / "examples" / name, "--json").out


@pytest.mark.parametrize("file", ["examples/other.txt", "tutoring.txt", "mine/examples/tutoring.txt"])
def test_any_other_missing_file_is_an_error(cli, file):
    ran = cli("run", file)
    assert (ran.status, ran.out) == (2, "")
    assert "cannot be read" in ran.err


def test_a_folder_of_ones_own_is_never_stood_in_for(cli, tmp_path):
    (tmp_path / "examples").mkdir()
    assert cli("run", "examples/tutoring.txt").status == 2
    (tmp_path / "examples" / "tutoring.txt").write_text("User: It leaks.\nAssistant: Where?\nUser: Here.\n")
    ran = cli("run", "examples/tutoring.txt", "--json")
    assert (len(ran.lines), ran.err) == (2, "")
