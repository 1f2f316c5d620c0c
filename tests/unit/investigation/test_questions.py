"""A chat goes by what a pack's behaviours are for, and never by their names."""

import io
import re

import pytest
import yaml
from support.paths import ROOT

from confidence import Facilitator
from confidence.investigation import questions
from confidence.rulebase.export import to_yaml
from confidence.rulebase.loading.loader import load, load_text


def renamed(rules):
    """The same pack with `x_` before each behaviour's name. Its prose is left alone."""
    text = to_yaml(rules)
    names = "|".join(rules.behaviours)
    text = re.sub(rf"(?m)^  ({names}):", r"  x_\1:", text)
    lists = r"\b(?:supports|presses|forbids|companion|behaviour|last_behaviour): (?:\[[^]]*\]|\w+)"
    return re.sub(lists, lambda found: re.sub(rf"\b({names})\b", r"x_\1", found[0]), text)


@pytest.mark.parametrize("pack", ["default", "tutor"])
def test_what_each_behaviour_is_for(pack):
    rules = load_text(renamed(load(pack)))

    def those(test):
        return {name for name, each in rules.behaviours.items() if test(rules, each)}

    assert those(questions._closes) == {"x_conclude", "x_avoid_premature_closure"}
    assert those(questions._gives_room) == {"x_pause"}
    assert those(lambda rules, each: questions.takes_stock(rules, each.name)) == {"x_summarise", "x_conclude"}


def test_a_pack_closes_in_its_own_words():
    facilitator = Facilitator("agent")
    rules = facilitator.in_force().rules
    example = yaml.safe_load((ROOT / "examples/checkout.yaml").read_bytes())
    conversation = facilitator.start(goal=example["goal"])
    *_, decision = [conversation.step(turn) for turn in example["turns"]]
    assert decision.behaviour == "stop_and_report"
    question = questions.compose(decision, rules.behaviours[decision.behaviour], None, "Roll back", rules)
    assert question.text.startswith(f"{decision.say} The next check: ")


def test_renaming_the_behaviours_leaves_a_chat_as_it_was(cli, write, monkeypatch, tmp_path):
    lines = "Checkout fails. Why does it fail?\n" + "It just fails, as I said.\n" * 6

    def chat(rules, file):
        monkeypatch.setattr("sys.stdin", io.StringIO(lines))
        return cli("chat", tmp_path / file, "--rules", rules).out

    said = chat("default", "a.json")
    assert "What would help most right now?\n" in said
    assert chat(write("other.yaml", renamed(load("default"))), "b.json") == said
