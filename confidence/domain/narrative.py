"""The input contract: what a host, or a reader of chat messages, tells us about one turn.

A turn lists the items that it adds or changes. A field that is left out (or null) keeps the value
that the item had, which is why every field here defaults to None and not to the item's default.
"""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    ValidationError,
    WithJsonSchema,
    field_validator,
    model_validator,
)

from ..errors import InputError
from ..support import limits
from ..support.validation import input_error
from ..support.wording import clipped, normalise_name, repair_surrogates
from .measures import parse_time, parse_tokens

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
    if text.isascii() and len(text) <= limits.MESSAGE_BYTES:
        return text
    if limits.too_long(text):
        raise ValueError("is over the limit of 1 MB for one message")
    return repair_surrogates(text)


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str | int) else value


Text = Annotated[str, AfterValidator(_within_limit)]
Id = Annotated[str, Field(min_length=1, max_length=1000)]
Ids = Annotated[list[Id], BeforeValidator(_as_list)]
Texts = Annotated[list[Text], BeforeValidator(_as_list)]
Time = Annotated[
    datetime,
    BeforeValidator(parse_time),
    PlainSerializer(datetime.isoformat),  # so that a turn's keys are always fit for JSON
    WithJsonSchema({"type": ["string", "number"]}),
]
Tokens = Annotated[int, BeforeValidator(parse_tokens), WithJsonSchema({"type": "integer", "minimum": 0})]
Usage = Annotated[int, BeforeValidator(parse_tokens), WithJsonSchema({"type": "object"})]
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
    said: Ids | None = Field(
        default=None, description="Cues that the answer has, beside those that are heard."
    )
    failed: bool | None = Field(
        default=None, description="Whether the tool failed. Left out, its result's words decide."
    )
    attachments: Ids | None = Field(
        default=None, description="A digest or other id of each image or file in the answer."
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
    at: Time | None = Field(
        default=None, description="When the answer came: ISO 8601, or seconds or milliseconds since 1970."
    )
    tokens: Tokens | None = Field(default=None, description="The tokens that this turn used.")
    usage: Usage | None = Field(default=None, description="A provider's `usage`, in place of `tokens`.")

    @model_validator(mode="after")
    def _usage_as_tokens(self) -> Turn:
        if self.usage is not None:
            vars(self).update(tokens=self.usage if self.tokens is None else self.tokens, usage=None)
        return self

    @field_validator("findings", "unknowns", "contradictions")
    @classmethod
    def _each_id_once(cls, items: list[Item] | None) -> list[Item] | None:
        seen: dict[str, Item] = {}
        for item in items or ():
            if (first := seen.setdefault(item.id, item)) is not item and first != item:
                raise ValueError(f"lists '{clipped(item.id)}' twice, with different content")
        return items


_WORD_FIELDS = frozenset({"flags", "kind", "status", "importance", "could_change"})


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
        fault = input_error(error.errors()[0], Turn, "a turn")
    if len(fault.path) > 2 and fault.path[0] == "facts":
        raise InputError(
            "a fact needs a name, and text, a number, true or false as its value", fault.path[:2]
        )
    raise fault


def keys_of(turn: Turn | None) -> dict[str, Any]:
    """The keys that a turn gives. A null among its facts means something, and is kept."""
    keys = turn.model_dump(exclude_none=True) if turn else {}
    return keys | {"facts": dict(turn.facts)} if turn and turn.facts else keys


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
