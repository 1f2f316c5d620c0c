"""Answers questions about every state at once. A set of states is an integer, with a bit for each."""

CUE_AXIS = "\0"  # in the name of an axis, between a fact such as `said` and the cues that it covers


class TooHard(Exception):
    """A question would take too long to answer exactly. Callers say so; they never guess."""
