"""The routes for health and metrics. Neither shows an id or anything that was said."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request, Response
from prometheus_client import generate_latest

from ... import __version__
from ...store import StoreError
from ...store.backend import Backend
from ..telemetry.prometheus import Metrics
from .bodies import reply
from .errors import Refusal
from .guards import TRUSTED
from .openapi import described
from .worker_pool import WorkerPool

_PROMETHEUS = "text/plain; version=0.0.4; charset=utf-8"


def routes(store: Backend, metrics: Metrics) -> APIRouter:
    router, hooks, pool = (
        APIRouter(lifespan=metrics.counting_decisions),
        store.hooks,
        WorkerPool(2, patience=3),
    )

    @router.head("/healthz", include_in_schema=False)  # as uptime monitors ask
    @router.get("/healthz", **described(gives="Health", refusals=(503,), public=True))
    async def health(request: Request) -> Response:
        """Whether a turn could be stored. A rule file that failed to reload is shown, but is no failure."""
        await pool.run(store.database.check_health)
        data: dict[str, Any] = {"status": "ok"}
        if request.scope[TRUSTED]:
            errors = [error for each in hooks.facilitators() if (error := each.reload_error)]
            problems = [
                replace(each, file=Path(each.file).name) for error in errors for each in error.problems
            ]
            data |= {
                "version": __version__,
                "rules_revision": hooks.default.rules_revision,
                "rule_sets": {name: each.rules_revision for name, each in hooks.named.items()},
                "rules_problems": [problem.to_dict() for problem in problems],
            }
        return reply(data)

    @router.get("/metrics", **described(gives="text/plain"))
    async def prometheus() -> Response:
        """Metrics of this process, for Prometheus."""
        try:
            await pool.run(store.database.check_health)
            metrics.database.set(1)
        except (StoreError, Refusal):
            metrics.database.set(0)
        metrics.rules.clear()
        for facilitator in hooks.facilitators():
            metrics.rules.labels(facilitator.rules_revision).set(1)
        metrics.broken.set(sum([each.reload_error is not None for each in hooks.facilitators()]))
        return Response(generate_latest(metrics.registry), media_type=_PROMETHEUS)

    return router
