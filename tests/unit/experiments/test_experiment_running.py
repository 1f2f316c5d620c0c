"""Running an experiment, from Python and from the service."""

import asyncio
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random

import numpy as np
import pytest
from support import generators
from support.servers import CHECKOUT, ROOT, environment, eventually, fault
from support.simulated import means, troubles

from confidence import ConflictError, Experiment, Facilitator, InputError, NotFoundError, Store

LOOP = [{"question": "What have you tried?", "answer": "I restarted the pump, and it stopped again."}] * 8
BLIND = """
    extends: default
    convergence: {min_certainty: 0.9}
    thresholds:
      progress: {loop_turns: 16, stalled_turns: 16, window: 16}
      phase: {min_stay: 5, established: 8}
"""


@pytest.fixture
def define(write):
    write("blind.yaml", BLIND)

    def define(other="strategy: weighted", more="", weights=(0.5, 0.5), name="trial"):
        arms = f"control: {{weight: {weights[0]}}}, other: {{weight: {weights[1]}, {other}}}"
        return write("experiment.yaml", f"name: {name}\narms: {{{arms}}}\n{more}")

    return define


@pytest.fixture
def start(define, tmp_path):
    opened = []

    def start(*arguments, db=tmp_path / "store.db", watch=False, **keys):
        opened.append(Experiment(define(*arguments, **keys), db, watch=watch))
        return opened[-1]

    yield start
    for experiment in opened:
        experiment.close()


def id_in(experiment, arm, prefix="c"):
    return next(id for n in count() if experiment.assign(id := f"{prefix}{n}").arm == arm)


def test_each_arm_decides_as_its_own_facilitator_would_and_says_so(start, db_url):
    experiment = start("rules: default, strategy: weighted", db=db_url)
    for arm, strategy in (("control", "priority"), ("other", "weighted")):
        id = id_in(experiment, arm)
        ours, alone = (
            each.start(id, goal=CHECKOUT["goal"]) for each in (experiment, Facilitator("default", strategy))
        )
        assert (ours.arm, ours.deliver) == (arm, True)
        for turn in CHECKOUT["turns"]:
            decision = ours.step(turn).to_dict()
            exposure = decision.pop("experiment")
            assert decision == json.loads(json.dumps(alone.step(turn).to_dict()))
            assert (exposure["name"], exposure["arm"], exposure["unit"]) == ("trial", arm, id)
            assert 0 < decision["propensity"] <= 1
        experiment.record(id, {"resolved": arm == "other", "Rating": 4})
    report = experiment.report()
    assert report["definition_hash"] == exposure["definition_hash"]
    found = [means(report, name) for name in ("reached_sufficiency", "turns_taken", "resolved", "rating")]
    assert found == [[1, 1], [len(CHECKOUT["turns"])] * 2, [0, 1], [4, 4]]


def test_a_conversation_keeps_its_arm_through_a_restart_and_new_weights(start):
    first = start()
    id = id_in(first, "other")
    first.start(id).step(LOOP[0])
    second = start(weights=(1, 0))
    assert second.assign(id).arm == "control"
    decision = second.start(id).step(LOOP[0])
    assert (decision.turn, decision.experiment.arm, decision.strategy) == (2, "other", "weighted")
    assert troubles(second.report()).keys() >= {"zero_weight_traffic", "definition_changed"}


def test_a_conversation_whose_arm_was_removed_goes_on_with_a_warning(start, write, tmp_path):
    start(weights=(0, 1)).start("a").step(LOOP[0])
    file = write("new.yaml", "name: trial\narms: {control: {weight: 0.5}, third: {weight: 0.5}}")
    with Experiment(file, tmp_path / "store.db") as experiment:
        decision = experiment.start("a").step(LOOP[0])
        assert decision.strategy == "priority" and "no longer in the experiment" in decision.warnings[-1]
        assert [arm["units"] for arm in experiment.report()["arms"]] == [0, 0, 1]


def test_a_units_conversations_share_its_arm(start):
    experiment = start()
    unit = id_in(experiment, "other", "user")
    assert {experiment.start(f"c{n}", unit=unit).arm for n in range(8)} == {"other"}
    assert experiment.start("c0").arm == "other"
    assert [(arm["units"], arm["conversations"]) for arm in experiment.report()["arms"]] == [(0, 0), (1, 8)]
    with pytest.raises(ConflictError, match="unit"):
        experiment.start("c0", unit="someone else")


