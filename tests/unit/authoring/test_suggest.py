"""Suggested edits mend a case, break no other, and are ranked."""

import json
import random

import pytest
from support import generators

from confidence import Facilitator
from confidence.authoring.editing import RuleFile
from confidence.authoring.suggestions.search import Suggester
from confidence.authoring.testing import loader, runner
from confidence.authoring.turn_diff import changed_turns
from confidence.messages.transcript import parse_transcript
from confidence.readers.registry import SharedReaders

RULES = """\
# Ours
behaviours:
  listen: {guidance: Listen., stable: true}
  pause: {guidance: Pause.}
  sum_up: {guidance: Sum up., cooldown: 3}
  probe: {guidance: Probe., phases: [deepening]}
rules:
  - id: loop
    when: {progress: looping, evidence: [weak, mixed]}  # not on strong evidence
    presses: pause
    weight: 5  # agreed in March
  - {id: thin, when: {evidence: weak, phase: focusing}, presses: sum_up, weight: 3}
  - {id: too-early, when: {phase: orienting}, forbids: [pause, sum_up]}
"""
BOTH = {"progress": "looping", "evidence": "weak", "phase": "focusing"}


@pytest.fixture
def files(write):
    def files(*cases, rules=RULES):
        named = [{"name": f"case {n}", **case} for n, case in enumerate(cases, 1)]
        write("r.cases.yaml", json.dumps({"cases": named}))
        return write("r.yaml", rules)

    return files


def case(state, expect):
    return {"state": state, "expect": expect}


def test_existing_rules_come_first_and_memorising_last_and_apply_keeps_comments(cli, files):
    rules = files(case(BOTH, "sum_up"))
    offered = cli("suggest", rules, "--json").json["failing"][0]["suggestions"]
    assert offered[0]["kind"] == "weight"
    ranks = [(each["memorises"], each["kind"] in ("rule", "veto"), each["conditions"]) for each in offered]
    assert ranks == sorted(ranks) and ranks[-1][1]
    number = next(
        each["number"] for each in offered if each["words"] == "Lower the weight of 'loop' from 5 to 2.9."
    )
    assert rules.read_text() == RULES
    assert cli("suggest", rules, "--apply", number).status == 0
    assert rules.read_text() == RULES.replace("weight: 5", "weight: 2.9")
    assert cli("test", rules).status == 0
    assert "Nothing to mend" in cli("suggest", rules).out
    assert "no suggestion 1" in cli("suggest", rules, "--apply", 1).err


@pytest.mark.parametrize(
    ("state", "expect", "words"),
    [
        ({"progress": "looping", "evidence": "strong"}, "pause", 'to "evidence is mixed, strong or weak"'),
        (BOTH | {"phase": "orienting"}, "pause", "no longer forbid pause"),
        (BOTH | {"progress": "steady", "last_behaviour": "sum_up"}, "sum_up", "Shorten the cooldown"),
        (BOTH, "probe", "available when the phase is focusing too"),
        (BOTH, {"inappropriate": "pause"}, "Add a veto"),
        (BOTH, {"not": "pause"}, "weight"),
        ({"said": "frustrated", "phase": "exploring"}, "pause", "frustrated is heard"),
        (BOTH, {"companion": "listen", "behaviour": "sum_up"}, "the companion listen"),
    ],
)
def test_each_kind_of_edit(cli, files, state, expect, words):
    rules = files(case(state, expect))
    offered = cli("suggest", rules, "--json").json["failing"][0]["suggestions"]
    cli("suggest", rules, "--apply", next(each["number"] for each in offered if words in each["words"]))
    assert cli("test", rules).status == 0


def test_a_rule_that_only_memorises_is_called_that(cli, files):
    state = {"progress": "steady", "evidence": "strong"}
    others = [case({fact: value}, "listen") for fact, value in state.items()]
    rules = files(case(state, "sum_up"), *others)
    (only,) = cli("suggest", rules, "--json").json["failing"][0]["suggestions"]
    assert only["memorises"] and "merely memorises" in cli("suggest", rules).out


def test_where_there_is_none_it_says_what_stands_in_the_way(cli, files):
    ran = cli(
        "suggest",
        files(case(BOTH, "pause"), case(BOTH, "sum_up"), case(BOTH, {"phase": "deepening"})),
        "--json",
    )
    conflicting, assessed = ran.json["failing"]
    assert (ran.status, conflicting["suggestions"], conflicting["conflicts"]) == (1, [], ["case 1"])
    assert "No rule can change what phase is assessed to be" in assessed["why_none"]


def test_a_packs_own_case_gives_way_only_when_it_must(cli, files):
    rules = files(
        case({"phase": "orienting", "progress": "stalled"}, "acknowledge"), rules="extends: default"
    )
    assert "goes against the pack's own 'A stall at the start'" in " ".join(cli("suggest", rules).out.split())
    assert "never written" in cli("suggest", "default", "--apply", 1).err


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.soak
def test_the_turns_that_are_said_to_change_are_those_that_diff_finds(tmp_path, facilitator, seed):
    rng, path = random.Random(seed), tmp_path / "r.yaml"
    chats = [generators.messages(rng, 16) for _ in range(5)]
    wanted = rng.choice(
        [name for name in ("clarify", "pause") if name != facilitator.decide(chats[0]).behaviour]
    )
    cases = [{"conversation": chats[0], "expect": wanted}]
    cases += [{"conversation": each, "expect": facilitator.decide(each).behaviour} for each in chats[1:3]]
    text, file = json.dumps({"cases": cases}), RuleFile("extends: default\n", path)
    real, reader = list(map(parse_transcript, chats)), SharedReaders().chosen
    outcome = Suggester(file, loader.load(path, file.rules, text).cases, [], real, reader).mend(0)
    assert outcome.suggestions
    for each in outcome.suggestions:
        assert not any(result.failures for result in runner.run(loader.load(path, each.file.rules, text)))
        new = Facilitator(each.file.rules)
        assert each.changes == [change for chat in real for change in changed_turns(facilitator, new, chat)]


