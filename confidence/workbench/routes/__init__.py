"""The routes that the page calls. They are private to it, and only the workbench has them.

Each public method of the classes here is a POST of its own name, so no link or picture on another site can
call one. Its parameters are the keys of the body.
"""

from __future__ import annotations

from collections.abc import Callable
from inspect import getmembers, ismethod, signature
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import ValidationError, create_model

from ...authoring.files import ChangedOnDisk
from ...errors import ConfidenceError, RuleError
from ...service.http import bodies
from ...service.http.errors import Refusal
from ...service.http.worker_pool import WorkerPool
from ...support.validation import input_error
from ..draft import Conflict
from ..forms import Form
from ..workspace import Workspace
from .conversations import ConversationRoutes
from .rules import RuleRoutes


def routes(workspace: Workspace) -> APIRouter:
    router, pool = APIRouter(prefix="/workbench"), WorkerPool(8, patience=120)

    def add(name: str, answer: Callable[..., object]) -> None:
        keys: dict[str, Any] = {
            key: (each.annotation, ... if each.default is each.empty else each.default)
            for key, each in signature(answer, eval_str=True).parameters.items()
        }
        asked = create_model(name, __base__=Form, **keys)

        @router.post(f"/{name}", name=name)
        async def respond(request: Request) -> Response:
            return bodies.reply(await pool.run(_answered, answer, asked, await bodies.read_json(request)))

    for group in (RuleRoutes(workspace), ConversationRoutes(workspace)):
        for name, answer in getmembers(group, ismethod):
            if not name.startswith("_"):
                add(name, answer)
    return router


def _answered(answer: Callable[..., object], asked: type[Form], data: object) -> object:
    try:
        return {"answer": answer(**dict(asked.model_validate(data)))}
    except ValidationError as error:
        raise input_error(error.errors()[0], asked) from None
    except (ChangedOnDisk, Conflict) as error:
        raise Refusal(409, "conflict", str(error)) from None
    except RuleError:
        raise
    except ConfidenceError as error:  # whoever sits here may see the file's name and the database's
        raise Refusal(422, "invalid", str(error)) from None
