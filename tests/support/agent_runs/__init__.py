"""Made-up runs of agents in browsers, support tools, data pipelines, research and shells."""

from .not_working import NOT_WORKING, THANKS
from .parts import messages
from .working import WORKING

__all__ = ["NOT_WORKING", "THANKS", "WORKING", "messages"]
