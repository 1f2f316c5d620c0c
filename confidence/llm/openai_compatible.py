"""Servers that speak OpenAI's chat completions: OpenAI, llama-server, vLLM, Ollama's /v1 and the like."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from typing import Any

from .provider import ModelError, Request
from .transport import Endpoint

# No tokeniser packs our prompts as tightly as this, so a server that counts fewer tokens has cut them.
_MOST_CHARACTERS_A_TOKEN = 8
_SMALLEST_CONTEXT = 256  # a count below this is a placeholder, not the size of a context


@dataclass(slots=True)
class OpenAICompatible:
    model: str
    endpoint: Endpoint
    timeout: float
    context: int | None = None  # this API cannot set it; if it is given, requests are held to it
    options: dict[str, Any] = field(default_factory=dict)
    _refused: frozenset[str] = frozenset()  # parameters that this server has turned down

    def complete(self, request: Request) -> str:
        deadline = time.monotonic() + request.allowed(self.timeout)
        size = len(request.system) + len(request.user)
        if self.context and size > self.context * _MOST_CHARACTERS_A_TOKEN:
            raise ModelError("context_overflow", f"{size:,} characters are over {self.context:,} tokens")
        refused = self._refused
        while True:
            try:
                reply = self.endpoint.post(self._body(request, refused), deadline)
                break
            except ModelError as error:
                named = _named_in(error.message) - refused if error.code == "rejected" else None
                if not named:
                    raise
                refused |= named
        self._refused = refused
        self._check_whole(reply, size)
        return self._text(reply)

    def _body(self, request: Request, refused: frozenset[str]) -> dict[str, Any]:
        strict = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": request.schema},
        }
        return {
            "model": self.model,
            "messages": request.messages,
            "stream": False,
            "response_format": {"type": "json_object"} if "response_format" in refused else strict,
            # Ollama ignores the newer name, and some of OpenAI's models refuse the older.
            "max_completion_tokens" if "max_tokens" in refused else "max_tokens": request.max_tokens,
            **({} if "temperature" in refused else {"temperature": 0}),
            **self.options,
        }

    def _check_whole(self, reply: dict[str, Any], size: int) -> None:
        """Some servers cut a long prompt and answer 200. Only the count of tokens gives them away."""
        usage = reply.get("usage")
        read = usage.get("prompt_tokens") if isinstance(usage, dict) else None
        if not isinstance(read, int) or read < _SMALLEST_CONTEXT:
            return
        # Ollama cuts to exactly its context, which is a round number.
        brim_full = reply.get("system_fingerprint") == "fp_ollama" and (read + 1) % 1024 <= 1
        if brim_full or size > read * _MOST_CHARACTERS_A_TOKEN or read >= (self.context or read + 2) - 1:
            raise ModelError("context_overflow", f"{self.endpoint.url} read only {read:,} tokens of it")

    def _text(self, reply: dict[str, Any]) -> str:
        try:
            choice = reply["choices"][0]
            text, refusal = choice["message"].get("content"), choice["message"].get("refusal")
            ending = choice.get("finish_reason")
            if isinstance(text, list):
                text = "".join([part.get("text", "") for part in text])
        except (LookupError, TypeError, AttributeError):
            raise ModelError("server_error", f"{self.endpoint.url} sent no chat completion") from None
        text = text if isinstance(text, str) else ""
        if refusal:
            raise ModelError("refused", f"the model refused: {self.endpoint.hidden(str(refusal))}", text)
        if ending == "content_filter":
            raise ModelError("refused", "the server's content filter stopped the reply", text)
        if ending == "length":
            raise ModelError("incomplete", "the reply reached its token limit", text)
        return text


def _named_in(complaint: str) -> frozenset[str]:
    complaint = complaint.replace("json_schema", "response_format")
    return frozenset([name for name in ("max_tokens", "temperature", "response_format") if name in complaint])
