"""Each framework's messages, as JSON data."""

import json
from base64 import encodebytes
from pathlib import Path
from random import Random

import pytest
from support.chats import assistant, progress, user
from support.shapes import SHAPES, Said, Step, Use, b64, exchanges, turns, url, written

from confidence import Facilitator, InputError, Store
from confidence.messages.parse import parse_message
from confidence.messages.to_openai import to_openai

SAMPLES = Path(__file__).with_name("samples")
PNG = b"\x89PNG\r\n\x1a\n"


@pytest.fixture(scope="module")
def agent():
    return Facilitator("agent")


def outline(decisions):
    return [(each.assessment.progress.value, each.behaviour, each.warnings) for each in decisions]


def told(messages):
    return [(turn.question, turn.answer, turn.failed) for turn in turns(messages)]


@pytest.mark.parametrize(
    "path", [*SAMPLES.glob("*-fine*"), *SAMPLES.glob("*-loop*")], ids=lambda path: path.stem
)
def test_every_shape_of_a_run_is_judged_alike(agent, cli, path):
    run = "loop" if "-loop" in path.name else "fine"
    expected = outline(agent.start().feed(json.loads((SAMPLES / f"anthropic-{run}.json").read_text())))
    assert outline(agent.start().feed(json.loads(path.read_text()))) == expected
    assert (expected[-1][0] == "looping") == (run == "loop")
    ran = cli("run", path, "--rules", "agent", "--json")
    assert (ran.status, [line["behaviour"] for line in ran.lines]) == (0, [each[1] for each in expected])


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        (
            [
                {"type": "custom_tool_call", "call_id": "c", "name": "sh", "input": "ls"},
                {
                    "type": "custom_tool_call_output",
                    "call_id": "c",
                    "output": [{"type": "input_text", "text": "a.py"}],
                },
            ],
            ("sh(ls)", "a.py", None),
        ),
        (
            [
                {
                    "type": "web_search_call",
                    "id": "w",
                    "status": "completed",
                    "action": {"type": "search", "query": "pumps", "sources": [{"url": "u"}]},
                }
            ],
            ('web_search({"query": "pumps", "type": "search"})', '[{"url": "u"}]', None),
        ),
        (
            [
                {
                    "type": "code_interpreter_call",
                    "id": "i",
                    "status": "failed",
                    "code": "1/0",
                    "container_id": "k",
                    "outputs": [{"type": "logs", "logs": "no"}],
                }
            ],
            ('code_interpreter({"code": "1/0"})', "no", True),
        ),
        (
            [
                {"type": "shell_call", "call_id": "c", "action": {"commands": ["ls"]}},
                {
                    "type": "shell_call_output",
                    "call_id": "c",
                    "output": [
                        {"stdout": "error.log", "stderr": "", "outcome": {"type": "exit", "exit_code": 0}}
                    ],
                },
            ],
            ('shell({"commands": ["ls"]})', "error.log", False),
        ),
        (
            [
                {"type": "local_shell_call", "id": "l", "call_id": "c", "action": {"command": ["ls"]}},
                {"type": "local_shell_call_output", "id": "c", "output": "a.py"},
            ],
            ('local_shell({"command": ["ls"]})', "a.py", None),
        ),
        (
            [
                {
                    "type": "mcp_approval_request",
                    "id": "r",
                    "name": "pay",
                    "arguments": '{"n":1}',
                    "server_label": "s",
                },
                {"type": "mcp_approval_response", "approval_request_id": "r", "approve": True},
                {
                    "type": "mcp_call",
                    "id": "m",
                    "approval_request_id": "r",
                    "name": "pay",
                    "arguments": '{"n":1}',
                    "error": {"code": 1, "message": "no funds"},
                },
            ],
            ('pay({"n": 1})', "no funds", True),
        ),
        (
            [
                assistant(
                    [
                        {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {"q": "a"}},
                        {
                            "type": "web_search_tool_result",
                            "tool_use_id": "s",
                            "content": [
                                {
                                    "type": "web_search_result",
                                    "title": "T",
                                    "url": "u",
                                    "encrypted_content": "zz",
                                }
                            ],
                        },
                    ]
                )
            ],
            ('web_search({"q": "a"})', '{"title": "T", "url": "u"}', False),
        ),
        (
            [
                assistant(
                    [
                        {"type": "server_tool_use", "id": "s", "name": "web_fetch", "input": {}},
                        {
                            "type": "web_fetch_tool_result",
                            "tool_use_id": "s",
                            "content": {"type": "web_fetch_tool_result_error", "error_code": "unavailable"},
                        },
                    ]
                )
            ],
            ("web_fetch()", "unavailable", True),
        ),
        (
            [
                {
                    "role": "model",
                    "parts": [
                        {"executableCode": {"code": "f()"}},
                        {"codeExecutionResult": {"outcome": "OUTCOME_FAILED", "output": "no f"}},
                    ],
                }
            ],
            ('code_execution({"code": "f()"})', "no f", True),
        ),
        (
            [
                {
                    "role": "assistant",
                    "content": "",
                    "parts": [
                        {
                            "type": "tool-invocation",
                            "toolInvocation": {
                                "state": "result",
                                "toolCallId": "c",
                                "toolName": "ls",
                                "args": {},
                                "result": ["a"],
                            },
                        }
                    ],
                }
            ],
            ("ls()", '["a"]', None),
        ),
        (
            [
                assistant(
                    [
                        {"type": "tool-call", "toolCallId": "c", "toolName": "rm", "input": {}},
                        {"type": "tool-approval-request", "approvalId": "a", "toolCallId": "c"},
                    ]
                ),
                {
                    "role": "tool",
                    "content": [{"type": "tool-approval-response", "approvalId": "a", "approved": False}],
                },
                {
                    "role": "tool",
                    "content": [
                        {
                            "type": "tool-result",
                            "toolCallId": "c",
                            "toolName": "rm",
                            "output": {"type": "execution-denied", "reason": "keep it"},
                        }
                    ],
                },
            ],
            ("rm()", "keep it", True),
        ),
        (
            [
                {
                    "role": "tool",
                    "content": {"content": [{"type": "text", "text": "no such row"}], "isError": True},
                }
            ],
            (None, "no such row", True),
        ),
    ],
)
def test_built_in_and_server_tools(items, expected):
    messages = [*items, user("Thanks.")]
    assert told(messages)[:-1] == [expected]
    assert [each.warnings for each in exchanges(messages)] == [[], []]


