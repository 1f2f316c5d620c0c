"""The report as one HTML page that needs no script and no network, so it can be mailed or archived."""

from __future__ import annotations

from base64 import b64encode
from collections import Counter
from collections.abc import Mapping
from typing import Any

from ...support import extras
from . import plots

_HALF = 46  # percent of a strip's width, on each side of zero


def to_html(report: Mapping[str, Any]) -> str:
    extras.require("experiments", "jinja2", "matplotlib")
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"count": "{:,}".format, "share": "{:.1%}".format}
    images = {name: b64encode(svg.encode()).decode() for name, svg in plots.figures(report).items()}
    return environment.get_template("page.html").render(
        report=report, images=images, colours=plots.colours(report), strip=_strip, mix=_mix(report)
    )


def _strip(effect: Mapping[str, Any], metric: Mapping[str, Any]) -> list[str]:
    """Where an interval's ends and middle lie, on a scale that all the metric's arms share."""
    reach = max([abs(each[end] or 0) for each in metric["effects"] for end in ("low", "high")])
    return [f"{50 + _HALF * effect[key] / reach:.1f}%" for key in ("low", "difference", "high")]


def _mix(report: Mapping[str, Any]) -> dict[str, dict[str, float]]:
    """By behaviour, commonest first: its share of each arm's turns."""
    arms = {arm["name"]: Counter(arm["behaviours"]) for arm in report["arms"] if arm["behaviours"]}
    return {
        behaviour: {name: turns[behaviour] / turns.total() for name, turns in arms.items()}
        for behaviour, _ in sum(arms.values(), Counter()).most_common()
    }
