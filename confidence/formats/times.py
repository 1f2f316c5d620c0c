"""Timestamps as people and their tools write them, turned into a message's `at`.

One stamp may not say whether 01/02 is in January, or 10:05 is in the morning. So a `Clock` is shown all the
stamps of a file before it is asked about any.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import NamedTuple

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?i:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_ORDINAL = r"\d\d?(?:st|nd|rd|th)?"
NUMERIC_DATE = r"\d{1,4}(?:[-/年]|\.\s?)\d\d?(?:[-/月]|\.\s?)\d{1,4}[.日]?"
_DATE = (
    r"(?:(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},?\s)?"
    rf"(?:{NUMERIC_DATE}|\d\d?[-/.]\d\d?\.?|(?:{_ORDINAL}[\s-]{_MONTH}|{_MONTH}\s{_ORDINAL})(?:,?[\s-]\d{{4}}|-\d\d)?"
    r"|(?i:today|yesterday))"
)
# The halves of the day, in the languages whose phones use a 12-hour clock.
_AM = r"(?i:a\.?\s?m\b\.?|vorm\.|ص\b|öö\b|上午|凌晨|清晨|早上|午前|오전|da manhã|da madrugada|in the morning)"
_PM = (
    r"(?i:p\.?\s?m\b\.?|nachm\.|م\b|ös\b|下午|中午|傍晚|晚上|午後|오후|da tarde|da noite"
    r"|in the (?:afternoon|evening))"
)
_HALF = rf"(?:{_AM}|{_PM})"
_ZONE = (
    r"(?:Z\b|\s?(?:UTC|GMT)(?:[+-]\d\d?(?::?\d\d)?)?|\s?[+-](?:0\d|1[0-4]):?[034][05](?![\d:])"
    r"|\s(?:[ECMP][SD]T|CES?T|BST)\b)"
)


def _clock(separator: str) -> str:
    digits = rf"\d{{1,3}}{separator}\d\d(?:{separator}\d\d)?(?:[.,]\d{{1,9}})?"
    return rf"(?:{_HALF}\s?)?{digits}(?:\s?{_HALF})?{_ZONE}?"


CLOCK = _clock("[:.]")  # 21.10 is a time only where a date stands beside it
SINCE_1970 = r"1[4-9]\d{8}(?:\d{3}|\.\d{1,6})?"  # from 2014 to 2033: other numbers are likelier ids
# It has no groups, so that it can be part of any pattern.
STAMP = (
    rf"(?:{_DATE}(?:[,،]?\s{{1,2}}(?:at\s|-\s|klo\s|kl\.\s)?|T){CLOCK}|{_clock(':')}(?:,?\s{NUMERIC_DATE})?)"
)

_ANY_STAMP = re.compile(STAMP)
_ANY_DATE = re.compile(rf"(?<![\d:]){_DATE}(?![\d:])")
_DIGITS = re.compile(r"(\d{1,3})[:.](\d\d?)(?:[:.](\d\d?)(?!\d))?(?:[.,](\d{1,9}))?")
_OFFSET = re.compile(r"([+-])(\d\d?):?(\d\d)?$")
_IS_AM, _IS_PM, _IS_MONTH = re.compile(_AM), re.compile(_PM), re.compile(rf"\b{_MONTH}")
_NUMBER = re.compile(r"\d{1,20}(?:\.\d{1,20})?")
_SPREADSHEET_EPOCH_DAY = 25_569
_SPREADSHEET_DAYS = (36_526, 73_051)  # the years 2000 to 2099
_EPOCH = date(1970, 1, 1)
_NO_YEAR = 1972  # a leap year, so that any day is in it
_DAY = 86_400
_FIRST_EPOCH_SECOND, _LAST_EPOCH_SECOND = 10**8, 10**11  # below: a count of something; above: milliseconds
_SMALL_HOURS = 6  # few talk before this, so 02:10 may well be two minutes into a recording


class _Stamp(NamedTuple):
    day_first: date | None
    month_first: date | None
    dated: bool
    clock: tuple[int, ...]
    fraction: float
    half: str
    zone: str


def is_stamp(text: str) -> bool:
    return bool(_ANY_STAMP.fullmatch(text))


def _day(year: int, month: int, day: int) -> date | None:
    with suppress(ValueError):
        return date(year + 2000 if year < 100 else year, month, day)
    return None


def _days(text: str) -> tuple[date | None, date | None]:
    """The date if its day comes first, and if its month does."""
    words = re.findall(r"\d+", text)
    numbers = [*map(int, words), _NO_YEAR]
    if month := _IS_MONTH.search(text):
        day = _day(numbers[1], _MONTHS.index(month[0][:3].lower()) + 1, numbers[0])
    elif not words:
        day = None  # "Yesterday"
    elif len(words[0]) > 2:
        day = _day(*numbers[:3])
    else:
        first, second, year = numbers[:3]
        # Nobody who writes dates with full stops puts the month first, unless it cannot be the day.
        day_first = _day(year, second, first)
        return day_first, None if day_first and "." in text else _day(year, first, second)
    return day, day


def _parse(text: str) -> _Stamp | None:
    found = _ANY_DATE.search(text)
    if found and ":" in text[: found.start()] and not re.fullmatch(NUMERIC_DATE, found[0]):
        found = None  # the end of 00:05.25
    rest = text.replace(found[0], " ", 1) if found else text
    digits = _DIGITS.search(rest)
    if not digits and not found:
        return None
    offset = _OFFSET.search(rest[digits.end() :].strip(" )]")) if digits else None
    return _Stamp(
        *(_days(found[0]) if found else (None, None)),
        dated=bool(found),
        clock=tuple([int(part) for part in digits.groups()[:3] if part]) if digits else (0, 0),
        fraction=float(f"0.{digits[4] or 0}") if digits else 0,
        half="am" if _IS_AM.search(rest) else "pm" if _IS_PM.search(rest) else "",
        zone=f"{offset[1]}{int(offset[2]):02}:{offset[3] or '00'}" if offset and found else "",
    )


def _certain(text: str) -> str | float | None:
    """An ISO 8601 time, or one counted from 1970, needs no help from the rest of the file."""
    if _NUMBER.fullmatch(text):
        seconds = float(text)
        while seconds > _LAST_EPOCH_SECOND:
            seconds /= 1000
        return seconds if seconds >= _FIRST_EPOCH_SECOND else None
    if text[4:5] == "-":
        with suppress(ValueError):
            return datetime.fromisoformat(text).isoformat()
    return None


class _Order:
    """How well a file's dates bear being read day first, or month first."""

    def __init__(self) -> None:
        self.impossible = self.backward = self.travelled = 0
        self._last: date | None = None

    def add(self, day: date | None) -> None:
        self.impossible += day is None
        if day and self._last:
            self.backward += day < self._last
            self.travelled += abs((day - self._last).days)
        self._last = day or self._last


