"""Editing a rule file through forms changes what was asked, and nothing else."""

import random
import re
import textwrap
from pathlib import Path

import pytest
import yaml
from support import generators

from confidence import InputError
from confidence.authoring.editing import RuleFile
from confidence.rulebase.export import rule_data
from confidence.rulebase.loading.loader import load_text
from confidence.support import bundled
from confidence.workbench import declaration_forms, forms
from confidence.workbench.draft import Conflict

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


def with_condition(phase):
    when = textwrap.indent(f"evidence: weak  # thin\n{phase}", " " * 6)
    return f"extends: default\nrules:\n  - id: a\n    when:\n{when}\n    forbids: connect\n"


def form(text, id, /, **changes):
    return forms.RuleForm(**forms.form_of(load_text(text, PATH).by_id[id]).model_dump() | changes)


def put(text, wanted, replacing):
    before = replacing and form(text, replacing).model_dump()
    return forms.put(RuleFile(text, PATH), before, wanted.model_dump()).text


def switch(text, id, *, on):
    return RuleFile(text, PATH).switch_rule(id, on=on).text


def remove(text, id):
    return RuleFile(text, PATH).remove_rule(id).text


@pytest.mark.parametrize("text", LAYOUTS)
@pytest.mark.soak
def test_adding_changing_disabling_and_removing_work_in_any_layout(text):
    added = put(text, NEW, None)
    assert form(added, "new") == NEW
    heavier = put(added, form(added, "new", weight=2.5, because=""), "new")
    assert form(heavier, "new") == NEW.model_copy(update={"weight": 2.5, "because": ""})
    off = switch(heavier, "long-stall", on=False)
    assert "long-stall" not in load_text(off).by_id
    back = remove(switch(off, "long-stall", on=True), "new")
    assert load_text(back).rules == load_text(text).rules
    assert comments(back) == comments(text)


def test_a_change_touches_only_its_own_key():
    assert put(MINE, form(MINE, "mine"), "mine") == MINE
    changed = put(MINE, form(MINE, "mine", supports=["validate"]), "mine")
    assert changed == MINE.replace("[clarify]", "[validate]")
    reweighted = put(MINE, form(MINE, "mine", weight=2), "mine")
    assert reweighted == MINE.replace("and thin.\n", "and thin.\n      weight: 2\n")


def test_a_changed_condition_leaves_the_others_and_a_removed_one_takes_its_comment():
    when = [[{"fact": "phase", "values": ["focusing", "exploring"]}], [{"fact": "turn", "at_least": 3}]]
    changed = put(MINE, form(MINE, "mine", when=when), "mine")
    assert changed == MINE.replace("focusing ", "[focusing, exploring] ").replace(
        "evidence: weak", "turn: {at_least: 3}"
    )
    assert comments(remove(MINE, "mine")) == [*comments(MINE)[:3], "# Second", "# The end"]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("phase: [focusing, exploring]  # both", "phase: [focusing, exploring, deepening]  # both"),
        ("phase: {is: [Focusing, exploring]}", "phase: {is: [Focusing, exploring, deepening]}"),
        (
            "phase:\n  - focusing  # a\n  - exploring  # b",
            "phase:\n  - focusing  # a\n  - exploring  # b\n  - deepening",
        ),
        (
            "phase: [\n  focusing,  # a\n  exploring  # b\n  ]",
            "phase: [\n  focusing,  # a\n  exploring,  # b\n  deepening\n  ]",
        ),
        (
            "all:\n  - phase: [focusing, exploring]  # a",
            "all:\n  - phase: [focusing, exploring, deepening]  # a",
        ),
    ],
)
def test_adding_a_value_changes_nothing_else(written, expected):
    wanted = form(with_condition(written), "a")
    wanted.when[1][0].values.append("deepening")
    assert put(with_condition(written), wanted, "a") == with_condition(expected)


@pytest.mark.parametrize(
    ("written", "change", "expected"),
    [
        ("phase: focusing  # a", {"values": ["deepening", "focusing"]}, "phase: [focusing, deepening]  # a"),
        ("phase: focusing  # a", {"for_turns": 2}, "phase: {is: focusing, for_turns: 2}  # a"),
        (
            "phase: [focusing, exploring]  # a",
            {"for_turns": 2},
            "phase: {is: [focusing, exploring], for_turns: 2}  # a",
        ),
        *[
            (
                f"phase:  # a\n{indent}- focusing  # b\n{indent}# c\n{indent}- exploring  # d",
                {"for_turns": 2},
                "phase:  # a\n  is:\n    - focusing  # b\n    # c\n    - exploring  # d\n  for_turns: 2",
            )
            for indent in ("", "  ")
        ],
    ],
)
def test_a_condition_that_changes_shape_keeps_its_order_and_comments(written, change, expected):
    wanted = form(with_condition(written), "a")
    wanted.when[1][0] = wanted.when[1][0].model_copy(update=change)
    assert put(with_condition(written), wanted, "a") == with_condition(expected)


def test_an_alternative_or_another_effect_takes_the_line_and_comment_of_the_old():
    wanted = form(MINE, "mine", supports=[], presses=["clarify"], single_signal=True)
    wanted.when[0].append(forms.ConditionForm(fact="progress", values=["stalled"]))
    edited = put(MINE, wanted, "mine")
    assert "any: [{phase: focusing}, {progress: stalled}]  # not earlier\n          evidence" in edited
    assert "presses: [clarify]  # gently\n      because" in edited


def test_comments_stay_with_their_items():
    text = "extends: default\ndisable:\n  - rapid-gains  # eager\n  - long-stall  # slow\n"
    assert switch(text, "opening-move", on=False) == f"{text}  - opening-move\n"
    assert switch(text, "rapid-gains", on=True) == text.replace("  - rapid-gains  # eager\n", "")
    text = "extends: default\nrules:\n  - id: a\n    when: always\n    forbids: connect\n    # for now\n"
    assert put(text, NEW, None).startswith(f"{text}  - id: new\n")


