"""When something was said, and what it cost, from the forms in which hosts and providers give them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from ..support import limits

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECONDS_FROM = 1e11  # as seconds this is the year 5138, and as milliseconds 1973
_NUMBER = re.compile(r"(?!\d{8}$)\d+(\.\d*)?")  # eight digits are an ISO date

# Providers' names for counts, in lower case and without underscores. No share includes another.
_TOTALS = ("totaltokens", "totaltokencount", "total")
_SHARES = (
    ("inputtokens", "prompttokens", "requesttokens", "prompttokencount", "promptevalcount", "input"),
    ("outputtokens", "completiontokens", "responsetokens", "candidatestokencount", "evalcount", "output"),
    ("cachecreationinputtokens", "cachewriteinputtokens"),
    ("cachereadinputtokens",),
    ("thoughtstokencount",),
    ("tooluseprompttokencount",),
)


def parse_time(value: object) -> datetime:
    """In UTC, which a time without a zone is taken to be in already."""
    try:
        if isinstance(value, str):
            text = value.strip()
            value = float(text) if _NUMBER.fullmatch(text) else datetime.fromisoformat(text.upper())
        if isinstance(value, datetime):
            return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
        if isinstance(value, int | float) and not isinstance(value, bool):
            return _EPOCH + timedelta(seconds=value / 1000 if value >= _MILLISECONDS_FROM else value)
    except (ValueError, OverflowError):
        pass
    raise ValueError("must be a time, such as 2026-03-01T10:00:00Z, or seconds or milliseconds since 1970")


def parse_tokens(value: object) -> int:
    """A count, or the total of a provider's `usage`."""
    keys = value if isinstance(value, Mapping) else getattr(value, "__dict__", None)
    if keys is None:
        return _count(value)
    given = {str(key).replace("_", "").lower(): each for key, each in keys.items() if each is not None}
    for groups in ((_TOTALS,), _SHARES):
        found = [next((given[name] for name in names if name in given), None) for names in groups]
        if counts := [_count(each) for each in found if each is not None]:
            return _count(sum(counts))
    raise ValueError("must give `total_tokens`, or input and output tokens")


def _count(value: object) -> int:
    if isinstance(value, str) and value.strip().isdecimal():
        value = float(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError("must be a whole number of tokens")
    if not 0 <= value <= limits.LARGEST_NUMBER or value % 1:
        raise ValueError("must be a whole number of tokens, from 0 up")
    return int(value)
