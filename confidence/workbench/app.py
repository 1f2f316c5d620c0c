"""Puts the workbench together, behind the service's guards."""

from __future__ import annotations

from pathlib import Path

from fastapi import FastAPI, Response

from ..service.http.app import bare_app
from ..service.http.errors import Refusal
from .routes import routes
from .workspace import Workspace

_PAGE = Path(__file__).parent / "page"
# Not left to `mimetypes`, which on Windows goes by the registry and may call a script plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
}


def create_app(workspace: Workspace) -> FastAPI:
    app = bare_app(title="Confidence Engine workbench")
    app.include_router(routes(workspace))
    files = {path.relative_to(_PAGE).as_posix(): path for path in _PAGE.rglob("*") if path.suffix in _TYPES}

    @app.get("/{name:path}")
    def page(name: str) -> Response:
        name = name or "index.html"
        if name not in files:
            raise Refusal(404, "no_such_route", "there is no such route")
        return Response(files[name].read_bytes(), 200, _HEADERS, _TYPES[files[name].suffix])

    return app
