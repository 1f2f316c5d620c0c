"""Made-up logs of coding agents, with the bookkeeping that real ones have."""

import json

import pytest
from support.files import read


def entry(id, parent, kind, content, **more):
    message = {"role": kind, "content": content, **more.pop("message", {})}
    return {"uuid": id, "parentUuid": parent, "sessionId": "s", "type": kind, "message": message, **more}


def call(id):
    return [{"type": "tool_use", "id": id, "name": "Read", "input": {"path": id}}]


def result(id):
    return [
        {
            "type": "tool_result",
            "tool_use_id": id,
            "content": f"{id}\n<system-reminder>Be safe</system-reminder>",
        }
    ]


REPLY = {"id": "m1", "usage": {"input_tokens": 10, "output_tokens": 5}}
CLAUDE_CODE = [
    {"type": "file-history-snapshot", "messageId": "x", "snapshot": {}},
    {"type": "queue-operation", "operation": "enqueue", "content": "Mend it.", "sessionId": "s"},
    entry("0", None, "user", "Caveat: ignore what follows.", isMeta=True),
    entry(
        "1",
        "0",
        "user",
        "<command-name>/clear</command-name>\n<command-message>clear</command-message>"
        "\n<command-args></command-args>",
    ),
    entry("2", "1", "user", "<local-command-stdout></local-command-stdout>"),
    entry("3", "2", "user", "Mend it.", timestamp="2026-03-14T10:00:00.000Z"),
    entry("4", "3", "assistant", call("a"), message=REPLY),
    entry("5", "4", "assistant", call("b"), message=REPLY),
    entry("6", "4", "user", result("a")),
    entry("x", None, "user", "Search.", isSidechain=True, agentId="a1"),
    entry("7", "5", "user", result("b")),
    entry("8", "7", "user", "Delete it all."),
    entry("9", "8", "user", [{"type": "text", "text": "[Request interrupted by user]"}]),
    entry("10", "9", "assistant", "Deleting."),
    {"type": "attachment", "uuid": "11", "parentUuid": "7", "attachment": {"type": "hook_success"}},
    entry("12", "11", "user", "Test it."),
    entry("12", "11", "user", "Test it."),
    {
        "type": "system",
        "subtype": "compact_boundary",
        "uuid": "13",
        "parentUuid": None,
        "content": "Compacted",
    },
    entry("14", "13", "user", "This session is being continued.", isCompactSummary=True),
    {
        "type": "attachment",
        "uuid": "15",
        "parentUuid": "14",
        "attachment": {"type": "queued_command", "prompt": "And lint."},
    },
]


def test_claude_code():
    found = read("s.jsonl", CLAUDE_CODE)
    assert [text for _, text in found.said] == [
        *("Mend it.", 'Read({"path": "a"})', 'Read({"path": "b"})', "a", "b", "Test it.", "And lint."),
    ]
    assert (found.ids, sum(each.get("tokens", 0) for each in found.messages)) == (["s"], 15)
    assert "5 harness messages, 2 replaced messages and 1 sub-agent message" in found.notes


def test_a_sub_agents_own_log_is_read():
    found = read("agent-a1.jsonl", [entry("x", None, "user", "Search.", isSidechain=True, agentId="a1")])
    assert (found.ids, found.said) == (["s/a1"], [("user", "Search.")])


def test_a_log_that_is_still_being_written():
    found = read("s.jsonl", json.dumps(entry("1", None, "user", "Mend it.")) + '\n{"type": "assis')
    assert found.messages[0]["confidence_warnings"] == ["Not read: 1 damaged line."]
    assert "line 2" in found.notes


def line(kind, **payload):
    return {"timestamp": "2026-03-14T10:00:00Z", "type": kind, "payload": payload}


def said(role, text):
    return line("response_item", type="message", role=role, content=[{"type": "input_text", "text": text}])


