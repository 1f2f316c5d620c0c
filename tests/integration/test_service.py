"""The routes, on the real server process."""

import json
import subprocess
import sys
from urllib.parse import quote

import pytest
from prometheus_client.parser import text_string_to_metric_families
from support.servers import CHECKOUT, environment, fault, made_up_model

CHAT = [
    {"role": "user", "content": "The pump stops at night."},
    {"role": "assistant", "content": "Since when?"},
    {"role": "user", "content": "Since Monday."},
]
TURNS = "/v1/conversations/refused/turns"
MESSAGES = "/v1/conversations/refused/messages"


@pytest.mark.parametrize(
    "body",
    [CHECKOUT, {"id": "unkept", "messages": CHAT}, CHAT, {"messages": []}, {"messages": CHAT * 200}],
    ids=["turns", "messages", "bare", "opening", "long"],
)
def test_decide_answers_as_the_library_does_and_keeps_nothing(service, facilitator, body):
    before = service.http.get("/v1/conversations").json()
    assert service.http.post("/v1/decide", json=body).json() == facilitator.decide(body).to_dict()
    assert service.http.get("/v1/conversations").json() == before


@pytest.mark.parametrize("id", ["plain", "naïve 🙂"])
def test_a_reply_is_in_ascii_whatever_was_said(service, id):
    reply = service.http.post("/v1/decide", json={"id": id, "messages": CHAT})
    assert reply.content.isascii() and reply.json()["conversation_id"] == id


def test_a_conversation_from_its_first_turn_to_its_deletion(serve, db_url, facilitator):
    server, serial = serve("--db", db_url), facilitator.start("c")
    replies = [server.turn("c", number, turn) for number, turn in enumerate(CHECKOUT["turns"], 1)]
    decisions = [serial.step(turn).to_dict() for turn in CHECKOUT["turns"]]
    assert [reply.json() for reply in replies] == decisions
    assert server.turn("c", 7, CHECKOUT["turns"][6]).content == replies[6].content
    for number in (7, serial.turn + 2):
        refused = server.turn("c", number, {"answer": "Something else."})
        assert fault(refused) == (409, "conflict", "turn")
        assert refused.json()["error"]["expected"] == serial.turn + 1

    get = server.http.get
    whole, page = get("/v1/conversations/c").json(), get("/v1/conversations/c?after=2&limit=3").json()
    assert (whole["decisions"], whole["turn"], whole["next"]) == (decisions, serial.turn, None)
    assert (page["decisions"], page["next"]) == (decisions[2:5], 5)
    past = get("/v1/conversations/c/turns/3/explanation?why_not=conclude").json()
    assert (past["decision"], past["reproduced"]) == (decisions[2], True)
    rules = get(f"/v1/rules/{decisions[0]['rules_revision']}").json()["rules"]
    assert server.http.post("/v1/check", json={"rules": rules}).json()["errors"] == 0

    server.turn("d", 1)
    first = get("/v1/conversations?limit=1").json()
    second = get("/v1/conversations", params={"after": first["next"]}).json()
    assert [each["id"] for each in first["conversations"] + second["conversations"]] == ["d", "c"]
    assert server.http.delete("/v1/conversations/c").status_code == 204
    assert fault(get("/v1/conversations/c")) == (404, "not_found", "id")
    assert fault(server.http.delete("/v1/conversations/c")) == (404, "not_found", "id")


def test_messages_are_as_safe_to_repeat(service, facilitator):
    def send(**body):
        return service.http.post("/v1/conversations/chat/messages", json=body)

    expected = [each.to_dict() for each in facilitator.start("chat").feed(CHAT)]
    first = send(messages=CHAT[:2])
    assert first.json() == {"next_offset": 2, "decisions": expected[:1]}
    assert send(offset=2, messages=CHAT[2:]).json() == {"next_offset": 3, "decisions": expected[1:]}
    assert send(messages=CHAT[:2]).content == first.content
    assert send(messages=CHAT).json()["decisions"] == expected
    assert fault(send(messages=CHAT[2:])) == (409, "conflict", "messages[0]")
    assert fault(send(offset=4, messages=CHAT[2:])) == (409, "conflict", "offset")


