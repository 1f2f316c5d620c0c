"""Threads for slow work, kept apart by what they wait for: a silent database must hold up nothing else."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import ParamSpec, TypeVar

from .errors import SOON, Refusal

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class WorkerPool:
    def __init__(self, threads: int, patience: float = 15.0):
        self._threads = ThreadPoolExecutor(threads, "confidence")
        self._patience = patience

    async def run(
        self, call: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> _Result:
        """Work that waits longer than the pool's patience is refused. Once started, it is finished."""
        # In the request's context, so that whoever listens for decisions can tell which request it was.
        work = self._threads.submit(copy_context().run, lambda: call(*args, **kwargs))
        giving_up = asyncio.get_running_loop().call_later(self._patience, work.cancel)
        try:
            return await asyncio.wrap_future(work)
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and task.cancelling():  # it is the request that is ending
                raise
            message = "the service is too busy just now. The same request is safe to send again"
            raise Refusal(503, "unavailable", message, headers=SOON) from None
        finally:
            giving_up.cancel()
