"""Puts a request's decisions into its caller's trace."""

from __future__ import annotations

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from ...runtime import tracing


class JoinTrace:
    """Middleware. It stands aside where the host's own instrumentation has begun a span for the request."""

    def __init__(self, app: ASGIApp):
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not tracing.is_set_up():
            return await self._app(scope, receive, send)
        from opentelemetry import context, propagate, trace

        if trace.get_current_span().get_span_context().is_valid:
            return await self._app(scope, receive, send)
        token = context.attach(propagate.extract(Headers(scope=scope)))
        try:
            return await self._app(scope, receive, send)
        finally:
            context.detach(token)
