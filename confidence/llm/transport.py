"""One JSON request over HTTP, with a total deadline and bounded retries. No secret gets into an error."""

from __future__ import annotations

import asyncio
import ipaddress
import json
import re
import ssl
import threading
import time
from collections.abc import Coroutine
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from ..support.wording import clipped
from .provider import ModelError

TRIES = 3
_FIRST_WAIT = 0.25
_CONNECT_SECONDS = 10.0
_LARGEST_REPLY = 1024 * 1024
_BUSY = (408, 409, 429, 503)
_OVERFLOW = re.compile(r"context[ _](length|size|window)|prompt is too long|too many tokens", re.IGNORECASE)
# Ollama answers 500 to a schema that it cannot compile, and OpenAI 429 to an empty account.
_PERMANENT = re.compile(r"invalid (json schema|format)|insufficient_quota|current quota", re.IGNORECASE)
# OpenAI quotes the two ends of a wrong key.
_KEY_LIKE = re.compile(r"\bsk-[\w*.-]+|\S*\*{4,}\S*")


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str  # checked, and with no credentials in it
    authorisation: str | None = field(default=None, repr=False)
    secrets: tuple[str, ...] = field(default=(), repr=False)

    def hidden(self, text: str) -> str:
        for secret in self.secrets:
            text = text.replace(secret, "[hidden]")
        return _KEY_LIKE.sub("[hidden]", text[:2000])

    def post(self, body: dict[str, Any], deadline: float) -> dict[str, Any]:
        """The JSON object that the server answers with. `deadline` is a time on the monotonic clock."""
        content, tries = json.dumps(body).encode(), 0
        while True:
            tries += 1
            pause = _FIRST_WAIT * 2 ** (tries - 1)
            try:
                status, asked_pause, reply = _within(deadline, self._exchange(content))
            except TimeoutError:
                raise ModelError("timeout", f"{self.url} did not answer in the time allowed") from None
            except ModelError as error:
                failure, passing = error, error.code == "unreachable"
            else:
                if status == 200:
                    return self._object(reply)
                failure, passing = self._refusal(status, reply)
                pause = _seconds(asked_pause, pause)
            if not passing or tries == TRIES or time.monotonic() + pause >= deadline:
                raise failure
            time.sleep(pause)

    async def _exchange(self, content: bytes) -> tuple[int, str, bytes]:
        import httpx

        headers = {"Content-Type": "application/json"}
        if self.authorisation:
            headers["Authorization"] = self.authorisation
        try:
            async with (
                httpx.AsyncClient(
                    trust_env=not _is_local(self.url),  # HTTP_PROXY would capture loopback too
                    timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),
                    verify=_certificates(),
                ) as client,
                client.stream("POST", self.url, content=content, headers=headers) as response,
            ):
                reply = bytearray()
                async for piece in response.aiter_bytes():
                    reply += piece
                    if len(reply) > _LARGEST_REPLY:
                        raise ModelError("server_error", f"{self.url} sent over the limit of 1 MB")
                return response.status_code, response.headers.get("Retry-After", ""), bytes(reply)
        # InvalidURL is not an HTTPError. The last two come of a proxy setting that httpx cannot use.
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ImportError, ValueError) as error:
            cause = clipped(self.hidden(str(error)), 200).rstrip(".") or type(error).__name__
        # Raised out here, so that httpx's exception, which holds the headers, is not chained to it.
        raise ModelError("unreachable", f"cannot reach {self.url} ({cause}). Is the model server running?")

    def _object(self, reply: bytes) -> dict[str, Any]:
        data = _parsed(reply)
        if not isinstance(data, dict):
            raise ModelError("server_error", f"{self.url} did not answer in JSON. Is it a model server?")
        if data.get("error"):
            raise self._refusal(200, reply)[0]
        return data

    def _refusal(self, status: int, reply: bytes) -> tuple[ModelError, bool]:
        """The error, and whether trying again is worth while."""
        whole = reply.decode("utf-8", "replace")
        said = _parsed(reply)
        for key in ("error", "message"):
            said = said.get(key, said) if isinstance(said, dict) else said
        quoted = clipped(self.hidden(said if isinstance(said, str) else whole), 300)
        message = f"{self.url} answered {status}" + (f": {quoted}" if quoted else "")
        if status == 413 or (status not in _BUSY and _OVERFLOW.search(whole)):
            return ModelError("context_overflow", message), False
        if _PERMANENT.search(whole):
            return ModelError("rejected", message), False
        if status in _BUSY:
            return ModelError("busy", message), True
        if status >= 500 or status == 200:
            return ModelError("server_error", message), True
        return ModelError("rejected", message), False


def _within(deadline: float, exchange: Coroutine[Any, Any, tuple[int, str, bytes]]) -> tuple[int, str, bytes]:
    """httpx's timeout is for each read, so a server that drips bytes could hold a call for ever.

    A task can be cancelled at any point, which also hangs up and so stops the model working. It runs on a
    thread of its own because the caller's may already have an event loop.
    """
    loop = asyncio.new_event_loop()
    task = loop.create_task(exchange)
    outcome: Future[tuple[int, str, bytes]] = Future()

    def run() -> None:
        try:
            outcome.set_result(loop.run_until_complete(task))
        except BaseException as error:
            outcome.set_exception(error)
        finally:
            loop.run_until_complete(loop.shutdown_asyncgens())
            loop.close()

    threading.Thread(target=run, name="confidence-model", daemon=True).start()
    try:
        if not wait([outcome], max(0.0, deadline - time.monotonic())).done:
            raise TimeoutError
        return outcome.result()
    finally:
        with suppress(RuntimeError):  # the loop has closed, so there is nothing to cancel
            loop.call_soon_threadsafe(task.cancel)


@cache
def _certificates() -> ssl.SSLContext:
    import httpx

    return httpx.create_ssl_context()  # it takes longer than a local request does


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def _parsed(reply: bytes) -> Any:
    try:
        return json.loads(reply)
    except (ValueError, RecursionError):
        return None


def _seconds(retry_after: str, otherwise: float) -> float:
    """Retry-After is a number of seconds, or a date."""
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return otherwise
