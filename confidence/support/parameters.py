"""A strategy or a reader as it is written in YAML: on the command line, in a case and in an experiment alike.

What `read_spec` gives enters an experiment's hash, so it must not change for a file that loads.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from ..errors import InputError
from .wording import normalise_name, parse_boolean
from .yaml_entries import Entry, comma_help, names
from .yaml_nodes import Scalar

EXAMPLES = {"strategy": "{name: weighted, temperature: 0.5}", "reader": "{name: llm, model: llama3.1}"}
_WHOLE = re.compile(r"-?(?:0|[1-9]\d{0,17})", re.ASCII)
_DECIMAL = re.compile(r"[+-]?(?:\d+\.\d*|\.\d+|\d+(?=[eE]))(?:[eE][+-]?\d{1,2})?", re.ASCII)


class _Written(str):
    """Text from YAML, such as `no` or `010`, whose meaning depends on the parameter that it is for."""


def read_spec(entry: Entry, kind: str) -> dict[str, Any] | None:
    """Its `name` and parameters, or None once a fault has been noted."""
    before = entry.report.errors
    parameters = entry.keys() if entry.has_keys else {"name": entry}
    if (named := parameters.pop("name", None)) is None:
        entry.fail("missing", f"this {kind} has no 'name'", f"Write {EXAMPLES[kind]}.")
        return None
    spec = {"name": named.word()}
    for each in parameters.values():
        value = _value(each)
        spec[each.name] = _Written(value) if isinstance(value, str) else value
    return None if entry.report.errors > before else spec


def _value(entry: Entry) -> Any:
    """Only what is plainly a number, true or false stops being text."""
    node = entry.node
    if entry.has_keys:
        return {each.name: _value(each) for each in entry.keys().values()}
    if not isinstance(node, Scalar):
        return [_value(each) for each in entry.each()]
    if node.null or not node.plain:
        return None if node.null else node.text
    if _WHOLE.fullmatch(node.text):
        return int(node.text)
    if _DECIMAL.fullmatch(node.text):
        return float(node.text)
    return {"true": True, "false": False}.get(node.text.lower(), node.text)


def arguments(factory: Callable[..., Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Parameters as `factory` spells them, with written text as the type that it annotates or defaults to."""
    from inspect import signature  # slow to load, and seldom needed

    declared = {}
    with suppress(ValueError):  # compiled code may have no signature
        for name, each in signature(factory).parameters.items():
            declared[name] = str(type(each.default) if each.annotation is each.empty else each.annotation)
    spellings, found = names(declared), {}
    for key, value in given.items():
        name = key if key in declared else spellings.get(normalise_name(str(key)), key)
        found[name] = _typed(str(value), name, declared.get(name, "")) if type(value) is _Written else value
    return found


def _typed(text: str, name: str, declared: str) -> object:
    types = set(re.findall(r"\w+", declared))
    if "bool" in types and "str" not in types and parse_boolean(text) is not None:
        return parse_boolean(text)
    if types & {"int", "float"} and "str" not in types:
        for number in (int, float):
            with suppress(ValueError):
                return number(text)
        if help := comma_help(text):
            raise InputError(f"must be a number, not '{text}'. {help}", (name,))
    return text
