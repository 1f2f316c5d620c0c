"""A conversation typed into a case as `Customer: ...` lines, and how to write it instead."""

from __future__ import annotations

import json
import re

from ...domain.narrative import Turn
from ...formats.speakers import SpeakerRoles
from ...support.wording import clipped, closest
from ...support.yaml_entries import Entry
from ...support.yaml_nodes import Pairs, Scalar

_SPOKEN = re.compile(r"(?:([^:\n]{1,40}):\s)?\s*(.*)")
_KEYS = (*Turn.model_fields, "role", "content", "messages", "turns", "id")
_FILE_NAME = re.compile(r"\S*|.*\.\w{1,5}")


def refused(conversation: Entry, speaker_roles: SpeakerRoles) -> bool:
    """Notes the first such line, if there is one. Only for a conversation that could not be read."""
    for member in conversation.each():
        if line := _line(member, in_a_list=conversation.is_list):
            speaker, words = line
            role = "assistant" if speaker_roles.leads(speaker) else "user"
            written = f"- {{role: {role}, content: {json.dumps(clipped(words), ensure_ascii=False)}}}"
            help = (
                f"Write a line for each message, as in `{written}`. The customer is the `user`, and the bot "
                "the `assistant`. Or save the chat as a file, and write `conversation: chat.txt`."
            )
            member.fail("wrong-type", "a message in a case needs a `role` and its `content`", help)
            return True
    return False


def _line(member: Entry, *, in_a_list: bool) -> tuple[str, str] | None:
    """Who speaks, if it says, and their words."""
    node = member.node
    if isinstance(node, Pairs) and node.pairs:
        key, value = node.pairs[0]
        if isinstance(value, Scalar) and not any(closest(each.text, _KEYS) for each, _ in node.pairs):
            return key.text, value.text
    elif isinstance(node, Scalar) and (in_a_list or not _FILE_NAME.fullmatch(node.text.strip())):
        spoken = _SPOKEN.match(node.text.strip())
        return spoken and (spoken[1] or "", spoken[2])
    return None
