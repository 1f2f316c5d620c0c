"""A provider that sends each request once, for commands that go over the same conversations again."""

from __future__ import annotations

import threading

from .asking import model_name
from .provider import ModelError, Provider, Request

_KEPT_REPLIES = 10_000


class CachingProvider:
    """A failure is kept as a reply is, since it took as long. An outage is not: the server may come back."""

    def __init__(self, provider: Provider):
        self.model, self.timeout = model_name(provider), getattr(provider, "timeout", None)
        self._provider = provider
        self._replies: dict[str, str | ModelError] = {}
        self._lock = threading.Lock()  # held while asking, so that a second caller waits for the same reply

    def complete(self, request: Request) -> str:
        key = request.sha256
        if (reply := self._replies.get(key)) is None:
            with self._lock:
                reply = self._replies[key] = (
                    self._replies[key] if key in self._replies else self._ask(request)
                )
                if len(self._replies) > _KEPT_REPLIES:
                    del self._replies[next(iter(self._replies))]
        if isinstance(reply, ModelError):
            raise reply.with_traceback(None)
        return reply

    def _ask(self, request: Request) -> str | ModelError:
        try:
            return self._provider.complete(request)
        except ModelError as error:
            if error.outage:
                raise
            return error
