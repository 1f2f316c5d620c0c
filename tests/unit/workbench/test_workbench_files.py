"""What the workbench writes, and what it will not."""

import json
import random

import pytest
from support import generators
from support.paths import ROOT

from confidence import Facilitator, InputError, RuleError
from confidence.authoring.explain import explain_state
from confidence.authoring.files import ChangedOnDisk, open_files
from confidence.domain.vocabulary import DIMENSIONS
from confidence.messages.transcript import parse_transcript
from confidence.support import bundled
from confidence.workbench import explorer, signal_words
from confidence.workbench.marks import written
from confidence.workbench.replays import Replay
from confidence.workbench.stored import Stored
from confidence.workbench.workspace import Workspace


@pytest.fixture
def opened(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    return lambda rules: Workspace(str(rules), home, Stored("absent.db", None))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_saving_keeps_encoding_line_endings_permissions_and_links(write, tmp_path, encoding):
    real = write("real.yaml", "# Café\r\nextends: default\r\n".encode(encoding))
    real.chmod(0o640)
    (tmp_path / "link.yaml").symlink_to(real)
    file = open_files(str(tmp_path / "link.yaml"))[0]
    text, stamp = file.read()
    assert file.write(f"{text}name: x\n", stamp) == file.read()[1]
    assert real.read_bytes() == "# Café\r\nextends: default\r\nname: x\r\n".encode(encoding)
    assert real.stat().st_mode & 0o777 == 0o640
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link.yaml", "real.yaml"]


@pytest.mark.parametrize("existed", [True, False])
def test_a_change_made_meanwhile_is_never_overwritten(write, tmp_path, existed):
    if existed:
        write("r.yaml", "extends: default")
    file = open_files(str(tmp_path / "r.yaml"))[0]
    text, stamp = file.read()
    path = write("r.yaml", "extends: tutor")
    with pytest.raises(ChangedOnDisk):
        file.write(text, stamp)
    assert [each.read_text() for each in tmp_path.iterdir()] == [path.read_text()] == ["extends: tutor"]


@pytest.mark.parametrize("reference", ["tutor", str(bundled.packs()["tutor"])])
def test_a_bundled_pack_is_extended_by_one_file_in_this_folder(opened, tmp_path, monkeypatch, reference):
    monkeypatch.chdir(tmp_path)
    workspace = opened(reference)
    assert "extends: tutor" in workspace.draft.text
    assert workspace.conversations.all()[0].source.name == "example tutoring.txt"
    assert not list(tmp_path.iterdir())
    workspace.draft.save()
    assert opened(reference).path == workspace.path == tmp_path / "my-tutor.yaml"
    with pytest.raises(RuleError, match="Did you mean the pack 'tutor'"):
        opened("tuter")


@pytest.mark.parametrize("as_state", [False, True])
def test_a_marked_turn_is_one_case_that_the_command_decides_the_same(cli, opened, tmp_path, as_state):
    workspace, marked = opened(tmp_path / "r.yaml"), 0
    workspace.draft.start_file()
    for each in workspace.conversations.all()[:2]:
        replay = workspace.replay(each)
        workspace.marks.mark(replay, 1, "conclude", "a first thought", as_state=not as_state)
        turns = list(enumerate(replay.timeline()["turns"], 1))[::4]
        for turn, line in turns:
            workspace.marks.mark(replay, turn, line["behaviour"], "", as_state=as_state)
        assert list(workspace.marks.on(replay)) == [turn for turn, _ in turns]
        marked += len(turns)
    ran = cli("test", workspace.path, "--json")
    assert (ran.status, ran.json["passed"]) == (0, marked)


def test_a_broken_file_of_cases_is_left_as_it_is(opened, write):
    workspace = opened(write("r.yaml", "extends: default"))
    cases = write("r.cases.yaml", "cases: [oops")
    with pytest.raises((RuleError, InputError), match=r"r\.cases\.yaml"):
        workspace.marks.mark(
            workspace.replay(workspace.conversations.all()[0]), 1, "pause", "", as_state=True
        )
    assert cases.read_text() == "cases: [oops"
    assert workspace.suites()["own"]["problems"]


def test_a_draft_is_joined_with_a_change_on_disk_even_across_a_restart(opened, write):
    path = write("r.yaml", "# one\nname: a\nextends: default\n")
    opened(path).draft.edit(lambda file: file.switch_rule("rapid-gains", on=False))
    path.write_text("# two\nname: a\nextends: default\n")
    draft = opened(path).draft
    draft.save()
    assert path.read_text() == "# two\nname: a\nextends: default\n\ndisable: [rapid-gains]\n"
    draft.replace(draft.text, draft.text.replace("name: a", "name: mine"))
    path.write_text(theirs := path.read_text().replace("name: a", "name: theirs"))
    with pytest.raises(ChangedOnDisk):
        draft.save()
    draft.drop()
    assert draft.text == path.read_text() == theirs
    draft.undo()
    assert "mine" in draft.text


def test_unsaved_work_of_the_first_format_opens_and_damaged_work_is_set_aside(opened, write):
    path = write("r.yaml", "extends: default\n")
    (folder := opened(path).unsaved.folder).mkdir(exist_ok=True)
    (folder / "unsaved.json").write_bytes(
        (ROOT / "tests" / "stored" / "workbench-unsaved-1.json").read_bytes()
    )
    workspace = opened(path)
    assert workspace.conversations.get("0a1b2c3d").transcript.steps[-1].text == "Only at night."
    assert workspace.draft.text.endswith("# mine\n")
    (folder / "unsaved.json").write_text("{")
    assert "set aside" in opened(path).status()["notes"][0]
    assert len(list(folder.parent.glob("*-*/unsaved.json"))) == 1


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.soak
def test_a_turns_state_and_words_can_be_written_down_without_loss(write, seed):
    rng = random.Random(seed)
    facilitator = Facilitator(write("r.yaml", json.dumps(generators.rule_file(rng, 30))))
    transcript = parse_transcript(rng.choice([generators.messages, generators.turns])(rng, 14))
    replay = Replay(facilitator.in_force(), transcript)
    for turn in range(1, len(replay.timeline()["turns"]) + 1):
        chain = replay.chain(turn, None)
        typed = explain_state(facilitator, chain["state"])
        assert (typed["behaviour"], typed["readiness"]) == (chain["behaviour"], chain["readiness"])
        decision = facilitator.decide(written(transcript, turn)).to_dict()
        assert all(chain[key] == decision[key] for key in ("behaviour", "reason", "readiness", "said"))
        chart = explorer.chart(facilitator.in_force().evaluator, chain["state"], "phase", "evidence")
        row, column = (replay.values(turn)[fact] for fact in ("phase", "evidence"))
        assert (
            chart["cells"][chart["rows"].index(row)][chart["columns"].index(column)]["reason"]
            == chain["reason"]
        )


def test_every_signal_has_plain_words(facilitator):
    assessment = facilitator.decide([{"answer": "It leaks."}]).assessment
    assert {
        signal for name in DIMENSIONS for signal in getattr(assessment, name).signals
    } == signal_words.WORDS.keys()
    said = signal_words.in_words("same_ending", {"value": 0.857, "turns": [6, 9]})
    assert said == "ended on the same statement as turn 6"
    assert signal_words.in_words("footing", {"value": 7.33, "turns": []}) == "all of the groundwork is laid"
