"""Reads what a rule file declares for its rules to name: facts, tools and cues."""

from __future__ import annotations

from ...domain.declarations import SPEAKERS, Cue, Tool
from ...domain.vocabulary import (
    BUILT_IN_FACTS,
    BUILT_IN_PREFIX,
    CUES,
    NOTHING_DELIVERED,
    OTHER_TOOL,
    UNDETERMINED,
)
from ...language.words import words
from ...support import limits
from ...support.wording import normalise_name
from ...support.yaml_entries import Entry, names
from ...support.yaml_nodes import Scalar
from ..model import Fact
from . import slips
from .condition_parser import CONNECTIVES
from .extends import CUE_LISTS, Keyed

_FACT_KEYS = names(("type", "lasts"))
_LASTING = names(("turn", "conversation"))
_SPEAKERS = names(SPEAKERS) | {"facilitator": "assistant"}
_TYPED_WITH = "+,:"  # in a typed state, these stand between cues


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
    ignored = slips.members(keys["ignore_arguments"]) if "ignore_arguments" in keys else []
    return Tool(
        place.name,
        waits=bool("waits" in keys and keys["waits"].flag()),
        ignore_arguments=tuple(sorted({word for each in ignored if (word := each.word())})),
        changes_state=bool("changes_state" in keys and keys["changes_state"].flag()),
    )


def cues(declared: dict[str, list[Keyed]]) -> tuple[dict[str, Cue], dict[str, dict[str, Entry]]]:
    """With the places of each one's examples."""
    lists = {key: {kind: _gathered(files, kind) for kind in CUE_LISTS} for key, files in declared.items()}
    within_limits = _within_limits(declared, lists)
    found, places = {}, {}
    for key, files in declared.items():
        place = files[0].place.at_key()
        name = key if key in CUES else place.name
        if key in (NOTHING_DELIVERED, UNDETERMINED) or not set(_TYPED_WITH).isdisjoint(key):
            place.fail("reserved-name", f"'{name}' cannot be the name of a cue", "Use a plain word.")
        texts = {kind: _texts(lists[key][kind] * within_limits, kind) for kind in CUE_LISTS}
        speakers = [file.keys["from"] for file in files if "from" in file.keys]
        speaker = (
            speakers[-1].choice(_SPEAKERS, "value", "from") if speakers and not speakers[-1].null else None
        )
        phrases, examples, not_examples = (tuple(sorted(texts[kind])) for kind in CUE_LISTS)
        found[key] = Cue(name, phrases, examples, not_examples, speaker or "user")
        places[name] = texts["examples"] | {"": files[-1].place.at_key()}
    return found, places


def _gathered(files: list[Keyed], kind: str) -> list[Entry]:
    """Each file adds to the list of the one that it extends. An empty value takes that away."""
    members: list[Entry] = []
    for entry in [file.keys[kind] for file in files if kind in file.keys]:
        added = slips.members(entry, sentences=kind != "phrases")
        members = [*members, *added] if added else []
    return members


def _within_limits(declared: dict[str, list[Keyed]], lists: dict[str, dict[str, list[Entry]]]) -> bool:
    counted = (
        ("cues", limits.CUES, [files[0].place.at_key() for files in declared.values()]),
        ("phrases", limits.PHRASES, [each for own in lists.values() for each in own["phrases"]]),
        (
            "examples",
            limits.EXAMPLES,
            [e for own in lists.values() for e in own["examples"] + own["not_examples"]],
        ),
    )
    for noun, most, entries in counted:
        if len(entries) > most:
            entries[most].fail("limit", f"this passes the limit of {most:,} {noun} in one set of rules")
            return False
    return True


def _texts(entries: list[Entry], kind: str) -> dict[str, Entry]:
    found: dict[str, Entry] = {}
    for entry in entries:
        if (text := entry.text() if entry.null else entry.prose()) is None:  # "null" is a word too
            continue
        if line := _swallowed_line(entry):
            help = "Line its hyphen up with the one above."
            entry.report.add(entry.source.problem(line, 1, "syntax", "this line's indent is too long", help))
        elif len(text) > limits.EXAMPLE_CHARACTERS:
            entry.fail("limit", f"this is over the limit of {limits.EXAMPLE_CHARACTERS:,} characters")
        elif not text:
            entry.fail("missing", f"one of the {kind} is empty", "Write it in, or remove its line.")
        elif kind != "phrases" and not words(text):
            entry.fail("wrong-type", "an example must have a word in it", "Put a symbol under `phrases`.")
        else:
            found.setdefault(" ".join(text.split()), entry)
            if kind == "phrases":
                slips.warn_of_a_wildcard(entry, text)
    return found


def _swallowed_line(entry: Entry) -> int | None:
    """YAML reads a list's member that is indented too far as more words of the one before."""
    node = entry.node
    later = range(node.line + 1, node.end[0] + 1) if isinstance(node, Scalar) and node.plain else ()
    return next((line for line in later if entry.source.lines[line - 1].lstrip().startswith("- ")), None)
