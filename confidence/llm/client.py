"""The process's connections to model servers, and a deadline that holds whatever a server does.

httpx's timeout is for each read, so a server that drips bytes could hold a call for ever. A task can be
cancelled at any point, which also hangs up and so stops the model working. So requests run on one event loop,
in a thread that the first of them starts: the caller's own thread may already have a loop.
"""

from __future__ import annotations

import asyncio
import ipaddress
import os
import threading
import time
from collections.abc import Coroutine
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

if TYPE_CHECKING:
    import httpx

_Result = TypeVar("_Result")
_CONNECT_SECONDS = 10.0
_IDLE_SECONDS = 60.0  # long enough for a person to answer


class _Shared:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.starting = threading.Lock()
        self.loop: asyncio.AbstractEventLoop | None = None
        self.clients: dict[bool, httpx.AsyncClient] = {}  # by whether proxies apply; for the loop's use alone


_shared = _Shared()
if hasattr(os, "register_at_fork"):  # a child has the sockets, which are its parent's, but not the thread
    os.register_at_fork(after_in_child=_shared.reset)


def run_by(deadline: float, work: Coroutine[Any, Any, _Result]) -> _Result:
    """Raises TimeoutError at `deadline`, which is a time on the monotonic clock."""
    with _shared.starting:
        if (loop := _shared.loop) is None:
            loop = _shared.loop = asyncio.new_event_loop()
            threading.Thread(target=loop.run_forever, name="confidence-model", daemon=True).start()
    outcome = asyncio.run_coroutine_threadsafe(work, loop)
    try:
        return outcome.result(max(0.0, deadline - time.monotonic()))
    finally:
        outcome.cancel()


def client_for(url: str) -> httpx.AsyncClient:
    import httpx

    proxied = not _is_local(url)  # HTTP_PROXY would capture loopback too
    if proxied not in _shared.clients:
        _shared.clients[proxied] = httpx.AsyncClient(
            trust_env=proxied,
            verify=httpx.create_ssl_context(),  # which honours SSL_CERT_FILE for loopback as well
            timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),
            limits=httpx.Limits(max_connections=None, keepalive_expiry=_IDLE_SECONDS),
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=())),  # callers with other keys share it
        )
    return _shared.clients[proxied]


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
