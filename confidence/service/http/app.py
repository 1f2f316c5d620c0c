"""Puts the service together."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from fastapi import FastAPI

from ... import __version__
from .errors import add_handlers
from .guards import Guarded, Guards

if TYPE_CHECKING:
    from ...llm import Provider
    from ...store.backend import Backend


def bare_app(guards: Guards | None = None, title: str = "Confidence Engine") -> FastAPI:
    """An app with no routes. Those that are added, and any static files, get the guards and the errors."""
    # FastAPI's pages of documentation run scripts from another site, which could then read the store.
    # Its own spans and logs would hold paths, queries and errors, and so ids and what people said.
    quiet: dict[str, Any] = {"telemetry": {"tracing": False, "logs": False}}  # older versions have none
    app = FastAPI(title=title, version=__version__, openapi_url=None, redirect_slashes=False, **quiet)
    app.add_middleware(Guarded, guards=guards or Guards())
    add_handlers(app)
    return app


def create_app(store: Backend, *, guards: Guards | None = None, provider: Provider | None = None) -> FastAPI:
    """The whole service. The store's facilitator decides, and `provider` is the model for cases."""
    from ..telemetry import prometheus, trace_context
    from . import cases, conversations, direct, monitoring, openapi, stateless

    app, metrics, hooks = bare_app(guards), prometheus.Metrics(), store.hooks
    app.add_middleware(conversations.EncodedIds)
    app.add_middleware(prometheus.MeasureRequests, metrics=metrics)
    app.add_middleware(trace_context.JoinTrace)
    direct.include_directly(app, stateless.routes(hooks))
    app.include_router(conversations.routes(store))
    app.include_router(cases.routes(hooks.default, provider))
    app.include_router(monitoring.routes(store, metrics))
    openapi.publish(app, needs_token=bool(guards and guards.token))
    return app
