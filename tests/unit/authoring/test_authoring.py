"""`explain --why-not`, `test`, `diff`, `init` and `rules`, as their user meets them."""

import json

import pytest
import yaml
from jsonschema import validate
from support.paths import ROOT

from confidence import Facilitator
from confidence.support import bundled

CHECKOUT = ROOT / "examples" / "checkout.yaml"


@pytest.mark.parametrize(
    ("facts", "behaviour", "verdict", "words"),
    [
        ("phase=deepening", "orient", "unavailable", "but phase is deepening"),
        ("conversation=overloaded", "connect", "vetoed", "'no-demands-when-overloaded' forbids it"),
        ("phase=concluding", "conclude", "vetoed", "but sufficiency is undetermined"),
        ("progress=looping last_behaviour=pause", "pause", "vetoed", "cooling down"),
        ("evidence=strong", "connect", "short_of_convergence", "only evidence does"),
        ("progress=looping conversation=repetitive", "Decide direction", "outranked", "'loop-needs-a-pause'"),
        ("delivered=acknowledge:2", "clarify", "outranked", "as much support or more"),
    ],
)
def test_why_not(cli, facts, behaviour, verdict, words):
    why_not = cli("explain", *facts.split(), "--why-not", behaviour, "--json").json["why_not"]
    assert why_not["verdict"] == verdict
    assert words in why_not["reasons"][0]["text"]
    assert words in " ".join(cli("explain", *facts.split(), "--why-not", behaviour).out.split())


def test_why_not_says_which_condition_failed_and_on_what_value(cli, write):
    rules = write(
        "r.yaml",
        """
        extends: default
        rules:
          - {id: both, when: {progress: looping, conversation: repetitive}, presses: summarise, weight: 20}
        """,
    )
    facts = ["progress=looping", "conversation=healthy"]
    why_not = cli("explain", *facts, "--rules", rules, "--why-not", "summarize", "--json").json["why_not"]
    assert why_not["unmatched"][0]["failed"] == [
        {"condition": "conversation is repetitive", "found": "conversation is healthy"}
    ]
    assert why_not["smallest_change"]["facts"] == {"conversation": "repetitive"}


def test_a_turn_of_a_file_is_explained_as_run_decides_it(cli):
    decision = cli("run", CHECKOUT, "--json").lines[5]
    explained = cli(
        "explain", "--conversation", CHECKOUT, "--turn", 6, "--why-not", "conclude", "--json"
    ).json
    assert decision.items() <= explained.items()
    assert explained["why_not"]["smallest_change"]["facts"]["sufficiency"] == "sufficient"
    assert "has 16 turns" in cli("explain", CHECKOUT, "--turn", 99).err
    assert "Did you mean 'pause'?" in cli("explain", CHECKOUT, "--why-not", "paws e").err


@pytest.mark.parametrize("pack", bundled.packs())
def test_each_pack_has_cases_that_pass_and_cover_all_its_rules(cli, pack):
    ran = cli("test", pack, "--json")
    assert [case for case in ran.json["cases"] if not case["passed"]] == []
    (coverage,) = ran.json["coverage"]
    assert (ran.status, coverage["unexercised"], coverage["unexercised_inherited"]) == (0, [], 0)


def test_failures_say_what_was_expected_what_happened_and_why(cli, write):
    write("r.yaml", "extends: default\nrules: [{id: mine, when: {phase: focusing}, supports: connect}]")
    cases = write(
        "r.cases.yaml",
        """
        cases:
          - name: Loops
            state: {progress: looping}
            expect: {behaviour: summarise, not: {pressed_for: pause}, matched: mine}
          - conversation: [{answer: It broke.}, {answer: On Monday.}]
            expect: [{turn: 1, phase: deepening}, {basis: [steady, uncertain, convergence]}]
          - {state: {}, expect: acknowledge}
        """,
    )
    ran = cli("test", cases)
    assert ran.status == 1
    for words in (
        f"{cases}:4:25: error: Loops: expected the behaviour to be summarise, but it is pause",
        "Why not summarise: No pattern presses for it",
        "expected pause not to be pressed for",
        "expected mine to match",
        "but phase is undetermined.",
        "case 2: at turn 1, expected phase to be deepening, but phase is orienting",
        "3 cases: 1 passed, 2 failed.",
        "No case exercises: mine.",
    ):
        assert words in ran.out
    assert cli("test", cases.parent).out == cli("test", cases.parent / "r.yaml").out == ran.out