@pytest.mark.parametrize(
    "data",
    [
        [{"type": "file", "name": "a.py", "url": "https://example.com/a.py"}],
        [{"text": "a post", "likes": 3}],
        [{"type": "text", "label": "Surname"}],
        {"type": "image", "width": 3},
        {"content": ["a"], "page": 1},
        ["a", "b"],
    ],
)
def test_a_tools_own_data_is_kept_whole_though_it_looks_like_parts(data):
    [turn] = turns([{"role": "tool", "content": data}])
    assert (json.loads(turn.answer), turn.attachments) == (data, None)


@pytest.mark.parametrize(
    ("is_error", "result", "failure"), [(False, "error: see line 3", False), (True, "Nope.", True)]
)
def test_a_failure_flag_is_believed(agent, is_error, result, failure):
    run = [Step("", [Use(f"c{n}", "grep", {"n": n}, result, is_error)]) for n in range(6)]
    assert (progress(agent, written(run, "anthropic"))[-1] in ("stalled", "looping")) == failure


def screenshots(images):
    return [
        message
        for n, image in enumerate(images)
        for message in (
            {"type": "computer_call", "call_id": n + 1, "action": {"type": "scroll"}},
            {
                "type": "computer_call_output",
                "call_id": n + 1,
                "output": {"type": "computer_screenshot", "image_url": url(image)},
            },
        )
    ]


def test_new_screenshots_are_progress_and_the_same_one_is_a_loop(agent):
    assert not {"looping", "stalled"} & set(progress(agent, screenshots([bytes([n]) for n in range(8)])))
    assert progress(agent, screenshots([PNG] * 4))[-1] == "looping"


