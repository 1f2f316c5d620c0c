"""What the workbench writes, and what it will not."""

import json
import random

import pytest
from support import generators

from confidence import Facilitator, InputError, RuleError
from confidence.authoring.explain import explain_state
from confidence.messages.transcript import parse_transcript
from confidence.support import bundled
from confidence.workbench.files import ChangedOnDisk
from confidence.workbench.open_conversations import written
from confidence.workbench.workspace import Workspace


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_saving_keeps_encoding_line_endings_permissions_and_links(write, tmp_path, encoding):
    real = write("real.yaml", "# Café\r\nextends: default\r\n".encode(encoding))
    real.chmod(0o640)
    (tmp_path / "link.yaml").symlink_to(real)
    file = Workspace(str(tmp_path / "link.yaml")).rule_file
    text, stamp = file.read()
    assert file.write(f"{text}name: x\n", stamp) == file.read()[1]
    assert real.read_bytes() == "# Café\r\nextends: default\r\nname: x\r\n".encode(encoding)
    assert real.stat().st_mode & 0o777 == 0o640
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link.yaml", "real.yaml"]


@pytest.mark.parametrize("existed", [True, False])
def test_a_change_made_meanwhile_is_never_overwritten(write, tmp_path, existed):
    if existed:
        write("r.yaml", "extends: default")
    file = Workspace(str(tmp_path / "r.yaml")).rule_file
    text, stamp = file.read()
    path = write("r.yaml", "extends: tutor")
    with pytest.raises(ChangedOnDisk):
        file.write(text, stamp)
    assert [each.read_text() for each in tmp_path.iterdir()] == [path.read_text()] == ["extends: tutor"]


@pytest.mark.parametrize("reference", ["tutor", str(bundled.packs()["tutor"])])
def test_a_bundled_pack_is_extended_by_a_new_file(write, tmp_path, monkeypatch, reference):
    monkeypatch.chdir(tmp_path)
    write("my-tutor.yaml", "mine")
    workspace = Workspace(reference)
    assert workspace.path == tmp_path / "my-tutor-2.yaml"
    assert "extends: tutor" in workspace.rule_file.read()[0]
    assert workspace.conversations.listing()[0]["source"] == "example tutoring.txt"
    assert len(list(tmp_path.iterdir())) == 1
    with pytest.raises(RuleError, match="Did you mean the pack 'tutor'"):
        Workspace("tuter")


@pytest.mark.parametrize("as_state", [False, True])
def test_a_turn_saved_as_a_case_is_decided_the_same_by_the_command(cli, tmp_path, as_state):
    workspace = Workspace(str(tmp_path / "r.yaml"))
    text = workspace.rule_file.read()[0]
    for handle in workspace.conversations.all():
        for turn, line in list(enumerate(workspace.replay(text, handle).timeline(), 1))[::3]:
            workspace.save_case(text, handle, turn, line["behaviour"], "", as_state=as_state)
    ran = cli("test", workspace.path, "--json")
    assert (ran.status, ran.json["passed"]) == (0, 13)


def test_a_broken_file_of_cases_is_left_as_it_is(write):
    workspace = Workspace(str(write("r.yaml", "extends: default")))
    cases = write("r.cases.yaml", "cases: [oops")
    with pytest.raises((RuleError, InputError), match=r"r\.cases\.yaml"):
        workspace.save_case("extends: default", 1, 1, "pause", "", as_state=True)
    assert cases.read_text() == "cases: [oops"
    assert workspace.review("extends: default")["suites"][0]["problems"]


@pytest.mark.parametrize("seed", range(8))
def test_a_turns_state_and_words_can_be_written_down_without_loss(tmp_path, seed):
    rng = random.Random(seed)
    workspace, text = Workspace(str(tmp_path / "r.yaml")), json.dumps(generators.rule_file(rng, 30))
    transcript = parse_transcript(rng.choice([generators.messages, generators.turns])(rng, 14))
    replay = workspace.replay(text, workspace.conversations.add(transcript, "made up"))
    facilitator = Facilitator(workspace.rules(text))
    for turn in range(1, len(replay.timeline()) + 1):
        chain = replay.chain(turn, None)
        typed = explain_state(facilitator, chain["state"])
        assert (typed["behaviour"], typed["readiness"]) == (chain["behaviour"], chain["readiness"])
        assert facilitator.decide(written(transcript, turn)).to_dict().items() <= chain.items()
