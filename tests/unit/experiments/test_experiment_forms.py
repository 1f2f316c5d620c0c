"""The report in a terminal, as JSON, in a spreadsheet and on a page."""

import csv
import io
import re
from base64 import b64decode
from xml.etree import ElementTree

import pytest
from support.simulated import RESOLVED, Traffic

from confidence.experiments.analysis import numbers

AWKWARD = ["=1+1", "<b>$x^{$ 会话", "@a;=b", "007", "_quiet"]


@pytest.fixture(scope="module")
def won(tmp_path_factory):
    return Traffic(tmp_path_factory.mktemp("won")).rates(1000, control=0.3, gentle=0.38).save()


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    arms = ", ".join(f'"{name}": {{weight: 0.2}}' for name in AWKWARD)
    plan = RESOLVED + 'description: "<script>alert(1)</script> [red]\\e[2J"'
    traffic = Traffic(tmp_path_factory.mktemp("awkward"), plan, arms)
    traffic.add(AWKWARD[0], {"=sum(a1)": -2.5})
    return traffic.rates(60, **dict(zip(AWKWARD, (0.5, 0.4, 0.3, 0.6, 0.5), strict=True))).save()


def report(cli, traffic, *options):
    return cli("experiment", "report", traffic.file, "--db", traffic.db, *options)


@pytest.mark.parametrize("columns", ["80", "140"])
def test_the_terminal_leads_with_the_verdict(cli, won, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", columns)
    ran = report(cli, won)
    assert ran.status == 0
    assert ran.out.splitlines()[2] == "gentle is better than control on resolved."
    assert re.search(r"30\.0%\W+38\.0%,? +\+8\.0 points +\(?\+1\.4 to \+14\.6\W+better", ran.out)


def test_every_form_gives_the_same_figures(cli, won, tmp_path):
    sheet, page = tmp_path / "report.csv", tmp_path / "report.html"
    effect = report(cli, won, "--json", "--csv", sheet, "--html", page).json["metrics"][0]["effects"][0]
    control, gentle, *_ = csv.DictReader(io.StringIO(sheet.read_text(encoding="utf-8-sig")))
    assert (control["arm"], control["mean"], control["low"]) == ("control", "0.3", "")
    assert (float(gentle["low"]), gentle["finding"]) == (pytest.approx(effect["low"]), "better")
    assert effect["shown"]["interval"] in page.read_text(encoding="utf-8")


def test_users_text_stays_text_in_a_spreadsheet(cli, awkward):
    rows = list(csv.DictReader(io.StringIO(report(cli, awkward, "--csv", "-").out)))
    assert [row["arm"] for row in rows[:5]] == ["'=1+1", AWKWARD[1], "'@a;'=b", "'007", "_quiet"]
    own = next(row for row in rows if "sum" in row["metric"])
    assert (own["metric"], own["mean"]) == ("'=sum(a1)", "-2.5")  # and a number stays a number


def test_users_text_stays_text_in_a_terminal(cli, awkward):
    out = report(cli, awkward).out
    assert "[red]" in out and "\x1b" not in out


def test_the_page_stands_alone_and_users_text_stays_text(cli, awkward):
    page = report(cli, awkward, "--html", "-").out
    assert "<script" not in page and "&lt;b&gt;$x^{$ 会话" in page
    assert all(link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="([^"]*)"', page))
    plot = ElementTree.fromstring(b64decode(re.search(r'base64,([^"]+)', page)[1]))
    assert set(AWKWARD[1:]) <= {each.text for each in plot.iter()}


def test_an_empty_store_gives_every_form(cli, tmp_path):
    empty = Traffic(tmp_path).save()
    for options in ((), ("--json",), ("--csv", "-"), ("--html", "-")):
        assert "no conversation has taken part yet" in report(cli, empty, *options).out


def test_a_store_that_is_not_there_is_not_made(cli, tmp_path):
    traffic = Traffic(tmp_path)
    ran = report(cli, traffic)
    assert (ran.status, traffic.db.exists()) == (2, False)
    assert "there is no such file" in ran.err


def test_a_slip_cannot_overwrite_the_store_or_the_file(cli, won, tmp_path):
    before = won.db.read_bytes(), won.file.read_bytes()
    for path, cause in (
        (won.db, "overwrite"),
        (won.file, "overwrite"),
        (tmp_path, "folder"),
        ("--json", "path"),
    ):
        ran = report(cli, won, "--html", path)
        assert ran.status == 2 and cause in ran.err
    assert (won.db.read_bytes(), won.file.read_bytes()) == before
    assert report(cli, won, "--json", "--csv", "-").status == 2


def test_figures_have_as_many_places_as_the_interval_warrants():
    assert numbers.shown(0.001, 0.002, 0.001, 0.0004, 0.0016, share=True)["interval"] == "+0.04 to +0.16"
    assert numbers.shown(5000, 5400.4, 400.4, -100.2, 901, share=False)["difference"] == "+400"
    assert numbers.shown(0.3, 0.4, 0.1, 0.0001, 0.2, share=True)["interval"] == "+0.01 to +20.0"
