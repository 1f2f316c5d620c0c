import gc
import os
import threading
from pathlib import Path

import pytest

from confidence import Facilitator, RuleError
from confidence.support import file_watch

RULES = """
behaviours:
  rest: {guidance: Rest., stable: true}
  left: {guidance: Left.}
  right: {guidance: Right.}
rules:
  - {id: go, when: {turn: {at_least: 1}}, presses: %s, weight: %d}
"""
TURN = {"answer": "It broke."}


def rules(behaviour, weight=1):
    return RULES % (behaviour, weight)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(file_watch, "INTERVAL", 0)
    monkeypatch.setattr(file_watch, "SETTLING", 0)


def test_reloading_follows_extends_and_conversations_carry_on(write):
    write("base.yaml", rules("left"))
    facilitator = Facilitator(write("top.yaml", "extends: base.yaml"))
    conversation = facilitator.start()
    first = conversation.step(TURN)
    write("base.yaml", "# only a comment\n" + rules("left"))
    assert facilitator.reload() is False
    write("base.yaml", rules("right"))
    assert facilitator.decide([TURN]).behaviour == "left"
    assert facilitator.reload() is True
    second = conversation.step(TURN)
    assert (first.behaviour, second.behaviour, second.turn) == ("left", "right", 2)
    assert first.rules_revision != second.rules_revision == facilitator.rules_revision


@pytest.mark.parametrize("broken", ["", rules("rihgt"), rules("right")[:-20], None])
def test_a_bad_file_leaves_the_old_rules_in_force(write, impatient, caplog, broken):
    path = write("r.yaml", rules("left"))
    told, watchful = Facilitator(path), Facilitator(path, watch=True)
    path.unlink() if broken is None else path.write_text(broken)
    with pytest.raises(RuleError):
        told.reload()
    for facilitator in (told, watchful, watchful):
        assert facilitator.decide([TURN]).behaviour == "left"
        assert "r.yaml" in str(facilitator.reload_error)
    assert caplog.text.count("The old rules stay in force") == 1
    path.write_text(rules("right"))
    assert (watchful.decide([TURN]).behaviour, watchful.reload_error) == ("right", None)


def test_watching_takes_in_files_that_join_the_chain(write, impatient, tmp_path, monkeypatch):
    write("top.yaml", rules("left"))
    monkeypatch.chdir(tmp_path)
    facilitator = Facilitator("top.yaml", watch=True)
    monkeypatch.chdir(tmp_path.parent)
    write("top.yaml", "extends: later.yaml")
    assert "later.yaml" in str(facilitator.reload_error)
    write("later.yaml", rules("right"))
    assert facilitator.decide([TURN]).behaviour == "right"


def test_each_decision_has_one_revision_while_rules_are_swapped(write):
    path = write("r.yaml", rules("left"))
    facilitator, seen, done = Facilitator(path), set(), threading.Event()
    revisions = {(facilitator.rules_revision, "left")}

    def decide():
        while not done.is_set():
            decision = facilitator.decide([TURN])
            seen.add((decision.rules_revision, decision.behaviour))

    threads = [threading.Thread(target=decide) for _ in range(3)]
    for thread in threads:
        thread.start()
    for behaviour in ["right", "left"] * 10:
        path.write_text(rules(behaviour))
        facilitator.reload()
        revisions.add((facilitator.rules_revision, behaviour))
    done.set()
    for thread in threads:
        thread.join()
    assert seen == revisions


@pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="memory is read from /proc")
@pytest.mark.soak
def test_two_thousand_reloads_leave_memory_flat(write):
    path = write("r.yaml", rules("left"))
    facilitator = Facilitator(path, cache_mb=1)  # so that the cache of histories is full once warm

    def megabytes_after(weights):
        for weight in weights:
            path.write_text(rules("left", weight))
            assert facilitator.reload()
            facilitator.decide([TURN])
        gc.collect()
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6

    warm = megabytes_after(range(2, 200))
    assert megabytes_after(range(200, 2200)) - warm < 10  # one leaked ruleset a reload would be over 1,000
