"""The providers, against loopback servers that misbehave as real ones do."""
# ruff: noqa: F811  (the fixtures are imported)

import asyncio
import json
import logging
import multiprocessing
import socket
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from email.utils import formatdate

import pytest
from support.model_doubles import ANALYSIS, SCENARIO, ollama, openai, serve  # noqa: F401

from confidence import InputError
from confidence.investigation import analyse_scenario
from confidence.llm import ModelError, Request, configured_provider, make_provider, transport
from confidence.readers.model import prompts
from confidence.readers.model.working_view import View

REQUEST = Request("Be brief.", "Hello", {"type": "object"}, 50)
KEY = "k3y-that-must-stay-secret"
OUTPUT_LIMIT = "Could not finish the message because max_tokens or model output limit was reached."


def gemini_quota(period, delay="0s"):
    details = [{"violations": [{"quotaId": f"GenerateRequests{period}PerProject"}]}, {"retryDelay": delay}]
    return 429, [{"error": {"message": "You exceeded your current quota", "details": details}}]


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(transport, "_FIRST_WAIT", 0.001)


def failure(url, request=REQUEST, **settings):
    with pytest.raises(ModelError) as caught:
        make_provider("m", url, **settings).complete(request)
    return caught.value


def test_ollama_is_told_not_to_stream_cut_shift_or_think(serve):
    server = serve(ollama("hello"))
    assert make_provider("m", server.url, context=2048).complete(REQUEST) == "hello"
    (seen,) = server.seen
    body = seen["body"]
    assert seen["path"] == "/api/chat"
    assert (body["stream"], body["truncate"], body["shift"]) == (False, False, False)
    assert body["options"] == {"temperature": 0, "num_ctx": 2048, "num_predict": 50}
    assert "think" not in body and body["format"] == REQUEST.schema


@pytest.mark.parametrize(
    ("answer", "code", "tries"),
    [
        ((400, {"error": "the input length exceeds the context length"}), "context_overflow", 1),
        (ollama('{"a', done_reason="length"), "incomplete", 1),
        (ollama('{"a', done=False, done_reason=None), "incomplete", 1),
        (ollama('{"a', done_reason="length", prompt_eval_count=8100, eval_count=92), "context_overflow", 1),
        ((404, {"error": "model 'm' not found"}), "rejected", 1),
        ((500, {"error": "invalid JSON schema in format"}), "rejected", 1),
        ((500, {"error": "model runner has unexpectedly stopped"}), "server_error", 3),
        ((503, {"error": "server busy, please try again"}), "busy", 3),
        ((200, b'{"done":false}\n{"done":true}\n'), "server_error", 1),
        ((200, b"<html>Welcome</html>"), "server_error", 1),
        ((200, {"hello": 1}), "server_error", 1),
        ((200, b" " * 1_100_000), "server_error", 1),
        ((302, b"", {"Location": "/elsewhere"}), "rejected", 1),
    ],
    ids=lambda value: str(value)[:40],
)
def test_ollama_failures(serve, answer, code, tries):
    server = serve(answer)
    assert (failure(server.url).code, len(server.seen)) == (code, tries)


def test_a_missing_model_says_how_to_get_it(serve):
    assert "ollama pull m" in str(failure(serve((404, {"error": "model 'm' not found"})).url))


def schemas_within(schema):
    yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ()), schema.get("items")]
    for each in filter(None, inner):
        yield from schemas_within(each)


def test_reply_schemas_keep_to_what_every_server_takes():
    many = {f"n{number}": "" for number in range(100)}
    views = [View(), View(nodes=many, unknowns={"n1": ""}, conflicts={"c1": ""})]
    requests = [prompts.analysis_request("v0.4", "x", None), prompts.question_request({})]
    plain = {"type", "properties", "required", "additionalProperties", "enum", "anyOf", "items"}
    for request in requests + [prompts.update_request("v0.4", view) for view in views]:
        parts = list(schemas_within(request.schema))
        assert parts[0]["type"] == "object"
        assert sum(len(part.get("enum", ())) for part in parts) < 1000
        for part in parts:
            assert part.keys() <= plain | {"minItems", "maxItems"} and part.get("enum") != []
            if "properties" in part:
                assert part["required"] == list(part["properties"]) and part["additionalProperties"] is False


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("box", "http://box:11434"),
        ("box:9", "http://box:9"),
        (":9", "http://127.0.0.1:9"),
        ("[::1]", "http://[::1]:11434"),
        ("::", "http://[::1]:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("http://box", "http://box"),
        ("ollama.com", "https://ollama.com"),
        ("ollama.com:443", "https://ollama.com:443"),
        ("box:443", "https://box:443"),
        ("notollama.com", "http://notollama.com:11434"),
        (' "https://box/ollama/" ', "https://box/ollama"),
    ],
)
def test_every_form_of_ollama_host(monkeypatch, host, url):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert make_provider("m").endpoint.url == f"{url}/api/chat"  # nothing is sent


