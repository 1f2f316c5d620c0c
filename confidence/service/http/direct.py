"""Routes that are answered without FastAPI's dispatch, which would add a twentieth to a decision's cost."""

from __future__ import annotations

from fastapi import APIRouter, FastAPI, Request
from starlette.middleware import Middleware
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from .errors import REFUSED, response_to


def include_directly(app: FastAPI, router: APIRouter) -> None:
    """Each of its routes must have a fixed path, take only the request, and give the response."""
    app.include_router(router)  # for the OpenAPI document, and for other methods
    app.user_middleware.append(Middleware(_Direct, router=router))  # the last, so behind the guards


class _Direct:
    def __init__(self, app: ASGIApp, router: APIRouter):
        self._app = app
        self._routes = {
            (method, route.path): route
            for route in router.routes
            if isinstance(route, Route)
            for method in route.methods or ()
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not (route := self._routes.get((scope["method"], scope["path"]))):
            return await self._app(scope, receive, send)
        scope["route"], request = route, Request(scope, receive)
        try:
            response = await route.endpoint(request)
        except REFUSED as error:
            response = await response_to(request, error)
        await response(scope, receive, send)
        return None
