"""A capability for Pydantic AI's agents."""

from __future__ import annotations

from copy import copy
from dataclasses import replace
from typing import Any

from ..readers import report_tool
from ..support import extras
from ..support.threads import in_thread
from .supervision import RECORDED, OnDecision, Rules, Run, Settings, logged

extras.require("pydantic-ai", "pydantic_ai")

from pydantic_ai import FunctionToolset, RunContext, Tool, ToolDefinition
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.exceptions import SkipToolExecution
from pydantic_ai.messages import InstructionPart, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models import ModelRequestContext

__all__ = ["Supervisor"]


class Supervisor(AbstractCapability[Any]):
    """`Agent(model, capabilities=[Supervisor()])`"""

    def __init__(self, rules: Rules = "agent", *, report: bool = True, on_decision: OnDecision | None = None):
        super().__init__()
        self._settings = Settings.of(rules, report, on_decision)
        self._run = Run(self._settings)

    async def for_run(self, ctx: RunContext[Any]) -> Supervisor:
        own = copy(self)
        own._run = Run(self._settings)
        return own

    def get_toolset(self) -> FunctionToolset[Any] | None:
        if not self._settings.report:
            return None
        tool = Tool.from_schema(_record, report_tool.NAME, report_tool.DESCRIPTION, report_tool.parameters())
        return FunctionToolset([tool])

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        with logged("adding advice"):
            messages = ctx.messages
            last = next((at for at in reversed(range(len(messages))) if messages[at].kind == "response"), 0)
            await in_thread(self._run.follow, messages[last:])
            if self._run.advice:
                asked = request_context.model_request_parameters
                parts = [*(asked.instruction_parts or ()), InstructionPart(self._run.advice, dynamic=True)]
                request_context.model_request_parameters = replace(asked, instruction_parts=parts)
            if self._run.is_over:  # tools that give the run's output are left
                request_context.model_settings = {
                    **(request_context.model_settings or {}),
                    "tool_choice": "none",
                }
        return request_context

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        """Drops the calls of an agent that has been told to stop."""
        with logged("reading the model's calls"):
            tools = {tool.name for tool in request_context.model_request_parameters.function_tools}
            kept = [
                part
                for part in response.parts
                if not (isinstance(part, ToolCallPart) and part.tool_name in tools)
            ]
            if self._run.is_over and len(kept) < len(response.parts):
                answered = any(isinstance(part, TextPart | ToolCallPart) for part in kept)
                return replace(response, parts=kept if answered else [*kept, TextPart(self._run.last_words)])
        return response

    async def before_tool_execute(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: ToolDefinition, args: dict[str, Any]
    ) -> dict[str, Any]:
        if reply := await in_thread(self._run.answer, call.tool_name, call.args):
            raise SkipToolExecution(reply)
        return args


def _record(**_: object) -> str:
    return RECORDED
