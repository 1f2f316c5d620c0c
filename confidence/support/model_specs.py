"""A strategy or reader that is named `llm` uses its command's model, unless it names one of its own."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .wording import normalise_name


def lacks_model(spec: Any) -> bool:
    keys = spec if isinstance(spec, Mapping) else {"name": spec}
    return normalise_name(str(keys.get("name"))) == "llm" and not keys.keys() & {"model", "url", "provider"}


def with_provider(spec: Any, provider: object) -> Any:
    if provider is None or not lacks_model(spec):
        return spec
    return {**(spec if isinstance(spec, Mapping) else {"name": spec}), "provider": provider}
