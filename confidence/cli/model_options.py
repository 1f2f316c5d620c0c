"""The options that name a model, for the commands that can use one."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial, wraps
from typing import TYPE_CHECKING, Any

import click

from ..errors import InputError
from ..support.model_specs import lacks_model, with_provider

if TYPE_CHECKING:
    from ..llm import Provider
    from ..runtime.facilitator import Facilitator

_NAMED_BY = ("CONFIDENCE_MODEL", "OLLAMA_MODEL", "OPENAI_MODEL")
_OPTIONS = (
    click.option("--model", metavar="MODEL", help="A model's name.  [default: $CONFIDENCE_MODEL, or none]"),
    click.option(
        "--url", metavar="URL", help="Its server.  [default: $OLLAMA_HOST, or Ollama on this machine]"
    ),
    click.option(
        "--provider",
        "api",
        type=click.Choice(["ollama", "openai"], case_sensitive=False),
        help="The server's API.  [default: ollama, or openai by the look of the URL]",
    ),
    click.option(
        "--timeout", type=float, metavar="SECONDS", help="The longest wait for the model.  [default: 300]"
    ),
    click.option(
        "--context", type=int, metavar="TOKENS", help="The model's context.  [default: 8192 on Ollama]"
    ),
    click.option(
        "--max-tokens",
        type=int,
        metavar="TOKENS",
        help="The longest reply, thoughts included.  [default: what the task needs, and more if it thinks]",
    ),
)


def options(command: Callable[..., int | None], *, always: bool = True) -> Callable[..., int | None]:
    """Adds the options, and gives the command one argument for them all: `provider`, or None.

    Unless `always`, a model that only the environment names is set up only for `--reader llm`.
    """

    @wraps(command)
    def provided(
        *,
        model: str | None,
        url: str | None,
        api: str | None,
        timeout: Any,
        context: Any,
        max_tokens: Any,
        **rest: Any,
    ) -> int | None:
        wanted = always or timeout or context or max_tokens or lacks_model(rest["reader"])
        if not (model or url or api or (wanted and any(map(os.environ.get, _NAMED_BY)))):
            return command(provider=None, **rest)  # without waiting for the providers to load
        from ..llm import configured_provider, make_provider

        # Whoever gives a server means to use it, and should hear that the model is missing.
        make = make_provider if url or api else configured_provider
        return command(
            provider=make(model, url, api=api, timeout=timeout, context=context, max_tokens=max_tokens),
            **rest,
        )

    for option in reversed(_OPTIONS):
        provided = option(provided)
    return provided


for_a_reader = partial(options, always=False)


def reader_with(reader: Any, provider: Provider | None) -> Any:
    """Gives the `llm` reader the command's model, unless it names one of its own."""
    if provider is None and lacks_model(reader):
        raise InputError("--reader llm needs a model. Name one with --model, or set CONFIDENCE_MODEL")
    return with_provider(reader, provider)


def facilitator(
    rules: str,
    strategy: Any,
    reader: Any,
    engine: str | None,
    provider: Provider | None,
    **settings: Any,
) -> Facilitator:
    from ..runtime.facilitator import Facilitator

    strategy, reader = with_provider(strategy, provider), reader_with(reader, provider)
    return Facilitator(rules, strategy, engine=engine, reader=reader, **settings)
