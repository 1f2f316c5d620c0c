"""The names that people give to the columns of a table of messages, or to the keys of a record."""

from __future__ import annotations

import re
from functools import lru_cache

from ..support.wording import normalise_name

_PUNCTUATION = re.compile(r"[_.*`:]")
_LONGEST_NAME = 100
_CONVERSATIONS = ("conversation", "dialogue", "dialog")
_CONTAINERS = (
    "chat",
    "session",
    "thread",
    "case",
    "ticket",
    "conv",
    "convo",
    "transcript",
    "interaction",
    "meeting",
    "issue",
)

# Compact, and each in order of preference.
CONVERSATION_KEYS = (
    *[f"{word}{end}" for word in _CONVERSATIONS for end in ("id", "uuid")],
    *[
        f"{word}{end}"
        for end in ("id", "uuid", "number", "no", "#", "key")
        for word in (*_CONTAINERS, "conversation")
    ],
    "interviewid",
)
HEADINGS = {
    "role": ("role", "speakerrole", "authorrole", "senderrole", "sendertype", "authortype"),
    "speaker": (
        *("speaker", "speakername", "name", "author", "sender", "from", "who", "participant", "user"),
        *("authorname", "sendername", "username", "displayname", "creator", "speakerid", "speakerlabel"),
    ),
    "text": (
        "text",
        "content",
        "message",
        "utterance",
        "messagetext",
        "body",
        "said",
        "messagebody",
        "transcript",
    ),
    "conversation": (
        *[f"{word}{end}" for word in _CONVERSATIONS for end in ("id", "")],
        *CONVERSATION_KEYS,
        *("session", "ticket", "thread", "case", "issue"),
    ),
    "id": ("id",),
    "behaviour": ("behaviour",),
    "time": (
        *(
            "at",
            "timestamp",
            "datetime",
            "createdat",
            "sentat",
            "created",
            "createddate",
            "timestampms",
            "ts",
        ),
        *("time", "starttime", "start", "date"),
    ),
    "date": ("date",),
    "tokens": ("tokens", "totaltokens"),
}


def compact(name: str) -> str:
    """The same for `Conversation ID`, `conversation_id` and `conversationId`."""
    return _compact(name[:_LONGEST_NAME])


@lru_cache(maxsize=4096)
def _compact(name: str) -> str:
    return _PUNCTUATION.sub("", normalise_name(name))
