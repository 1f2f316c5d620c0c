"""OpenAI's Chat Completions, and the many APIs like it: calls and a refusal stand beside `content`."""

from __future__ import annotations

from collections.abc import Mapping

from ...errors import InputError
from ..builder import Builder, Keys, make_call
from ..model import Call
from ..plain_data import plain
from .adapter import Adapter, file_part, first, reply_in, text_part, without

_FILE_LISTS = ("images", "attachments", "experimental_attachments")  # Ollama's, OpenAI's and Vercel's


def calls_in(listed: object) -> list[Call]:
    if not isinstance(listed, list | tuple):
        raise InputError("must be a list", ("tool_calls",))
    calls = []
    for index, given in enumerate(listed):
        call = given if type(given) is dict else plain(given)
        function = (call.get("function") or call.get("custom") or call) if type(call) is dict else None
        if type(function) is not dict and type(function := plain(function)) is not dict:
            cause = "must be a tool call, with a function's name and arguments"
            raise InputError(cause, ("tool_calls", index))
        arguments = first(function, "arguments", "args", "input")
        if arguments is None:  # they may be under some other name
            rest = without(function, "id", "type", "index", "name", "error")
            arguments = next(iter(rest.values())) if len(rest) == 1 else rest
        calls.append(make_call(call.get("id"), function.get("name"), arguments))
    return calls


def read_calls(keys: Keys, builder: Builder) -> None:
    # LangChain lists here again the calls that are parts of the content, where they may be unfinished.
    parts = {call.id: call for piece in builder.pieces for call in piece.calls if call.id}
    for call in calls_in(keys.get("tool_calls") or keys.get("toolcalls") or [keys.get("function_call")]):
        if earlier := parts.get(call.id):
            earlier.name, earlier.text = call.name, call.text
        else:
            builder.add_call(call)


def read_refusal(keys: Keys, builder: Builder) -> None:
    if isinstance(keys["refusal"], str):
        builder.say(keys["refusal"])


def read_audio(keys: Keys, builder: Builder) -> None:
    if isinstance(keys["audio"], Mapping):
        file_part(keys["audio"], builder)


def _read_files(keys: Keys, builder: Builder) -> None:
    for key in filter(keys.get, _FILE_LISTS):
        for file in keys[key] if isinstance(keys[key], list | tuple) else [None]:
            if not builder.attach(file.get("value", file) if isinstance(file, Mapping) else file):
                builder.unread(f"A message's `{key}`")


ADAPTER = Adapter(
    content={
        "text": text_part,
        **dict.fromkeys(("image_url", "video_url", "audio_url", "input_audio", "file"), file_part),
    },
    parts={"refusal": text_part},
    unwrap=lambda keys: reply_in(keys, keys.get("choices"), "message"),
    keys={
        **dict.fromkeys(("tool_calls", "toolcalls", "function_call"), read_calls),
        "refusal": read_refusal,
        "audio": read_audio,
        **dict.fromkeys(_FILE_LISTS, _read_files),
    },
)
