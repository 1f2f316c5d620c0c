"""Where the bundled rule packs, schemas and examples are.

A wheel carries them in `confidence/_data/`. An editable install has no such folder, so the
checkout's own folders serve there.
"""

from __future__ import annotations

import json
from pathlib import Path

DEFAULT_PACK = "default"
_PACKAGE = Path(__file__).resolve().parent.parent


def folder(name: str) -> Path:
    installed = _PACKAGE / "_data" / name
    return installed if installed.is_dir() else _PACKAGE.parent / name


def examples() -> dict[str, Path]:
    """An example conversation for each pack that has one."""
    files = json.loads((folder("rules") / "examples.json").read_bytes())
    return {pack: folder("examples") / name for pack, name in files.items()}


def packs() -> dict[str, Path]:
    """The bundled rule packs by name. A second dot marks a companion file, such as a pack's cases."""
    return {path.stem: path for path in sorted(folder("rules").glob("*.yaml")) if "." not in path.stem}
