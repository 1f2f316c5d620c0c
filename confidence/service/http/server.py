"""Listens on an address, and serves an app there until it is told to stop."""

from __future__ import annotations

import errno
import gc
import logging
import signal
import socket
import threading
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp

from ...errors import ConfidenceError

_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_GRACE = 20  # seconds for requests that are under way; orchestrators commonly kill after 30
_KEEP_ALIVE = 75  # longer than balancers and clients keep an idle connection, so that they close it first


def listen(host: str, port: int) -> socket.socket:
    """Port 0 is any that is free."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        plain = socket.create_server(address, family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise ConfidenceError(f"port {port} is in use. Choose another with --port") from None
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0].lower()
        raise ConfidenceError(f"cannot listen on {host}, port {port}: {cause}") from None
    # Only if the protocol is named does asyncio turn off Nagle's delay, which is 40 ms a request.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, plain.detach())


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run(app: ASGIApp, host: str, port: int, ready: Callable[[str], object] = lambda url: None) -> None:
    with listen(host, port) as listener:
        serve(app, listener, ready)


def serve(app: ASGIApp, listener: socket.socket, ready: Callable[[str], object]) -> None:
    """`ready` is given the URL once requests are answered. SIGINT and SIGTERM let those under way finish."""

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            # What is loaded by now lives to the end. Searching it, and cached histories, for garbage at
            # Python's usual rate takes a tenth of the time of a request.
            gc.freeze()
            gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
            ready(url_of(listener))

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,  # it would show ids and queries, which are users' text
        server_header=False,
        proxy_headers=False,
        ws="none",
        timeout_keep_alive=_KEEP_ALIVE,
        timeout_graceful_shutdown=_GRACE,
    )
    if threading.current_thread() is threading.main_thread():
        # Having stopped, uvicorn raises the signal again, which would end us before the store is closed.
        signal.signal(signal.SIGTERM, lambda number, frame: None)
    Server(config).run([listener])
