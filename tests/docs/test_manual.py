"""The commands and code in the README and the docs, run as they are written.

Those of embedding.md, and service.md's requests, are run in `test_embedding.py`.
"""

import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from dataclasses import fields
from pathlib import Path

import click
import pytest
from support.manual import PAGES, blocks, text
from support.model_doubles import ANALYSIS, SAFARI_READ, Scripted
from support.processes import Command
from support.servers import ROOT, Server, environment

import confidence
from confidence import Store
from confidence.cli import confidence as command
from confidence.domain.thresholds import Thresholds
from confidence.domain.vocabulary import DIMENSIONS

WAITS = re.compile(r"confidence (serve|workbench|chat)|--model")  # their own tests run these
NEEDS_NO_SHELL = re.compile(r"confidence [\w ./=-]+")


def commands(page):
    lines = [part for block in blocks(page, "sh") for part in re.split(r"\n| && ", block)]
    found = [
        re.search(r"^(?:\S+=\S+ )?(?:\.venv/bin/)?((?:confidence |python examples/).*)", line)
        for line in lines
    ]
    return [match[1].split("  #")[0] for match in found if match]


@pytest.fixture
def shell(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)

    def shell(line):
        if NEEDS_NO_SHELL.fullmatch(line):
            out, err = tmp_path / "out.log", tmp_path / "err.log"
            status = Command(shlex.split(line)[1:], tmp_path, environment(), out, err).wait()
            assert status == 0, (line, out.read_text(), err.read_text())
            return out.read_text(encoding="utf-8")
        python = shlex.quote(sys.executable)
        script = f'confidence() {{ {python} -m confidence "$@"; }}; python() {{ {python} "$@"; }}\n{line}'
        ran = subprocess.run(["bash", "-ec", script], env=environment(), capture_output=True, text=True)
        assert ran.returncode == 0, (line, ran.stdout, ran.stderr)
        return ran.stdout

    return shell


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere_and_commands_have_the_flags_that_are_shown(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text(page)):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
    for line in [line for line in commands(page) if line.startswith("confidence")]:
        found, words = command, shlex.split(line.split(" > ")[0])[1:]
        while isinstance(found, click.Group):
            found = found.get_command(click.Context(found), words.pop(0))
        found.make_context(line, words)


def test_the_readme(shell):
    assert "conclude" in "".join(shell(line) for line in commands("README.md") if not WAITS.search(line))
    (code,) = blocks("README.md", "python")
    assert shell(f"python -c {shlex.quote(code)}").strip() == code.rpartition("# ")[2].strip()
    assert blocks("README.md", "sh")[1].strip() in (ROOT / ".ci" / "run").read_text()
    (shown,) = blocks("README.md", "text")
    assert " ".join(shown.split()) in " ".join(shell(commands("README.md")[0]).split())


@pytest.mark.soak
def test_a_first_edit_and_the_rest_of_the_rule_authors_page(shell):
    start, ask, *rest = commands("rules.md")
    rule, *declarations, cases = blocks("rules.md", "yaml")
    Path("declared.yaml").write_text("".join(["extends: default\n", *declarations]), encoding="utf-8")
    assert "no problems" in shell("confidence check declared.yaml")
    shell(start)
    assert "Why not summarise" in shell(ask)
    path = Path("my-rules.yaml")
    path.write_text(path.read_text().replace("\nrules:\n", f"\nrules:\n{rule}"))
    assert "summarise is the behaviour that was selected" in shell(ask)
    assert "no problems" in "".join(map(shell, rest))
    Path("shown.cases.yaml").write_text(cases)
    assert "3 passed" in shell("confidence test shown.cases.yaml")


def test_negations_are_heard_as_the_rule_authors_page_says(write):
    rows = re.findall(r"^\| (I.*?) \| `(.*?)` \| (yes|no)\b", text("rules.md"), re.MULTILINE)
    assert len(rows) > 4
    for words, phrase, heard in rows:
        rules = write("r.yaml", f"extends: support\ncues: {{mine: {{phrases: [{phrase}]}}}}")
        said = confidence.Facilitator(rules).decide([{"role": "user", "content": words}]).said
        assert ("mine" in said) == (heard == "yes"), words


