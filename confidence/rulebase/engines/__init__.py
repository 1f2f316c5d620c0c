"""From a state to readiness, on durable-rules or in plain Python."""
