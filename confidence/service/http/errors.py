"""Every failure leaves the service in one shape: `{"error": {"code", "message", "field"}}`."""

from __future__ import annotations

import json
import logging
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.routing import Match, Mount

from ...errors import ConfidenceError, InputError, RuleError
from ...store import ConflictError, NotFoundError, StoreError
from ...support.validation import input_error

log = logging.getLogger("confidence.service")
SOON = {"Retry-After": "1"}


class Refusal(ConfidenceError):
    """An answer other than success, for a reason that belongs to HTTP. `more` adds keys to the error."""

    def __init__(
        self,
        status: int,
        code: str,
        message: str,
        field: str = "",
        *,
        headers: Mapping[str, str] | None = None,
        **more: Any,
    ):
        super().__init__(message)
        self.status = status
        self.headers = headers
        self.error = {"code": code, "message": message, "field": field, **more}

    def response(self) -> Response:
        return Response(json.dumps({"error": self.error}), self.status, self.headers, "application/json")


REFUSED = (Refusal, InputError, RuleError, StoreError, HTTPException, RequestValidationError)


def add_handlers(app: FastAPI) -> None:
    for kind in REFUSED:
        app.add_exception_handler(kind, response_to)


async def response_to(request: Request, error: Exception) -> Response:
    refusal = _refusal(error)
    if refusal.status == 405 and (allowed := _methods(request)):
        refusal.headers = {"Allow": allowed}
    return refusal.response()


def _methods(request: Request) -> str:
    """Starlette names only those of the first route with this path."""
    return ", ".join(
        method
        for method in ("GET", "HEAD", "POST", "PUT", "DELETE")
        if any(
            not isinstance(route, Mount)
            and route.matches({**request.scope, "method": method})[0] is Match.FULL
            for route in request.app.routes
        )
    )


def _refusal(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case ConflictError():
            return Refusal(409, "conflict", _worded(error), error.field, expected=error.expected)
        case NotFoundError():
            return Refusal(404, "not_found", error.cause, error.field)
        case InputError():
            return Refusal(422, "invalid", _worded(error), error.field)
        case RuleError():
            problems = [problem.to_dict() for problem in error.problems]
            return Refusal(422, "invalid", str(error), "rules", problems=problems)
        case StoreError():
            log.error("%s", error)  # it may name the database's host and user, which are not for callers
            message = "the database cannot be used just now. The same request is safe to send again"
            return Refusal(503, "unavailable", message, headers=SOON)
        case RequestValidationError():
            first = error.errors()[0]
            return _refusal(input_error(first | {"loc": first["loc"][1:]}))
        case HTTPException(status_code=405):
            return Refusal(405, "wrong_method", "this route does not take that method", headers=error.headers)
        case HTTPException(status_code=404):
            return Refusal(404, "no_such_route", "there is no such route")
        case HTTPException():
            return Refusal(error.status_code, "refused", str(error.detail), headers=error.headers)
    raise error


def _worded(error: InputError) -> str:
    return f"{error.field}: {error.cause}" if error.field else error.cause
