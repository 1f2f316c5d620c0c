"""From stored traffic to effects, checks and a verdict."""

import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from support.simulated import DAY, RESOLVED, START, Traffic, means, metric, said, troubles

from confidence.experiments.analysis import effects, unit_data
from confidence.experiments.report.data import analyse
from confidence.store.database import Database

THREE_ARMS = (
    "control: {weight: 0.34}, b: {weight: 0.33, deliver: false}, c: {weight: 0.33, strategy: weighted}"
)
UNEVEN = "control: {weight: 0.9}, gentle: {weight: 0.1, strategy: weighted}"
RATED = "primary: {metric: rating, direction: increase}\noutcome_window: 1 day\n"


@pytest.fixture
def traffic(tmp_path):
    return Traffic(tmp_path)


def test_a_real_effect_wins_with_the_interval_that_gbstats_gives(traffic):
    report = traffic.rates(1000, control=0.3, gentle=0.38).report()
    effect = metric(report, "resolved")["effects"][0]
    assert (effect["low"], effect["high"]) == pytest.approx((0.014059398436675474, 0.14594060156332456))
    assert effect["series"][-1] == {key: effect[key] for key in ("units", "difference", "low", "high")}
    assert (report["verdict"]["status"], report["verdict"]["arm"]) == ("winner", "gentle")
    assert "38.0% against 30.0%: +8.0 points, plausibly +1.4 to +14.6" in report["verdict"]["detail"]
    assert troubles(report) == {}
    json.dumps(report, allow_nan=False)


def test_the_direction_decides_which_arm_is_better(tmp_path):
    traffic = Traffic(tmp_path, RESOLVED.replace("increase", "decrease"))
    verdict = traffic.rates(1000, control=0.3, gentle=0.4).report()["verdict"]
    assert (verdict["status"], verdict["arm"]) == ("control_wins", "control")


