"""The shape of a model's reply. Not every server holds a model to its schema, so it is checked here too."""

from __future__ import annotations

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from ...domain.narrative import CouldChange, Importance
from ...errors import InputError
from ...graph.model import ConfidenceLevel, SituationRelationship, Wire, mended
from ...llm.asking import Unusable
from ...support.wording import normalise_name

_Reply = TypeVar("_Reply", bound="Additions")
_Item = TypeVar("_Item")
_Folded = BeforeValidator(lambda word: normalise_name(word) if isinstance(word, str) else word)
Word = Annotated[_Item, _Folded]
Few = Annotated[list[_Item], Field(max_length=50)]
Words = Annotated[str, Field(max_length=2000)]


class _Part(Wire):
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        return (
            {key: each for key, each in data.items() if each is not None} if isinstance(data, dict) else data
        )


class NewFinding(_Part):
    id: Words = ""
    text: Words
    kind: Word[
        Literal[
            "observation", "reported_claim", "metric", "state", "transition", "relationship", "assumption"
        ]
    ] = "reported_claim"
    source: Words = ""
    area: Words = ""
    confidence: Word[ConfidenceLevel] = "medium"


class NewHypothesis(_Part):
    id: Words = ""
    text: Words
    mechanism: Words = ""
    falsified_by: Words = ""
    confidence: Word[ConfidenceLevel] = "medium"


class NewUnknown(_Part):
    id: Words = ""
    question: Words
    area: Words = ""
    importance: Word[Importance] = "material"
    could_change: Word[CouldChange] | None = None
    needs_observation: bool = False


class Link(_Part):
    start: Words = Field(alias="from")
    relationship: Word[SituationRelationship]
    to: Words


class Answered(_Part):
    unknown: Words
    answer: Words


class Verdict(_Part):
    node: Words
    status: Word[Literal["supported", "weakened", "contradicted", "provisional"]]
    reason: Words = ""


class Reranked(_Part):
    unknown: Words
    importance: Word[Importance] | None = None
    needs_observation: bool | None = None


class Additions(_Part):
    findings: Few[NewFinding] = Field(default_factory=list)
    hypotheses: Few[NewHypothesis] = Field(default_factory=list)
    unknowns: Few[NewUnknown] = Field(default_factory=list)
    links: Few[Link] = Field(default_factory=list)


class AnalysisReply(Additions):
    input_type: Word[Words] = "other"
    summary: Words = ""
    decision: Words = ""


class UpdateReply(Additions):
    new_answer: str = ""
    answered: Few[Answered] = Field(default_factory=list)
    changes: Few[Verdict] = Field(default_factory=list)
    reranked: Few[Reranked] = Field(default_factory=list)
    reconciled: Few[Words] = Field(default_factory=list)
    next_check: Words = ""


def checked(shape: type[_Reply], data: dict[str, Any]) -> _Reply:
    # Otherwise any stray object would pass for "nothing new", and the answer would go unread.
    if not data.keys() & set(map(to_camel, shape.model_fields)):
        raise Unusable(["the reply has none of the keys asked for, such as findings and unknowns"])
    try:
        return shape.model_validate(mended(data))
    except ValidationError as error:
        faults = error.errors(include_url=False)
        raise Unusable([str(InputError(fault["msg"], fault["loc"])) for fault in faults]) from None