@pytest.mark.parametrize("id", ["team/7/turns", "50% off", "%2F", "a?b#c", "Zoë 😀", "../x", "a+b", " a "])
def test_an_id_may_be_any_text(service, id):
    assert service.turn(quote(id, safe=""), 1).json()["conversation_id"] == id
    assert service.http.get(f"/v1/conversations/{quote(id, safe='')}").json()["id"] == id


def test_explain_and_check_answer_as_the_commands_do(service, cli, write):
    asked = {"facts": {"progress": "looping"}, "why_not": "conclude"}
    printed = cli("explain", "progress=looping", "--why-not", "conclude", "--json").json
    assert service.http.post("/v1/explain", json=asked).json() == printed
    text = "format: 1\nextends: default\nrules:\n  - {id: a, when: {progres: stalled}, supports: [pause]}\n"
    checked = service.http.post("/v1/check", json={"rules": text})
    assert (checked.status_code, checked.json()["errors"]) == (200, 1)
    problem = checked.json()["problems"][0]
    assert (problem["line"], problem["column"], problem["help"]) == (4, 20, "Did you mean 'progress'?")


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("/v1/decide", {}, ""),
        ("/v1/decide", "text", ""),
        (
            "/v1/decide",
            {"turns": [{}, {"findings": [{"id": "f", "kind": "x"}]}]},
            "turns[1].findings[0].kind",
        ),
        ("/v1/decide", {"messages": [{"role": "user", "content": "a" * 1_100_000}]}, "messages[0].content"),
        (TURNS, {"answer": "a"}, "turn"),
        *[(TURNS, {"turn": number}, "turn") for number in (0, True, 1.5, "one", 10**30)],
        (TURNS, {"turn": 1, "anser": "a"}, "anser"),
        (TURNS, {"turn": 1, "\ud83d": "a"}, "\ufffd"),
        (TURNS, {"turn": 1, "role": "user", "content": "a"}, "role"),
        (TURNS, [{"turn": 1}], ""),
        (MESSAGES, {"messages": CHAT, "ofset": 3}, "ofset"),
        (MESSAGES, {"mesages": CHAT}, "mesages"),
        (MESSAGES, {"messages": CHAT, "ofset": None}, "ofset"),
        *[(MESSAGES, {"messages": CHAT, "offset": offset}, "offset") for offset in (-1, True, "0", 0.5)],
        ("/v1/conversations/refused/outcomes", {"outcomes": None}, "outcomes"),
        (MESSAGES, {"messages": CHAT, "facts": {"a": []}}, "facts.a"),
        (MESSAGES, {"messages": "hello"}, "messages"),
        (MESSAGES, {"messages": [*CHAT, {"content": "a"}]}, "messages[3].role"),
        *[(f"/v1/conversations/{id}/turns", {"turn": 1}, "id") for id in ("%00", "%FF", "a" * 501)],
        ("/v1/explain", {"facts": {"progress": "stuck"}}, "facts.progress"),
        ("/v1/explain", {"facts": ["progress"]}, "facts"),
        ("/v1/explain", {"facts": {}, "why_not": "dance"}, "why_not"),
        ("/v1/check", {"rules": {"format": 1}}, "rules"),
        ("/v1/cases/start", {"scenario": ""}, "scenario"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_bad_value_is_named_and_nothing_is_stored(service, path, body, field):
    assert fault(service.http.post(path, content=json.dumps(body))) == (422, "invalid", field)
    assert service.http.get("/v1/conversations/refused").status_code == 404


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"", "empty"),
        (b'{"turn": 1,\n oops}', "line 2, column 2"),
        (b'{"turn": 1, "answer": "caf\xe9"}', "UTF-8"),
        (b'{"turn": 1, "facts": {"a": NaN}}', "NaN"),
        (b'{"turn": 1, "facts": {"a": 1e999}}', "1e999"),
        (b'{"turn": 1, "answer": "a", "answer": "b"}', "'answer' twice"),
        (b'{"turn": ' + b"9" * 5000 + b"}", "digits"),
        (b"[" * 200_000, "nested"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_what_is_not_json_is_told_why(service, body, words):
    reply = service.http.post(TURNS, content=body)
    assert fault(reply) == (400, "malformed", "")
    assert words in reply.json()["error"]["message"]


def test_no_depth_of_nesting_is_a_fault_of_ours(service):
    for depth in (50, 300, 900, 950, 970, 980, 990):
        nested = "[" * depth + "]" * depth
        call = f'{{"role": "assistant", "tool_calls": [{{"name": {nested}, "arguments": {nested}}}]}}'
        for path, body in [
            ("/v1/decide", f'{{"messages": [{call}, {{"role": "tool", "content": {nested}}}]}}'),
            (f"/v1/conversations/deep{depth}/messages", f'{{"messages": [{call}]}}'),
            ("/v1/explain", f'{{"facts": {{"phase": {nested}}}}}'),
            (TURNS, f'{{"turn": 1, "flags": {nested}}}'),
        ]:
            assert service.http.post(path, content=body).status_code in (200, 400, 422), (path, depth)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_body_may_be_a_file_that_windows_saved(service, facilitator, encoding):
    chat = {"messages": [{"role": "user", "content": "Le café est froid."}]}
    body = json.dumps(chat, ensure_ascii=False, indent=1).replace("\n", "\r\n").encode(encoding)
    assert service.http.post("/v1/decide", content=body).json() == facilitator.decide(chat).to_dict()


def test_every_other_refusal_has_the_same_shape(service):
    http = service.http
    assert fault(http.get("/v2/decide")) == (404, "no_such_route", "")
    assert fault(http.get("/v1/decide")) == (405, "wrong_method", "")
    assert http.put("/v1/conversations/a").headers["Allow"] == "GET, DELETE"
    assert fault(http.get("/v1/conversations?limit=0")) == (422, "invalid", "limit")
    assert fault(http.get("/v1/conversations?after=x")) == (422, "invalid", "after")
    assert fault(http.get("/v1/rules/%00")) == (404, "not_found", "revision")
    assert fault(http.post(TURNS, content=b"x", headers={"Content-Encoding": "gzip"}))[0] == 415
    outcomes = {"outcomes": {"resolved": True}}
    assert fault(http.post("/v1/conversations/a/outcomes", json=outcomes)) == (409, "conflict", "outcomes")
    assert fault(http.post("/v1/cases/start", json={"scenario": "It leaks."})) == (409, "no_model", "")


def test_a_visitor_is_shown_the_way_and_a_monitor_is_answered(service):
    assert "/v1/decide" in service.http.get(service.http.get("/").json()["routes"]).json()["paths"]
    assert service.http.head("/healthz").status_code == 200


def test_metrics_count_by_route_and_repeats_are_not_new_decisions(service):
    def read():
        families = text_string_to_metric_families(service.http.get("/metrics").text)
        return [sample for family in families for sample in family.samples]

    def total(samples, name, **labels):
        return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())

    before = read()
    for number in (1, 1, 3):
        service.turn("counted", number)
    after = read()

    def added(name, **labels):
        return total(after, name, **labels) - total(before, name, **labels)

    route = "/v1/conversations/{id}/turns"
    assert [added("confidence_requests_total", route=route, status=s) for s in ("200", "409")] == [2, 1]
    assert added("confidence_request_seconds_count", route=route) == 3
    assert added("confidence_decisions_total") == total(after, "confidence_database_up") == 1


