"""Whether to stop an experiment, and its breakdown by a fact."""

import re

import pytest
from support.simulated import RESOLVED, Traffic

from confidence import InputError
from confidence.experiments.report.csv import to_csv
from confidence.experiments.report.html import to_html

PLANNED = f"{RESOLVED}planned_sample_size: 800\n"
GUARDED = f"{PLANNED}guardrails: [{{metric: rating, direction: increase}}]\n"


def rated(traffic, units, *, lower=0):
    for index in range(units):
        traffic.add(
            "control",
            {"resolved": index % 5 == 0, "rating": 3 + index % 3},
            facts={"tenant": "ab"[index % 2]},
        )
        traffic.add(
            "gentle",
            {"resolved": index % 5 > 0, "rating": 3 + index % 3 - lower},
            facts={"tenant": "ab"[index % 2]},
        )
    return traffic


def test_an_early_winner_runs_on_while_a_guardrail_is_undecided(tmp_path):
    traffic = Traffic(tmp_path, GUARDED)
    early = rated(traffic, 60).report()
    assert (early["verdict"]["status"], early["advice"]["action"]) == ("winner", "keep_running")
    assert "120 of 800" in early["advice"]["why"] and "harm to rating" in early["advice"]["why"]
    assert rated(traffic, 340).report()["advice"]["headline"] == "You can stop."


@pytest.mark.parametrize(("plan", "lower", "status"), [(PLANNED, 0, "winner"), (GUARDED, 2, "harmful")])
def test_a_plain_winner_or_harm_can_be_stopped_early(tmp_path, plan, lower, status):
    report = rated(Traffic(tmp_path, plan), 60, lower=lower).report()
    assert (report["verdict"]["status"], report["advice"]["action"]) == (status, "stop")


def test_a_guardrail_that_never_varies_does_not_keep_it_running_beyond_the_plan(tmp_path):
    traffic = Traffic(tmp_path, f"{PLANNED}guardrails: [{{metric: complaint, direction: decrease}}]\n")
    for units, action in ((60, "keep_running"), (340, "stop")):
        for index in range(units):
            traffic.add("control", {"resolved": index % 5 == 0, "complaint": False})
            traffic.add("gentle", {"resolved": index % 5 > 0, "complaint": False})
        advice = traffic.report()["advice"]
        assert advice["action"] == action and "complaint" in advice["why"]


def test_running_on_is_not_advised_for_an_arm_that_does_harm(tmp_path):
    traffic = Traffic(
        tmp_path, GUARDED, "control: {weight: 0.33}, gentle: {weight: 0.33}, harsh: {weight: 0.34}"
    )
    for index in range(60):
        for arm, lower in (("control", 0), ("gentle", 0), ("harsh", 2)):
            traffic.add(arm, {"resolved": index % 2 == 0, "rating": 3 + index % 3 - lower})
    advice = traffic.report()["advice"]
    assert advice["action"] == "keep_running" and "give harsh no more traffic" in advice["why"]


def test_too_early_gives_one_number_of_units(tmp_path):
    report = Traffic(tmp_path, PLANNED).rates(60, control=0.3, gentle=0.5).report()
    said = " ".join([report["verdict"]["headline"], report["verdict"]["detail"], report["advice"]["why"]])
    assert (re.findall(r"([\d,]+) more", said), report["advice"]["action"]) == (["680"], "keep_running")


def test_nothing_is_called_better_when_it_cannot_be_trusted(cli, tmp_path):
    traffic = Traffic(tmp_path).rates(300, control=0.2, gentle=0.8).rates(300, gentle=0.8)
    report = traffic.report()
    assert (report["verdict"]["status"], report["advice"]["action"]) == ("unreliable", "mend")
    shown = cli("experiment", "report", traffic.file, "--db", traffic.db).out
    assert "Mend it" in shown and "better" not in shown + to_csv(report)


@pytest.mark.soak
def test_a_breakdown_is_exploratory_and_leaves_the_verdict_alone(cli, tmp_path):
    traffic = rated(Traffic(tmp_path, PLANNED), 60)
    traffic.add("control", {"resolved": False})
    plain, report = traffic.report(), traffic.report(by="Tenant")
    assert (report["verdict"], report["facts"], plain["breakdown"]) == (plain["verdict"], ["tenant"], None)
    groups = [(each["value"], each["units"], each["mean"]) for each in report["breakdown"]["groups"]]
    assert groups == [("a", 60, 0.8), ("b", 60, 0.8), (None, 1, None)]
    shown = cli("experiment", "report", traffic.file, "--db", traffic.db, "--by", "tenant").out
    assert all("xploratory" in each for each in (shown, to_html(report), to_csv(report)))
    with pytest.raises(InputError, match="Did you mean 'tenant'"):
        traffic.report(by="tennant")
