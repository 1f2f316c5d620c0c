"""One OpenTelemetry span a decision. A host that has set tracing up has loaded its API, so we never do."""

from __future__ import annotations

import os
import sys
from functools import lru_cache
from typing import Any

from ..domain.decision import Decision
from ..domain.vocabulary import DIMENSIONS
from ..support.wording import parse_boolean

SPAN = "confidence.decision"
_API = "opentelemetry.trace"
_IDS = "CONFIDENCE_TRACE_IDS"


def is_set_up() -> bool:
    """Many libraries load the API. Until a host gives it a provider, it has one that records nothing."""
    if (trace := sys.modules.get(_API)) is None:
        return False
    try:
        return not isinstance(
            trace.get_tracer_provider(), trace.ProxyTracerProvider | trace.NoOpTracerProvider
        )
    except Exception:  # another thread is still importing it, or the environment names an absent provider
        return False


def record(decision: Decision, source: str, started_ns: int, ended_ns: int) -> None:
    """As a child of the host's current span, timed as the decision was."""
    tracer = _tracer(sys.modules[_API].get_tracer_provider())
    attributes = _attributes(decision) | {"confidence.source": source}
    tracer.start_span(SPAN, attributes=attributes, start_time=started_ns).end(ended_ns)


@lru_cache(maxsize=1)
def _tracer(provider: Any) -> Any:
    return provider.get_tracer("confidence")


def _attributes(decision: Decision) -> dict[str, Any]:
    """Only names from the rules and from this package. A reason or a warning may quote someone."""
    own: dict[str, Any] = {
        name: value
        for name in (
            "turn",
            "behaviour",
            "companion",
            "basis",
            "steps_in",
            "action",
            "strategy",
            "rules_revision",
        )
        if (value := getattr(decision, name)) is not None
    }
    own["said"] = tuple(decision.said)
    own["warnings"] = len(decision.warnings)
    own |= {name: getattr(decision.assessment, name).value for name in (*DIMENSIONS, "sufficiency")}
    attributes = {f"confidence.{name}": value for name, value in own.items()}
    if parse_boolean(os.environ.get(_IDS, "")):
        attributes["gen_ai.conversation.id"] = decision.conversation_id
    return attributes
