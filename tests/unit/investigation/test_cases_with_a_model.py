"""`analyse_scenario`, `start_case` and `update_case`, with scripted models."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.model_doubles import (
    ANALYSIS,
    BROWSERS,
    NO_OUTAGE,
    NO_OUTAGE_READ,
    PROVIDER,
    SAFARI,
    SAFARI_READ,
    SCENARIO,
    Scripted,
    answered,
    settled,
    started,
)

from confidence import Choice, Facilitator
from confidence.graph.model import SituationGraph, parse
from confidence.graph.query import validate_graph_references
from confidence.investigation import analyse_scenario, archive, start_case, update_case
from confidence.llm import ModelError

DOWN = ModelError("unreachable", "cannot reach it")


def node(result, label):
    return next(each for each in result["situationGraph"]["nodes"] if each["label"] == label)


def said(result):
    return [each.answer for each in archive.loads(result["state"]).case.evidence]


def test_an_analysis():
    result = analyse_scenario(SCENARIO, provider=Scripted(ANALYSIS))
    assert (result["success"], result["validationStatus"], result["modelName"]) == (True, "valid", "scripted")
    assert (result["promptVersion"], result["nextQuestion"]) == ("v0.4", BROWSERS)
    assert json.loads(result["rawResponse"]) == ANALYSIS
    assert result["inputClassification"] == {"type": "unexplained_change"}
    assert [each["kind"] for each in result["evidence"]] == ["metric", "transition"]
    assert result["reconstruction"]["goal"] == "Should we roll back?"


def test_a_failed_analysis_keeps_the_raw_reply():
    result = analyse_scenario(SCENARIO, prompt_version="v0.3", provider=Scripted("Sorry!"))
    assert (result["success"], result["validationStatus"], result["statusCode"]) == (False, "invalid", 502)
    assert (result["rawResponse"], result["reconstruction"]) == ("Sorry!", None)
    assert result["errors"] == ["the reply is not a JSON object"]


def test_a_case_runs_from_a_scenario_to_closure():
    first = started()
    assert (first["nodeCount"], first["edgeCount"], first["completionStatus"]) == (6, 1, "insufficient")
    assert first["activeUnknownNodeId"] == node(first, BROWSERS)["id"] and BROWSERS in first["nextQuestion"]
    second = answered(first, SAFARI, SAFARI_READ)
    assert second["resolvedNodes"] == second["nodeChanges"]["updated"] == [first["activeUnknownNodeId"]]
    assert len(second["nodeChanges"]["added"]) == len(second["edgeChanges"]["added"]) == 1
    assert PROVIDER in second["nextQuestion"] and second["decision"]["turn"] == 2
    third = answered(second, NO_OUTAGE, NO_OUTAGE_READ)
    assert (third["completionStatus"], third["activeUnknownNodeId"]) == ("sufficient", None)
    assert "The new form is broken" in third["nextQuestion"] and "font" not in third["nextQuestion"]
    assert third["narrative"]["known"][0].startswith("Conclusion: The new form is broken")
    assert answered(third, "No, nothing.")["decision"]["behaviour"] == "conclude"
    assert json.loads(json.dumps(third, allow_nan=False)) == third


def test_counter_evidence_reopens_a_case_until_it_is_explained():
    clash = {
        "findings": [{"id": "f1", "text": "The old form fails too", "kind": "observation"}],
        "links": [{"from": "f1", "relationship": "contradicts", "to": "n3"}],
    }
    result = answered(settled(), "The old form fails too.", clash)
    assert result["completionStatus"] == "reopened" and "The old form fails too" in result["nextQuestion"]
    assert len(result["narrative"]["conflicts"]) == 1
    result = answered(result, "That test used an expired card.", {"reconciled": ["c1"]})
    assert result["completionStatus"] == "sufficient" and node(result, "The old form fails too")


def test_a_conclusion_must_be_earned_again_for_a_new_goal_or_after_a_support_falls():
    again = {"changes": [{"node": "n3", "status": "supported"}]}
    moved = answered(settled(), "Now about refunds.", goal="Do we owe refunds?")
    assert moved["completionStatus"] == "insufficient"
    assert answered(moved, "The same cause applies.", again)["completionStatus"] == "sufficient"
    fallen = answered(
        settled(), "It shipped on Monday.", {"changes": [{"node": "n2", "status": "contradicted"}]}
    )
    assert fallen["completionStatus"] == "reopened"
    assert answered(fallen, "Safari alone proves it.", again)["completionStatus"] == "sufficient"


def test_a_question_is_not_so_heavy_that_the_assessment_would_call_it_overloading():
    result = answered(started(), SAFARI, SAFARI_READ)
    assert "Still open" in result["nextQuestion"] and result["nextQuestion"].count("?") == 2


def test_when_only_a_live_check_remains_it_is_offered():
    reply = {"reranked": [{"unknown": "n5", "needsObservation": True}], "nextCheck": "Try a test card"}
    result = answered(answered(started(), SAFARI, SAFARI_READ), "We would have to try it.", reply)
    assert (
        result["completionStatus"] == "awaiting_observation" and "Try a test card" in result["nextQuestion"]
    )


@pytest.mark.parametrize("answer", ["The checkout is still throwing errors at customers.", "I don't know."])
@pytest.mark.parametrize("question", [None, "What is happening?"])
def test_a_loop_is_seen_through_the_calls_even_if_the_model_keeps_finding_news(answer, question):
    result, decisions = started(), []
    for number in range(7):
        news = {"findings": [{"id": "f1", "text": f"Checkout is throwing errors, wording {number}"}]}
        result = answered(result, answer, news, previousQuestion=question)
        decisions.append(result["decision"])
    progress = {each["assessment"]["progress"]["value"] for each in decisions}
    assert "looping" in progress and "pause" in {each["behaviour"] for each in decisions}


def test_an_unknown_that_gets_no_answer_is_not_pressed_or_taken_as_answered():
    result = answered(started(), "No idea.", {"answered": [{"unknown": "n4", "answer": "No idea"}]})
    assert result["resolvedNodes"] == [] and result["activeUnknownNodeId"] == node(result, PROVIDER)["id"]


def test_a_question_is_not_an_answer():
    assert (
        answered(started(), SAFARI, {"answered": [{"unknown": "n5", "answer": BROWSERS}]})["resolvedNodes"]
        == []
    )


class Always:
    def __init__(self, behaviour):
        self.behaviour = behaviour

    def select(self, readiness, context):
        return Choice(self.behaviour)


@pytest.mark.parametrize(
    "behaviour", ["acknowledge", "clarify", "narrow_focus", "observe_pattern", "validate"]
)
def test_the_question_follows_the_behaviour_and_names_the_unknown(behaviour):
    result = started(facilitator=Facilitator(strategy=Always(behaviour)))
    assert result["decision"]["behaviour"] == behaviour and BROWSERS in result["nextQuestion"]
    assert result["nextQuestion"].startswith(result["decision"]["say"][:8])


@pytest.mark.parametrize(
    ("wording", "taken"),
    [
        ("Thanks. Can you tell which browsers are affected?", True),
        ("Thanks. Who chose the font?", False),
        ("The affected browsers are all Safari. Shall we close?", False),
        (BROWSERS, False),
        ("\x1b[2J Which browsers are affected?", False),
    ],
)
def test_a_model_may_word_the_question_but_not_change_its_aim(wording, taken):
    result = start_case({"scenario": SCENARIO}, provider=Scripted(ANALYSIS, wording=wording))
    assert (result["nextQuestion"] == wording) is taken and "browsers" in result["nextQuestion"]


def test_what_a_model_makes_up_is_not_shown_as_known():
    reply = {
        "answered": [{"unknown": "n4", "answer": "Netscape, mostly during thunderstorms"}],
        "findings": [
            {"id": "f1", "text": "The database caught fire", "kind": "observation"},
            {"id": "f2", "text": "Safari users see errors", "kind": "observation", "source": "an audit"},
        ],
    }
    result = answered(started(), SAFARI, reply)
    assert node(result, "The database caught fire")["kind"] == "assumption"
    assert (
        node(result, "Safari users see errors")["sources"] == [] and node(result, BROWSERS)["value"] == SAFARI
    )


@pytest.mark.parametrize("provider", [None, Scripted(DOWN), Scripted("{}"), Scripted(RuntimeError("secret"))])
def test_a_failed_start_opens_on_a_minimal_graph_and_the_scenario_is_read_later(provider):
    result = start_case({"scenario": SCENARIO}, provider=provider)
    assert (result["success"], result["nodeCount"], result["edgeCount"]) == (False, 1, 0)
    assert (
        result["error"] and result["graphSummary"] and result["nextQuestion"] and "secret" not in str(result)
    )
    model = Scripted(ANALYSIS)
    assert answered(result, SAFARI, model)["nodeCount"] == 7
    assert [each["said"] for each in model.view["new"]] == [SCENARIO, SAFARI]


def test_a_failed_update_loses_nothing_whether_it_is_sent_again_or_not():
    first = started()
    failed = answered(first, SAFARI, DOWN)
    shape = {
        "success": False,
        "nodeChanges": {},
        "edgeChanges": {},
        "resolvedNodes": [],
        "nextQuestion": None,
    }
    assert failed.items() >= {**shape, "errorCode": "unreachable", "retryable": True}.items()
    assert failed["situationGraph"] == first["situationGraph"] and said(failed) == [SCENARIO, SAFARI]
    retried, untroubled = answered(failed, SAFARI, SAFARI_READ), answered(first, SAFARI, SAFARI_READ)
    assert retried | {"state": ""} == untroubled | {"state": ""}
    assert len(said(answered(failed, SAFARI, previousQuestion="And on phones?"))) == 3
    model = Scripted(NO_OUTAGE_READ)
    assert answered(failed, NO_OUTAGE, model)["decision"]["turn"] == 3
    assert [each["said"] for each in model.view["new"]] == [SAFARI, NO_OUTAGE]


@pytest.mark.parametrize(
    ("bad", "problem"),
    [
        ('{"findings": [', "not valid JSON"),
        ({"error": "overloaded"}, "none of the keys"),
        ({"findings": [{"text": "x", "kind": "fact"}]}, "findings[0].kind"),
        ({"findings": [{"id": "f1", "text": " "}]}, "f1 has no text"),
        ({"findings": [{"text": "Safari", "source": "@9"}]}, "'@9' is not an id"),
        ({**SAFARI_READ, "links": [{"from": "f1", "relationship": "supports", "to": "n99"}]}, "'n99'"),
        ({"answered": [{"unknown": "n1", "answer": "x"}]}, "'n1' is not an id"),
        ({"newAnswer": SCENARIO, "findings": []}, "already recorded"),
        ({"findings": ANALYSIS["findings"][1:], "changes": []}, "already recorded"),
        (
            {
                "hypotheses": [{"id": "h1", "text": "Fate"}],
                "changes": [{"node": "h1", "status": "supported"}],
            },
            "no finding is linked",
        ),
        ({"changes": [{"node": "n4", "status": "supported"}]}, "is a question"),
        ({"changes": [{"node": "n3", "status": each} for each in ("supported", "weakened")]}, "two statuses"),
        ({**SAFARI_READ, "findings": [{"id": "f1", "text": each} for each in "AB"]}, "two items"),
    ],
)
def test_a_bad_reply_is_repaired_twice_at_most(bad, problem):
    first, model = started(), Scripted(bad)
    failed = answered(first, SAFARI, model)
    assert (failed["errorCode"], len(model.requests)) == ("invalid_reply", 3) and problem in failed["errors"][
        0
    ]
    assert failed["situationGraph"] == first["situationGraph"] and problem in model.requests[1].user
    mended = answered(first, SAFARI, Scripted(bad, SAFARI_READ))
    replies = [each for each in archive.loads(mended["state"]).replies if each.task == "update"]
    assert mended["success"] and [bool(each.problems) for each in replies] == [True, False]


def test_the_last_repair_asks_for_less_and_the_decision_says_so():
    model = Scripted("no", "no", {"findings": [{"text": SAFARI}]})
    result = answered(started(), SAFARI, model)
    assert model.requests[-1].schema["required"] == ["findings"] and node(result, SAFARI)
    assert "only to list" in result["decision"]["warnings"][0]


REFERENCES = st.sampled_from(["n1", "n2", "n3", "n4", "n5", "f1", "h1", "u1", "n0"])
WORDS = st.sampled_from([SAFARI, BROWSERS, "n1", "\ud83d", "conclude"]) | st.text(max_size=8)


def some(**fields):
    return st.lists(st.fixed_dictionaries(fields), max_size=2)


REPLIES = st.fixed_dictionaries(
    {"nextCheck": WORDS | st.none() | st.floats(), "behaviour": st.just("conclude")},
    optional={
        "findings": some(id=REFERENCES, text=WORDS, source=WORDS, area=WORDS),
        "hypotheses": some(id=REFERENCES, text=WORDS),
        "unknowns": some(id=REFERENCES, question=WORDS, needsObservation=st.booleans()),
        "links": some(
            **{"from": REFERENCES},
            relationship=st.sampled_from(["supports", "contradicts", "depends_on"]),
            to=REFERENCES,
        ),
        "answered": some(unknown=REFERENCES, answer=WORDS),
        "changes": some(node=REFERENCES, status=st.sampled_from(["supported", "contradicted"]), reason=WORDS),
    },
)


@given(st.lists(REPLIES | st.text(max_size=20), min_size=2, max_size=4), WORDS)
@pytest.mark.soak
def test_nothing_that_a_model_returns_corrupts_the_graph_or_selects_the_ineligible(replies, wording):
    result = started()
    for number, reply in enumerate(replies):
        before = result["situationGraph"]
        result = answered(result, f"{SAFARI} Case {number}.", Scripted(reply, wording=wording))
        graph, decision = parse(SituationGraph, result["situationGraph"]), result["decision"]
        assert validate_graph_references(graph) == []
        assert {each["id"] for each in before["nodes"]} <= graph.by_id.keys()
        assert result["success"] or (result["errorCode"], result["situationGraph"]) == (
            "invalid_reply",
            before,
        )
        vetoed = {each["behaviour"] for each in decision["readiness"]["inappropriate"]}
        assert decision["behaviour"] in set(decision["readiness"]["available"]) - vetoed
        assert len(archive.loads(result["state"].encode().decode()).case.evidence) == number + 2


def test_a_graph_and_a_question_are_enough_to_go_on():
    result = started()
    for answer, reply in [(SAFARI, SAFARI_READ), (NO_OUTAGE, NO_OUTAGE_READ)]:
        body = {"situationGraph": result["situationGraph"], "previousQuestion": result["nextQuestion"]}
        result = update_case({**body, "answer": answer}, provider=Scripted(reply))
    assert result["completionStatus"] == "sufficient"


def test_a_host_may_edit_the_graph_and_the_archive_keeps_what_it_replaced():
    done = settled()
    graph = done["situationGraph"]
    edited = {**graph, "flags": ["verification_failed"], "nodes": graph["nodes"][1:]}
    result = answered(done, "The fix failed.", situationGraph=edited)
    assert result["completionStatus"] == "reopened" and result["nodeCount"] == done["nodeCount"] - 1
    assert [each.id for each in archive.loads(result["state"]).replaced_nodes] == [graph["nodes"][0]["id"]]


def test_a_hosts_facts_reach_the_rules(write):
    rules = "format: 1\nextends: default\nfacts: {tier: [free, paid]}\nrules:\n"
    rules += "- {id: paid, when: {tier: paid}, presses: connect, weight: 99}"
    facilitator = Facilitator(write("rules.yaml", rules))
    assert started(facilitator=facilitator, facts={"tier": "paid"})["decision"]["behaviour"] == "connect"


LOOSE = {"edges": [{"id": "e", "fromNodeId": "a", "toNodeId": "b"}]}


@pytest.mark.parametrize(
    ("call", "body", "field"),
    [
        *((start_case, {"scenario": bad}, "scenario") for bad in ("", " \n", "x" * 10_001, None, 5)),
        (start_case, {"scenario": "x", "promptVersion": "v9"}, "promptVersion"),
        (start_case, {"scenario": "x", "facts": {"a": []}}, "facts.a"),
        (start_case, {"scenario": "x", "gaol": "y"}, "gaol"),
        (start_case, "x", ""),
        (update_case, {"answer": "x" * 5001, "state": "x"}, "answer"),
        (update_case, {"answer": "x"}, "state"),
        (update_case, {"answer": "x", "state": "[]"}, "state"),
        (update_case, {"answer": "x", "situationGraph": {}}, "previousQuestion"),
        (update_case, {"answer": "x", "situationGraph": LOOSE, "previousQuestion": "y"}, "situationGraph"),
    ],
    ids=lambda value: getattr(value, "__name__", str(value)[:30]),
)
def test_a_bad_request_names_its_field_and_reaches_no_model(call, body, field):
    model = Scripted(ANALYSIS)
    result = call(body, provider=model)
    assert (result["success"], result["statusCode"], result["field"]) == (False, 400, field)
    assert model.requests == []


def test_the_limits_themselves_are_allowed():
    assert answered(started(scenario="é" * 10_000), "é" * 5000)["success"]
