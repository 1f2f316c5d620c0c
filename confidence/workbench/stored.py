"""The store and the experiment, where the workbench was told of them. It only reads either."""

from __future__ import annotations

import base64
import os
from typing import Any

from ..errors import InputError
from ..store import Store


class Stored:
    def __init__(self, db: str, experiment: str | None):
        self._db, self._experiment = db, experiment

    def offers(self) -> dict[str, object]:
        on_a_server = "://" in self._db or "=" in self._db
        return {"has_store": on_a_server or os.path.isfile(self._db), "experiment": self._experiment}  # noqa: PTH113

    def listing(self, after: str | None) -> dict[str, Any]:
        with Store(self._db, create=False) as store:
            return store.conversations(after=after, limit=50)

    def conversation(self, id: str) -> bytes:
        with Store(self._db, create=False) as store:
            return "".join(store.export([id])).encode()

    def report(self) -> dict[str, Any]:
        """Its plots come as pictures, in which nothing can run."""
        if self._experiment is None:
            raise InputError("the workbench was started without --experiment")
        from ..experiments.report.data import report_data
        from ..experiments.report.plots import figures

        report = report_data(self._experiment, self._db)
        plots = {name: base64.b64encode(svg.encode()).decode() for name, svg in figures(report).items()}
        return report | {"plots": plots}
