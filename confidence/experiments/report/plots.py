"""How each effect's interval has narrowed as units came in, drawn as SVG."""

from __future__ import annotations

import io
import threading
import warnings
from collections.abc import Mapping
from typing import Any

from ...support import extras
from ...support.wording import clipped

# The control's grey, then Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#7b8494", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_MOST_PLOTS = 12
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",  # text stays text, so the browser finds a font for any script
    "svg.hashsalt": "confidence",
    "text.parse_math": False,
    "text.usetex": False,
    "font.family": "sans-serif",
    "font.sans-serif": ["Segoe UI", "Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.edgecolor": "#c5cad3",
    "axes.labelcolor": "#566070",
    "xtick.color": "#566070",
    "ytick.color": "#566070",
    "ytick.major.size": 0,
}
_ONE_AT_A_TIME = threading.Lock()  # Matplotlib's settings are global


def colours(report: Mapping[str, Any]) -> dict[str, str]:
    control, *others = [arm["name"] for arm in report["arms"]]
    return {control: COLOURS[0]} | {arm: COLOURS[1 + n % (len(COLOURS) - 1)] for n, arm in enumerate(others)}


def figures(report: Mapping[str, Any]) -> dict[str, str]:
    """An SVG document by metric, for the first dozen that have an interval."""
    extras.require("experiments", "matplotlib")
    from matplotlib import rc_context

    drawable = [metric for metric in report["metrics"] if any(map(_bounded, metric["effects"]))]
    with _ONE_AT_A_TIME, rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        return {metric["name"]: _figure(metric, colours(report)) for metric in drawable[:_MOST_PLOTS]}


def _bounded(effect: Mapping[str, Any]) -> list[dict[str, float]]:
    return [look for look in effect["series"] if look["low"] is not None]


def _figure(metric: Mapping[str, Any], colour_of: Mapping[str, str]) -> str:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(8.6, 2.7) if metric["role"] == "primary" else (4.2, 2.3), layout="constrained")
    axes = figure.subplots()
    scale, reach, lines, labels = 100 if metric["percentage"] else 1, [0.0], [], []
    for effect in metric["effects"]:
        if not (looks := _bounded(effect)):
            continue
        units = [look["units"] for look in looks]
        middle, low, high = ([look[key] * scale for look in looks] for key in ("difference", "low", "high"))
        colour = colour_of[effect["arm"]]
        axes.fill_between(units, low, high, color=colour, alpha=0.14, linewidth=0)
        lines += axes.plot(units, middle, color=colour, linewidth=1.6)
        axes.vlines(units[-1], low[-1], high[-1], color=colour, linewidth=1.6)
        axes.plot(units[-1], middle[-1], "o", color=colour, markersize=4)
        labels.append(clipped("".join(filter(str.isprintable, effect["arm"])), 24))
        # The first intervals are so wide that they would flatten the rest, so they may run off the plot.
        reach += [*low[len(low) // 4 :], *high[len(high) // 4 :]]
    margin = (max(reach) - min(reach)) * 0.15
    axes.set_ylim(min(reach) - margin, max(reach) + margin)
    axes.set_xlim(left=0)
    axes.axhline(0, color="#1c2430", linewidth=0.8)
    axes.grid(axis="y", color="#e8eaee")
    axes.set_axisbelow(True)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 2.5, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter(lambda value, _: f"{value:+,g}" if abs(value) > margin / 1e6 else "0")
    axes.set_xlabel("Units in the arm and the control")
    axes.set_ylabel("Difference, in points" if metric["percentage"] else "Difference")
    if len(metric["effects"]) > 1:
        legend = figure.legend(lines, ["-"] * len(lines), loc="outside upper right", ncols=3, frameon=False)
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set_text(label)  # given outright, one that starts with _ would be left out
    drawn = io.StringIO()
    figure.savefig(drawn, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return drawn.getvalue()
