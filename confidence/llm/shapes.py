"""Reply schemas, in the plain subset that every server takes.

OpenAI's strict mode needs an object root, every field required and no others allowed. Ollama ignores
numeric bounds, cuts text in mid-word at a small `maxLength`, and crashes on a large one or on `\\d` in a
pattern. So there is no way to write those here, and replies are checked in Python.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

Schema = dict[str, Any]

TEXT: Schema = {"type": "string"}
TRUTH: Schema = {"type": "boolean"}


def record(**fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def one_of(words: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(words)}


def several(item: Schema, most: int) -> Schema:
    """Bounded, because a small model will otherwise repeat itself until its tokens run out."""
    return {"type": "array", "items": item, "maxItems": most}


def optional(schema: Schema) -> Schema:
    return {"anyOf": [{"type": "null"}, schema]}
