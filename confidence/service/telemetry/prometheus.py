"""Prometheus metrics and the log of requests. Neither holds an id or anything that was said."""

from __future__ import annotations

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from http import HTTPMethod
from time import perf_counter

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...runtime import events

requests_log = logging.getLogger("confidence.requests")
_METHODS = frozenset(HTTPMethod.__members__)
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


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
        self.database = Gauge("confidence_database_up", "1 if a turn could be stored.", registry=own)
        # Finding a metric by its labels takes longer than counting. Callers cannot add to the labels.
        self._answered, self._timed = cache(self.requests.labels), cache(self.seconds.labels)
        self._decided = cache(self.decisions.labels)

    def count_request(self, method: str, route: str, status: int, seconds: float) -> None:
        self._answered(method, route, status).inc()
        self._timed(route).observe(seconds)

    @asynccontextmanager
    async def counting_decisions(self, app: object) -> AsyncIterator[None]:
        events.listeners.append(self._count)
        try:
            yield
        finally:
            events.listeners.remove(self._count)

    def _count(self, event: events.DecisionEvent) -> None:
        self._decided(event.decision.behaviour, event.decision.basis).inc()


class MeasureRequests:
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
        method = scope["method"] if scope["method"] in _METHODS else "other"
        self._metrics.count_request(method, route, status, seconds)
        requests_log.info("%s %s %d %.1f ms", method, route, status, seconds * 1000)
