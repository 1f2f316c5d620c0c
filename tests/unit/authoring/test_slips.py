"""What someone who does not program is likely to do with a rule file, and what they are told."""

import re

import pytest

from confidence.rulebase.export import revision
from confidence.rulebase.loading.loader import attempt, load
from confidence.support import bundled

RULE = "extends: default\nrules:\n  - id: a\n"
PAID = "extends: default\nfacts: {tier: [free, paid]}\nrules: [{id: a, when: {tier: paid}, presses: connect}]"
TALK = "Sam: What is wrong?\nMaria: The pay is bad.\nSam: And?\nMaria: The hours are long.\n"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("extends: default\nbehaviours:\n  pause:\n    say: {about} is hard.\n", 4, "whole text in quotes"),
        (RULE + "    when:\n      turn: > 3\n", 5, "at_least"),
        (RULE + "    when: {turn: <3}\n    presses: pause\n", 4, "at_most"),
        ("extends: default\nrules:\n  – id: a\n    when: always\n", 3, "plain hyphen"),
        ("extends: default\nrules:\n  • id: a\n    when: always\n", 3, "plain hyphen"),
        (RULE + "    when: always\n    then: pause\n", 5, "`presses`, `supports` or `forbids`"),
        (RULE + "    when:\n      turn: 3\n      presses: pause\n", 6, "line it up with `when`"),
        (RULE + "    when: {progress: stalled, looping}\n    supports: pause\n", 4, "square brackets"),
        ("extends: default\nbehaviours:\n  sumarise: {guidance: Sum up.}\n", 3, "Did you mean 'summarise'?"),
        (
            "extends: default\nbehaviours:\n  pause:\n    say: Shall we stop, {name}?\n",
            4,
            "{name} is not filled",
        ),
        ("extends: default\nbehaviours:\n  pause:\n    say: Leave {about} there.\n", 4, "Add `about:`"),
    ],
)
def test_a_slip_gets_one_message_that_names_its_cause(cli, write, text, line, words):
    [problem] = cli("check", write("r.yaml", text), "--json").json["problems"]
    assert problem["line"] == line
    assert words in f"{problem['message']} {problem['help']}"


@pytest.mark.parametrize(
    ("data", "kind"), [(b"PK\x03\x04\x14\x00", "a Word file"), (rb"{\rtf1 a: 1}", "rich text")]
)
def test_a_word_processors_file_is_named_as_one(cli, write, data, kind):
    ran = cli("check", write("r.yaml", data))
    assert (ran.status, kind in ran.err) == (2, True)


def test_a_forgotten_extends_is_named(cli, write):
    ran = cli("check", write("r.yaml", "rules: [{id: a, when: {progress: stalled}, supports: summarise}]"))
    assert "Add `extends: default`" in ran.out


@pytest.mark.parametrize("pack", bundled.packs())
@pytest.mark.soak
def test_the_starter_works_on_every_pack_whether_it_is_asked_for_or_typed_in(cli, tmp_path, pack):
    asked, edited = tmp_path / "asked.yaml", tmp_path / "edited.yaml"
    assert f"confidence diff {pack} " in cli("init", asked, "--extends", pack).out
    cli("init", edited)
    edited.write_text(edited.read_text().replace("extends: default", f"extends: {pack}"))
    checked = cli("check", asked, "--json").json
    assert (checked["problems"], checked["rules_revision"]) == ([], revision(load(edited)))
    assert cli("test", asked, edited).status == 0


@pytest.mark.parametrize("pack", ["default", "support"])
def test_the_starter_can_be_uncommented_as_it_says(cli, tmp_path, monkeypatch, pack):
    monkeypatch.chdir(tmp_path)
    cli("init", "--extends", pack)
    rules = tmp_path / "my-rules.yaml"
    kept, mark, examples = rules.read_text().partition("remove the # from:")
    rules.write_text(kept + mark + re.sub("(?m)^#", "", examples))
    assert "(removed)" in cli("diff", pack, rules).out


def test_a_copied_rule_file_is_the_one_that_is_tested(cli, write):
    rules = write("copy.yaml", "extends: default\ndisable: [loop-needs-a-pause]")
    cases = write("copy.cases.yaml", "rules: default\ncases: [{state: {progress: looping}, expect: pause}]")
    assert (cli("test", rules).status, cli("test", cases).status) == (1, 0)


@pytest.mark.soak
def test_a_fact_can_be_tried_on_a_plain_transcript(cli, write):
    rules, talk = write("r.yaml", PAID), write("talk.txt", TALK)
    arms = write("e.yaml", "name: e\narms: {a: {weight: 0.5}, b: {weight: 0.5, rules: r.yaml}}")
    given = ("--facilitator", "Sam", "--fact", "Tier=Paid", "--json")
    assert cli("run", talk, "--rules", rules, *given).lines[0]["behaviour"] == "connect"
    assert (
        cli("diff", "default", rules, "--conversations", talk, *given).json["conversations"]["changed"] == 1
    )
    assert "connect" in cli("experiment", "compare", arms, talk, *given).out
    explain = ("explain", "--rules", rules, "--conversation", talk, "--turn", 1, "--json")
    assert cli(*explain, "tier=paid").json["behaviour"] == "connect"
    assert cli(*explain, "progress=stalled").status == 2