class Clock:
    """`observe` every stamp, `settle`, and then ask for each one's `at`, in order."""

    def __init__(self) -> None:
        self._orders = _Order(), _Order()
        self._doubtful_date = self._first_short = self._unreadable = ""
        self._twelve_hours = self._elapsed = self._month_first = False
        self._number, self._in_days, self._in_seconds = "", True, False  # of small bare numbers
        self._day, self._seconds = _EPOCH, 0.0

    def observe(self, text: str) -> None:
        if not text or _certain(text):
            return
        if _NUMBER.fullmatch(text):
            self._number = self._number or text
            self._in_days &= _SPREADSHEET_DAYS[0] <= float(text) < _SPREADSHEET_DAYS[1]
            self._in_seconds |= "." in text
            return
        stamp = _parse(text[:100])
        if stamp is None or (stamp.dated and not (stamp.day_first or stamp.month_first)):
            self._unreadable = self._unreadable or text[:100]
            return
        self._twelve_hours |= bool(stamp.half)
        if stamp.dated:
            self._orders[0].add(stamp.day_first)
            self._orders[1].add(stamp.month_first)
            if stamp.day_first != stamp.month_first:
                self._doubtful_date = self._doubtful_date or text
        elif len(stamp.clock) == 2:
            opens_at_zero = not self._first_short and stamp.clock[0] == 0
            self._elapsed |= opens_at_zero or stamp.clock[0] > 23
            self._first_short = self._first_short or text
        else:
            self._elapsed |= stamp.clock[0] < _SMALL_HOURS  # 59:58 is followed by 1:00:03

    def settle(self, notify: Callable[[str], None]) -> None:
        """Decides what no single stamp could, and says so where the whole file cannot either."""
        day, month = [(order.impossible, order.backward, order.travelled) for order in self._orders]
        self._month_first = month < day or (month == day and self._twelve_hours)
        self._elapsed &= not self._twelve_hours
        if self._doubtful_date and (day[:2] == month[:2] or (day[0] and month[0])):
            notify(
                f"dates such as '{self._doubtful_date}' are ambiguous, and are read with the "
                f"{'month' if self._month_first else 'day'} first. Write them as year-month-day to be sure."
            )
        short = _parse(self._first_short)
        if short and short.clock[0] < _SMALL_HOURS and not (self._elapsed or self._twelve_hours):
            notify(f"times such as '{self._first_short}' are ambiguous, and are read as hours and minutes.")
        if self._number and not (self._in_days or self._in_seconds):
            notify(f"times such as '{self._number}' have no unit, so those messages have none.")
        if self._unreadable:
            notify(f"times such as '{self._unreadable}' cannot be read, so those messages have none.")

    def at(self, text: str) -> str | float | None:
        """A time with no date is on the day of the one before, or else on the first of January 1970."""
        if not text or (certain := _certain(text)):
            return certain if text else None
        if _NUMBER.fullmatch(text):
            if self._in_days:
                return round((float(text) - _SPREADSHEET_EPOCH_DAY) * _DAY)
            return float(text) if self._in_seconds else None
        if (stamp := _parse(text[:100])) is None:
            return None
        clock = (
            (0, *stamp.clock) if len(stamp.clock) == 2 and self._elapsed and not stamp.dated else stamp.clock
        )
        hours, minutes, seconds = (*clock, 0)[:3]
        if stamp.half and hours <= 12:
            hours = hours % 12 + 12 * (stamp.half == "pm")
        since_midnight = hours * 3600 + minutes * 60 + seconds + stamp.fraction
        day = (self._month_first and stamp.month_first) or stamp.day_first or stamp.month_first
        if stamp.dated and not day:
            return None
        try:
            past_midnight = since_midnight < self._seconds - _DAY / 2
            self._day, self._seconds = day or self._day + timedelta(days=past_midnight), since_midnight
            midnight = datetime.combine(self._day, datetime.min.time())
            return (midnight + timedelta(seconds=since_midnight)).isoformat() + stamp.zone
        except OverflowError:
            return None
