"""Optional dependencies, and what to tell someone who lacks one."""

from __future__ import annotations

from importlib.util import find_spec

from ..errors import ConfidenceError


def require(extra: str, *modules: str) -> None:
    """Raises, giving the install command, unless all of `modules` can be imported."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise ConfidenceError(
            f"this needs the '{extra}' extra ({', '.join(missing)} not installed). "
            f"In your clone of confidence-engine, run: pip install '.[{extra}]'"
        )
