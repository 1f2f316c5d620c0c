"""Answers questions about every state at once. A set of states is an integer, with a bit for each."""


class TooHard(Exception):
    """A question would take too long to answer exactly. Callers say so; they never guess."""
