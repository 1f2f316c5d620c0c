"""One job over many batches: in this process, in several, or on a Dask cluster.

Batches go out a few at a time and come back in order. So memory does not grow with the input, and the result
is the same wherever the work is done.
"""

from __future__ import annotations

import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from multiprocessing import get_context, parent_process
from typing import Any, TypeVar

from ..errors import ConfidenceError
from . import extras

_Batch = TypeVar("_Batch")
_Result = TypeVar("_Result")
_AHEAD = 4  # batches for each worker
_CONNECT_SECONDS = 10
_JOBS_KEPT = 4  # a cluster's workers outlive a command, and may serve several at once


@dataclass(frozen=True, slots=True)
class Workers:
    """Who does the work: `jobs` processes, or the cluster whose scheduler is at the address `dask`."""

    jobs: int = 1
    dask: str | None = None

    @property
    def elsewhere(self) -> bool:
        return self.jobs > 1 or self.dask is not None

    def map(
        self, make_job: Callable[[], Callable[[_Batch], _Result]], batches: Iterable[_Batch]
    ) -> Iterator[_Result]:
        """Each worker calls `make_job` once. To go elsewhere, it and the batches must be picklable."""
        job = make_job()  # here too, so that whatever is wrong is said once, and plainly
        if not self.elsewhere:
            yield from map(job, batches)
            return
        recipe = pickle.dumps(make_job)
        pending: deque[Future[_Result]] = deque()
        with self._executor() as (executor, size):
            for batch in batches:
                with _uninterrupted():
                    pending.append(executor.submit(_run, recipe, batch))
                if len(pending) >= size * _AHEAD:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()

    def _executor(self) -> AbstractContextManager[tuple[Executor, int]]:
        return _processes(self.jobs) if self.dask is None else _cluster(self.dask)


@contextmanager
def _processes(jobs: int) -> Iterator[tuple[Executor, int]]:
    # A fork would copy the progress bar's lock in whatever state its thread had left it.
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), _start_process)
    try:
        yield pool, jobs
    except BrokenExecutor:
        raise ConfidenceError(
            "a worker ended unexpectedly, perhaps for lack of memory. Try fewer --jobs"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    extras.require("dask", "distributed")
    from concurrent.futures import CancelledError

    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise ConfidenceError(f"no Dask scheduler answers at '{address}': {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise ConfidenceError(f"the Dask cluster at '{address}' has no workers") from None
        # Workers that lack this release would fail obscurely or, worse, decide differently.
        ours, theirs = _release(), client.run(_release, on_error="return")
        if odd := [worker for worker, release in theirs.items() if release != ours]:
            raise ConfidenceError(f"the Dask worker at {odd[0]} needs confidence-engine {ours} installed")
        try:
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except (KilledWorker, CancelledError) as error:
            raise ConfidenceError(f"the Dask cluster at '{address}' lost the work: {error}") from None


def _release() -> str:
    import sys

    return str(sys.modules[__name__.partition(".")[0]].__version__)


@lru_cache(maxsize=_JOBS_KEPT)
def _job(recipe: bytes) -> Any:
    return pickle.loads(recipe)()


def _run(recipe: bytes, batch: object) -> Any:
    return _job(recipe)(batch)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """A worker that starts meanwhile inherits this, so Ctrl-C cannot catch it half loaded."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _start_process() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A pool's workers would otherwise wait for ever on a parent that was killed."""
    if parent := parent_process():
        parent.join()
        os._exit(1)