def test_a_case_can_name_the_facilitator_and_give_facts(cli, write):
    rules = write("r.yaml", PAID)
    write("talk.txt", TALK)
    write(
        "r.cases.yaml",
        """
        cases:
          - {conversation: talk.txt, facilitator: Sam, facts: {tier: paid}, expect: {turn: 1, matched: a}}
          - {conversation: talk.txt, facilitator: Sam, expect: {not: {matched: a}}}
          - {conversation: talk.txt, expect: {turn: 4, not: {matched: a}}}
        """,
    )
    ran = cli("test", rules)
    assert ran.status == 0
    assert re.fullmatch(r"note: \S+:4: .* with `facilitator: NAME`\.\n", ran.err)
    write("r.cases.yaml", "cases: [{conversation: talk.txt, facts: {tier: payd}, expect: pause}]")
    assert "Did you mean 'paid'?" in cli("test", rules).err


def test_a_control_that_is_not_first_is_pointed_out(cli, write):
    file = write("e.yaml", "name: e\narms: {new: {weight: 0.5, rules: tutor}, Control: {weight: 0.5}}")
    assert [each["code"] for each in cli("check", file, "--json").json["problems"]] == ["control-not-first"]


NEAT = """\
extends: default
cues:
  leaving:
    phrases:
      - cancel my
      - close my
      - end my
rules:
  # A comment
  - id: a
    when:
      progress: stalled
      evidence: strong
      turn: {at_least: 3}
    presses: summarise
    because: They have it.

  - id: b
    when:
      said: leaving
      phase: exploring
    presses: pause
  - id: c
    when: always
    forbids: connect
""".splitlines()


@pytest.mark.parametrize("shift", [-1, 1])
@pytest.mark.parametrize("line", [4, 5, 6, 7, *range(10, 17), *range(18, 26)])
def test_an_indent_that_is_one_space_off_is_marked_on_its_own_line(line, shift):
    lines = NEAT.copy()
    lines[line - 1] = " " + lines[line - 1] if shift > 0 else lines[line - 1][1:]
    rules, report = attempt(None, "\n".join(lines), "r.yaml", [])
    if line == 4:  # it is the only key at its level, so YAML has no quarrel with it
        assert rules.cues["leaving"].phrases == ("cancel my", "close my", "end my")
        return
    problem = report.sorted()[0]
    assert "indent" in problem.message
    assert "quotes" not in problem.help
    assert problem.line == line or (line, shift, problem.line) == (5, -1, 6)  # there, either may be the slip


def problems_in(text):
    return attempt(None, f"extends: support\n{text}", "r.yaml", [])[1].sorted()


@pytest.mark.parametrize(
    ("written", "fix"),
    [
        ("phrases: solicitor, small claims", "phrases: [solicitor, small claims]"),
        ('phrases: "solicitor, lawyer"', "phrases: [solicitor, lawyer]"),
        ("phrases: solicitor; lawyer | court / judge", "phrases: [solicitor, lawyer, court, …]"),
        ("phrases:\n      - solicitor, lawyer, court", "phrases: [solicitor, lawyer, court]"),
        ("phrases:\n      solicitor\n      small claims", "phrases: [solicitor, small claims]"),
        ("phrases:\n      -solicitor\n      -lawyer", "phrases: [solicitor, lawyer]"),
        ("phrases: |\n      solicitor\n      lawyer", "phrases: [solicitor, lawyer]"),
        (
            "examples: I will sue, See you in court, I quit",
            "examples: [I will sue, See you in court, I quit]",
        ),
        ("not_examples:\n      I am Sue\n      Tennis court", "not_examples: [I am Sue, Tennis court]"),
    ],
)
def test_a_list_without_brackets_is_warned_of_with_the_list_to_write(written, fix):
    [problem] = problems_in(f"cues:\n  legal:\n    {written}\n")
    assert (problem.code, problem.severity, f"`{fix}`" in problem.help) == ("run-together", "warning", True)
    assert problems_in(f"cues:\n  legal:\n    {fix}\n") == []


@pytest.mark.parametrize("written", ["tools: bash, search", "tools:\n  bash:\n    ignore_arguments: a, b"])
def test_so_is_a_list_of_tools_or_arguments(written):
    assert [problem.code for problem in problems_in(written)] == ["run-together"]