def test_those_outside_get_the_control_and_are_not_counted(start, tmp_path):
    with Store(tmp_path / "store.db") as store:
        store.step("earlier", 1, LOOP[0])
    experiment = start(more="coverage: 0.5", weights=(0, 1))
    for id in ("earlier", id_in(experiment, None)):
        decision = experiment.start(id).step(LOOP[0])
        assert (decision.experiment.arm, decision.strategy, decision.experiment.deliver) == (
            None,
            "priority",
            True,
        )
        assert experiment.record(id, {"resolved": True})["outcomes"] == {"resolved": "ignored"}
    assert experiment.report()["verdict"]["status"] == "no_data"


def test_a_holdout_is_assessed_but_given_no_advice(start):
    conversation = start("deliver: false", weights=(0, 1)).start("a")
    unused = Facilitator().start("a")
    assert not conversation.deliver
    for turn in LOOP:
        decision, alone = conversation.step(turn), unused.step(turn | {"delivered": "none"})
        assert (decision.guidance, decision.say, decision.experiment.deliver) == ("", None, False)
        assert (decision.behaviour, decision.assessment.progress.value) == (
            alone.behaviour,
            alone.assessment.progress.value,
        )


def test_an_arm_cannot_win_by_redefining_stuck(start):
    experiment = start("rules: blind.yaml")
    seen = {}
    for arm in ("control", "other"):
        conversation = experiment.start(id_in(experiment, arm))
        decisions = [conversation.step(turn) for turn in LOOP]
        seen[arm] = sum(each.assessment.progress.value in ("looping", "stalled") for each in decisions)
    assert seen["other"] < seen["control"]
    assert means(experiment.report(), "share_stuck") == [seen["control"] / len(LOOP)] * 2


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.soak
def test_a_shadow_logs_what_it_would_have_chosen_and_changes_nothing(start, tmp_path, seed):
    turns = generators.turns(Random(seed), 20) if seed else CHECKOUT["turns"]
    experiment = start("rules: blind.yaml, strategy: weighted, shadow: true", weights=(1, 0))
    real, alone = experiment.start("a"), Facilitator().start("a")
    shadow = Facilitator(tmp_path / "blind.yaml", "weighted").start("a")
    last, agreed = "none", 0
    for turn in turns:
        decision = real.step(turn)
        assert decision.readiness == alone.step(turn).readiness
        would = shadow.step(turn | {"delivered": last if turn.get("question") else "none"})
        logged = decision.experiment.shadow["other"]
        assert (logged.behaviour, logged.propensity) == (would.behaviour, would.propensity)
        last, agreed = decision.behaviour, agreed + (would.behaviour == decision.behaviour)
    report = experiment.report()
    assert (report["shadows"][0]["agreement"], report["verdict"]["status"]) == (
        agreed / len(turns),
        "no_comparison",
    )


def test_a_shadow_whose_selector_fails_says_so(start, monkeypatch):
    monkeypatch.setattr("confidence.selection.weighted.Weighted.select", lambda *arguments: 1 / 0)
    decision = start("strategy: weighted, shadow: true", weights=(1, 0)).start().step(LOOP[0])
    assert decision.warnings[0].startswith("In the shadow arm 'other': The selector 'weighted' failed")


def test_chat_messages_and_asyncio(start):
    conversation = start().start()
    said = [{"role": "user", "content": "The pump stops."}, {"role": "assistant", "content": "When?"}]
    assert [each.turn for each in conversation.feed(said)] == [1]
    assert [each.turn for each in asyncio.run(conversation.afeed(said))] == [2]
    with pytest.raises(InputError):
        conversation.step({"anser": "At night."})
    assert asyncio.run(conversation.astep({"answer": "At night."})).turn == conversation.turn == 3


def test_repeated_corrected_and_late_reports_are_safe(start, db_url):
    experiment = start(more="outcome_window: 0.5 seconds", weights=(1, 0), db=db_url)
    experiment.start("a")
    early = datetime.now(UTC) - timedelta(seconds=10)
    time.sleep(0.5)

    def record(value, at=None):
        return experiment.record("a", {"rating": value}, at=at)["outcomes"]["rating"]

    assert [record(2, early), record(2, early), record(2)] == ["recorded", "repeated", "repeated"]
    assert record(np.int64(4), (early + timedelta(seconds=1)).isoformat()) == "corrected"
    assert record(2, early) == "repeated"  # a retry that was overtaken by the correction
    assert record(1) == "late"
    report = experiment.report()
    assert (means(report, "rating")[0], troubles(report)) == (4, {"late_outcomes": "warning"})


def test_reports_that_race_count_once(start, db_url):
    experiment = start(db=db_url, more="metrics: {spend: {type: number, per_unit: sum}}", weights=(1, 0))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: experiment.start("a") and experiment.record("a", {"spend": 3}), range(24)))
    assert means(experiment.report(), "spend")[0] == 3


