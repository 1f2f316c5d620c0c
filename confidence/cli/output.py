"""Results go to standard output and messages to standard error. Users' text is never markup."""

from __future__ import annotations

import json
import os
import re
import sys
import textwrap
from collections.abc import Iterable
from shutil import get_terminal_size
from typing import TYPE_CHECKING, Any

import click

from ..errors import Problem, RuleError

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

FAULTS = 1
UNUSABLE = 2
OUR_FAULT = 70
# Control characters can drive a terminal, and direction marks can make text read as something else.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def safe(text: object) -> str:
    return _UNSAFE.sub("\ufffd", str(text))


def escaped_for_terminal(json_text: str) -> str:
    """The same JSON, with the characters that `safe` would replace written as escapes."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json_text)


def say(text: object = "") -> None:
    print(safe(text))


def heading(text: str) -> None:
    print(click.style(safe(text), bold=True) if sys.stdout.isatty() else safe(text))


def paragraph(text: str, indent: int = 2) -> None:
    width = min(get_terminal_size((110, 0)).columns, 110)
    say(
        textwrap.fill(
            text,
            width,
            initial_indent=" " * indent,
            subsequent_indent=" " * (indent + 2),
            break_on_hyphens=False,
        )
    )


def print_json(data: Any, *, flush: bool = False) -> None:
    print(json.dumps(data), flush=flush)


def note(message: object) -> None:
    print(safe(message), file=sys.stderr)


def own_fault(error: Exception, where: str = "") -> int:
    """Reports an exception that is no fault of the user's, and gives the exit status for it."""
    if os.environ.get("CONFIDENCE_TRACEBACK"):
        raise error
    complain(f"{where}a fault in confidence itself: {error!r}. Set CONFIDENCE_TRACEBACK=1 to see where.")
    return OUR_FAULT


def complain(error: object) -> None:
    note(error if isinstance(error, RuleError) else f"error: {error}")


def console(*, stderr: bool = False) -> Console:
    from rich.console import Console  # `--json` has no need to wait for it

    plain = not (sys.stderr if stderr else sys.stdout).isatty()
    width = 120 if plain and "COLUMNS" not in os.environ else None
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, width=width)


def table(*headings: str, right: tuple[int, ...] = ()) -> Table:
    """A table without rules or borders. It has a heading row only if some heading is not empty."""
    from rich.table import Table

    made = Table(box=None, show_header=any(headings), header_style="bold", pad_edge=False)
    for index, heading in enumerate(headings):
        made.add_column(heading, justify="right" if index in right else "left", overflow="fold")
    return made


def note_warnings(problems: Iterable[Problem]) -> None:
    """A slip in the rules may be why they do not do what their author is asking about."""
    for problem in problems:
        note(f"warning: {problem.file}:{problem.line}: {problem.message}. `confidence check` says more.")


def share(part: float, whole: float = 1) -> str:
    """A percentage that is 0 only if it is none."""
    return "<0.1%" if 0 < part / (whole or 1) < 0.0005 else f"{part / (whole or 1):.1%}"
