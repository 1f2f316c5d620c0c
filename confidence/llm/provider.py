"""What a provider is asked, what it answers, and how it fails."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from ..errors import ConfidenceError

Code = Literal[
    "no_model",  # none is configured
    "unreachable",
    "busy",
    "timeout",
    "rejected",  # the server will not take the request: a missing model, a wrong key
    "server_error",
    "context_overflow",
    "incomplete",  # the reply stopped part of the way through
    "refused",  # by the model, or by a content filter
    "invalid_reply",
]
_PASSING = frozenset({"unreachable", "busy", "timeout", "server_error", "incomplete", "invalid_reply"})
OUTAGES = ("unreachable", "rejected")  # every call fails alike, until someone sees to the server
LASTING = ("context_overflow", "incomplete", "refused", "invalid_reply")  # they come of what was asked
_SHOWN = "The reply follows this JSON Schema, with every key and no others. Do not repeat the schema."
_STATUS = {"no_model": 503, "unreachable": 503, "busy": 503, "timeout": 504, "context_overflow": 413}


class ModelError(ConfidenceError):
    """A model gave no usable reply. `raw` is whatever it did say."""

    def __init__(self, code: Code, message: str, raw: str | None = None):
        super().__init__(code, message, raw)
        self.code = code
        self.message = message
        self.raw = raw

    @property
    def retryable(self) -> bool:
        """Whether the same call might succeed later, with nothing changed."""
        return self.code in _PASSING

    @property
    def status(self) -> int:
        """The HTTP status with which a service would pass this on."""
        return _STATUS.get(self.code, 502)

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True, slots=True)
class Request:
    """One instruction and one message, never a history: servers drop old messages without saying so."""

    system: str  # holds no user's text
    user: str
    schema: Mapping[str, Any]  # the JSON Schema of the reply
    max_tokens: int
    seconds: float | None = None  # what is left of the caller's deadline

    @property
    def messages(self) -> list[dict[str, str]]:
        """They show the schema, since some servers ignore one that is sent beside them."""
        system = f"{self.system}\n{_SHOWN}\n{json.dumps(_brief(self.schema), separators=(',', ':'))}"
        return [{"role": "system", "content": system}, {"role": "user", "content": self.user}]

    @property
    def characters(self) -> int:
        return sum([len(message["content"]) for message in self.messages])

    def allowed(self, timeout: float) -> float:
        return timeout if self.seconds is None else min(timeout, self.seconds)

    @property
    def sha256(self) -> str:
        text = json.dumps([self.system, self.user, self.schema, self.max_tokens])
        return hashlib.sha256(text.encode()).hexdigest()


def _brief(schema: Any) -> Any:
    """Without what is true of every object, which `_SHOWN` says once."""
    if isinstance(schema, list):
        return [_brief(each) for each in schema]
    if not isinstance(schema, Mapping):
        return schema
    implied = (
        ("required", "additionalProperties") if "properties" in schema else ("type",) * ("enum" in schema)
    )
    return {key: _brief(value) for key, value in schema.items() if key not in implied}


class Provider(Protocol):
    """Any object with these. A `timeout` attribute, in seconds, bounds a call and its repairs together."""

    @property
    def model(self) -> str: ...

    def complete(self, request: Request) -> str:
        """The whole reply to the whole request. If either was cut, or anything fails, raise ModelError."""
