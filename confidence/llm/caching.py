"""A provider that sends each request once, for commands that go over the same conversations again."""

from __future__ import annotations

import threading

from ..support.cache import BoundedCache
from .asking import model_name
from .provider import OUTAGES, ModelError, Provider, Request

_KEPT_REPLIES = 10_000


class CachingProvider:
    """A failure is kept as a reply is, since it took as long. An outage is not: the server may come back."""

    def __init__(self, provider: Provider):
        self.model, self.timeout = model_name(provider), getattr(provider, "timeout", None)
        self._provider = provider
        self._replies: BoundedCache[str, str | ModelError] = BoundedCache(_KEPT_REPLIES)
        self._lock = threading.Lock()  # held while asking, so that a second caller waits for the same reply

    def complete(self, request: Request) -> str:
        key = request.sha256
        if (reply := self._replies.get(key)) is None:
            with self._lock:
                reply = self._replies.get(key) or self._replies.keep(key, self._ask(request))
        if isinstance(reply, ModelError):
            raise reply.with_traceback(None)
        return reply

    def _ask(self, request: Request) -> str | ModelError:
        try:
            return self._provider.complete(request)
        except ModelError as error:
            if error.code in OUTAGES:
                raise
            return error
