"""Timing for ratios. Contenders take turns and each keeps its best, so a busy machine hurts all alike."""

import os
import subprocess
import time


def best(contenders, rounds=7):
    """Seconds of CPU, by name. Each contender sets up, untimed, and gives the function to time."""
    times = dict.fromkeys(contenders, float("inf"))
    for _ in range(rounds):
        for name, prepare in contenders.items():
            work = prepare()
            start = time.process_time()
            work()
            times[name] = min(times[name], time.process_time() - start)
    return times


def process(*command):
    """A whole process's seconds, and the most memory that it held, in megabytes."""
    start = time.perf_counter()
    child = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def best_processes(commands, rounds=7):
    runs = [{name: process(*command)[0] for name, command in commands.items()} for _ in range(rounds)]
    return {name: min(run[name] for run in runs) for name in commands}


def report(what, ratio, *, at_most=None, at_least=None):
    met = ratio <= at_most if at_most else ratio >= at_least
    target = f"at most {at_most}" if at_most else f"at least {at_least}"
    print(f"  {what:<62}{ratio:8.2f}  {target:<14}{'met' if met else 'MISSED'}")
