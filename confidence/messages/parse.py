"""Checks a chat message and reduces it to a Message, by what the adapters know of each shape."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from ..domain.measures import parse_time, parse_tokens
from ..domain.narrative import Turn, parse_turn
from ..errors import InputError
from ..support import limits
from ..support.wording import clipped, normalise_name, repair_surrogates, suggest
from . import attachments, unread
from .adapters import KEY_READERS, find, is_item, unwrapped
from .adapters.adapter import failed
from .adapters.openai_chat import calls_in
from .builder import Builder, Keys, quoted
from .model import ROLES, WARNINGS_KEY, Message, Result, Role
from .plain_data import is_object, plain
from .unread import BODIES

_TOKEN_KEYS = ("tokens", "usage", "usage_metadata", "usagemetadata")
_OTHERS_TIME_KEYS = ("timestamp", "created_at", "createdat")
_OUR_KEYS = frozenset(
    {"at", *_OTHERS_TIME_KEYS, "behaviour", "behavior", "confidence", WARNINGS_KEY, *_TOKEN_KEYS}
)
_READ_KEYS = frozenset({"role", "content", "name", "tool_call_id", *KEY_READERS})
_PLAIN_ROLES = ("user", "assistant", "tool", "system")
_PLAIN_KEYS = frozenset({"role", "content", "name", "tool_call_id", "tool_calls"})
_OFTEN_EMPTY = frozenset(
    {"refusal", "annotations", "audio", "function_call"}
)  # as OpenAI's own library leaves them
_OTHER_SHAPES_KEYS = frozenset(KEY_READERS)
_RESULT_TYPES = (
    *("tool_result", "mcp_tool_result", "function_call_output", "tool_call_response"),
    *("tool-result", "tool-approval-response"),
)
_RESULT_KEYS = frozenset({"toolResult", "functionResponse", "function_response"})
# As names in a transcript, these two do not settle who leads.
_ROLES: dict[str, Role] = {**ROLES, "agent": "assistant", "customer": "user"}
_WARNINGS = 10  # on one message
_LONGEST_WARNING = 300
_SHORT = limits.MESSAGE_BYTES // 4  # this many characters cannot be over the limit


def is_message(data: Keys) -> bool:
    keys = folded(data)
    return "role" in keys or "content" in keys or is_item(keys) or unwrapped(keys) is not None


def as_list(messages: Any) -> Iterable[Any]:
    """A host may give one message by itself."""
    return [messages] if isinstance(messages, Mapping) or is_object(messages) else messages


def parse_message(data: object) -> Message:
    """Keys that are not ours are ignored, since exports carry many, unless the text may be under one."""
    try:
        if type(data) is dict and (message := _plain_message(data)):
            return message
        if not isinstance(data, dict | Mapping):
            data = plain(data) if is_object(data) else None
            if not isinstance(data, Mapping):
                raise InputError("a message must be a set of keys and values, with `role` and `content`")
        return _parse(folded(data))
    except RecursionError:
        raise InputError("is nested too deeply to be read, or holds itself") from None


def _plain_message(data: Keys) -> Message | None:
    """Most messages have only text and OpenAI's calls. These need no adapter, and so take less time."""
    if not _PLAIN_KEYS.issuperset(data):
        for key, value in data.items():
            if key not in _PLAIN_KEYS and (value or key not in _OFTEN_EMPTY):
                return None
    role, content, calls = data.get("role"), data.get("content"), data.get("tool_calls")
    if (
        type(content) is list
        and len(content) == 1
        and type(part := content[0]) is dict
        and part.get("type") == "text"
    ):
        content = part.get("text", content)
    if (
        role not in _PLAIN_ROLES
        or (calls and role != "assistant")
        or not (content is None or type(content) is str)
    ):
        return None
    text, digests = attachments.split(content) if content else ("", ())
    message = Message(role, repair_surrogates(text), (_word(data, "name") or "") if "name" in data else "")
    if role == "tool":
        message.results.append(Result(_word(data, "tool_call_id") or "", message.text, "", None, digests))
        message.text = ""
    else:
        message.attachments = digests
    if calls:
        message.calls = calls_in(calls)
    if calls or len(text) > _SHORT:
        _check_size(message)
    return message


def _parse(keys: Keys) -> Message:
    has_role = keys.get("role") is not None
    if not has_role and (inner := unwrapped(keys)):
        keys, has_role = inner, True
    if "type" in keys and _stands_alone(keys, has_role):
        builder, name = Builder("assistant", find), ""
        if not builder.known(keys):
            builder.unread(f"An item of type '{quoted(keys['type'])}'")
        pieces = builder.finish()
    else:
        builder, name = Builder(_role(keys), find), _word(keys, "name") or ""
        if not name and builder.role == "user" and isinstance(keys.get("speaker"), str):
            name = _word(keys, "speaker") or ""
        pieces = _read(keys, builder)
    for piece in pieces:
        if piece.role == builder.role:
            piece.name = name
        _check_size(piece)
    message = pieces[0]
    if len(pieces) > 1:
        message.following = tuple(pieces[1:])
    if builder.warnings:
        message.warnings = [*dict.fromkeys(builder.warnings)][:_WARNINGS]
    if not _OUR_KEYS.isdisjoint(keys):
        _read_our_keys(keys, message)
    return message


def _stands_alone(keys: Keys, has_role: bool) -> bool:
    """An item of a type that is new to us must not stop the host's run."""
    if is_item(keys):
        return not has_role or keys.keys().isdisjoint(BODIES)
    return not has_role and isinstance(keys["type"], str) and keys.keys().isdisjoint(BODIES)


