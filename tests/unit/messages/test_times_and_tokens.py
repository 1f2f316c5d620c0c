"""`at` and `tokens`, on turns and on messages."""

from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from support.chats import assistant, user

from confidence import InputError
from confidence.domain.narrative import parse_turn
from confidence.messages.parse import parse_message
from confidence.readers.memory import ReaderMemory
from confidence.readers.pairing import pair

TEN = datetime(2026, 3, 1, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    "at",
    [
        *("2026-03-01T10:00:00Z", "2026-03-01 10:00", "2026-03-01T11:00:00.000+01:00", "20260301T100000z"),
        *(TEN, TEN.replace(tzinfo=None), 1772359200, 1772359200.0, 1772359200000, "1772359200000"),
    ],
)
def test_each_form_of_a_time(at):
    assert parse_turn({"at": at}).at == parse_message(user("a", at=at)).at == TEN


@pytest.mark.parametrize(
    "usage",
    [
        {"prompt_tokens": 20, "completion_tokens": 10, "total_tokens": 30},
        {"input_tokens": 5, "cache_read_input_tokens": 15, "output_tokens": 10, "server_tool_use": None},
        {"promptTokenCount": 20, "candidatesTokenCount": 6, "thoughtsTokenCount": 4},
        {"inputTokens": 20, "outputTokens": 10},
        SimpleNamespace(input_tokens=20, cache_read_tokens=15, output_tokens=10),
    ],
)
def test_each_providers_usage(usage):
    assert parse_turn({"usage": usage}).tokens == parse_message(user("a", usage=usage)).tokens == 30


@pytest.mark.parametrize(
    ("key", "value"),
    [("at", "soon"), ("at", True), ("at", 1e300), ("tokens", -1), ("tokens", ["a"]), ("usage", {"cpu": 1})],
)
def test_an_unusable_one_is_refused_on_a_turn_and_a_warning_on_a_message(facilitator, key, value):
    with pytest.raises(InputError, match=key):
        facilitator.decide([{key: value}])
    first, second = facilitator.start().feed([assistant("Why?", **{key: value}), user("a"), user("b")])
    assert ([f"`{key}`" in warning for warning in first.warnings], second.warnings) == ([True], [])


def test_a_turn_has_its_replys_time_and_all_its_messages_tokens(facilitator):
    conversation = facilitator.start()
    conversation.feed([assistant("Hello.", tokens=5, at=0), assistant("Why?", confidence={"tokens": 7})])
    memory = facilitator.resume(conversation.to_json())._session.state.reader
    [exchange] = pair(parse_message(user("a", at=TEN, tokens=1)), memory, 0)
    assert (exchange.turn.at, exchange.turn.tokens) == (TEN, 13)
    [exchange] = pair(parse_message(user("b")), memory, 1)
    assert (exchange.turn.at, exchange.turn.tokens) == (None, None)


def test_tokens_count_once_for_several_results():
    results = [{"type": "tool_result", "tool_use_id": id, "content": id} for id in "ab"]
    exchanges = pair(parse_message(user(results, at=TEN, tokens=4)), ReaderMemory(), 0)
    assert [(each.turn.at, each.turn.tokens) for each in exchanges] == [(TEN, 4), (TEN, None)]
