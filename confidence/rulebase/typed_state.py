"""States that people type, as in `explain`, `readiness` and case files.

A value is certain and has held for one turn. A dimension, or a fact of the author's, may be given a past,
oldest first: `stalled:3` has held for three turns, and `steady,stalled` was steady the turn before.
`delivered` is written the same way, with `none` for a turn on which nothing was; `last_behaviour=X` means
that X was delivered just now.
`said` is written like `delivered`, with `+` between the cues of one turn. A list of cues is this turn's.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

from ..domain.vocabulary import BUILT_IN_PREFIX, NOTHING_DELIVERED, UNDETERMINED
from ..errors import InputError
from ..support import limits
from ..support.wording import clipped, normalise_name, suggest
from .model import Fact, RuleSet, owners_of_values
from .state import BEFORE_THE_START, Measured, State

Timeline = Sequence[tuple[str, int]]  # values, oldest first, each with the turns that it lasted
TOGETHER = "+"


def from_words(words: Iterable[str]) -> dict[str, str]:
    """`FACT=VALUE` arguments."""
    given: dict[str, str] = {}
    for word in words:
        name, equals, value = word.partition("=")
        if not equals or not name.strip() or not value.strip():
            raise InputError(f"'{clipped(word)}' is not FACT=VALUE, as in progress=stalled")
        if name in given:
            raise InputError("is given twice", (name,))
        given[name] = value
    return given


def read_state(given: Mapping[str, Any], rules: RuleSet) -> State:
    if not isinstance(given, dict | Mapping):
        raise InputError("a state must be facts with their values, such as {'progress': 'stalled'}")
    state = State()
    seen = set()
    plain = rules.plain_values
    for key, value in given.items():
        if type(value) is str and value in plain.get(key, ()) and key not in seen:  # nearly always so
            seen.add(key)
            state.values[key] = value
            continue
        name = rules.fact_names.get(key) or rules.fact_names.get(
            normalise_name(str(key)), normalise_name(str(key))
        )
        if name in seen:
            raise InputError("is given twice", (str(key),))
        seen.add(name)
        if name == "delivered":
            set_deliveries(state, _timeline(value, rules.facts["last_behaviour"], name, rules))
        elif name not in rules.facts:
            help = suggest(str(key), (*rules.facts, "delivered"))
            raise InputError(f"'{clipped(str(key))}' is not a known fact in {rules.title}. {help}")
        elif rules.facts[name].kind == "several":
            add_heard(state, name.removeprefix(BUILT_IN_PREFIX), _several(value, rules.facts[name], rules))
        elif rules.has_past(name) and rules.facts[name].read(value) is None:
            set_timeline(state, rules.facts[name], _timeline(value, rules.facts[name], name, rules))
        elif (read := _value(value, rules.facts[name], name, rules)) != UNDETERMINED:
            if name == "last_behaviour" and state.values.get(name, read) != read:
                raise InputError("must be the latest behaviour in `delivered`", (name,))
            state.values[name] = read
    if last := state.values.get("last_behaviour"):
        state.deliveries.setdefault(normalise_name(str(last)), [state.now])
    return state


def set_timeline(state: State, fact: Fact, timeline: Timeline) -> None:
    """A value that the fact does not take is undetermined."""
    past = [
        (UNDETERMINED if (read := fact.read(value)) is None else read, turns) for value, turns in timeline
    ]
    held = state.last_held[fact.name] = {}
    turn = state.now
    for value, turns in reversed(past):
        held.setdefault(str(value), turn)
        turn -= turns
    held[BEFORE_THE_START] = turn
    value, turns = past[-1]
    if value != UNDETERMINED:
        state.values[fact.name] = value
    state.previous[fact.name] = value if turns > 1 else past[-2][0] if len(past) > 1 else UNDETERMINED


def set_deliveries(state: State, timeline: Timeline) -> None:
    turn = state.now - sum([turns for _, turns in timeline])
    last = None
    for behaviour, turns in timeline:
        turn += turns
        if behaviour not in (UNDETERMINED, NOTHING_DELIVERED):
            last = behaviour
            kept = range(turn - min(turns, limits.DELIVERIES) + 1, turn + 1)
            state.deliveries.setdefault(normalise_name(behaviour), []).extend(kept)
    if last and state.values.setdefault("last_behaviour", last) != last:
        raise InputError("must be the latest behaviour in `delivered`", ("last_behaviour",))


def add_heard(state: State, fact: str, timeline: Timeline) -> None:
    heard = state.heard.setdefault(fact, {})
    turn = state.now - sum([turns for _, turns in timeline])
    for cues, turns in timeline:
        turn += turns
        for cue in cues.split(TOGETHER) if cues != NOTHING_DELIVERED else ():
            kept = range(turn - min(turns, limits.DELIVERIES) + 1, turn + 1)
            heard.setdefault(normalise_name(cue), []).extend(kept)


def heard_by_turn(state: State, fact: str, turns: int = 0) -> list[str]:
    """Each turn's cues as they are typed, oldest first: of the last `turns`, or back to the first cue."""
    by_turn: dict[int, list[str]] = {}
    for cue, its_turns in sorted(state.heard.get(fact, {}).items()):
        for turn in its_turns:
            by_turn.setdefault(turn, []).append(cue)
    first = state.now - turns + 1 if turns else min(by_turn, default=state.now)
    return [TOGETHER.join(by_turn.get(turn, [NOTHING_DELIVERED])) for turn in range(first, state.now + 1)]