@pytest.mark.parametrize("caption", ["", "Here is the photo."])
@pytest.mark.parametrize("prompt", ["", "Please send a photo of the damage."])
def test_new_photos_are_progress_and_the_same_one_is_a_repeat(facilitator, caption, prompt):
    def chat(images):
        return written([each for image in images for each in (Step(prompt), Said(caption, image))], "openai")

    assert not {"looping", "stalled"} & set(progress(facilitator, chat([bytes([n]) for n in range(8)])))
    assert progress(facilitator, chat([PNG] * 5))[-1] == "looping"


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.soak
def test_base64_is_neither_words_nor_part_of_the_limit(shape, tmp_path):
    messages = written([Said("Look.", PNG + bytes(1_000_000))], shape)
    [turn] = turns(messages)
    assert (turn.answer, len(turn.attachments)) == ("Look.", 1)
    with Store(tmp_path / "s.db") as store:
        assert store.feed("c", 0, messages) == store.feed("c", 0, messages) != []


def test_base64_within_a_tools_json_or_arguments_is_a_file():
    image = b64(PNG + bytes(1_000_000))
    call = {"type": "function_call", "call_id": "c", "name": "crop", "arguments": json.dumps({"png": image})}
    [turn] = turns([call, {"role": "tool", "tool_call_id": "c", "content": json.dumps({"png": image})}])
    assert (turn.question, turn.answer) == (f'crop({{"png": "{turn.attachments[0]}"}})', '{"png": ""}')


def test_the_limit_holds_for_each_result_in_a_message_that_has_a_whole_run():
    def run(size):
        return written([Step("", [Use(f"c{n}", "cat", {}, "a " * size)]) for n in range(3)], "vercel_ui")

    assert len(turns(run(300_000))) == 3
    with pytest.raises(InputError, match="1 MB"):
        turns(run(600_000))


def test_the_stores_offset_counts_the_hosts_messages(agent, tmp_path):
    steps = [Step("", [Use(f"c{n}", "ls", {}, "a")]) for n in range(3)]
    messages = written([Said("Go."), *steps, Step("Done."), Said("Thanks.")], "vercel_ui")
    with Store(tmp_path / "s.db", agent) as store:
        first = store.feed("c", 0, messages[:2])
        assert store.feed("c", 1, messages[1:2]) == first[1:]
        assert first + store.feed("c", 2, messages[2:]) == agent.start(id="c").feed(messages)


def test_what_a_host_states_covers_a_message_that_has_a_whole_run():
    [message] = written([Step("", [Use(f"c{n}", "poll", {}, "busy")]) for n in range(3)], "vercel_ui")
    message |= {"confidence": {"waiting": True}, "tokens": 9, "behaviour": "pause"}
    for messages in ([message], to_openai(parse_message(message))):
        read = [(turn.waiting, turn.tokens, turn.delivered) for turn in turns(messages)]
        assert read == [(True, 9, "pause"), (True, None, None), (True, None, None)]


@pytest.mark.parametrize(
    ("message", "named"),
    [
        ({"role": "assistant", "contnet": "Why?"}, "`contnet` was not read. Is it meant to be `content`?"),
        ({"role": "assistant", "content": None, "body": "Why is that?"}, "`body`"),
        (assistant("Why?") | {"text": "And when?"}, "`text`"),
        (assistant([{"type": "hologram", "body": "Why?"}]), "'hologram'"),
        ({"role": "model", "parts": [{"functionCall": "ls"}]}, "`functionCall`"),
        ({"type": "item_reference", "id": "m"}, "`item_reference`"),
        ({"type": "new_item", "id": "m"}, "'new_item'"),
        ({"type": "function_call", "call_id": "c", "name": "ls", "arguments": ""}, "'ls' has no result"),
    ],
)
def test_what_is_not_read_is_named_once_on_the_next_decision(facilitator, message, named):
    conversation = facilitator.start()
    conversation.feed([message])
    first, second = facilitator.resume(conversation.to_json()).feed([user("No."), user("Yes.")])
    assert ([named in warning for warning in first.warnings], second.warnings) == ([True], [])


def test_a_hosts_own_labels_give_no_warning(facilitator):
    labels = {"id": "m 1", "agent": "main", "sent_at": "1 May", "metadata": {"note": "a b"}}
    assert (
        facilitator.decide([assistant("", **labels), user("No.", topic="the pump", **labels)]).warnings == []
    )


def test_words_cut_from_a_turn_are_reported(facilitator):
    assert "over 1 MB" in facilitator.decide([assistant("a " * 400_000)] * 2 + [user("No.")]).warnings[0]


