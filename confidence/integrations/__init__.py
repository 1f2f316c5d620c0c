"""Supervision of an agent inside its framework: see `langchain`, `openai_agents` and `pydantic_ai`.

A loop of your own needs only `report_tool`.
"""

from __future__ import annotations

from typing import Any

from ..errors import InputError
from ..readers.report_tool import DESCRIPTION, NAME, parameters
from ..support.wording import clipped, suggest

__all__ = ["report_tool"]


def report_tool(provider: str = "openai") -> dict[str, Any]:
    """The tool with which an agent reports its goal, findings and unknowns, as that provider takes it."""
    named, schema = {"name": NAME, "description": DESCRIPTION}, parameters()
    shapes: dict[str, dict[str, Any]] = {
        "openai": {"type": "function", "function": {**named, "parameters": schema}},
        "openai_responses": {"type": "function", **named, "parameters": schema, "strict": False},
        "anthropic": {**named, "input_schema": schema},
        "gemini": {**named, "parameters": schema},
        "bedrock": {"toolSpec": {**named, "inputSchema": {"json": schema}}},
    }
    if provider not in shapes:
        cause = f"'{clipped(str(provider))}' is not a known provider. {suggest(str(provider), shapes)}"
        raise InputError(cause, ("provider",))
    return shapes[provider]
