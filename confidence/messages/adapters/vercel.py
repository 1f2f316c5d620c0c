"""Vercel's AI SDK. A model message has a part for each call or result; a UI message has both in one part."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..builder import Builder, Keys
from .adapter import Adapter, call_part, failed, file_part, payload, skipped

_FILES = ("file-data", "file-url", "file-id", "image-data", "image-url", "image-file-id")
_SKIPPED = ("source", "source-url", "source-document", "redacted-reasoning", "reasoning-file")
_FAILURES = ("error-text", "error-json", "execution-denied")


def _result(part: Keys, builder: Builder) -> None:
    if "state" in part:  # a UI part for a tool that is named "result"
        return _ui_tool(part, builder)
    output: Any = payload(part, builder, "experimental_content", "output", "result")
    kind = output.get("type") if isinstance(output, Mapping) else None
    if wrapped := kind in _FAILURES or (kind in ("text", "json", "content") and "value" in output):
        output = payload(output, builder, "value", "reason")
    has_failed = (wrapped and kind in _FAILURES) or failed(part)
    return builder.result(part.get("toolCallId"), output, has_failed, part.get("toolName"))


def _call(part: Keys, builder: Builder) -> None:
    (_ui_tool if "state" in part else call_part)(part, builder)


def _ui_tool(part: Keys, builder: Builder) -> None:
    id, state = part["toolCallId"], part.get("state")
    name = part.get("toolName") or part["type"].removeprefix("tool-")
    builder.call(id, name, payload(part, builder, "input", "rawInput", "args"))
    if state == "output-error":
        builder.result(id, part.get("errorText"), True, name)
    elif state == "output-denied":
        builder.result(id, (part.get("approval") or {}).get("reason"), True, name)
    elif "output" in part or "result" in part or state == "output-available":
        builder.result(id, payload(part, builder, "output", "result"), None, name)


def _invocation(part: Keys, builder: Builder) -> None:
    """As version 4 has it."""
    _ui_tool(part.get("toolInvocation", part), builder)


def _read_invocations(keys: Keys, builder: Builder) -> None:
    if not keys.get("parts"):
        builder.read(
            [{"type": "tool-invocation", "toolInvocation": each} for each in keys["toolinvocations"]]
        )


def _step(part: Keys, builder: Builder) -> None:
    builder.step()


ADAPTER = Adapter(
    content=dict.fromkeys(_FILES, file_part),
    parts={
        "tool-call": _call,
        "tool-result": _result,
        "tool-invocation": _invocation,
        "step-start": _step,
        **dict.fromkeys(("tool-*", "dynamic-tool"), _ui_tool),
        # A refusal is followed by a result that says so.
        **dict.fromkeys(("tool-approval-request", "tool-approval-response", *_SKIPPED), skipped),
    },
    keys={"toolinvocations": _read_invocations},
)
