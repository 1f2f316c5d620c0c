"""OpenAI's Responses API: calls and results are items, listed beside the messages.

A built-in tool's items are `NAME_call` and `NAME_call_output`. One that OpenAI runs has both in one item.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..builder import Builder, Keys
from ..plain_data import as_text
from .adapter import (
    Adapter,
    call_part,
    failed,
    file_part,
    first,
    reply_in,
    result_part,
    skipped,
    text_part,
    without,
)

_ENVELOPE = (
    *("type", "id", "call_id", "status", "name", "execution", "caller", "created_by", "agent", "fingerprint"),
    *("pending_safety_checks", "container_id", "environment", "server_label", "approval_request_id"),
    *("role", "confidence", "behaviour", "behavior", "at", "tokens", "usage", "svg_usage", "conversation_id"),
)
_OUTPUTS = ("output", "outputs", "result", "results")
_UNFINISHED = ("in_progress", "searching", "interpreting", "generating", "calling")
_HOSTED = ("web_search", "file_search", "code_interpreter", "image_generation", "mcp")
_SKIPPED = (
    *("reasoning", "reasoning_text", "summary_text", "reasoning_deadline", "current_time_reminder"),
    *("compaction", "compaction_trigger", "configuration_update", "additional_tools", "mcp_list_tools"),
)


def _tool(item: Keys) -> str:
    return str(item["type"].removesuffix("_output").removesuffix("_call"))


def _call(item: Keys, builder: Builder) -> bool:
    tool = _tool(item)
    if tool not in _HOSTED and not ("call_id" in item or "status" in item or "arguments" in item):
        return False
    arguments: Any = without(item, *_ENVELOPE, *_OUTPUTS, "error")
    if len(arguments) == 1 and (only := first(arguments, "arguments", "action", "actions", "operation")):
        arguments = only
    output = first(item, *_OUTPUTS)
    if tool == "web_search" and isinstance(arguments, Mapping):
        arguments, output = without(arguments, "sources"), output or arguments.get("sources")
    id = first(item, "call_id", "approval_request_id", *(["id"] if tool != "tool_search" else []))
    name = item.get("name") or tool
    builder.call(id, name, arguments)
    if output is not None or item.get("error") or (tool in _HOSTED and item.get("status") not in _UNFINISHED):
        _hosted_result(id, name, item, output, arguments, builder)
    return True


def _hosted_result(id: object, name: object, item: Keys, output: Any, asked: Any, builder: Builder) -> None:
    if error := item.get("error"):
        said = first(error, "message", "content") if isinstance(error, Mapping) else error
        builder.result(id, said or error, True, name)
    elif _tool(item) == "image_generation" and output:
        builder.result(id, [{"type": "image", "data": output}], failed(item), name)
    elif output is None and asked and not failed(item):
        # OpenAI withholds what its tools found unless it is asked for. That is not finding nothing, so the
        # result counts as a file does whose address is all there is.
        builder.result(id, [{"type": "file", "file_id": as_text(asked)}], None, name)
    else:
        builder.result(id, output, failed(item), name)


def _output(item: Keys, builder: Builder) -> None:
    tool = _tool(item)
    id = item.get("call_id") or (item.get("id") if tool == "local_shell" else None)
    output = first(item, "output", "result", "tools")
    if tool == "shell" and isinstance(output, list) and all(isinstance(each, Mapping) for each in output):
        ends = [each.get("outcome") for each in output]
        streams = [str(each.get(stream) or "") for each in output for stream in ("stdout", "stderr")]
        exits = [end.get("exit_code") if isinstance(end, Mapping) else 0 for end in ends]
        builder.result(id, streams, any(code != 0 for code in exits), tool, parts=True)
    else:
        builder.result(id, output, failed(item), tool)


def _approval_response(item: Keys, builder: Builder) -> None:
    """An approved call is answered by its own item."""
    if not item.get("approve"):
        builder.result(item.get("approval_request_id"), item.get("reason"), True)


def _logs(part: Keys, builder: Builder) -> bool:
    if known := isinstance(part.get("logs"), str):
        builder.say(part["logs"])
    return known


def _reference(item: Keys, builder: Builder) -> None:
    builder.unread("An `item_reference`, whose content only OpenAI has,")


def _message(item: Keys, builder: Builder) -> None:
    builder.read(item["content"], ("content",))


def _unwrap(keys: Keys) -> Keys | None:
    whole = keys.get("object") == "response"
    return reply_in(keys, [{"reply": {"content": keys.get("output")}}], "reply") if whole else None


ADAPTER = Adapter(
    content={
        **dict.fromkeys(("input_text", "output_text"), text_part),
        **dict.fromkeys(("input_image", "input_file", "output_audio", "computer_screenshot"), file_part),
        "logs": _logs,
    },
    parts={"message": _message},
    unwrap=_unwrap,
    items={
        **dict.fromkeys(("function_call", "custom_tool_call", "mcp_approval_request"), call_part),
        **dict.fromkeys(
            ("function_call_output", "function_call_result", "custom_tool_call_output"), result_part
        ),
        **dict.fromkeys(("*_call", "program"), _call),
        **dict.fromkeys(("*_call_output", "tool_search_output", "program_output"), _output),
        **dict.fromkeys(_SKIPPED, skipped),
        "mcp_approval_response": _approval_response,
        "item_reference": _reference,
    },
)
