"""Deletes conversations that nobody has added to for a while."""

from __future__ import annotations

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from ..store import StoreError
from ..store.backend import Backend

_SHORTEST_PAUSE, _LONGEST_PAUSE = 1.0, 3600.0  # seconds between sweeps
_SWEEPS = 10  # in the time for which a conversation is kept
_ENDING = 5.0  # seconds for a sweep to finish. One that is cut short loses nothing, and the next goes on.
log = logging.getLogger("confidence.service")


@contextmanager
def keeping_for(store: Backend, seconds: float) -> Iterator[None]:
    """Sweeps at once, and then from time to time. Any number of replicas may do so together."""
    ended = threading.Event()

    def sweep() -> None:
        while True:
            try:
                store.erase({"before": datetime.now(UTC) - timedelta(seconds=seconds)})
            except StoreError as error:
                log.error("Old conversations will be deleted later: %s", error)
            if ended.wait(min(max(seconds / _SWEEPS, _SHORTEST_PAUSE), _LONGEST_PAUSE)):
                return

    thread = threading.Thread(target=sweep, name="confidence-retention", daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join(_ENDING)
