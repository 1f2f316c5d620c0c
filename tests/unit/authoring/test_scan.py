"""Ranking conversations by trouble."""

import csv
import io
import json
import random
import tracemalloc

import pytest
from support import generators
from support.paths import ROOT

from confidence.authoring.scan import ranked

STUCK = "The pump stops at night, and only at night."


def chat(id, *replies):
    pairs = [
        ({"role": "assistant", "content": "Go on."}, {"role": "user", "content": each}) for each in replies
    ]
    return {"id": id, "messages": [message for pair in pairs for message in pair]}


def smooth(id, turns):
    findings = [{"id": n, "area": "pump"} for n in range(turns)]
    return {"id": id, "turns": [{"findings": [each]} for each in findings]}


def lines(*conversations):
    return "".join(json.dumps(each) + "\n" for each in conversations)


@pytest.fixture
def file(write):
    cross = chat("cross", "My pump is broken.", "This is ridiculous. Let me talk to a real person.")
    return write(
        "chats.jsonl", lines(smooth("long", 200), chat("stuck", *[STUCK] * 5), cross, smooth("short", 3))
    )


def test_the_troubled_come_first_with_why_and_from_which_turn(cli, file, facilitator):
    rows = {row["id"]: row for row in cli("scan", file, "--json").lines}
    assert set(list(rows)[:2]) == {"stuck", "cross"}
    assert all(0 <= row["trouble"] <= 1 for row in rows.values())
    assert "going round in circles" in rows["stuck"]["why"]
    assert "asked for a person (turn 2)" in rows["cross"]["why"]
    assert (rows["cross"]["first_turn"], rows["long"]["first_turn"]) == (2, None)
    decisions = facilitator.start().feed(chat("stuck", *[STUCK] * 5)["messages"])
    assert (rows["stuck"]["turns"], rows["stuck"]["stepped_in"]) == (5, sum(d.steps_in for d in decisions))


def test_why_accounts_for_the_first_turn_even_where_later_signs_are_stronger(cli, write):
    file = write("c.jsonl", lines(chat("a", "I do not understand.", *[STUCK] * 4, *["Get me a human."] * 3)))
    (row,) = cli("scan", file, "--json", "--rules", "support").lines
    assert row["first_turn"] == 1 and row["why"].endswith("(turn 1)")


def test_length_is_no_sign_of_trouble(cli, write):
    rows = cli("scan", write("c.jsonl", lines(smooth("a", 20), smooth("b", 400))), "--json").lines
    short, long = sorted(rows, key=lambda row: row["turns"])
    assert long["trouble"] <= short["trouble"] + 0.01


def test_sorting_and_the_top_few_with_a_summary_of_all(cli, file):
    by_turns = cli("scan", file, "--json", "--sort", "turns", "--top", 2).lines
    assert [row["id"] for row in by_turns] == ["long", "stuck"]
    assert cli("scan", file, "--json", "--sort", "first_turn").lines[-1]["first_turn"] is None
    shown = cli("scan", file, "--top", 1).out
    assert all(part in shown for part in ("and 3 more", "4 conversations", "210 turns", "wants_human"))


def test_a_spreadsheet_takes_every_id_as_text(cli, write):
    ids = ["=1+1", "@sum", "007", 'a,"b"', "Zoë"]
    out = cli("scan", write("c.jsonl", lines(*[chat(id, "Hello.") for id in ids])), "--csv").out
    assert [row["id"] for row in csv.DictReader(io.StringIO(out))] == ["'=1+1", "'@sum", "'007", *ids[3:]]


def test_a_bad_file_or_line_does_not_cost_the_rest(cli, file, write):
    other = write("other.jsonl", lines(chat("x", "Hi.")) + '{"messages": 3}\n' + lines(chat("y", "Hi.")))
    ran = cli("scan", file, file.with_name("absent.jsonl"), other, "--json")
    assert (ran.status, len(ran.lines)) == (2, 6)
    assert "absent.jsonl" in ran.err and "other.jsonl, line 2" in ran.err
    assert {row["file"] for row in ran.lines if row["id"] in "xy"} == {str(other)}


@pytest.mark.soak
def test_ranking_holds_no_rows_in_memory():
    rows = ({"id": str(n), "trouble": n * 7919 % 1000 / 1000, "why": "x" * 200} for n in range(20_000))
    tracemalloc.start()
    scores = {row["trouble"] for row in ranked(rows)}
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(scores) == 1000 and peak < 500_000


@pytest.fixture
def commands(write):
    rng = random.Random(1)
    many = write(
        "many.jsonl", lines(*[{"id": n, "messages": generators.messages(rng, 12)} for n in range(60)])
    )
    example = ROOT / "examples" / "experiment"
    return [
        ("scan", many, "--json"),
        ("diff", "default", example / "gentle.yaml", "--conversations", many, "--json"),
        ("experiment", "compare", example / "experiment.yaml", many, "--json"),
    ]


@pytest.mark.soak
def test_several_processes_give_the_same_output(cli, commands):
    for command in commands[:2]:
        assert cli(*command, "--jobs", 2) == cli(*command)


@pytest.mark.soak
def test_a_dask_cluster_gives_the_same_output(cli, commands):
    distributed = pytest.importorskip("distributed", reason="the `dask` extra is not installed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 1, "threads_per_worker": 2}
    with distributed.LocalCluster(**options) as cluster:
        for command in commands:
            ran = cli(*command, "--dask", cluster.scheduler_address)
            assert (ran.status, ran.out) == (0, cli(*command).out)


def test_options_that_do_not_go_together(cli, file):
    assert "not both" in cli("scan", file, "--json", "--csv").err
    assert "does not go with --jobs" in cli("scan", file, "--jobs", 2, "--dask", "unused").err
    assert "go with --conversations" in cli("diff", "default", "tutor", "--jobs", 2).err
