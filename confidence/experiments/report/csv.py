"""The report as CSV: a row for each metric and arm."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Mapping
from typing import Any

_EFFECT = ("control_mean", "difference", "low", "high", "finding")
_COLUMNS = (
    *("experiment", "metric", "role", "direction", "arm", "units", "missing", "late", "mean"),
    *(*_EFFECT, "verdict", "checks", "description"),
)
# What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_NOT_TAKEN_AS_TEXT = re.compile(
    r"\s*[=+\-@＝＋－＠]|[\t\r\n]|(?:[\d.][\d\s.,:/%e+-]*|true|false)$", re.IGNORECASE
)


def to_csv(report: Mapping[str, Any]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS)
    writer.writeheader()
    common = {
        "experiment": report["experiment"],
        "description": report["description"],
        "verdict": report["verdict"]["headline"],
        "checks": " ".join(check["message"] for check in report["checks"] if check["status"] != "ok"),
    }
    for metric in report["metrics"]:
        about = {"metric": metric["name"], "role": metric["role"], "direction": metric["direction"]}
        effects = {each["arm"]: {key: each[key] for key in ("mean", *_EFFECT)} for each in metric["effects"]}
        for arm in metric["arms"]:
            row = common | about | arm | effects.get(arm["arm"], {})
            writer.writerow({key: _cell(value) for key, value in row.items()})
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):
        # Where the list separator is a semicolon, a spreadsheet starts a new cell at each.
        value = re.sub(r"(?<=[;\t\r\n])(?=[ \"]*[=+\-@])", "'", value)
        return f"'{value}" if _NOT_TAKEN_AS_TEXT.match(value) else value
    return f"{value:.10g}" if isinstance(value, float) else value
