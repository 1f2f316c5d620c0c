"""The OpenAPI document. Routes name their models, whose schemas are made only when it is asked for."""

from __future__ import annotations

from functools import cache
from typing import Any

from fastapi import FastAPI, Response
from fastapi.openapi.utils import get_openapi
from pydantic import BaseModel, TypeAdapter

from . import models
from .bodies import reply

_SCHEMAS = "#/components/schemas/"
_REFUSALS = {
    400: "The body is not JSON.",
    401: "The token is missing or wrong.",
    403: "The `Host` or `Origin` is foreign.",
    404: "There is no such route, conversation, turn or revision.",
    408: "The body stopped coming.",
    409: "It disagrees with what is stored, or with how the service was started.",
    413: "The body is over the limit.",
    415: "The body is compressed.",
    422: "A value cannot be used. `field` names it.",
    502: "The model's reply cannot be used.",
    503: "The database or the model cannot be used just now. Send the same request again.",
    504: "The model took too long.",
}
# Described here and read by `bodies.rule_set`, since FastAPI takes a good part of a turn to read a parameter.
_RULE_SET = {
    "name": "rules",
    "in": "query",
    "schema": {"type": "string", "minLength": 1, "examples": ["default"]},
    "description": "One of the service's named rule sets. A stored conversation keeps the one it opens with.",
}
_OF_ANY_REQUEST = (401, 403, 404, 413)
_OF_A_BODY = (400, 408, 415, 422)


def _json(model: str) -> dict[str, Any]:
    return {"application/json": {"schema": {"$ref": _SCHEMAS + model}}}


def described(
    *,
    takes: str = "",
    gives: str = "",
    refusals: tuple[int, ...] = (),
    public: bool = False,
    rule_sets: bool = False,
) -> dict[str, Any]:
    """Arguments for a route's decorator. `takes` and `gives` name models, or `gives` a media type."""
    content = {gives: {"schema": {"type": "string"}}} if "/" in gives else _json(gives)
    responses: dict[int, Any] = {200: {"content": content}} if gives else {}
    for status in sorted({*_OF_ANY_REQUEST, *(_OF_A_BODY if takes else ()), *refusals}):
        responses[status] = {"description": _REFUSALS[status], "content": _json("Error")}
    extra: dict[str, Any] = {"security": []} if public else {}
    if takes:
        extra["requestBody"] = {"required": True, "content": _json(takes)}
    if rule_sets:
        extra["parameters"] = [_RULE_SET]
    return {
        "status_code": 200 if gives else 204,
        "response_class": Response,
        "responses": responses,
        "openapi_extra": extra,
        "generate_unique_id_function": lambda route: route.name,
    }


def publish(app: FastAPI, *, needs_token: bool) -> None:
    @cache
    def document() -> dict[str, Any]:
        about = "What kind of help does an investigation need right now, and why?"
        made = get_openapi(title=app.title, version=app.version, description=about, routes=app.routes)
        schemas = _schemas()
        schemas["Decision"]["properties"]["experiment"] = {"$ref": _SCHEMAS + "Exposure"}
        made["components"] = {"schemas": schemas}
        if needs_token:
            made["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
            made["security"] = [{"token": []}]
        return made

    @app.get("/", include_in_schema=False)
    async def signpost() -> Response:
        return reply({"service": app.title, "version": app.version, "routes": "/openapi.json"})

    @app.get("/openapi.json", include_in_schema=False)
    def openapi() -> Response:
        return reply(document())


def _schemas() -> dict[str, Any]:
    from ...experiments.exposure import Exposure
    from ...investigation.requests import StartCaseRequest, UpdateCaseRequest

    own = [
        each
        for each in vars(models).values()
        if isinstance(each, type) and issubclass(each, BaseModel) and each.__module__ == models.__name__
    ]
    own.remove(models.TurnNumber)  # only a part of NumberedTurn
    wanted: list[Any] = [*own, StartCaseRequest, UpdateCaseRequest, Exposure]
    adapters: list[Any] = [(each, "validation", TypeAdapter(each)) for each in wanted]
    return dict(TypeAdapter.json_schemas(adapters, ref_template=_SCHEMAS + "{model}")[1]["$defs"])
