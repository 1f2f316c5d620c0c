"""Optional dependencies, and what to tell someone who lacks one."""

from __future__ import annotations

import json
import shlex
from importlib.util import find_spec

from ..errors import ConfidenceError

_PROJECT = "confidence-engine"


def require(extra: str, *modules: str) -> None:
    """Raises, giving the install command, unless all of `modules` can be imported."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise ConfidenceError(
            f"this needs the '{extra}' extra ({', '.join(missing)} not installed). {_how_to_install(extra)}"
        )


def _how_to_install(extra: str) -> str:
    # The project's name alone would not do: in the wrong environment, pip would fetch whatever has that name.
    if source := _source():
        return f"Run: pip install {shlex.quote(f'{_PROJECT}[{extra}] @ {source}')}"
    return f"In your clone of {_PROJECT}, run: pip install '.[{extra}]'"


def _source() -> str | None:
    """The wheel or the commit that this was installed from, as the installer recorded it (PEP 610)."""
    from importlib import metadata  # slow to load, and needed only here

    try:
        record = json.loads(metadata.distribution(_PROJECT).read_text("direct_url.json") or "{}")
        if vcs := record.get("vcs_info"):
            url = record["url"].replace("file:///", "file://localhost/")  # an older pip insists on a host
            return f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
        return str(record["url"]) if "archive_info" in record else None
    except (metadata.PackageNotFoundError, ValueError, KeyError):
        return None
