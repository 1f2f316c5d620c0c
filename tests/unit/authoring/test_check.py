import random

import pytest
from support.paths import ROOT

from confidence import Facilitator, RuleError
from confidence.authoring.check import check_text
from confidence.authoring.explain import explain_state
from confidence.support import bundled

BASE = """
facts: {tier: [free, paid]}
behaviours:
  rest: {guidance: Rest., stable: true}
  push: {guidance: Push.}
  stop: {guidance: Stop.}
rules:
  - {id: go, when: {phase: exploring, evidence: weak}, presses: push, weight: 2}
  - {id: end, when: {phase: concluding, evidence: strong}, presses: stop, weight: 3}
"""


def only(more):
    (problem,) = check_text(BASE + more).problems
    assert problem.severity == "warning"
    assert problem.line == len((BASE + more).splitlines())
    return problem


@pytest.mark.parametrize("pack", bundled.packs())
def test_bundled_packs_pass_strictly(cli, pack):
    ran = cli("check", pack, "--strict", "--json")
    assert (ran.status, ran.json["problems"], ran.json["sampled"]) == (0, [], False)
    assert sum(ran.json["shares"].values()) == pytest.approx(1)


def test_every_error_comes_in_one_run_with_its_place_and_the_likely_word(cli, write):
    path = write(
        "slips.yaml",
        """
        extends: default
        rules:
          - id: a
            when: {progres: stalled}
            supports: pause
            because: See ticket #42 for why.
          - id: b
            when: {evidence: strnog}
            supports: validate
        """,
    )
    ran = cli("check", path, "--json")
    assert ran.status == 1
    assert [(p["line"], p["column"], p["code"], p["help"][:24]) for p in ran.json["problems"]] == [
        (4, 12, "unknown-fact", "Did you mean 'progress'?"),
        (6, 25, "cut-text", "Put the whole text in qu"),
        (8, 22, "unknown-value", "Did you mean 'strong'?"),
    ]
    assert ran.json["problems"][0]["source"] == "    when: {progres: stalled}"
    shown = cli("check", path).out
    assert f"{path}:8:22: error: 'strnog' is not a known value of evidence [unknown-value]" in shown
    assert "2 errors and 1 warning" in shown


def test_a_missing_file_is_unusable_input(cli):
    ran = cli("check", "defualt")
    assert (ran.status, ran.out) == (2, "")
    assert "Did you mean the pack 'default'?" in ran.err


def test_warnings_fail_only_under_strict(cli, write):
    path = write("w.yaml", BASE + "  - {id: x, when: {phase: exploring}, forbids: push}")
    assert (cli("check", path).status, cli("check", path, "--strict").status) == (0, 1)


def test_a_pattern_that_is_vetoed_wherever_it_matches_names_both_rules_and_a_state():
    problem = check_text(BASE + "  - {id: calm, when: {evidence: [weak, mixed]}, forbids: push}").problems[1]
    assert problem.code == "always-vetoed"
    assert problem.message == "'go' presses push, but wherever it matches, 'calm' (line 10) forbids it"
    assert problem.example == {"phase": "exploring", "evidence": "weak"}


def test_a_warning_about_an_inherited_rule_is_put_where_its_reader_can_act():
    text = "extends: default\nrules:\n  - {id: mine, when: {progress: looping}, forbids: pause}"
    problems = check_text(text).problems
    assert {(problem.file, problem.line) for problem in problems} == {("rules", 3)}
    assert any("'loop-needs-a-pause' (default.yaml, line" in problem.message for problem in problems)


@pytest.mark.parametrize(
    "when",
    [
        "{phase: focusing, not: {phase: focusing}}",
        "{all: [{turn: {at_least: 5}}, {turn: {at_most: 4}}]}",
        "{progress: {is: stalled, for_turns: 2, was: steady}}",
        "{delivered: {behaviour: push, at_least: 4, within_turns: 3}}",
        "{last_behaviour: push, delivered: {behaviour: push, at_most: 0}}",
        "[{delivered: {behaviour: push, within_turns: 1}}, {delivered: {behaviour: stop, within_turns: 1}}]",
    ],
)
def test_rules_that_can_never_match(when):
    assert only(f"  - {{id: x, when: {when}, forbids: stop}}").code == "never-matches"


def test_a_narrower_rule_is_redundant_unless_it_weighs_more():
    rule = "  - {id: x, when: {phase: exploring, evidence: weak, tier: paid}, presses: push, weight: %s}"
    problem = only(rule % 2)
    assert (problem.code, problem.example["tier"]) == ("redundant", "paid")
    assert "'go' (line 8)" in problem.message
    assert not check_text(BASE + rule % 2.5).problems


