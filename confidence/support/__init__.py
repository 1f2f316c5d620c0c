"""Plumbing that knows nothing of investigations."""
