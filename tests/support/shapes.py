"""Writes one made-up run in each framework's shape.

A run is a list of `Said` and `Step`. Each writer follows its library's own types.
"""

import json
from base64 import b64encode, urlsafe_b64encode
from dataclasses import dataclass, field

from confidence.messages.parse import parse_message
from confidence.readers.memory import ReaderMemory
from confidence.readers.pairing import pair


@dataclass
class Said:
    text: str
    image: bytes = b""


@dataclass
class Use:
    id: str
    name: str
    arguments: dict
    result: str
    failed: bool = False


@dataclass
class Step:
    """The assistant speaks, and perhaps calls tools, all at once."""

    text: str = ""
    uses: list[Use] = field(default_factory=list)


def exchanges(messages):
    memory, found = ReaderMemory(), []
    for message in messages:
        found += pair(parse_message(message), memory, len(found))
    return found


def turns(messages):
    return [each.turn for each in exchanges(messages)]


def b64(data):
    return b64encode(data).decode()


def url(data):
    return f"data:image/png;base64,{b64(data)}"


def _if(value, *items):
    return list(items) if value else []


def _text(text, kind="text", key="text"):
    return _if(text, {"type": kind, key: text})


def openai(each):
    if isinstance(each, Said):
        image = {"type": "image_url", "image_url": {"url": url(each.image)}}
        return [{"role": "user", "content": [*_text(each.text), image] if each.image else each.text}]
    calls = [
        {"id": u.id, "type": "function", "function": {"name": u.name, "arguments": json.dumps(u.arguments)}}
        for u in each.uses
    ]
    results = [
        {"role": "tool", "tool_call_id": u.id, "content": u.result} | ({"is_error": True} if u.failed else {})
        for u in each.uses
    ]
    return [{"role": "assistant", "content": each.text or None, "tool_calls": calls}, *results]


def responses(each):
    if isinstance(each, Said):
        image = _if(each.image, {"type": "input_image", "image_url": url(each.image), "detail": "auto"})
        return [{"role": "user", "content": _text(each.text, "input_text") + image}]
    return [
        {"type": "reasoning", "id": "rs", "summary": [{"type": "summary_text", "text": "Hm."}]},
        *_if(each.text, {"type": "message", "role": "assistant", "content": _text(each.text, "output_text")}),
        *[
            {"type": "function_call", "call_id": u.id, "name": u.name, "arguments": json.dumps(u.arguments)}
            for u in each.uses
        ],
        *[{"type": "function_call_output", "call_id": u.id, "output": u.result} for u in each.uses],
    ]


def anthropic(each):
    if isinstance(each, Said):
        source = {"type": "base64", "media_type": "image/png", "data": b64(each.image)}
        return [
            {
                "role": "user",
                "content": _text(each.text) + _if(each.image, {"type": "image", "source": source}),
            }
        ]
    calls = [{"type": "tool_use", "id": u.id, "name": u.name, "input": u.arguments} for u in each.uses]
    results = [
        {"type": "tool_result", "tool_use_id": u.id, "content": _text(u.result), "is_error": u.failed}
        for u in each.uses
    ]
    thinking = {"type": "thinking", "thinking": "Hm.", "signature": "x"}
    return [
        {"role": "assistant", "content": [thinking, *_text(each.text), *calls]},
        *_if(results, {"role": "user", "content": results}),
    ]


def gemini(each):
    text = _if(each.text, {"text": each.text})
    if isinstance(each, Said):
        image = {"inlineData": {"mimeType": "image/png", "data": urlsafe_b64encode(each.image).decode()}}
        return [{"role": "user", "parts": text + _if(each.image, image)}]
    calls = [
        {"functionCall": {"name": u.name, "args": u.arguments}, "thoughtSignature": "eA=="} for u in each.uses
    ]
    results = [
        {"functionResponse": {"name": u.name, "response": {"error" if u.failed else "output": u.result}}}
        for u in each.uses
    ]
    return [
        {"role": "model", "parts": [{"text": "Hm.", "thought": True}, *text, *calls]},
        *_if(results, {"role": "user", "parts": results}),
    ]


def bedrock(each):
    text = _if(each.text, {"text": each.text})
    if isinstance(each, Said):
        image = {"image": {"format": "png", "source": {"bytes": b64(each.image)}}}
        return [
            {"role": "user", "content": [*text, *_if(each.image, image), {"cachePoint": {"type": "default"}}]}
        ]
    calls = [{"toolUse": {"toolUseId": u.id, "name": u.name, "input": u.arguments}} for u in each.uses]
    results = [
        {
            "toolResult": {
                "toolUseId": u.id,
                "content": [{"text": u.result}],
                "status": "error" if u.failed else "success",
            }
        }
        for u in each.uses
    ]
    reasoning = {"reasoningContent": {"reasoningText": {"text": "Hm."}}}
    return [
        {"role": "assistant", "content": [reasoning, *text, *calls]},
        *_if(results, {"role": "user", "content": results}),
    ]


