"""ShareGPT, as data sets for training have it: `from` and `value`."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from ..builder import Keys
from .adapter import Adapter

_ROLES = {
    **dict.fromkeys(("chatgpt", "bing", "bard", "function_call", "tool_call"), "assistant"),
    **dict.fromkeys(("observation", "function_response", "tool_response"), "tool"),
}


def _unwrap(keys: Keys) -> Keys | None:
    sender = keys.get("from")
    if not isinstance(sender, str) or "value" not in keys:
        return None
    sender = sender.lower().replace("-", "_")
    message = {**keys, "role": _ROLES.get(sender, keys["from"]), "content": keys["value"], "value": None}
    if sender.endswith("_call") and (calls := _calls(keys["value"])):
        return message | {"content": None, "tool_calls": calls}
    return message


def _calls(value: object) -> list[Keys] | None:
    try:
        data = json.loads(value) if isinstance(value, str) else value
    except ValueError:
        return None
    calls: list[Any] = data if isinstance(data, list) else [data]
    named = all(isinstance(each, Mapping) and "name" in each and "arguments" in each for each in calls)
    return calls if named else None


ADAPTER = Adapter(unwrap=_unwrap)
