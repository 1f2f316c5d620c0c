"""What every request passes before any route sees it.

A web page can send requests to this machine's own ports. It gives itself away by its `Origin`, or, if it has
pointed its own name at this machine, by its `Host`.
"""

from __future__ import annotations

import asyncio
import re
import traceback
from contextlib import suppress
from dataclasses import dataclass
from hmac import compare_digest
from ipaddress import ip_address

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...errors import InputError
from ...support.wording import clipped
from .errors import Refusal, log

BODY_BYTES = 10 * 1024 * 1024
TRUSTED = "confidence.trusted"  # in the scope: the caller has the token, or none is asked for
_OPEN_TO_PROBES = "/healthz"
_LINGERING = 5.0  # seconds
_AUTHORITY = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9_.-]+))(?::\d{0,5})?", re.ASCII)
_ALWAYS = [(b"x-content-type-options", b"nosniff"), (b"cache-control", b"no-store")]


def is_loopback(name: str) -> bool:
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


def name_in(authority: str) -> str | None:
    """The name or address in `name:port`."""
    match = _AUTHORITY.fullmatch(authority.lower())
    return (match["v6"] or match["name"].removesuffix(".")) if match else None


@dataclass(frozen=True, slots=True)
class Guards:
    """`hosts` are the names that callers may use besides loopback's. `*` is any name."""

    token: str | None = None
    hosts: frozenset[str] = frozenset()
    any_address: bool = False  # only a name can be pointed here by a stranger, so an address is safe
    body_bytes: int = BODY_BYTES
    patience: float = 30.0  # seconds to wait for the next piece of a body

    def __post_init__(self) -> None:
        if self.token is not None and not re.fullmatch(r"[!-~]+", self.token):
            raise InputError(
                "must be letters, digits or punctuation, in ASCII and without spaces", ("token",)
            )

    def answers_to(self, name: str) -> bool:
        if name in ("127.0.0.1", "localhost") or name in self.hosts or "*" in self.hosts:
            return True
        try:
            return ip_address(name).is_loopback or self.any_address
        except ValueError:
            return False

    def admit(self, scope: Scope, headers: dict[str, str]) -> None:
        host = headers.get("host", "")
        if not self.answers_to(name_in(host) or ""):
            message = f"this service does not answer to '{clipped(host)}'. Its --allow-host adds a name"
            raise Refusal(403, "foreign_host", message, "Host")
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}".lower(), f"https://{host}".lower()):
            raise Refusal(403, "foreign_origin", "other sites' pages may not call this service", "Origin")
        scope[TRUSTED] = self._trusts(headers.get("authorization", ""))
        if not scope[TRUSTED] and scope["path"] != _OPEN_TO_PROBES:
            message = "send the service's token, as `Authorization: Bearer TOKEN`"
            raise Refusal(
                401, "unauthorised", message, "Authorization", headers={"WWW-Authenticate": "Bearer"}
            )
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length) > self.body_bytes:
            raise self.too_large()

    def too_large(self) -> Refusal:
        return Refusal(413, "too_large", f"the body is over the limit of {self.body_bytes / 2**20:g} MB")

    def _trusts(self, authorization: str) -> bool:
        if self.token is None:
            return True
        scheme, _, given = authorization.partition(" ")
        return scheme.lower() == "bearer" and compare_digest(given.strip().encode(), self.token.encode())


class Guarded:
    """Middleware, so that whatever is added to an app is behind it."""

    def __init__(self, app: ASGIApp, guards: Guards):
        self._app = app
        self._guards = guards

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close"})
        sent = reversed(scope["headers"])  # of a repeated one, the first counts
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in sent}
        exchange = _Exchange(self._guards, headers, receive, send)
        try:
            self._guards.admit(scope, headers)
            return await self._app(scope, exchange.receive, exchange.send)
        except Refusal as error:
            refusal = error
        except Exception as error:
            # Its message is left out, as it may quote what someone said.
            where = "".join(traceback.format_tb(error.__traceback__))
            log.error("A fault in confidence itself: %s, at\n%s", type(error).__name__, where)
            refusal = Refusal(500, "our_fault", "a fault in confidence itself. The service's log says where")
        if not exchange.replying:
            await refusal.response()(scope, receive, exchange.send)
        return None


class _Exchange:
    """Counts a body as it arrives, whatever its length was said to be."""

    def __init__(self, guards: Guards, headers: dict[str, str], receive: Receive, send: Send):
        self._guards, self._receive, self._send = guards, receive, send
        self._unread = "transfer-encoding" in headers or headers.get("content-length", "0") != "0"
        self._size = 0
        self.replying = False

    async def receive(self) -> Message:
        if not self._unread:
            return await self._receive()
        try:
            async with asyncio.timeout(self._guards.patience):
                message = await self._receive()
        except TimeoutError:
            self._unread = False
            cause = f"no more of the body came in {self._guards.patience:g} seconds"
            raise Refusal(408, "too_slow", cause, headers={"Connection": "close"}) from None
        self._unread = message.get("more_body", False)
        self._size += len(message.get("body", b""))
        if self._size > self._guards.body_bytes:
            raise self._guards.too_large()
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.replying = True
            message["headers"] = [*message.get("headers", ()), *_ALWAYS]
        elif self._unread and message["type"] == "http.response.body" and not message.get("more_body"):
            # Closing on a caller who is still sending would reset the connection, and lose this reply.
            await self._send({**message, "more_body": True})
            with suppress(TimeoutError):
                async with asyncio.timeout(_LINGERING):
                    while (await self._receive()).get("more_body"):
                        pass
            message = {"type": "http.response.body"}
        await self._send(message)
