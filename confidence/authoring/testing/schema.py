"""A file of cases as pydantic models, from which the schema that editors use is generated."""

from __future__ import annotations

from typing import Any, Literal, get_args

from pydantic import ConfigDict, Field, create_model

from ...domain.decision import Action, Basis
from ...domain.vocabulary import ASSESSED, UNDETERMINED
from ...rulebase.schema import Closed, Names, Word, one_or_more
from .loader import SIGNALS

_claims: dict[str, Any] = {
    "behaviour": (Names, Field(None, description="The behaviour selected. A list is any of them.")),
    "companion": (Names | None, None),
    "basis": (one_or_more(get_args(Basis)), None),
    "steps_in": (bool, None),
    "action": (one_or_more(get_args(Action)), None),
    "said": (Names, Field(None, description="Each of these cues is heard; or `none`.")),
    **{fact: (one_or_more((*values, UNDETERMINED)), None) for fact, values in ASSESSED.items()},
    **{signal: (Names, Field(None, description="Each of these has this signal.")) for signal in SIGNALS},
    "matched": (Names, Field(None, description="Each of these rules matches.")),
}
_Claims: Any = create_model("Claims", __base__=Closed, **_claims)
_Expectation: Any = create_model(
    "Expectation",
    __base__=_Claims,
    turn=(int, Field(None, ge=1, description="Of a conversation. Left out, the last.")),
    not_=(_Claims | Names, Field(None, alias="not", description="None of these may hold.")),
)
_facts: dict[str, Any] = {
    fact: (one_or_more((*values, UNDETERMINED)) | Names, None) for fact, values in ASSESSED.items()
}
_State: Any = create_model("State", __config__=ConfigDict(extra="allow"), **_facts)


class Case(Closed):
    name: Word | None = None
    state: _State | None = Field(None, description="Facts, as `confidence explain` takes them.")
    conversation: str | list[Any] | dict[str, Any] | None = Field(
        None, description="A file, a list of messages or turns, or a whole conversation."
    )
    id: Word | None = Field(None, description="Which conversation, if the file holds several.")
    facilitator: Names | None = Field(None, description="Who facilitates, in a transcript or a table.")
    facts: dict[str, Any] | None = Field(None, description="Your own, to open the conversation with.")
    strategy: str | dict[str, Any] = "priority"
    reader: str | dict[str, Any] | None = Field(None, description="Left out, the file's.")
    expect: _Expectation | list[_Expectation] | str


class CaseFile(Closed):
    """What is expected of a rule file."""

    format: Literal[1] = 1
    rules: str | None = Field(None, description="A bundled pack, or a path. Left out, the file of this name.")
    reader: str | dict[str, Any] = Field("text", description="What reads the conversations of its cases.")
    cases: list[Case]
