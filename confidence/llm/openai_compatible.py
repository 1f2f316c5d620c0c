"""Servers that speak OpenAI's chat completions: OpenAI, llama-server, vLLM, Ollama's /v1 and the like."""

from __future__ import annotations

import time
from dataclasses import dataclass, field, replace
from typing import Any

from .provider import ModelError, Request
from .thinking import RAISE_IT, Budget, ThoughtTooLong, shows_thought
from .transport import BadRequest, Endpoint

# No tokeniser packs our prompts as tightly as this, so a server that counts fewer tokens has cut them.
_MOST_CHARACTERS_A_TOKEN = 8
_SUSPECT_CHARACTERS_A_TOKEN = 6  # as when under half of a prompt was read
_SMALLEST_CONTEXT = 256  # a count below this is a placeholder, not the size of a context
# Ollama cuts a prompt to its context or, from 0.30.11, to a few tokens over half of it. Contexts are round.
_ROUND, _FEW_TOKENS = 1024, 8
_PADDING = " 1 2 3 4"
_LIMITS = ("max_tokens", "max_completion_tokens")


@dataclass(slots=True)
class OpenAICompatible:
    model: str
    endpoint: Endpoint
    timeout: float
    context: int | None = None  # this API cannot set it; if it is given, requests are held to it
    options: dict[str, Any] = field(default_factory=dict)
    budget: Budget = field(default_factory=Budget)
    _refused: frozenset[str] = frozenset()  # parameters that this server has turned down
    _has_answered: bool = False

    def complete(self, request: Request) -> str:
        deadline = time.monotonic() + request.allowed(self.timeout)
        if self.context and (size := request.characters) > self.context * _MOST_CHARACTERS_A_TOKEN:
            raise ModelError("context_overflow", f"{size:,} characters are over {self.context:,} tokens")
        return self.budget.spend(
            lambda: self._body(request, frozenset()), lambda: self._send(request, deadline)
        )

    def _send(self, request: Request, deadline: float) -> str:
        refused = self._refused
        while True:
            try:
                reply = self.endpoint.post(self._body(request, refused), deadline)
                break
            except ModelError as error:
                if error.code == "incomplete":  # as OpenAI answers when reasoning took every token
                    self._refused = refused
                    raise ThoughtTooLong("incomplete", f"{error} ({RAISE_IT})") from None
                named = _named_in(error.message) - refused if error.code == "rejected" else None
                if named:
                    refused |= named
                elif isinstance(error, BadRequest) and self._has_answered:  # so the settings are not at fault
                    raise ModelError("refused", error.message) from None
                else:
                    raise
        self._refused, self._has_answered = refused, True
        if (read := _tokens_read(reply)) >= _SMALLEST_CONTEXT and self._was_cut(request, reply, deadline):
            raise ModelError("context_overflow", f"{self.endpoint.url} read only {read:,} tokens of it")
        return self._text(reply)

    def _body(self, request: Request, refused: frozenset[str]) -> dict[str, Any]:
        strict = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": request.schema},
        }
        # Ollama ignores the newer name, and some of OpenAI's models refuse the older.
        limit = {_LIMITS["max_tokens" in refused]: self.budget.tokens(request)}
        return {
            "model": self.model,
            "messages": request.messages,
            "stream": False,
            "response_format": {"type": "json_object"} if "response_format" in refused else strict,
            **(limit if self.options.keys().isdisjoint(_LIMITS) else {}),
            **({} if "temperature" in refused else {"temperature": 0}),
            **self.options,
        }

    def _was_cut(self, request: Request, reply: dict[str, Any], deadline: float) -> bool:
        """Some servers cut a long prompt and answer 200. Only the count of tokens gives them away."""
        read, size = _tokens_read(reply), request.characters
        if size > read * _MOST_CHARACTERS_A_TOKEN or (self.context and read >= self.context - 1):
            return True
        if reply.get("system_fingerprint") != "fp_ollama":
            return False
        round_number = read >= _ROUND and (read + 1) % _ROUND <= _FEW_TOKENS
        half = self.context and abs(read - self.context // 2) <= _FEW_TOKENS
        if not (round_number or half or size > read * _SUSPECT_CHARACTERS_A_TOKEN):
            return False
        # A whole prompt may have such a count by chance. Only if it was cut does a longer one count the same.
        longer = self._body(replace(request, user=request.user + _PADDING), self._refused) | {"max_tokens": 1}
        return _tokens_read(self.endpoint.post(longer, deadline)) == read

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
            spent = _usage(reply).get("completion_tokens_details")
            thought = isinstance(spent, dict) and spent.get("reasoning_tokens")
            kind = ThoughtTooLong if thought or shows_thought(choice["message"], text) else ModelError
            raise kind("incomplete", f"the reply reached its token limit ({RAISE_IT})", text)
        return text


def _usage(reply: dict[str, Any]) -> dict[str, Any]:
    return usage if isinstance(usage := reply.get("usage"), dict) else {}


def _tokens_read(reply: dict[str, Any]) -> int:
    return read if isinstance(read := _usage(reply).get("prompt_tokens"), int) else 0


def _named_in(complaint: str) -> frozenset[str]:
    complaint = complaint.replace("json_schema", "response_format")
    return frozenset([name for name in ("max_tokens", "temperature", "response_format") if name in complaint])
