"""The HTTP service: a thin skin over the facilitator and the store. Importing this loads no web framework."""
