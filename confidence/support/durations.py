"""Lengths of time, as people write them."""

from __future__ import annotations

import re

from .wording import counted

SPANS = {"week": 604_800, "day": 86_400, "hour": 3600, "minute": 60, "second": 1}
_SHORT = {"wk": "week", "hr": "hour", "min": "minute", "sec": "second"} | {unit[0]: unit for unit in SPANS}
_DURATION = re.compile(r"(\d{1,9}(?:\.\d{1,9})?)\s*([a-z]+?)(?:(?<=\w\w)s)?", re.ASCII)


def parse_duration(text: str) -> float | None:
    """The seconds in `30d` or `12 hours`, or None if it is no such thing."""
    match = _DURATION.fullmatch(" ".join(text.lower().split()))
    if not match or (unit := _SHORT.get(match[2], match[2])) not in SPANS:
        return None
    return float(match[1]) * SPANS[unit]


def in_words(seconds: float) -> str:
    """`2 days`, `90 minutes`."""
    for unit, span in SPANS.items():
        if unit != "week" and seconds % span == 0:
            return counted(int(seconds // span), unit)
    return f"{seconds:g} seconds"
