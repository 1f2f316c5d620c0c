"""Tells a facilitator what kind of help an investigation needs right now, and why."""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import ConfidenceError, InputError, RuleError

__version__ = "0.2.0"

__all__ = [
    "Choice",
    "ConfidenceError",
    "ConflictError",
    "Context",
    "Conversation",
    "Decision",
    "Experiment",
    "Facilitator",
    "InputError",
    "ModelError",
    "NotFoundError",
    "Provider",
    "Reader",
    "Readiness",
    "RuleError",
    "Selector",
    "Store",
    "StoreError",
    "Turn",
    "analyse_scenario",
    "make_provider",
    "start_case",
    "update_case",
]

# These load when they are first asked for, so that a host or a command pays only for what it uses.
_LATER = {
    "runtime.conversation": ("Conversation",),
    "domain.decision": ("Decision",),
    "experiments": ("Experiment",),
    "runtime.facilitator": ("Facilitator",),
    "domain.narrative": ("Turn",),
    "domain.readiness": ("Readiness",),
    "readers.protocol": ("Reader",),
    "selection.protocol": ("Choice", "Context", "Selector"),
    "investigation": ("analyse_scenario", "start_case", "update_case"),
    "llm": ("ModelError", "Provider", "make_provider"),
    "store": ("ConflictError", "NotFoundError", "Store", "StoreError"),
}

if TYPE_CHECKING:
    from .domain.decision import Decision
    from .domain.narrative import Turn
    from .domain.readiness import Readiness
    from .experiments import Experiment
    from .investigation import analyse_scenario, start_case, update_case
    from .llm import ModelError, Provider, make_provider
    from .readers.protocol import Reader
    from .runtime.conversation import Conversation
    from .runtime.facilitator import Facilitator
    from .selection.protocol import Choice, Context, Selector
    from .store import ConflictError, NotFoundError, Store, StoreError
else:

    def __getattr__(name: str) -> object:
        for module, names in _LATER.items():
            if name in names:
                found = globals()[name] = getattr(import_module(f".{module}", __name__), name)
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
