"""The routes for cases, in which a model builds the situation graph. The caller holds the state."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from fastapi import APIRouter, Request, Response

from ...investigation import start_case, update_case
from ...runtime.facilitator import Facilitator
from . import bodies
from .errors import Refusal
from .openapi import described
from .worker_pool import WorkerPool

if TYPE_CHECKING:
    from ...llm import Provider

_REFUSALS = (409, 502, 503, 504)
# Waiting does not bring a model that was never named, so that is no 503.
_AS_ELSEWHERE = {"invalid_request": (422, "invalid"), "no_model": (409, "no_model")}


def routes(facilitator: Facilitator, provider: Provider | None) -> APIRouter:
    router, pool = APIRouter(), WorkerPool(16, patience=60)

    async def answer(call: Callable[..., dict[str, Any]], request: Request) -> Response:
        result = await pool.run(
            call, await bodies.read_json(request), provider=provider, facilitator=facilitator
        )
        if result["success"]:
            return bodies.reply(result)
        code = result.pop("errorCode")
        status, code = _AS_ELSEWHERE.get(code, (result["statusCode"], code))
        del result["statusCode"]
        error = Refusal(status, code, result["error"], result.pop("field", None) or "").error
        return bodies.reply(result | {"error": error}, status)  # its `state` still holds the user's answer

    @router.post("/v1/cases/start", **described(takes="StartCaseRequest", gives="Case", refusals=_REFUSALS))
    async def start_a_case(request: Request) -> Response:
        """Have the service's model build a situation graph from a scenario, and ask the first question."""
        return await answer(start_case, request)

    @router.post("/v1/cases/update", **described(takes="UpdateCaseRequest", gives="Case", refusals=_REFUSALS))
    async def update_a_case(request: Request) -> Response:
        """Bring an answer into a case's graph, and ask the next question."""
        return await answer(update_case, request)

    return router
