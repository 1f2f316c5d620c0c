"""The report as CSV: a row for each metric and arm."""

from __future__ import annotations

import csv
import io
from collections.abc import Mapping
from typing import Any

from ...support.spreadsheet import cell

_EFFECT = ("control_mean", "difference", "low", "high", "finding")
_COLUMNS = (
    *("experiment", "metric", "role", "direction", "arm", "units", "missing", "late", "mean"),
    *(*_EFFECT, "verdict", "checks", "description", "advice", "exploratory_group"),
)


def to_csv(report: Mapping[str, Any]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS)
    writer.writeheader()
    common = {
        "experiment": report["experiment"],
        "description": report["description"],
        "verdict": report["verdict"]["headline"],
        "advice": f"{report['advice']['headline']} {report['advice']['why']}",
        "checks": " ".join(check["message"] for check in report["checks"] if check["status"] != "ok"),
    }
    for metric in report["metrics"]:
        about = {"metric": metric["name"], "role": metric["role"], "direction": metric["direction"]}
        effects = {each["arm"]: _figures(each) for each in metric["effects"]}
        for arm in metric["arms"]:
            row = common | about | arm | effects.get(arm["arm"], {})
            if report["verdict"]["status"] == "unreliable" and "finding" in row:
                row["finding"] = "cannot be trusted"
            writer.writerow({key: cell(value) for key, value in row.items()})
    for group in (breakdown := report["breakdown"] or {}).get("groups", ()):
        about = {
            "metric": breakdown["metric"],
            "role": "exploratory",
            "arm": group["arm"],
            "units": group["units"],
        }
        about["exploratory_group"] = f"{breakdown['fact']}: {group['value'] or '(not given)'}"
        writer.writerow({key: cell(value) for key, value in (common | about | _figures(group)).items()})
    return text.getvalue()


def _figures(effect: Mapping[str, Any]) -> dict[str, Any]:
    return {key: effect.get(key) for key in ("mean", *_EFFECT)}