def test_too_early_says_how_many_more_and_that_many_are_enough(traffic):
    verdict = traffic.rates(200, control=0.3, gentle=0.4).report()["verdict"]
    assert verdict["status"] == "too_early"
    assert verdict["headline"] == f"Too early: about {verdict['more_units']:,} more units are needed."
    assert 500 < verdict["more_units"] < 2000
    traffic.rates(verdict["more_units"] // 2, control=0.3, gentle=0.4)
    assert traffic.report()["verdict"]["status"] == "winner"


def test_with_a_plan_it_is_too_early_until_the_plan_is_met(tmp_path):
    traffic = Traffic(tmp_path, RESOLVED + "planned_sample_size: 600")
    assert traffic.rates(100, control=0.3, gentle=0.3).report()["verdict"]["more_units"] == 400
    verdict = traffic.rates(200, control=0.3, gentle=0.3).report()["verdict"]
    assert (verdict["status"], verdict["arm"]) == ("no_difference", None)


@pytest.mark.parametrize("units", [0, 1, 2, 5, 19])
def test_a_handful_of_units_names_no_winner_however_they_fall(traffic, units):
    report = traffic.rates(units, control=0, gentle=1).report()
    assert report["verdict"]["headline"].startswith("Too early")
    assert report["verdict"]["more_units"] > 0
    assert metric(report, "resolved")["effects"][0]["finding"] == "too_few"
    json.dumps(report, allow_nan=False)


def test_several_arms_share_the_risk_of_a_false_winner(tmp_path):
    report = Traffic(tmp_path, arms=THREE_ARMS).rates(1000, control=0.3, b=0.3, c=0.368).report()
    assert report["verdict"]["status"] == "too_early"
    (tmp_path / "two").mkdir()
    assert (
        Traffic(tmp_path / "two").rates(1000, control=0.3, gentle=0.368).report()["verdict"]["arm"]
        == "gentle"
    )


def test_of_two_winners_the_leader_is_named_with_a_caution(tmp_path):
    verdict = Traffic(tmp_path, arms=THREE_ARMS).rates(500, control=0.2, b=0.5, c=0.52).report()["verdict"]
    assert verdict["arm"] == "c"
    assert "has not been shown to beat b" in verdict["detail"]


@pytest.mark.soak
def test_four_identical_arms_seldom_have_a_winner_at_any_of_fifty_looks(tmp_path):
    arms = ", ".join(f"{name}: {{weight: 0.25}}" for name in ("control", "b", "c", "d"))
    traffic = Traffic(tmp_path, RESOLVED + "planned_sample_size: 1000", arms)
    traffic.rates(500, control=0, b=0, c=0, d=0).save()
    database = Database(traffic.db)
    stored = unit_data.read(traffic.definition, database, START + 100 * DAY)
    database.close()
    rng, false = np.random.default_rng(2), 0
    for _ in range(1000):
        run = replace(stored, arm=rng.integers(0, 4, 2000))
        run.measured["resolved"].values = (rng.random(2000) < 0.3).astype(float)
        looks = [
            effects.follow(run.measured["resolved"], pair, 50)
            for pair in effects.pairs(traffic.definition, run)
        ]
        false += any((abs(each.difference) > each.half_width).any() for each in looks)
    assert false <= 50
    assert len(metric(analyse(traffic.definition, run, START), "resolved")["effects"]) == 3


def test_a_guardrail_bars_an_arm_that_would_have_won(tmp_path):
    traffic, rng = Traffic(tmp_path, RESOLVED + "guardrails: turns_taken"), Random(1)
    for _ in range(300):
        for arm, rate, longest in (("control", 0.2, 3), ("gentle", 0.6, 6)):
            traffic.add(
                arm, {"resolved": rng.random() < rate}, turns=[(False, False)] * rng.randint(1, longest)
            )
    report = traffic.report()
    assert metric(report, "resolved")["effects"][0]["finding"] == "better"
    assert (report["verdict"]["status"], report["verdict"]["arm"]) == ("harmful", "control")
    assert "the guardrail turns_taken" in report["verdict"]["detail"]


def test_a_unit_enters_only_once_its_window_has_passed(traffic):
    traffic.add("control", {"resolved": False}, at=START)
    traffic.add("control", {"resolved": True}, at=START + DAY / 2)
    report = traffic.report(START + DAY + 1)
    assert (report["arms"][0]["analysed"], report["arms"][0]["waiting"]) == (1, 1)
    assert means(report, "resolved") == [0, None]
    assert "1 unit is still within the outcome window of 1 day" in report["verdict"]["detail"]
    assert means(traffic.report(START + 2 * DAY), "resolved") == [0.5, None]


def test_what_happens_after_the_window_changes_nothing(traffic):
    traffic.add(
        "control",
        {"resolved": False},
        at=START,
        turns=[(True, False), (False, False), (False, True, 2 * DAY)],
    )
    traffic.outcome("resolved", True, START + 120)
    traffic.outcome("resolved", False, START + 2 * DAY)
    traffic.add("control", {"resolved": False}, unit="c1", at=START + 3 * DAY)
    report = traffic.report()
    found = [
        means(report, name)[0] for name in ("resolved", "turns_taken", "share_stuck", "reached_sufficiency")
    ]
    assert found == [1, 2, 0.5, 0]
    assert "resolved for 1 unit" in said(report, "late_outcomes")


def test_one_busy_user_counts_once(tmp_path):
    plan = "metrics: {resolved: yes_no, rating: number, spend: {type: number, per_unit: sum}}\n" + RESOLVED
    traffic = Traffic(tmp_path, plan)
    for _ in range(200):
        traffic.add("gentle", {"resolved": True, "rating": 5, "spend": 1}, unit="busy")
    traffic.add("gentle", {"resolved": False, "rating": 1, "spend": 0}, unit="quiet")
    report = traffic.report()
    assert (report["arms"][1]["units"], report["arms"][1]["conversations"]) == (2, 201)
    assert [means(report, name)[1] for name in ("resolved", "rating", "spend")] == [0.5, 3, 100]


@pytest.mark.parametrize(("control", "gentle", "alarm"), [(550, 450, False), (560, 440, True)])
def test_a_sample_ratio_mismatch_withholds_the_verdict(traffic, control, gentle, alarm):
    report = traffic.rates(control, control=0.2).rates(gentle, gentle=0.6).report()
    assert report["verdict"]["status"] == ("unreliable" if alarm else "winner")
    assert troubles(report) == ({"sample_ratio_mismatch": "failed"} if alarm else {})


def test_a_unit_in_two_arms_is_reported_and_stays_in_its_first(traffic):
    traffic.rates(50, control=0.5, gentle=0.5).add("gentle", {"resolved": True}, unit="c1")
    report = traffic.report()
    assert troubles(report) == {"units_in_two_arms": "warning"}
    assert [arm["units"] for arm in report["arms"]] == [50, 50]


@pytest.mark.parametrize("gentle", ["gentle: {weight: 0}", "other: {weight: 0}"])
def test_traffic_in_an_arm_without_weight_is_reported(traffic, gentle):
    traffic.rates(50, control=0.5, gentle=0.5).define(arms=f"control: {{weight: 1}}, {gentle}")
    report = traffic.rates(500, control=0.9).report()
    assert troubles(report) == {"zero_weight_traffic": "warning", "definition_changed": "warning"}
    assert "gentle has 50 conversations" in said(report, "zero_weight_traffic")
    assert metric(report, "resolved")["effects"][0]["difference"] == 0


def test_new_weights_at_a_better_time_do_not_fake_an_effect(tmp_path):
    traffic = Traffic(tmp_path, arms=UNEVEN).rates(900, control=0.2).rates(100, gentle=0.2)
    traffic.define()
    report = traffic.rates(600, control=0.6, gentle=0.6).report()
    control, gentle = means(report, "resolved")
    assert gentle - control > 0.15  # what pooling would have claimed
    assert metric(report, "resolved")["effects"][0]["difference"] == pytest.approx(0)
    assert troubles(report) == {"definition_changed": "warning"}
    assert "the weights" in said(report, "definition_changed")
    assert "1,000 units for gentle" in said(report, "definition_changed")


def test_raising_the_coverage_keeps_every_unit(tmp_path):
    traffic = Traffic(tmp_path, RESOLVED + "coverage: 0.1").rates(50, control=0.5, gentle=0.5)
    traffic.define()
    assert (
        metric(traffic.rates(50, control=0.5, gentle=0.5).report(), "resolved")["effects"][0]["units"] == 200
    )


def test_a_primary_metric_that_was_chosen_afterwards_is_pointed_out(traffic):
    traffic.rates(50, control=0.5, gentle=0.5).define("primary: turns_taken\noutcome_window: 1 day")
    assert "in the primary metric. The intervals hold only" in said(traffic.report(), "definition_changed")


def test_rules_that_changed_mid_experiment_are_reported(traffic):
    traffic.rates(500, control=0.2, gentle=0.6).add("gentle", {"resolved": True}, revision="edited")
    report = traffic.report()
    assert troubles(report) == {"rules_changed": "warning"}
    assert "The rules of gentle changed mid-experiment" in said(report, "rules_changed")
    assert "read the checks" in report["verdict"]["detail"]


def test_an_arm_cannot_win_by_losing_its_bad_reports(tmp_path):
    traffic, rng = Traffic(tmp_path, RATED), Random(1)
    for _ in range(500):
        rating = rng.randint(1, 5)
        traffic.add("control", {"rating": rating})
        traffic.add("gentle", {"rating": rating} if rating > 2 else {})
    report = traffic.report()
    assert troubles(report) == {"missing_outcomes": "failed"}
    assert report["verdict"]["status"] == "unreliable"
    assert [arm["missing"] > 0 for arm in metric(report, "rating")["arms"]] == [False, True]
    traffic.define(RATED + "metrics: {rating: {type: number, missing: 1.5}}")
    assert metric(traffic.report(), "rating")["effects"][0]["finding"] == "unclear"


def test_a_host_may_report_only_the_yeses(traffic):
    for index in range(500):
        traffic.add("control", {"resolved": True} if index % 5 == 0 else {})
        traffic.add("gentle", {"resolved": True} if index % 2 == 0 else {})
    report = traffic.report()
    assert means(report, "resolved") == [0.2, 0.5]
    assert (troubles(report), report["verdict"]["arm"]) == ({}, "gentle")


def test_a_primary_metric_that_nobody_reports_is_pointed_out(traffic):
    for arm in ("control", "gentle"):
        traffic.add(arm, {"rating": True})
    assert "Nothing has been reported in time for resolved" in said(traffic.report(), "missing_outcomes")


def test_conversations_that_never_reach_sufficiency_are_pointed_out(tmp_path):
    verdict = Traffic(tmp_path, "").rates(100, control=0, gentle=0).report()["verdict"]
    assert verdict["status"] == "too_early" and "without a `goal`" in verdict["detail"]


@pytest.mark.parametrize(("reported", "status"), [("complaints", "unreliable"), ("rating", "winner")])
def test_a_guardrail_that_is_reported_under_a_like_name_withholds_the_verdict(tmp_path, reported, status):
    traffic = Traffic(tmp_path, RESOLVED + "guardrails: [{metric: complaint, direction: decrease}]")
    traffic.rates(500, control=0.3, gentle=0.6).add("gentle", {"resolved": True, reported: True})
    report = traffic.report()
    assert report["verdict"]["status"] == status
    assert ("but complaints has" in said(report, "missing_outcomes")) == (status == "unreliable")


def test_yeses_that_were_reported_as_numbers_are_named_as_the_cause(traffic):
    for index in range(400):
        traffic.add("control", {"resolved": 1} if index % 4 == 0 else {})
        traffic.add("gentle", {"resolved": 1} if index % 4 else {})
    assert "declare it as `yes_no`" in traffic.report()["verdict"]["detail"]
    traffic.define(RESOLVED + "metrics: {resolved: yes_no}")
    assert traffic.report()["verdict"]["status"] == "winner"
