"""Everything that a case has ever held, and the JSON in which it is kept.

One format serves as the `state` of the calls and as the file of a chat. Nothing is ever taken out of it.
A field may be added, with a default; to rename or remove one needs a new format and a migration.
"""

from __future__ import annotations

import hashlib
import json
from typing import Any

from pydantic import ValidationError

from ..errors import InputError
from ..graph.query import validate_graph_references
from ..readers.model.prompts import PROMPT_VERSIONS
from ..readers.model.record import GraphHistory

FORMAT = 1
_KIND = "confidence-case"


class Archive(GraphHistory):
    conversation: str = ""  # the assessment's own saved state
    decision: dict[str, Any] | None = None
    question: str | None = None  # the one that awaits an answer
    about: str | None = None


def dumps(archive: Archive, indent: int | None = None) -> str:
    content = {"kind": _KIND, "format": FORMAT, **archive.to_dict()}
    separators = None if indent else (",", ":")
    sealed = {**content, "sha256": _sha256(content)}
    return json.dumps(sealed, ensure_ascii=False, indent=indent, separators=separators)


def loads(text: str) -> Archive:
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not a saved case, or it has been cut short ({error})") from None
    version = content.get("format") if isinstance(content, dict) and content.get("kind") == _KIND else None
    if not isinstance(version, int | float) or not version >= 1:
        raise InputError("this is not a saved case")
    if version > FORMAT:
        raise InputError(
            f"this case was saved in format {version}, and this version reads up to format {FORMAT}. "
            "Upgrade confidence-engine."
        )
    if content.pop("sha256", None) != _sha256(content):
        raise InputError(
            "this case has been changed or damaged since it was saved: its SHA-256 does not match"
        )
    try:
        archive = Archive.model_validate(content)
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        raise InputError(f"the saved case is damaged: {first['msg'].lower()}", first["loc"]) from None
    if archive.case.prompt_version not in PROMPT_VERSIONS:
        raise InputError("this case uses prompts that this version does not have. Upgrade confidence-engine.")
    for graph in (archive.case.graph, archive.narrated):
        if graph and (errors := validate_graph_references(graph)):
            raise InputError(f"the saved case is damaged: {errors[0]}")
    standing: Any = archive.decision
    for key in ("assessment", "sufficiency", "value"):
        standing = standing.get(key) if isinstance(standing, dict) else None
    if archive.decision is not None and standing is None:
        raise InputError("the saved case is damaged: its last decision is incomplete")
    return archive


def _sha256(content: dict[str, Any]) -> str:
    """Of the meaning, so that new line endings, indents or an order of keys do no harm."""

    # JavaScript and jq write 1.0 as 1.
    def number(text: str) -> float:
        return int(value) if (value := float(text)).is_integer() else value

    plain = json.loads(json.dumps(content), parse_float=number)
    return hashlib.sha256(json.dumps(plain, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