@pytest.mark.parametrize(
    "written",
    [
        "phrases: small claims",
        "phrases: over 1,000,000",
        "phrases:\n      - no, thanks",
        'phrases: ["f***", "sh*t", "*", and/or]',
        "not_examples: No, I will not sue",
        "examples:\n      - Well, yes, I will sue, today",
    ],
)
def test_a_comma_or_a_star_that_belongs_is_left_alone(written):
    assert problems_in(f"cues:\n  legal:\n    {written}\n") == []


@pytest.mark.parametrize("phrase", ["refund*", "cancel * order", "cancel.*order"])
def test_a_wildcard_is_warned_of(phrase):
    assert [problem.code for problem in problems_in(f"cues: {{a: {{phrases: [{phrase}]}}}}")] == ["wildcard"]


@pytest.mark.parametrize(
    ("condition", "help"),
    [
        ("spent: over 100", "Write {at_least: 100}, which counts 100 itself too."),
        ("spent: More than £1,000.50", "{at_least: 1000.50}"),
        ("spent: > 100", "{at_least: "),
        ('spent: ">= 100"', "Write {at_least: 100}."),
        ("spent: 100+", "Write {at_least: 100}."),
        ("spent: no more than 20", "Write {at_most: 20}."),
        ("spent: 100-200", "Write {at_least: 100, at_most: 200}."),
        ("spent: between 5 and 9", "Write {at_least: 5, at_most: 9}."),
        ("spent: {at_least: £100}", "with no unit"),
        ("spent: {at_least: 1,000}", "Leave out the comma"),
        ("spent: {over: 100}", "Write `at_least`"),
        ("spent: {was: {max: 100}}", "Write `at_most`"),
        ("spent: 100", "For 100 or more, write {at_least: 100}."),
        ("turn: over 3", "Write {at_least: 4}."),
        ("turn: <3", "Write {at_most: 2}."),
        ("idle_minutes: 10 minutes or more", "Write {at_least: 10}."),
        ("said: {cue: frustrated, times: 2}", "`at_least`"),
        ("said: {cue: frustrated, within: 2}", "`within_turns`"),
    ],
)
def test_a_comparison_in_other_words_is_shown_as_it_must_be_written(condition, help):
    rule = f"rules:\n  - id: a\n    presses: close\n    when:\n      {condition}\n"
    [problem] = problems_in(f"facts: {{spent: number}}\n{rule}")
    assert help in problem.help


@pytest.mark.parametrize("condition", ["spent: 0", "spent: {is: 9.5}", "spent: undetermined", "turn: 3"])
def test_an_exact_number_that_is_plainly_meant_is_left_alone(condition):
    rule = f"rules: [{{id: a, presses: close, when: {{{condition}}}}}]"
    assert problems_in(f"facts: {{spent: number}}\n{rule}") == []


@pytest.mark.parametrize(
    ("line", "help"),
    [
        ("when: {tier: not free}", "`not: {tier: free}`"),
        ("when: {tier: free or paid}", "`tier: [free, paid]`"),
        ("when: {said: asks and wants human}", "`all: [{said: asks}, {said: wants_human}]`"),
        ("when: {said: not frustrated}", "`not: {said: frustrated}`"),
        ("when: {tier: free, or: {said: asks}}", "`any: "),
        ("when: {message contains: chargeback}", "under `cues:`"),
        ("when: {country: France}", "Declare it under `facts:`"),
        ("when: {teir: free}", "Did you mean 'tier'?"),
        ("when: always\n    unless: {tier: free}", "`not: "),
        ("when: always\n    priority: high", "`weight`"),
        ("when: always\n    say: Goodbye", "under `behaviours:`"),
    ],
)
def test_a_rule_in_everyday_words_is_shown_as_it_must_be_written(line, help):
    [problem] = problems_in(
        f"facts: {{tier: [free, paid]}}\nrules:\n  - id: a\n    forbids: close\n    {line}"
    )
    assert help in problem.help


def test_a_pattern_on_a_cue_is_not_left_to_lose_for_want_of_a_weight():
    [problem] = problems_in("rules: [{id: a, when: {said: unsure}, presses: hand_over}]")
    assert (problem.code, "more than 8 to win" in problem.help) == ("no-weight", True)
    assert problems_in("rules: [{id: a, when: {said: unsure}, presses: hand_over, weight: 1}]") == []
    assert problems_in("rules: [{id: a, when: {said: unsure}, forbids: close}]") == []


def test_a_rule_that_takes_an_inherited_ones_id_is_pointed_out(cli, write):
    rules = (
        "extends: support\nrules: [{id: %s, when: {said: unsure}, presses: recognise_frustration, weight: 2}]"
    )
    ran = cli("check", write("r.yaml", rules % "annoyed"), "--strict")
    assert (ran.status, "the inherited rule with the same id: annoyed." in ran.out) == (0, True)
    assert "inherited" not in cli("check", write("r.yaml", rules % "mine")).out
