"""The rule file as pydantic models, from which the schema that editors use is generated.

Loading does not go through these: it needs positions, every fault at once, and loose spelling.
"""

from __future__ import annotations

from dataclasses import fields
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, create_model

from ..domain.decision import Action
from ..domain.narrative import Flag
from ..domain.thresholds import Thresholds
from ..domain.vocabulary import ASSESSED, COUNTS, CUES, DIMENSIONS, ITEM_KINDS, UNDETERMINED

Word = str | bool | int | float  # an editor's YAML parser reads `yes` and `1.10` as other things than text
Names = str | list[str]


class Closed(BaseModel):
    model_config = ConfigDict(extra="forbid")


def one_or_more(values: tuple[str, ...]) -> Any:
    word: Any = Literal[values]
    return word | list[word]


class Range(Closed):
    at_least: float | None = None
    at_most: float | None = None


class Bounds(Range):
    is_: float | str | list[float | str] | None = Field(None, alias="is")


class OwnFactOverTime(Range):
    is_: Word | list[Word] | None = Field(None, alias="is")
    for_turns: int | None = Field(None, ge=1)
    was: Word | list[Word] | Range | None = None


class _Counted(Closed):
    at_least: int | None = Field(None, ge=0)
    at_most: int | None = Field(None, ge=0)
    within_turns: int | None = Field(None, ge=1)


class Delivered(_Counted):
    behaviour: Names


class Said(_Counted):
    cue: Names


def _assessed(name: str, values: tuple[str, ...]) -> Any:
    some = one_or_more((*values, UNDETERMINED))
    over_time = create_model(
        f"{name.title()}OverTime",
        __base__=Closed,
        is_=(some, Field(None, alias="is")),
        for_turns=(
            int,
            Field(None, ge=1, description="At least this many turns in a row, this one included."),
        ),
        was=(some, Field(None, description="Its value on the turn before.")),
    )
    return some | over_time


class _Connectives(BaseModel):
    model_config = ConfigDict(extra="allow")  # the host's own facts


_facts: dict[str, Any] = {name: (_assessed(name, values), None) for name, values in ASSESSED.items()}
_facts |= dict.fromkeys(COUNTS, (int | list[int] | Bounds, None))
# An author's own fact may have one of these names, so each also takes whatever such a fact does.
_Own: Any = Word | list[Word] | OwnFactOverTime
_Cue: Any = Literal[CUES]
_shadowable: dict[str, tuple[Any, str]] = {
    "said": (_Cue | Said | list[_Cue | Said | str], "The cues heard on this turn, or a count of one."),
    "items_from": (
        one_or_more(("host", "words")),
        "Whether findings and unknowns are stated, or only guessed.",
    ),
    "answered_by": (one_or_more(("user", "tool")), "Who answered."),
    "tool": (Names, "The tool that answered: one of `tools`, or `other`."),
    "tool_failures": (Bounds, "That tool's failures since it last succeeded."),
    "tool_calls": (Bounds, "The calls in the whole conversation."),
    "tokens": (Bounds, "The tokens that the whole conversation has used."),
    "minutes": (Bounds, "Since the first turn."),
    "idle_minutes": (Bounds, "Since the turn before."),
    "flag": (one_or_more(get_args(Flag)), "The narrative's open flags."),
}
_facts |= {name: (kind | _Own, Field(None, description=text)) for name, (kind, text) in _shadowable.items()}
_Nested: Any = "list[Condition] | Condition"
Condition: Any = create_model(
    "Condition",
    __base__=_Connectives,
    __doc__="All keys must hold. A list is any of its values.",
    __module__=__name__,
    **_facts,
    last_behaviour=(Names, None),
    delivered=(Delivered | str | list[Delivered | str], None),
    any=(_Nested, None),
    all=(_Nested, None),
    not_=(_Nested, Field(None, alias="not")),
)
When: Any = Condition | list[Condition] | Literal["always"]
_Kinds: Any = one_or_more(ITEM_KINDS)
_Phases: Any = one_or_more(DIMENSIONS["phase"])
_Agreeing = Annotated[int, Field(ge=1, le=len(DIMENSIONS))]


