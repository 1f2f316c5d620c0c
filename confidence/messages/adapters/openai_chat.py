"""OpenAI's Chat Completions, and the many APIs like it: calls and a refusal stand beside `content`."""

from __future__ import annotations

from collections.abc import Mapping

from ...errors import InputError
from ..builder import Builder, Keys, make_call
from ..plain_data import plain
from .adapter import Adapter, file_part, first, text_part


def read_calls(keys: Keys, builder: Builder) -> None:
    calls = keys.get("tool_calls") or keys.get("toolcalls") or [keys.get("function_call")]
    if not isinstance(calls, list | tuple):
        raise InputError("must be a list", ("tool_calls",))
    # LangChain lists here again the calls that are parts of the content, where they may be unfinished.
    listed = {call.id: call for piece in builder.pieces for call in piece.calls if call.id}
    for index, given in enumerate(calls):
        call = given if isinstance(given, Mapping) else plain(given)
        function = (call.get("function") or call.get("custom") or call) if isinstance(call, Mapping) else None
        if not isinstance(function, Mapping):
            cause = "must be a tool call, with a function's name and arguments"
            raise InputError(cause, ("tool_calls", index))
        made = call.get("id"), function.get("name"), first(function, "arguments", "args", "input")
        if listed and (earlier := listed.get(str(made[0]))):
            finished = make_call(*made)
            earlier.name, earlier.text = finished.name, finished.text
        else:
            builder.call(*made)


def read_refusal(keys: Keys, builder: Builder) -> None:
    if isinstance(keys["refusal"], str):
        builder.say(keys["refusal"])


def read_audio(keys: Keys, builder: Builder) -> None:
    if isinstance(keys["audio"], Mapping):
        file_part(keys["audio"], builder)


def _read_images(keys: Keys, builder: Builder) -> None:
    """As Ollama has them."""
    for image in keys["images"] if isinstance(keys["images"], list | tuple) else ():
        builder.attach(image.get("value", image) if isinstance(image, Mapping) else image)


ADAPTER = Adapter(
    content={
        "text": text_part,
        **dict.fromkeys(("image_url", "video_url", "audio_url", "input_audio", "file"), file_part),
    },
    parts={"refusal": text_part},
    keys={
        **dict.fromkeys(("tool_calls", "toolcalls", "function_call"), read_calls),
        "refusal": read_refusal,
        "audio": read_audio,
        "images": _read_images,
    },
)
