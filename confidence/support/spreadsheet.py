"""CSV cells that a spreadsheet shows as they were written."""

from __future__ import annotations

import re

# What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_NOT_TAKEN_AS_TEXT = re.compile(
    r"\s*[=+\-@＝＋－＠]|[\t\r\n]|(?:[\d.][\d\s.,:/%e+-]*|true|false)$", re.IGNORECASE
)


def cell(value: object) -> object:
    if isinstance(value, str):
        # Where the list separator is a semicolon, a spreadsheet starts a new cell at each.
        value = re.sub(r"(?<=[;\t\r\n])(?=[ \"]*[=+\-@])", "'", value)
        return f"'{value}" if _NOT_TAKEN_AS_TEXT.match(value) else value
    return f"{value:.10g}" if isinstance(value, float) else value