def test_a_slip_in_a_case_is_refused_and_never_passes(cli, write):
    cases = write(
        "c.yaml",
        """
        rules: default
        cases:
          - {state: {progres: looping, evidence: strnog}, expect: {not: {behaviour: paus}}}
          - {state: {}, expcet: pause}
          - {state: {}, expect: {}}
          - {conversation: [{anser: x}], expect: pause}
          - {conversation: [{answer: x}], expect: {turn: 2, behaviour: pause}}
          - {conversation: nowhere.txt, expect: pause}
        """,
    )
    ran = cli("test", cases)
    assert (ran.status, ran.out) == (2, "")
    lines = [int(line.split(":")[1]) for line in ran.err.splitlines() if line.startswith(str(cases))]
    assert lines == [3, 3, 3, 4, 5, 6, 7, 8]


@pytest.mark.soak
def test_diff_names_edits_states_and_real_turns(cli, write):
    new = write(
        "new.yaml", "extends: default\ndisable: loop-needs-a-pause\nbehaviours: {orient: {cooldown: 1}}"
    )
    difference = cli("diff", "default", new, "--conversations", CHECKOUT, "--json").json
    assert [(edit["name"], edit["change"]) for edit in difference["edits"]] == [
        ("loop-needs-a-pause", "removed"),
        ("orient", "changed"),
    ]
    assert difference["changed"] == sum(change["states"] for change in difference["changes"]) > 0
    runs = [cli("run", CHECKOUT, "--rules", rules, "--json").lines for rules in ("default", new)]
    differing = [old["turn"] for old, now in zip(*runs, strict=True) if old["behaviour"] != now["behaviour"]]
    assert [change["turn"] for change in difference["conversations"]["changes"]] == differing != []
    assert "cooldown: 2 -> 1" in cli("diff", "default", new).out


@pytest.mark.soak
def test_diff_shows_thresholds_through_real_turns(cli, write):
    new = write("new.yaml", "extends: default\nthresholds: {progress: {loop_turns: 9}}")
    assert "Add --conversations" in cli("diff", "default", new).out
    difference = cli("diff", "default", new, "--conversations", CHECKOUT, "--json").json
    assert (difference["changed"], difference["assessment_changes"]) == (0, True)
    assert difference["conversations"]["changes"][0]["reassessed"]["progress"]["old"] == "looping"


@pytest.mark.soak
def test_diff_copes_with_facts_that_the_two_declare_differently(cli, write):
    text = "extends: default\nfacts: {%s}\nrules: [{id: a, when: {not: {%s}}, presses: connect, weight: 30}]"
    old = write("old.yaml", text % ("Tier: [free, paid]", "tier: free"))
    new = write("new.yaml", text % ("tier: [free, paid, gold]", "tier: free"))
    changes = cli("diff", old, new, "--json").json["changes"]
    assert {(change["example"]["tier"], change["new"]["behaviour"]) for change in changes} == {
        ("gold", "connect")
    }
    numbered = write("numbered.yaml", text % ("tier: integer", "tier: 1"))
    assert cli("diff", old, numbered, "--json").json["changed"]


@pytest.mark.parametrize("pack", bundled.packs())
@pytest.mark.soak
def test_a_pinned_copy_means_the_same(cli, write, pack):
    pinned = write("pinned.yaml", cli("rules", pack, "--yaml").out)
    assert Facilitator(pinned).rules_revision == Facilitator(pack).rules_revision
    difference = cli("diff", pack, pinned, "--json").json
    assert (difference["edits"], difference["changed"]) == ([], 0)
    assert Facilitator(pack).rules_revision in cli("rules", pack).out


@pytest.mark.parametrize("name", ["my-rules.yaml", "desk/1.10: no #1.yml"])
def test_init_writes_files_that_pass_and_overwrites_nothing(cli, tmp_path, name):
    path = tmp_path / name
    assert cli("init", path).status == 0
    assert cli("check", path, "--strict").status == 0
    assert "4 of its 4 rules" in cli("test", path).out
    for file in path.parent.glob("*.y*ml"):
        schema = file.parent / file.read_text().splitlines()[0].partition("$schema=")[2]
        validate(yaml.safe_load(file.read_text()), json.loads(schema.read_text()))
        assert cli("check", file).status == 0
    path.write_text("mine")
    assert (cli("init", path).status, path.read_text()) == (2, "mine")