def test_held_findings_are_merged_by_id_and_survive_saving(facilitator):
    conversation = facilitator.start(goal="Why?")
    stated = [{"kind": "conclusion"}, {"status": "supported"}, {"sources": ["test"]}]
    for keys in stated:
        conversation.feed([assistant("So.", confidence={"findings": [{"id": "z", **keys}]})])
        conversation = facilitator.resume(conversation.to_json())
    assert conversation.feed([user("Good.")])[0].assessment.sufficiency.value == "sufficient"


@pytest.mark.parametrize("key", ["conversations", "contents", "input"])
def test_other_shapes_names_for_a_conversations_messages(facilitator, key):
    assert (
        facilitator.decide({key: [{"from": "human", "value": "Hi."}, {"parts": [{"text": "Hi."}]}]}).turn == 2
    )


RESPONSES = [
    {"choices": [{"message": {"role": "assistant", "content": "When?"}}], "usage": {"total_tokens": 7}},
    {
        "object": "response",
        "text": {"format": {"type": "text"}},
        "output": [
            {"type": "reasoning", "summary": []},
            {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "When?"}]},
        ],
        "usage": {"total_tokens": 7},
    },
    {"candidates": [{"content": {"parts": [{"text": "When?"}]}}], "usageMetadata": {"totalTokenCount": 7}},
    {
        "output": {"message": {"role": "assistant", "content": [{"text": "When?"}]}},
        "stopReason": "end_turn",
        "usage": {"totalTokens": 7},
    },
]


@pytest.mark.parametrize("response", RESPONSES)
def test_a_whole_response_stands_for_its_message(response):
    [turn] = turns([response, user("At night.")])
    assert (turn.question, turn.tokens) == ("When?", 7)


def test_a_responses_other_replies_are_reported():
    assert "only the first" in parse_message({"choices": RESPONSES[0]["choices"] * 2}).warnings[0]


def test_searches_whose_results_are_withheld_go_by_what_was_asked(agent):
    def judged(queries):
        search = {"type": "web_search_call", "status": "completed"}
        items = [search | {"id": f"s{n}", "action": {"query": each}} for n, each in enumerate(queries)]
        return [each.assessment.progress.value for each in agent.start().feed(items)]

    varied = ["pump seals", "timer wiring", "frost valves", "fuse sizes", "tank floats", "hose clips"]
    assert not {"stalled", "looping"} & {*judged(varied)}
    assert judged(["pump seals"] * 6)[-1] == "looping"


@pytest.mark.parametrize("ids", [("F1", "F2"), ("file_1", "file_9"), ("F08ABCD1234", "F08ABCD1235")])
def test_ids_that_look_like_base64_are_different_files(ids):
    one, other = [parse_message({"role": "user", "attachments": [{"file_id": id}]}) for id in ids]
    assert one.attachments != other.attachments


def test_an_attachment_that_is_no_file_is_reported():
    message = parse_message({"role": "user", "content": "See this.", "attachments": [{"note": "It leaks."}]})
    assert message.warnings == ["A message's `attachments` was not read."]


def test_a_help_desks_roles_speakers_and_times():
    [turn] = turns(
        [
            {"role": "agent", "text": "When?"},
            {"role": "Customer", "speaker": "Kim", "text": "At night.", "timestamp": "2026-03-01T10:00:00Z"},
        ]
    )
    assert (turn.question, turn.speaker, turn.at.hour) == ("When?", "Kim", 10)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda data: data,
        lambda data: {"document": data},
        lambda data: f"Saved: {b64(data)}",
        lambda data: encodebytes(data).decode(),
        lambda data: json.dumps({"document": encodebytes(data).decode()}).replace("/", "\\/"),
    ],
)
def test_a_file_of_any_kind_in_base64_is_not_words_nor_part_of_the_limit(wrap):
    def result(seed):
        return parse_message({"role": "tool", "content": [wrap(Random(seed).randbytes(900_000))]}).results[0]

    assert len(result(1).text) < 50
    assert result(1).attachments == result(1).attachments != result(2).attachments


@pytest.mark.parametrize("text", ["ACGT" * 2000, "9f3a" * 2000, "src/OrderView2\\n" * 500])
def test_a_long_word_that_is_not_base64_stays(text):
    assert parse_message(user(text)).text == text
