"""LangChain: a message's `type` is its role. It is saved flat, under `data`, or under `kwargs`."""

from __future__ import annotations

from collections.abc import Mapping

from ..builder import Builder, Keys
from ..model import ROLES
from . import openai_chat
from .adapter import Adapter, call_part, file_part, first, result_part, text_file


def _unwrap(keys: Keys) -> Keys | None:
    kind, inner = keys.get("type"), keys.get("data")
    if kind == "constructor" and isinstance(path := keys.get("id"), list) and path:
        kind, inner = path[-1], keys.get("kwargs")
    if not isinstance(kind, str):
        return None
    kind = kind.lower().removesuffix("chunk").removesuffix("message")
    flat = {**keys, **inner} if isinstance(inner, Mapping) else keys
    if kind == "remove" and "id" in flat:  # an instruction to a graph, with no words
        return {"role": "system", "content": ""}
    if "content" not in flat or not (kind in ROLES or kind == "chat"):
        return None
    return {**flat, "type": None, "data": None, "kwargs": None, "role": flat.get("role") or kind}


def _read_invalid_calls(keys: Keys, builder: Builder) -> None:
    """A model may loop on calls that cannot be parsed."""
    if isinstance(keys["invalid_tool_calls"], list):
        openai_chat.read_calls({"tool_calls": keys["invalid_tool_calls"]}, builder)


def _read_providers_keys(keys: Keys, builder: Builder) -> None:
    more = keys["additional_kwargs"]
    if not isinstance(more, Mapping):
        return
    if (more.get("tool_calls") or more.get("function_call")) and not (
        keys.get("tool_calls") or keys.get("invalid_tool_calls")
    ):
        openai_chat.read_calls(more, builder)
    for key, read in (("refusal", openai_chat.read_refusal), ("audio", openai_chat.read_audio)):
        if more.get(key):
            read(more, builder)


def _plain_text(block: Keys, builder: Builder) -> bool:
    return text_file(block.get("text"), builder) or builder.attach(block)


def _non_standard(block: Keys, builder: Builder) -> bool:
    """It holds a block in the provider's own shape."""
    if known := isinstance(block.get("value"), Mapping):
        builder.read([block["value"]])
    return known


def _server_call(block: Keys, builder: Builder) -> None:
    """OpenTelemetry has a part of this name too, with its arguments under the same name."""
    builder.call(block.get("id"), block.get("name"), first(block, "args", "server_tool_call"))


ADAPTER = Adapter(
    content={"text-plain": _plain_text, **dict.fromkeys(("audio", "video", "media"), file_part)},
    parts={
        **dict.fromkeys(("tool_call", "tool_call_chunk", "invalid_tool_call"), call_part),
        **dict.fromkeys(("server_tool_call", "server_tool_call_chunk"), _server_call),
        "server_tool_result": result_part,
        "non_standard": _non_standard,
    },
    unwrap=_unwrap,
    keys={"invalid_tool_calls": _read_invalid_calls, "additional_kwargs": _read_providers_keys},
)
