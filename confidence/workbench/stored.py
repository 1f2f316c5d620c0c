"""The store and the experiment, where the workbench was told of them. It only reads either."""

from __future__ import annotations

import base64
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..domain.vocabulary import NOTHING_DELIVERED
from ..errors import InputError
from ..messages.model import Message
from ..messages.transcript import Transcript, parse_transcript
from ..store import Store
from ..store.errors import NotFoundError

_LATEST = 10_000  # conversations that are opened at once
_PAGE = 50


class Stored:
    def __init__(self, db: str, experiment: str | None):
        self._db, self._experiment = db, experiment

    def offers(self) -> dict[str, object]:
        on_a_server = "://" in self._db or "=" in self._db
        return {"has_store": on_a_server or os.path.isfile(self._db), "experiment": self._experiment}  # noqa: PTH113

    def listing(self, after: str | None) -> dict[str, Any]:
        with Store(self._db, create=False) as store:
            return store.conversations(after=after, limit=_PAGE)

    def latest(self) -> list[str]:
        with Store(self._db, create=False) as store:
            pages = [store.conversations(limit=_PAGE)]
            while pages[-1]["next"] and len(pages) * _PAGE < _LATEST:
                pages.append(store.conversations(after=pages[-1]["next"], limit=_PAGE))
        return [each["id"] for page in pages for each in page["conversations"]]

    def conversations(self, ids: list[str]) -> Iterator[tuple[Transcript, str]]:
        """Those that are still there, each with a note on its part in an experiment."""
        with Store(self._db, create=False) as store:
            for id in ids:
                with suppress(NotFoundError):
                    data = json.loads(next(store.export([id], decisions=True)))
                    transcript = parse_transcript(data)
                    exposure = next((each.get("experiment") for each in data["decisions"]), None) or {}
                    if exposure.get("deliver", True):
                        yield transcript, f"arm {exposure['arm']}" if exposure.get("arm") else ""
                    else:
                        yield _unadvised(transcript), "holdout: no advice was given"

    def report(self, by: str | None) -> dict[str, Any]:
        """Its plots come as pictures, in which nothing can run."""
        if self._experiment is None:
            raise InputError("the workbench was started without --experiment")
        from ..experiments.report.data import report_data
        from ..experiments.report.plots import figures

        report = report_data(self._experiment, self._db, by)
        plots = {name: base64.b64encode(svg.encode()).decode() for name, svg in figures(report).items()}
        return report | {"plots": plots}


def _unadvised(transcript: Transcript) -> Transcript:
    """A replay takes its own advice to have been followed, unless it is told otherwise."""
    for at, step in enumerate(transcript.steps):
        if not isinstance(step, Message):
            transcript.steps[at] = step.model_copy(update={"delivered": step.delivered or NOTHING_DELIVERED})
        elif step.role == "assistant":
            step.behaviour = step.behaviour or NOTHING_DELIVERED
    return transcript
