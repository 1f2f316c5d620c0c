"""What `start_case` and `update_case` take."""

from __future__ import annotations

from typing import Annotated

from pydantic import AfterValidator, Field

from ..domain.narrative import FactValue, Id
from ..graph.model import Label, SituationGraph, Wire
from ..readers.model.prompts import PROMPT_VERSIONS
from ..support.wording import clipped, suggest

SCENARIO = 10_000  # characters
ANSWER = 5_000


def _known(version: str) -> str:
    if version not in PROMPT_VERSIONS:
        raise ValueError(f"'{clipped(version)}' is not a known version. {suggest('', PROMPT_VERSIONS)}")
    return version


Version = Annotated[str, AfterValidator(_known), Field(json_schema_extra={"enum": [*PROMPT_VERSIONS]})]


class StartCaseRequest(Wire):
    scenario: str = Field(min_length=1, max_length=SCENARIO, pattern=r"\S")
    prompt_version: Version | None = Field(default=None, description="The case keeps it for good.")
    goal: Label | None = Field(
        default=None, description="The decision to be made. Left out, the model infers it."
    )
    id: Id | None = None
    facts: dict[Id, FactValue] | None = Field(
        default=None, description="The host's own facts, for the rules."
    )


class UpdateCaseRequest(Wire):
    """Needs `state`, or else `situationGraph` and `previousQuestion`."""

    answer: str = Field(min_length=1, max_length=ANSWER, pattern=r"\S")
    state: str | None = Field(default=None, description="From the last result. It is opaque.")
    situation_graph: SituationGraph | None = Field(default=None, description="Replaces the one in `state`.")
    previous_question: Label | None = Field(default=None, description="Left out, the last `nextQuestion`.")
    prompt_version: Version | None = None
    goal: Label | None = None
    facts: dict[Id, FactValue] | None = None
