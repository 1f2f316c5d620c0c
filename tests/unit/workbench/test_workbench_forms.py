"""Editing a rule file through forms changes what was asked, and nothing else."""

import random
import re
from pathlib import Path

import pytest
import yaml
from support import generators

from confidence import InputError, RuleError
from confidence.rulebase.export import rule_data
from confidence.rulebase.loading.loader import load_text
from confidence.support import bundled
from confidence.workbench import forms

PATH = Path("rules.yaml")
NEW = forms.RuleForm(
    id="new",
    when=[[{"fact": "progress", "values": ["stalled"], "for_turns": 2}], [{"fact": "turn", "at_least": 3}]],
    presses=["summarise"],
    because='Say: "no" # twice, ünd\nagain',
)
MINE = """\
# The desk's rules
extends: default  # keep up with the pack

rules:
    # First
    - id: mine   # agreed in March
      when:
          # both of these
          phase: focusing  # not earlier
          evidence: weak
      supports: [clarify]  # gently
      because: >-
          It is # not a comment,
          and thin.

    # Second
    - {id: other, when: {phase: deepening}, forbids: [connect]}
# The end
"""
LAYOUTS = [
    "extends: default",
    "extends: default\nrules:",
    "extends: default\nrules: []  # none yet\n",
    "---\nRules:\n- id: a\n  when: always\n  forbids: connect\nextends: default\n...\n",
    "extends: default\nrules:\n  id: a\n  when: always\n  forbids: connect\ndisable: rapid-gains\n",
    '{"extends": "default", "rules": [{"id": "a", "when": "always", "forbids": "connect"}]}',
    '{"extends": "default"}',
    "  extends: default\n  disable:\n    - rapid-gains  # too eager\n",
    "extends: default\nrules:\n\xa0 - id: 😀é\n\xa0   when: always\n\xa0   forbids: connect\n",
    MINE,
]


def comments(text):
    return re.findall(r"# [^\n]*", text)


def form(text, id, /, **changes):
    listed = next(
        rule for rule in forms.table(text, load_text(text, PATH), PATH)["rules"] if rule["id"] == id
    )
    return forms.RuleForm(**{key: listed[key] for key in forms.RuleForm.model_fields} | changes)


@pytest.mark.parametrize("text", LAYOUTS)
def test_adding_changing_disabling_and_removing_work_in_any_layout(text):
    added = forms.put(text, PATH, NEW, None)
    assert form(added, "new") == NEW
    heavier = forms.put(added, PATH, form(added, "new", weight=2.5, because=""), "new")
    assert form(heavier, "new") == NEW.model_copy(update={"weight": 2.5, "because": ""})
    off = forms.switch(heavier, PATH, "long-stall", on=False)
    assert "long-stall" not in load_text(off).by_id
    back = forms.remove(forms.switch(off, PATH, "long-stall", on=True), PATH, "new")
    assert load_text(back).rules == load_text(text).rules
    assert comments(back) == comments(text)


def test_a_change_touches_only_its_own_key():
    assert forms.put(MINE, PATH, form(MINE, "mine"), "mine") == MINE
    changed = forms.put(MINE, PATH, form(MINE, "mine", supports=["validate"]), "mine")
    assert changed == MINE.replace("[clarify]", "[validate]")
    reweighted = forms.put(MINE, PATH, form(MINE, "mine", weight=2), "mine")
    assert reweighted == MINE.replace("and thin.\n", "and thin.\n      weight: 2\n")


def test_comments_inside_what_is_replaced_or_removed_are_kept():
    changed = forms.put(MINE, PATH, form(MINE, "mine", when=NEW.when), "mine")
    assert comments(changed) == comments(MINE)
    assert comments(forms.remove(MINE, PATH, "mine")) == [
        each for each in comments(MINE) if "not a" not in each
    ]


def test_an_inherited_rule_is_changed_by_writing_it_out():
    text = forms.put(MINE, PATH, form(MINE, "winding-up-with-doubts", weight=1), "winding-up-with-doubts")
    assert text.startswith(MINE.removesuffix("# The end\n"))
    assert load_text(text).by_id["winding-up-with-doubts"].weight == 1


@pytest.mark.parametrize("pack", bundled.packs())
def test_every_bundled_rule_fits_a_form(pack):
    text = f"extends: {pack}"
    rules = load_text(text)
    for listed in forms.table(text, rules, PATH)["rules"]:
        filled = forms.RuleForm(**{key: listed[key] for key in forms.RuleForm.model_fields})
        assert forms._rule(filled, None, rules) == rules.by_id[listed["id"]]


@pytest.mark.parametrize("seed", range(20))
def test_any_rule_can_be_made_into_any_other(seed):
    rng = random.Random(seed)
    style = {"default_flow_style": rng.choice([None, False, True]), "indent": rng.choice([2, 4]), "width": 60}
    text = yaml.safe_dump(generators.rule_file(rng, 4), sort_keys=False, **style)
    first, second = rng.sample(["r0", "r1", "r2", "r3"], 2)
    wanted = form(text, second, id="renamed")
    before, after = load_text(text).by_id, load_text(forms.put(text, PATH, wanted, first)).by_id
    expected = rule_data(before[second], canonical=True) | {"id": "renamed"}
    if wanted.when is None:
        expected["when"] = rule_data(before[first], canonical=True)["when"]
    assert rule_data(after["renamed"], canonical=True) == expected
    assert list(after) == ["renamed" if id == first else id for id in before]


def test_what_cannot_be_done_is_refused_in_words():
    with pytest.raises(InputError, match="another rule is called 'Other'"):
        forms.put(MINE, PATH, NEW.model_copy(update={"id": "Other"}), None)
    with pytest.raises(RuleError, match="on progress alone"):
        forms.put(MINE, PATH, NEW.model_copy(update={"when": NEW.when[:1]}), None)
    shared = """
    extends: default
    rules:
      - {id: a, when: &early {phase: orienting}, forbids: connect}
      - {id: b, when: *early, forbids: validate}
    """
    with pytest.raises(InputError, match="Edit the YAML"):
        forms.put(shared, PATH, form(shared, "a", when=NEW.when), "a")
    assert "*early" not in forms.put(shared, PATH, form(shared, "b", when=NEW.when), "b")
