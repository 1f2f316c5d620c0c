"""Requests and replies: the OpenAPI document is made from these models, and requests are validated by them.

Conversations, turns, messages, facts and outcomes go on to the library as they were sent. It takes more
spellings than a schema can list, and words its errors as it does for files.
"""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, SkipValidation, WrapValidator

from ...domain.decision import Action, Basis, Decision
from ...domain.narrative import FactValue, Turn
from ...domain.readiness import Readiness
from ...errors import Problem
from ...schemas import ChatMessage, ConversationFile
from ...store.payloads import LARGEST_COUNT, LONGEST_ID, as_whole

_TURN: Any = {"question": "What changed on Tuesday?", "answer": "We shipped the new payment form."}
_MESSAGES: Any = [
    {"role": "assistant", "content": _TURN["question"]},
    {"role": "user", "content": _TURN["answer"]},
]
_RULES = """format: 1
extends: default
rules:
  - {id: rest, when: {progress: stalled}, supports: [pause], because: A rest may help.}
"""
_Count = Annotated[int, Field(strict=True, le=LARGEST_COUNT)]
_WHOLE = BeforeValidator(as_whole)
# Unlike SkipValidation, this leaves a model's name in the schema.
_AS_SENT = WrapValidator(lambda value, check: value)


def _such_as(example: dict[str, Any]) -> ConfigDict:
    return ConfigDict(extra="forbid", json_schema_extra={"examples": [example]})


class Conversation(ConversationFile):
    """One conversation, as `turns` or as `messages`. Other keys are ignored."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"messages": _MESSAGES}, {"turns": [_TURN]}]})
    facts_now: dict[str, FactValue] | None = Field(
        None, description="Facts that hold from the last turn, where `facts` have held from the start."
    )


_Unit = Annotated[
    SkipValidation[Annotated[str, Field(min_length=1, max_length=LONGEST_ID)] | int | None],
    Field(
        description="Whose the conversation is, such as a user's id. An experiment assigns its arm by this."
    ),
]


class TurnNumber(BaseModel):
    turn: Annotated[_Count, Field(ge=1), _WHOLE] = Field(description="This turn's number, counting from 1.")


class NumberedTurn(TurnNumber, Turn):
    """One exchange, and what it changed. Every key but `turn` is optional."""

    model_config = _such_as({"turn": 1, **_TURN})
    unit: _Unit = None


class PeekedTurn(Turn):
    """A turn that has not happened. With only `at` it is a silence; with only a call, one not yet made."""

    model_config = _such_as({"at": "2026-03-01T10:10:00Z"})


class Messages(BaseModel):
    model_config = _such_as({"offset": 0, "messages": _MESSAGES})
    messages: list[Annotated[ChatMessage, _AS_SENT]] = Field(description="A list of chat messages.")
    offset: Annotated[_Count, Field(ge=0), _WHOLE] = Field(
        0, description="How many messages come before these: 0 with a whole history."
    )
    goal: SkipValidation[str | None] = Field(
        None, description="The opening goal. If it is sent again, it must be the same."
    )
    facts: SkipValidation[dict[str, FactValue] | None] = Field(
        None, description="The opening facts, likewise."
    )
    unit: _Unit = None
    replace: SkipValidation[bool] = Field(
        False, description="Where these differ from the stored messages, drop those from there on."
    )


class State(BaseModel):
    model_config = _such_as({"facts": {"progress": "looping"}, "why_not": "conclude"})
    facts: dict[str, SkipValidation[bool | int | float | str | list[str]]] = Field(
        description='A state as `confidence explain` takes it, such as {"progress": "looping"}.'
    )
    why_not: str | None = Field(None, description="A behaviour, to be told why it was not chosen.")


class RuleText(BaseModel):
    model_config = _such_as({"rules": _RULES})
    rules: str = Field(description="The text of a rule file.")


class Outcomes(BaseModel):
    model_config = _such_as({"outcomes": {"resolved": True, "rating": 4}})
    outcomes: SkipValidation[dict[str, bool | float]] = Field(
        description='Each metric with its value, such as {"resolved": true}.'
    )
    at: SkipValidation[str | None] = Field(
        None, description="When it happened, in RFC 3339, if that was not just now."
    )


class Reported(BaseModel):
    id: str
    experiment: str | None
    arm: str | None
    outcomes: dict[str, str] = Field(description="For each: recorded, repeated, corrected, late or ignored.")


class Decisions(BaseModel):
    decisions: list[Decision] = Field(description="One for each turn that these messages end.")
    next_offset: int = Field(description="The `offset` of the message that follows these.")


class Erased(BaseModel):
    deleted: int = Field(description="How many conversations.")


class Summary(BaseModel):
    id: str
    unit: str | None
    rules: str | None = Field(description="The named rule set that decides it, or null for the default.")
    turn: int = Field(description="How many turns it has had.")
    message_count: int
    behaviour: str | None = Field(description="That of the latest decision.")
    created_at: str = Field(json_schema_extra={"format": "date-time"})
    updated_at: str = Field(json_schema_extra={"format": "date-time"})


class Listing(BaseModel):
    conversations: list[Summary]
    next: str | None = Field(description="The `after` of the next page, or null on the last.")


class StoredConversation(Summary):
    goal: str | None
    facts: dict[str, FactValue] | None
    turns: list[Turn]
    decisions: list[Decision]
    next: int | None = Field(description="The `after` of the next page, or null on the last.")


class Explanation(BaseModel):
    """As `confidence explain --json` prints it."""

    model_config = ConfigDict(extra="allow")
    behaviour: str
    companion: str | None
    basis: Basis
    reason: str
    guidance: str
    said: list[str] = []
    steps_in: bool = False
    advice: str = ""
    action: Action = "continue"
    heard: dict[str, str] = Field({}, description="Each cue, with the words that gave it.")
    rules_revision: str
    readiness: Readiness


class PastDecision(BaseModel):
    decision: Decision
    reproduced: bool = Field(description="Whether working it out again gave the same signals and behaviour.")
    explanation: Explanation


class StoredRules(BaseModel):
    revision: str
    rules: str = Field(description="The text of a rule file that extends nothing.")


class Checked(BaseModel):
    """As `confidence check --json` prints it. The rules can be used if there are no `errors`."""

    model_config = ConfigDict(extra="allow")
    errors: int
    warnings: int
    rules_revision: str | None
    problems: list[Problem]


class Health(BaseModel):
    """Only `status` is shown to a caller who lacks the token."""

    status: str
    version: str = ""
    rules_revision: str = ""
    rule_sets: dict[str, str] = Field({}, description="The revision of each named rule set.")
    rules_problems: list[Problem] = Field([], description="Why the rule files as saved are not in force.")


class Fault(BaseModel):
    code: str = Field(description="A fixed word, for programs.")
    message: str
    field: str = Field(
        description="Where the fault is, such as `findings[0].kind`. Empty if in no one place."
    )
    expected: int | None = Field(None, description="In a conflict: the turn or offset that comes next.")


class Error(BaseModel):
    error: Fault


class Case(BaseModel):
    """As `start_case` and `update_case` return it."""

    model_config = ConfigDict(extra="allow")
    success: bool
    graphSummary: str
    nextQuestion: str | None
