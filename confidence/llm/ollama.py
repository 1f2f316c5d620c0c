"""Ollama's native API, which unlike its /v1 can be told never to cut a prompt."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from typing import Any

from .provider import ModelError, Request
from .transport import Endpoint

CONTEXT = 8192  # Ollama's own 4,096 tokens hold about a dozen turns


@dataclass(frozen=True, slots=True)
class Ollama:
    model: str
    endpoint: Endpoint
    timeout: float
    context: int = CONTEXT
    options: dict[str, Any] = field(default_factory=dict)

    def complete(self, request: Request) -> str:
        # `think` is left out: true is an error on most models, and false can turn `format` off on the rest.
        body = {
            "model": self.model,
            "messages": request.messages,
            "format": request.schema,
            "stream": False,
            # Without these two, a prompt that is too long is cut, and answered as if it were whole.
            "truncate": False,
            "shift": False,
            "options": {
                "temperature": 0,
                "num_ctx": self.context,
                "num_predict": request.max_tokens,
                **self.options,
            },
        }
        try:
            reply = self.endpoint.post(body, time.monotonic() + request.allowed(self.timeout))
        except ModelError as error:
            if error.code == "rejected" and "model" in error.message and "not found" in error.message:
                raise ModelError("rejected", f"{error}. Fetch it with: ollama pull {self.model}") from None
            raise
        message = reply.get("message")
        text = message.get("content") if isinstance(message, dict) else None
        if not isinstance(text, str):
            raise ModelError("server_error", f"{self.endpoint.url} did not answer as Ollama does")
        if reply.get("done") is True and reply.get("done_reason") == "stop":
            return text
        # Both of these come with status 200 and half a reply.
        used = [reply.get("prompt_eval_count"), reply.get("eval_count")]
        if sum([count for count in used if isinstance(count, int)]) >= self.context - 1:
            raise ModelError("context_overflow", f"the reply overran the {self.context:,} tokens", text)
        why = "reached its token limit" if reply.get("done_reason") == "length" else "was broken off"
        raise ModelError("incomplete", f"the reply {why}", text)
