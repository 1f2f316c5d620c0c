"""`confidence chat`, `run --reader llm` and the `llm` selector."""
# ruff: noqa: F811  (the fixtures are imported)

import io
import json
import shutil
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.model_doubles import (  # noqa: F401
    ANALYSIS,
    BROWSERS,
    NO_OUTAGE,
    NO_OUTAGE_READ,
    NOTHING,
    PROVIDER,
    SAFARI,
    SAFARI_READ,
    SCENARIO,
    Scripted,
    ollama,
    serve,
)
from support.paths import STORED

from confidence import Facilitator, InputError, ModelError
from confidence.cli.chat_file import CaseFile
from confidence.investigation import archive
from confidence.investigation.orchestrator import Case

MISSING = (404, {"error": "model 'm' not found"})
TRANSCRIPT = [
    {"role": "user", "content": SCENARIO},
    {"role": "assistant", "content": BROWSERS},
    {"role": "user", "content": SAFARI},
    {"role": "assistant", "content": PROVIDER},
    {"role": "user", "content": NO_OUTAGE},
]


@pytest.fixture
def chat(cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def chat(lines, *arguments, server=None):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return cli("chat", *arguments, *(("--model", "m", "--url", server.url) if server else ()))

    return chat


def kept(name="case.json"):
    return archive.loads(Path(name).read_text(encoding="utf-8"))


def test_a_chat_with_a_model_is_resumed_and_reported(chat, serve):
    server = serve(Scripted(ANALYSIS, SAFARI_READ, NO_OUTAGE_READ))
    first = chat(
        [SCENARIO, "/why", SAFARI, "/narrative", "/assessment", "/quit", "unread"], "case.json", server=server
    )
    assert (
        first.status == 0
        and "Reading the situation" in first.err
        and "confidence chat case.json" in first.err
    )
    for shown in (BROWSERS, "aimed at", "What we assume", "Hypothesis: The new form", "Not enough is known"):
        assert shown in first.out
    second = chat([NO_OUTAGE, "/report"], "case.json", server=server)
    assert "Resuming after 2 turns" in second.out and PROVIDER in second.out
    report = Path("case.md").read_text(encoding="utf-8")
    assert "Enough is known to decide." in report and f"> {SAFARI}" in report
    assert chat([], "case.json", "--report", "-").out == report


def test_without_a_model_it_says_so_and_still_sees_a_loop(chat):
    ran = chat(
        [SCENARIO, *["The checkout keeps failing for our customers."] * 5, "/narrative"], "--goal", "Why?"
    )
    (file,) = Path().glob("case-*.json")
    assert "No model is configured" in ran.out and "Checkout errors rose" in ran.out.split("What we")[1]
    assert "pause" in [each.behaviour for each in kept(file).case.evidence]


def test_its_own_questions_are_not_quoted_back(chat):
    assert 'down: "' not in chat([SCENARIO, *["No idea."] * 5], "case.json").out


def test_a_failing_model_loses_nothing_and_catches_up(chat, serve):
    ran = chat([SCENARIO, "Why would it hit only Safari users?"], "case.json", server=serve(MISSING))
    assert ran.status == 0 and "ollama pull m" in ran.err and "Your answer is saved" in ran.err
    closed = {**ANALYSIS, "unknowns": [], "changes": [{"node": "h1", "status": "supported"}]}
    model = Scripted(closed)
    chat([NO_OUTAGE], "case.json", server=serve(model))
    assert len(model.view["new"]) == 3
    assert kept().decision["assessment"]["sufficiency"]["value"] == "sufficient"  # no guess is left open


def test_an_answer_is_saved_before_the_model_is_asked(chat, serve, monkeypatch):
    def interrupt(case):
        raise KeyboardInterrupt

    server = serve(Scripted(ANALYSIS))
    with monkeypatch.context() as patched:
        patched.setattr(Case, "read", interrupt)
        assert chat([SCENARIO], "case.json", server=server).status == 130
    assert BROWSERS in chat([], "case.json", server=server).out


def test_text_stays_text_in_the_terminal_and_the_report(chat):
    hostile = "# Big <script>x</script> [link](javascript:x) | `code` [bold]\x1b[2J failed again"
    ran = chat([hostile, "/var/log is full", "/report -"], "case.json")
    report = ran.out[ran.out.index("# Case report") :]
    assert "\x1b" not in ran.out and "[bold]" in ran.out and "> /var/log is full" in report
    assert r"> \# Big \<script\>x\</script\> \[link\](javascript:x) \| \`code\`" in report


def test_mistakes_at_the_prompt_do_not_end_the_chat(chat):
    ran = chat(
        ["/why", "/narative", "x" * 10_001, SCENARIO, "/report case.json", "/report no/r.md"], "case.json"
    )
    for message in ("Did you mean 'narrative'", "limit of 10,000", "left alone", "No such file"):
        assert message in ran.err
    assert ran.status == 0 and len(kept().case.evidence) == 1


@pytest.mark.parametrize("content", ["my notes", '{"kind": "confidence-case", "format": 2}'])
def test_a_file_that_cannot_be_resumed_is_left_untouched(chat, content):
    Path("case.json").write_text(content)
    ran = chat([SCENARIO], "case.json")
    assert (ran.status, Path("case.json").read_text()) == (2, content) and "case.json" in ran.err


def test_there_is_no_report_without_a_case(chat):
    Path("empty.json").touch()
    assert [chat([], name, "--report", "-").status for name in ("empty.json", "absent.json")] == [2, 2]


def test_two_chats_on_one_file_both_survive(tmp_path, facilitator):
    stores = [CaseFile(tmp_path / "case.json") for _ in range(2)]
    for store, case, words in zip(
        stores, [each.open(None, facilitator, None) for each in stores], "AB", strict=True
    ):
        case.hear(words)
        store.save(case)
    assert [kept(store.path).case.evidence[0].answer for store in stores] == ["A", "B"]


@pytest.mark.parametrize("name", ["chat-1.json", "case-state-1.json"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_stored_cases_resume_however_they_were_saved(chat, name, encoding):
    file = Path(shutil.copy(STORED / name, "case.json"))
    file.write_text(file.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert chat([NO_OUTAGE], "case.json").status == 0 and kept().decision["turn"] == 3


def run(cli, file, server, *more):
    return cli("run", file, "--reader", "llm", "--model", "m", "--url", server.url, *more)


def test_a_plain_transcript_is_assessed_through_the_graph(cli, serve, write):
    file = write("talk.txt", "".join(f"{each['role']}: {each['content']}\n" for each in TRANSCRIPT))
    script = ANALYSIS, SAFARI_READ, NO_OUTAGE_READ
    lines = run(cli, file, serve(Scripted(*script)), "--json").lines
    assert [line["assessment"]["sufficiency"]["value"] for line in lines] == [
        *["insufficient"] * 2,
        "sufficient",
    ]
    assert "avoid_premature_closure" in run(cli, file, serve(Scripted(*script))).out


def test_a_turn_that_the_model_cannot_read_is_still_decided(cli, serve, write):
    file = write("talk.json", json.dumps(TRANSCRIPT))
    ran = run(cli, file, serve(Scripted(ANALYSIS, "no", "no", "no", NOTHING)), "--json")
    assert ran.status == 0 and [len(line["warnings"]) for line in ran.lines] == [0, 1, 0]


def test_what_the_host_states_is_kept_beside_what_the_model_reads(cli, serve, write):
    stated = {"unknowns": [{"id": "mine", "text": "Who signs off?"}], "goal": "Ship?"}
    file = write("talk.json", json.dumps([{**TRANSCRIPT[0], "confidence": stated}]))
    (line,) = run(cli, file, serve(Scripted(ANALYSIS)), "--json").lines
    missing = " ".join(each["text"] for each in line["assessment"]["sufficiency"]["missing"])
    assert "Who signs off?" in missing and BROWSERS in missing and "Ship?" in missing


def test_a_run_stops_if_there_is_no_usable_model_but_a_pipe_is_answered(cli, serve, write, monkeypatch):
    file = write("talk.json", json.dumps(TRANSCRIPT))
    assert "needs a model" in cli("run", file, "--reader", "llm").err
    ran = run(cli, file, serve(MISSING))
    assert ran.status == 2 and "ollama pull m" in ran.err
    lines = "".join(json.dumps(each) + "\n" for each in TRANSCRIPT)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    assert [len(line["warnings"]) for line in run(cli, "-", serve(MISSING), "--json").lines] == [1, 1, 1]


def test_the_selector_chooses_among_the_eligible_and_sees_no_text():
    model = Scripted({"behaviour": "Summarize", "reason": "Time to take stock."})
    decision = Facilitator(strategy={"name": "llm", "provider": model}).decide(TRANSCRIPT)
    assert (decision.behaviour, decision.strategy, decision.reason) == (
        "summarise",
        "llm",
        "Time to take stock.",
    )
    (request,) = model.requests
    assert set(request.schema["properties"]["behaviour"]["enum"]) == set(decision.readiness.eligible)
    assert "Safari" not in request.system + request.user


@given(
    st.text()
    | st.fixed_dictionaries({"behaviour": st.sampled_from(["conclude", "dance", None, ["clarify"]])})
)
def test_on_a_bad_reply_priority_decides_and_that_is_recorded(facilitator, reply):
    decision = Facilitator(
        facilitator.in_force().rules, {"name": "llm", "provider": Scripted(reply)}, engine="builtin"
    ).decide(TRANSCRIPT)
    assert (decision.behaviour, decision.strategy) == (facilitator.decide(TRANSCRIPT).behaviour, "priority")
    assert "'llm' failed" in decision.warnings[0]


def test_a_model_that_rambles_is_asked_for_the_behaviour_alone():
    model = Scripted(ModelError("incomplete", "the reply reached its token limit"), {"behaviour": "clarify"})
    decision = Facilitator(strategy={"name": "llm", "provider": model}).decide(TRANSCRIPT)
    assert (decision.strategy, model.requests[1].schema["required"]) == (
        "llm",
        ["behaviour"],
    ) and decision.reason


def test_on_a_timeout_priority_decides(serve):
    server = serve(lambda handler: time.sleep(2))
    decision = Facilitator(strategy={"name": "llm", "model": "m", "url": server.url, "timeout": 0.1}).decide(
        TRANSCRIPT
    )
    assert decision.strategy == "priority" and "time allowed" in decision.warnings[0]


def test_the_selector_takes_the_commands_model(cli, serve, write):
    server = serve(ollama({"behaviour": "clarify", "reason": "Why not."}))
    file = write("talk.json", json.dumps(TRANSCRIPT))
    lines = cli("run", file, "--strategy", "llm", "--model", "m", "--url", server.url, "--json").lines
    assert [line["strategy"] for line in lines] == ["llm"] * 3
    with pytest.raises(InputError, match="no model is configured"):
        Facilitator(strategy="llm")
