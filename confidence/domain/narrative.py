"""The input contract: what a host, or a reader of chat messages, tells us about one turn.

A turn lists the items that it adds or changes. A field that is left out (or null) keeps the value
that the item had, which is why every field here defaults to None and not to the item's default.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
)

from ..errors import InputError
from ..support import limits
from ..support.wording import clipped, normalise_name, repair_surrogates, suggest

FindingKind = Literal["claim", "observation", "assumption", "connection", "conclusion"]
FindingStatus = Literal["provisional", "supported", "weakened", "contradicted", "withdrawn"]
UnknownStatus = Literal["open", "resolved", "needs_observation", "dropped"]
Importance = Literal["material", "critical", "peripheral"]
CouldChange = Literal["ownership", "implementation", "evidence", "authority", "diagnosis", "risk"]
ContradictionStatus = Literal["open", "resolved"]
Flag = Literal[
    "verification_failed",
    "ownership_unresolved",
    "blast_radius_unclear",
    "consumer_missing",
    "coverage_incomplete",
]
FactValue = bool | int | float | str | None


def _within_limit(text: str) -> str:
    if limits.too_long(text):
        raise ValueError("is over the limit of 1 MB for one message")
    return repair_surrogates(text)


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str | int) else value


Text = Annotated[str, AfterValidator(_within_limit)]
Id = Annotated[str, Field(min_length=1, max_length=1000)]
Ids = Annotated[list[Id], BeforeValidator(_as_list)]
Texts = Annotated[list[Text], BeforeValidator(_as_list)]
_GUESS = "Overrides the turn's `inferred` for this item."


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)


class Finding(_Strict):
    """Something that the investigation holds, or once held."""

    id: Id
    text: Text | None = None
    kind: FindingKind | None = None
    status: FindingStatus | None = None
    sources: Texts | None = None
    area: Text | None = None
    rests_on: Ids | None = Field(
        default=None, description="The ids of the findings that this one depends on."
    )
    inferred: bool | None = Field(default=None, description=_GUESS)


class Unknown(_Strict):
    """A question that the investigation has raised."""

    id: Id
    text: Text | None = None
    status: UnknownStatus | None = None
    importance: Importance | None = None
    area: Text | None = None
    could_change: CouldChange | None = None
    inferred: bool | None = Field(default=None, description=_GUESS)


class Contradiction(_Strict):
    """Findings that cannot all be true."""

    id: Id
    text: Text | None = None
    between: Ids | None = None
    status: ContradictionStatus | None = None
    inferred: bool | None = Field(default=None, description=_GUESS)


Item = TypeVar("Item", Finding, Unknown, Contradiction)


class Turn(_Strict):
    """One exchange, and what it changed. Every key is optional."""

    question: Text | None = Field(
        default=None, description="What the facilitator said, or an agent's tool call."
    )
    answer: Text | None = Field(default=None, description="The reply, or the tool's result.")
    speaker: Text | None = None
    tool: bool | None = Field(
        default=None, description="Whether a tool answered. Left out, it is worked out."
    )
    delivered: Id | None = Field(default=None, description="The behaviour behind `question`, or `none`.")
    waiting: bool | None = Field(default=None, description="Deliberate waiting: never stalled or looping.")
    goal: Text | None = Field(default=None, description="The decision being served. Kept until changed.")
    next_check: Text | None = Field(default=None, description="Kept until changed.")
    findings: list[Finding] | None = None
    unknowns: list[Unknown] | None = None
    contradictions: list[Contradiction] | None = None
    flags: Annotated[list[Flag], BeforeValidator(_as_list)] | None = Field(
        default=None, description="Grounds to keep going. A list replaces the last one."
    )
    facts: dict[Id, FactValue] | None = Field(
        default=None, description="Kept until changed; null forgets one."
    )
    inferred: bool | None = Field(default=None, description="Whether the items are guesses from text.")

    @field_validator("findings", "unknowns", "contradictions")
    @classmethod
    def _each_id_once(cls, items: list[Item] | None) -> list[Item] | None:
        seen: dict[str, Item] = {}
        for item in items or ():
            if (first := seen.setdefault(item.id, item)) is not item and first != item:
                raise ValueError(f"lists '{clipped(item.id)}' twice, with different content")
        return items


_MODELS: dict[str, type[_Strict]] = {
    "findings": Finding,
    "unknowns": Unknown,
    "contradictions": Contradiction,
}
_CHOICES: dict[tuple[str, str], tuple[str, ...]] = {
    ("findings", "kind"): get_args(FindingKind),
    ("findings", "status"): get_args(FindingStatus),
    ("unknowns", "status"): get_args(UnknownStatus),
    ("unknowns", "importance"): get_args(Importance),
    ("unknowns", "could_change"): get_args(CouldChange),
    ("contradictions", "status"): get_args(ContradictionStatus),
    ("flags", ""): get_args(Flag),
}
_WORD_FIELDS = frozenset({"flags", *(field for _, field in _CHOICES)})
_EXPECTED = {
    "string_type": "must be text",
    "list_type": "must be a list",
    "dict_type": "must be a set of keys and values",
    "model_type": "must be a set of keys and values",
    "bool_type": "must be true or false",
    "bool_parsing": "must be true or false",
    "missing": "is needed",
    "string_too_short": "must not be empty",
    "string_too_long": "is over the limit of 1,000 characters",
}


def parse_turn(data: Turn | Mapping[str, Any]) -> Turn:
    """Check a turn, or raise an InputError that names the field and the cause."""
    if isinstance(data, Turn):
        return data
    try:
        return Turn.model_validate(data)
    except ValidationError:
        pass  # Most turns are clean, so only those that are not pay for tidying.
    try:
        return Turn.model_validate(_tidied(data, "", 0))
    except ValidationError as error:
        raise _explained(error) from None


def _tidied(value: object, field: str, depth: int) -> object:
    """The same data with keys and fixed words in their usual spelling."""
    if isinstance(value, str):
        return normalise_name(value) if field in _WORD_FIELDS else repair_surrogates(value)
    if depth > 3:
        return value
    if isinstance(value, list | tuple):
        return [_tidied(each, field, depth + 1) for each in value]
    if isinstance(value, Mapping):
        if field == "facts":
            return {_tidied(key, "", depth): _tidied(each, "", 4) for key, each in value.items()}
        keys = [
            normalise_name(repair_surrogates(key[:100])) if isinstance(key, str) else key for key in value
        ]
        if len(set(keys)) == len(keys):
            pairs = zip(keys, value.values(), strict=True)
            return {key: _tidied(each, key, depth + 1) for key, each in pairs}
    return value


def _explained(error: ValidationError) -> InputError:
    first = error.errors(include_url=False)[0]
    path, kind = first["loc"], first["type"]
    group = str(path[0]) if path else ""
    if kind == "extra_forbidden":
        keys = (_MODELS[group] if len(path) > 1 else Turn).model_fields
        return InputError(f"is not a known key. {suggest(str(path[-1]), keys)}", path)
    if kind == "literal_error":
        word = clipped(str(first["input"]))
        choices = _CHOICES[group, "" if group == "flags" else str(path[-1])]
        return InputError(f"'{word}' is not a known value. {suggest(word, choices)}", path)
    if group == "facts" and len(path) > 2:
        return InputError("a fact needs a name, and text, a number, true or false as its value", path[:2])
    cause = _EXPECTED.get(kind) or first["msg"].removeprefix("Value error, ")
    return InputError(cause if path else f"a turn {cause}", path)
