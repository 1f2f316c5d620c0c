"""The four readiness signals, as data. This is all that a selector sees of a conversation."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal


@dataclass(frozen=True, slots=True)
class Pressure:
    """A behaviour that is pressed for. One that has both bases appears once for each."""

    behaviour: str
    basis: Literal["pattern", "convergence"]
    strength: float
    companion: str | None
    dimensions: tuple[str, ...]
    rules: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "behaviour": self.behaviour,
            "basis": self.basis,
            "strength": self.strength,
            "companion": self.companion,
            "dimensions": list(self.dimensions),
            "rules": list(self.rules),
        }


@dataclass(frozen=True, slots=True)
class Support:
    """Votes for a behaviour from too few dimensions to converge."""

    behaviour: str
    strength: float
    dimensions: tuple[str, ...]
    rules: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "behaviour": self.behaviour,
            "strength": self.strength,
            "dimensions": list(self.dimensions),
            "rules": list(self.rules),
        }


@dataclass(frozen=True, slots=True)
class Veto:
    """Why a behaviour is inappropriate: rules forbid it, its `requires` is unmet, or it is cooling down."""

    behaviour: str
    rules: tuple[str, ...]
    unmet_requirement: bool
    cooling_down: bool

    def to_dict(self) -> dict[str, Any]:
        return {
            "behaviour": self.behaviour,
            "rules": list(self.rules),
            "unmet_requirement": self.unmet_requirement,
            "cooling_down": self.cooling_down,
        }


@dataclass(frozen=True)
class Readiness:
    """What the rules make of one state. The signals may overlap.

    `pressed_for` lists patterns before convergence. It and `supported` run from strongest to weakest.
    Ties, and the other lists, follow the rule file's tie order.
    """

    available: tuple[str, ...]
    stable: tuple[str, ...]
    pressed_for: tuple[Pressure, ...]
    supported: tuple[Support, ...]
    inappropriate: tuple[Veto, ...]

    @cached_property
    def eligible(self) -> tuple[str, ...]:
        """Available and not inappropriate: the only behaviours that a selector may choose."""
        vetoed = {veto.behaviour for veto in self.inappropriate}
        return tuple([behaviour for behaviour in self.available if behaviour not in vetoed])

    def to_dict(self) -> dict[str, Any]:
        return {
            "available": list(self.available),
            "stable": list(self.stable),
            "pressed_for": [pressure.to_dict() for pressure in self.pressed_for],
            "supported": [support.to_dict() for support in self.supported],
            "inappropriate": [veto.to_dict() for veto in self.inappropriate],
        }
