"""Made-up chats that reword one thing, and chats that keep to one topic and move on. A model wrote them.

    python benchmarks/rewordings.py

The tests hold the `meaning` reader to the same examples.
"""

from itertools import cycle
from pathlib import Path

from confidence import Facilitator


def chats():
    """For each chat: whether it is stuck, its name, and its messages."""
    text = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")
    for block in text.strip().split("\n\n")[1:]:
        heading, *lines = block.split("\n")
        kind, name = heading.strip("[]").split()
        roles = zip(cycle(("user", "assistant")), lines)
        yield kind == "stuck", name, [{"role": role, "content": line} for role, line in roles]


def called_stuck(facilitator, messages):
    decided = facilitator.start().feed(messages)
    return any(each.assessment.progress.value in ("looping", "stalled") for each in decided)


def main():
    for reader in ("text", "meaning"):
        facilitator = Facilitator(reader=reader)
        for part, kept in (("tuning", False), ("held out", True)):
            for title, wanted in (("rewordings", True), ("moving on", False)):
                called = [
                    called_stuck(facilitator, messages)
                    for stuck, name, messages in chats()
                    if stuck == wanted and name.endswith("*") == kept
                ]
                print(f"{reader:<9}{part:<10}{title:<12}{sum(called)} of {len(called)} called stuck")


if __name__ == "__main__":
    main()
