"""The `llm` reader: a model reads answers into a situation graph. The orchestrator builds on it too."""
