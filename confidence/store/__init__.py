"""Conversations that outlast the process, in SQLite or PostgreSQL. Importing this loads neither."""

from .errors import ConflictError, NotFoundError, StoreError
from .store import Store

__all__ = ["ConflictError", "NotFoundError", "Store", "StoreError"]
