"""The two files that are edited for an author: one rule file, and the cases beside it."""

from __future__ import annotations

import io
import os
import threading
from hashlib import sha256
from pathlib import Path

from ..errors import ConfidenceError, InputError, Problem, RuleError
from ..rulebase.loading.extends import locate, unreadable
from ..support import bundled
from ..support.atomic_file import write_atomically
from ..support.encoding import encoding_of
from ..support.yaml_edit import inline
from ..support.yaml_entries import read_text
from .testing.loader import beside


class ChangedOnDisk(ConfidenceError):
    """Someone else has written the file since it was read."""


class EditedFile:
    """A text file that is replaced whole or not at all, and only in the state in which it was last seen."""

    def __init__(self, path: Path, blank: str):
        self.path = path
        self._blank = blank  # stands in while there is no file
        self._lock = threading.Lock()

    def read(self) -> tuple[str, str]:
        """Its text, and a stamp of its bytes, which is empty if there is no file."""
        try:
            while True:
                stamp = self.stamp()
                text = read_text(self.path) if stamp else self._blank
                if stamp == self.stamp():
                    return text, stamp
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror or error}", file=str(self.path)) from None

    def write(self, text: str, stamp: str) -> str:
        """It keeps its encoding, line endings and permissions. Gives the new stamp."""

        def unchanged() -> None:
            if self.stamp() != stamp:
                raise ChangedOnDisk(f"{self.path.name} has changed on disk since it was opened here")

        try:
            with self._lock:
                data = _as_before(text, self.path.read_bytes() if self.path.exists() else b"")
                write_atomically(self.path, data, check=unchanged)
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror or error}", file=str(self.path)) from None
        return sha256(data).hexdigest()

    def stamp(self) -> str:
        return sha256(self.path.read_bytes()).hexdigest() if self.path.is_file() else ""


def _as_before(text: str, before: bytes) -> bytes:
    encoding = encoding_of(io.BytesIO(before)).replace("cp1252", "utf-8")  # which can hold any new text
    ending = "\r\n" if "\r\n" in before.decode(encoding, "replace") else "\n"
    return text.replace("\r\n", "\n").replace("\n", ending).encode(encoding, "replace")


def pack_at(path: Path) -> str | None:
    return next(
        (name for name, each in bundled.packs().items() if each == Path(os.path.realpath(path))), None
    )


def open_files(reference: str) -> tuple[EditedFile, EditedFile]:
    """The rules and their cases. A bundled pack is never written: a file in this folder extends it."""
    path = locate(reference).absolute()
    pack = pack_at(path)
    if pack:
        stem = "my-rules" if pack == bundled.DEFAULT_PACK else f"my-{pack}"
        path = Path.cwd() / f"{stem}.yaml"
    elif not path.is_file() and (
        path.exists() or path.suffix not in (".yaml", ".yml") or not path.parent.is_dir()
    ):
        cause = OSError("it is not an ordinary file" if path.exists() else "there is no such file")
        raise RuleError([Problem(reference, 0, 0, "unreadable", *unreadable(reference, cause))])
    rules = f"format: 1\nname: {inline(path.stem)}\nextends: {pack or bundled.DEFAULT_PACK}\n"
    return EditedFile(path, rules), EditedFile(beside(path), f"format: 1\nrules: {inline(path.name)}\n")
