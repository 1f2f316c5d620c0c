"""In every shape, each word of a conversation reaches a turn or is reported."""

import json
from contextlib import suppress
from itertools import count

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from support.shapes import SHAPES, WITHOUT_A_FAILURE_FLAG, Said, Step, Use, exchanges, turns, written

from confidence import InputError
from confidence.messages.parse import parse_message
from confidence.messages.to_openai import to_openai
from confidence.readers.pairing import unread
from confidence.store.payloads import of_message

every_shape = pytest.mark.parametrize("shape", SHAPES)
few = settings(max_examples=8, phases=[Phase.generate])  # a run takes minutes to shrink


@st.composite
def runs(draw):
    """A run that ends with the user, and its words. No word comes twice."""
    numbers, words = count(), []

    def text():
        new = [
            f"{stem}{next(numbers)}x"
            for stem in draw(st.lists(st.sampled_from(["w", "é", "水"]), min_size=1, max_size=3))
        ]
        words.extend(new)
        return draw(st.sampled_from([" ", "\n", ', "'])).join(new) + "."

    def use():
        name = draw(st.sampled_from(["read", "result", "call", "web-search"]))
        return Use(f"c{next(numbers)}", name, {"q": text()}, text(), draw(st.booleans()))

    run = []
    for calls in [*draw(st.lists(st.integers(-1, 3), max_size=5)), -1]:
        if calls < 0:
            run.append(Said(text(), draw(st.binary(max_size=8))))
        else:
            run.append(
                Step(text() if not calls or draw(st.booleans()) else "", [use() for _ in range(calls)])
            )
    return run, words


def heard(messages):
    return " ".join(
        f"{each.turn.question} {each.narration} {each.turn.answer}" for each in exchanges(messages)
    )


def reported(messages):
    return " ".join(warning for each in exchanges(messages) for warning in each.warnings)


@every_shape
@few
@given(runs())
def test_every_shape_gives_the_same_turns_with_every_word(shape, drawn):
    run, words = drawn
    messages = written(run, shape)
    text = heard(messages)
    assert ([word for word in words if word not in text], "Hm." in text, reported(messages)) == (
        [],
        False,
        "",
    )

    def comparable(messages):
        flagged = shape not in WITHOUT_A_FAILURE_FLAG
        return [vars(turn) | {"failed": flagged and bool(turn.failed)} for turn in turns(messages)]

    assert comparable(messages) == comparable(written(run, "openai"))


def places(value):
    """Every object within JSON data."""
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [value] * isinstance(value, dict) + [place for each in inner for place in places(each)]


@every_shape
@few
@given(runs(), st.data())
def test_a_part_of_an_unknown_kind_is_read_or_named(shape, drawn, data):
    messages = written([Said("Look.", b"1"), *drawn[0]], shape)
    lists = [
        place[key]
        for place in places(messages)
        for key in ("content", "parts")
        if isinstance(place.get(key), list) and place.get("role") != "tool"
    ]
    odd = data.draw(
        st.sampled_from(
            [
                {"type": "hologram", "body": "lost"},
                {"hologram": {"words": "lost"}},
                {"part_kind": "hologram", "content": "lost"},
            ]
        )
    )
    if lists:
        parts = data.draw(st.sampled_from(lists))
        parts.insert(data.draw(st.integers(0, len(parts))), odd)
    else:
        messages.insert(0, {"type": "hologram", "id": "h", "body": "lost"})
    text = heard(messages)
    assert [word for word in drawn[1] if word not in text] == []
    assert "lost" in text or "hologram" in reported(messages)
    assert " ".join(unread(map(parse_message, messages))) == reported(messages)


@every_shape
@few
@given(runs(), st.data())
def test_text_under_a_misspelt_key_is_read_reported_or_refused(shape, drawn, data):
    run, words = drawn
    messages = written(run, shape)
    bodies = ("content", "parts", "text", "value", "output", "response", "input", "args", "arguments")
    place, key = data.draw(
        st.sampled_from([(each, key) for each in places(messages) for key in bodies if key in each])
    )
    place[key + key[-1]] = place.pop(key)
    with suppress(InputError):
        text = heard(messages)
        assert all(word in text for word in words) or unread(map(parse_message, messages))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 2) | st.sampled_from(["", "text", "a b", "\ud83d"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "text", "a"]), inner)
    ),
    max_leaves=4,
)


@every_shape
@few
@given(runs(), st.data())
def test_a_damaged_message_is_refused_or_is_stored_and_converted_as_it_was_read(shape, drawn, data):
    messages = written(drawn[0], shape)
    for _ in range(2):
        place = data.draw(st.sampled_from([each for each in places(messages) if each]))
        place[data.draw(st.sampled_from(list(place)))] = data.draw(JSON)
    try:
        payloads = [of_message(message) for message in messages]
    except InputError:
        return
    assert [parse_message(json.loads(each.text)) for each in payloads] == [each.step for each in payloads]
    converted = json.loads(json.dumps([each for payload in payloads for each in to_openai(payload.step)]))
    assert exchanges(converted) == exchanges(messages)