def test_a_form_keeps_what_was_changed_while_it_was_open_or_says_so():
    opened = form(MINE, "mine").model_dump()
    meanwhile = RuleFile(put(MINE, form(MINE, "mine", weight=3), "mine"), PATH)
    both = forms.put(meanwhile, opened, opened | {"because": "Mine."}).rules.by_id["mine"]
    assert (both.weight, both.because) == (3, "Mine.")
    with pytest.raises(Conflict, match='"Weight" has also been changed'):
        forms.put(meanwhile, opened, opened | {"weight": 4})
    assert forms.put(meanwhile, opened, opened | {"weight": 4}, insist=True).rules.by_id["mine"].weight == 4
    with pytest.raises(Conflict, match="removed"):
        forms.put(meanwhile.remove_rule("mine"), opened, opened)


def entry(file, section, name, **changes):
    listed = declaration_forms.listing(file)[section]
    old = next((each["values"] for each in listed["entries"] if each["name"] == name), None)
    return declaration_forms.put(
        file, section, name, old, (old or listed["new"]["values"]) | changes, insist=False
    )


def test_behaviours_facts_tools_and_thresholds_by_form():
    file = entry(RuleFile(MINE, PATH), "facts", "tier", values=["free", "", " no "])
    paid = [[{"fact": "tier", "values": ["no"]}]]
    file = entry(file, "behaviours", "escalate", guidance="Call: now.", requires=paid, action="hand_over")
    file = entry(file, "facts", "spent", kind="a number", one_turn=True)
    file = entry(entry(file, "tools", "bash"), "tools", "wait", waits=True)
    file = entry(file, "thresholds", "progress", window=6)
    file = entry(file, "behaviours", "orient", phases=[], cooldown=2)
    rules = file.rules
    assert rules.host_facts["tier"].values == ("free", "no") and rules.host_facts["spent"].one_turn
    assert (rules.behaviours["escalate"].action, rules.behaviours["orient"].phases) == ("hand_over", ())
    assert (rules.thresholds.progress.window, list(rules.tools)) == (6, ["bash", "wait"])
    assert "guidance" not in file.document.keys(("behaviours", "orient"))
    assert comments(file.text) == comments(MINE)
    assert entry(file, "facts", "plan", values=["A, B b"]).rules.host_facts["plan"].values == ("A", "B b")
    with pytest.raises(InputError, match=r"^Window: "):
        entry(file, "thresholds", "progress", window=99)
    with pytest.raises(InputError, match=r"^Guidance: "):
        entry(file, "behaviours", "silent")
    with pytest.raises(InputError, match="something else depends on it"):
        entry(file, "facts", "tier", values=["free"])


@pytest.mark.parametrize("pack", bundled.packs())
def test_applying_an_untouched_form_changes_nothing(pack):
    file = RuleFile(f"extends: {pack}\n", PATH)
    for section, listed in declaration_forms.listing(file).items():
        for each in listed["entries"][:3]:
            values = each["values"]
            assert (
                declaration_forms.put(file, section, each["name"], values, values, insist=False).text
                == file.text
            )


def test_an_inherited_rule_is_changed_by_writing_it_out():
    text = put(MINE, form(MINE, "winding-up-with-doubts", weight=1), "winding-up-with-doubts")
    assert text.startswith(MINE.removesuffix("# The end\n"))
    assert load_text(text).by_id["winding-up-with-doubts"].weight == 1


@pytest.mark.parametrize("pack", bundled.packs())
def test_every_bundled_rule_fits_a_form(pack):
    text = f"extends: {pack}"
    rules = load_text(text)
    for listed in forms.table(RuleFile(text, PATH))["rules"]:
        filled = forms.RuleForm(**listed["form"])
        rule = rules.by_id[filled.id]
        assert rule_data(forms.rule_of(filled, rule.when, rules), canonical=True) == rule_data(
            rule, canonical=True
        )


@pytest.mark.parametrize("seed", range(20))
def test_any_rule_can_be_made_into_any_other(seed):
    rng = random.Random(seed)
    style = {"default_flow_style": rng.choice([None, False, True]), "indent": rng.choice([2, 4]), "width": 60}
    text = yaml.safe_dump(generators.rule_file(rng, 4), sort_keys=False, **style)
    first, second = rng.sample(["r0", "r1", "r2", "r3"], 2)
    wanted = form(text, second, id="renamed")
    before, after = load_text(text).by_id, load_text(put(text, wanted, first)).by_id
    expected = rule_data(before[second], canonical=True) | {"id": "renamed"}
    if wanted.when is None:
        expected["when"] = rule_data(before[first], canonical=True)["when"]
    assert rule_data(after["renamed"], canonical=True) == expected
    assert list(after) == ["renamed" if id == first else id for id in before]


def test_what_cannot_be_done_is_refused_in_words():
    with pytest.raises(InputError, match="Name: another rule is called 'Other'"):
        put(MINE, NEW.model_copy(update={"id": "Other"}), None)
    with pytest.raises(InputError, match=r'^Then: .* tick "It may press on one dimension alone"'):
        put(MINE, NEW.model_copy(update={"when": NEW.when[:1]}), None)
    shared = """
    extends: default
    rules:
      - {id: a, when: &early {phase: orienting}, forbids: connect}
      - {id: b, when: *early, forbids: validate}
    """
    with pytest.raises(InputError, match="Edit the YAML"):
        put(shared, form(shared, "a", when=NEW.when), "a")
    assert "*early" not in put(shared, form(shared, "b", when=NEW.when), "b")
