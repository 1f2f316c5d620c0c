"""Experiment files, and the arms that they assign."""

import io
import json
import subprocess
import sys
from collections import Counter

import pytest
import yaml
from support.paths import ROOT

from confidence import RuleError
from confidence.experiments import Experiment, assignment, schema
from confidence.experiments.loading import analysis_plan, loader

STORED = ROOT / "tests" / "stored" / "experiment-1.yaml"
PLAIN = """
    name: gentler-pauses
    arms:
      control: {weight: 0.5}
      gentle: {weight: 0.5, strategy: weighted}
"""


@pytest.fixture(scope="module")
def vectors():
    path = ROOT.parent / "shared" / "assignment" / "growthbook-cases.json"
    if not path.is_file():
        pytest.skip("GrowthBook's test vectors are not beside this checkout")
    return json.loads(path.read_text(encoding="utf-8"))


def test_growthbooks_hashes(vectors):
    cases = [case for case in vectors["hash"] if case[2] == 2]
    assert cases and [assignment.bucket(seed, id) for seed, id, _, _ in cases] == [case[3] for case in cases]


def test_growthbooks_choices(vectors):
    for _, bucket, ranges, index in vectors["chooseVariation"]:
        assert assignment.choose(bucket, ranges) == (None if index < 0 else index)


def test_growthbooks_ranges_but_for_those_that_it_mends_and_we_refuse(vectors, write):
    for name, (count, coverage, weights), expected in vectors["getBucketRange"]:
        weights = weights or [1 / count] * count
        arms = {f"arm{index}": {"weight": weight} for index, weight in enumerate(weights)}
        file = write("e.yaml", yaml.safe_dump({"name": "e", "coverage": coverage, "arms": arms}))
        if not 0 <= coverage <= 1 or abs(sum(weights) - 1) > 0.01:
            with pytest.raises(RuleError):
                loader.load(file)
        elif count == len(weights):
            found = assignment.ranges([arm.weight for arm in loader.load(file).arms], coverage)
            assert found == [pytest.approx(tuple(each)) for each in expected], name


# From FNV-1a over `charCodeAt`, run in Node.js 20 with the seed `gentler-pauses`.
IN_JAVASCRIPT = {
    "case-17": 0.6991,
    "Jos\u00e9": 0.9551,
    "Jose\u0301": 0.4911,
    "Привет": 0.6101,
    "会话-七": 0.6424,
    "مرحبا": 0.7509,
    "😀": 0.9825,
    "𠮷野家": 0.385,
    "42": 0.9364,
}


def test_ids_in_any_script_hash_as_in_javascript(cli, write):
    assert cli("experiment", "assign", write("e.yaml", PLAIN), *IN_JAVASCRIPT, "--json").lines == [
        {"id": id, "bucket": bucket, "arm": "control" if bucket < 0.5 else "gentle"}
        for id, bucket in IN_JAVASCRIPT.items()
    ]


