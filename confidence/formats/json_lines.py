"""JSON Lines: a conversation, a message or a turn on each line.

A message or a turn may say which conversation it belongs to, with `conversation_id`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from ..errors import InputError
from ..messages.parse import is_message
from ..messages.transcript import Transcript, is_conversation, parse_id, parse_step, parse_transcript
from .grouping import Row, grouped
from .json_yaml import json_value


def value_of(line: str) -> Any:
    text = line.strip().removesuffix(",")
    value, end = json_value(text)
    if end < len(text):
        raise InputError(f"this is not valid JSON: there is more after the value, at column {end + 1}")
    return value


def is_record(line: str) -> bool:
    """Whether a line is a whole object or list by itself."""
    try:
        return isinstance(value_of(line), dict | list)
    except InputError:
        return False


def records(lines: Iterable[str], file: str) -> Iterator[Row | Transcript | InputError]:
    """Each line as soon as it is read. One that cannot be read at all is taken to be like the one before."""
    id: str | None = None  # the conversation of the line before, if that was a message or a turn
    for number, line in enumerate(lines, 1):
        if line.isspace() or not line:
            continue
        try:
            data = value_of(line)
            if not isinstance(data, dict | list):
                raise InputError("a line must hold a conversation, a message or a turn")
            if isinstance(data, list) or is_conversation(data) or _lacks_its_body(data, id):
                id = None
                yield parse_transcript(data)
            else:
                id = _pop_id(data)
                yield Row.parsed(number, id, parse_step, data)
        except InputError as error:
            yield error.at(file, number) if id is None else Row(number, id, error)


def _lacks_its_body(data: dict[str, Any], id: str | None) -> bool:
    return id is None and "id" in data and not is_message(data) and not data.keys() & {"question", "answer"}


def _pop_id(data: dict[str, Any]) -> str:
    id = data.pop("conversation_id", None)
    return "" if id in (None, "") else parse_id(id)


def read(lines: Callable[[], Iterable[str]], file: str) -> Iterator[Transcript | InputError]:
    last_lines: dict[str, int] = {}
    for number, line in enumerate(lines(), 1):
        if '"conversation_id"' in line:
            with suppress(InputError):
                data = value_of(line)
                if isinstance(data, dict) and not is_conversation(data) and (id := _pop_id(data)):
                    last_lines[id] = number
    return grouped(records(lines(), file), last_lines, file)
