"""OpenAI's Chat Completions: calls and a refusal stand beside `content`."""

from collections.abc import Mapping

from ...errors import InputError
from ..model import Message
from .adapter import Adapter, Keys, make_call


def _read_keys(keys: Keys, message: Message) -> list[str]:
    calls = keys.get("tool_calls") or ([keys["function_call"]] if keys.get("function_call") else [])
    if not isinstance(calls, list | tuple):
        raise InputError("must be a list", ("tool_calls",))
    for index, call in enumerate(calls):
        function = (call.get("function") or call.get("custom") or call) if isinstance(call, Mapping) else None
        if not isinstance(function, Mapping):
            raise InputError(
                "must be a tool call, with a function's name and arguments", ("tool_calls", index)
            )
        arguments = function.get("arguments", function.get("args", function.get("input")))
        message.calls.append(make_call(call.get("id"), function.get("name"), arguments))
    return [keys["refusal"]] if isinstance(keys.get("refusal"), str) else []


ADAPTER = Adapter(plain_parts=("text", "image_url"), read_keys=_read_keys)
