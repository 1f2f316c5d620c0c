"""One JSON request over HTTP, with a total deadline and bounded retries. No secret gets into an error."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import Any

from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception_type,
    stop_after_attempt,
    stop_before_delay,
    wait_exponential_jitter,
)

from ..support.wording import clipped
from .provider import Code, ModelError

TRIES = 3
_FIRST_WAIT = 0.25
_LARGEST_REPLY = 1024 * 1024
_BUSY = (408, 409, 429, 503)
# What a server's complaint means, where its status does not say. The first that matches counts.
_COMPLAINTS: tuple[tuple[Code, str], ...] = (
    (
        "context_overflow",
        r"context[ _](length|size|window)|prompt is too long|too many tokens|input token count",
    ),
    # Azure's and OpenAI's filters judge one prompt, so the next may pass.
    ("refused", r"content_filter|content_policy_violation|ResponsibleAIPolicyViolation|invalid_prompt"),
    ("incomplete", r"output limit was reached"),
    # Ollama answers 500 to a schema that it cannot compile.
    ("rejected", r"invalid (json schema|format)"),
)
# A 429 that waiting will not mend: OpenAI's empty account, and Gemini's daily quota. Both speak of "your
# current quota", but so does Gemini's limit for a minute.
_EXHAUSTED = re.compile(r"insufficient_quota|PerDay")
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"([\d.]+)s"')  # Gemini's, in the body
# OpenAI quotes the two ends of a wrong key.
_KEY_LIKE = re.compile(r"\bsk-[\w*.-]+|\S*\*{4,}\S*")


class BadRequest(ModelError):
    """The server found fault with what was sent, for a reason that is not known to us."""


class _Passing(Exception):
    """A failure after which it is worth trying again, perhaps after a `pause` that the server asked for."""

    def __init__(self, error: ModelError, pause: float | None = None):
        self.error, self.pause = error, pause


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str  # checked, and with no credentials in it
    credentials: Mapping[str, str] = field(default_factory=dict, repr=False)  # headers
    secrets: tuple[str, ...] = field(default=(), repr=False)

    def hidden(self, text: str) -> str:
        for secret in self.secrets:
            text = text.replace(secret, "[hidden]")
        return _KEY_LIKE.sub("[hidden]", text[:2000])

    def post(self, body: dict[str, Any], deadline: float) -> dict[str, Any]:
        """The JSON object that the server answers with. `deadline` is a time on the monotonic clock."""
        retrying = Retrying(
            retry=retry_if_exception_type(_Passing),
            wait=_pause,
            stop=stop_after_attempt(TRIES) | stop_before_delay(deadline - time.monotonic()),
            reraise=True,
        )
        try:
            return retrying(self._post_once, json.dumps(body).encode(), deadline)
        except _Passing as failure:
            raise failure.error from None

    def _post_once(self, content: bytes, deadline: float) -> dict[str, Any]:
        from .client import run_by  # asyncio is slow to load

        try:
            status, headers, reply = run_by(deadline, self._exchange(content))
        except TimeoutError:
            raise ModelError("timeout", f"{self.url} did not answer in the time allowed") from None
        data, text = _parsed(reply), reply.decode("utf-8", "replace")
        if status == 200 and not isinstance(data, dict):
            raise ModelError("server_error", f"{self.url} did not answer in JSON. Is it a model server?")
        if status == 200 and not data.get("error"):
            return dict(data)
        code = _meaning(status, text)
        kind = BadRequest if code == "rejected" and status in (400, 422) else ModelError
        error = kind(code, f"{self.url} answered {status}{self._quoted(data, text)}")
        if status != 200 and error.code in ("busy", "server_error"):
            raise _Passing(error, _asked_pause(headers, text))
        raise error

    async def _exchange(self, content: bytes) -> tuple[int, Mapping[str, str], bytes]:
        import httpx

        from .client import client_for

        headers = {"Content-Type": "application/json", **self.credentials}
        try:
            async with client_for(self.url).stream(
                "POST", self.url, content=content, headers=headers
            ) as response:
                reply = bytearray()
                async for piece in response.aiter_bytes():
                    reply += piece
                    if len(reply) > _LARGEST_REPLY:
                        raise ModelError("server_error", f"{self.url} sent over the limit of 1 MB")
                return response.status_code, response.headers, bytes(reply)
        # InvalidURL is not an HTTPError. The last two come of a proxy setting that httpx cannot use.
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ImportError, ValueError) as error:
            cause = clipped(self.hidden(str(error)), 200).rstrip(".") or type(error).__name__
        # Raised out here, so that httpx's exception, which holds the headers, is not chained to it.
        raise _Passing(
            ModelError("unreachable", f"cannot reach {self.url} ({cause}). Is the model server running?")
        )

    def _quoted(self, said: Any, whole: str) -> str:
        said = said[0] if isinstance(said, list) and said else said  # as Gemini wraps it
        for key in ("error", "message"):
            said = said.get(key, said) if isinstance(said, dict) else said
        quoted = clipped(self.hidden(said if isinstance(said, str) else whole), 300)
        return f": {quoted}" if quoted else ""


def _meaning(status: int, complaint: str) -> Code:
    if _EXHAUSTED.search(complaint):
        return "rejected"
    if status in _BUSY:
        return "busy"
    if status == 413:
        return "context_overflow"
    for code, pattern in _COMPLAINTS:
        if re.search(pattern, complaint, re.IGNORECASE):
            return code
    return "server_error" if status >= 500 or status == 200 else "rejected"


def _parsed(reply: bytes) -> Any:
    try:
        return json.loads(reply)
    except (ValueError, RecursionError):
        return None


def _pause(state: RetryCallState) -> float:
    failure = state.outcome and state.outcome.exception()
    if isinstance(failure, _Passing) and failure.pause is not None:
        return failure.pause
    return wait_exponential_jitter(_FIRST_WAIT, jitter=_FIRST_WAIT)(state)


def _asked_pause(headers: Mapping[str, str], complaint: str) -> float | None:
    """In seconds. Retry-After is a number of them, or a date."""
    with suppress(ValueError):
        return max(0.0, float(headers.get("retry-after-ms", "")) / 1000)
    delay = _RETRY_DELAY.search(complaint)
    retry_after = headers.get("retry-after") or (delay[1] if delay else "")
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return None
