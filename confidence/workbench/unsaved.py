"""What a workbench holds that is in no rule file, kept on disk so that a restart loses none of it.

It may hold people's words, so it goes in the user's own folder for settings, and never beside the rules,
where it could be committed.
"""

from __future__ import annotations

import json
import os
import threading
from hashlib import sha256
from pathlib import Path
from typing import Any

from ..support.atomic_file import write_atomically

FORMAT = 1
_PRIVATE = 0o600


class UnsavedWork:
    """Parts of plain data by name, and attached files. `trouble` says why it could not be read or kept."""

    def __init__(self, home: Path, rules: Path):
        self.folder = home / sha256(os.fsencode(rules.resolve())).hexdigest()[:16]
        self.trouble: str | None = None
        self._path = self.folder / "unsaved.json"
        self._lock = threading.Lock()
        self._parts: dict[str, Any] = self._read() | {"format": FORMAT, "rules": str(rules)}

    def _read(self) -> dict[str, Any]:
        try:
            data = json.loads(self._path.read_bytes())
        except OSError:
            return {}
        except ValueError:
            data = None
        if isinstance(data, dict) and data.get("format") == FORMAT:
            return data
        aside = self.folder.rename(self.folder.with_name(f"{self.folder.name}-{os.urandom(4).hex()}"))
        self.trouble = f"The unsaved work is damaged or from a later version. It was set aside, in {aside}."
        return {}

    def get(self, part: str) -> Any:
        return self._parts.get(part)

    def put(self, part: str, data: object) -> None:
        with self._lock:
            if self._parts.get(part) != data:
                self._parts[part] = data
                self._write(self._path, json.dumps(self._parts).encode())

    def attach(self, name: str, data: bytes) -> None:
        self._write(self.folder / f"{name}.data", data)

    def attached(self, name: str) -> bytes:
        return (self.folder / f"{name}.data").read_bytes()

    def keep_attached(self, names: set[str]) -> None:
        """The others are deleted."""
        for path in self.folder.glob("*.data"):
            if path.stem not in names:
                path.unlink(missing_ok=True)

    def _write(self, path: Path, data: bytes) -> None:
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            write_atomically(path, data, mode=_PRIVATE)
        except OSError as error:
            self.trouble = f"Unsaved work will not outlast a restart: {self.folder}: {error.strerror}."
