"""Ollama's native API, which unlike its /v1 can be told never to cut a prompt."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from typing import Any

from .provider import Code, ModelError, Request
from .thinking import RAISE_IT, Budget, ThoughtTooLong, shows_thought
from .transport import Endpoint

CONTEXT = 8192  # Ollama's own 4,096 tokens hold about a dozen turns
_TOP_LEVEL = ("think", "keep_alive")  # among its `options`, Ollama ignores these


@dataclass(frozen=True, slots=True)
class Ollama:
    model: str
    endpoint: Endpoint
    timeout: float
    context: int = CONTEXT
    options: dict[str, Any] = field(default_factory=dict)
    budget: Budget = field(default_factory=Budget)

    def complete(self, request: Request) -> str:
        deadline = time.monotonic() + request.allowed(self.timeout)
        return self.budget.spend(lambda: self._body(request), lambda: self._send(request, deadline))

    def _body(self, request: Request) -> dict[str, Any]:
        return {
            "model": self.model,
            "messages": request.messages,
            "format": request.schema,
            "stream": False,
            # Without these two, a prompt that is too long is cut, and answered as if it were whole.
            "truncate": False,
            "shift": False,
            # Only at need, as it can turn `format` off. Some models think regardless, and have the tokens to.
            **({"think": False} if self.budget.thinks else {}),
            **{key: value for key, value in self.options.items() if key in _TOP_LEVEL},
            "options": {
                "temperature": 0,
                "num_ctx": self.context,
                "num_predict": self.budget.tokens(request),
                **{key: value for key, value in self.options.items() if key not in _TOP_LEVEL},
            },
        }

    def _send(self, request: Request, deadline: float) -> str:
        try:
            reply = self.endpoint.post(self._body(request), deadline)
        except ModelError as error:
            if error.code == "rejected" and "model" in error.message and "not found" in error.message:
                raise ModelError("rejected", f"{error}. Fetch it with: ollama pull {self.model}") from None
            raise
        message = reply.get("message")
        text = message.get("content") if isinstance(message, dict) else None
        if not (isinstance(message, dict) and isinstance(text, str)):
            raise ModelError("server_error", f"{self.endpoint.url} did not answer as Ollama does")
        if reply.get("done") is True and reply.get("done_reason") == "stop":
            return text
        # All of these come with status 200 and half a reply.
        used = [reply.get("prompt_eval_count"), reply.get("eval_count")]
        code: Code = "incomplete"
        if sum([count for count in used if isinstance(count, int)]) >= self.context - 1:
            code, why = "context_overflow", f"overran the {self.context:,} tokens"
        elif reply.get("done_reason") == "length":
            why = f"reached its token limit ({RAISE_IT})"
        else:
            raise ModelError(code, "the reply was broken off", text)
        raise (ThoughtTooLong if shows_thought(message, text) else ModelError)(code, f"the reply {why}", text)
