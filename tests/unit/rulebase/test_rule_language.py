"""What conditions and signals mean, and what the loader refuses."""

import pytest

from confidence import Facilitator, RuleError
from confidence.rulebase.loading.loader import load, load_text

BASE = """
facts: {tier: [free, paid], consent: [yes, no], urgent: boolean, spend: integer, version: [1.10, 010]}
behaviours:
  rest: {guidance: Rest., stable: true}
  act: {guidance: Act.}
"""


def facilitator(rules, more=""):
    return Facilitator(load_text(f"{BASE}{more}\nrules: {rules}"))


def problems(text):
    with pytest.raises(RuleError) as raised:
        load_text(text)
    return raised.value.problems


@pytest.mark.parametrize(
    ("when", "holds", "fails"),
    [
        ("{tier: paid, urgent: true}", {"tier": "paid", "urgent": True}, {"tier": "paid"}),
        ("{progress: [stalled, looping]}", {"progress": "looping"}, {"progress": "steady"}),
        ("{not: {phase: orienting}}", {"phase": "focusing"}, {}),
        ("{not: {phase: undetermined}}", {"phase": "focusing"}, {}),
        ("{not: {not: {phase: focusing}}}", {"phase": "focusing"}, {}),
        ("{not: {tier: paid, urgent: true}}", {"tier": "free"}, {"tier": "paid"}),
        ("{not: {any: [{tier: paid}, {urgent: true}]}}", {"tier": "free", "urgent": False}, {"tier": "free"}),
        ("{not: {spend: {at_least: 5}}}", {"spend": 4}, {}),
        ("{phase: undetermined}", {}, {"phase": "focusing"}),
        (
            "{any: [{tier: paid}, {all: [{urgent: yes}, {spend: 3}]}]}",
            {"urgent": "yes", "spend": "3"},
            {"spend": 3},
        ),
        ("{spend: {at_least: -2, at_most: 5}}", {"spend": 5}, {"spend": 6}),
        (
            "{progress: {is: stalled, for_turns: 3}}",
            {"progress": "stalled:3"},
            {"progress": "stalled:9,steady,stalled:2"},
        ),
        (
            "{progress: {is: [stalled, looping], for_turns: 2}}",
            {"progress": "stalled,looping"},
            {"progress": "looping"},
        ),
        ("{progress: {was: steady}}", {"progress": "steady,stalled"}, {"progress": "steady"}),
        ("{last_behaviour: act}", {"delivered": "act,none"}, {"delivered": "act,rest"}),
        (
            "{delivered: {behaviour: act, at_least: 2, within_turns: 3}}",
            {"delivered": "act,rest,act"},
            {"delivered": "act,none:2,act"},
        ),
        ("{consent: no}", {"consent": False}, {"consent": "yes"}),
        ("{version: 1.10}", {"version": "1.10"}, {"version": "010"}),
        (
            "{Conversation: Too broad, PHASE: synthesizing}",
            {"conversation": "too-broad", "phase": "synthesising"},
            {},
        ),
    ],
)
def test_conditions(when, holds, fails):
    rules = facilitator(f"[{{id: r, when: {when}, forbids: act}}]")
    assert "act" not in rules.readiness(holds).eligible
    assert "act" in rules.readiness(fails).eligible


def test_convergence_takes_each_dimensions_highest_weight():
    rules = facilitator("""
      - {id: a, when: {progress: stalled}, supports: act, weight: 2}
      - {id: b, when: {progress: stalled, not: {phase: orienting}, tier: paid}, supports: act}
      - {id: c, when: {any: [{evidence: weak}, {uncertainty: stable}]}, supports: act, weight: 0.5}
    """)
    alone = rules.readiness({"progress": "stalled", "phase": "focusing", "tier": "paid"})
    assert (alone.pressed_for, alone.supported[0].dimensions) == ((), ("progress",))
    [pressure] = rules.readiness({"progress": "stalled", "evidence": "weak"}).pressed_for
    assert (pressure.strength, pressure.dimensions, pressure.rules) == (
        2.5,
        ("progress", "evidence"),
        ("a", "c"),
    )


def test_phases_requires_and_cooldown():
    rules = facilitator(
        "[]", "  fuss: {guidance: Fuss., phases: focusing, requires: {tier: paid}, cooldown: 2}"
    )
    ready = {"phase": "focusing", "tier": "paid"}
    assert "fuss" in rules.readiness(ready | {"delivered": "fuss,none:2"}).eligible
    assert "fuss" not in rules.readiness(ready | {"delivered": "fuss,none"}).eligible
    assert "fuss" not in rules.readiness({"tier": "paid"}).available
    assert rules.readiness({"phase": "focusing"}).inappropriate[0].unmet_requirement


def test_a_dimension_under_the_minimum_certainty_is_undetermined():
    loop = [{"role": "user", "content": "The pump overheats at night."}] * 3
    assert Facilitator().decide(loop).behaviour == "pause"
    assert (
        Facilitator(load_text("extends: default\nconvergence: {min_certainty: 0.9}")).decide(loop).basis
        == "uncertain"
    )


def test_extending_replaces_disables_and_merges(write):
    write("base/house.yaml", "extends: default\nbehaviours: {pause: {cooldown: 9}, hum: {guidance: Hum.}}")
    rules = load(
        write(
            "desk.yaml",
            """
            name: 1.10
            extends: base/house.yaml
            convergence: {min_certainty: 0.5}
            behaviours: {Pause: {say: Breathe.}, orient: {phases: }}
            tie_order: [hum, clarify]
            disable: [evidence-weak]
            rules: [{id: progress-stalled, when: {progress: stalled}, supports: hum}]
            """,
        )
    )
    pause = rules.behaviours["pause"]
    assert (rules.name, rules.min_dimensions, rules.min_certainty, len(rules.files)) == ("1.10", 2, 0.5, 3)
    assert (pause.cooldown, pause.say, pause.guidance) == (
        9,
        ("Breathe.",),
        load("default").behaviours["pause"].guidance,
    )
    assert rules.behaviours["orient"].phases == ()
    assert list(rules.behaviours)[:3] == ["hum", "clarify", "conclude"]
    assert "evidence-weak" not in rules.by_id
    assert rules.by_id["progress-stalled"].supports == ("hum",)


