"""Supervision for the OpenAI Agents SDK. It sees function tools and MCP tools, through their guardrails."""

from __future__ import annotations

import inspect
from copy import copy
from dataclasses import fields
from typing import Any, TypeVar
from uuid import uuid4

from ..readers import report_tool
from ..support import extras
from ..support.threads import in_thread
from .supervision import RECORDED, OnDecision, Rules, Run, Settings, logged

extras.require("openai-agents", "agents")

from agents import (
    Agent,
    FunctionTool,
    FunctionToolResult,
    RunContextWrapper,
    Tool,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolInputGuardrailData,
    ToolOutputGuardrail,
    ToolOutputGuardrailData,
    ToolsToFinalOutputResult,
)
from agents.items import ItemHelpers
from agents.tool_context import ToolContext

__all__ = ["supervise"]

AnyAgent = TypeVar("AnyAgent", bound=Agent[Any])


def supervise(
    agent: AnyAgent, rules: Rules = "agent", *, report: bool = True, on_decision: OnDecision | None = None
) -> AnyAgent:
    """A copy of `agent` whose runs are supervised: `Runner.run(supervise(agent), task)`."""
    settings = Settings.of(rules, report, on_decision)
    key = f"_confidence_run_{uuid4().hex}"

    def run_of(context: RunContextWrapper[Any]) -> _Run:
        # It is kept on the context, which is copied when a run is interrupted for approval.
        kept: dict[str, _Run] = vars(context)
        return kept.get(key) or kept.setdefault(key, _Run(settings))

    # The SDK asks an agent for its tools and then its prompt before each call to the model. Its hooks come
    # too late to change either, and are the host's to use.
    class Supervised(type(agent)):  # type: ignore[misc]
        async def get_all_tools(self, run_context: RunContextWrapper[Any]) -> list[Tool]:
            tools: list[Tool] = await super().get_all_tools(run_context)
            with logged("watching the tools"):
                run = run_of(run_context)
                await run.catch_up(run_context.usage.total_tokens)
                if run.is_over and self.output_type not in (None, str):
                    return []  # no last words of ours would be of that type, so the model must answer
                return [run.watched(tool) if isinstance(tool, FunctionTool) else tool for tool in tools]
            return tools

        async def get_system_prompt(self, run_context: RunContextWrapper[Any]) -> str | None:
            prompt: str | None = await super().get_system_prompt(run_context)
            with logged("adding advice"):
                if advice := run_of(run_context).advice:
                    return f"{prompt}\n\n{advice}" if prompt else advice
            return prompt

    async def after_tools(
        context: RunContextWrapper[Any], results: list[FunctionToolResult]
    ) -> ToolsToFinalOutputResult:
        with logged("ending the run"):
            if (run := run_of(context)).is_over:
                return ToolsToFinalOutputResult(True, run.last_words)
        own = [each for each in results if not (report and each.tool.name == report_tool.NAME)]
        return await _as_the_host_chose(agent, context, own)

    given = {each.name: getattr(agent, each.name) for each in fields(agent) if each.init}
    tools = [*agent.tools, *([_report_tool()] if report else [])]
    supervised: AnyAgent = Supervised(**given | {"tools": tools, "tool_use_behavior": after_tools})
    return supervised


class _Run(Run):
    def __init__(self, settings: Settings):
        super().__init__(settings)
        self._calls: list[dict[str, Any]] = []
        self._results: list[Any] = []
        self._tokens = 0

    async def catch_up(self, tokens: int) -> None:
        if self._calls:
            said = {"role": "assistant", "tool_calls": self._calls, "tokens": max(0, tokens - self._tokens)}
            messages = [said, *self._results]
            self._calls, self._results, self._tokens = [], [], tokens
            await in_thread(self.follow, messages)

    def watched(self, tool: FunctionTool) -> FunctionTool:
        tool = copy(tool)
        tool.tool_input_guardrails = [*(tool.tool_input_guardrails or ()), ToolInputGuardrail(self._before)]
        tool.tool_output_guardrails = [ToolOutputGuardrail(self._after), *(tool.tool_output_guardrails or ())]
        return tool

    async def _before(self, data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
        if reply := await in_thread(self.answer, data.context.tool_name, data.context.tool_arguments):
            self._note(data.context, reply)
            return ToolGuardrailFunctionOutput.reject_content(reply)
        return ToolGuardrailFunctionOutput.allow()

    def _after(self, data: ToolOutputGuardrailData) -> ToolGuardrailFunctionOutput:
        self._note(data.context, data.output)
        return ToolGuardrailFunctionOutput.allow()

    def _note(self, context: ToolContext[Any], output: object) -> None:
        with logged("noting a result"):
            assert context.tool_call is not None
            result = ItemHelpers.tool_call_output_item(context.tool_call, output)
            function = {"name": context.tool_name, "arguments": context.tool_arguments}
            self._calls.append({"id": context.tool_call_id, "function": function})
            self._results.append(result)


def _report_tool() -> FunctionTool:
    async def record(context: ToolContext[Any], arguments: str) -> str:
        return RECORDED

    return FunctionTool(
        report_tool.NAME, report_tool.DESCRIPTION, report_tool.parameters(), record, strict_json_schema=False
    )


async def _as_the_host_chose(
    agent: Agent[Any], context: RunContextWrapper[Any], results: list[FunctionToolResult]
) -> ToolsToFinalOutputResult:
    """What the agent's own `tool_use_behavior` makes of the results."""
    chosen = agent.tool_use_behavior
    if callable(chosen) and results:
        outcome = chosen(context, results)
        return await outcome if inspect.isawaitable(outcome) else outcome
    names = chosen["stop_at_tool_names"] if isinstance(chosen, dict) else ()
    for result in results:
        if chosen == "stop_on_first_tool" or result.tool.name in names or result.tool.qualified_name in names:
            return ToolsToFinalOutputResult(True, result.output)
    return ToolsToFinalOutputResult(False)
