"""The `agent` pack on public runs of real agents, beside the loop rules of OpenHands and Gemini CLI.

    python benchmarks/agents.py FOLDER [--part tuning|held-out|all] [--against CHECKOUT]

docs/measurements.md describes the files in FOLDER. Half of the runs, chosen by a hash of their ids, are held
out from tuning. CHECKOUT is a copy of another version, with which the cost of a turn is compared.
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import time
import zlib
from collections import Counter
from itertools import groupby
from pathlib import Path
from statistics import median
from typing import NamedTuple

from confidence import Facilitator

SOURCES = ("study", "swe", "sql", "web")
AS_LOGGED = "swe-as-logged"
STRETCH = 3  # labelled steps in a row
TIMED_RUNS, TIMED_ROUNDS = 20, 3


class Step(NamedTuple):
    call: str
    result: str

    @property
    def failed(self):
        """OpenHands is told of a failure by its tools. A log shows one only in words."""
        start = self.result[:400].lower()
        return "error" in start or "fail" in start or ("<returncode>" in start and ">0<" not in start[:20])


def read(folder, source, part):
    with gzip.open(folder / f"{source}.jsonl.gz", "rt", encoding="utf-8") as lines:
        runs = list(map(json.loads, lines))
    halves = {"tuning": [0], "held-out": [1], "all": [0, 1]}[part]
    return [run for run in runs if zlib.crc32(run["id"].encode()) % 2 in halves]


def histories(run):
    """For each turn, the steps since the last user message."""
    calls, steps = {}, []
    for message in run["messages"]:
        for call in message.get("tool_calls") or ():
            calls[call["id"]] = call["function"]["name"] + call["function"]["arguments"]
        if message["role"] == "user":
            yield (steps := [])
        elif message["role"] == "tool":
            yield (steps := [*steps, Step(calls[message["tool_call_id"]], message["content"])])


def cycles(items, length, times):
    return len(items) >= length * times and items[-length * times :] == items[-length:] * times


def openhands(steps):
    """Four identical steps, one call failing three times running, or two steps alternating for six."""
    keeps_failing = cycles([step.call for step in steps], 1, 3) and all(step.failed for step in steps[-3:])
    return cycles(steps, 1, 4) or keeps_failing or cycles(steps, 2, 3)


def gemini_cli(steps):
    """A cycle of one to five calls, five times over, whatever the results."""
    return any(cycles([step.call for step in steps], length, 5) for length in range(1, 6))


def judge(facilitator, run):
    """Adds each detector's alarms by turn, and our decisions. Only the messages are given to any of them."""
    decisions = facilitator.start().feed(run["messages"])
    run["decisions"] = decisions
    run["alarms"] = {
        "ours": [each.assessment.progress.value in ("looping", "stalled") for each in decisions],
        "OpenHands": list(map(openhands, histories(run))),
        "Gemini CLI": list(map(gemini_cli, histories(run))),
    }
    return run


def row(title, runs, measure):
    cells = [measure([(run, run["alarms"][name]) for run in runs]) for name in runs[0]["alarms"]]
    print(f"  {title:<48}" + "".join(f"{cell:>12}" for cell in cells))


def alarmed(judged):
    return sum(any(alarms) for _, alarms in judged)


def f1(judged):
    counts = Counter(
        (alarm, turn in run["repeat_turns"]) for run, alarms in judged for turn, alarm in enumerate(alarms, 1)
    )
    hits = 2 * counts[True, True]
    return f"{hits / (hits + counts[True, False] + counts[False, True]):.2f}"


def stretches(run):
    together = groupby(enumerate(sorted(run["repeat_turns"])), key=lambda each: each[1] - each[0])
    return [turns for _, group in together if len(turns := [turn for _, turn in group]) >= STRETCH]


def stretches_caught(judged):
    return sum(any(alarms[turn - 1] for turn in each) for run, alarms in judged for each in stretches(run))


def auc(runs):
    from scipy.stats import mannwhitneyu

    scores = {True: [], False: []}
    for run in runs:
        for decision in run["decisions"]:
            of = decision.assessment.progress.scores
            scores[decision.turn in run["repeat_turns"]].append(max(of["looping"], of["stalled"]))
    return mannwhitneyu(scores[True], scores[False]).statistic / len(scores[True]) / len(scores[False])


def report(runs):
    solved = {source: [run for run in each if run["success"]] for source, each in runs.items()}
    every = [run for source in SOURCES for run in solved[source]]
    capped = [run for run in runs["sql"] if run["halted"]]
    print(f"{'':<50}" + "".join(f"{name:>12}" for name in every[0]["alarms"]))
    row(f"Successful runs with an alarm, of {len(every)}", every, alarmed)
    for source in ("swe", AS_LOGGED, "sql"):
        row(f"  {source}, of {len(solved[source])}", solved[source], alarmed)
    row(f"Capped sql runs caught, of {len(capped)}", capped, alarmed)
    for source in ("study", "web"):
        labelled = runs[source]
        row(
            f"{source}: stretches caught, of {sum(map(len, map(stretches, labelled)))}",
            labelled,
            stretches_caught,
        )
        row(f"{source}: F1 by step", labelled, f1)
        print(f"  {source + ': AUC by step':<48}{auc(labelled):12.2f}")
    given = Counter(name for run in every for name in {each.behaviour for each in run["decisions"]})
    print(f"Successful runs told to hand over: {given['hand_over']}")
    print(
        "Successful runs given each behaviour:", ", ".join(f"{name} {n}" for name, n in given.most_common())
    )


def seconds_for(folder):
    """The CPU time of feeding some `swe` runs to whichever version this process has imported."""
    (first, *runs), facilitator = read(folder, "swe", "all")[: TIMED_RUNS + 1], Facilitator("agent")
    facilitator.start().feed(first["messages"])  # what a process does once is no part of a turn
    start = time.process_time()
    for run in runs:
        facilitator.start().feed(run["messages"])
    return time.process_time() - start


def report_cost(folder, other):
    def timed(checkout):
        command = [sys.executable, __file__, str(folder), "--time"]
        return float(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(checkout)}))

    rounds = [(timed(Path(__file__).parents[1]), timed(other)) for _ in range(TIMED_ROUNDS)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    print(f"Cost of a swe turn against {other}: {ours / theirs:.2f} times")


def report_growth():
    """Two runs of steps that are all new, one short and one long, take turns."""

    def seconds(run):
        part = f"part{run.turn}"
        start = time.process_time()
        run.step({"question": f'read({{"path": "{part}.py"}})', "answer": f"def {part}(): ...\n" * 20})
        return time.process_time() - start

    runs = [Facilitator("agent").start() for _ in range(2)]
    for run, turns in zip(runs, (50, 4950), strict=True):
        while run.turn < turns:
            seconds(run)
    early, late = map(median, zip(*[[*map(seconds, runs)] for _ in range(100)], strict=True))
    print(f"Cost of turn 5,000 against turn 100: {late / early:.2f} times")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=["tuning", "held-out", "all"], default="all")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    parser.add_argument("--time", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.time:
        print(seconds_for(arguments.folder))
        return
    facilitator = Facilitator("agent")
    report(
        {
            source: [judge(facilitator, run) for run in read(arguments.folder, source, arguments.part)]
            for source in (*SOURCES, AS_LOGGED)
        }
    )
    if arguments.against:
        report_cost(arguments.folder, arguments.against)
        report_growth()


if __name__ == "__main__":
    main()
