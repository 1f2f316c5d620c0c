"""Rules as a host gives them in Python: a pack's name, a path, the text of a rule file, or its mapping."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping, Set
from decimal import Decimal
from pathlib import Path
from typing import Any

import yaml

from ...errors import InputError
from ..model import RuleSet
from .extends import locate
from .loader import load_text

GivenRules = str | os.PathLike[str] | Mapping[str, Any] | RuleSet
_TEXT = re.compile(r"\S[^\S\r\n]*[\r\n]|\A\W*\{|\A\W*\w+:\s")  # lines, braces or a key, as no path has


def path_or_rules(given: GivenRules) -> Path | RuleSet:
    """Text and mappings may extend bundled packs alone, so whoever wrote them can have no file opened."""
    if isinstance(given, RuleSet):
        return given
    if isinstance(given, Mapping):
        return load_text(_as_yaml(given))
    if isinstance(given, str) and _TEXT.search(given) and not os.path.isfile(given):  # noqa: PTH113 (Path's raises for a long name)
        return load_text(given.removeprefix("\ufeff"))
    if not isinstance(given, str | os.PathLike):
        raise InputError("must be a bundled pack's name, a path, or rules as text or a mapping", ("rules",))
    return locate(given)


def _as_yaml(rules: Mapping[str, Any]) -> str:
    """One value a line, so that an error can show the one at fault."""
    try:
        plain = json.loads(json.dumps(rules, default=_plain))
        return yaml.safe_dump(plain, sort_keys=False, allow_unicode=True, width=float("inf"))
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"must hold only text, numbers, lists and mappings ({error})", ("rules",)) from None


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Set):
        return sorted(value)
    if isinstance(value, Decimal):  # as some databases give every number
        return int(value) if value.is_finite() and value == int(value) else float(value)
    raise TypeError(f"it has a {type(value).__name__}")
