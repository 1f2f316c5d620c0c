"""What the assessment reports, as data."""

from __future__ import annotations

from collections.abc import Callable, ItemsView, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NotRequired, TypeVarTuple

from typing_extensions import TypedDict  # pydantic refuses the standard library's before Python 3.12

_Measured = TypeVarTuple("_Measured")


class Signal(TypedDict):
    """A measurement, with the turns or the narrative items that it came from."""

    value: float
    turns: NotRequired[list[int]]
    ids: NotRequired[list[str]]


class Traced(Mapping[str, Signal]):
    """Signals that are written out when they are first looked at, which most hosts never do."""

    __slots__ = ("_found", "_measured", "_trace")

    def __init__(self, trace: Callable[[*_Measured], dict[str, Signal]], *measured: *_Measured):
        """`trace` may be called many turns later, so no later turn may change what was `measured`.

        A closure would do, but costs the garbage collector an object for each name that it holds.
        """
        self._trace: Callable[..., dict[str, Signal]] = trace
        self._measured: tuple[object, ...] = measured
        self._found: dict[str, Signal] | None = None

    def _signals(self) -> dict[str, Signal]:
        if self._found is None:
            self._found = self._trace(*self._measured)
        return self._found

    def __getitem__(self, name: str) -> Signal:
        return self._signals()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._signals())

    def __len__(self) -> int:
        return len(self._signals())

    def items(self) -> ItemsView[str, Signal]:
        return self._signals().items()

    def __repr__(self) -> str:
        return repr(self._signals())

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self._signals(),)  # so a copy, or what `asdict` makes, is a plain dict


class Missing(TypedDict):
    """Something that another step must answer."""

    kind: Literal["contradiction", "flag", "unknown", "conclusion", "more"]
    id: str | None
    text: str
    could_change: str | None


@dataclass(slots=True)
class Reading:
    """One dimension at one turn."""

    value: str
    certainty: float
    scores: dict[str, float]
    signals: Mapping[str, Signal]

    def to_dict(self) -> dict[str, Any]:
        return {
            "value": self.value,
            "certainty": self.certainty,
            "scores": dict(self.scores),
            "signals": {name: dict(signal) for name, signal in self.signals.items()},
        }


@dataclass(slots=True)
class Sufficiency:
    """Whether enough is known to make the decision that the investigation serves."""

    value: str
    missing: list[Missing]
    next_check: str | None

    def to_dict(self) -> dict[str, Any]:
        missing = [dict(entry) for entry in self.missing]
        return {"value": self.value, "missing": missing, "next_check": self.next_check}


@dataclass(slots=True)
class Assessment:
    """The six dimensions, and sufficiency beside them."""

    phase: Reading
    progress: Reading
    evidence: Reading
    understanding: Reading
    uncertainty: Reading
    conversation: Reading
    sufficiency: Sufficiency

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name).to_dict() for name in self.__slots__}


@dataclass(frozen=True, slots=True)
class About:
    """The narrative item that a behaviour should address."""

    id: str
    text: str
