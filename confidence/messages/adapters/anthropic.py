"""Anthropic's Messages API: calls and results are blocks within `content`."""

from .adapter import Adapter, call_part, result_part

ADAPTER = Adapter(
    calls={"tool_use": call_part},
    results={"tool_result": result_part},
    plain_parts=("text", "image", "document"),
    items={"tool_use": "assistant", "tool_result": "tool"},
)