def test_an_experiment_assigns_by_unit_and_takes_outcomes(serve, db_url, write, cli):
    file = write(
        "trial.yaml",
        """
        format: 1
        name: trial
        arms:
          control: {weight: 0.5, rules: default, strategy: priority, deliver: false}
          sampled: {weight: 0.5, rules: default, strategy: weighted}
        """,
    )
    server, units = serve("--db", db_url, "--experiment", file), [f"user-{n}" for n in range(8)]
    arms = [line["arm"] for line in cli("experiment", "assign", file, *units, "--json").lines]
    assert set(arms) == {"control", "sampled"}
    for number, (unit, arm) in enumerate(zip(units, arms, strict=True)):
        assert server.turn(number, 1, {"unit": unit}).json()["experiment"]["arm"] == arm
        assert fault(server.turn(number, 1, {"unit": "another"})) == (409, "conflict", "unit")
        for later in (2, 3, 4):
            assert server.turn(number, later, {"question": "Why?"}).json()["experiment"]["arm"] == arm
        chat = server.http.post(
            f"/v1/conversations/m{number}/messages", json={"unit": unit, "messages": CHAT}
        )
        assert chat.json()["decisions"][-1]["experiment"]["arm"] == arm
        assert server.http.get(f"/v1/conversations/{number}/turns/4/explanation").json()["reproduced"]

    def report(id, **outcomes):
        return server.http.post(f"/v1/conversations/{id}/outcomes", json={"outcomes": outcomes})

    assert [report(0, resolved=True).json()["outcomes"]["resolved"] for _ in "12"] == ["recorded", "repeated"]
    assert fault(report("absent", resolved=True))[:2] == (404, "not_found")
    assert fault(report(0, resolved=[]))[:2] == (422, "invalid")
    assert (
        "unit" in server.http.get("/openapi.json").json()["components"]["schemas"]["Messages"]["properties"]
    )


