"""The routes over the store."""

from __future__ import annotations

from typing import Annotated
from urllib.parse import unquote_to_bytes

from fastapi import APIRouter, Path, Query, Request, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ...errors import InputError
from ...store import audit
from ...store.backend import Backend
from ...store.erasure import FILTERS
from ...store.payloads import LARGEST_COUNT, LONGEST_ID, stored_id
from ...store.queries import spliced, unknown
from ...store.store import LONGEST_PAGE
from ...support.wording import clipped, suggest
from . import bodies, models
from .openapi import described
from .worker_pool import WorkerPool

_ALL = "/v1/conversations"
_ONE = _ALL + "/{id}"
Id = Annotated[str, Path(description=f"Any text of up to {LONGEST_ID} characters, percent-encoded.")]
Unit = Annotated[str | None, Query(min_length=1, description="Only the conversations of this `unit`.")]
Before = Annotated[
    str | None, Query(description="Only those last added to before this date or time (RFC 3339).")
]
REQUEST_TURNS = 20_000  # each gets a decision of several kilobytes, however short it is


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


def _filters(request: Request, **given: str | None) -> dict[str, str]:
    for name in given:
        if len(request.query_params.getlist(name)) > 1:
            raise InputError("is given twice", (name,))
    # Some versions of FastAPI take an empty value for none at all.
    return {name: request.query_params[name] for name in given if name in request.query_params}


def routes(store: Backend) -> APIRouter:
    router, hooks, pool = APIRouter(), store.hooks, WorkerPool(32)

    @router.post(
        _ONE + "/turns",
        **described(takes="NumberedTurn", gives="Decision", refusals=(409, 503), rule_sets=True),
    )
    async def take_turn(id: Id, request: Request) -> Response:
        """Store a turn and decide. Turn 1 creates the conversation, and a repeat gets the same decision."""
        data = await bodies.read_json(request)
        number = bodies.validated(models.TurnNumber, data).turn
        del data["turn"]
        given = {"unit": data.pop("unit", None), "rules": bodies.rule_set(request)}
        return bodies.as_it_is((await pool.run(store.add_turn, _decoded(id), number, data, given)).texts[0])

    @router.post(
        _ONE + "/messages",
        **described(takes="Messages", gives="Decisions", refusals=(409, 503), rule_sets=True),
    )
    async def take_messages(id: Id, request: Request) -> Response:
        """Store chat messages, and decide each turn that they end. A repeat gets the same decisions."""
        body = bodies.validated(models.Messages, await bodies.read_json(request))
        given = {"unit": body.unit, "rules": bodies.rule_set(request)}
        sent = _decoded(id), body.offset, body.messages, body.goal, body.facts, given
        answer = await pool.run(store.add_messages, *sent, replace=body.replace, most_turns=REQUEST_TURNS)
        following = {"next_offset": body.offset + len(body.messages)}
        return bodies.from_pieces(spliced(following, decisions=answer.texts))

    @router.post(_ONE + "/peek", **described(takes="PeekedTurn", gives="Decision", refusals=(503,)))
    async def peek(id: Id, request: Request) -> Response:
        """The decision that a turn would get. Nothing is stored."""
        return bodies.reply(await pool.run(store.peek, _decoded(id), await bodies.read_json(request)))

    @router.get(_ALL, **described(gives="Listing", refusals=(422, 503)))
    async def list_conversations(
        request: Request,
        after: Annotated[str | None, Query(description="The `next` of the page before.")] = None,
        limit: Annotated[int, Query(ge=1, le=LONGEST_PAGE)] = 100,
        unit: Unit = None,
        before: Before = None,
    ) -> Response:
        """A page of conversations, the newest first."""
        picked = _filters(request, unit=unit, before=before)
        return bodies.reply(await pool.run(store.queries.listing, after, limit, picked))

    @router.delete(_ALL, **described(gives="Erased", refusals=(422, 503)))
    async def erase_conversations(request: Request, unit: Unit = None, before: Before = None) -> Response:
        """Remove every conversation that matches. It needs a filter, and refuses any other parameter."""
        for name in request.query_params:
            if name not in FILTERS:
                raise InputError(f"is not a filter. {suggest(name, FILTERS)}", (clipped(name),))
        if (await request.body()).strip():
            raise InputError("this route takes no body: give `unit` and `before` in the query")
        picked = _filters(request, unit=unit, before=before)
        return bodies.reply({"deleted": await pool.run(store.erase, picked)})

    @router.get(_ONE, **described(gives="StoredConversation", refusals=(404, 422, 503)))
    async def get_conversation(
        id: Id,
        after: Annotated[int, Query(ge=0, le=LARGEST_COUNT, description="Only turns after this one.")] = 0,
        limit: Annotated[int | None, Query(ge=1, le=LARGEST_COUNT, description="By default, all.")] = None,
    ) -> Response:
        """A conversation, with its turns and decisions."""
        return bodies.from_pieces(await pool.run(store.queries.conversation, _decoded(id), after, limit))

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
