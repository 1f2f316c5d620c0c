"""The HTTP service: a thin wrapper around the facilitator and the store. Importing this loads no web framework."""