class Behaviour(Closed):
    guidance: str | None = Field(
        None, description="What the facilitator should do. A new behaviour needs it."
    )
    say: str | list[str] | None = Field(None, description="A line for the user. {about} is its subject.")
    about: _Kinds | None = Field(None, description="The kind of item that it addresses.")
    phases: _Phases | None = Field(None, description="It is available only in these phases.")
    requires: When | None = Field(None, description="It is inappropriate unless this is known to hold.")
    cooldown: int | None = Field(None, ge=0, description="Inappropriate for this many turns once delivered.")
    stable: bool | None = Field(None, description="A safe fallback when nothing is pressed for.")
    min_dimensions: _Agreeing | None = Field(None, description="The dimensions that must agree on it.")
    action: Action | None = Field(None, description="What the host should do. Left out, `continue`.")


class Rule(Closed):
    id: Word = Field(description="A rule with the id of one that is inherited replaces it.")
    when: When
    supports: Names | None = Field(None, description="A vote. Enough dimensions together press for it.")
    presses: Names | None = Field(None, description="Press for it outright.")
    forbids: Names | None = Field(None, description="A veto.")
    companion: str | None = Field(None, description="A second behaviour to go with the one pressed for.")
    weight: float = Field(1, gt=0)
    because: str | None = Field(None, description="The reason that a decision gives.")
    single_signal: bool = Field(False, description="Needed to press on one dimension alone.")


class Convergence(Closed):
    min_dimensions: _Agreeing = Field(2, description="The dimensions that must agree on a behaviour.")
    min_certainty: float = Field(0.4, ge=0, le=1, description="Under this, a dimension is undetermined.")


def _settings(group: str) -> Any:
    own: dict[str, Any] = {
        each.name: (
            int if each.type == "int" else float,
            Field(
                each.default,
                ge=each.metadata["least"],
                le=each.metadata["most"],
                description=each.metadata["meaning"],
            ),
        )
        for each in fields(getattr(Thresholds(), group))
    }
    return create_model(f"{group.title()}Thresholds", __base__=Closed, **own)


_groups: dict[str, Any] = {group.name: (_settings(group.name), None) for group in fields(Thresholds)}
_Thresholds: Any = create_model("Thresholds", __base__=Closed, **_groups)


_Texts = Word | list[Word] | None
_FactType = Literal["boolean", "integer", "number"] | list[Word]


class LastingFact(Closed):
    type: _FactType
    lasts: Literal["turn", "conversation"] = Field("conversation", description="Unless it is given again.")


class Cue(Closed):
    phrases: _Texts = Field(None, description="Whole words, in any case, and not after a negation.")
    examples: _Texts = Field(None, description="About eight. It matches what is like them.")
    not_examples: _Texts = Field(None, description="What is like the examples, but does not count.")
    from_: Literal["user", "assistant", "facilitator", "tool"] | None = Field(
        None, alias="from", description="Whose words it is heard in. Left out, the user's."
    )


class Tool(Closed):
    waits: bool | None = Field(None, description="Polling it is never a loop.")
    ignore_arguments: Names | None = Field(None, description="Calls that differ only in these are the same.")
    changes_state: bool | None = Field(None, description="After it, a repeated call may give a new result.")


class RuleFile(Closed):
    """What a facilitator does, and when."""

    format: Literal[1] = 1
    name: Word | None = None
    description: str | None = None
    extends: str | None = Field(None, description="A bundled pack, or a path from this file.")
    convergence: Convergence | None = None
    thresholds: _Thresholds | None = None
    facts: dict[str, _FactType | LastingFact] | None = None
    cues: dict[str, Cue | None] | Names | None = Field(None, description="A built-in one's name extends it.")
    tools: dict[str, Tool | None] | Names | None = Field(None, description="The tools that rules may name.")
    behaviours: dict[str, Behaviour | None] | None = None
    tie_order: Names | None = Field(None, description="Behaviours that win ties, in order.")
    rules: list[Rule] | None = None
    disable: Names | None = Field(None, description="The ids of rules to take out.")
