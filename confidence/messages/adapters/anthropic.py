"""Anthropic's Messages API: calls and results are blocks within `content`.

A tool that Anthropic runs has its call and its result in the assistant's own message.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..builder import Builder, Keys
from .adapter import (
    Adapter,
    call_part,
    file_part,
    first,
    result_part,
    search_result,
    skipped,
    text_file,
    without,
)

_SKIPPED = ("thinking", "redacted_thinking", "fallback", "tool_addition", "tool_removal", "mcp_tool_listing")
# These differ between two fetches of the same thing.
_INCIDENTAL = ("type", "encrypted_content", "retrieved_at", "page_age", "stop_reason")


def _document(block: Keys, builder: Builder) -> bool:
    source = block.get("source")
    if not isinstance(source, Mapping):
        return file_part(block, builder)
    if source.get("type") == "content":
        builder.read(source.get("content"), ("source", "content"))
        return True
    return text_file(source.get("data"), builder) if source.get("type") == "text" else builder.attach(source)


def _server_result(block: Keys, builder: Builder) -> None:
    content: Any = block.get("content")
    failed: bool | None = False
    if not isinstance(content, Mapping):
        found = content if isinstance(content, list | tuple) else [content or ""]
        parts = [without(each, *_INCIDENTAL) if isinstance(each, Mapping) else each for each in found]
    elif "error_code" in content:
        parts, failed = [str(content["error_code"]), str(content.get("error_message") or "")], True
    elif "return_code" in content:
        parts = [str(content.get("stdout") or ""), str(content.get("stderr") or "")]
        parts += [{"type": "file", "data": each} for each in (content.get("encrypted_stdout"),) if each]
        parts += [{"type": "file", "file": each} for each in content.get("content") or ()]
        failed = content["return_code"] != 0
    else:
        said = first(content, "content", "text")
        rest = without(content, *_INCIDENTAL, "content", "text")
        parts = [each for each in (rest, said) if each]
    builder.result(block.get("tool_use_id"), parts, failed, parts=True)


def _resource(block: Keys, builder: Builder) -> bool:
    """MCP's, which hosts pass on as it is."""
    held = block.get("resource")
    return isinstance(held, Mapping) and (text_file(held.get("text"), builder) or builder.attach(held))


ADAPTER = Adapter(
    content={
        "image": file_part,
        "document": _document,
        "search_result": search_result,
        "resource": _resource,
    },
    parts={
        "container_upload": file_part,
        "*_tool_result": _server_result,
        **dict.fromkeys(_SKIPPED, skipped),
    },
    items={
        **dict.fromkeys(("tool_use", "server_tool_use", "mcp_tool_use"), call_part),
        **dict.fromkeys(("tool_result", "mcp_tool_result"), result_part),
    },
)
