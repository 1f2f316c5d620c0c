"""The frameworks' own objects, and every type that they declare. Importing them takes several seconds."""

import json
from dataclasses import dataclass
from datetime import date
from types import UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

import pytest
from pydantic import BaseModel
from support.chats import assistant, user
from support.shapes import Said, Step, Use, exchanges, turns, written

from confidence import Facilitator, Store
from confidence.messages.adapters import find

pytestmark = pytest.mark.soak
IMAGE = b"\x89PNG\xff\xfe\xfb\xef"


def a_run(looping):
    uses = [
        Use(
            f"c{n}",
            "lookup",
            {"order": 0 if looping else n},
            "Error: timed out" if looping else f"Order {n} left",
        )
        for n in range(4)
    ]
    return [
        Said("Where are my orders?", IMAGE),
        *[Step("", [use]) for use in uses],
        Step("Here."),
        Said("Why?"),
    ]


def langchain_objects(run):
    from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
    from langchain_core.messages.content import create_image_block, create_text_block
    from support.shapes import b64

    for each in run:
        if isinstance(each, Said):
            image = [create_image_block(base64=b64(each.image), mime_type="image/png")] if each.image else []
            yield HumanMessage(content_blocks=[create_text_block(each.text), *image])
        else:
            yield AIMessage(
                each.text, tool_calls=[{"id": u.id, "name": u.name, "args": u.arguments} for u in each.uses]
            )
            yield from [ToolMessage(u.result, tool_call_id=u.id) for u in each.uses]


def langchain_dicts(run):
    from langchain_core.messages import messages_to_dict

    return messages_to_dict(list(langchain_objects(run)))


def langchain_constructors(run):
    from langchain_core.load import dumpd

    return dumpd(list(langchain_objects(run)))


def gemini_objects(run):
    from google.genai.types import Content, Part

    for each in run:
        text = [Part(text=each.text)] if each.text else []
        if isinstance(each, Said):
            yield Content(
                role="user",
                parts=text
                + ([Part.from_bytes(data=each.image, mime_type="image/png")] if each.image else []),
            )
            continue
        calls = [Part.from_function_call(name=u.name, args=u.arguments) for u in each.uses]
        yield Content(
            role="model",
            parts=[Part(text="Hm.", thought=True), *text, *calls, Part(thought_signature=b"\xff")],
        )
        for u in each.uses:
            yield Content(
                role="tool", parts=[Part.from_function_response(name=u.name, response={"result": u.result})]
            )


def gemini_json(run):
    return [each.model_dump(mode="json", by_alias=True, exclude_none=True) for each in gemini_objects(run)]


def pydantic_ai_objects(run):
    """From a real agent, whose model follows the run."""
    from pydantic_ai import Agent, BinaryContent
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    uses = [use for each in run if isinstance(each, Step) for use in each.uses]
    parts = iter(
        [*[ToolCallPart(u.name, u.arguments, u.id) for u in uses], TextPart("Here."), TextPart("So.")]
    )
    results = iter(uses)
    agent = Agent(
        FunctionModel(lambda *_: ModelResponse([next(parts)])), system_prompt="Hm.", instructions="Hm."
    )

    @agent.tool_plain
    def lookup(order: int) -> str:
        return next(results).result

    first = agent.run_sync([run[0].text, BinaryContent(IMAGE, media_type="image/png")])
    return agent.run_sync(run[-1].text, message_history=first.all_messages()).all_messages()


def pydantic_ai_json(run):
    from pydantic_ai.messages import ModelMessagesTypeAdapter

    return json.loads(ModelMessagesTypeAdapter.dump_json(pydantic_ai_objects(run)))


def pydantic_ai_for_vercel(run):
    from pydantic_ai.ui.vercel_ai import VercelAIAdapter

    dumped = VercelAIAdapter.dump_messages(pydantic_ai_objects(run))
    return [each.model_dump(mode="json", by_alias=True) for each in dumped]


def openai_objects(run):
    from openai.types.chat import ChatCompletionMessage

    return [
        ChatCompletionMessage(**each) if each["role"] == "assistant" else each
        for each in written(run, "openai")
    ]


def responses_objects(run):
    from openai.types.responses import ResponseFunctionToolCall, ResponseReasoningItem

    kinds = {"function_call": ResponseFunctionToolCall, "reasoning": ResponseReasoningItem}
    return [kinds.get(each.get("type"), dict)(**each) for each in written(run, "responses")]


def anthropic_objects(run):
    from anthropic.types import ContentBlock
    from pydantic import TypeAdapter

    blocks = TypeAdapter(list[ContentBlock])
    for each in written(run, "anthropic"):
        for part in each["content"]:
            part.pop("is_error", None)
        yield assistant(blocks.validate_python(each["content"])) if each["role"] == "assistant" else each


