"""A custom selector. Its pyproject.toml registers it, so every command can use it by name."""

from confidence import Choice


class Varied:
    """The strongest behaviour that the rules press for and that has not been delivered lately."""

    replayable = True  # it is cheap, so `decide` may ask it about earlier turns too

    def __init__(self, memory=3):
        self.memory = memory

    def select(self, readiness, context):
        wanted = [*(each.behaviour for each in readiness.pressed_for), *readiness.stable]
        eligible = [behaviour for behaviour in wanted if behaviour in readiness.eligible]
        lately = context.recent[::-1][: self.memory]
        fresh = [behaviour for behaviour in eligible if behaviour not in lately]
        return Choice((fresh or eligible)[0], probability=1.0)
