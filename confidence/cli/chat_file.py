"""The files of a chat: the saved case, and its report."""

from __future__ import annotations

from datetime import datetime
from itertools import count
from pathlib import Path

from ..errors import InputError
from ..graph.model import parse
from ..investigation import archive
from ..investigation.orchestrator import Case
from ..investigation.report import report
from ..investigation.requests import StartCaseRequest
from ..llm import Provider
from ..runtime.facilitator import Facilitator
from ..support import encoding
from ..support.atomic_file import write_atomically
from ..support.wording import repair_surrogates
from .output import note


class CaseFile:
    def __init__(self, path: Path | None):
        self.path = path or _unused(Path(f"case-{datetime.now():%Y%m%d-%H%M%S}.json"))
        self._seen = b""  # what the file held when we last read or wrote it

    def open(self, version: str | None, facilitator: Facilitator, provider: Provider | None) -> Case:
        if not self.path.parent.is_dir():
            raise InputError("there is no such folder to save it in", file=str(self.path))
        self._seen = self._on_disk()
        if not (text := encoding.decode(self._seen)).strip():
            parse(StartCaseRequest, {"scenario": "-", "promptVersion": version})
            return Case.new(repair_surrogates(self.path.stem), version, facilitator, provider)
        try:
            case = Case(archive.loads(text), facilitator, provider)
            if version not in (None, case.record.prompt_version):
                raise InputError(
                    f"this case started with prompts {case.record.prompt_version}, and keeps them"
                )
        except InputError as error:
            raise error.at(str(self.path), None) from None
        return case

    def save(self, case: Case) -> None:
        """All or nothing, and never over what someone else has saved meanwhile."""
        if self._on_disk() not in (self._seen, b""):
            taken, self.path = self.path, _unused(self.path)
            note(f"note: {taken} was changed by something else, so this chat is now saved in {self.path}.")
        content = f"{case.dumps(indent=1)}\n".encode()
        write_atomically(self.path, content, mode=0o600)  # what people say in a case is private
        self._seen = content

    def _on_disk(self) -> bytes:
        if self.path.exists() and not self.path.is_file():
            raise InputError("a case must be saved in an ordinary file", file=str(self.path))
        return self.path.read_bytes() if self.path.exists() else b""


def write_report(case: Case, name: str) -> None:
    if name == "-":
        print(report(case), end="")
        return
    path = Path(name).expanduser()
    if path.is_file() and path.stat().st_size and not path.read_bytes().startswith(b"# Case report"):
        raise InputError(
            "it exists and is not a case report, so it is left alone. Give another name.", file=name
        )
    path.write_text(report(case), encoding="utf-8")
    note(f"The report is in {path}.")


def _unused(path: Path) -> Path:
    others = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(other for other in others if not other.exists()) if path.exists() else path