@pytest.mark.parametrize(
    ("given", "scheme"),
    [
        ("api.example.com", "https"),
        ("example.ai/api", "https"),
        ("vllm.default", "http"),
        ("a.io:81", "http"),
    ],
)
def test_a_public_name_with_no_scheme_gets_no_key_in_the_clear(given, scheme):
    endpoint = make_provider("m", f"{given}/v1").endpoint  # nothing is sent
    assert endpoint.url == f"{scheme}://{given}/v1/chat/completions"


def test_the_environment_names_a_model_and_arguments_outrank_it(monkeypatch, serve):
    assert configured_provider() is None
    first, second = serve(openai("one")), serve(ollama("two"))
    monkeypatch.setenv("OPENAI_BASE_URL", f"{first.url}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("CONFIDENCE_MODEL", "m")
    assert make_provider().complete(REQUEST) == "one"
    assert first.seen[0]["headers"]["Authorization"] == f"Bearer {KEY}"
    assert make_provider("other", second.url).complete(REQUEST) == "two"
    assert second.seen[0]["body"]["model"] == "other" and "Authorization" not in second.seen[0]["headers"]


@pytest.mark.parametrize(
    "settings",
    [
        *({"url": url} for url in ("ftp://x", "http://", "http://x:port", "http://a b", "http://x/\x00")),
        *({"timeout": seconds} for seconds in (0, -1, float("nan"), "soon")),
        {"api": "olama"},
        {"url": "http://x/v1?key=secret"},
        {"max_tokens": 0},
        {"api_key": "two\nlines"},
    ],
    ids=repr,
)
def test_bad_settings_are_refused_before_anything_is_sent(settings):
    with pytest.raises(InputError):
        make_provider("m", **settings)


def test_openai_gets_a_strict_schema_and_the_token_limit_that_ollama_honours(serve):
    server = serve(openai("hello"))
    assert make_provider("m", f"{server.url}/v1").complete(REQUEST) == "hello"
    body = server.seen[0]["body"]
    assert server.seen[0]["path"] == "/v1/chat/completions"
    assert body["max_tokens"] == 50 and body["response_format"]["json_schema"]["strict"] is True


def test_a_refused_parameter_is_replaced_and_not_sent_again(serve):
    complaint = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
    server = serve((400, {"error": {"message": complaint}}), openai("hello"))
    provider = make_provider("m", f"{server.url}/v1")
    assert [provider.complete(REQUEST), provider.complete(REQUEST)] == ["hello", "hello"]
    assert [seen["body"].get("max_completion_tokens") for seen in server.seen] == [None, 50, 50]


@pytest.mark.parametrize(
    ("answer", "code", "tries"),
    [
        (openai(None, refusal="I can't help with that."), "refused", 1),
        (openai("{", "content_filter"), "refused", 1),
        (openai("{", "length"), "incomplete", 1),
        (openai(usage={"prompt_tokens": 4096}, system_fingerprint="fp_ollama"), "context_overflow", 2),
        (
            (400, {"error": {"message": "the request exceeds the available context size"}}),
            "context_overflow",
            1,
        ),
        ((429, {"error": {"code": "insufficient_quota"}}), "rejected", 1),
        ((400, {"error": {"code": "content_filter", "message": "It was filtered"}}), "refused", 1),
        ((400, {"error": {"message": OUTPUT_LIMIT}}), "incomplete", 2),
        (gemini_quota("PerMinute"), "busy", 3),
        (gemini_quota("PerDay"), "rejected", 1),
        ((401, {"error": {"message": "no"}}), "rejected", 1),
        ((200, {"choices": []}), "server_error", 1),
        *(((status, {}), "busy", 3) for status in (408, 409, 429, 503)),
        *(((status, b"Bad gateway"), "server_error", 3) for status in (500, 502)),
    ],
    ids=lambda value: str(value)[:40],
)
def test_openai_failures(serve, answer, code, tries):
    server = serve(answer)
    assert (failure(f"{server.url}/v1").code, len(server.seen)) == (code, tries)


def test_a_prompt_that_was_cut_in_silence_is_noticed(serve):
    long = Request("", "word " * 4000, {}, 50)
    assert failure(serve(openai(usage={"prompt_tokens": 1500})).url + "/v1", long).code == "context_overflow"


def test_a_server_that_is_loading_is_tried_again_when_it_says(serve):
    server = serve((503, {"error": "Loading model"}, {"Retry-After": "0.2"}), openai("hello"))
    assert make_provider("m", f"{server.url}/v1").complete(REQUEST) == "hello"
    assert server.seen[1]["at"] - server.seen[0]["at"] >= 0.2


@pytest.mark.parametrize(
    "when", ["3600", formatdate(time.time() + 3600, usegmt=True)], ids=["seconds", "date"]
)
def test_a_wait_beyond_the_deadline_is_not_begun(serve, when):
    server = serve((429, {}, {"Retry-After": when}))
    assert (failure(f"{server.url}/v1").code, len(server.seen)) == ("busy", 1)


@pytest.mark.parametrize(
    "wrapping",
    ["```json\n%s\n```", '<think>Is it {"a": 1}?</think>\n%s', "Hm {x}</think>%s", "Here: %s Done."],
)
def test_json_is_found_in_a_fence_or_after_thoughts(serve, wrapping):
    server = serve(openai(wrapping % json.dumps(ANALYSIS)))
    assert analyse_scenario(SCENARIO, provider=make_provider("m", f"{server.url}/v1"))["success"]


def test_the_deadline_is_total_however_the_server_drips(serve):
    def drip(handler):
        handler.send_response(200)
        handler.end_headers()
        with suppress(OSError):
            for _ in range(600):
                handler.wfile.write(b" ")
                time.sleep(0.05)

    assert failure(serve(drip).url, timeout=0.3).code == "timeout"


def test_one_deadline_covers_the_repairs_too(serve):
    server = serve(ollama("not JSON"), lambda handler: time.sleep(3))
    result = analyse_scenario(SCENARIO, provider=make_provider("m", server.url, timeout=1))
    assert (result["errorCode"], result["statusCode"]) == ("timeout", 504) and len(server.seen) <= 2


def test_a_server_that_is_down_or_hangs_up_is_unreachable(serve):
    with socket.socket() as held:  # bound, so that it is ours, and not listening
        held.bind(("127.0.0.1", 0))
        assert "Is the model server running?" in str(failure(f"127.0.0.1:{held.getsockname()[1]}"))
    server = serve(lambda handler: None)
    assert (failure(server.url).code, len(server.seen)) == ("unreachable", 3)


def test_a_proxy_does_not_capture_loopback(serve, monkeypatch):
    proxy, server = serve(ollama("proxy")), serve(ollama("direct"))
    for name in ("HTTP_PROXY", "http_proxy"):
        monkeypatch.setenv(name, proxy.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    assert make_provider("m", server.url).complete(REQUEST) == "direct"


def test_an_address_that_httpx_refuses_is_a_model_error(serve):
    assert failure(f"{serve(ollama()).url}/{'x' * 70_000}").code == "unreachable"


@pytest.mark.parametrize("in_the_url", [False, True])
def test_a_key_is_in_no_error_log_or_repr(serve, caplog, in_the_url):
    caplog.set_level(logging.DEBUG)
    server = serve((401, {"error": {"message": f"Incorrect key: {KEY}"}}))
    url = server.url.replace("//", f"//me:{KEY}@") if in_the_url else server.url
    provider = make_provider("m", f"{url}/v1", api_key=None if in_the_url else f"{KEY}\n")
    with pytest.raises(ModelError, match="401: Incorrect key") as caught:
        provider.complete(REQUEST)
    result = analyse_scenario(SCENARIO, provider=provider)
    assert KEY not in f"{traceback.format_exception(caught.value)} {caplog.text} {provider!r} {result}"
    assert server.seen[0]["headers"]["Authorization"].startswith("Basic" if in_the_url else f"Bearer {KEY}")


def test_a_provider_works_inside_a_running_event_loop(serve):
    async def call():
        return make_provider("m", serve(ollama("hello")).url).complete(REQUEST)

    assert asyncio.run(call()) == "hello"


def test_the_prompt_names_every_key_for_a_server_that_ignores_the_schema():
    request = prompts.update_request("v0.4", View(nodes={"n1": ""}, unknowns={"n1": ""}))
    shown = json.loads(request.messages[0]["content"].rpartition("\n")[2])
    assert [(part.get("properties", {}).keys(), part.get("enum")) for part in schemas_within(shown)] == [
        (part.get("properties", {}).keys(), part.get("enum")) for part in schemas_within(request.schema)
    ]


def thinking(content=""):
    return 200, {"message": {"content": content, "thinking": "Hmm"}, "done": True, "done_reason": "length"}


def test_ollama_is_told_not_to_think_only_once_thinking_has_used_up_a_reply(serve):
    server = serve(thinking(), ollama("hello"))
    provider = make_provider("m", server.url)
    assert [provider.complete(REQUEST), provider.complete(REQUEST)] == ["hello", "hello"]
    sent = [(seen["body"].get("think"), seen["body"]["options"]["num_predict"]) for seen in server.seen]
    assert sent == [(None, 50), (False, 8242), (False, 8242)]


def test_the_users_own_word_on_thinking_and_tokens_stands(serve):
    server = serve(thinking())
    error = failure(server.url, options={"think": "low", "keep_alive": "1h", "seed": 1}, max_tokens=70)
    (body,) = [seen["body"] for seen in server.seen]
    assert (body["think"], body["keep_alive"]) == ("low", "1h")
    assert body["options"] == {"temperature": 0, "num_ctx": 8192, "num_predict": 70, "seed": 1}
    assert (error.code, "--max-tokens" in error.message) == ("incomplete", True)


@pytest.mark.parametrize(
    "first",
    [
        (400, {"error": {"message": OUTPUT_LIMIT}}),
        openai("", "length"),
        openai("<think>Let me see", "length"),
        openai('{"a', "length", usage={"completion_tokens_details": {"reasoning_tokens": 48}}),
    ],
    ids=["refusal", "hidden", "in the text", "counted"],
)
def test_a_reasoning_model_is_given_room_to(serve, first):
    server = serve(first, openai("hello"))
    assert make_provider("m", f"{server.url}/v1").complete(REQUEST) == "hello"
    assert [seen["body"]["max_tokens"] for seen in server.seen] == [50, 8242]


@pytest.mark.parametrize(
    "complaint", ["max_tokens is too large", "The maximum context length is 8192 tokens"]
)
def test_a_server_with_no_room_for_thoughts_still_takes_later_requests(serve, complaint):
    refusals = [(400, {"error": {"message": complaint}})] * (1 + ("max_tokens" in complaint))
    server = serve(openai("", "length"), *refusals, openai("hello"))
    provider = make_provider("m", f"{server.url}/v1")
    with pytest.raises(ModelError, match="reached its token limit"):
        provider.complete(REQUEST)
    assert (provider.complete(REQUEST), server.seen[-1]["body"]["max_tokens"]) == ("hello", 50)


@pytest.mark.parametrize(("status", "later"), [(400, "refused"), (422, "refused"), (401, "rejected")])
def test_once_a_server_has_answered_a_bad_request_is_that_turns_fault(serve, status, later):
    fault = status, {"error": {"message": "Something new to us"}}
    provider, codes = make_provider("m", serve(fault, openai("hello"), fault).url + "/v1"), []
    for _ in range(3):
        try:
            provider.complete(REQUEST)
        except ModelError as error:
            codes.append(error.code)
    assert codes == ["rejected", later]


def counting(context, cut_to):
    """Ollama's /v1, with a token to a word."""

    def answer(handler):
        words = len(handler.server.seen[-1]["body"]["messages"][1]["content"].split())
        usage = {"prompt_tokens": words if words <= context else cut_to}
        data = json.dumps(openai("hello", usage=usage, system_fingerprint="fp_ollama")[1]).encode()
        handler.send_response(200)
        handler.end_headers()
        handler.wfile.write(data)

    return answer


@pytest.mark.parametrize(("context", "cut_to"), [(4096, 4096), (4096, 2050), (2048, 1026), (3000, 1502)])
def test_a_prompt_that_ollama_cut_is_refused_and_a_whole_one_of_any_length_is_not(serve, context, cut_to):
    url = serve(counting(context, cut_to)).url + "/v1"
    for words in (1023, 1024, cut_to - 1, min(cut_to, context - 2)):
        assert make_provider("m", url).complete(Request("", "ab " * words, {}, 50)) == "hello"
    assert failure(url, Request("", "ab " * (context + 1), {}, 50)).code == "context_overflow"


@pytest.mark.parametrize(
    ("given", "path"),
    [
        ("/v1beta/openai/", "/v1beta/openai/chat/completions"),
        ("/openai/v1/", "/openai/v1/chat/completions"),
        (
            "/openai/deployments/d?api-version=2024-10-21",
            "/openai/deployments/d/chat/completions?api-version=2024-10-21",
        ),
        ("/d/chat/completions?api-version=preview", "/d/chat/completions?api-version=preview"),
    ],
)
def test_the_addresses_that_gemini_and_azure_give_out(serve, given, path):
    server = serve(openai("hello"))
    assert make_provider("m", server.url + given, api_key=KEY).complete(REQUEST) == "hello"
    (seen,) = server.seen
    assert (seen["path"], seen["headers"]["api-key"]) == (path, KEY if "?" in given else None)


def test_ollamas_automatic_context_is_our_default(monkeypatch):
    monkeypatch.setenv("OLLAMA_CONTEXT_LENGTH", "0")
    assert make_provider("m").context == 8192  # nothing is sent


@pytest.mark.parametrize(
    "busy", [(429, {}, {"retry-after-ms": "200", "Retry-After": "3600"}), gemini_quota("PerMinute", "0.2s")]
)
def test_other_ways_of_asking_for_a_pause(serve, busy):
    server = serve(busy, openai("hello"))
    assert make_provider("m", f"{server.url}/v1").complete(REQUEST) == "hello"
    assert server.seen[1]["at"] - server.seen[0]["at"] >= 0.2


@pytest.mark.parametrize(
    "fault",
    [(400, {"error": {"code": "content_filter"}}), (400, {"error": OUTPUT_LIMIT}), gemini_quota("PerMinute")],
    ids=["filter", "limit", "quota"],
)
def test_a_fault_of_one_turn_does_not_end_a_run(serve, cli, write, fault):
    talk = write("talk.json", json.dumps([{"role": "user", "content": SCENARIO}] * 2))
    server = serve(fault)
    ran = cli("run", talk, "--json", "--reader=llm", "--model=m", f"--url={server.url}/v1", "--max-tokens=9")
    assert (ran.status, ["did not read" in line["warnings"][0] for line in ran.lines]) == (0, [True, True])
    assert server.seen[0]["body"]["max_tokens"] == 9


def keeping_alive(handler):
    handler.protocol_version, handler.close_connection = "HTTP/1.1", False
    data = json.dumps(ollama(str(handler.client_address[1]))[1]).encode()
    handler.send_response(200)
    handler.send_header("Content-Length", str(len(data)))
    handler.send_header("Set-Cookie", "caller=first")
    handler.end_headers()
    handler.wfile.write(data)


def test_requests_share_a_connection_and_a_thread_but_no_cookies(serve):
    server = serve(keeping_alive)
    assert len({make_provider("m", server.url).complete(REQUEST) for _ in range(5)}) == 1
    assert [thread.name for thread in threading.enumerate()].count("confidence-model") == 1
    assert not any(seen["headers"]["Cookie"] for seen in server.seen)


def test_requests_from_many_threads_do_not_wait_for_each_other(serve):
    together = threading.Barrier(8, timeout=30)
    provider = make_provider("m", serve(lambda handler: (together.wait(), keeping_alive(handler))).url)
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(provider.complete, [REQUEST] * 8))) == 8


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="nothing forks here")
def test_a_forked_worker_has_connections_of_its_own(serve):
    provider, forks = (
        make_provider("m", serve(keeping_alive).url, timeout=30),
        multiprocessing.get_context("fork"),
    )
    ours, answers = provider.complete(REQUEST), forks.Queue()
    worker = forks.Process(target=lambda: answers.put(provider.complete(REQUEST)))
    worker.start()
    assert answers.get(timeout=30) != ours
    worker.join()
    assert provider.complete(REQUEST) == ours
