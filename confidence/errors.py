"""What can go wrong, sorted by whose it is to mend."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

KeyPath = tuple[str | int, ...]


class ConfidenceError(Exception):
    """The base of every error that this package raises on purpose."""


class InputError(ConfidenceError, ValueError):
    """A conversation, turn, state or argument cannot be used. Nothing was changed."""

    def __init__(self, cause: str, path: KeyPath = (), file: str | None = None, line: int | None = None):
        super().__init__(cause, path, file, line)
        self.cause = cause
        self.path = path
        self.file = file
        self.line = line

    @property
    def field(self) -> str:
        """Where in the data the fault is, such as `turns[2].findings[0].kind`."""
        return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in self.path).lstrip(".")

    def under(self, *keys: str | int) -> InputError:
        """The same error, seen from further out in the data."""
        return InputError(self.cause, (*keys, *self.path), self.file, self.line)

    def at(self, file: str, line: int | None) -> InputError:
        """The same error, placed in a file."""
        return InputError(self.cause, self.path, file, line)

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.file and self.line else self.file
        return ": ".join(part for part in (place, self.field, self.cause) if part)


@dataclass(frozen=True, slots=True)
class Problem:
    """One fault in a file that a person wrote. Every output format is made from this record."""

    file: str
    line: int
    column: int
    code: str
    message: str
    help: str = ""
    source: str = ""
    severity: Literal["error", "warning"] = "error"
    example: dict[str, str] | None = None  # a state that shows the fault, as `explain` takes it

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}" if self.line else self.file
        lines = [f"{place}: {self.severity}: {self.message} [{self.code}]"]
        if self.source:
            start = max(0, self.column - 80)
            lines.append("    " + self.source[start : start + 160].replace("\t", "→"))
            lines.append("    " + " " * (self.column - 1 - start) + "^")
        if self.example is not None:
            lines.append(f"    For example: {typed_out(self.example)}")
        if self.help:
            lines += [f"    {line}" for line in self.help.split("\n")]
        return "\n".join(lines)


def typed_out(state: Mapping[str, object]) -> str:
    """A state as the arguments of `confidence explain`."""
    words = [f"{fact}={value}" for fact, value in state.items()]
    return " ".join(f'"{word}"' if " " in word else word for word in words) or "with nothing known"


class RuleError(ConfidenceError, ValueError):
    """A rule, case or experiment file cannot be used. `problems` holds every fault found."""

    def __init__(self, problems: Iterable[Problem]):
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.problems))
