"""The routes over the store."""

from __future__ import annotations

from typing import Annotated, Any
from urllib.parse import unquote_to_bytes

from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import create_model
from starlette.types import ASGIApp, Receive, Scope, Send

from ...errors import InputError
from ...store import audit
from ...store.backend import Backend
from ...store.payloads import LARGEST_COUNT, LONGEST_ID, stored_id
from ...store.queries import spliced, unknown
from ...store.store import LONGEST_PAGE
from . import bodies, models
from .openapi import described
from .worker_pool import WorkerPool

_ALL = "/v1/conversations"
_ONE = _ALL + "/{id}"
Id = Annotated[str, Path(description=f"Any text of up to {LONGEST_ID} characters, percent-encoded.")]


class EncodedIds:
    """Middleware. Routing on the path as it was sent lets an id hold a slash, as `%2F`."""

    def __init__(self, app: ASGIApp):
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("path", "").startswith(_ALL):
            scope["path"] = scope["raw_path"].decode("latin-1")
        await self._app(scope, receive, send)


def _decoded(id: str) -> str:
    try:
        return stored_id(unquote_to_bytes(id.encode("latin-1")).decode())
    except UnicodeError:
        raise InputError("must be UTF-8, percent-encoded", ("id",)) from None


def routes(store: Backend) -> APIRouter:
    router, hooks, pool = APIRouter(), store.hooks, WorkerPool(32)
    more_keys: dict[str, Any] = dict.fromkeys(hooks.keys, (Any, None))  # so that a misspelt one is recognised
    messages_model = create_model("Messages", __base__=models.Messages, **more_keys)

    def take_hook_keys(data: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key in hooks.keys if (value := data.pop(key, None)) is not None}

    @router.post(_ONE + "/turns", **described(takes="NumberedTurn", gives="Decision", refusals=(409, 503)))
    async def take_turn(id: Id, request: Request) -> Response:
        """Store a turn and decide. Turn 1 creates the conversation, and a repeat gets the same decision."""
        data = await bodies.read_json(request)
        number = bodies.validated(models.TurnNumber, data).turn
        del data["turn"]
        given = take_hook_keys(data)
        return bodies.as_it_is((await pool.run(store.add_turn, _decoded(id), number, data, given)).texts[0])

    @router.post(_ONE + "/messages", **described(takes="Messages", gives="Decisions", refusals=(409, 503)))
    async def take_messages(id: Id, request: Request) -> Response:
        """Store chat messages, and decide each turn that they end. A repeat gets the same decisions."""
        data = await bodies.read_json(request)
        given = take_hook_keys(data)
        body = bodies.validated(messages_model, data)
        answer = await pool.run(
            store.add_messages, _decoded(id), body.offset, body.messages, body.goal, body.facts, given
        )
        following = {"next_offset": body.offset + len(body.messages)}
        return bodies.as_it_is(spliced(following, decisions=answer.texts))

    @router.post(_ONE + "/peek", **described(takes="PeekedTurn", gives="Decision", refusals=(503,)))
    async def peek(id: Id, request: Request) -> Response:
        """The decision that a turn would get. Nothing is stored."""
        return bodies.reply(await pool.run(store.peek, _decoded(id), await bodies.read_json(request)))

    @router.get(_ALL, **described(gives="Listing", refusals=(422, 503)))
    async def list_conversations(
        after: Annotated[str | None, Query(description="The `next` of the page before.")] = None,
        limit: Annotated[int, Query(ge=1, le=LONGEST_PAGE)] = 100,
    ) -> Response:
        """A page of conversations, the newest first."""
        return bodies.reply(await pool.run(store.queries.listing, after, limit))

    @router.get(_ONE, **described(gives="StoredConversation", refusals=(404, 422, 503)))
    async def get_conversation(
        id: Id,
        after: Annotated[int, Query(ge=0, le=LARGEST_COUNT, description="Only turns after this one.")] = 0,
        limit: Annotated[int | None, Query(ge=1, le=LARGEST_COUNT, description="By default, all.")] = None,
    ) -> Response:
        """A conversation, with its turns and decisions."""
        return bodies.as_it_is(await pool.run(store.queries.conversation, _decoded(id), after, limit))

    @router.delete(_ONE, **described(refusals=(404, 422, 503)))
    async def delete_conversation(id: Id) -> Response:
        """Remove a conversation and all that was said in it."""
        if not await pool.run(store.delete, known := _decoded(id)):
            raise unknown(known)
        return Response(status_code=204)

    @router.get(
        _ONE + "/turns/{turn}/explanation", **described(gives="PastDecision", refusals=(404, 422, 503))
    )
    async def explain_turn(
        id: Id,
        turn: Annotated[int, Path(ge=1, le=LARGEST_COUNT)],
        why_not: Annotated[str | None, Query(description="A behaviour that was not chosen.")] = None,
    ) -> Response:
        """Work a past decision out again under the rules that made it, and say how it came about."""
        return bodies.reply(await pool.run(audit.explain, store.database, _decoded(id), turn, why_not))

    @router.get("/v1/rules/{revision}", **described(gives="StoredRules", refusals=(404, 422, 503)))
    async def get_rules(revision: str) -> Response:
        """The rules behind a stored decision's `rules_revision`, as the text of one rule file."""
        return bodies.reply({"revision": revision, "rules": await pool.run(store.queries.rules, revision)})

    @router.post(
        _ONE + "/outcomes", **described(takes="Outcomes", gives="Reported", refusals=(404, 409, 503))
    )
    async def report_outcomes(id: Id, request: Request) -> Response:
        """Say how a conversation in an experiment turned out. Late and repeated reports are safe."""
        body = bodies.validated(models.Outcomes, await bodies.read_json(request))
        return bodies.reply(
            await pool.run(hooks.report, store.database, _decoded(id), body.outcomes, body.at)
        )

    return router
