"""The selector that asks a model. Like any other, it sees readiness and no word of the conversation."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import Any

from ..domain.readiness import Readiness
from ..llm import Provider, Request, shapes
from ..llm.asking import Unusable, as_data, ask
from ..llm.settings import given_provider
from ..support.wording import clipped, normalise_name
from .priority import companion_of
from .protocol import Choice, Context

_SECONDS = 60.0  # someone is waiting, and `priority` has an answer ready
_REPLY_TOKENS = 512
_RECENT = 6
_REASON = 300
_SYSTEM = """\
You choose what a facilitator does next in an investigation.
The message is JSON. `eligible` lists the only behaviours you may choose, each with what it means.
`pressed` says that the facilitation rules call for it, and `strength` how strongly. `stable` marks a safe \
choice for when nothing is pressed for. `recent` is what the facilitator did lately, oldest first.
Prefer what is pressed for, and avoid doing the same thing again and again.
Reply in JSON: {"behaviour": one eligible name, "reason": one short sentence}"""


class Llm:
    """If the reply is late or will not do, this raises, and the strategy lets `priority` decide."""

    name = "llm"

    def __init__(
        self,
        model: str | None = None,
        url: str | None = None,
        provider: Provider | str | None = None,
        timeout: float | None = None,
    ):
        self._provider = given_provider(model, url, provider, timeout)
        self._seconds = float(timeout or _SECONDS)

    def select(self, readiness: Readiness, context: Context) -> Choice:
        eligible = readiness.eligible
        if len(eligible) == 1:
            return Choice(eligible[0], None, 1.0)
        asked, began = request(readiness, context, self._seconds), time.monotonic()
        outcome = ask(self._provider, asked, lambda reply: _read(reply, eligible))
        left = self._seconds - (time.monotonic() - began)
        if outcome.error and outcome.error.code == "incomplete" and left > 0:
            # A small model rambles on in its reason. Without one, the rules' own reason serves.
            bare = shapes.record(behaviour=asked.schema["properties"]["behaviour"])
            asked = replace(asked, schema=bare, seconds=left)
            outcome = ask(self._provider, asked, lambda reply: _read(reply, eligible))
        if outcome.value is None:
            raise outcome.error or AssertionError
        behaviour, reason = outcome.value
        return Choice(behaviour, companion_of(behaviour, readiness), None, reason)


def request(readiness: Readiness, context: Context, seconds: float | None = None) -> Request:
    offered: dict[str, dict[str, Any]] = {}
    for pressure in readiness.pressed_for:  # strongest first, which is where a small model looks
        offered.setdefault(pressure.behaviour, {"pressed": pressure.basis, "strength": pressure.strength})
    for behaviour in readiness.stable:
        offered.setdefault(behaviour, {})["stable"] = True
    for support in readiness.supported:
        offered.setdefault(support.behaviour, {}).setdefault("strength", support.strength)
    eligible = readiness.eligible
    names = [name for name in dict.fromkeys([*offered, *eligible]) if name in eligible]
    message = {
        "eligible": [
            {"behaviour": name, **offered.get(name, {}), "means": context.guidance.get(name, "")}
            for name in names
        ],
        # A host may say that it delivered anything at all, and that is its text, not ours.
        "recent": [name for name in context.recent[-_RECENT:] if name in context.guidance],
    }
    schema = shapes.record(behaviour=shapes.one_of(names), reason=shapes.TEXT)
    return Request(_SYSTEM, as_data(message), schema, _REPLY_TOKENS, seconds)


def _read(reply: dict[str, Any], eligible: tuple[str, ...]) -> tuple[str, str | None]:
    named, reason = reply.get("behaviour", reply.get("behavior")), reply.get("reason")
    if not isinstance(named, str):
        raise Unusable(["it names no behaviour"])
    behaviour = {normalise_name(name): name for name in eligible}.get(normalise_name(named))
    if behaviour is None:
        raise Unusable([f"{clipped(named)!r} is not eligible"])
    words = clipped(reason, _REASON) if isinstance(reason, str) else ""
    return behaviour, "".join(filter(str.isprintable, words)) or None
