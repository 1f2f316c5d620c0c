"""Pydantic's complaints in plain words, with the field that each is about."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, get_args

from pydantic import BaseModel

from ..errors import InputError, KeyPath
from .wording import clipped, suggest

_CAUSES = {
    "string_type": "must be text",
    **dict.fromkeys(("list_type", "tuple_type"), "must be a list"),
    **dict.fromkeys(("dict_type", "model_type", "model_attributes_type"), "must be a set of keys and values"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "must be true or false"),
    **dict.fromkeys(("int_type", "int_parsing"), "must be a whole number"),
    "missing": "is needed",
    "string_too_short": "must not be empty",
    "string_too_long": "is over the limit of {max_length:,} characters",
}


def input_error(
    fault: Mapping[str, Any], model: type[BaseModel] | None = None, whole: str = "the request"
) -> InputError:
    """`fault` is one of a ValidationError's `errors()`. With `model`, a misspelt key gets a suggestion.

    `whole` is what to call the data, where the fault is in no one field.
    """
    path, kind, context = tuple(fault["loc"]), fault["type"], fault.get("ctx", {})
    if kind == "extra_forbidden":
        cause = f"is not a known key. {suggest(str(path[-1]), _keys(model, path[:-1]))}".strip()
    elif kind == "literal_error":
        word, choices = clipped(str(fault["input"])), re.findall(r"'([^']*)'", context["expected"])
        cause = f"'{word}' is not a known value. {suggest(word, choices)}".strip()
    elif kind == "string_pattern_mismatch" and not fault["input"].strip():
        cause = _CAUSES["string_too_short"]
    elif kind in _CAUSES:
        cause = _CAUSES[kind].format_map(context)
    else:
        cause = fault["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return InputError(cause if path else f"{whole} {cause}", path)


def _keys(annotation: Any, path: KeyPath) -> Iterator[str]:
    """The keys that may stand at `path`, looking through lists and unions."""
    for member in get_args(annotation):
        yield from _keys(member, path)
    steps = tuple(step for step in path if isinstance(step, str))
    for name, field in getattr(annotation, "model_fields", {}).items():
        if not steps:
            yield field.alias or name
        elif steps[0] in (name, field.alias):
            yield from _keys(field.annotation, steps[1:])
