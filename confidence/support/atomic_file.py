"""Writes a file whole or not at all."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from pathlib import Path


def write_atomically(
    path: Path, data: bytes, *, mode: int = 0o666, check: Callable[[], None] = lambda: None
) -> None:
    """A link stays a link, and a file keeps its permissions; `mode` is for a new one.

    `check` is called as late as can be, and may raise to leave the file as it is.
    """
    target = path.resolve()
    draft = target.with_name(f".draft-{os.urandom(8).hex()}")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        check()
        if target.exists():
            if not os.access(target, os.W_OK):
                raise OSError(None, "it is read-only")
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
