"""Cursor's agent transcripts in text: `user:` or `assistant:` on a line above each message.

The assistant's reasoning, calls and results each come under a mark. The results are seldom filled in.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..exports.cursor import typed
from ..source import Omissions, Source
from .speech import Speech

NAME = "Cursor's transcript"
_SPEAKERS = {"user:": "user", "assistant:": "assistant", "A:": "assistant"}
_THINKING = re.compile(r"^\[Thinking\].*", re.MULTILINE)
_CALL = re.compile(r"^\[Tool call\].*(?:\n[ \t].*)*", re.MULTILINE)
_RESULT = re.compile(r"^\[Tool result\].*((?:\n(?!\[T).+)*)", re.MULTILINE)


def recognises(lines: list[str], source: Source) -> bool:
    spoken = list(filter(None, map(str.strip, lines)))
    return spoken[:1] == ["user:"] and any(line.startswith("<user_query>") for line in spoken)


def speeches(lines: Iterable[str], source: Source, omissions: Omissions) -> list[Speech]:
    said: list[Speech] = []
    for number, line in enumerate(lines, 1):
        if speaker := _SPEAKERS.get(line.strip() if not said else line.rstrip()):
            said.append(Speech(number, speaker, []))
        elif said:
            said[-1].lines.append(line)
    for speech in said:
        text = "".join(speech.lines)
        speech.lines = (typed(text) if speech.speaker == "user" else _prose(text, omissions)).split("\n")
    return said


def _prose(text: str, omissions: Omissions) -> str:
    omissions.unread["tool result"] += sum([bool(body.strip()) for body in _RESULT.findall(text)])
    text, calls = _CALL.subn("", _RESULT.sub("", text))
    omissions.skipped["tool call"] += calls
    return _THINKING.sub("", text)