def timeline_of(values: Iterable[str]) -> Timeline:
    return [(value, len(list(alike))) for value, alike in groupby(values)]


def written(timeline: Timeline) -> str:
    """The way to type a timeline."""
    return ",".join(value if turns == 1 else f"{value}:{turns}" for value, turns in timeline)


def _value(given: object, fact: Fact, key: str, rules: RuleSet) -> Measured:
    if (value := fact.read(given)) is not None:
        return value
    word = clipped(str(given)) if not isinstance(given, int) or abs(given) < 10**20 else "that"
    if fact.numeric:
        number = "whole number" if fact.kind == "integer" else "number"
        raise InputError(f"'{word}' is not a {number}{' from 0 up' if fact.least == 0 else ''}", (key,))
    elsewhere = owners_of_values(rules.facts.values()).get(normalise_name(word))
    help = elsewhere or suggest(word, (*fact.values, UNDETERMINED))
    raise InputError(f"'{word}' is not a known value. {help}", (key,))


def _several(given: object, fact: Fact, rules: RuleSet) -> Timeline:
    if isinstance(given, list | tuple | set | frozenset):
        given = TOGETHER.join(map(str, given))
    return _timeline(given or NOTHING_DELIVERED, fact, fact.name, rules)


def _together(given: object, fact: Fact, rules: RuleSet) -> str:
    words = [
        w for w in str(given).split(TOGETHER) if normalise_name(w) not in (NOTHING_DELIVERED, UNDETERMINED)
    ]
    cues = dict.fromkeys(str(_value(word, fact, fact.name, rules)) for word in words)
    return TOGETHER.join(cues) or NOTHING_DELIVERED


def _timeline(given: object, fact: Fact, key: str, rules: RuleSet) -> Timeline:
    pieces = (
        given.split(",") if isinstance(given, str) else given if isinstance(given, list | tuple) else [given]
    )
    timeline = []
    for piece in pieces or [None]:
        word, turns = piece, "1"
        if isinstance(piece, str) and ":" in piece and fact.read(piece) is None:
            word, _, turns = (part.strip() for part in piece.rpartition(":"))
        if not (turns.isascii() and turns.isdigit() and len(turns) < 7 and 1 <= int(turns) <= limits.TURNS):
            raise InputError(
                f"'{clipped(turns)}' is not a number of turns from 1 to {limits.TURNS:,}", (key,)
            )
        value = _together(word, fact, rules) if fact.kind == "several" else _value(word, fact, key, rules)
        timeline.append((str(value), int(turns)))
    return timeline
