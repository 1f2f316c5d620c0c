"""Notices when rule files change, without a thread: it looks when it is asked, and not too often."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from time import monotonic, time

_Stamp = tuple[int, int, int] | None
INTERVAL = 0.5  # seconds between looks
SETTLING = 0.1  # a file is read only once it has stayed the same for this long, as it may be half written


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_ctime_ns ^ status.st_mtime_ns << 1, status.st_size, status.st_ino


class WatchedFiles(list[Path]):
    """The files of one attempt to load. Each is stamped as it is appended, which is before it is read."""

    def __init__(self) -> None:
        super().__init__()
        self._stamps: list[_Stamp] = []
        self._next_look = 0.0

    def append(self, path: Path) -> None:
        super().append(path)
        self._stamps.append(_stamp(path))

    def due(self) -> bool:
        return monotonic() >= self._next_look

    def changed(self) -> bool:
        self._next_look = monotonic() + INTERVAL
        return [_stamp(path) for path in self] != self._stamps and _settled(self)


def _settled(paths: Iterable[Path]) -> bool:
    try:
        return not any(0 <= time() - path.stat().st_mtime < SETTLING for path in paths)
    except OSError:
        return True  # a file has gone, which loading will report
