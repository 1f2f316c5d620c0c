"""Samples values of three dimensions from held-out chat, for a reviewer who sees only the conversation.

    python benchmarks/review_sample.py FOLDER > sample.txt

FOLDER is as for chat.py. docs/measurements.md reports how often a reviewer agreed.
"""

import sys
from pathlib import Path
from random import Random

from accuracy import decisions, read
from chat import SETTLED_IN, SIDES

from confidence import Facilitator

EACH, SHOWN, QUOTED = 100, 12, 260  # values of a dimension; messages before each; characters of a message


def shown(message):
    words = " ".join(message["content"].split())
    cut = words if len(words) <= QUOTED else f"{words[: QUOTED // 2]} [...] {words[-QUOTED // 2 :]}"
    return f"  {message['role']}: {cut}"


def main():
    facilitator, rng, turns = Facilitator(), Random(1), []
    for name in ("star", "dbdc3", "mathdial"):
        for each in read(Path(sys.argv[1]) / f"{name}.jsonl", "held-out"):
            ends = [at + 1 for at, message in enumerate(each["messages"]) if message["role"] == "user"]
            pairs = list(zip(decisions(facilitator, each), ends, strict=True))[SETTLED_IN:]
            turns += [(turn.assessment, each["messages"][:end][-SHOWN:]) for turn, end in pairs]
    for dimension in SIDES:
        valued = [(getattr(assessment, dimension).value, messages) for assessment, messages in turns]
        determined = [each for each in valued if each[0] != "undetermined"]
        for number, (value, messages) in enumerate(rng.sample(determined, EACH), 1):
            print(*map(shown, messages), f"{dimension} {number}: {value}?\n", sep="\n")


if __name__ == "__main__":
    main()
