"""OpenTelemetry's conventions for generative AI: a message has `parts`, whose text is their `content`."""

from __future__ import annotations

from ..builder import Builder, Keys
from .adapter import Adapter, call_part, failed, file_part, payload


def _response(part: Keys, builder: Builder) -> None:
    response = payload(
        part, builder, "response", "result", "server_tool_call_response"
    )  # `result` is the earlier name
    builder.result(part.get("id"), response, failed(part), part.get("name"))


ADAPTER = Adapter(
    content=dict.fromkeys(("blob", "uri", "binary", "audio-url", "video-url", "document-url"), file_part),
    parts={"tool_call": call_part, "tool_call_response": _response, "server_tool_call_response": _response},
)
