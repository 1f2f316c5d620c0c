"""What `decide` costs a host that sends the whole history on every turn, as ratios of CPU time in one run.

    python benchmarks/resending.py

No two conversations are alike, and each call gets new objects and a new system prompt, as from a database.
"""

import json
from pathlib import Path
from random import Random
from statistics import mean
from time import process_time

import yaml
from timing import report

from confidence import Facilitator

CHECKOUT = yaml.safe_load((Path(__file__).parent.parent / "examples" / "checkout.yaml").read_text("utf-8"))
EARLY, LATE, AROUND, CONVERSATIONS = 10, 200, 5, 12


def conversation(seed, turns):
    """The example's exchanges in a random order, each answer with a sentence of its own."""
    rng, messages = Random(seed), []
    for _ in range(turns):
        turn = rng.choice(CHECKOUT["turns"][1:])
        own = f"Probe {rng.randrange(10**6)} reads {rng.randrange(100)}."
        messages.append({"role": "assistant", "content": turn["question"]})
        messages.append({"role": "user", "content": f"{turn['answer']} {own}"})
    return messages


def cost(facilitator, messages, turn, **arguments):
    history = json.loads(json.dumps([{"role": "system", "content": f"Advice {turn}"}, *messages[: 2 * turn]]))
    began = process_time()
    facilitator.decide(history, **arguments)
    return process_time() - began


def measure(name, *, remembers=True, calls=1, **arguments):
    """The mean, not the best, so that the turns which pay for a snapshot count. The last call is timed."""
    facilitator, costs = Facilitator(**{} if remembers else {"cache_mb": 0}), {EARLY: [], LATE: []}
    for seed in range(CONVERSATIONS if remembers else 1):
        messages = conversation(f"{name} {seed}", LATE + AROUND)
        for turn in range(1, LATE + AROUND + 1):
            near = [each for each in costs if abs(turn - each) <= AROUND]
            if near or remembers:
                taken = [cost(facilitator, messages, turn, **arguments) for _ in range(calls if near else 1)]
                for each in near:
                    costs[each].append(taken[-1])
    early, late = mean(costs[EARLY]), mean(costs[LATE])
    print(f"{name}: {early * 1000:.2f} ms, then {late * 1000:.2f} ms, {late / early:.1f} times as much")
    return late / early


def main():
    Facilitator().decide(conversation("warming up", 30))
    growing = measure("Growing")
    measure("Each call made twice: the second", calls=2)
    measure("With facts_now", facts_now={"tier": "paid"})
    measure("With no cache", remembers=False)
    report(f"A resent history: turn {LATE} against turn {EARLY}", growing, at_most=2)


if __name__ == "__main__":
    main()
