"""Replaying recorded conversations through an experiment's arms."""

import json
from collections import Counter
from itertools import count
from random import Random

import pytest
from support import generators
from support.paths import ROOT

from confidence.experiments import replay
from confidence.experiments.loading import loader
from confidence.messages.transcript import parse_transcript
from confidence.support.executors import Workers

EXAMPLE = ROOT / "examples" / "experiment" / "experiment.yaml"
CHECKOUT = ROOT / "examples" / "checkout.yaml"


@pytest.fixture
def recorded(write):
    made = [{"id": f"c{n}", "messages": generators.messages(Random(n), 20)} for n in range(40)]
    return write("recorded.jsonl", "".join(json.dumps(each) + "\n" for each in made))


@pytest.mark.soak
def test_it_finds_what_running_each_arm_would(cli, recorded, tmp_path):
    control = cli("run", recorded, "--json").lines
    arm = ("--rules", EXAMPLE.with_name("gentle.yaml"), "--strategy", "{name: weighted, temperature: 0.5}")
    gentle = cli("run", recorded, "--json", *arm).lines
    differing = [
        (one["conversation_id"], one["turn"])
        for one, other in zip(control, gentle, strict=True)
        if one["behaviour"] != other["behaviour"]
    ]
    log = tmp_path / "differences.jsonl"
    found = cli("experiment", "compare", EXAMPLE, recorded, "--json", "--show", 3, "--differences", log).json
    logged = [json.loads(line) for line in log.read_text().splitlines()]
    assert differing and [(each["conversation_id"], each["turn"]) for each in logged] == differing
    assert (found["differences"], found["differing_turns"]) == (logged[:3], len(differing))
    assert found["arms"][1]["agreement"] == pytest.approx(1 - len(differing) / len(control))
    assert found["arms"][1]["behaviours"] == Counter(each["behaviour"] for each in gentle)


@pytest.mark.soak
def test_two_jobs_give_what_one_does(cli, recorded):
    one, two = (
        cli("experiment", "compare", EXAMPLE, recorded, "--json", "--show", 999, "-j", n) for n in (1, 2)
    )
    assert one.json["conversations"] == 40 and one == two


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.soak
def test_it_streams(jobs):
    read = count()
    endless = (parse_transcript({"id": next(read), "turns": [{"answer": "Hm."}] * 50}) for _ in count())
    tallies = replay.replayed(loader.load(EXAMPLE), endless, Workers(jobs))
    assert next(tallies).turns
    tallies.close()
    assert next(read) < 100


def test_it_says_what_replay_cannot_show(cli):
    out = " ".join(cli("experiment", "compare", EXAMPLE, CHECKOUT).out.split())
    assert "gentle agrees with control on" in out and "offer_a_break in place of pause" in out
    assert "cannot show how users would have reacted" in out


def test_a_bad_conversation_is_reported_and_the_rest_are_compared(cli, recorded):
    recorded.write_text(recorded.read_text() + '{"id": "bad", "turns": [{"anser": "x"}]}\n')
    ran = cli("experiment", "compare", EXAMPLE, recorded, "--json")
    assert (ran.status, ran.json["conversations"]) == (2, 40)
    assert "line 41" in ran.err


def test_new_wording_and_a_holdout_are_told_apart_from_other_choices(cli, write):
    write("worded.yaml", "extends: default\nbehaviours: {conclude: {guidance: Wrap up.}}")
    arms = "a: {weight: 0.5}, b: {weight: 0.25, rules: worded.yaml}, c: {weight: 0.25, deliver: false}"
    file = write("e.yaml", f"name: e\narms: {{{arms}}}")
    found = cli("experiment", "compare", file, CHECKOUT, "--json").json
    _, worded, holdout = found["arms"]
    assert (worded["agreement"], found["differing_turns"]) == (1, 0)
    assert worded["other_guidance"] == worded["behaviours"]["conclude"]
    assert holdout["behaviours"] == {"none": found["turns"]}
    assert "c is a holdout" in cli("experiment", "compare", file, CHECKOUT).out


def test_the_recordings_cannot_be_overwritten(cli, recorded):
    before = recorded.read_bytes()
    assert cli("experiment", "compare", EXAMPLE, recorded, "--differences", recorded).status == 2
    assert recorded.read_bytes() == before