def test_an_example_for_a_cue(cli, files):
    cue = "cues:\n  leaving:\n    examples:\n      - I want to end my subscription  # the commonest\n"
    rule = "  - {id: leaving, when: {said: leaving}, presses: pause}\n"
    others = RULES.replace("[pause, sum_up]", "[sum_up]")
    said = [{"role": "user", "content": "Take me off your books for good"}]
    rules = files({"conversation": said, "expect": "pause"}, rules=cue + others + rule)
    assert (
        cli("suggest", rules, "--apply", 1, "--json").json["failing"][0]["suggestions"][0]["kind"]
        == "example"
    )
    assert rules.read_text() == f"{cue}      - Take me off your books for good\n{others}{rule}"
    assert cli("test", rules).status == 0


def test_an_example_that_may_be_untrue_is_put_as_a_question_and_ranked_by_its_side_effects(cli, files, write):
    def chat(*replies):
        return [{"answer": each} for each in replies]

    asked = "Which delivery options are there?"
    person = (
        RULES.replace("[pause, sum_up]", "sum_up") + "  - {id: a, when: {said: wants_human}, presses: pause}"
    )
    rules = files({"conversation": chat("I am lost.", asked), "expect": "pause"}, rules=person)
    real = write("real.jsonl", "\n".join(json.dumps({"id": n, "turns": chat(asked)}) for n in range(3)))
    offered = cli("suggest", rules, "--conversations", real, "--json").json["failing"][0]["suggestions"]
    example = next(each for each in offered if each["kind"] == "example")
    assert example["words"] == f'If "{asked}" is an example of wants_human, teach the cue that.'
    assert (example["changed"], offered[0]["kind"], offered[0]["changed"]) == (3, "rule", 0)


def test_a_reason_that_an_edit_may_make_untrue_is_pointed_out(cli, files):
    reasoned = RULES.replace("presses: pause", "presses: pause\n    because: The evidence is thin.")
    rules = files(case({"progress": "looping", "evidence": "strong"}, "pause"), rules=reasoned)
    assert 'still true: "The evidence is thin."' in cli("suggest", rules).out


REFUNDS = """\
extends: support
facts: {order value: number}
cues: {refund: {phrases: [refund]}}
behaviours: {approve: {guidance: Fetch a manager.}}
rules: [{id: refunds, when: {said: refund%s}, presses: approve}]
"""


def refund(value, expect):
    return case({"said": "refund", "order value": value}, expect)


@pytest.mark.parametrize(
    ("bound", "wrong", "words"),
    [
        ("", 20.5, 'add the condition "order value is at least 150"'),
        ("", 900, 'add the condition "order value is at most 400"'),
        (", order value: {at_least: 10}", 20.5, 'to "order value is at least 150"'),
    ],
)
@pytest.mark.soak
def test_a_rule_is_bounded_by_the_number_that_tells_its_cases_apart(cli, files, bound, wrong, words):
    rules = files(
        refund(150, "approve"), refund(400, "approve"), refund(wrong, "answer"), rules=REFUNDS % bound
    )
    offered = cli("suggest", rules, "--json").json["failing"][0]["suggestions"]
    [number] = [each["number"] for each in offered if words in each["words"]]
    cli("suggest", rules, "--apply", number)
    assert cli("test", rules).status == 0


@pytest.mark.parametrize(("other", "words"), [(20, "at least 150"), (900, "at most 150")])
def test_a_new_rule_may_turn_on_an_authors_number_however_much_else_is_known(cli, files, other, words):
    known = {"phase": "exploring", "progress": "steady", "evidence": "weak", "understanding": "static"}
    known |= {"uncertainty": "stable", "conversation": "healthy", "sufficiency": "insufficient"}
    known |= {"open_unknowns": 1, "last_behaviour": "answer", "said": "asks"}
    cases = case(known | {"order value": 150}, "approve"), case(known | {"order value": other}, "answer")
    offered = cli("suggest", files(*cases, rules=REFUNDS % ""), "--json").json["failing"][0]["suggestions"]
    [alone] = [each for each in offered if f"when order value is {words}, with" in each["words"]]
    assert alone["share_of_states"] > 0


def test_an_edit_that_turns_on_a_cue_is_not_said_to_change_nothing(cli, files):
    rules = files(case({"said": "unsure"}, "approve"), rules=REFUNDS % "")
    offered = cli("suggest", rules, "--json").json["failing"][0]["suggestions"]
    [alone] = [each for each in offered if "when unsure is heard, with" in each["words"]]
    assert alone["share_of_states"] > 0