def _read(keys: Keys, builder: Builder) -> list[Message]:
    body = "content" if "parts" not in keys and keys.get("content") else _body(keys)
    content = keys.get(body)
    if builder.role != "tool":
        builder.read(content, (body,))
    elif isinstance(content, str) or (body != "parts" and not _holds_results(content)):
        _read_result(keys, None if content == [] else content, builder)
    else:
        builder.read(content, (body,))
    if not _OTHER_SHAPES_KEYS.isdisjoint(keys):
        for read, key in {KEY_READERS[key]: key for key in keys if key in KEY_READERS and keys[key]}.items():
            if not builder.attempt(read, keys):
                builder.unread(f"A message's `{key}`")
    if builder.role == "tool" and not (builder.pieces or builder.warnings):
        return [Message("assistant")]  # it only approves a call, whose result is still to come
    pieces = builder.finish()
    if (
        body == "parts"
        and isinstance(text := keys.get("content"), str)
        and not any(each.text for each in pieces)
    ):
        builder.say(text)
        pieces = builder.finish()
    for piece in pieces:
        if piece.role == "tool" and not piece.results:
            piece.results.append(Result(_call_id(keys), piece.text, "", failed(keys), piece.attachments))
            piece.text, piece.attachments = "", ()
    if not _READ_KEYS.issuperset(keys) and pieces[0].role != "system":
        others = [key for key in keys if key not in _READ_KEYS and key != body and keys[key]]
        builder.warnings += unread.warnings(keys, others, pieces)
    return pieces


def _read_result(keys: Keys, content: object, builder: Builder) -> None:
    builder.result(_call_id(keys), content, failed(keys), keys.get("tool_name"))


def _call_id(keys: Keys) -> str:
    return _word(keys, "tool_call_id") or _word(keys, "toolcallid") or ""


def _body(keys: Keys) -> str:
    """The key that holds what was said. Where there are typed `parts` too, `content` is only their text."""
    content, parts = keys.get("content"), keys.get("parts")
    listed = parts if isinstance(parts, list | tuple) else ()
    if content or content == 0:
        typed = listed and all(isinstance(each, Mapping) and find(each, False)[0] for each in listed)
        return "parts" if typed and isinstance(content, str) else "content"
    if listed and all(isinstance(each, str | Mapping) or is_object(each) for each in listed):
        return "parts"
    return next(
        (key for key in BODIES if keys.get(key) and isinstance(keys[key], str | int | float)), "content"
    )


def _holds_results(content: object) -> bool:
    """Whether a tool's message has results for its parts, or is itself one result."""
    parts = [
        plain(each) if is_object(each) else each
        for each in (content if isinstance(content, list | tuple) else [content])
    ]
    return any(
        part.get("type") in _RESULT_TYPES or not _RESULT_KEYS.isdisjoint(part)
        for part in parts
        if isinstance(part, Mapping)
    )


def _check_size(piece: Message) -> None:
    size = len(piece.text)
    for call in piece.calls:
        size += len(call.text)
    for result in piece.results:
        size += len(result.text)
    if size > _SHORT:
        texts = [piece.text, *[call.text for call in piece.calls], *[each.text for each in piece.results]]
        if limits.too_long("".join(texts)):
            raise InputError("is over the limit of 1 MB for one message", ("content",))


def _read_our_keys(keys: Keys, message: Message) -> None:
    if message.role == "assistant":
        message.behaviour = _word(keys, "behaviour") or _word(keys, "behavior")
    _read_measures(keys, message)
    if isinstance(carried := keys.get(WARNINGS_KEY), list):
        message.warnings += [repair_surrogates(clipped(str(each), _LONGEST_WARNING)) for each in carried]
    stated = keys.get("confidence")
    if isinstance(stated, Mapping | Turn):
        try:
            message.stated = parse_turn(stated)
        except InputError as error:
            raise error.under("confidence") from None
    elif stated is not None and not _is_score(stated):
        raise InputError("must be a set of turn keys, such as `waiting` or `findings`", ("confidence",))
    for piece in message.following:
        piece.at = message.at
        if piece.calls and message.stated and message.stated.waiting is not None:
            piece.stated = Turn(waiting=message.stated.waiting)


def _read_measures(keys: Keys, message: Message) -> None:
    """Hosts have keys of their own by these names, so one that cannot be used is no ground for refusal."""
    for key in filter(keys.get, _OTHERS_TIME_KEYS):
        with suppress(ValueError):
            message.at = parse_time(keys[key])
    for key in ("at", *_TOKEN_KEYS):
        if (value := keys.get(key)) in (None, "", {}):
            continue
        try:
            if key == "at":
                message.at = parse_time(value)
            elif message.tokens is None:
                message.tokens = parse_tokens(value)
        except ValueError as error:
            message.warnings.append(f"A message's `{key}` was ignored: it {error}.")


def _is_score(value: object) -> bool:
    """Speech and intent exports have a numeric `confidence` of their own, which is not ours."""
    try:
        return not isinstance(value, bool) and float(value) >= 0  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return False


def folded(data: Keys) -> Keys:
    return {key.lower() if isinstance(key, str) else key: value for key, value in data.items()}


def _role(keys: Keys) -> Role:
    role = keys.get("role")
    if not isinstance(role, str):
        raise InputError("is needed: user, assistant, tool or system", ("role",))
    if known := _ROLES.get(role) or _ROLES.get(normalise_name(role)):
        return known
    help = suggest(role, ("user", "assistant", "tool", "system", "developer"))
    raise InputError(f"'{clipped(role)}' is not a known role. {help}", ("role",))


def _word(keys: Keys, key: str) -> str | None:
    value = keys.get(key)
    if value is None:
        return None
    if not isinstance(value, str | int) or isinstance(value, bool):
        raise InputError("must be text", (key,))
    return repair_surrogates(str(value).strip()[:1000]) or None
