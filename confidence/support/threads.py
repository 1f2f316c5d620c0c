"""Keeps slow work off an event loop."""

from __future__ import annotations

from collections.abc import Callable
from typing import ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


async def in_thread(
    call: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
) -> _Result:
    import asyncio  # whoever awaits this has loaded it; nobody else should wait for it

    return await asyncio.to_thread(call, *args, **kwargs)