def test_the_revision_follows_meaning_and_not_form():
    def revision(text):
        return Facilitator(load_text(f"extends: default\nfacts: {{tier: [paid]}}\n{text}")).rules_revision

    rule = "rules: [{id: r, when: {tier: paid, progress: [stalled, looping]}, presses: pause}]"
    same = "rules: [{presses: [Pause], id: r, when: {Progress: [looping, stalled], tier: paid}}]"
    assert revision("") == revision("name: x  # hm") != revision(rule) == revision(same)
    assert revision("thresholds: {phase: {window: 5}}") != revision("")


def test_every_slip_is_reported_in_one_run_with_its_place_and_the_likely_word():
    first, second = problems(
        "extends: default\nrules:\n"
        "  - {id: a, when: {progres: stalled}, supports: pause}\n"
        "  - {id: b, when: {evidence: strnog}, supports: pause}\n"
    )
    assert (first.line, first.column, first.code, first.help) == (
        3,
        20,
        "unknown-fact",
        "Did you mean 'progress'?",
    )
    assert (second.line, second.column, second.help) == (4, 30, "Did you mean 'strong'?")
    assert second.message == "'strnog' is not a known value of evidence"
    assert second.source == "  - {id: b, when: {evidence: strnog}, supports: pause}"


def test_a_duplicate_key_names_both_lines():
    [problem] = problems(
        "extends: default\nrules:\n- id: a\n  when: {turn: 1}\n  supports: pause\n  when: {turn: 2}"
    )
    assert (problem.code, problem.message) == ("duplicate-key", "'when' is given twice, on line 4 and line 6")


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 15))
EITHER = "{any: [{phase: focusing}, {evidence: weak}]}"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("rules:\n\t- id: a", "tab"),
        ("rules: [{id: a, when: {progress: “stalled”}, supports: pause}]", "smart-quotes"),
        ("rules: [{id: a", "syntax"),
        ("rulse: []", "unknown-key"),
        ("rules: [{id: a, when: always, supports: paws}]", "unknown-behaviour"),
        (
            "rules: [{id: a, when: always, supports: pause}, {id: a, when: always, supports: pause}]",
            "duplicate-id",
        ),
        ("rules: [{id: a, supports: pause}]", "missing"),
        ("rules: [{id: a, when: , supports: pause}]", "missing"),
        ("rules: [{id: a, when: always}]", "missing"),
        ("rules: [{when: always, supports: pause}]", "missing"),
        ("rules: [{id: a, when: always, supports: pause, weight: heavy}]", "wrong-type"),
        ("rules: [{id: a, when: always, supports: pause, weight: .nan}]", "wrong-type"),
        ("rules: [{id: a, when: always, supports: pause, weight: -1}]", "out-of-range"),
        ("rules: [{id: a, when: always, supports: pause, companion: clarify}]", "stray-companion"),
        (
            "rules: [{id: a, when: {progress: stalled, not: {phase: orienting}}, presses: pause}]",
            "single-signal",
        ),
        (f"rules: [{{id: a, when: {EITHER}, presses: pause}}]", "single-signal"),
        ("rules: [{id: a, when: {turn: 9}, forbids: [acknowledge, clarify]}]", "no-fallback"),
        ("behaviours: {pasue: {cooldown: 1}}", "missing"),
        ("facts: {phase: [a]}", "reserved-name"),
        ("facts: {tier: [a, A]}", "duplicate-value"),
        ("disable: [nothing-like-it]", "unknown-rule"),
        ("thresholds: {progress: {windw: 3}}", "unknown-threshold"),
        ("thresholds: {progress: {window: 2.5}}", "wrong-type"),
        ("format: 2\nnovelty: 1", "newer-format"),
        (BOMB, "limit"),
        ("rules: " + "[" * 30 + "]" * 30, "limit"),
        ("# " + "x" * 2_100_000, "limit"),
        (f"rules: [{{id: a, supports: pause, when: {{all: [{', '.join([EITHER] * 60)}]}}}}]", "limit"),
    ],
    ids=lambda value: value[:50],
)
def test_what_loading_refuses(text, code):
    assert [problem.code for problem in problems(f"extends: default\n{text}")] == [code]


def test_files_that_cannot_be_followed(write, tmp_path):
    write("b.yaml", "extends: a.yaml")
    for path, code in [
        (write("a.yaml", "extends: b.yaml"), "extends-cycle"),
        (write("c.yaml", "extends: defualt"), "unreadable"),
        (write("d.yaml", "# nothing\n"), "empty"),
        (tmp_path, "unreadable"),
    ]:
        with pytest.raises(RuleError) as raised:
            load(path)
        assert [problem.code for problem in raised.value.problems] == [code]


def test_text_without_a_path_cannot_open_files(write):
    [problem] = problems(f"extends: {write('real.yaml', 'extends: default')}")
    assert problem.code == "unknown-pack"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_however_a_rule_file_was_saved(write, encoding):
    text = "extends: default\r\nbehaviours: {pause: {say: Un café?}}\r\n"
    assert load(write("r.yaml", text.encode(encoding))).behaviours["pause"].say == ("Un café?",)