def test_every_form_of_condition_that_is_shown_loads(write):
    rows = re.findall(r"^\| `(\w+: .*?)` \|", text("rules.md"), re.MULTILINE)
    rules = [f"  - {{id: r{number}, when: {{{row}}}, supports: pause}}" for number, row in enumerate(rows)]
    assert len(rules) > 8
    assert confidence.Facilitator(write("r.yaml", "\n".join(["extends: default", "rules:", *rules]))).decide(
        []
    )


@pytest.mark.soak
def test_the_experimenters_page(shell, tmp_path, write):
    write("experiment.yaml", blocks("experiments.md", "yaml")[0])
    for line in commands("experiments.md"):
        if not WAITS.search(line):
            shell(line + " 150" * line.startswith("python"))  # fewer conversations, to be quick
    assert "<h1>gentler-pauses" in Path("report.html").read_text(encoding="utf-8")
    assert shell(f"python -c {shlex.quote(blocks('experiments.md', 'python')[0])}")
    (requests,) = [block for block in blocks("experiments.md", "sh") if block.startswith("curl")]
    with Server(tmp_path, "--experiment", "experiment.yaml") as server:
        assert '"recorded"' in shell(requests.replace("localhost:8000", server.ready().url))


@pytest.mark.soak
def test_replaying_an_export_with_the_rules_that_were_in_force(shell):
    with Store() as store:
        decision = store.step("a", 1, {"answer": "It leaks."})
    lines = [line for line in commands("service.md") if not WAITS.search(line)]
    assert decision.behaviour in shell("\n".join(lines).replace("REVISION", decision.rules_revision))


def test_the_page_on_agents(shell, write):
    assert "stop_and_report" in shell(commands("agents.md")[0])
    exec(blocks("agents.md", "python")[0], scope := {})
    assert scope["decision"].assessment.sufficiency.value == "insufficient"
    assert confidence.Facilitator(write("tools.yaml", blocks("agents.md", "yaml")[0])).decide([])


def test_the_case_calls(monkeypatch, capsys):
    monkeypatch.setattr(confidence, "make_provider", lambda name: Scripted(ANALYSIS, SAFARI_READ))
    exec(blocks("investigations.md", "python")[0], scope := {})
    assert scope["result"]["success"]
    assert capsys.readouterr().out.count("?") >= 2


def test_the_assessments_page_has_every_signal_and_threshold(facilitator):
    sections = {part.split("\n")[0].lower(): part for part in text("assessment.md").split("\n## ")}
    assessment = facilitator.decide([{"answer": "It leaks."}]).assessment
    for name in DIMENSIONS:
        assert all(f"`{signal}`" in sections[name] for signal in getattr(assessment, name).signals)
        for each in fields(getattr(Thresholds(), name)):
            row = f"| `{each.name}` | {each.default:g} | {each.metadata['meaning']} |"
            assert row in sections[name] + sections["# the assessment"]


def test_the_contributors_page_has_the_layers_that_are_enforced():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    (layers,) = [each["layers"] for each in contracts if each["type"] == "layers"]
    section = text("contributing.md").split("## Layers")[1].split("\n## ")[0]
    rows = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    assert [row.replace("`", "").replace(", ", " | ") for row in rows] == layers


@pytest.mark.parametrize("page", ["architecture.md", "contributing.md"])
def test_the_source_files_that_are_named_exist(page):
    paths = re.findall(r"`(\w+/[\w/.]*)`", text(page))
    assert paths
    assert [
        path for path in paths if not any((top / path).exists() for top in (ROOT, ROOT / "confidence"))
    ] == []


def test_the_readmes_figures_are_the_held_out_ones_with_their_baselines():
    headline = re.findall(r"\*\*(0\.\d+)\*\* \| (0\.\d+)", text("measurements.md"))
    shown = re.findall(r"0\.\d+", text("README.md").split("## Measured")[1])
    assert shown == [figure for pair in headline for figure in pair] != []


def test_the_page_on_installing_has_every_extra():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    rows = re.findall(r"^\| (`.*?) \|", text("install.md"), re.MULTILINE)
    assert sorted(re.findall(r"`(.*?)`", "".join(rows))) == sorted(extras)


def test_the_readme_leads_to_every_page():
    assert [page for page in PAGES if page != "README.md" and f"{page})" not in text("README.md")] == []