def test_a_case_goes_on_through_a_models_failure(serve):
    analysis = {"findings": [{"text": "The tank leaks"}], "unknowns": [{"question": "Where is the hole?"}]}
    reply = [json.dumps(analysis)]
    with made_up_model(lambda messages: reply[0]) as url:
        server = serve("--model", "made-up", "--url", url)

        def send(path, **body):
            return server.http.post(f"/v1/cases/{path}", json=body)

        started = send("start", scenario="The tank leaks.").json()
        assert started["success"]
        assert "Where is the hole?" in [node["label"] for node in started["situationGraph"]["nodes"]]
        reply[0] = "Not JSON."
        failed = send("update", state=started["state"], answer="It is wet in zanzibar.")
        assert fault(failed) == (502, "invalid_reply", "")
        assert "zanzibar" in json.dumps(failed.json()["state"])
        reply[0] = json.dumps({"findings": [{"text": "The seam is wet"}]})
        updated = send("update", state=failed.json()["state"], answer="Along the seam.").json()
        assert updated["success"]
        assert updated["nodeChanges"]["added"]
        assert fault(send("update", answer="a")) == (422, "invalid", "state")
        assert fault(send("start", scenario="a", url=url)) == (422, "invalid", "url")
    assert "zanzibar" not in server.log


@pytest.mark.soak
def test_schemathesis_finds_no_fault_and_no_reply_outside_the_schema(serve, db_url, tmp_path):
    server = serve("--db", db_url)
    server.turn("0", 1, CHECKOUT["turns"][0])
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"{server.url}/openapi.json",
        "--checks",
        checks,
    ]
    # The long, exhaustive phase finds the same on either database.
    phases = "examples,fuzzing" + (",coverage" if "sqlite" in db_url else "")
    settings = ["--seed", "1", "--max-examples", "15", "--phases", phases, "--generation-database", "none"]
    ran = subprocess.run(
        [*command, *settings, "--suppress-health-check", "all"],
        cwd=tmp_path,
        env=environment(),
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    metrics = server.http.get("/metrics").text
    for route in ("decide", "check", "explain", "conversations/{id}", "conversations/{id}/messages"):
        assert f'route="/v1/{route}",status="200"' in metrics  # not only refusals were looked at


def test_a_long_reply_is_whole_and_a_batch_over_the_limit_is_refused_at_once(service):
    def post(count):
        body = {"messages": [{"role": "user", "content": "Still leaking é"}] * count}
        return service.http.post("/v1/conversations/long-batch/messages", json=body)

    assert fault(post(20_001)) == (422, "invalid", "messages")
    reply = post(401).json()
    assert (reply["next_offset"], [each["turn"] for each in reply["decisions"]]) == (401, [*range(1, 402)])
    stored = service.http.get("/v1/conversations/long-batch").json()
    assert (stored["decisions"], len(stored["turns"])) == (reply["decisions"], 401)
