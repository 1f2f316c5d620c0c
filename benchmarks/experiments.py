"""How an experiment's report and `compare` scale. Every figure is a ratio within one run.

python benchmarks/experiments.py
"""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path
from random import Random

from timing import best, best_processes

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from support import generators  # noqa: E402
from support.simulated import RESOLVED, Traffic  # noqa: E402

from confidence.experiments.report.data import report_data  # noqa: E402

REPEATS = 3
REPLAYED = 2000  # conversations


def report_seconds(folder, conversations):
    """The report itself, without the start-up that would flatter the ratio."""
    folder.mkdir()
    traffic, rng = Traffic(folder, RESOLVED + "guardrails: turns_taken"), Random(1)
    for _ in range(conversations):
        outcomes = {"resolved": rng.random() < 0.4, "rating": rng.randint(1, 5)}
        turns = [(rng.random() < 0.2, rng.random() < 0.1) for _ in range(rng.randint(2, 10))]
        traffic.add(rng.choice(["control", "gentle"]), outcomes, turns=turns)
    traffic.save()
    assert sum(arm["analysed"] for arm in report_data(traffic.file, traffic.db)["arms"]) == conversations
    return best({"report": lambda: partial(report_data, traffic.file, traffic.db)}, REPEATS)["report"]


def compare_seconds(recorded):
    """The whole command with one job and with two, by the clock. It needs two idle cores."""
    file = ROOT / "examples" / "experiment" / "experiment.yaml"
    command = [sys.executable, "-m", "confidence", "experiment", "compare", file, recorded, "--jobs"]
    return best_processes({jobs: [*command, jobs] for jobs in (1, 2)}, REPEATS).values()


def main():
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (report_seconds(Path(scratch, str(size)), size) for size in (10_000, 100_000))
        print(f"report: 10,000 conversations {small:.2f} s of CPU, 100,000 {large:.2f} s")
        print(f"  {large / small:.1f} times the cost (target: at most 15)")
        recorded = Path(scratch, "recorded.jsonl")
        made = ({"id": n, "messages": generators.messages(Random(n), 20)} for n in range(REPLAYED))
        recorded.write_text("".join(json.dumps(each) + "\n" for each in made))
        one, two = compare_seconds(recorded)
        print(f"compare: {REPLAYED:,} conversations, one job {one:.1f} s, two jobs {two:.1f} s")
        print(f"  {one / two:.2f} times as fast (target: at least 1.5)")
    return int(large / small > 15 or one / two < 1.5)


if __name__ == "__main__":
    sys.exit(main())