def test_a_report_for_an_earlier_experiment_goes_to_that_one(start):
    earlier = start(more="metrics: {resolved: yes_no}", weights=(1, 0))
    earlier.start("a")
    later = start(more="metrics: {rating: number}", name="sequel")
    assert later.record("a", {"resolved": True})["experiment"] == "trial"
    assert means(earlier.report(), "resolved")[0] == 1
    assert "It does hold 'trial'" in later.report()["verdict"]["detail"]


def test_a_report_with_a_fault_names_it_and_stores_nothing(start):
    experiment = start(more="metrics: {resolved: yes_no, rating: number}", weights=(1, 0))
    experiment.start("a")
    for outcomes, at, words in (
        ({"resolvd": True}, None, "outcomes.resolvd: .*Did you mean 'resolved'"),
        ({"resolved": 2}, None, "true or false"),
        ({"resolved": None}, None, "true or false"),
        ({"Rating": 4}, None, "given twice"),
        ({"rating": True}, None, "must be a number"),
        ({"rating": float("nan")}, None, "finite"),
        ({"rating": 10**400}, None, "finite"),
        ({"turns_taken": 1}, None, "built in"),
        ({"a\0": 1}, None, "printable"),
        ({}, "2026-03-01", "at: must be a time with its zone"),
        ({}, "2999-01-01T00:00:00Z", "future"),
        ({}, "2001-01-01T00:00:00Z", "before the conversation"),
    ):
        with pytest.raises(InputError, match=words):
            experiment.record("a", {"rating": 3} | outcomes, at=at)
    with pytest.raises(NotFoundError):
        experiment.record("b", {"rating": 3})
    assert means(experiment.report(), "rating")[0] is None


def test_rules_that_reload_under_traffic_are_reported(start, write):
    experiment = start("rules: blind.yaml", weights=(0, 1), watch=True)
    conversation = experiment.start("a")
    before = conversation.step(LOOP[0]).rules_revision
    write("blind.yaml", "extends: default")
    eventually(lambda: conversation.step(LOOP[0]).rules_revision != before)
    assert troubles(experiment.report())["rules_changed"] == "warning"


def test_the_service_runs_it_from_turns_to_report(serve, define, cli, db_url):
    file = define("deliver: false", "metrics: {resolved: yes_no}\nprimary: {metric: resolved, direction: up}")
    server, experiment = serve("--experiment", file, "--db", db_url), Experiment(file)
    for arm in ("control", "other"):
        unit = id_in(experiment, arm, "user")
        replies = [server.turn(arm, n, LOOP[0] | {"unit": unit}).json() for n in (1, 2, 3, 4, 4)]
        assert replies[-1] == replies[-2]
        assert {(each["experiment"]["arm"], bool(each["guidance"])) for each in replies} == {
            (arm, arm == "control")
        }
        url, body = f"/v1/conversations/{arm}/outcomes", {"outcomes": {"resolved": arm == "control"}}
        assert [server.http.post(url, json=body).json()["outcomes"]["resolved"] for _ in "12"] == [
            "recorded",
            "repeated",
        ]
    assert fault(server.turn("other", 5, {"unit": "someone else"}))[::2] == (409, "unit")
    assert fault(server.turn("new", 1, {"unit": []}))[::2] == (422, "unit")
    assert fault(server.http.post(url, json={"outcomes": {"resolved": 7}}))[::2] == (422, "outcomes.resolved")
    assert server.http.post("/v1/conversations/nobody/outcomes", json=body).status_code == 404
    report = cli("experiment", "report", file, "--db", db_url, "--json").json
    assert (means(report, "resolved"), means(report, "turns_taken")) == ([1, 0], [4, 4])
    server.http.delete("/v1/conversations/other")
    assert means(cli("experiment", "report", file, "--db", db_url, "--json").json, "resolved") == [1, None]


@pytest.mark.soak
def test_the_example_runs_and_says_that_it_is_simulated(cli, tmp_path):
    folder, db = ROOT / "examples" / "experiment", tmp_path / "simulated.db"
    command = [sys.executable, folder / "simulate.py", db, "80"]
    assert "SIMULATED result" in subprocess.check_output(command, text=True, env=environment())
    report = cli("experiment", "report", folder / "experiment.yaml", "--db", db, "--json").json
    control, gentle = report["arms"]
    assert "SIMULATED" in report["description"] and control["analysed"] + gentle["analysed"] == 80
    assert "pause" in control["behaviours"] and "offer_a_break" in gentle["behaviours"]
