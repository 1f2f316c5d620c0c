"""Numbers and times as a person reads them. Every form of the report shows the same ones."""

from __future__ import annotations

from datetime import UTC, datetime
from math import floor, log10

NONE = "–"


def shown(
    control_mean: float | None,
    mean: float | None,
    difference: float | None,
    low: float | None,
    high: float | None,
    *,
    share: bool,
) -> dict[str, str]:
    """To as many places as the interval's width warrants. A difference of shares is in percentage points."""
    scale = 100 if share else 1
    width = high - low if low is not None and high is not None else abs(control_mean or mean or 0)
    places = min(max(1 - floor(log10(width * scale)), int(share)), 12) if width else 1

    def figure(number: float | None, sign: str = "", unit: str = "") -> str:
        if number is None:
            return NONE
        return f"{number * scale:{sign}z,.{places}f}{unit if share else ''}"

    def bound(number: float | None) -> str:
        # A bound that only just clears zero must not be shown as zero beside the word "better".
        return (
            f"{number * scale:+.1g}" if number and not round(number * scale, places) else figure(number, "+")
        )

    return {
        "control_mean": figure(control_mean, unit="%"),
        "mean": figure(mean, unit="%"),
        "difference": figure(difference, "+", " points"),
        "interval": NONE if low is None else f"{bound(low)} to {bound(high)}",
    }


def roughly(number: float) -> int:
    """Rounded up to two figures, since an estimate is no better than that."""
    step = 10 ** max(floor(log10(max(number, 1))) - 1, 0)
    return int(-(-number // step) * step)


def when(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M UTC")
