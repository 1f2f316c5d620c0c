"""Models that think before they reply. Their thoughts count against the reply's tokens."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from .provider import ModelError, Request

THINKING_TOKENS = 8192
RAISE_IT = "--max-tokens, or CONFIDENCE_MAX_TOKENS, raises the limit"
_THOUGHTS = ("thinking", "reasoning", "reasoning_content")  # Ollama's, its /v1's, and vLLM's and DeepSeek's
_TURNED_DOWN = ("rejected", "refused", "context_overflow")


class ThoughtTooLong(ModelError):
    """The tokens ran out, and thoughts had a share of them."""


def shows_thought(message: Mapping[str, Any], text: str) -> bool:
    """Of a reply that was cut off. Some servers hide the thoughts, and then there are no words at all."""
    return any(map(message.get, _THOUGHTS)) or not text.strip() or "<think" in text or "</think" in text


@dataclass(slots=True)
class Budget:
    """How many tokens a reply may have. A model is known to think once it has run out by doing so."""

    fixed: int | None = None  # the user's own
    thinks: bool = False

    def tokens(self, request: Request) -> int:
        return self.fixed or request.max_tokens + THINKING_TOKENS * self.thinks

    def spend(self, body: Callable[[], object], send: Callable[[], str]) -> str:
        """Send, and once more if learning that the model thinks makes for another `body`."""
        sent = body()
        try:
            return send()
        except ThoughtTooLong as error:
            self.thinks, too_long = True, error
            if body() == sent:
                raise
        try:
            return send()
        except ModelError as error:
            if isinstance(error, ThoughtTooLong) or error.code not in _TURNED_DOWN:
                raise
            self.thinks = False  # the server has no room for so many, and would turn down every later request
            raise too_long from None