@pytest.mark.parametrize("looping", [False, True])
@pytest.mark.parametrize(
    "library",
    [
        *(langchain_objects, langchain_dicts, langchain_constructors, gemini_objects, gemini_json),
        *(pydantic_ai_objects, pydantic_ai_json, pydantic_ai_for_vercel),
        *(openai_objects, responses_objects, anthropic_objects),
    ],
)
def test_a_librarys_objects_decide_as_plain_messages_do_through_each_door(library, looping, tmp_path):
    def outline(decisions):
        return [(each.assessment.progress.value, each.behaviour, each.warnings) for each in decisions]

    def said(messages):
        return [(turn.question, turn.answer, turn.attachments) for turn in turns(messages)]

    agent, run = Facilitator("agent"), a_run(looping)
    messages, plain = list(library(run)), written(run, "openai")
    assert said(messages) == said(plain)
    decisions = agent.start(id="c").feed(messages)
    assert outline(decisions) == outline(agent.start().feed(plain))
    assert (decisions[4].assessment.progress.value == "looping") == looping
    with Store(tmp_path / "s.db", agent) as store:
        assert [
            each for n, message in enumerate(messages) for each in store.feed("c", n, message)
        ] == decisions
        assert store.feed("c", 0, list(library(run))) == decisions  # new objects, with other ids and times


def test_a_tool_may_return_any_object(tmp_path):
    from pydantic_ai.messages import BinaryImage, ModelRequest, SystemPromptPart, ToolReturnPart

    @dataclass
    class Row:
        day: date
        counts: dict

    content = [Row(date(2026, 3, 1), {1: float("nan"), "b": {2}}), BinaryImage(IMAGE, media_type="image/png")]
    request = ModelRequest(
        [SystemPromptPart("A secret."), ToolReturnPart("rows", content, "c")], instructions="A secret."
    )
    [turn] = turns([request])
    assert (turn.answer, len(turn.attachments)) == (
        '{"counts": {"1": null, "b": [2]}, "day": "2026-03-01"}',
        1,
    )
    with Store(tmp_path / "s.db") as store:
        assert store.feed("c", 0, request) == store.feed("c", 0, request)
    assert not any(b"A secret." in path.read_bytes() for path in tmp_path.iterdir())


def members(kind):
    if get_origin(kind) is Annotated:
        return members(get_args(kind)[0])
    return (
        [each for arg in get_args(kind) for each in members(arg)]
        if get_origin(kind) in (Union, UnionType)
        else [kind]
    )


def example(kind, field=""):
    """A value with every field filled."""
    kind = next(each for each in members(kind) if each is not type(None))
    if get_origin(kind) is Literal:
        return "completed" if "completed" in get_args(kind) else get_args(kind)[0]
    if get_origin(kind) is list:
        return [example(get_args(kind)[0], field)]
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        kind.model_rebuild()
        fields = {
            name: each
            for name, each in kind.model_fields.items()
            if name not in ("tools", "error", "tool_changes")
        }
        return kind.model_construct(**{name: example(each.annotation, name) for name, each in fields.items()})
    return {str: "c" if field.endswith("id") else f"some {field}", int: 0, float: 0.0, bool: False}.get(
        kind, {"a": "b"}
    )


def test_every_item_of_the_responses_api_is_known():
    from openai.types.responses import ResponseInputItem, ResponseItem, ResponseOutputItem

    items = [
        example(each)
        for union in (ResponseInputItem, ResponseOutputItem, ResponseItem)
        for each in members(union)
    ]
    unread = {
        item.type
        for item in items
        for each in exchanges([item, user("So.")])
        for warning in each.warnings
        if "has no result" not in warning
    }
    assert (unread, len(items) > 30) == ({"item_reference"}, True)
    for result in [item for item in items if item.type.endswith("_output")]:
        call = next(item for item in items if item.type in (result.type[:-7], result.type[:-7] + "_call"))
        [turn] = turns([call, result])
        assert turn.question, result.type


def test_every_block_of_anthropics_is_known():
    from anthropic.types import ContentBlock
    from anthropic.types.beta import BetaContentBlock

    blocks = [example(each) for union in (ContentBlock, BetaContentBlock) for each in members(union)]
    warnings = [
        w for block in blocks for each in exchanges([assistant([block]), user("So.")]) for w in each.warnings
    ]
    assert ([each for each in warnings if "has no result" not in each], len(blocks) > 20) == ([], True)


def test_every_part_of_pydantic_ais_langchains_and_geminis_is_known():
    from google.genai.types import Part
    from langchain_core.messages.content import KNOWN_BLOCK_TYPES
    from pydantic_ai.messages import ModelRequestPart, ModelResponsePart, UserContent

    parts = [
        *[{"part_kind": each.part_kind} for each in members(ModelRequestPart) + members(ModelResponsePart)],
        *[{"kind": each.kind} for each in members(UserContent) if each is not str],
        *[{"type": each} for each in KNOWN_BLOCK_TYPES],
        *[
            {each: "a"}
            for each in Part.model_fields
            if not each.endswith(("metadata", "signature")) and not each.startswith("media_")
        ],
    ]
    assert [part for part in parts if not find(part, False)[0]] == []
