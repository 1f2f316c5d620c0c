"""The JSON in which a conversation's state is saved.

`KEYS` is the format. A field may be renamed in the code as long as its key stays. A key may be added, for a
field with a default. Anything else needs a new `FORMAT` and a step in `_UPGRADES`.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import cache
from types import UnionType
from typing import Any, get_args, get_type_hints

from pydantic import TypeAdapter, ValidationError

from ..assessment.facts import Counters
from ..assessment.tracking.items import HeldContradiction, HeldFinding, HeldUnknown
from ..assessment.tracking.ledger import Record
from ..assessment.tracking.memory import ItemChanges, Memory, Overlap, PhaseMemory, StepMemory, TurnRecord
from ..domain.text import TextFeatures, ToolStep
from ..errors import InputError
from ..language.phrases.english import CUE_OF, SURE
from ..language.words import terms
from ..messages.model import Call
from ..readers.memory import Note, Notes, OpenCall, ReaderMemory
from ..rulebase.history import History
from . import state_checks
from .state import SessionState

FORMAT = 2
_ALWAYS_SAVED = {"id", "memory", "reader", "history", "selected"}


def _keys(same: str, **renamed: str) -> dict[str, str]:
    """Each stored key with the field that it fills. Those in `same` have their field's name."""
    return {key: key for key in same.split()} | renamed


KEYS: dict[type, dict[str, str]] = {
    SessionState: _keys("id memory reader history selected counters"),
    Counters: _keys("said given answered_by tool at at_before started tool_calls tokens failures"),
    Memory: _keys(
        "turn record recent steps informative_turns phase sufficient_under", itemised="has_stated_items"
    ),
    Record: _keys("goal goals next_check flags facts findings unknowns contradictions areas"),
    HeldFinding: _keys("id text kind status sources area rests_on inferred turn goal depth"),
    HeldUnknown: _keys("id text status importance area could_change inferred turn"),
    HeldContradiction: _keys("id text between status inferred turn"),
    TurnRecord: _keys(
        "turn text overlap speaker tool waiting from_text aside advance recurrence recurs "
        "resemblance fruitless setbacks waited",
        moved="changes",
    ),
    TextFeatures: _keys(
        "terms words questions said topic_shifts yes_or_no responsive objects winds_up friction goodwill "
        "unread attachments call vector prompt_vector step times_said impersonal "
        "prompt prompt_frame prompt_signs prompt_open prompt_words prompt_questions exchange failure",
        cues="signs",
        upshot="ending",
    ),
    ToolStep: _keys(
        "result words subjects lines changes sleeps pending nothing reports held_back has_content "
        "form total size error echoed ids searches blank acknowledged figures point aim"
    ),
    StepMemory: _keys("made change new_change"),
    Overlap: _keys(
        "novelty echo echo_of prompt_echo prompt_echo_of prompt_novelty recitals uptake next_item",
        upshot_echo="ending_echo",
    ),
    ItemChanges: _keys(
        "facts insights syntheses firmed setbacks withdrawn opened reopened closed sharpened clashes "
        "reconciled raised lowered settled gain stated_facts depth areas new_areas"
    ),
    ReaderMemory: _keys(
        "spoken behaviour stated items at tokens warnings calls logs_tools notes own", said="held"
    ),
    PhaseMemory: _keys("value since goal before_goal recent_values"),
    OpenCall: _keys("call waiting reported"),
    Call: _keys("id name text"),
    Notes: _keys("statements questions answered disputes host_concluded agent_reports"),
    Note: _keys("id turn speaker terms doubted confirmed sources between fingerprint"),
    History: _keys("values previous last_held deliveries recent said"),
}


def to_json(state: SessionState) -> str:
    return json.dumps({"format": FORMAT, **_stored(state)}, default=_stored, separators=(",", ":"))


def _stored(value: Any) -> Any:
    """Sets are sorted, so the same state is always the same text."""
    if isinstance(value, frozenset):
        return sorted(value)
    return {key: getattr(value, name) for key, name in KEYS[type(value)].items()}


def from_json(text: str | bytes, record: Record | None = None) -> SessionState:
    """`record` is for a state that was saved without its own."""
    try:
        data = json.loads(text)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"this is not a saved conversation: {error}") from None
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"this conversation was saved in format {version}, and this version reads up to format {FORMAT}. "
            "Upgrade confidence-engine."
        )
    if type(version) is not int or version < 1 or not data.keys() >= _ALWAYS_SAVED:
        raise InputError("this is not a saved conversation: pass the text that to_json() gave")
    try:
        for older in range(version, FORMAT):
            _UPGRADES[older](data)
        state = _adapter().validate_python(_fields(data, SessionState))
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        raise state_checks.damaged(first["msg"].lower(), first["loc"]) from None
    except (LookupError, TypeError, AttributeError):
        raise state_checks.damaged(f"it is not laid out as format {version} is") from None
    state.memory.record = record or state.memory.record
    state_checks.check(state)
    return state


@cache
def _adapter() -> TypeAdapter[SessionState]:
    return TypeAdapter(SessionState)


@cache
def _hints(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


def _fields(data: Any, kind: Any) -> Any:
    """Stored data under the names of the fields. What has the wrong shape is left for pydantic to name."""
    if isinstance(kind, UnionType):  # something, or None
        kind = get_args(kind)[0]
    if kind in KEYS and isinstance(data, dict):
        hints = _hints(kind)
        return {name: _fields(data[key], hints[name]) for key, name in KEYS[kind].items() if key in data}
    if isinstance(data, list | dict) and (member := (None, *get_args(kind))[-1]) in KEYS:
        if isinstance(data, list):
            return [_fields(each, member) for each in data]
        return {key: _fields(each, member) for key, each in data.items()}
    return data


def _from_format_1(data: dict[str, Any]) -> None:
    """It kept a turn's words and their overlap together, and had signs but no cues, and rougher stems."""
    for turn in data["memory"]["recent"]:
        turn["text"] = turn["overlap"] = said = turn["said"]
        for key in ("terms", "upshot", "prompt"):
            said[key] = terms(said.get(key, ()))  # the earliest saves have no `upshot`
        said["cues"] = [{"closing": "winding_up"}.get(sign, sign) for sign in said["cues"]]
        said["said"] = sorted({CUE_OF[sign] for sign in said["cues"] if sign in SURE})
    for note in (*data["reader"]["notes"]["statements"], *data["reader"]["notes"]["questions"]):
        note["terms"] = terms(note["terms"])


_UPGRADES: dict[int, Callable[[dict[str, Any]], None]] = {1: _from_format_1}
