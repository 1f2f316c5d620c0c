"""Tells a facilitator what kind of help an investigation needs right now, and why."""

from .conversation import Conversation
from .decision import Decision
from .errors import ConfidenceError, InputError, RuleError
from .facilitator import Facilitator
from .narrative import Turn
from .readiness import Readiness
from .selection.protocol import Choice, Context, Selector

__version__ = "0.1.0"

__all__ = [
    "Choice",
    "ConfidenceError",
    "Context",
    "Conversation",
    "Decision",
    "Facilitator",
    "InputError",
    "Readiness",
    "RuleError",
    "Selector",
    "Turn",
]
