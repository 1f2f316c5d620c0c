"""From a typed scenario to a facilitated conversation, with a model keeping the situation graph."""

from ..readers.model.prompts import DEFAULT_PROMPT_VERSION, PROMPT_VERSIONS
from .api import analyse_scenario, start_case, update_case

__all__ = ["DEFAULT_PROMPT_VERSION", "PROMPT_VERSIONS", "analyse_scenario", "start_case", "update_case"]
