"""Reads and validates the bodies of requests, and writes replies."""

from __future__ import annotations

import json
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from math import isfinite
from typing import Any, TypeVar

from fastapi import Request, Response
from pydantic import BaseModel, ValidationError
from pydantic_core import PydanticSerializationError, to_json
from starlette.responses import StreamingResponse

from ...errors import InputError
from ...support.validation import input_error
from ...support.wording import clipped, repair_surrogates
from .errors import Refusal

_Model = TypeVar("_Model", bound=BaseModel)
_PIECES_AT_ONCE = 400


async def read(request: Request) -> bytes:
    """Its Content-Type is not asked for: the guards keep other sites' forms out."""
    for name, value in request.scope["headers"]:
        if name == b"content-encoding" and value.lower() != b"identity":
            raise Refusal(415, "compressed", "the body must not be compressed", "Content-Encoding")
    pieces = []
    while (message := await request.receive())["type"] == "http.request":
        pieces.append(message.get("body", b""))
        if not message.get("more_body"):
            return b"".join(pieces)
    raise _malformed("it was cut short")


async def read_json(request: Request) -> Any:
    return parsed(await read(request))


def parsed(body: bytes, *, or_list: bool = False) -> Any:
    """The body's object."""
    if not body.strip():
        raise _malformed("it is empty")
    try:
        data = _DECODER.decode(body.decode(json.detect_encoding(body), "surrogatepass"))
    except json.JSONDecodeError as error:
        raise _malformed(f"{error.msg.lower()} at line {error.lineno}, column {error.colno}") from None
    except UnicodeDecodeError as error:
        raise _malformed(f"byte {error.start + 1} is not UTF-8") from None
    except RecursionError:
        raise _malformed("it is nested too deeply") from None
    except ValueError:
        raise _malformed("it holds a number with too many digits") from None
    if not (isinstance(data, dict) or (or_list and isinstance(data, list))):
        raise InputError("the body must be a JSON object")
    return data


def _malformed(cause: str) -> Refusal:
    return Refusal(400, "malformed", f"the body is not usable JSON: {cause}")


def _finite(text: str) -> float:
    if not isfinite(number := float(text)):
        raise _malformed(f"{clipped(text)} is not a finite number")
    return number


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The last would win, and what the first said would be lost without a word."""
    data = dict(pairs)
    if len(data) < len(pairs):
        seen: dict[str, Any] = {}
        for key, value in pairs:
            if seen.setdefault(key, value) != value:
                raise _malformed(f"an object has the key '{clipped(key)}' twice")
    return data


_DECODER = json.JSONDecoder(parse_constant=_finite, parse_float=_finite, object_pairs_hook=_each_key_once)


def validated(model: type[_Model], data: dict[str, Any]) -> _Model:
    """A null is as good as a key left out."""
    fields = model.model_fields
    # Pydantic cannot name a key that holds half a character.
    sent = {repair_surrogates(key): key for key in data if data[key] is not None or key not in fields}
    try:
        return model.model_validate({name: data[key] for name, key in sent.items()})
    except ValidationError as error:
        # A misspelt key comes first: it is why another seems to be missing.
        fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    name = str(fault["loc"][0])
    if name not in sent:
        raise InputError(f"is needed. {fields[name].description}", (name,))
    raise input_error(fault | {"loc": (clipped(sent[name]),)}, model)


def rule_set(request: Request) -> str | None:
    names = set(request.query_params.getlist("rules")) if request.scope["query_string"] else ()
    if len(names) > 1:
        raise InputError("is given twice", ("rules",))
    return next(iter(names), None)


def reply(data: object, status: int = 200) -> Response:
    """In ASCII, which no client can misread. Pydantic writes it several times as fast, but cannot escape."""
    with suppress(PydanticSerializationError):  # it holds half a character
        if (written := to_json(data)).isascii():
            return as_it_is(written, status)
    return as_it_is(json.dumps(data, separators=(",", ":")), status)


def as_it_is(written: str | bytes, status: int = 200) -> Response:
    """A reply from what is JSON already."""
    return Response(written, status, media_type="application/json")


def from_pieces(pieces: Sequence[str]) -> Response:
    """The same, from pieces in ASCII. A long one is never held twice over."""
    if len(pieces) <= _PIECES_AT_ONCE:
        return as_it_is("".join(pieces))

    async def joined() -> AsyncIterator[str]:
        for start in range(0, len(pieces), _PIECES_AT_ONCE):
            yield "".join(pieces[start : start + _PIECES_AT_ONCE])

    length = {"Content-Length": str(sum(map(len, pieces)))}
    return StreamingResponse(joined(), headers=length, media_type="application/json")
