"""How often `confidence suggest` mends a failing case, and how quickly.

    python benchmarks/suggestions.py [CONVERSATIONS] [--cases N] [--seed N]

Each trial extends the default pack, keeps the pack's own cases, and adds one that fails: a random state or,
for every other trial where a file is given, a random real turn, with a random other behaviour expected.
"""

import argparse
import json
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import yaml

from confidence import Facilitator
from confidence.authoring.editing import RuleFile
from confidence.authoring.explain import explain_state
from confidence.authoring.suggestions.search import Suggester
from confidence.authoring.testing import loader, runner
from confidence.domain.vocabulary import DIMENSIONS
from confidence.formats import detect
from confidence.messages.to_openai import to_openai
from confidence.readers.registry import SharedReaders
from confidence.support import bundled

REAL = 50  # conversations on which side effects are shown


def failing_case(rng, conversations):
    facilitator = Facilitator()
    if conversations:
        messages = [each for step in rng.choice(conversations).steps for each in to_openai(step)]
        ends = [at for at, message in enumerate(messages, 1) if message["role"] == "user"]
        given = {"conversation": messages[: rng.choice(ends)]}
        chosen = facilitator.decide(given["conversation"]).behaviour
    else:
        names = rng.sample(list(DIMENSIONS), rng.randint(3, 6))
        given = {"state": {name: rng.choice(DIMENSIONS[name]) for name in names}}
        chosen = explain_state(facilitator, given["state"])["behaviour"]
    others = [name for name in facilitator.in_force().rules.behaviours if name != chosen]
    return {"name": "seeded", **given, "expect": {"behaviour": rng.choice(others)}}


def trial(case, conversations, folder):
    """The seconds taken, the outcome, and how many suggestions fail the case or break another."""
    pack = bundled.packs()["default"]
    others = yaml.safe_load(loader.beside(pack).read_text(encoding="utf-8"))["cases"]
    text = json.dumps({"cases": [case, *others]})
    start = time.process_time()
    file = RuleFile("extends: default\n", folder / "rules.yaml")
    cases = loader.load(loader.beside(pack), file.rules, text).cases
    outcome = Suggester(file, cases, [], conversations[:REAL], SharedReaders().chosen).mend(0)
    seconds = time.process_time() - start
    results = [
        runner.run(loader.load(loader.beside(pack), each.file.rules, text)) for each in outcome.suggestions
    ]
    return seconds, outcome, sum(any(result.failures for result in each) for each in results)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("conversations", type=Path, nargs="?")
    parser.add_argument("--cases", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    conversations = list(detect.read_path(arguments.conversations)) if arguments.conversations else []
    rng, firsts, times, wrong = random.Random(arguments.seed), Counter(), [], 0
    with tempfile.TemporaryDirectory() as folder:
        for number in range(arguments.cases):
            case = failing_case(rng, conversations if number % 2 else [])
            seconds, outcome, bad = trial(case, conversations, Path(folder))
            first = outcome.suggestions[0].to_dict() if outcome.suggestions else None
            firsts[
                outcome.why_none if not first else "memorises" if first["memorises"] else first["kind"]
            ] += 1
            times.append(seconds)
            print(f"{number + 1}: {seconds:.1f} s", first and first["words"], file=sys.stderr)
            wrong += bad
    mended = sum(count for kind, count in firsts.items() if kind != "memorises" and " " not in kind)
    print(f"Mended without memorising: {mended} of {arguments.cases}")
    for kind, count in firsts.most_common():
        print(f"  {count:3}  {kind}")
    print(f"Suggestions that fail the case or break another: {wrong}")
    print(f"Seconds of CPU: median {sorted(times)[len(times) // 2]:.1f}, slowest {max(times):.1f}")


if __name__ == "__main__":
    main()
