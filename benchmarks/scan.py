"""How well `confidence scan` finds trouble, and how it scales.

    python benchmarks/scan.py FOLDER [--only ranking|jobs|memory] [--part tuning|held-out|all]

FOLDER is as for accuracy.py, and may also hold star.jsonl. Timing needs two cores that are otherwise idle.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from statistics import mean

from accuracy import auc, held_out, read
from timing import best_processes, report

from confidence import Facilitator
from confidence.authoring.scan import row_of
from confidence.messages.transcript import parse_transcript

TOP, OF = 40, 290  # of a part of the file, the same share is taken
SCAN = (sys.executable, "-m", "confidence", "scan")
OUTCOMES = {"mathdial": ("solved_unaided", False), "star": ("annoyed", True)}


def lift(scores, truths):
    """How many times their share the troubled have among the top. Ties at the cut count in proportion."""
    top = round(len(scores) * TOP / OF)
    cut = sorted(scores, reverse=True)[top - 1]
    above = [truth for score, truth in zip(scores, truths, strict=True) if score > cut]
    tied = [truth for score, truth in zip(scores, truths, strict=True) if score == cut]
    return (sum(above) + (top - len(above)) * mean(tied)) / top / mean(truths)


def ranking(folder, part):
    policy = Facilitator().in_force()
    for name, (key, bad) in OUTCOMES.items():
        if not (path := folder / f"{name}.jsonl").exists():
            continue
        scored = [
            (each, row_of(parse_transcript({"messages": each["messages"]}), policy)["trouble"])
            for each in read(path, part)
            if each[key] is not None
        ]
        parts = {part: scored} | (
            {"held-out": [s for s in scored if held_out(s[0])]} if part == "all" else {}
        )
        for title, some in parts.items():
            truths = [each[key] == bad for each, _ in some]
            print(f"{name}, {title}: {len(some)} conversations, {mean(truths):.1%} troubled")
            lengths = [len(each["messages"]) for each, _ in some]
            for measure, scores in (("trouble", [score for _, score in some]), ("length", lengths)):
                print(f"  {measure:<10}top {lift(scores, truths):.2f} times, AUC {auc(scores, truths):.3f}")


def written(path, conversations, count):
    with path.open("w", encoding="utf-8") as stream:
        for number, messages in enumerate(islice(cycle(conversations), count)):
            stream.write(json.dumps({"id": number, "messages": messages}) + "\n")
    return path


def megabytes(*command):
    """A child's peak starts from its parent's, so it is started from a process smaller than this one."""
    script = "import sys, timing; print(timing.process(*sys.argv[1:])[1])"
    words = [sys.executable, "-c", script, *map(str, command)]
    return float(subprocess.check_output(words, cwd=Path(__file__).parent, text=True))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=["ranking", "jobs", "memory"])
    parser.add_argument("--part", choices=["tuning", "held-out", "all"], default="all")
    arguments = parser.parse_args()
    if arguments.only in (None, "ranking"):
        ranking(arguments.folder, arguments.part)
    dialogues = [each["messages"] for each in read(arguments.folder / "mathdial.jsonl", "all")]
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.only in (None, "jobs"):
            file = written(Path(scratch, "jobs.jsonl"), dialogues, 4000)
            times = best_processes(
                {jobs: (*SCAN, file, "--json", "--jobs", jobs) for jobs in (1, 2)}, rounds=2
            )
            report("--jobs 2 against one job, on 4,000 conversations", times[1] / times[2], at_least=1.7)
        if arguments.only in (None, "memory"):
            openings = [messages[:2] for messages in dialogues]  # one turn each, to be quick
            files = [written(Path(scratch, f"{count}.jsonl"), openings, count) for count in (1000, 100_000)]
            few, many = (megabytes(*SCAN, file, "--json", "--top", 40) for file in files)
            report(f"memory for 100,000 conversations against 1,000 ({few:.0f} MB)", many / few, at_most=2)


if __name__ == "__main__":
    main()
