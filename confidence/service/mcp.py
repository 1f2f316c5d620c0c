"""An MCP server, to which an agent reports each step, to be told what to do next and whether to stop."""

from __future__ import annotations

import asyncio
import json
import threading
from collections.abc import Mapping
from typing import Any

from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from .. import __version__
from ..domain.decision import completed
from ..domain.narrative import Turn
from ..errors import ConfidenceError, InputError, KeyPath
from ..readers import report_tool
from ..store import NotFoundError
from ..store.backend import Backend
from ..store.payloads import count, stored_id
from ..support.wording import clipped, suggest

_INSTRUCTIONS = """\
Use this while you investigate something, such as a bug or an incident, to notice when you are going round \
in circles and when you know enough. Call report_step after each step, giving the `goal` with the first. \
Follow the `guidance` in its reply, and stop investigating when `stop` is true."""
_REPORT = """\
Report one step of an investigation, and learn what to do next and whether to stop. Give what you did as \
`question` and what came of it as `answer`. List only the findings, unknowns and contradictions that this \
step adds or changes, each under an id of your own. When you have the answer, report it as a finding of kind \
`conclusion` and status `supported`, with `sources` or `rests_on`, and mark the unknowns that it settles as \
`resolved`."""
_STOP = {
    "sufficient": "A supported conclusion stands, and nothing that is open could change it. Report it.",
    "awaiting_observation": "Only a live check or a person can answer what is `missing`. Ask for that.",
}
_GO_ON = {
    "undetermined": "No `goal` has been given, so whether enough is known cannot be told.",
    "insufficient": "What is `missing` could still change the decision.",
    "reopened": "Enough was known, but what is `missing` has put that in doubt.",
}
_ARGUMENT_NAMES: dict[KeyPath, str] = {("id",): "investigation", ("turn",): "step"}
_NAME = {"type": "string", "description": "A name of your choosing, the same for every step of one task."}
_STEP = {"type": "integer", "minimum": 1, "description": "Its number. If given, a repeat is counted once."}
_TEXT, _TEXT_OR_NULL = {"type": "string"}, {"type": ["string", "null"]}
_ADVICE = {
    "investigation": _TEXT,
    "step": {"type": "integer"},
    "stop": {"type": "boolean", "description": "Whether to stop investigating."},
    "stop_reason": {"type": "string", "description": "Why to stop, or why not yet."},
    "behaviour": _TEXT,
    "guidance": {"type": "string", "description": "What to do next."},
    "reason": _TEXT,
    "about": {"type": ["object", "null"], "description": "The item that the guidance is about."},
    "said": {"type": "array", "items": _TEXT, "description": "The cues heard in this step."},
    "steps_in": {"type": "boolean", "description": "Whether something calls for a change of course."},
    "advice": {"type": "string", "description": "The guidance if it steps in, and otherwise empty."},
    "action": {"type": "string", "description": "continue, stop or hand_over."},
    "progress": _TEXT,
    "sufficiency": _TEXT,
    "missing": {"type": "array", "items": {"type": "object"}},
    "next_check": _TEXT_OR_NULL,
    "warnings": {"type": "array", "items": _TEXT},
}


def _tools() -> list[types.Tool]:
    turn = Turn.model_json_schema()
    keys = report_tool.inlined(turn, turn["$defs"])["properties"]
    keys["facts"]["additionalProperties"]["anyOf"].append({"type": "null"})  # here a null means something

    def tool(name: str, description: str, more: Mapping[str, Any], *, reads: bool) -> types.Tool:
        takes = {"properties": {"investigation": _NAME, **more}, "required": ["investigation"]}
        return types.Tool(
            name=name,
            description=description,
            input_schema={"type": "object", **takes, "additionalProperties": False},
            output_schema={"type": "object", "properties": _ADVICE, "required": list(_ADVICE)},
            annotations=types.ToolAnnotations(
                read_only_hint=reads, destructive_hint=False, open_world_hint=False
            ),
        )

    return [
        tool(report_tool.NAME, _REPORT, {"step": _STEP, **keys}, reads=False),
        tool("what_next", "Ask again what to do next and whether to stop. It adds no step.", {}, reads=True),
    ]


def _advice(stored: str) -> dict[str, Any]:
    """Only what an agent can act on, since it pays for every word."""
    decision = completed(json.loads(stored))
    halts = decision["action"] != "continue"
    sufficiency = decision["assessment"]["sufficiency"]
    return {
        "investigation": decision["conversation_id"],
        "step": decision["turn"],
        "stop": halts or sufficiency["value"] in _STOP,
        "stop_reason": decision["reason"] if halts else (_STOP | _GO_ON)[sufficiency["value"]],
        **{key: decision[key] for key in ("behaviour", "guidance", "reason", "about")},
        **{key: decision[key] for key in ("said", "steps_in", "advice", "action")},
        "progress": decision["assessment"]["progress"]["value"],
        "sufficiency": sufficiency["value"],
        "missing": sufficiency["missing"],
        "next_check": sufficiency["next_check"],
        "warnings": decision["warnings"],
    }


class _Adviser:
    def __init__(self, store: Backend):
        self._store = store
        self._numbering = threading.Lock()  # agents call tools in parallel

    def report_step(self, id: str, arguments: dict[str, Any]) -> str:
        number = arguments.pop("step", None)
        with self._numbering:
            number = self._store.queries.latest(id)[0] + 1 if number is None else count(number, "step", 1)
            return self._store.add_turn(id, number, arguments).texts[0]

    def what_next(self, id: str, arguments: dict[str, Any]) -> str:
        for key in arguments:
            raise InputError("is not a known key. To report a step, call report_step", (key,))
        if (decision := self._store.queries.latest(id)[1]) is None:
            raise NotFoundError(f"no step has been reported under '{clipped(id)}'", ("investigation",))
        return decision

    def answer(self, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
        try:
            if (name := arguments.pop("investigation", None)) is None:
                raise InputError("is needed: a name, the same for every step of one task", ("id",))
            return _advice(getattr(self, tool)(stored_id(name), arguments))
        except InputError as error:
            if error.path in _ARGUMENT_NAMES and error.field not in arguments:
                raise InputError(error.cause, (_ARGUMENT_NAMES[error.path],)) from None
            raise


def create_server(store: Backend) -> Server[Any]:
    adviser, tools = _Adviser(store), _tools()
    names = [tool.name for tool in tools]

    async def list_tools(context: Any, request: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        if call.name not in names:
            cause = f"'{clipped(call.name)}' is not a known tool. {suggest(call.name, names)}"
            raise MCPError(types.INVALID_PARAMS, cause)
        try:
            advice = await asyncio.to_thread(adviser.answer, call.name, dict(call.arguments or {}))
        except ConfidenceError as error:  # as a result, so that the model reads it and can correct its call
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
        text = json.dumps(advice, ensure_ascii=False)
        return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=advice)

    return Server(
        "confidence",
        version=__version__,
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def serve(store: Backend) -> None:
    """On standard input and output, until the input ends."""
    server = create_server(store)
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())
