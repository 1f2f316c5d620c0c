"""The cost of a chat turn, against an earlier release's, in one run.

    python benchmarks/against_release.py CHECKOUT FOLDER

CHECKOUT is a copy of that release, and FOLDER is as for chat.py. The two take turns, each in its own process.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

ROUNDS, CONVERSATIONS = 3, 60
TIMED = """
import json, sys, time
from confidence import Facilitator
with open(sys.argv[1], encoding="utf-8") as lines:
    chats = [json.loads(line)["messages"] for line in lines]
facilitator, count = Facilitator(), int(sys.argv[2])
for messages in chats[-count:]:  # other chats than the timed ones, so that no message is found in a cache
    facilitator.start().feed(messages)
start = time.process_time()
turns = sum(len(facilitator.start().feed(messages)) for messages in chats[:count])
print((time.process_time() - start) / turns)
"""


def seconds_a_turn(checkout, file):
    command = [sys.executable, "-c", TIMED, file.resolve(), str(CONVERSATIONS)]
    environment = os.environ | {"PYTHONPATH": str(checkout.resolve())}
    return float(subprocess.check_output(command, cwd=checkout, env=environment))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    for file in sorted(arguments.folder.glob("*.jsonl")):
        both = (Path(__file__).parent.parent, arguments.checkout)
        rounds = [[seconds_a_turn(checkout, file) for checkout in both] for _ in range(ROUNDS)]
        ours, theirs = map(min, zip(*rounds, strict=True))
        print(f"{file.stem:<12}{ours * 1e6:6.0f} µs against {theirs * 1e6:4.0f}: {ours / theirs:.2f} times")


if __name__ == "__main__":
    main()
