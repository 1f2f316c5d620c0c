"""ChatGPT's `conversations.json`: a chat is a tree of nodes, and `current_node` ends the live branch."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...messages.attachments import with_files
from ..source import Omissions
from .record import Record, Said, live_branch, tool_call, tool_result

NAME = "ChatGPT"
_NOT_SPOKEN = frozenset({"thoughts", "reasoning_recap", "user_editable_context", "model_editable_context"})
_THINKER = "a8km123"  # the "tool" that some models' reasoning is exported under
_SOUND = frozenset(
    {"audio_asset_pointer", "real_time_user_audio_video_asset_pointer"}
)  # its words are beside it
_CITATION = re.compile(
    r"\ue200(?:file)?cite\ue202[^\ue200\ue201]{0,500}\ue201|【\d+(?::\d+)?†[^】]{0,200}】|[\ue203\ue204\ue206]"
)


def recognises(keys: Mapping[str, Any]) -> bool:
    return "message" in keys and ("children" in keys or "parent" in keys)


def messages(records: Iterable[Record], holder: Record, omissions: Omissions) -> Iterator[Said]:
    nodes = {node.text("id") or str(node.path[-1]): node for node in records}
    parents = {id: node.text("parent") for id, node in nodes.items()}
    for id, node in nodes.items():
        parents |= {child: id for child in map(str, node.items("children")) if parents.get(child) == ""}
    leaf = holder.text("current_node")
    branch = live_branch(parents, leaf if leaf in nodes else _latest_leaf(nodes, parents))
    omissions.skipped["replaced message"] += sum(
        [bool(nodes[id].get("message")) for id in nodes.keys() - {*branch}]
    )
    open_call = ""
    for id in branch:
        message = nodes[id].child("message")
        role, recipient = message.child("author").text("role"), message.text("recipient")
        hidden = message.child("metadata").get("is_visually_hidden_from_conversation") and role != "tool"
        hidden = hidden or message.child("author").get("name") == _THINKER
        if not message.keys or hidden or message.child("content").text("content_type") in _NOT_SPOKEN:
            continue
        text, files = _content(message, omissions)
        if not text.strip() and not files:
            continue
        if role == "tool":
            failed = message.child("content").text("content_type") == "system_error" or None
            name = message.child("author").text("name")
            read, open_call = (
                tool_result(open_call or id, with_files(text, files), failed=failed, name=name),
                "",
            )
        elif role == "assistant" and recipient not in ("", "all"):
            read, open_call = tool_call(id, recipient, text), id
        else:
            read = {"role": role, "content": with_files(text, files)}
        yield Said(message.path, read | {"at": message.get("create_time")})


def _latest_leaf(nodes: dict[str, Record], parents: dict[str, str]) -> str:
    def written(id: str) -> float:
        time = nodes[id].child("message").get("create_time")
        return time if isinstance(time, int | float) else 0

    inner = set(parents.values())
    return max(reversed([id for id in nodes if id not in inner] or list(nodes)), key=written)


def _content(message: Record, omissions: Omissions) -> tuple[str, list[str]]:
    content = message.child("content")
    texts, files = [content.text("text", "result", "summary")], []
    for part in content.parts("parts"):
        if part.text("content_type") in _SOUND:
            continue
        if pointer := part.text("asset_pointer"):
            files.append(pointer.rpartition("//")[2])
        elif "text" in part.keys:
            texts.append(part.text("text"))
        else:
            omissions.unread[f"'{part.text('content_type')}' part"] += 1
    if content.keys and not content.keys.keys() & {"parts", "text", "result"}:
        omissions.unread[f"'{content.text('content_type')}' message"] += 1
    files += [each.text("id", "name") for each in message.child("metadata").children("attachments")]
    return _CITATION.sub("", "\n".join(filter(None, texts))), [*filter(None, dict.fromkeys(files))]
