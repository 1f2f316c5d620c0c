"""Reads requests and writes replies. The library checks what is in a body, in the same words as elsewhere."""

from __future__ import annotations

import json
from collections.abc import Mapping
from math import isfinite
from typing import Any

from fastapi import Request, Response
from starlette.requests import ClientDisconnect

from ...errors import InputError
from ...support.wording import clipped, suggest
from .errors import Refusal


async def read_json(request: Request, *, or_list: bool = False) -> Any:
    """The body's object. Its Content-Type is not asked for: the guards keep other sites' forms out."""
    if request.headers.get("content-encoding", "identity").lower() != "identity":
        raise Refusal(415, "compressed", "the body must not be compressed", "Content-Encoding")
    try:
        body = await request.body()
    except ClientDisconnect:
        raise _malformed("it was cut short") from None
    if not body.strip():
        raise _malformed("it is empty")
    try:
        data = json.loads(body, parse_constant=_finite, parse_float=_finite, object_pairs_hook=_each_key_once)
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


def only(data: Mapping[str, Any], *keys: str) -> None:
    for key in data:
        if key not in keys:
            raise InputError(f"is not a known key. {suggest(clipped(key), keys)}", (clipped(key),))


def needed(data: Mapping[str, Any], key: str, what: str) -> Any:
    if data.get(key) is None:
        raise InputError(f"is needed: {what}", (key,))
    return data[key]


def text(data: Mapping[str, Any], key: str) -> str | None:
    if not isinstance(value := data.get(key), str | None):
        raise InputError("must be text", (key,))
    return value


def reply(data: object, status: int = 200) -> Response:
    return as_it_is(json.dumps(data, separators=(",", ":")), status)


def as_it_is(written: str, status: int = 200) -> Response:
    """A reply from what is JSON already."""
    return Response(written, status, media_type="application/json")