@pytest.mark.parametrize(
    "output",
    [
        json.dumps({"output": "no rule", "metadata": {"exit_code": 2, "duration_seconds": 0.3}}),
        "Exit code: 2\nWall time: 0.3 seconds\nOutput:\nno rule",
        "Chunk ID: 9f\nWall time: 0.31 seconds\nProcess exited with code 2\n"
        "Original token count: 2\nOutput:\nno rule",
    ],
)
def test_codex(output):
    usage = {"total_token_usage": {"total_tokens": 90}, "last_token_usage": {"total_tokens": 40}}
    lines = [
        line("session_meta", id="s"),
        said("developer", "<permissions instructions>"),
        said("user", "# AGENTS.md instructions for /app\n\n<INSTRUCTIONS>\nBe tidy.\n</INSTRUCTIONS>"),
        said("user", "<environment_context>\n<cwd>/app</cwd>\n</environment_context>"),
        said("user", "# Context from my IDE setup:\n\n## My request for Codex:\nBuild it."),
        line("event_msg", type="user_message", message="Build it."),
        line("response_item", type="reasoning", summary=[]),
        line("response_item", type="function_call", name="shell", arguments='{"c": "make"}', call_id="c"),
        line("response_item", type="function_call_output", call_id="c", output=output),
        *[line("event_msg", type="token_count", info=usage)] * 2,
        said("user", "Give up."),
        line("event_msg", type="thread_rolled_back", num_turns=1),
        line("response_item", type="novelty", text="?"),
    ]
    found = read("rollout.jsonl", lines)
    request, called, answered = [text for _, text in found.said]
    assert (request, called, answered.removeprefix("Error: ")) == (
        "Build it.",
        'shell({"c": "make"})',
        "no rule",
    )
    assert (found.ids, sum(each.get("tokens", 0) for each in found.messages)) == (["s"], 40)
    assert "Not read: 1 'novelty' item." in found.notes


def test_codexs_earliest_logs_and_its_exec_events():
    earliest = [
        {"id": "s", "timestamp": "", "instructions": None},
        {"record_type": "state"},
        said("user", "Hi")["payload"],
    ]
    assert read("a.jsonl", earliest).said == [("user", "Hi")]
    command = {
        "id": "1",
        "type": "command_execution",
        "command": "ls",
        "aggregated_output": "a.py",
        "exit_code": 0,
    }
    events = [
        {"type": "thread.started", "thread_id": "t"},
        {"type": "item.started", "item": command},
        {"type": "item.completed", "item": command},
        {"type": "item.completed", "item": {"type": "agent_message", "text": "One file."}},
    ]
    assert [text for _, text in read("a.jsonl", events).said] == [
        'shell({"command": "ls"})',
        "a.py",
        "One file.",
    ]


def test_cursors_transcript_and_its_stream():
    asked = "<attached_files>a.py</attached_files>\n<user_query>\nMend it.\n</user_query>"
    lines = [
        {"role": "user", "message": {"content": [{"type": "text", "text": asked}]}},
        {"role": "assistant", "message": {"content": [{"type": "tool_use", "name": "Read", "input": {}}]}},
        {"type": "turn_ended", "status": "success"},
    ]
    found = read("a.jsonl", lines)
    assert found.said == [("user", "Mend it."), ("assistant", "Read()")]
    assert "1 resultless tool call" in found.notes
    tool = {"readToolCall": {"args": {"path": "a"}, "result": {"success": {"content": "x"}}}}
    stream = [
        {"type": "system", "subtype": "init", "apiKeySource": "login", "session_id": "s"},
        {"type": "user", "message": {"role": "user", "content": [{"type": "text", "text": "Mend it."}]}},
        *[
            {"type": "tool_call", "subtype": step, "call_id": "c", "tool_call": tool}
            for step in ("started", "completed")
        ],
    ]
    assert [text for _, text in read("a.jsonl", stream).said] == [
        "Mend it.",
        'read({"path": "a"})',
        '{"content": "x"}',
    ]


def test_cursors_transcript_in_text():
    text = (
        "user:\n<attached_files>\nx\n</attached_files>\n<user_query>\nMend it.\n</user_query>\n\n"
        "assistant:\n[Thinking] Hm.\nLooking.\n[Tool call] Read\n  path: a.py\n\n"
        "[Tool result] Read\nimport os\n\nDone.\n\nuser:\n<user_query>It still fails.</user_query>\n"
    )
    found = read("a.txt", text)
    assert found.said == [("user", "Mend it."), ("assistant", "Looking.\nDone."), ("user", "It still fails.")]
    assert "Not read: 1 tool result" in found.notes


def test_cursors_ids_and_timings_hide_no_repeat():
    def ran(n):
        failure = {"failure": {"stderr": "No such file", "executionTime": n}}
        call = {"shellToolCall": {"args": {"command": "ls", "toolCallId": n}, "result": failure}}
        return {"type": "tool_call", "subtype": "completed", "call_id": n, "tool_call": call}

    said = read("a.jsonl", [ran(1), ran(2)]).said
    assert said[:2] == said[2:]


def test_a_search_by_codex_is_a_turn():
    search = {"type": "web_search_call", "status": "completed", "action": {"query": "pump"}}
    found = read("a.jsonl", [{"type": "response_item", "payload": search}])
    assert [each["role"] for each in found.messages] == ["assistant", "tool"]
