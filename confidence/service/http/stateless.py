"""The routes that keep nothing."""

from __future__ import annotations

from fastapi import APIRouter, Request, Response

from ...authoring.check import check_text
from ...authoring.explain import explain_state
from ...readers.text import TextReader
from ...runtime.facilitator import Facilitator
from ...selection.priority import Priority
from ...selection.weighted import Weighted
from ...store.hooks import StoreHooks
from . import bodies, models
from .openapi import described
from .worker_pool import WorkerPool

# Below both, deciding takes a few milliseconds, and handing it to a thread would add a good part of that.
_SMALL_BYTES, _FEW_OBJECTS = 32 * 1024, 100


def _never_waits(facilitator: Facilitator) -> bool:
    policy = facilitator.in_force()
    return type(policy.strategy.selector) in (Priority, Weighted) and type(policy.reader) is TextReader


def routes(hooks: StoreHooks) -> APIRouter:
    router, deciding, checking = APIRouter(), WorkerPool(32), WorkerPool(2)
    never_waits = all(map(_never_waits, (hooks.default, *hooks.named.values())))

    def chosen(request: Request) -> Facilitator:
        name = hooks.rule_set(bodies.rule_set(request))
        return hooks.default if name is None else hooks.named[name]

    @router.post(
        "/v1/decide", **described(takes="Conversation", gives="Decision", refusals=(503,), rule_sets=True)
    )
    async def decide(request: Request) -> Response:
        """The decision after a conversation's last turn. Nothing is stored."""
        facilitator = chosen(request)
        body = await bodies.read(request)
        data = bodies.parsed(body, or_list=True)
        if never_waits and len(body) < _SMALL_BYTES and body.count(b"{") < _FEW_OBJECTS:
            decision = facilitator.decide(data)
        else:
            decision = await deciding.run(facilitator.decide, data)
        return bodies.reply(decision.to_dict())

    @router.post(
        "/v1/explain", **described(takes="State", gives="Explanation", refusals=(503,), rule_sets=True)
    )
    async def explain(request: Request) -> Response:
        """What the service's rules make of a state, and why."""
        state = bodies.validated(models.State, await bodies.read_json(request))
        return bodies.reply(await deciding.run(explain_state, chosen(request), state.facts, state.why_not))

    @router.post("/v1/check", **described(takes="RuleText", gives="Checked", refusals=(503,)))
    async def check(request: Request) -> Response:
        """The faults in a rule file's text. It may extend bundled packs, but no file."""
        body = bodies.validated(models.RuleText, await bodies.read_json(request))
        return bodies.reply((await checking.run(check_text, body.rules)).to_dict())

    return router
