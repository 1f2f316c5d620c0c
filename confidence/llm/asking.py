"""Asking for a JSON reply, checking it, and asking again a bounded number of times if it will not do."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from ..support.wording import clipped, counted
from .provider import ModelError, Provider, Request
from .thinking import RAISE_IT

_Value = TypeVar("_Value")
_THOUGHT = re.compile(r"\s*<(think|thinking)>.*?</\1>", re.DOTALL)
_MOST_PROBLEMS = 8
# Chat templates mark roles with tokens such as <|im_end|> and [INST], which servers honour even inside a
# message. JSON's own escapes leave the text the same to a reader, and the tokens out of it.
_STRUCTURAL = re.compile(r"<|\[(?=/?[A-Z_]{3,}\])|[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


class Unusable(Exception):
    """Raised by a check, with what is wrong in words that a model can act on."""

    def __init__(self, problems: Iterable[str]):
        self.problems = [clipped(each, 200) for each in dict.fromkeys(problems)][:_MOST_PROBLEMS]


@dataclass(slots=True)
class Attempt:
    model: str
    request: str  # its SHA-256
    raw: str | None
    milliseconds: int
    problems: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Outcome(Generic[_Value]):
    """A value or an error, and every attempt either way."""

    value: _Value | None = None
    error: ModelError | None = None
    attempts: list[Attempt] = field(default_factory=list)


def as_data(value: object) -> str:
    """JSON on one line. Whatever text is in it cannot end its string, its line or its message."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return _STRUCTURAL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def read_json(raw: str) -> dict[str, Any]:
    """The object in a reply, which may follow a model's thoughts or stand in a code fence."""
    text = raw[thought.end() :] if (thought := _THOUGHT.match(raw)) else raw
    if not text.lstrip().startswith("{"):
        if "</think>" in text:  # some templates open the thought themselves
            text = text.partition("</think>")[2]
        elif "<think" in text:
            text = ""
    if (start := text.find("{")) < 0 or text.lstrip().startswith("["):
        raise Unusable(["the reply is not a JSON object"])
    try:
        data: dict[str, Any] = json.JSONDecoder(strict=False).raw_decode(text, start)[0]
    except (ValueError, RecursionError) as error:
        raise Unusable([f"the reply is not valid JSON ({error})"]) from None
    return data


def ask(
    provider: Provider,
    request: Request,
    check: Callable[[dict[str, Any]], _Value],
    repairs: int = 0,
    on_attempt: Callable[[int], None] | None = None,
    last_resort: Request | None = None,
) -> Outcome[_Value]:
    """Never raises for anything that the provider does. One deadline covers all the attempts.

    `last_resort` is an easier request, to take the place of the last repair.
    """
    outcome: Outcome[_Value] = Outcome()
    allowed = request.seconds or getattr(provider, "timeout", None)
    began, asked = time.monotonic(), request
    for number in range(1, repairs + 2):
        if on_attempt:
            on_attempt(number)
        started = time.monotonic()
        raw, error = _complete(provider, replace(asked, seconds=allowed and allowed - (started - began)))
        problems = [error.message] if error else []
        if error is None:
            try:
                outcome.value = check(read_json(raw or ""))
            except Unusable as fault:
                problems = fault.problems
        took = round(1000 * (time.monotonic() - started))
        outcome.attempts.append(Attempt(model_name(provider), asked.sha256, raw, took, problems))
        if not problems:
            return outcome
        if error and error.code != "incomplete":
            outcome.error = error
            return outcome
        if allowed and time.monotonic() - began >= allowed:
            break
        # The bad reply is not sent back: a small model would copy it, and it might not fit.
        advice = "Write less." if error else "Mend this."
        told = [problem.replace(f" ({RAISE_IT})", "") for problem in problems]  # that is for people
        note = f"Reply {number} was refused. {advice} Problems: {as_data(told)}"
        asked = replace(request, user=f"{request.user}\n{note}")
        if last_resort and number == repairs:
            asked = last_resort
    tried = counted(len(outcome.attempts), "attempt")
    outcome.error = ModelError(
        "incomplete" if error else "invalid_reply", f"no usable reply in {tried}: {'; '.join(problems)}", raw
    )
    return outcome


def model_name(provider: Provider) -> str:
    return str(getattr(provider, "model", type(provider).__name__))


def _complete(provider: Provider, request: Request) -> tuple[str | None, ModelError | None]:
    try:
        raw = provider.complete(request)
        if not isinstance(raw, str):
            return None, ModelError("server_error", f"the provider returned {type(raw).__name__}, not text")
    except ModelError as error:
        return error.raw and _encodable(error.raw), ModelError(error.code, _encodable(error.message))
    except Exception as error:  # a host's provider may fail in any way, and its message may hold a key
        code = "timeout" if isinstance(error, TimeoutError) else "server_error"
        return None, ModelError(code, f"the provider raised {type(error).__name__}")  # type: ignore[arg-type]
    return _encodable(raw), None


def _encodable(text: str) -> str:
    return text.encode("utf-8", "replace").decode()
