"""Claude's `conversations.json`. An assistant's message holds its tool calls and their results, in order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...messages.attachments import with_files
from ..source import Omissions
from .record import Record, Said, live_branch, tool_call, tool_result

NAME = "Claude"
_NOT_SPOKEN = frozenset({"thinking", "redacted_thinking", "token_budget", "flag"})


def recognises(keys: Mapping[str, Any]) -> bool:
    return keys.get("sender") in ("human", "assistant") and not keys.keys().isdisjoint(
        {"uuid", "attachments"}
    )


def messages(records: Iterable[Record], holder: Record, omissions: Omissions) -> Iterator[Said]:
    for message in _live(list(records), holder, omissions):
        for read in _read(message, omissions):
            yield Said(message.path, {"at": message.get("created_at")} | read)


def _live(records: list[Record], holder: Record, omissions: Omissions) -> list[Record]:
    """Older exports name no parents, and list the messages in order."""
    by_id = {each.text("uuid"): each for each in records}
    parents = {id: each.text("parent_message_uuid") for id, each in by_id.items()}
    if not any(parent in by_id for parent in parents.values() if parent):
        return records
    inner = set(parents.values())
    leaves = [id for id in by_id if id not in inner] or list(by_id)
    leaf = holder.text("current_leaf_message_uuid")
    if leaf not in by_id:
        leaf = max(reversed(leaves), key=lambda id: by_id[id].text("created_at"))
    branch = live_branch(parents, leaf)
    omissions.skipped["replaced message"] += len(records) - len(branch)
    return [by_id[id] for id in branch]


def _read(message: Record, omissions: Omissions) -> Iterator[dict[str, Any]]:
    role, texts = message.text("sender"), []
    # `text` is the blocks run together, with a placeholder for each that is not text.
    blocks = message.parts("content")
    if not any(block.get("text") or block.get("type") == "tool_use" for block in blocks):
        texts.append(message.text("text"))
    for block in blocks:
        kind = block.text("type")
        if kind in ("tool_use", "tool_result") and any(texts):
            yield {"role": role, "content": "\n".join(filter(None, texts))}
            texts = []
        if kind == "tool_use":
            yield tool_call(block.text("id"), block.text("name"), block.get("input"))
        elif kind == "tool_result":
            content, name = _result(block, omissions), block.text("name")
            yield tool_result(block.text("tool_use_id"), content, failed=block.get("is_error"), name=name)
        elif "text" in block.keys:
            texts.append(block.text("text"))
        elif kind not in _NOT_SPOKEN:
            omissions.unread[f"'{kind}' part"] += 1
    parts = [{"type": "text", "text": text} for text in texts if text]
    for attached in message.children("attachments") + (
        message.children("files") or message.children("files_v2")
    ):
        if pasted := attached.text("extracted_content"):
            parts.append({"type": "text-plain", "text": pasted})
        else:  # every pasted image is called image.png, so a name alone does not make it the same file
            named = f"{message.text('uuid')}/{attached.text('file_name')}"
            parts.append({"type": "file", "file_id": attached.text("file_uuid", "id") or named})
    if parts:
        yield {"role": role, "content": parts}


def _result(block: Record, omissions: Omissions) -> Any:
    texts, files = [], []
    for part in block.parts("content"):
        if said := [part.text(key) for key in ("title", "url", "text", "file_path") if part.get(key)]:
            texts += said
        elif file := part.text("file_uuid", "uuid"):
            files.append(file)
        elif part.get("type") != "text":
            omissions.unread[f"'{part.text('type')}' part"] += 1
    return with_files("\n".join(texts), files)
