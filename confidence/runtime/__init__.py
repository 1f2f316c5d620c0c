"""Joins reading, assessment, rules and selection, with no network, database or terminal."""
