"""Reads a file's text as the command does, and gives what a test would ask of it."""

import io
import json
from dataclasses import dataclass

from confidence.errors import InputError
from confidence.formats import detect
from confidence.formats.speakers import SpeakerRoles
from confidence.formats.writing import json_lines_of


@dataclass
class Read:
    conversations: list
    notes: str
    errors: str

    @property
    def ids(self):
        return [each["id"] for each in self.conversations]

    @property
    def messages(self):
        assert not self.errors
        return [message for each in self.conversations for message in each.get("messages", ())]

    @property
    def said(self):
        """Who said what, with a call as its name and arguments."""
        return [
            (each.get("name") or each["role"], _words(each))
            for each in self.messages
            if each["role"] != "system"
        ]

    @property
    def times(self):
        return [each.get("at", "").removesuffix("+00:00") for each in self.messages]


def _words(message):
    content = message["content"]
    if isinstance(content, list):
        content = "\n".join(part.get("text", "<file>") for part in content)
    calls = [
        f"{call['function']['name']}({call['function']['arguments']})"
        for call in message.get("tool_calls", ())
    ]
    return "\n".join(filter(None, [content, *calls]))


def read(name, content, *facilitators):
    """`content` is bytes, text, or data to be saved as JSON or JSON Lines."""
    if not isinstance(content, str | bytes):
        lines = name.endswith(".jsonl")
        content = "\n".join(map(json.dumps, content)) if lines else json.dumps(content, indent=1)
    data = content.encode() if isinstance(content, str) else content
    conversations, notes, errors = [], [], []
    try:
        for each in detect.read(io.BytesIO(data), name, SpeakerRoles(facilitators, notes.append)):
            if isinstance(each, InputError):
                errors.append(str(each))
            else:
                conversations += json_lines_of(each)
    except InputError as error:
        errors.append(str(error))
    return Read(conversations, "\n".join(notes), "\n".join(errors))
