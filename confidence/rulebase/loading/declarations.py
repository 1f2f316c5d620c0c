"""Reads what a rule file declares for its rules to name: facts and tools."""

from __future__ import annotations

from ...domain.declarations import Tool
from ...domain.vocabulary import BUILT_IN_FACTS, BUILT_IN_PREFIX, OTHER_TOOL, UNDETERMINED
from ...support.wording import normalise_name
from ...support.yaml_entries import Entry, names
from ..model import Fact
from .condition_parser import CONNECTIVES
from .extends import Keyed

_FACT_KEYS = names(("type", "lasts"))
_LASTING = names(("turn", "conversation"))


def facts(entries: dict[str, Entry]) -> dict[str, Fact | None]:
    """One whose declaration is faulty is None."""
    return {entry.name: _fact(entry) for entry in entries.values() if _free_name(entry)}


def _free_name(entry: Entry) -> bool:
    name = normalise_name(entry.name)
    if taken := name in (*BUILT_IN_FACTS, *CONNECTIVES) or name.startswith(BUILT_IN_PREFIX):
        entry.at_key().fail("reserved-name", f"'{entry.name}' is built in", "Give your fact another name.")
    return not taken


def _fact(entry: Entry) -> Fact | None:
    name, one_turn = entry.name, False
    if entry.has_keys:
        keys = entry.keys(_FACT_KEYS)
        one_turn = "lasts" in keys and keys["lasts"].choice(_LASTING, "value", "lasts") == "turn"
        entry = keys.get("type", entry)
    if entry.is_list:
        values = _values(entry)
        return Fact(name, "choice", values, one_turn=one_turn) if values else None
    if entry.says("boolean"):
        return Fact(name, "boolean", ("true", "false"), one_turn=one_turn)
    if entry.says("integer") or entry.says("number"):
        return Fact(name, "integer" if entry.says("integer") else "number", one_turn=one_turn)
    help = "Write `boolean`, `integer`, `number`, or its values in square brackets: [free, paid]."
    if entry.has_keys:
        help = "Say it with `type`, as in {type: boolean, lasts: turn}."
    entry.fail("wrong-type", f"this does not say what values '{name}' takes", help)
    return None


def _values(entry: Entry) -> tuple[str, ...]:
    values: dict[str, str] = {}
    for member in entry.some():
        if (value := member.word()) is None:
            return ()
        if normalise_name(value) == UNDETERMINED:
            member.fail("reserved-name", "every fact may be undetermined, so that is not listed")
        elif normalise_name(value) in values:
            member.fail("duplicate-value", f"'{value}' is listed twice")
        values[normalise_name(value)] = value
    return tuple(values.values())


def tool(declared: Keyed) -> Tool:
    keys, place = {key: entry for key, entry in declared.keys.items() if not entry.null}, declared.place
    if normalise_name(place.name) in (OTHER_TOOL, UNDETERMINED):
        place.at_key().fail("reserved-name", f"'{place.name}' cannot be the name of a tool")
    ignored = keys["ignore_arguments"].each() if "ignore_arguments" in keys else []
    return Tool(
        place.name,
        waits=bool("waits" in keys and keys["waits"].flag()),
        ignore_arguments=tuple(sorted({word for each in ignored if (word := each.word())})),
        changes_state=bool("changes_state" in keys and keys["changes_state"].flag()),
    )