def langchain(each):
    if isinstance(each, Said):
        image = {"type": "image", "base64": b64(each.image), "mime_type": "image/png"}
        return [{"type": "human", "content": _text(each.text) + _if(each.image, image)}]
    calls = [{"type": "tool_call", "id": u.id, "name": u.name, "args": u.arguments} for u in each.uses]
    results = [
        {
            "type": "tool",
            "content": u.result,
            "tool_call_id": u.id,
            "status": "error" if u.failed else "success",
        }
        for u in each.uses
    ]
    return [{"type": "ai", "content": _text(each.text) + calls, "tool_calls": calls}, *results]


def langchain_dicts(each):
    return [{"type": message["type"], "data": message} for message in langchain(each)]


def langchain_constructors(each):
    """As JavaScript writes them, with no `type` among the arguments."""
    names = {"human": "HumanMessage", "ai": "AIMessageChunk", "tool": "ToolMessage"}
    return [
        {
            "lc": 1,
            "type": "constructor",
            "id": ["langchain_core", "messages", names[message.pop("type")]],
            "kwargs": message,
        }
        for message in langchain(each)
    ]


def pydantic_ai(each):
    if isinstance(each, Said):
        image = {"kind": "binary", "data": b64(each.image), "media_type": "image/png"}
        prompt = {"part_kind": "user-prompt", "content": [each.text, *_if(each.image, image)]}
        return [{"kind": "request", "parts": [{"part_kind": "system-prompt", "content": "Hm."}, prompt]}]
    named = [({"tool_name": u.name, "tool_call_id": u.id}, u) for u in each.uses]
    calls = [{"part_kind": "tool-call", "args": u.arguments, **keys} for keys, u in named]
    results = [
        {"part_kind": "retry-prompt" if u.failed else "tool-return", "content": u.result, **keys}
        for keys, u in named
    ]
    return [
        {"kind": "response", "parts": _if(each.text, {"part_kind": "text", "content": each.text}) + calls},
        *_if(results, {"kind": "request", "parts": results}),
    ]


def vercel_model(each):
    if isinstance(each, Said):
        return [
            {
                "role": "user",
                "content": _text(each.text) + _if(each.image, {"type": "image", "image": b64(each.image)}),
            }
        ]
    named = [({"toolName": u.name, "toolCallId": u.id}, u) for u in each.uses]
    calls = [{"type": "tool-call", "input": u.arguments, **keys} for keys, u in named]
    results = [
        {
            "type": "tool-result",
            "output": {"type": "error-text" if u.failed else "text", "value": u.result},
            **keys,
        }
        for keys, u in named
    ]
    return [
        {"role": "assistant", "content": _text("Hm.", "reasoning") + _text(each.text) + calls},
        *_if(results, {"role": "tool", "content": results}),
    ]


def vercel_ui(each):
    if isinstance(each, Said):
        image = {"type": "file", "mediaType": "image/png", "url": url(each.image)}
        return [{"id": "m", "role": "user", "parts": _text(each.text) + _if(each.image, image)}]
    uses = [
        {"type": f"tool-{u.name}", "toolCallId": u.id, "input": u.arguments}
        | (
            {"state": "output-error", "errorText": u.result}
            if u.failed
            else {"state": "output-available", "output": u.result}
        )
        for u in each.uses
    ]
    return [{"id": "m", "role": "assistant", "parts": [{"type": "step-start"}, *_text(each.text), *uses]}]


def opentelemetry(each):
    text = _text(each.text, key="content")
    if isinstance(each, Said):
        image = {"type": "blob", "modality": "image", "mime_type": "image/png", "content": b64(each.image)}
        return [{"role": "user", "parts": text + _if(each.image, image)}]
    calls = [{"type": "tool_call", "id": u.id, "name": u.name, "arguments": u.arguments} for u in each.uses]
    results = [{"type": "tool_call_response", "id": u.id, "response": u.result} for u in each.uses]
    return [
        {"role": "assistant", "parts": text + calls, "finish_reason": "stop"},
        *_if(results, {"role": "tool", "parts": results}),
    ]


def _with_image(said):
    return said.text + (url(said.image) if said.image else "")


def sharegpt(each):
    if isinstance(each, Said):
        return [{"from": "human", "value": _with_image(each)}]
    calls = json.dumps([{"name": u.name, "arguments": u.arguments} for u in each.uses])
    return [
        *_if(each.text, {"from": "gpt", "value": each.text}),
        *_if(each.uses, {"from": "function_call", "value": calls}),
        *[{"from": "observation", "value": u.result} for u in each.uses],
    ]


def role_and_text(each):
    if isinstance(each, Said):
        return [{"role": "user", "text": _with_image(each)}]
    return [{"text" if key == "content" else key: value for key, value in m.items()} for m in openai(each)]


SHAPES = {
    shape.__name__: shape
    for shape in (
        *(openai, responses, anthropic, gemini, bedrock, langchain, langchain_dicts, langchain_constructors),
        *(pydantic_ai, vercel_model, vercel_ui, opentelemetry, sharegpt, role_and_text),
    )
}
WITHOUT_A_FAILURE_FLAG = ("responses", "opentelemetry", "sharegpt")


def written(run, shape):
    messages = []
    for message in [message for each in run for message in SHAPES[shape](each)]:
        if shape == "vercel_ui" and messages and message["role"] == messages[-1]["role"] == "assistant":
            messages[-1]["parts"] += message["parts"]  # all the steps of an answer are one message
        else:
            messages.append(message)
    return messages
