"""From the way a host names a strategy to a selector whose answers are always eligible."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from ..domain.readiness import Readiness
from ..errors import ConfidenceError, InputError
from ..support.parameters import arguments
from ..support.wording import clipped, normalise_name, suggest
from .priority import Priority
from .protocol import Choice, Context, Selector

ENTRY_POINTS = "confidence.selectors"
# By name, so that a selector's dependencies load only if it is used.
_BUNDLED = {"priority": "Priority", "weighted": "Weighted", "llm": "Llm"}

StrategySpec = str | Mapping[str, Any] | Selector


class Strategy:
    def __init__(self, spec: StrategySpec):
        if isinstance(spec, str | Mapping):
            self.name, self.selector = _named({"name": spec} if isinstance(spec, str) else spec)
        else:
            self.name, self.selector = str(getattr(spec, "name", type(spec).__name__)), spec
        if isinstance(self.selector, type) or not callable(getattr(self.selector, "select", None)):
            raise InputError(
                "must be a name, or an object with a select(readiness, context) method", ("strategy",)
            )
        self.seed = getattr(self.selector, "seed", 0)
        self.replayable = bool(getattr(self.selector, "replayable", False))

    def choose(self, readiness: Readiness, context: Context, warnings: list[str]) -> tuple[Choice, str]:
        """The choice, and the name of the strategy that made it."""
        try:
            choice = self.selector.select(readiness, context)
            fault = _fault(choice, readiness)
        except Exception as error:  # a host's selector may fail in any way; the turn is still decided
            fault = f"failed ({type(error).__name__}: {clipped(str(error), 200)})"
        if not fault:
            return choice, self.name
        warnings.append(f"The selector '{self.name}' {fault}, so priority decided.")
        # How likely this outcome was depends on how often the selector fails, which nobody knows.
        fallback = Priority().select(readiness, context)
        return Choice(fallback.behaviour, fallback.companion), Priority.name


def _fault(choice: object, readiness: Readiness) -> str:
    if not isinstance(choice, Choice):
        return f"returned {type(choice).__name__}, not a Choice"
    eligible = readiness.eligible
    for named in (choice.behaviour,) if choice.companion is None else (choice.behaviour, choice.companion):
        if named not in eligible:
            return f"named '{clipped(str(named))}', which is not eligible"
    if choice.probability is not None and not 0 < choice.probability <= 1:
        return f"gave {choice.probability} as a probability"
    return ""


def _named(spec: Mapping[str, Any]) -> tuple[str, Selector]:
    parameters = dict(spec)
    name = parameters.pop("name", None)
    if not isinstance(name, str):
        raise InputError("needs a name, such as priority or weighted", ("strategy",))
    name, factory = _factory(name)
    if not callable(factory):
        if parameters:
            raise InputError(f"'{name}' takes no parameters", ("strategy",))
        return name, factory
    try:
        return name, factory(**(parameters and arguments(factory, parameters)))
    except InputError as error:
        raise error.under("strategy") from None
    except ConfidenceError:
        raise
    except Exception as error:
        raise _refusal(name, factory, parameters, error) from error


def _factory(name: str) -> tuple[str, Any]:
    if (key := normalise_name(name)) in _BUNDLED:
        return key, getattr(import_module(f".{key}", __package__), _BUNDLED[key])
    from importlib.metadata import entry_points  # slow to load, and seldom needed

    registered = {point.name: point for point in entry_points(group=ENTRY_POINTS)}
    if name not in registered:
        raise InputError(
            f"'{clipped(name)}' is not a known strategy. {suggest(name, [*_BUNDLED, *registered])}"
        )
    try:
        return name, registered[name].load()
    except Exception as error:
        raise InputError(f"the strategy '{name}' could not be loaded: {error}") from error


def _refusal(
    name: str, factory: Callable[..., Any], given: Mapping[str, Any], error: Exception
) -> InputError:
    from inspect import signature

    known = signature(factory).parameters
    for key in given if isinstance(error, TypeError) else ():
        if normalise_name(str(key)) not in map(normalise_name, known):
            return InputError(
                f"is not a parameter of '{name}'. {suggest(str(key), known)}".strip(), ("strategy", key)
            )
    return InputError(f"'{name}' could not be set up: {error}", ("strategy",))
