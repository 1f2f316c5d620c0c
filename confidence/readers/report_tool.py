"""The tool with which an agent reports its own goal, findings and unknowns. A call becomes a turn's items."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..domain.narrative import Turn, keys_of, parse_turn
from ..errors import InputError
from ..language import tool_calls

NAME = "report_step"
DESCRIPTION = """\
Report what you have learnt, and be told whether you know enough. Call it when you start, with the `goal` \
and what you need to find out, and whenever a step changes what you believe. List only what is new or \
changed, each item under a short id of your own. Anything that you still have to find out or do is an open \
unknown. When the whole goal is met, report a finding of kind `conclusion` and status `supported`, with \
`sources` or `rests_on`, and mark the unknowns that it settles as `resolved`: that ends your run."""
_MEANINGS = {
    "goal": "The whole task, or the decision to be made. Give it once; a new one starts afresh.",
    "findings": "What you now hold, or no longer hold.",
    "unknowns": "Questions that you have raised or answered.",
    "contradictions": "Findings that cannot all be true.",
    "flags": "Grounds to keep going despite a conclusion. A list replaces the last one.",
    "next_check": "The one check that would best tell the remaining explanations apart.",
}
_ITEM_MEANINGS = {
    ("findings", "status"): "`supported` only if you have seen it for yourself.",
    ("findings", "sources"): "Where you saw it: tools, files or pages.",
    ("unknowns", "status"): "`needs_observation` if only a person can answer it, which ends your run.",
    ("unknowns", "importance"): "`peripheral` if no answer to it could change the outcome.",
    ("contradictions", "between"): "The ids of the findings.",
}


def inlined(schema: Any, definitions: Mapping[str, Any]) -> Any:
    """Without references or nulls, which several agents' hosts cannot pass on to their models."""
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return inlined(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    plain = {
        key: inlined(value, definitions)
        for key, value in schema.items()
        if key not in ("title", "default", "anyOf", "$defs")
    }
    choices = [inlined(each, definitions) for each in schema.get("anyOf", ()) if each != {"type": "null"}]
    return plain | (choices[0] if len(choices) == 1 else {"anyOf": choices} if choices else {})


def parameters() -> dict[str, Any]:
    """Its JSON Schema, in only the keywords that every provider takes."""
    turn = Turn.model_json_schema()
    keys = inlined(turn, turn["$defs"])["properties"]
    properties: dict[str, Any] = {
        key: _plain(keys[key]) | {"description": meaning} for key, meaning in _MEANINGS.items()
    }
    for (kind, field), meaning in _ITEM_MEANINGS.items():
        properties[kind]["items"]["properties"][field]["description"] = meaning
    return {"type": "object", "properties": properties}


def _plain(schema: dict[str, Any]) -> dict[str, Any]:
    plain: dict[str, Any] = {
        key: schema[key] for key in ("type", "description", "enum", "required") if key in schema
    }
    if "items" in schema:
        plain["items"] = _plain(schema["items"])
    if fields := schema.get("properties"):
        plain["properties"] = {name: _plain(field) for name, field in fields.items() if name != "inferred"}
    return plain


def is_named(name: str) -> bool:
    """A host may put its MCP server's name first."""
    return name.endswith(NAME) and not name[: -len(NAME)][-1:].isalnum()


def checked(arguments: object) -> dict[str, Any]:
    """The turn keys in a call's arguments, or an InputError. Others, such as MCP's, are left out."""
    if not isinstance(arguments, Mapping):
        raise InputError("the arguments must be a JSON object")
    return keys_of(parse_turn({key: arguments[key] for key in _MEANINGS if key in arguments}))


def reported(turn: Turn, warnings: list[str]) -> dict[str, Any]:
    """The turn keys that a tool's turn reports, if it is a call to this tool."""
    if turn.failed or not is_named(tool_calls.tool_name(turn.question, None)):
        return {}
    try:
        return checked(tool_calls.split(turn.question or "")[1])
    except InputError as error:
        warnings.append(f"A call to {NAME} was not read: {error}")
        return {}
