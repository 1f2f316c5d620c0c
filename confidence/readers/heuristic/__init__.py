"""Guesses a turn's findings, unknowns and contradictions from its words.

It claims no more than text can show. No conclusion is ever marked supported, so people agreeing never
makes an investigation sufficient. What it cannot follow it lets go: a question or a dispute that has not
come up for some turns is closed without being counted as settled. Its ids start with `~`, so they never
clash with a host's.
"""
