"""Generates `schemas/` from the models. Run `python -m confidence.schemas` after changing one."""

from __future__ import annotations

import json
from importlib import import_module
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from .domain.narrative import FactValue, Turn
from .support import bundled


class ChatMessage(BaseModel):
    """A message in the OpenAI or Anthropic shape. Other keys are ignored."""

    model_config = ConfigDict(extra="allow")
    role: str
    content: Any = None
    name: str | None = None
    behaviour: str | None = Field(None, description="On an assistant's message: the behaviour delivered.")
    at: Any = Field(None, description="When it was sent: ISO 8601, or seconds or milliseconds since 1970.")
    tokens: Any = Field(None, description="The tokens that it used. A provider's `usage` will also do.")
    confidence: Turn | float | None = Field(None, description="Turn keys, laid over what the reader finds.")


class ConversationFile(BaseModel):
    """One conversation, as `turns` or as `messages`. Other keys are ignored."""

    model_config = ConfigDict(
        extra="allow", json_schema_extra={"anyOf": [{"required": ["turns"]}, {"required": ["messages"]}]}
    )
    id: str | int | None = None
    goal: str | None = None
    facts: dict[str, FactValue] | None = None
    turns: list[Turn] | None = None
    messages: list[ChatMessage] | None = None


MODELS = {
    "conversation": "schemas:ConversationFile",
    "turn": "domain.narrative:Turn",
    "decision": "domain.decision:Decision",
    "rules": "rulebase.schema:RuleFile",
    "experiment": "experiments.schema:ExperimentFile",
    "cases": "authoring.testing.schema:CaseFile",
    "situation-graph": "graph.model:SituationGraph",
    "start-case": "investigation.requests:StartCaseRequest",
    "update-case": "investigation.requests:UpdateCaseRequest",
}


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def generate() -> dict[str, str]:
    """Each schema's text, by file name."""
    texts = {}
    for name, where in MODELS.items():
        module, model = where.split(":")
        adapter = TypeAdapter(getattr(import_module(f"confidence.{module}"), model))
        schema = {"$schema": _Untitled.schema_dialect, **adapter.json_schema(schema_generator=_Untitled)}
        texts[f"{name}.schema.json"] = json.dumps(schema, indent=1, sort_keys=True) + "\n"
    return texts


if __name__ == "__main__":
    for file, text in generate().items():
        (bundled.folder("schemas") / file).write_text(text, encoding="utf-8")
