"""Each example in checks.md gives the code that it stands under, and every code has one."""

import ast
import json
import re

import pytest
from click.testing import CliRunner
from support.manual import text
from support.paths import ROOT

from confidence.authoring.check import check_text
from confidence.cli import confidence as command

EXAMPLES = {
    code: (bad, good)
    for code, bad, good in re.findall(
        r"^### (\S+)\n\n(?!```).*?\n```yaml\n# Bad\n(.*?)\n# Good\n(.*?)^```",
        text("checks.md"),
        re.MULTILINE | re.DOTALL,
    )
}
# The calls that are given a problem's code, and those that are given the noun of an `unknown-NOUN`.
TAKE_A_CODE = {"fail", "warning", "_warning", "warn", "problem", "Problem", "YamlError", "_checked", "_named"}
TAKE_A_NOUN = {"choice", "choices", "keys"}


TEAM = "extends: default\nrules: [{id: calm, when: {said: frustrated}, presses: connect, weight: 11}]"


def codes_found(example, write):
    write("team.yaml", TEAM)
    if example.startswith("arms:"):
        example = f"name: trial\n{example}"
    elif "extends:" not in example:
        example = f"extends: default\n{example}"
    ran = CliRunner().invoke(command, ["check", "--json", str(write("my-rules.yaml", example))])
    return {problem["code"] for problem in json.loads(ran.stdout)["problems"]}


def codes_in(source):
    for node in ast.walk(ast.parse(source)):
        if not isinstance(node, ast.Call):
            continue
        called = getattr(node.func, "attr", getattr(node.func, "id", ""))
        texts = [each.value for each in node.args if isinstance(each, ast.Constant)]
        words = [each for each in texts if re.fullmatch(r"(?!warning$)[a-z]+(-[a-z]+)*", str(each))]
        if words and called in TAKE_A_CODE:
            yield words[0]
        elif words and called in TAKE_A_NOUN:
            yield f"unknown-{words[0]}"


@pytest.mark.soak
@pytest.mark.parametrize("code", EXAMPLES)
def test_the_bad_example_gives_its_code_and_the_good_one_is_clean(code, write):
    bad, good = EXAMPLES[code]
    if code == "unknown-pack":  # only rules that are not in a file can give it
        assert [[problem.code for problem in check_text(each).problems] for each in (bad, good)] == [
            [code],
            [],
        ]
        return
    assert codes_found(bad, write) == {code}
    assert codes_found(good, write) == set()


def test_every_code_is_on_the_page():
    sources = [path.read_text(encoding="utf-8") for path in (ROOT / "confidence").rglob("*.py")]
    codes = {code for source in sources for code in codes_in(source)}
    assert codes - {"failed"} == set(EXAMPLES)  # that one is `confidence test`'s
