"""Turns readiness into one behaviour. Nothing here sees a dimension or a word of the conversation."""