def test_ids_may_be_piped_in(cli, write, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\xef\xbb\xbfcase-17\r\n\r\n42\r\n")))
    out = cli("experiment", "assign", write("e.yaml", PLAIN), "-").out
    assert out == "case-17\t0.6991\tgentle\n42\t0.9364\tgentle\n"


def test_raising_the_coverage_moves_nobody_between_arms(write):
    part, whole = (Experiment(write("e.yaml", PLAIN + extra)) for extra in ("    coverage: 0.2", ""))
    arms = Counter((part.assign(id).arm, whole.assign(id).arm) for id in range(5000))
    assert set(arms) == {(None, "control"), (None, "gentle"), ("control", "control"), ("gentle", "gentle")}
    assert 430 < arms["gentle", "gentle"] < 570


def test_assignment_needs_no_database_and_no_analysis(write, tmp_path):
    program = (
        "import sys; from confidence.cli import main; from confidence.experiments import Experiment;"
        "main(['experiment', 'assign', 'e.yaml', 'a']); Experiment('e.yaml').assign('a');"
        "assert not {'numpy', 'scipy', 'matplotlib', 'sqlalchemy', 'jinja2'} & sys.modules.keys()"
    )
    write("e.yaml", PLAIN)
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    assert [path.name for path in tmp_path.iterdir()] == ["e.yaml"]


def test_the_stored_sample_keeps_its_meaning():
    definition = loader.load(STORED)
    assert (definition.hash, definition.window, definition.warnings) == ("da9167a4e6f4e342", 172_800, ())
    assert [definition.assign(id).arm for id in "abcdef"] == [
        "sampled",
        "control",
        "sampled",
        "sampled",
        None,
        None,
    ]


def test_the_schema_has_the_loaders_keys():
    schema.ExperimentFile.model_validate(yaml.safe_load(STORED.read_text()))
    for model, keys in (
        (schema.ExperimentFile, loader.FILE_KEYS),
        (schema.Arm, loader.ARM_KEYS),
        (schema.Metric, analysis_plan.METRIC_KEYS),
        (schema.Aim, analysis_plan.AIM_KEYS),
    ):
        assert set(model.model_fields) == set(keys.values())


def test_the_hash_follows_the_meaning_and_not_the_spelling(write):
    def hash_of(text):
        return loader.load(write("e.yaml", text)).hash

    respelt = PLAIN.replace("{weight: 0.5}", "{Rules: Default, Weight: .50}  # note") + "    description: Hm."
    assert hash_of(respelt) == hash_of(PLAIN)
    assert hash_of(PLAIN.replace("weighted", "{name: weighted, temperature: 2}")) != hash_of(PLAIN)


def test_names_are_kept_as_typed(write):
    definition = loader.load(write("e.yaml", "name: 1.10\narms: {off: {weight: 0.5}, 010: {weight: 0.5}}"))
    assert [definition.name, *[arm.name for arm in definition.arms]] == ["1.10", "off", "010"]


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("{weight: 0.5}", "{weight: 0.4}", 2, "add up to 0.9, not 1"),
        ("{weight: 0.5}", "{weight: 0.501}", 2, "add up to 1.001"),
        ("{weight: 0.5}", "{weight: 50%}", 3, "Write 50% as 0.5"),
        ("{weight: 0.5}", "{weight: -0.5}", 3, "from 0 to 1"),
        ("{weight: 0.5}", "{weight: .nan}", 3, "must hold a number"),
        ("{weight: 0.5}", "{wieght: 0.5}", 3, "Did you mean 'weight'?"),
        ("{weight: 0.5}", "{rules: default}", 3, "has no 'weight'"),
        ("{weight: 0.5}", "{weight: 0.5, rules: defualt}", 3, "Did you mean the pack 'default'?"),
        ("gentle:", "Control:", 4, "given twice"),
        ("weighted", "wieghted", 4, "Did you mean 'weighted'?"),
        ("weighted", "{name: weighted, temprature: 1}", 4, "Did you mean 'temperature'?"),
        ("weighted", "{name: weighted, temperature: -1}", 4, "0 or more"),
        ("name: gentler-pauses", "format: 2", 1, "Upgrade"),
        ("name: gentler-pauses", "format: 1", 1, "has no 'name'"),
        ("name:", "primary: resolved\n    name:", 1, "which way is better"),
        ("name:", "primary: turns_takn\n    name:", 1, "Did you mean 'turns_taken'?"),
        ("name:", "metrics: {turns taken: number}\n    name:", 1, "is built in"),
        ("name:", "outcome_window: 7\n    name:", 1, "a number and a unit"),
    ],
)
def test_a_fault_is_named_with_its_place(write, old, new, line, words):
    with pytest.raises(RuleError) as raised:
        Experiment(write("e.yaml", PLAIN.replace(old, new)))
    (problem,) = raised.value.problems
    assert problem.line == line and words in str(problem)


def test_every_fault_is_told_at_once_with_those_of_the_rule_files(cli, write):
    write("sub/bad.yaml", "extends: default\nrules: [{id: a, when: {progres: stalled}, supports: pause}]")
    text = PLAIN.replace("strategy: weighted", "rules: bad.yaml") + "    coverage: 2"
    ran = cli("experiment", "assign", write("sub/e.yaml", text), "a")
    assert (ran.status, ran.out) == (2, "")
    assert "bad.yaml:2:" in ran.err and "e.yaml:5:11" in ran.err


def test_arms_that_do_the_same_are_a_warning(cli, write):
    ran = cli("experiment", "assign", write("e.yaml", PLAIN.replace("weighted", "priority")), "a")
    assert ran.status == 0 and "A/A test" in ran.err


@pytest.mark.parametrize(("text", "seconds"), [("36h", 129_600), ("1.5 Days", 129_600), ("90 mins", 5400)])
def test_a_window_is_written_as_people_say_it(write, text, seconds):
    assert loader.load(write("e.yaml", f"{PLAIN}    outcome_window: {text}")).window == seconds