def test_a_rule_for_a_behaviour_that_is_never_available_there():
    text = BASE.replace("{guidance: Stop.}", "{guidance: Stop., phases: concluding}")
    (problem,) = check_text(text + "  - {id: x, when: {phase: focusing}, supports: stop}").problems
    assert (problem.code, problem.example) == ("always-unavailable", {"phase": "focusing"})


def test_patterns_that_tie():
    problem = only("  - {id: x, when: {evidence: weak, tier: paid}, presses: stop, weight: 2}")
    assert problem.code == "tie"
    assert problem.example == {"phase": "exploring", "evidence": "weak", "tier": "paid"}


def test_a_veto_that_an_undetermined_fact_defeats():
    problem = only("  - {id: x, when: {evidence: mixed, not: {tier: paid}}, forbids: stop}")
    assert (problem.code, problem.example) == ("undetermined-defeats-veto", {"evidence": "mixed"})
    covered = "{evidence: mixed, any: [{not: {tier: paid}}, {tier: undetermined}]}"
    assert not check_text(BASE + f"  - {{id: x, when: {covered}, forbids: stop}}").problems


def test_a_vote_that_names_no_dimension():
    assert only("  - {id: x, when: {tier: paid}, supports: stop}").code == "no-dimension"


@pytest.mark.soak
def test_a_behaviour_that_needs_several_others_to_be_cooling_down_can_still_be_selected():
    text = """
    extends: default
    behaviours: {last_resort: {guidance: Give up.}}
    rules:
      - {id: x, when: {progress: looping, sufficiency: reopened}, presses: last_resort, weight: %s}
    """
    assert not check_text(text % 1.1).problems
    outranked = text % 1.1 + "  - {id: y, when: {sufficiency: reopened}, presses: clarify, weight: 1.15}"
    assert [problem.code for problem in check_text(outranked).problems] == ["never-selected"]


@pytest.mark.soak
def test_many_host_facts_make_shares_sampled_and_leave_warnings_exact(cli, write):
    flags = [f"flag{number}" for number in range(30)]
    every = ", ".join(f"{flag}: true" for flag in flags)
    path = write(
        "flags.yaml",
        f"""
        extends: default
        facts: {{{", ".join(f"{flag}: boolean" for flag in flags)}}}
        behaviours: {{rare: {{guidance: Rare.}}, never: {{guidance: Never.}}}}
        rules:
          - {{id: rare, when: {{{every}}}, presses: rare, weight: 21}}
          - {{id: never, when: {{{every}, phase: focusing}}, presses: never, weight: 20}}
        """,
    )
    report = cli("check", path, "--json").json
    assert report["sampled"]
    assert [problem["message"].split(":")[0] for problem in report["problems"]] == [
        "never can never be selected"
    ]
    assert "sampled" in cli("check", path).out
    change = explain_state(Facilitator(path), {"flag3": True}, "rare")["why_not"]["smallest_change"]
    assert change["facts"] == {flag: "true" for flag in flags if flag != "flag3"}


def mutated(rng, text):
    lines = text.splitlines()
    scraps = [
        "\t",
        ":",
        "- ",
        "[",
        "}",
        "&a ",
        "*a",
        "#",
        '"',
        "“",
        "!!set ",
        "? ",
        "1e999",
        "\0",
        "~",
        "not",
        "<<",
    ]
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(lines)), rng.choice(lines)
        cut = rng.randint(0, len(lines[at]))
        words = lines[at].split(" ")
        words[rng.randrange(len(words))] = rng.choice(other.split(" "))
        lines[at : at + 1] = rng.choice(
            [
                [],
                [lines[at], other],
                [" ".join(words)],
                [lines[at][:cut]],
                [lines[at][:cut] + rng.choice(scraps) + lines[at][cut:]],
                [" " * rng.randint(0, 6) + lines[at].lstrip()],
            ]
        )
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.soak
def test_mutated_files_load_or_are_refused_and_check_agrees(seed, write):
    rng = random.Random(seed)
    starter = (ROOT / "confidence/cli/commands/starters/rules.yaml").read_text()
    starter = "\n".join(line for line in starter.splitlines() if line.strip()[:1] not in "#")
    for text in [starter] * 8 + [BASE] * 60 + [bundled.packs()["default"].read_text()] * 4:
        path = write("mutated.yaml", mutated(rng, text).encode())
        errors = [p for p in check_text(path.read_text(), path).problems if p.severity == "error"]
        try:
            assert Facilitator(path).decide([{"answer": "It broke."}]).behaviour
            assert not errors
        except RuleError as error:
            assert list(error.problems) == errors
            assert all(problem.line and problem.column for problem in errors)
