"""Each recipe's rules pass `check` without a warning, and pass the cases that stand under them."""

import json
import re

import pytest
from support.manual import text
from support.paths import ROOT

from confidence import Facilitator

RECIPES = {
    section.partition("\n")[0]: re.findall(r"```yaml\n(.*?)```", section, re.DOTALL)
    for section in text("recipes.md").split("\n## ")[1:]
}


@pytest.mark.parametrize("title", RECIPES)
def test_a_recipe(title, cli, write):
    rules, cases = RECIPES[title]
    path = write("my-rules.yaml", rules)
    write("my-rules.cases.yaml", cases)
    assert cli("check", path, "--json").json["problems"] == []
    ran = cli("test", path)
    assert ran.status == 0, ran.out + ran.err


def test_the_cap_stops_a_run_at_its_thirtieth_step(write):
    conversation = Facilitator(write("r.yaml", RECIPES["Cap a run at 30 steps"][0])).start()
    actions = [conversation.step({"question": f"read({n})", "answer": f"page {n}"}).action for n in range(30)]
    assert actions == ["continue"] * 29 + ["stop"]


def test_a_spanish_chat_is_heard_turn_by_turn(write):
    if not (chats := ROOT.parent / "shared" / "inputs" / "support-chats.jsonl").is_file():
        pytest.skip("the shared inputs are not beside this checkout")
    lines = map(json.loads, chats.read_text(encoding="utf-8").splitlines())
    messages = next(chat["messages"] for chat in lines if chat["id"] == "spanish")
    decisions = Facilitator(write("r.yaml", RECIPES["Understand Spanish"][0])).start().feed(messages)
    assert [each.said for each in decisions] == [
        *([], ["no_change"], ["no_change", "said_before"], ["confused"]),
        *(["frustrated", "wants_human"], ["resolved", "closing"]),
    ]
    assert decisions[3].assessment.understanding.value == "confused"
    assert decisions[5].assessment.phase.value == "concluding"
