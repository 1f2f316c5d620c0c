"""Checks a chat message and reduces it to a Message, by what the adapters know of each shape."""

from __future__ import annotations

from collections.abc import Mapping

from ..domain.measures import parse_time, parse_tokens
from ..domain.narrative import Turn, parse_turn
from ..errors import InputError
from ..support import limits
from ..support.wording import clipped, normalise_name, repair_surrogates, suggest
from .adapters import ADAPTERS
from .adapters.adapter import Keys, Path, as_json
from .model import ROLES, WARNINGS_KEY, Message, Result, Role

_CALLS = {kind: read for adapter in ADAPTERS for kind, read in adapter.calls.items()}
_RESULTS = {kind: read for adapter in ADAPTERS for kind, read in adapter.results.items()}
_ITEMS = {kind: role for adapter in ADAPTERS for kind, role in adapter.items.items()}
_TOOL_PARTS = {kind for adapter in ADAPTERS for kind in (*adapter.plain_parts, *adapter.results)}
_TOKEN_KEYS = ("tokens", "usage", "usage_metadata", "usagemetadata")
_NOTED_KEYS = frozenset({"at", WARNINGS_KEY, *_TOKEN_KEYS})
_KEY_READERS = [adapter.read_keys for adapter in ADAPTERS if adapter.read_keys]


def is_message(data: Keys) -> bool:
    keys = folded(data)
    return "role" in keys or "content" in keys or _type(keys) in _ITEMS


def parse_message(data: object) -> Message:
    """Keys that are not ours are ignored, since exports carry many."""
    if not isinstance(data, Mapping):
        dump = getattr(data, "model_dump", None)  # the providers' SDKs return pydantic objects
        if not callable(dump):
            raise InputError("a message must be a set of keys and values, with `role` and `content`")
        data = dump()
    assert isinstance(data, Mapping)
    keys = folded(data)
    message = Message(_role(keys), name=_word(keys, "name") or "")
    bare_part = keys.get("role") is None
    texts = _read_parts([keys] if bare_part else keys.get("content"), message, ("content",))
    for read_keys in _KEY_READERS:
        texts += read_keys(keys, message)
    message.text = repair_surrogates("\n".join(texts))
    if message.role == "tool" and not message.results:
        message.results.append(Result(_word(keys, "tool_call_id") or "", message.text))
        message.text = ""
    pieces = [message.text, *[call.text for call in message.calls], *[each.text for each in message.results]]
    if limits.too_long("".join(pieces)):
        raise InputError("is over the limit of 1 MB for one message", ("content",))
    if message.role == "assistant":
        message.behaviour = _word(keys, "behaviour") or _word(keys, "behavior")
    if not _NOTED_KEYS.isdisjoint(keys):
        _read_measures(keys, message)
    if (stated := keys.get("confidence")) is None:
        return message
    if isinstance(stated, Mapping | Turn):
        try:
            message.stated = parse_turn(stated)
        except InputError as error:
            raise error.under("confidence") from None
    elif not _is_score(stated):
        raise InputError("must be a set of turn keys, such as `waiting` or `findings`", ("confidence",))
    return message


def _read_measures(keys: Keys, message: Message) -> None:
    """Hosts have keys of their own by these names, so one that cannot be used is no ground for refusal."""
    for key in ("at", *_TOKEN_KEYS):
        if (value := keys.get(key)) in (None, ""):
            continue
        try:
            if key == "at":
                message.at = parse_time(value)
            elif message.tokens is None:
                message.tokens = parse_tokens(value)
        except ValueError as error:
            message.warnings.append(f"A message's `{key}` was ignored: it {error}.")
    if isinstance(carried := keys.get(WARNINGS_KEY), list):
        message.warnings += [repair_surrogates(clipped(str(each), 300)) for each in carried]


def _is_score(value: object) -> bool:
    """Speech and intent exports have a numeric `confidence` of their own, which is not ours."""
    try:
        return not isinstance(value, bool) and float(value) >= 0  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return False


def folded(data: Keys) -> Keys:
    return {key.lower() if isinstance(key, str) else key: value for key, value in data.items()}


def _type(part: Keys) -> str:
    kind = part.get("type")
    return kind if isinstance(kind, str) else ""


def _role(keys: Keys) -> Role:
    role = keys.get("role")
    if role is None and _type(keys) in _ITEMS:
        return _ITEMS[keys["type"]]
    if not isinstance(role, str):
        raise InputError("is needed: user, assistant, tool or system", ("role",))
    if known := ROLES.get(role) or ROLES.get(normalise_name(role)):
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


def _read_parts(content: object, message: Message, path: Path) -> list[str]:
    """The text of `content`. Calls and results in it go to `message`; images and the like say nothing."""
    if content is None:
        return []
    if isinstance(content, str | int | float):
        return [str(content)]
    if isinstance(content, Mapping) and "type" in content:
        content = [content]
    if message.role == "tool" and not _is_parts(content):
        return [as_json(content, path)]  # a structured result
    if not isinstance(content, list | tuple):
        raise InputError("must be text, or a list of content parts", path)
    texts: list[str] = []
    for index, part in enumerate(content):
        if callable(dump := getattr(part, "model_dump", None)):
            part = dump()
        if isinstance(part, str):
            texts.append(part)
        elif not isinstance(part, Mapping):
            raise InputError("must be text, or a content part with a `type`", (*path, index))
        elif (kind := _type(part)) in _CALLS:
            message.calls.append(_CALLS[kind](part))
        elif kind in _RESULTS and len(path) == 1:
            result = _RESULTS[kind](part)
            inner = _read_parts(result.content, Message("tool"), (*path, index))
            said = ("Error: " if result.failed else "") + "\n".join(inner)
            message.results.append(Result(str(result.call_id or ""), repair_surrogates(said)))
        elif isinstance(text := part.get("text", part.get("refusal", "")), str | int | float):
            texts += [str(text)] if text != "" else []
        elif text is not None:
            raise InputError("must be text", (*path, index, "text"))
    return texts


def _is_parts(content: object) -> bool:
    return isinstance(content, list | tuple) and all(
        isinstance(part, Mapping) and _type(part) in _TOOL_PARTS for part in content
    )
