"""Speed beside zen-engine and clipspy, and how cost grows with size. All targets are ratios in one run.

pip install -e '.[benchmarks]'
python benchmarks/speed.py [peers] [growth] [commands]
"""

import json
import sys
import tempfile
from pathlib import Path
from random import Random

import yaml
from timing import best, best_processes, process, report

from confidence import Facilitator
from confidence.domain.vocabulary import ASSESSED, DIMENSIONS
from confidence.rulebase import export
from confidence.rulebase.loading import loader
from confidence.rulebase.typed_state import read_state

EXAMPLE = yaml.safe_load((Path(__file__).parent.parent / "examples" / "checkout.yaml").read_text("utf-8"))
CONFIDENCE = Path(sys.executable).with_name("confidence")
STATES = 400


def states_that_differ(rules, classifier):
    """No two are alike to the rules, so none can be answered from the cache."""
    rng, found = Random(1), {}
    while len(found) < STATES:
        facts = {fact: rng.choice(values) for fact, values in ASSESSED.items()}
        facts |= {"contested_areas": rng.randint(0, 2), "last_behaviour": rng.choice(list(rules.behaviours))}
        found[classifier.key(read_state(facts, rules))] = facts
    return found


def each_of(call, items):
    def work():
        for item in items:
            call(item)

    return work


def varied(turn, rng):
    """The turn with a word of its own, so that no text has been read before."""
    word = "".join(rng.choices("bcdfghklmnprstvw", k=6))
    return turn | {key: f"{word} {turn[key]}" for key in ("question", "answer") if key in turn}


