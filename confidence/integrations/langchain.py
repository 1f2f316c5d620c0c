"""Middleware for LangChain's `create_agent`, whose agents are LangGraph graphs."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Annotated, Any, NotRequired

from ..readers import report_tool
from ..support import extras
from ..support.threads import in_thread
from .supervision import RECORDED, OnDecision, Rules, Run, Settings, logged

extras.require("langchain", "langchain")

from langchain.agents.middleware.types import (
    AgentMiddleware,
    AgentState,
    ExtendedModelResponse,
    ModelRequest,
    ModelResponse,
    PrivateStateAttr,
)
from langchain_core.messages import AIMessage, SystemMessage, ToolMessage
from langchain_core.tools import StructuredTool
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command

__all__ = ["Supervisor"]

_Request = ModelRequest[Any]
_Response = ModelResponse[Any]
_Result = ToolMessage | Command[Any]


class _State(AgentState[Any]):
    """A run is kept in the graph's state, so runs stay apart and one that is interrupted resumes."""

    confidence_run: NotRequired[Annotated[str | None, PrivateStateAttr]]
    confidence_replies: NotRequired[Annotated[dict[str, str], PrivateStateAttr]]  # by the id of the call


class Supervisor(AgentMiddleware[_State, Any, Any]):
    """`create_agent(model, tools, middleware=[Supervisor()])`"""

    state_schema = _State

    def __init__(self, rules: Rules = "agent", *, report: bool = True, on_decision: OnDecision | None = None):
        self._settings = Settings.of(rules, report, on_decision)
        self.tools = [_report_tool()] if report else []

    # Only the wrapping hooks are used: the others add nodes, which count against the host's recursion limit.
    def wrap_model_call(
        self, request: _Request, handler: Callable[[_Request], _Response]
    ) -> ExtendedModelResponse[Any]:
        run, request = self._advised(request)
        return _reviewed(run, handler(request))

    async def awrap_model_call(
        self, request: _Request, handler: Callable[[_Request], Awaitable[_Response]]
    ) -> ExtendedModelResponse[Any]:
        run, request = await in_thread(self._advised, request)
        return await in_thread(_reviewed, run, await handler(request))

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], _Result]
    ) -> _Result:
        return _reply(request) or handler(request)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[_Result]]
    ) -> _Result:
        return _reply(request) or await handler(request)

    def _advised(self, request: _Request) -> tuple[Run, _Request]:
        messages = request.state["messages"]
        last = next((at for at in reversed(range(len(messages))) if isinstance(messages[at], AIMessage)), 0)
        new = messages[last:]
        goes_on = any(isinstance(each, ToolMessage) for each in new)  # a thread's next request is a new run
        run = Run(self._settings, dict[str, Any](request.state).get("confidence_run") if goes_on else None)
        run.follow(new)
        with logged("adding advice"):
            if run.advice:
                request = request.override(system_message=_with_advice(request.system_message, run.advice))
        return run, request


def _report_tool() -> StructuredTool:
    return StructuredTool(
        name=report_tool.NAME,
        description=report_tool.DESCRIPTION,
        args_schema=report_tool.parameters(),
        func=lambda **_: RECORDED,
    )


def _with_advice(system: SystemMessage | None, advice: str) -> SystemMessage:
    if system is None:
        return SystemMessage(advice)
    given = system.content
    content = f"{given}\n\n{advice}" if isinstance(given, str) else [*given, {"type": "text", "text": advice}]
    return system.model_copy(update={"content": content})


def _reviewed(run: Run, response: _Response) -> ExtendedModelResponse[Any]:
    replies = {}
    with logged("reading the model's calls"):
        for said in [each for each in response.result if isinstance(each, AIMessage) and each.tool_calls]:
            if run.is_over and response.structured_response is None:
                last = AIMessage(said.text or run.last_words, id=said.id, usage_metadata=said.usage_metadata)
                response = replace(response, result=[last])
                break
            replies = {call["id"]: run.answer(call["name"], call["args"]) for call in said.tool_calls}
    update = {
        "confidence_run": run.saved(),
        "confidence_replies": {id: text for id, text in replies.items() if text},
    }
    return ExtendedModelResponse(response, Command(update=update))


def _reply(request: ToolCallRequest) -> ToolMessage | None:
    call = request.tool_call
    with logged("answering a call"):
        if text := request.state.get("confidence_replies", {}).get(call["id"]):
            return ToolMessage(text, tool_call_id=call["id"], name=call["name"])
    return None
