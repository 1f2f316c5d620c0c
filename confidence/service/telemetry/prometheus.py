"""Health, Prometheus metrics and the log of requests. None of them holds an id or anything that was said."""

from __future__ import annotations

import logging
from dataclasses import replace
from http import HTTPMethod
from pathlib import Path
from time import perf_counter
from typing import Any

from fastapi import APIRouter, Request, Response
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ... import __version__
from ...domain.decision import Decision
from ...store import Store, StoreError
from ...store.store import check_health, hooks_of
from ..http.bodies import reply
from ..http.errors import Refusal
from ..http.guards import TRUSTED
from ..http.openapi import described
from ..http.worker_pool import WorkerPool

requests_log = logging.getLogger("confidence.requests")
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)
_PROMETHEUS = "text/plain; version=0.0.4; charset=utf-8"


class Metrics:
    def __init__(self) -> None:
        self.registry = own = CollectorRegistry()
        ProcessCollector(registry=own)
        self.requests = Counter(
            "confidence_requests", "Requests answered.", ("method", "route", "status"), registry=own
        )
        self.seconds = Histogram(
            "confidence_request_seconds", "Time to answer.", ("route",), registry=own, buckets=_SECONDS
        )
        self.decisions = Counter(
            "confidence_decisions", "Decisions made, repeats aside.", ("behaviour", "basis"), registry=own
        )
        self.rules = Gauge("confidence_rules_in_force", "1 for each revision.", ("revision",), registry=own)
        self.broken = Gauge("confidence_rules_broken", "Rule files that failed to reload.", registry=own)
        self.database = Gauge("confidence_database_up", "1 if the database answers.", registry=own)

    def decided(self, decision: Decision) -> None:
        self.decisions.labels(decision.behaviour, decision.basis).inc()


class Measured:
    """Middleware. Requests are named by their route's pattern, so callers cannot add to the labels."""

    def __init__(self, app: ASGIApp, metrics: Metrics):
        self._app = app
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began = perf_counter()

        async def noting(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._note(scope, message["status"], perf_counter() - began)
            await send(message)

        await self._app(scope, receive, noting)

    def _note(self, scope: Scope, status: int, seconds: float) -> None:
        route = getattr(scope.get("route"), "path", "other")
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
        self._metrics.requests.labels(method, route, status).inc()
        self._metrics.seconds.labels(route).observe(seconds)
        requests_log.info("%s %s %d %.1f ms", method, route, status, seconds * 1000)


def routes(store: Store, metrics: Metrics) -> APIRouter:
    router, hooks, pool = APIRouter(), hooks_of(store), WorkerPool(2, patience=3)

    @router.head("/healthz", include_in_schema=False)  # as uptime monitors ask
    @router.get("/healthz", **described(gives="Health", refusals=(503,), public=True))
    async def health(request: Request) -> Response:
        """Whether the database answers. A rule file that failed to reload is reported, but is no failure."""
        await pool.run(check_health, store)
        data: dict[str, Any] = {"status": "ok"}
        if request.scope[TRUSTED]:
            errors = [error for each in hooks.facilitators() if (error := each.reload_error)]
            problems = [
                replace(each, file=Path(each.file).name) for error in errors for each in error.problems
            ]
            data |= {
                "version": __version__,
                "rules_revision": hooks.default.rules_revision,
                "rules_problems": [problem.to_dict() for problem in problems],
            }
        return reply(data)

    @router.get("/metrics", **described(gives="text/plain"))
    async def prometheus() -> Response:
        """Metrics of this process, for Prometheus."""
        try:
            await pool.run(check_health, store)
            metrics.database.set(1)
        except (StoreError, Refusal):
            metrics.database.set(0)
        metrics.rules.clear()
        for facilitator in hooks.facilitators():
            metrics.rules.labels(facilitator.rules_revision).set(1)
        metrics.broken.set(sum([each.reload_error is not None for each in hooks.facilitators()]))
        return Response(generate_latest(metrics.registry), media_type=_PROMETHEUS)

    return router