def peers():
    from peers import Clips, Zen

    rules = loader.load("default")
    zen, clips, warm = Zen(rules), Clips(rules), Facilitator()
    states = states_that_differ(rules, zen.classifier)
    for key, facts in states.items():
        ours = warm.readiness(facts)
        named = [{each.behaviour for each in signal} for signal in (ours.pressed_for, ours.inappropriate)]
        assert zen.answer(key) == clips.answer(key) == (set(ours.available), *named), facts
    rng, turns = Random(2), EXAMPLE["turns"]

    def steps():
        facilitator = Facilitator()
        talks = [(facilitator.start(goal=EXAMPLE["goal"]), turns) for _ in range(STATES // len(turns))]
        work = [(conversation, varied(turn, rng)) for conversation, turns in talks for turn in turns]
        return each_of(lambda pair: pair[0].step(pair[1]), work)

    times = best(
        {
            "zen-engine": lambda: each_of(zen.answer, states),
            "clipspy": lambda: each_of(clips.answer, states),
            "readiness, new states": lambda: each_of(Facilitator().readiness, states.values()),
            "readiness, states seen before": lambda: each_of(warm.readiness, states.values()),
            "a whole step": steps,
        }
    )
    print(f"The default pack on {warm.decide([]).engine}; the three agree on {STATES:,} states")
    for name, seconds in times.items():
        print(f"  {name:<62}{seconds / STATES * 1e6:8.1f}  microseconds")
    zen_time, clips_time, new, seen, step = times.values()
    report("zen-engine / readiness on new states", zen_time / new, at_least=3)
    report("clipspy / readiness on new states", clips_time / new, at_least=1)
    report("zen-engine / readiness on states seen before", zen_time / seen, at_least=50)
    report("zen-engine / a whole step", zen_time / step, at_least=1)


def adding(number):
    finding = {"id": f"f{number}", "text": f"Sensor s{number} reads high.", "sources": [f"log{number % 7}"]}
    finding |= {"area": f"line{number % 5}", "rests_on": [f"f{number - 1}"] * (number % 3 == 0)}
    unknowns = [{"id": f"u{number}"}, {"id": f"u{number - 4}", "status": "resolved"}] * (number % 4 == 0)
    return {"question": "What next?", "answer": finding["text"], "findings": [finding], "unknowns": unknowns}


HARD_TEXTS = {
    "prose": "The pump stops at night, because the valve sticks. Why? ",
    "one word": "a",
    "digits": "1",
    "punctuation": ".",
    "short lines": "a\n",
    "spaces": " ",
    "timestamps": "2031-03-04T10:11:12Z id=7 ",
    "cues": "i dont really ",
    "combining marks": "\u0301",
    "unspaced script": "打印机",
    "hexadecimal": "deadbeef0",
    "braces": "{",
    "empty lists": '"a": [], ',
    "tags": "<a>",
    "places in files": "a.b:1",
}


def growth():
    facilitator = Facilitator()

    def around(turn):
        conversation = facilitator.start(goal="Which sensor is at fault?")
        each_of(conversation.step, map(adding, range(1, turn - 50)))()
        return each_of(conversation.step, list(map(adding, range(turn - 50, turn + 50))))

    print("Growth")
    early, late = best({100: lambda: around(100), 5000: lambda: around(5000)}, rounds=5).values()
    report("turn 5,000 / turn 100", late / early, at_most=1.5)

    def reading(unit, size, role):
        message = {"role": role, "content": unit * (size // len(unit.encode()))}
        return lambda: each_of(facilitator.decide, [[message]])

    ratios = {}
    for name, unit in HARD_TEXTS.items():
        for role in ("user", "tool"):
            small, large = best(
                {size: reading(unit, size, role) for size in (10**5, 10**6)}, rounds=3
            ).values()
            ratios[f"{name}, from a {role}"] = large / small
    worst = max(ratios, key=ratios.get)
    report(f"a message of 1 MB / 100 KB ({worst})", ratios[worst], at_most=15)

    with tempfile.TemporaryDirectory() as folder:
        runs = []
        for count in (200, 2000):
            path = Path(folder) / f"{count}.jsonl"
            path.write_text("".join(json.dumps(EXAMPLE | {"id": number}) + "\n" for number in range(count)))
            runs.append(min(process(CONFIDENCE, "run", path, "--json") for _ in range(2)))
    report("time, 2,000 conversations / 200", runs[1][0] / runs[0][0], at_most=11)
    report("memory, 2,000 conversations / 200", runs[1][1] / runs[0][1], at_most=1.2)


def multiplied(times, seed):
    """The default pack with each rule copied, and each copy given a further condition and another weight."""
    rng, data = Random(seed), export.meaning(loader.load("default"))
    for rule in data["rules"] * (times - 1):
        dimension = rng.choice(list(DIMENSIONS))
        when = {"all": [rule["when"], {dimension: rng.sample(DIMENSIONS[dimension], 2)}]}
        data["rules"].append(
            rule | {"id": f"r{len(data['rules'])}", "when": when, "weight": rng.randint(1, 99) / 10}
        )
    return json.dumps(data)


def commands():
    with tempfile.TemporaryDirectory() as folder:
        edited, large, other = (Path(folder) / name for name in ("edited.yaml", "large.yaml", "other.yaml"))
        edit = "disable: rapid-gains\nbehaviours: {pause: {cooldown: 2}}"
        edited.write_text(f"extends: default\n{edit}")
        large.write_text(multiplied(10, seed=3))
        other.write_text(f"extends: large.yaml\n{edit}")
        times = best_processes(
            {
                "import": [sys.executable, "-c", "import pydantic, yaml; from pydantic import BaseModel"],
                "explain": [CONFIDENCE, "explain", "phase=deepening", "evidence=contradictory"],
                "check": [CONFIDENCE, "check", "default"],
                "diff": [CONFIDENCE, "diff", "default", edited],
                "check, 10 times the rules": [CONFIDENCE, "check", large],
                "diff, 10 times the rules": [CONFIDENCE, "diff", large, other],
            }
        )
    print("Whole processes")
    for name, seconds in times.items():
        print(f"  {name:<62}{seconds * 1000:8.0f}  milliseconds")
    report("explain / importing pydantic and yaml", times["explain"] / times["import"], at_most=3)
    for command in ("check", "diff"):
        report(f"{command} / explain", times[command] / times["explain"], at_most=10)
        large_time = times[f"{command}, 10 times the rules"]
        report(f"{command}, 10 times the rules / {command}", large_time / times[command], at_most=15)


if __name__ == "__main__":
    for part in (peers, growth, commands):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
