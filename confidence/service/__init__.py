"""The HTTP service, which wraps the facilitator and the store. Importing this loads no web framework."""
